//! The two traits that say what "as new" means for a type.

use alloc::boxed::Box;

use super::arrays::NeedsCopy;

/// Returns a value to its fresh state, keeping its buffers.
///
/// Derive it with `Poolable` or `Reset`, or write it by hand. Afterwards the value must equal
/// [`Fresh::fresh`], apart from spare capacity and whatever you mean to keep from life to life.
///
/// ```
/// use pool_core::{Fresh, Pool, Poolable, Reset};
///
/// struct Path(Vec<[f32; 2]>);
///
/// impl Reset for Path {
///     fn reset(&mut self) {
///         self.0.clear();
///     }
/// }
/// impl Fresh for Path {
///     fn fresh() -> Self {
///         Path(Vec::new())
///     }
/// }
/// impl Poolable for Path {}
///
/// let mut paths = Pool::<Path>::new();
/// let first = paths.spawn(|path| path.0.push([1.0, 2.0]));
/// paths.release(first);
/// paths.spawn(|path| assert!(path.0.is_empty() && path.0.capacity() > 0));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be reset in place",
    note = "put `#[derive(Reset)]` on it, or implement `Reset` by hand",
    note = "if it is the type of a generic field, mark that field `#[reset(default)]` or `#[reset(keep)]`"
)]
pub trait Reset {
    /// Makes `self` as new.
    fn reset(&mut self);
}

/// Builds, from nothing, the state that [`Reset`] returns to.
///
/// It is apart from [`Default`] so that a type can have both, with different values.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be built from nothing",
    note = "a `#[pool(factory)]` type gets its pool from `Pool::with_factory(..)` or `Pool::without_factory()`",
    note = "for any other type, derive `Poolable` or `Reset`, or implement `Fresh` by hand"
)]
pub trait Fresh {
    /// A value at the start of its first life.
    fn fresh() -> Self;

    #[doc(hidden)]
    #[inline]
    fn __fresh_in_box() -> Box<Self>
    where
        Self: Sized,
    {
        Box::new(Self::fresh())
    }

    /// Does the `work` if this is a number, or an array of any depth of them.
    #[doc(hidden)]
    fn __if_copy<W: NeedsCopy<Self>>(_work: W) -> Option<W::Output>
    where
        Self: Sized,
    {
        None
    }
}
