//! Creating the pool of a type that has none yet.

use crate::handle::ShortName;
use crate::{Fresh, Pool, PoolBuilder, Poolable};

/// A poolable type that is [`Fresh`], or that was derived with `#[pool(factory)]`.
///
/// For a hand-written type that is not `Fresh`, write `impl Registrable for X {}`.
#[diagnostic::on_unimplemented(
    message = "a registry cannot create the pool of `{Self}`",
    note = "derive `Poolable`, or implement `Reset`, `Fresh` and `Poolable` by hand",
    note = "in generic code, ask for `pool_core::bounds::Registrable`"
)]
pub trait Registrable: Poolable {
    /// The pool that first use creates. A `factory` type has none.
    #[doc(hidden)]
    fn default_pool() -> Option<PoolBuilder<Self>> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T: Poolable + Fresh> Registrable for T {
    fn default_pool() -> Option<PoolBuilder<Self>> {
        Some(Pool::builder())
    }
}

/// A registry, or the singleton, that can hold a pool of `T`.
pub trait Creates<T> {
    /// Creates the pool and prewarms it, unless it exists or `T` is a `factory` type.
    #[track_caller]
    fn create_if_possible(&mut self);
}

/// When a pool that a registry creates is prewarmed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prewarm {
    Now,
    WhenLoading,
}

impl Prewarm {
    /// Creates the pool of a type that has none yet, with this `tag` unless the type fixes one.
    #[cold]
    #[track_caller]
    pub(crate) fn create<T: Registrable>(self, tag: Option<u8>) -> Option<Pool<T>> {
        Some(T::default_pool()?.for_holder(tag, self == Self::WhenLoading).build_or_panic())
    }
}

#[cold]
#[track_caller]
pub(crate) fn needs_inserting(pooled: ShortName, insert: &str) -> ! {
    panic!(
        "there is no pool of `{}`, and a `#[pool(factory)]` type cannot create its own; build one \
         with `Pool::with_factory` or `Pool::without_factory`, and `{insert}` it first",
        pooled
    )
}
