//! The registry, which holds one pool for each type. This file has the type itself, and the calls
//! that add, remove and find its pools.

pub(crate) mod directory;
#[cfg(feature = "discover")]
pub(crate) mod discover;
mod forwards;
mod host;
mod objects;
pub(crate) mod pool_set;
pub(crate) mod storage;

use core::any::TypeId;
use core::{fmt, mem};

use self::directory::Directory;
use self::storage::{BoxedPool, FitsIn, Kind, Local, Shared};
use crate::handle::name::ShortName;
use crate::handle::pool_type::PoolType;
use crate::host::creation::{Creates, Prewarm, Registrable, SpareTag, needs_inserting};
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::util::type_map::OrderedTypeMap;

/// A registry for types that are `Send + Sync`. It holds one pool for each type, and is
/// `Send + Sync` itself. Its methods are listed under [`RegistryOf`].
pub type Registry = RegistryOf<Shared>;

/// A registry for any type, even one with an `Rc` field. It holds one pool for each type, and
/// cannot leave its thread. Its methods are listed under [`RegistryOf`].
pub type LocalRegistry = RegistryOf<Local>;

/// Holds one pool for each type, and finds it by that type, so you need no string keys or casts.
/// Use it through the alias [`Registry`] or [`LocalRegistry`].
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
/// A registry cannot create the pool of a `#[pool(factory)]` type, because only you can supply the
/// function that builds its objects. Until you [insert](Self::insert) a pool for such a type,
/// `register`, `pool`, `pools` and the calls that spawn or insert an object panic for that type.
pub struct RegistryOf<K: Kind> {
    pools: OrderedTypeMap<BoxedPool<K>>,
    /// Whether there may be *orphans*: children whose owner has been released, and which `settle`
    /// has yet to release. The flag is set when the pool of a type that can have children is added,
    /// or is lent out for work that may release objects. `settle` clears the flag, and returns at
    /// once if it is already clear.
    may_have_orphans: bool,
    /// Set when `for_each_handle` starts, and cleared whenever an object may have been released.
    /// While the flag is set, `for_each_handle` need not check that each handle is still live.
    is_undisturbed: bool,
    is_tracing: bool,
    directory: Directory,
    spare_tag: SpareTag,
}

/// # Pools
impl<K: Kind> RegistryOf<K> {
    /// A registry with no pools. It does not allocate.
    #[must_use]
    pub const fn new() -> Self {
        Self::with_optional_tag(None)
    }

    /// Like [`new`](Self::new), but each pool that the registry creates has this tag, unless the
    /// pooled type sets its own. A pool stores its tag in each of its handles, so peers in a
    /// networked game need the same tags to get equal handles.
    ///
    /// A pool that you [`insert`](Self::insert) keeps its own tag, so set that with the builder.
    /// Two registries with the same tag cannot tell each other's handles from their own.
    #[must_use]
    pub const fn with_tag(tag: u8) -> Self {
        Self::with_optional_tag(Some(tag))
    }

    const fn with_optional_tag(tag: Option<u8>) -> Self {
        Self {
            pools: OrderedTypeMap::new(),
            may_have_orphans: false,
            is_undisturbed: false,
            is_tracing: false,
            directory: Directory::new(),
            spare_tag: SpareTag::new(tag),
        }
    }

    /// Creates the type's pool, if it has none. The pool is not prewarmed until you call `prewarm`
    /// or `prewarm_some`.
    #[track_caller]
    pub fn register<T: Registrable + FitsIn<K>>(&mut self) {
        if self.pools.find(TypeId::of::<T>()).is_none() {
            self.create::<T>(Prewarm::WhenLoading);
        }
    }

    /// Makes `pool` the type's pool, and returns the old one, if any. A replacement keeps the old
    /// pool's position in the order of the pools.
    pub fn insert<T: FitsIn<K>>(&mut self, mut pool: Pool<T>) -> Option<Pool<T>> {
        pool.erased_mut().trace_if(self.is_tracing);
        if let Some(current) = self.get_pool_mut() {
            return Some(mem::replace(current, pool));
        }
        self.add(PoolType::of::<T>, BoxedPool::new(pool));
        None
    }

    /// Takes the type's pool out, with its objects. O(pools).
    pub fn remove<T: Poolable>(&mut self) -> Option<Pool<T>> {
        let pool = self.pools.remove(TypeId::of::<T>())?;
        self.note_loan(false);
        self.directory.remove(TypeId::of::<T>());
        self.spare_tag.retire(pool.any().raw().ledger.slots.tag());
        Some(pool.into_typed())
    }

    /// The type's pool, created and prewarmed if this is its first use.
    #[inline]
    #[track_caller]
    pub fn pool<T: Registrable + FitsIn<K>>(&mut self) -> &mut Pool<T> {
        let bucket = self.bucket_or_create::<T>();
        self.pools.at_mut(bucket).expect("the pool was just found or created").typed_mut()
    }

    /// The type's pool, if it has one.
    #[inline]
    #[must_use]
    pub fn get_pool<T: Poolable>(&self) -> Option<&Pool<T>> {
        self.pools.pick(TypeId::of::<T>(), |it| it.as_any().downcast_ref())
    }

    /// The type's pool, if it has one.
    #[inline]
    #[must_use]
    pub fn get_pool_mut<T: Poolable>(&mut self) -> Option<&mut Pool<T>> {
        self.note_loan(T::__OWNS);
        self.objects_of()
    }

    /// Notes that a pool is being lent out to code that may release its objects. `owns` says
    /// whether the pool's type can have children, which such a release would leave as orphans.
    #[inline]
    fn note_loan(&mut self, owns: bool) {
        self.may_have_orphans |= owns;
        self.is_undisturbed = false;
    }

    /// The type's pool, for work that releases nothing.
    #[inline]
    fn objects_of<T: Poolable>(&mut self) -> Option<&mut Pool<T>> {
        self.pools.pick_mut(TypeId::of::<T>(), |it| it.as_any_mut().downcast_mut())
    }

    /// Returns the index of the bucket in `self.pools` that holds the type's pool, and first
    /// creates the pool if there is none. This also calls `note_loan`, because the caller will lend
    /// the pool out.
    #[inline]
    #[track_caller]
    fn bucket_or_create<T: Registrable + FitsIn<K>>(&mut self) -> usize {
        self.note_loan(T::__OWNS);
        match self.pools.find(TypeId::of::<T>()) {
            Some(bucket) => bucket,
            None => self.create::<T>(Prewarm::Now),
        }
    }

    /// Adds the pool of a type that has none, and returns its bucket in the map.
    #[inline(never)]
    fn add(&mut self, pooled: fn() -> PoolType, mut pool: BoxedPool<K>) -> usize {
        pool.any_mut().raw_mut().take_spare_tag(self.spare_tag.chosen());
        pool.any_mut().raw_mut().trace_if(self.is_tracing);
        self.may_have_orphans |= pool.owns;
        self.directory.add(pooled);
        self.pools.push(pooled().id, pool)
    }

    #[cold]
    #[track_caller]
    fn create<T: Registrable + FitsIn<K>>(&mut self, prewarm: Prewarm) -> usize {
        let Some(pool) = prewarm.create::<T>(self.spare_tag.fixed) else {
            needs_inserting(ShortName::of::<T>(), "insert")
        };
        self.add(PoolType::of::<T>, BoxedPool::new(pool))
    }
}

impl<K: Kind, T: Registrable + FitsIn<K>> Creates<T> for RegistryOf<K> {
    fn create_if_possible(&mut self) {
        if self.get_pool::<T>().is_none() && T::default_pool().is_some() {
            self.create::<T>(Prewarm::Now);
        }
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
