//! [`Pool`], which joins a ledger to a stock and runs the user's code.

// Its public calls, by topic.
mod access;
mod configure;
mod detach;
mod idle;
mod insert;
mod orphans;
mod prefabs;
mod release;
mod restore;
mod snapshot;
mod sort;
mod spawn;
mod time;
mod visit;
mod watch;

mod builder;
mod enter;
mod fast_path;
mod growth;
mod hooks;
mod iter;
mod loading;
mod matching;
mod overwrite;
mod prefab_map;
mod sources;
mod stats;

use alloc::boxed::Box;
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};

pub use self::builder::PoolBuilder;
pub use self::detach::IntoIter;
use self::fast_path::FastPath;
use self::hooks::Hooks;
pub use self::iter::{Iter, IterMut};
pub(crate) use self::loading::Loading;
use self::matching::Matching;
pub(crate) use self::restore::Mismatch;
use self::sources::{Factory, Sources};
pub(crate) use self::stats::Counts;
pub use self::stats::{Progress, Stats};
pub use self::visit::Entry;
pub(crate) use self::watch::Drain;
pub use self::watch::Released;
use crate::handle::ShortName;
use crate::ledger::Ledger;
use crate::settings::Settings;
use crate::stock::Stock;
use crate::{Fresh, Poolable};

/// Objects of one type, packed in one slice, reused with their buffers, and named by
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
/// Spawning, releasing and looking up are O(1), and a warm pool does them without allocating. A
/// release moves the last live object into the gap, so it changes the order of iteration. A pool
/// holds up to 2²⁴ − 1 live objects.
///
/// # Panics in your code
///
/// If a reset, hook, factory, initialiser or `Drop` panics, the pool stays usable and its counts
/// stay true. An object caught half-initialised or half-reset is dropped. A call over many objects
/// stops there, and the object that a visitor panicked on stays live.
///
/// Dropping a pool drops its objects and runs no hooks.
pub struct Pool<T> {
    ledger: Ledger<T>,
    stock: Stock<T>,
    sources: Sources<T>,
    hooks: Hooks<T>,
    settings: Settings,
    counts: Counts,
    fast_path: FastPath,
    matching: Matching,
}

impl<T: Poolable> Pool<T> {
    /// A prewarmed pool, with the settings in the type's `#[pool(..)]`.
    #[must_use]
    pub fn new() -> Self
    where
        T: Fresh,
    {
        Self::builder().assemble()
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

    /// Sets the ledger up for the settings and prefabs, after a change of either or of the ledger.
    fn apply_settings(&mut self) {
        if self.settings.lifetime.is_some() {
            self.ledger.use_timers();
        }
        self.ledger.keep_spawn_order(self.settings.recycles());
        self.ledger.set_prefab_count(self.sources.prefab_count());
        self.reserve_bookkeeping();
        self.refresh_fast_path();
    }
}

impl<T: Poolable + Fresh> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Shows the counts and settings, and asks nothing of `T`. To see the objects, show
/// [`as_slice`](Pool::as_slice).
impl<T> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pool<{}>", ShortName::of::<T>())?;
        f.debug_struct("")
            .field("stats", &self.stats())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

impl<T: UnwindSafe> UnwindSafe for Pool<T> {}

impl<T: RefUnwindSafe> RefUnwindSafe for Pool<T> {}
