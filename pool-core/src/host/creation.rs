//! Creating the pool of a type that has none yet.

use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::Relaxed;

use crate::handle::Tag;
use crate::handle::name::ShortName;
use crate::object::poolable::Poolable;
use crate::object::reset::Fresh;
use crate::pool::Pool;
use crate::pool::builder::PoolBuilder;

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

//~ The tag of the pools that a snapshot lists, and that do not exist yet.
//~
//~ Whoever restores that snapshot must give them the tag that its taker will, or their handles
//~ differ. A snapshot has only `&self` and cannot create them, so it settles one tag for them all.

const UNSETTLED: u16 = u16::MAX;

pub(crate) struct SpareTag(AtomicU16);

impl SpareTag {
    pub(crate) const fn new() -> Self {
        Self(AtomicU16::new(UNSETTLED))
    }

    pub(crate) fn get(&self) -> Option<Tag> {
        Tag::from_bits(self.0.load(Relaxed))
    }

    pub(crate) fn set(&self, tag: Option<Tag>) {
        self.0.store(tag.map_or(UNSETTLED, Tag::to_bits), Relaxed);
    }

    pub(crate) fn settle(&self) -> Option<Tag> {
        if self.get().is_none() {
            let new = Tag::automatic().to_bits();
            #[cfg(target_has_atomic = "16")]
            let _ = self.0.compare_exchange(UNSETTLED, new, Relaxed, Relaxed);
            #[cfg(not(target_has_atomic = "16"))]
            self.0.store(new, Relaxed);
        }
        self.get()
    }

    /// For a pool that is taken out. The type's next must refuse its handles.
    pub(crate) fn retire(&self, tag: Tag) {
        if self.get() == Some(tag) {
            self.set(None);
        }
    }
}
