//! [`Pool`], which joins a ledger to a stock and runs the user's code.

mod access;
pub(crate) mod builder;
mod capacity;
mod inline;
pub(crate) mod iter;
pub(crate) mod layout;
pub(crate) mod ledger;
mod order;
#[cfg(feature = "rayon")]
mod parallel;
pub(crate) mod prefab;
mod prefabs;
pub(crate) mod raw;
pub(crate) mod release;
pub(crate) mod rollback;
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

/// Objects of one type, reused with their buffers, and named by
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
/// Spawning, releasing and looking up are O(1), and a warm pool does them without allocating. A pool
/// holds up to 2²⁴ − 1 live objects.
///
/// # Layouts
///
/// A pool is *packed* into one slice: a release moves the last live object into the gap, so it
/// changes the order of iteration.
///
/// If the type is `#[pool(in_place)]`, a spawn takes the lowest free slot, the object stays there for
/// its life, and every walk goes in slot order. There are no slices and no sorts. A gap whose object
/// has left the pool holds a [`Fresh`] filler, which no count includes.
///
/// # Panics in your code
///
/// If a reset, hook, factory, initialiser or `Drop` panics, the pool stays usable and its counts
/// stay true. An object caught half-initialised or half-reset is dropped. A call over many objects
/// stops there, and the object that a visitor panicked on stays live.
///
/// Dropping a pool drops its objects and runs no hooks.
pub struct Pool<T> {
    raw: RawPool<Objects<T>>,
}

impl<T: Poolable> Pool<T> {
    /// A prewarmed pool, with the settings in the type's `#[pool(..)]`.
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

    /// Starts a pool whose settings override the type's.
    pub fn builder() -> PoolBuilder<T>
    where
        T: Fresh,
    {
        PoolBuilder::new(Factory::Fresh(T::fresh))
    }

    /// Starts a pool whose objects come from `factory`.
    ///
    /// Each is reset before its first use, so only its `keep` fields and its capacity survive.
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

    /// Starts a pool that is stocked by [`add_idle`](Self::add_idle) or by prefabs: for objects
    /// whose creation borrows, can fail, or is not `Send`.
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
}

impl<T: Poolable + Fresh> Default for Pool<T> {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

/// Shows the counts and settings, and asks nothing of `T`. To see the objects, show those that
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
