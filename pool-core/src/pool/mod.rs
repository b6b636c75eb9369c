//! [`Pool`], which composes the [parts](crate::parts). Its calls are grouped by topic, a file each.

mod access;
mod prefabs;
mod release;
mod restore;
mod spawn;
mod stock;
mod time;
mod visit;

mod builder;
mod iter;
mod loading;
mod room;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};

pub use self::builder::PoolBuilder;
pub use self::iter::{Iter, IterMut};
pub(crate) use self::loading::Loading;
pub use self::visit::Entry;
use crate::parts::prefabs::Prefabs;
use crate::parts::settings::Settings;
use crate::parts::slot_queue::SlotQueue;
use crate::parts::slots::Slots;
use crate::parts::stats::Counts;
use crate::parts::timers::Timers;
use crate::type_name::ShortName;
use crate::{Fresh, Poolable};

type Hook<T> = Box<dyn FnMut(&mut T) + Send + Sync>;

enum Factory<T> {
    /// Its objects need no reset.
    Fresh(fn() -> T),
    Custom(Box<dyn FnMut() -> T + Send + Sync>),
    None,
}

impl<T> Factory<T> {
    fn exists(&self) -> bool {
        !matches!(self, Self::None)
    }
}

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
    /// The live objects, in the order of `slots.live_handles()`, then the plain idle ones.
    objects: Vec<T>,
    slots: Slots<T>,
    counts: Counts,
    /// Whether spawns and releases have more to do than that. See [`Self::refresh_extras`].
    has_extras: bool,
    /// A spawn is routine while fewer objects than this are live: none if the pool has extras, and
    /// otherwise its peak, below which it is within its limit and sets no record.
    routine_below: usize,

    timers: Timers,
    uses_timers: bool,
    /// Every live slot, oldest first, if the pool recycles.
    spawn_order: SlotQueue,
    prefabs: Prefabs<T>,
    on_spawn: Option<Hook<T>>,
    on_release: Option<Hook<T>>,

    settings: Settings,
    factory: Factory<T>,
    lazy: bool,
    /// How many objects the pool can own before anything has to grow.
    room: usize,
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

    /// Puts every optional feature behind one flag, so that a pool with none pays one branch.
    fn refresh_extras(&mut self) {
        self.has_extras = self.uses_timers
            || self.settings.recycles()
            || self.settings.max_idle.is_some()
            || !self.prefabs.shelves().is_empty()
            || self.on_spawn.is_some()
            || self.on_release.is_some();
        self.refresh_routine();
    }

    #[inline]
    fn note_peak(&mut self, live: usize) {
        self.counts.peak_live = self.counts.peak_live.max(live);
        self.counts.peak_plain = self.counts.peak_plain.max(live - self.prefabs.live());
        self.refresh_routine();
    }

    #[inline]
    fn refresh_routine(&mut self) {
        self.routine_below = if self.has_extras { 0 } else { self.counts.peak_live };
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
