//! The two traits that say what "as new" means for a type.

use alloc::boxed::Box;

use super::survey::Survey;
use super::visit::Visit;

/// Returns a value to its fresh state, keeping its buffers.
///
/// You can derive it with `Poolable` or `Reset`, or write it by hand. After a reset, the value must
/// equal [`Fresh::fresh`], apart from spare capacity and whatever you mean to keep from life to
/// life. [`assert_recycles`](crate::assert_recycles) tests that.
///
/// A pool calls a hand-written `reset` when the object is released. A derived reset runs then too,
/// except that its `#[reset(EXPR)]` fields are evaluated when the object is next spawned.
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
    /// Returns `self` to its fresh state.
    fn reset(&mut self);

    /// The first half of `reset`, which a pool runs when a life ends.
    #[doc(hidden)]
    #[inline]
    fn __reset_at_release(&mut self) {
        self.reset();
    }

    /// The second half of `reset`, which a pool runs when a life begins. It evaluates the
    /// `#[reset(EXPR)]` fields, including those of parts, and returns whether there were any. A
    /// field whose `EXPR` is written as a constant, such as `100`, does not count, because
    /// `__reset_at_release` assigns that field.
    #[doc(hidden)]
    #[inline]
    fn __reset_at_spawn(&mut self) -> bool {
        false
    }
}

/// Builds a new value in the state that [`Reset`] returns to.
///
/// This trait is separate from [`Default`] so that a type can have both, with different values. For
/// example, a number field that is marked `#[reset(100)]` is 100 in a fresh value, but 0 in a
/// derived `Default`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be built from nothing",
    note = "a `#[pool(factory)]` type gets its pool from `Pool::with_factory(..).build()?` or `Pool::without_factory().build()?`",
    note = "for any other type, derive `Poolable` or `Reset`, or implement `Fresh` by hand"
)]
pub trait Fresh {
    /// Returns a value as it is at the start of its first life.
    fn fresh() -> Self;

    /// Builds a fresh value in a box. Arrays override this method to avoid overflowing the stack.
    #[doc(hidden)]
    #[inline]
    fn __fresh_in_box() -> Box<Self>
    where
        Self: Sized,
    {
        Box::new(Self::fresh())
    }

    // The items below describe a derived type's fields. They are on this trait so that a generic
    // field gets them through its `Fresh` bound. They cannot be on `Reset`, which has to work as a
    // trait object.

    #[doc(hidden)]
    fn __survey(_survey: &mut Survey) {}

    /// Swaps the fields in which two fresh objects may differ: the `keep` fields, and the
    /// `#[reset(EXPR)]` fields that are evaluated for each life. `assert_recycles` calls this to
    /// leave those fields out of its comparison.
    #[doc(hidden)]
    fn __swap_kept(&mut self, _other: &mut Self) {}

    /// Whether it is known that no value from the last life survives a reset. Spare capacity may
    /// survive, so a cleared `Vec` qualifies. The derive uses this constant to work out
    /// `Poolable::__ARE_IDLE_ALIKE`.
    #[doc(hidden)]
    const __FORGETS_ALL: bool = false;

    /// Whether `Self` may have children. A generic owner reads this constant for its type
    /// parameters. The derive makes it true for any type that holds a box or list of parts, even if
    /// those parts have no children. An exact answer would depend on itself in a recursive type,
    /// such as a `Node` that holds a `Vec<Node>`.
    #[doc(hidden)]
    const __OWNS_AS_PART: bool = false;

    #[doc(hidden)]
    #[inline]
    fn __for_each_child_as_part(&self, _visit: Visit<'_>) {}
}
