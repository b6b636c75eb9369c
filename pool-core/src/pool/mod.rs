//! [`Pool`] and its constructors. Its other methods are in the files beside this one, by topic.
//!
//! A pool has a *ledger*, which records which handles are live, and a *stock*, which records
//! whether each stored object is live, idle or waiting. `Pool` joins the two and runs the user's
//! code. These files share some terms:
//!
//! - A *life* is one use of an object, from its spawn to its release. A handle names one life.
//! - A *slot* is the index in a handle. Each slot has at most one life at a time.
//! - A *cell* is an element of the `Vec` that holds all the objects. A live object's *position* is
//!   the index of its cell.
//! - An object is *live* (in use), *idle* (ready for reuse) or *waiting* (released from a watched
//!   pool, but not drained yet).
//! - A *plain* object is one that was made from no prefab.

mod access;
pub(crate) mod builder;
mod capacity;
mod from_prefab;
mod inline;
pub(crate) mod iter;
pub(crate) mod layout;
pub(crate) mod ledger;
mod loops_in_place;
mod order;
#[cfg(feature = "rayon")]
mod parallel;
pub(crate) mod prefab;
mod prefabs;
pub(crate) mod raw;
pub(crate) mod release;
pub(crate) mod rollback;
mod runs;
mod settings;
pub(crate) mod snapshot;
mod spawn;
pub(crate) mod stats;
mod stock;
mod timers;
pub(crate) mod update;
pub(crate) mod watch;

use alloc::boxed::Box;
use core::fmt;

use self::builder::PoolBuilder;
use self::raw::RawPool;
use self::raw::objects::Objects;
use self::raw::recipe::Factory;
use crate::handle::name::ShortName;
use crate::object::poolable::Poolable;
use crate::object::reset::Fresh;

/// A pool of objects of one type, which are reused with their buffers and named by
/// [`Handle`](crate::Handle)s.
///
/// ```
/// use pool_core::{Pool, Poolable};
///
/// #[derive(Poolable)]
/// struct Bullet {
///     #[reset = 10]
///     damage: u32,
///     trail: Vec<[f32; 2]>,
/// }
///
/// let mut bullets = Pool::<Bullet>::new();
/// let shot = bullets.spawn(|bullet| bullet.trail.push([0.0, 0.0]));
/// bullets[shot].damage *= 2;
/// bullets.release(shot);
///
/// let next = bullets.spawn(|_| {});
/// assert_eq!(bullets[next].damage, 10);
/// assert!(bullets[next].trail.is_empty() && bullets[next].trail.capacity() > 0);
/// assert!(bullets.get(shot).is_none());
/// ```
///
/// # Costs
///
/// Spawning, releasing and looking up are O(1). They do not allocate once the pool is *warm*, which
/// means that it already has as many objects as the game needs. A pool holds up to 2²⁴ − 1 live
/// objects.
///
/// # Layouts
///
/// By default a pool is *packed*: its live objects form one slice. A release moves the last live
/// object into the gap, so it changes the order of iteration.
///
/// If the type is `#[pool(in_place)]`, a spawn takes the lowest free slot, and the object stays
/// there until it is released. Iteration is always in slot order, and the pool cannot be sliced or
/// sorted. When an object is detached or dropped, the pool may put a *filler* in the gap: a
/// [`Fresh`] value that only holds the place. Fillers are not included in any count.
///
/// # Panics in your code
///
/// If a reset, hook, factory, initialiser or `Drop` panics, the pool stays usable and its counts
/// stay correct. An object that was left half-initialised or half-reset is dropped. A call that
/// handles many objects stops at the panic. If it was your visitor that panicked, the object being
/// visited stays live.
///
/// Dropping a pool drops its objects and runs no hooks.
pub struct Pool<T> {
    raw: RawPool<Objects<T>>,
}

impl<T: Poolable> Pool<T> {
    /// Creates a prewarmed pool with the settings in the type's `#[pool(..)]`.
    ///
    /// # Panics
    ///
    /// If the type has a [`Default` that would be ignored](crate::ConfigError::IgnoredDefault).
    #[must_use]
    #[track_caller]
    pub fn new() -> Self
    where
        T: Fresh,
    {
        Self::builder().build_or_panic()
    }

    /// Returns a builder, for a pool whose settings override the type's.
    pub fn builder() -> PoolBuilder<T>
    where
        T: Fresh,
    {
        PoolBuilder::new(Factory::Fresh(T::fresh))
    }

    /// Returns a builder for a pool whose objects come from `factory`.
    ///
    /// Each object is reset before its first use, so only its `keep` fields and the capacity of its
    /// buffers survive.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # use std::sync::Arc;
    /// #[derive(Poolable)]
    /// #[pool(factory)]
    /// struct Sprite {
    ///     #[reset(keep)]
    ///     texture: Arc<[u8]>,
    ///     frame: u32,
    /// }
    ///
    /// let texture: Arc<[u8]> = Arc::new([255; 64]);
    /// let factory = move || Sprite { texture: texture.clone(), frame: 7 };
    /// let mut sprites = Pool::with_factory(factory).prewarm(16).build()?;
    ///
    /// sprites.spawn(|sprite| assert_eq!((sprite.texture.len(), sprite.frame), (64, 0)));
    /// # Ok::<(), pool_core::ConfigError>(())
    /// ```
    pub fn with_factory(factory: impl FnMut() -> T + Send + Sync + 'static) -> PoolBuilder<T> {
        PoolBuilder::new(Factory::Custom(Box::new(factory)))
    }

    /// Returns a builder for a pool that gets its objects only from [`add_idle`](Self::add_idle) or
    /// from prefabs. Use it when creating an object needs a borrow, can fail, or is not `Send`.
    pub fn without_factory() -> PoolBuilder<T> {
        PoolBuilder::new(Factory::None)
    }

    #[inline(always)]
    pub(crate) fn erased(&self) -> &RawPool {
        &self.raw
    }

    #[inline(always)]
    pub(crate) fn erased_mut(&mut self) -> &mut RawPool {
        &mut self.raw
    }

    /// Like [`Self::erased_mut`], for work that is done seldom, such as a panic or a prewarm.
    ///
    /// Erasing the type needs a vtable. rustc compiles that vtable, and most of the functions in
    /// it, again in each codegen unit that erases the type. This function is never inlined, so the
    /// units that hold the game's own code need no such copy.
    #[inline(never)]
    fn erased_out_of_line(&mut self) -> &mut RawPool {
        &mut self.raw
    }
}

impl<T: Poolable + Fresh> Default for Pool<T> {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

/// Shows the counts and settings, so `T` need not be `Debug`. To see the objects, print what
/// [`values`](Pool::values) yields.
impl<T> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pool<{}>", ShortName::of::<T>())?;
        f.debug_struct("")
            .field("stats", &self.stats())
            .field("settings", &self.raw.settings)
            .finish_non_exhaustive()
    }
}
