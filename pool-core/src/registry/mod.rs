//! One pool for each type.

mod any_pool;
mod boxed_pool;
pub(crate) mod creation;
#[cfg(feature = "discover")]
pub(crate) mod discover;
pub(crate) mod pool_set;
mod report;

use core::any::TypeId;
use core::ops::{Index, IndexMut};
use core::time::Duration;
use core::{fmt, mem};

pub(crate) use self::any_pool::AnyPool;
use self::boxed_pool::BoxedPool;
use self::creation::{Prewarm, needs_inserting};
pub use self::report::{Report, ReportRow};
use crate::bounds::{FitsIn, Kind, Local, PoolSet, Registrable, Shared, TypeSet};
use crate::pool::Loading;
use crate::type_map::OrderedTypeMap;
use crate::type_name::ShortName;
use crate::{Handle, Iter, IterMut, Pool, Poolable, Progress, SpawnError};

/// One pool for each type that is `Send + Sync`, as the registry itself is. Its calls are listed
/// under [`RegistryOf`].
pub type Registry = RegistryOf<Shared>;

/// One pool for each type, even one with an `Rc` field. It stays on its thread. Its calls are
/// listed under [`RegistryOf`].
pub type LocalRegistry = RegistryOf<Local>;

/// One pool for each type, with no strings and no casts. Name it as [`Registry`] or
/// [`LocalRegistry`].
///
/// The first use of a type creates its pool and prewarms it. To do that work behind a loading
/// screen instead, [`register`](Self::register) the type and call
/// [`prewarm_some`](Self::prewarm_some). Finding a type's pool is O(1).
///
/// ```
/// use pool_core::{Poolable, Registry};
///
/// #[derive(Poolable)]
/// struct Enemy { health: u32 }
/// #[derive(Poolable)]
/// struct Missile { target: EnemyHandle }
///
/// let mut pools = Registry::new();
/// let enemy = pools.spawn::<Enemy>(|enemy| enemy.health = 3);
/// pools.spawn::<Missile>(|missile| missile.target = enemy);
///
/// let (missiles, enemies) = pools.pools::<(Missile, Enemy)>();
/// missiles.retain(|_, missile| !enemies.release(missile.target));
/// assert!(!pools.contains(enemy));
/// ```
///
/// For generic code, see [`bounds`](crate::bounds).
///
/// # Panics
///
/// A `#[pool(factory)]` type cannot create its own pool. Until one is [inserted](Self::insert),
/// `register`, `pool`, `pools`, `spawn` and `try_spawn` panic for it.
pub struct RegistryOf<K: Kind> {
    pools: OrderedTypeMap<BoxedPool<K>>,
}

/// # Pools
impl<K: Kind> RegistryOf<K> {
    /// A registry with no pools. It does not allocate.
    #[must_use]
    pub const fn new() -> Self {
        Self { pools: OrderedTypeMap::new() }
    }

    /// Creates the type's pool, if it has none, and leaves prewarming to the loading calls.
    #[track_caller]
    pub fn register<T: Registrable + FitsIn<K>>(&mut self) {
        self.pool_or_create::<T>(Prewarm::WhenLoading);
    }

    /// Makes `pool` the type's pool. If it had one, that is returned, and its turn is kept.
    pub fn insert<T: FitsIn<K>>(&mut self, pool: Pool<T>) -> Option<Pool<T>> {
        if let Some(current) = self.get_pool_mut() {
            return Some(mem::replace(current, pool));
        }
        self.pools.push(TypeId::of::<T>(), BoxedPool::new(pool));
        None
    }

    /// Takes the type's pool out, with its objects. O(pools).
    pub fn remove<T: Poolable>(&mut self) -> Option<Pool<T>> {
        self.pools.remove(TypeId::of::<T>()).map(BoxedPool::into_typed)
    }

    /// The type's pool, created and prewarmed if this is its first use.
    #[inline]
    #[track_caller]
    pub fn pool<T: Registrable + FitsIn<K>>(&mut self) -> &mut Pool<T> {
        self.pool_or_create(Prewarm::Now)
    }

    /// Up to eight pools at once: `pools::<(Bullet, Enemy)>()`.
    ///
    /// # Panics
    ///
    /// If a type is repeated.
    #[inline]
    #[track_caller]
    pub fn pools<S: PoolSet<K>>(&mut self) -> S::Pools<'_> {
        S::borrow_from(self)
    }

    /// The type's pool, if it has one.
    #[inline]
    #[must_use]
    pub fn get_pool<T: Poolable>(&self) -> Option<&Pool<T>> {
        self.pools.get(TypeId::of::<T>()).map(BoxedPool::typed)
    }

    /// The type's pool, if it has one.
    #[inline]
    #[must_use]
    pub fn get_pool_mut<T: Poolable>(&mut self) -> Option<&mut Pool<T>> {
        self.pools.get_mut(TypeId::of::<T>()).map(BoxedPool::typed_mut)
    }

    #[inline]
    #[track_caller]
    fn pool_or_create<T: Registrable + FitsIn<K>>(&mut self, prewarm: Prewarm) -> &mut Pool<T> {
        let bucket = match self.pools.find(TypeId::of::<T>()) {
            Some(bucket) => bucket,
            None => self.create::<T>(prewarm),
        };
        self.pools.at_mut(bucket).expect("the pool was just found or created").typed_mut()
    }

    #[cold]
    #[track_caller]
    fn create<T: Registrable + FitsIn<K>>(&mut self, prewarm: Prewarm) -> usize {
        let Some(pool) = prewarm.create::<T>() else { needs_inserting::<T>("insert") };
        self.pools.push(TypeId::of::<T>(), BoxedPool::new(pool))
    }
}

/// # Objects
///
/// Each call is that of the type's [`Pool`]. Only the spawns create a pool; to the others, a type
/// with no pool has no live objects.
impl<K: Kind> RegistryOf<K> {
    /// See [`Pool::spawn`].
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) fails.
    #[inline]
    #[track_caller]
    pub fn spawn<T: Registrable + FitsIn<K>>(&mut self, init: impl FnOnce(&mut T)) -> Handle<T> {
        self.pool().spawn(init)
    }

    /// See [`Pool::try_spawn`].
    ///
    /// # Errors
    ///
    /// If the pool is full or empty.
    #[inline]
    #[track_caller]
    pub fn try_spawn<T: Registrable + FitsIn<K>>(
        &mut self,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError> {
        self.pool().try_spawn(init)
    }

    /// See [`Pool::release`].
    #[inline]
    pub fn release<T: Poolable>(&mut self, handle: Handle<T>) -> bool {
        self.get_pool_mut().is_some_and(|pool| pool.release(handle))
    }

    /// See [`Pool::release_after`].
    #[inline]
    pub fn release_after<T: Poolable>(&mut self, handle: Handle<T>, delay: Duration) -> bool {
        self.get_pool_mut().is_some_and(|pool| pool.release_after(handle, delay))
    }

    /// See [`Pool::get`].
    #[inline]
    #[must_use]
    pub fn get<T: Poolable>(&self, handle: Handle<T>) -> Option<&T> {
        self.get_pool()?.get(handle)
    }

    /// See [`Pool::get_mut`].
    #[inline]
    #[must_use]
    pub fn get_mut<T: Poolable>(&mut self, handle: Handle<T>) -> Option<&mut T> {
        self.get_pool_mut()?.get_mut(handle)
    }

    /// See [`Pool::contains`].
    #[inline]
    #[must_use]
    pub fn contains<T: Poolable>(&self, handle: Handle<T>) -> bool {
        self.get(handle).is_some()
    }

    /// See [`Pool::iter`].
    #[inline]
    pub fn iter<T: Poolable>(&self) -> Iter<'_, T> {
        self.get_pool().map(Pool::iter).unwrap_or_default()
    }

    /// See [`Pool::iter_mut`].
    #[inline]
    pub fn iter_mut<T: Poolable>(&mut self) -> IterMut<'_, T> {
        self.get_pool_mut().map(Pool::iter_mut).unwrap_or_default()
    }
}

/// # Every pool
///
/// These take the pools in the order they were registered.
impl<K: Kind> RegistryOf<K> {
    /// [Ticks](Pool::tick) every pool but the `manual` ones. Returns how many objects left.
    pub fn tick(&mut self, dt: Duration) -> usize {
        self.tick_skipping(dt, |_| false)
    }

    /// Like [`tick`](Self::tick), but passes by the pools that you tick yourself, to see what leaves.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// # #[derive(Poolable)]
    /// # #[pool(lifetime = 1)]
    /// # struct Grenade;
    /// # #[derive(Poolable)]
    /// # struct Blast;
    /// # let (mut pools, dt) = (Registry::new(), std::time::Duration::from_secs(1));
    /// # pools.spawn::<Grenade>(|_| {});
    /// pools.tick_except::<(Grenade,)>(dt);
    /// let (grenades, blasts) = pools.pools::<(Grenade, Blast)>();
    /// grenades.tick_with(dt, |_, _| _ = blasts.spawn(|_| {}));
    /// # assert_eq!(blasts.len(), 1);
    /// ```
    pub fn tick_except<S: TypeSet>(&mut self, dt: Duration) -> usize {
        self.tick_skipping(dt, S::contains)
    }

    fn tick_skipping(&mut self, dt: Duration, skips: fn(TypeId) -> bool) -> usize {
        let mut released = 0;
        self.pools.for_each_mut(|pool| released += pool.any_mut().tick_unless(skips, dt));
        released
    }

    /// Releases every object, except in `manual` pools: for a change of level.
    pub fn release_all(&mut self) {
        self.pools.for_each_mut(|pool| pool.any_mut().release_all_unless_manual());
    }

    /// [Trims](Pool::trim) every pool.
    pub fn trim(&mut self) {
        self.pools.for_each_mut(|pool| pool.any_mut().trim());
    }

    /// Builds all that the `prewarm` settings of the pools and their prefabs still ask for.
    pub fn prewarm(&mut self) {
        self.prewarm_some(usize::MAX);
    }

    /// Like [`prewarm`](Self::prewarm), but builds at most `max_objects`: a frame's share.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// #[derive(Poolable)]
    /// #[pool(prewarm = 1000)]
    /// struct Particle;
    ///
    /// let mut pools = Registry::new();
    /// pools.register::<Particle>();
    /// assert_eq!(pools.prewarm_some(250).fraction(), 0.25);
    /// while !pools.prewarm_some(250).is_done() {
    ///     // draw the loading screen
    /// }
    /// ```
    pub fn prewarm_some(&mut self, max_objects: usize) -> Progress {
        let mut loading = Loading::of(max_objects);
        self.pools.for_each_mut(|pool| pool.any_mut().load(&mut loading));
        loading.progress
    }

    /// Every pool's stats. Print it to tune `prewarm`.
    #[must_use]
    pub fn report(&self) -> Report {
        Report::new(self.pools.values().map(|pool| pool.any().report()).collect())
    }
}

impl<K: Kind> Default for RegistryOf<K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Kind> fmt::Debug for RegistryOf<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Registry").field(&self.report().rows()).finish()
    }
}

impl<K: Kind, T: Poolable> Index<Handle<T>> for RegistryOf<K> {
    type Output = T;

    /// # Panics
    ///
    /// If the object is not live. [`RegistryOf::get`] returns `None` instead.
    #[inline]
    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        let Some(pool) = self.get_pool() else { no_pool_for(handle) };
        &pool[handle]
    }
}

impl<K: Kind, T: Poolable> IndexMut<Handle<T>> for RegistryOf<K> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        let Some(pool) = self.get_pool_mut() else { no_pool_for(handle) };
        &mut pool[handle]
    }
}

#[cold]
#[track_caller]
fn no_pool_for<T>(handle: Handle<T>) -> ! {
    panic!(
        "no live `{}` for {handle:?}: this registry has no pool of that type; use `get` or \
         `get_mut` where it may be gone",
        ShortName::of::<T>()
    )
}
