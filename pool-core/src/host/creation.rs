//! Creating the pool of a type that has none yet, and choosing the tag that it will have.
//!
//! A pool's *tag* is stored in each of its handles, so that the pool can refuse the handles of
//! others.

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
    /// The builder for the pool that is created at the type's first use. It is `None` for a type
    /// that cannot create its own pool: a `#[pool(factory)]` type, or a hand-written one that is
    /// not `Fresh`.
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

/// A registry, or the process-wide singleton in `global`, that can hold a pool of `T`.
pub trait Creates<T> {
    /// Creates the pool of `T` and prewarms it. Does nothing if the pool exists, or if `T` cannot
    /// create its own pool, as a `#[pool(factory)]` type cannot.
    #[track_caller]
    fn create_if_possible(&mut self);
}

/// When to prewarm a pool that a registry creates: at once, or in a later call to `prewarm` or
/// `prewarm_some`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prewarm {
    Now,
    WhenLoading,
}

impl Prewarm {
    /// Creates a pool of `T`, with this `tag` unless the type sets its own. Returns `None` if `T`
    /// has no [default pool](Registrable::default_pool).
    #[cold]
    #[track_caller]
    pub(crate) fn create<T: Registrable>(self, tag: Option<u8>) -> Option<Pool<T>> {
        Some(T::default_pool()?.for_host(tag, self == Self::WhenLoading).build_or_panic())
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

/// The tag for the pools that a snapshot lists and that do not exist yet.
///
/// In a networked game, one machine may take a snapshot and another restore it. Both must give such
/// a pool the same tag when they create it, or they will hand out different handles. The call that
/// takes a snapshot has only `&self`, so it cannot create the pools. Instead it chooses one tag for
/// them all, the *spare tag*, and stores that tag in both the host and the snapshot.
#[derive(Debug)]
pub struct SpareTag {
    /// The tag of a registry that was made by `with_tag`. If it is set, no tag needs to be chosen.
    pub(crate) fixed: Option<u8>,
    chosen: AtomicU16,
}

impl SpareTag {
    const NOT_CHOSEN: u16 = u16::MAX;

    pub(crate) const fn new(fixed: Option<u8>) -> Self {
        Self { fixed, chosen: AtomicU16::new(Self::NOT_CHOSEN) }
    }

    pub(crate) fn chosen(&self) -> Option<Tag> {
        Tag::from_bits(self.chosen.load(Relaxed))
    }

    /// Returns the tag, and first chooses one if there is none.
    pub(crate) fn choose(&self) -> Tag {
        self.fixed.map(Tag::fixed).or_else(|| self.chosen()).unwrap_or_else(|| {
            let new = Tag::automatic();
            #[cfg(target_has_atomic = "16")]
            let _ = self.chosen.compare_exchange(Self::NOT_CHOSEN, new.to_bits(), Relaxed, Relaxed);
            #[cfg(not(target_has_atomic = "16"))]
            self.chosen.store(new.to_bits(), Relaxed);
            self.chosen().unwrap_or(new)
        })
    }

    /// Switches to `tag`, which is the spare tag of a snapshot that is being restored. Does nothing
    /// if the registry has a `fixed` tag.
    pub(crate) fn adopt(&self, tag: Tag) {
        if self.fixed.is_none() {
            self.chosen.store(tag.to_bits(), Relaxed);
        }
    }

    pub(crate) fn forget(&self) {
        self.chosen.store(Self::NOT_CHOSEN, Relaxed);
    }

    /// Notes that a pool with this `tag` has been removed from the host. If that is the chosen tag,
    /// it is forgotten, so that the type's next pool gets another one and refuses the old pool's
    /// handles.
    pub(crate) fn retire(&self, tag: Tag) {
        if self.chosen() == Some(tag) {
            self.forget();
        }
    }
}
