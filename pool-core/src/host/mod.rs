//! The calls that work on many pools at once, wherever those pools are stored.
//!
//! A [`Host`] holds at most one pool of each type. Derive it for a struct of pools, or use a
//! [`Registry`](crate::Registry), which is a host too.
//!
//! # Writing a host by hand
//!
//! An engine may store each pool in a resource of its own, so that its systems can run in parallel.
//! Implement the three required methods on a type that can reach those resources, and the trait
//! provides all the other calls. `pool-bevy` is built this way.
//!
//! ```
//! use pool_core::host::{Host, PoolMut, PoolRef};
//! use pool_core::{Pool, Poolable};
//!
//! #[derive(Poolable)]
//! struct Turret;
//!
//! /// The pool exists only while a level is loaded.
//! struct Engine {
//!     turrets: Option<Pool<Turret>>,
//! }
//!
//! impl Host for Engine {
//!     fn pool_count(&self) -> usize {
//!         1
//!     }
//!
//!     fn pool_at(&self, _index: usize) -> Option<PoolRef<'_>> {
//!         self.turrets.as_ref().map(PoolRef::new)
//!     }
//!
//!     fn pool_at_mut(&mut self, _index: usize) -> Option<PoolMut<'_>> {
//!         self.turrets.as_mut().map(PoolMut::new)
//!     }
//! }
//!
//! let mut engine = Engine { turrets: None };
//! let turret = engine.turrets.insert(Pool::new()).spawn(|_| {});
//! assert!(engine.release(turret));
//! ```

mod configure;
pub(crate) mod cosmetic;
pub(crate) mod creation;
mod family;
pub(crate) mod leaks;
pub(crate) mod lending;
#[cfg(feature = "serde")]
pub(crate) mod load_prefabs;
mod loops;
pub(crate) mod report;
pub(crate) mod rollback;
pub(crate) mod settle;
pub(crate) mod snapshot;
pub(crate) mod trait_objects;
pub(crate) mod type_set;

use alloc::vec::Vec;
use core::any::TypeId;
use core::time::Duration;

use self::creation::{Registrable, SpareTag};
use self::leaks::Leak;
use self::lending::{AnyPool, Cursor, SKIP_NONE, Skips, read, write};
use self::report::Report;
use self::snapshot::RegistrySnapshot;
use self::snapshot::set::SnapshotSet;
use self::type_set::TypeSet;
use crate::config::RegistryConfig;
use crate::error::{RegistryError, SpawnError};
#[cfg(feature = "serde")]
use crate::files::prefabs::PrefabFile;
#[cfg(feature = "serde")]
use crate::files::prefabs::set::PrefabSet;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::{PoolKey, SortKey};
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::ledger::ended::Cause;
use crate::pool::prefab::PrefabId;
use crate::pool::raw::loading::Loading;
use crate::pool::raw::restore::Mismatch;
use crate::pool::stats::Progress;
use crate::pool::watch::Released;
use crate::settings::Base;
use crate::util::seconds::step_of;

#[cfg(feature = "derive")]
pub use pool_derive::Host;

pub use self::lending::{PoolMut, PoolRef};

/// Holds at most one pool of each type, and has the calls that concern several pools: timers,
/// owners, snapshots, prefab files, configs and reports.
///
/// ```
/// use pool_core::{Host, Pool, Poolable};
///
/// #[derive(Poolable)]
/// struct Turret;
/// #[derive(Poolable)]
/// #[pool(lifetime = 2.0)]
/// struct Ship { #[pool(owns)] gun: TurretHandle }
///
/// #[derive(Default, Host)]
/// struct Game { ships: Pool<Ship>, turrets: Pool<Turret>, score: u32 }
///
/// let mut game = Game::default();
/// game.ships.spawn(|ship| ship.gun = game.turrets.spawn(|_| {}));
/// game.tick_secs(2.0);
/// assert!(game.ships.is_empty() && game.turrets.is_empty());
/// ```
///
/// Unless its docs say otherwise, a call over all pools visits them in the order of their indices.
/// For a derived host, that is the order of its fields. No method of this trait creates a pool,
/// although a registry's own `restore` and `load_prefabs` do. So
/// [`register`](crate::RegistryOf::register) a registry's types before you pass the registry to
/// code that takes any host.
pub trait Host {
    /// One more than the highest index of a pool.
    fn pool_count(&self) -> usize;

    /// The pool at `index`, or `None` if that pool does not exist at the moment.
    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>>;

    /// Like [`pool_at`](Self::pool_at), mutably.
    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>>;

    /// The index of the pool that holds objects of this type.
    ///
    /// By default it searches, in O(pools). An engine with many pools can look the type up instead.
    fn index_of_pool(&self, pooled: TypeId) -> Option<usize> {
        lending::search(self, |found| found.id == pooled)
    }

    /// Called when an owner has been released and the host has no pool for one of its children.
    /// `owner` and `child` are the names of the two pools. A registry ignores such a child, as it
    /// ignores a stale handle.
    ///
    /// # Panics
    ///
    /// By default it always panics, because the child would leak.
    #[track_caller]
    fn on_missing_pool(&mut self, owner: &str, child: &str) {
        panic!(
            "a `{owner}` has been released, but its child cannot be, because the host has no pool of \
             `{child}`; add that pool to the host, or take `owns` off the field that holds the child"
        );
    }

    /// Whether one of the host's pools is out of its reach for a moment, as a Bevy resource is
    /// during `resource_scope`. While this is `true`, a child whose pool cannot be found is not
    /// [reported](Self::on_missing_pool), and waits for a later [`settle`](Self::settle). By
    /// default it is `false`.
    #[must_use]
    fn has_pools_away(&self) -> bool {
        false
    }

    /// The type's pool, if the host has one.
    #[inline]
    #[must_use]
    fn get_pool<T: Poolable>(&self) -> Option<&Pool<T>>
    where
        Self: Sized,
    {
        self.pool_at(self.index_of_pool(TypeId::of::<T>())?)?.downcast()
    }

    /// Like [`get_pool`](Self::get_pool), mutably.
    #[inline]
    #[must_use]
    fn get_pool_mut<T: Poolable>(&mut self) -> Option<&mut Pool<T>>
    where
        Self: Sized,
    {
        self.pool_at_mut(self.index_of_pool(TypeId::of::<T>())?)?.downcast()
    }

    /// [Ticks](Pool::tick) every pool but the `manual` ones, and then [settles](Self::settle).
    /// Returns how many objects were released, children included.
    #[track_caller]
    fn tick(&mut self, dt: Duration) -> usize {
        loops::tick(self, dt, SKIP_NONE)
    }

    /// Like [`tick`](Self::tick), for an engine's step in seconds. A negative or NaN step counts as
    /// zero.
    #[track_caller]
    fn tick_secs(&mut self, seconds: f32) -> usize {
        self.tick(step_of(seconds))
    }

    /// Like [`tick`](Self::tick), but it skips the pools in the tuple `S`. Use it for pools that
    /// you tick yourself, or that are paused.
    ///
    /// ```
    /// # use pool_core::{Host, Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # #[pool(lifetime = 1)]
    /// # struct Bullet;
    /// # #[derive(Default, Host)]
    /// # struct Game { bullets: Pool<Bullet> }
    /// # let (mut game, dt) = (Game::default(), std::time::Duration::from_secs(1));
    /// # game.bullets.spawn(|_| {});
    /// game.tick_except::<(Bullet,)>(dt);
    /// game.bullets.tick(dt / 4); // bullet time
    /// # assert_eq!(game.bullets.len(), 1);
    /// ```
    #[track_caller]
    fn tick_except<S: TypeSet>(&mut self, dt: Duration) -> usize
    where
        Self: Sized,
    {
        loops::tick(self, dt, S::contains)
    }

    /// [Releases](Pool::release) the object and then [settles](Self::settle), so that its children
    /// are gone too. Returns whether the object was live.
    #[inline(always)]
    #[track_caller]
    fn release<T: Poolable>(&mut self, handle: Handle<T>) -> bool
    where
        Self: Sized,
    {
        let was_live = match self.get_pool_mut() {
            Some(pool) => pool.release(handle),
            None => false,
        };
        self.settle();
        was_live
    }

    /// Like [`release`](Self::release), for a handle of any type.
    #[track_caller]
    fn release_any(&mut self, handle: AnyHandle) -> bool {
        let was_live = write(self, handle.pool, |pool| {
            pool.raw_mut().release(handle.untyped, Cause::Released)
        });
        self.settle();
        was_live == Some(true)
    }

    /// Whether the object is live.
    #[must_use]
    #[track_caller]
    fn contains_any(&self, handle: AnyHandle) -> bool {
        let position =
            read(self, handle.pool, |pool| pool.raw().ledger.slots.position(handle.untyped));
        position.flatten().is_some()
    }

    /// Releases every object, except in `manual` pools. Use it for a change of level. It then
    /// [settles](Self::settle), which releases children in `manual` pools too.
    #[track_caller]
    fn release_all(&mut self) {
        self.__for_each_mut(SKIP_NONE, &mut |pool| {
            let pool = pool.raw_mut();
            if !pool.settings.manual {
                pool.release_all();
            }
        });
        self.settle();
    }

    /// Releases the `#[pool(owns)]` children of every object that has been released, and their
    /// children in turn. Returns how many objects it released.
    ///
    /// A pool cannot reach other pools. So after a release through a [`Pool`], or after a full pool
    /// has evicted an object to make room for another, that object's children stay live until this
    /// call. The host's own [`tick`](Self::tick), [`release`](Self::release) and their variants,
    /// such as `release_all`, settle before they return.
    ///
    /// A child's [`Cause`] is `Cleared` if that was its owner's cause, and otherwise `Orphaned`.
    /// Stale handles, shared children and cycles do no harm, and a deep family cannot overflow the
    /// stack. If owners in several pools have been released, those pools take turns in the order of
    /// their names, so every kind of host gives the same result. If a hook panics, the remaining
    /// children wait for the next call.
    ///
    /// It takes O(1) for each child, and O(pools) for each level of the family: children,
    /// grandchildren and so on. It reuses its buffers, so it does not allocate once they are large
    /// enough.
    ///
    /// ```
    /// # use pool_core::{Host, Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Turret;
    /// #[derive(Poolable)]
    /// struct Ship(#[pool(owns)] [TurretHandle; 2]);
    /// # #[derive(Default, Host)]
    /// # struct Game { ships: Pool<Ship>, turrets: Pool<Turret> }
    /// # let mut game = Game::default();
    ///
    /// game.ships.spawn(|ship| ship.0 = [(); 2].map(|()| game.turrets.spawn(|_| {})));
    /// game.ships.retain(|_, _| false);
    /// assert_eq!(game.settle(), 2);
    /// ```
    ///
    /// # Panics
    ///
    /// By default, if [the host has no pool](Self::on_missing_pool) for a child.
    #[inline]
    #[track_caller]
    fn settle(&mut self) -> usize {
        settle::settle(self)
    }

    /// Lists the handles of the live objects of `T`, in the order of [`Pool::iter`], and then calls
    /// `visit` with each. An object that is released before its turn is skipped, and one that is
    /// spawned during the loop is not visited. O(n). The list's memory is reused, so the call does
    /// not allocate once the list is large enough.
    ///
    /// `visit` may do anything to the host: spawn, evict, release, tick, or call this again.
    ///
    /// ```
    /// # use pool_core::{Host, Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Bomb { fuse: u32 }
    /// # #[derive(Poolable)]
    /// # struct Blast;
    /// # #[derive(Default, Host)]
    /// # struct Game { bombs: Pool<Bomb>, blasts: Pool<Blast> }
    /// # let mut game = Game::default();
    /// game.bombs.spawn_many(3, |index, bomb| bomb.fuse = index as u32);
    /// game.for_each_handle::<Bomb>(|bomb, game| {
    ///     if game.bombs[bomb].fuse == 0 {
    ///         game.blasts.spawn(|_| {});
    ///         game.release(bomb);
    ///     }
    /// });
    /// assert_eq!((game.bombs.len(), game.blasts.len()), (2, 1));
    /// ```
    #[inline]
    fn for_each_handle<T: Poolable>(&mut self, visit: impl FnMut(Handle<T>, &mut Self))
    where
        Self: Sized,
    {
        loops::for_each_handle(self, visit);
    }

    /// Like [`Pool::drain_released`], but `visit` may do anything to the host. If `T` is
    /// `#[pool(watched)]` and the host has no pool of `T`, the call visits nothing and returns 0.
    ///
    /// It does not [settle](Self::settle). If `visit` removes or replaces the type's pool, the
    /// drain ends, and the object that `visit` was shown is dropped.
    ///
    /// ```
    /// # use pool_core::{Cause, Host, Pool, Poolable};
    /// #[derive(Poolable)]
    /// #[pool(watched, lifetime = 2.0)]
    /// struct Grenade { at: [f32; 2] }
    /// #[derive(Poolable)]
    /// struct Blast { at: [f32; 2] }
    /// # #[derive(Default, Host)]
    /// # struct Game { grenades: Pool<Grenade>, blasts: Pool<Blast> }
    /// # let mut game = Game::default();
    ///
    /// game.grenades.spawn(|grenade| grenade.at = [4.0, 2.0]);
    /// game.tick_secs(2.0);
    /// game.drain_released::<Grenade>(|grenade, game| {
    ///     if grenade.cause() != Cause::Cleared {
    ///         game.blasts.spawn(|blast| blast.at = grenade.at);
    ///     }
    /// });
    /// assert_eq!(game.blasts.len(), 1);
    /// ```
    ///
    /// # Panics
    ///
    /// If the type's pool is not watched, or if the type has no pool and is not `#[pool(watched)]`.
    #[track_caller]
    fn drain_released<T: Poolable>(
        &mut self,
        visit: impl FnMut(Released<'_, T>, &mut Self),
    ) -> usize
    where
        Self: Sized,
    {
        loops::drain_released(self, visit)
    }

    /// Builds all the objects that the `prewarm` settings of the pools and their prefabs still ask
    /// for.
    #[track_caller]
    fn prewarm(&mut self) {
        self.prewarm_some(usize::MAX);
    }

    /// Like [`prewarm`](Self::prewarm), but it builds at most `max_objects`, so that a loading
    /// screen can be drawn between calls.
    ///
    /// Apart from building, each call takes O(pools). The first call also counts the objects that
    /// are missing, in O(prefabs + objects that wait for a drain). A later call counts again in a
    /// pool that has been configured, drained or otherwise changed since the last call.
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
    #[track_caller]
    fn prewarm_some(&mut self, max_objects: usize) -> Progress {
        let mut loading = Loading::of(max_objects);
        self.__for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().load(&mut loading));
        loading.progress
    }

    /// [Trims](Pool::trim) every pool.
    #[track_caller]
    fn trim(&mut self) {
        self.__for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().trim());
    }

    /// Drops the idle objects that [were not needed](Pool::trim_unused) since the last call.
    #[track_caller]
    fn trim_unused(&mut self) {
        self.__for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().trim_unused());
    }

    /// [Configures](Pool::configure) each pool that `config` names.
    ///
    /// It builds no objects, so call [`prewarm`](Self::prewarm) afterwards. If a lower limit evicts
    /// objects, their children wait for the next [`settle`](Self::settle).
    ///
    /// # Errors
    ///
    /// If a name matches no pool or several, if two names match one pool, or if a pool refuses its
    /// config. Then no pool is changed.
    #[track_caller]
    fn configure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        configure::configure(self, config, Base::Current)
    }

    /// Like [`configure`](Self::configure), but every setting that `config` leaves out goes back to
    /// what its pool was built with, even in a pool that `config` does not name. Use it to reload a
    /// config file while the game runs, so that deleting a line from the file undoes that setting.
    ///
    /// # Errors
    ///
    /// As [`configure`](Self::configure).
    #[track_caller]
    fn reconfigure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        configure::configure(self, config, Base::Built)
    }

    /// Every pool's stats. Print it to tune `prewarm`.
    #[must_use]
    #[track_caller]
    fn report(&self) -> Report {
        let mut report = Report::default();
        self.__for_each(&mut |pool| report.add(pool.raw()));
        report
    }

    /// Starts or stops [tracing](Pool::trace) in every pool.
    #[track_caller]
    fn trace(&mut self, is_on: bool) {
        leaks::trace(self, is_on);
    }

    /// Lists the [traced](Self::trace) objects that have no timer and are at least this old. They
    /// are grouped by pool and by the line that spawned them, with the largest group first.
    /// O(live).
    ///
    /// Objects that are meant to last, such as the player, are listed too. A leak is a line whose
    /// count keeps growing.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// # use std::time::Duration;
    /// # #[derive(Poolable)]
    /// # struct Decal;
    /// let mut pools = Registry::new();
    /// pools.trace(true);
    /// for _ in 0..60 {
    ///     pools.spawn::<Decal>(|_| {}); // and nothing releases it
    ///     pools.tick(Duration::from_secs(1));
    /// }
    /// let leaks = pools.leaks(Duration::from_secs(30));
    /// assert_eq!((leaks[0].count, leaks[0].site.line()), (31, line!() - 4));
    /// ```
    #[must_use]
    #[track_caller]
    fn leaks(&self, older_than: Duration) -> Vec<Leak> {
        leaks::find(self, older_than)
    }

    /// Takes a [snapshot](Pool::snapshot) of each pool in the set `S`, apart from those of
    /// `#[pool(transient)]` types. [`RegistrySnapshot`] has an example.
    ///
    /// # Errors
    ///
    /// If the host has a pool that is neither in `S` nor transient, if two types in `S` have the
    /// same name, or if a type in `S` that is not transient has no pool. In that last case a
    /// registry does not fail, but records the pool as one that has never been used.
    #[track_caller]
    fn snapshot<S: SnapshotSet>(&self) -> Result<RegistrySnapshot<S>, RegistryError>
    where
        Self: Sized,
    {
        let mut saved = RegistrySnapshot::default();
        self.snapshot_into(&mut saved).map(|()| saved)
    }

    /// Like [`snapshot`](Self::snapshot), but it [reuses the memory](Pool::snapshot_into) of an
    /// earlier snapshot, so that you can call it in every frame.
    ///
    /// # Errors
    ///
    /// As [`snapshot`](Self::snapshot). Then `saved` is unchanged.
    #[track_caller]
    fn snapshot_into<S: SnapshotSet>(
        &self,
        saved: &mut RegistrySnapshot<S>,
    ) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        rollback::snapshot_into(self, saved)
    }

    /// [Restores](Pool::restore) every pool in the set `S`.
    ///
    /// # Errors
    ///
    /// If the host has a pool that is neither in `S` nor transient, if a type in `S` that is not
    /// transient has no pool, if two types in `S` have the same name, or if a pool [cannot
    /// restore](Pool::can_restore) its snapshot. Then no pool is changed. When this trait method is
    /// called on a registry, a missing pool is not an error if it was also missing when the
    /// snapshot was taken.
    #[track_caller]
    fn restore<S: SnapshotSet>(&mut self, saved: &RegistrySnapshot<S>) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        rollback::restore(self, saved, Mismatch::Refuse, None)
    }

    /// Like [`restore`](Self::restore), for a save that was made under other settings: see
    /// [`Pool::restore_lenient`]. If it evicts objects, their children wait for the next
    /// [`settle`](Self::settle).
    ///
    /// # Errors
    ///
    /// As [`restore`](Self::restore), but a pool fails only if it cannot adapt its snapshot.
    #[track_caller]
    fn restore_lenient<S: SnapshotSet>(
        &mut self,
        saved: &RegistrySnapshot<S>,
    ) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        rollback::restore(self, saved, Mismatch::Adapt, None)
    }

    /// Loads the prefabs in the `files` into the pools of `S`, and prewarms them unless a pool is
    /// [lazy](crate::PoolBuilder::lazy). Call it with all the files at the start, and again
    /// whenever one changes. Needs the `serde` feature. O(prefabs · log prefabs + slots).
    /// [`PrefabFile`] has an example.
    ///
    /// The order of the files does not matter. A prefab that was loaded before is
    /// [replaced](Pool::replace_prefab). A prefab that is no longer in the files cannot be found or
    /// spawned, but it keeps its id, its live objects and its `max_live`, in case a later load
    /// brings it back. Prefabs that were added in code stay.
    ///
    /// If a type has `keep` or `transient` fields, a reset cannot give them the new values from the
    /// files. So every load rebuilds the idle objects of that type's prefabs. An object of those
    /// prefabs that is live during the load is dropped when it is released. Call
    /// [`prewarm`](Self::prewarm) to build its replacement before it is needed.
    ///
    /// # Errors
    ///
    /// For an unknown pool, key, parent or child; a name that is given twice; a cycle of parents or
    /// of children; a family of more than 32 levels or 10,000 objects; a `prewarm` above a limit;
    /// or a type in `S` that has no pool. Then no pool is changed.
    #[cfg(feature = "serde")]
    #[track_caller]
    fn load_prefabs<S: PrefabSet>(&mut self, files: &[PrefabFile<S>]) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        load_prefabs::load(self, files, None)
    }

    /// The type's prefab with this name. O(log prefabs).
    #[must_use]
    #[track_caller]
    fn find_prefab<T: Poolable>(&self, name: &str) -> Option<PrefabId<T>>
    where
        Self: Sized,
    {
        read(self, PoolKey::of::<T>(), |pool| pool.raw().catalogue.find_id(name))?
    }

    /// Like [`Pool::spawn_from`], but it spawns the prefab's children too. They are spawned first,
    /// depth first and in the order of the fields, so `init` sees their handles. It takes O(1) for
    /// each object that it spawns. It does not allocate once the pools have enough idle objects and
    /// their buffers are large enough.
    ///
    /// If `init` or a hook panics, the next [`settle`](Self::settle) releases the children that
    /// were already spawned.
    ///
    /// # Panics
    ///
    /// Where [`try_spawn_from`](Self::try_spawn_from) fails.
    #[inline]
    #[track_caller]
    fn spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Handle<T>
    where
        Self: Sized,
    {
        match family::spawn(self, prefab, init) {
            Ok(handle) => handle,
            Err(failure) => failure.panic(self),
        }
    }

    /// Like [`spawn_from`](Self::spawn_from), for pools that may be full.
    ///
    /// # Errors
    ///
    /// If the prefab or one of its children [cannot be spawned](Pool::try_spawn_from). Then `init`
    /// does not run, and the children that were already spawned are released as `Orphaned`. Objects
    /// that they evicted stay gone.
    #[inline]
    #[track_caller]
    fn try_spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError>
    where
        Self: Sized,
    {
        match family::spawn(self, prefab, init) {
            Ok(handle) => Ok(handle),
            Err(failure) => Err(failure.undo(self)),
        }
    }

    /// The object as the trait object `D`, if it is live and its type lists that trait in
    /// `#[pool(implements(..))]`. The type must list exactly that trait: a subtrait does not count.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// trait Damageable {
    ///     fn damage(&mut self, points: u32);
    /// }
    ///
    /// #[derive(Poolable)]
    /// #[pool(implements(Damageable))]
    /// struct Wall { cracks: u32 }
    ///
    /// impl Damageable for Wall {
    ///     fn damage(&mut self, points: u32) {
    ///         self.cracks += points;
    ///     }
    /// }
    ///
    /// let mut pools = Registry::new();
    /// let wall = pools.spawn::<Wall>(|_| {});
    /// pools.get_dyn_mut::<dyn Damageable>(wall.into()).unwrap().damage(2);
    /// pools.for_each_dyn_mut::<dyn Damageable>(|_, target| target.damage(1));
    /// assert_eq!(pools[wall].cracks, 3);
    /// ```
    #[inline]
    #[must_use]
    fn get_dyn<D: ?Sized + 'static>(&self, handle: AnyHandle) -> Option<&D>
    where
        Self: Sized,
    {
        trait_objects::get(self.__borrow(handle.pool)?, handle.untyped)
    }

    /// Like [`get_dyn`](Self::get_dyn), mutably.
    #[inline]
    #[must_use]
    fn get_dyn_mut<D: ?Sized + 'static>(&mut self, handle: AnyHandle) -> Option<&mut D>
    where
        Self: Sized,
    {
        trait_objects::get_mut(self.__borrow_mut(handle.pool)?, handle.untyped)
    }

    /// Visits every live object whose type [lists the trait](Self::get_dyn) `D`. The pools go in
    /// the order of their names, and each pool's objects in the order of [`Pool::iter`]. It does
    /// not allocate.
    ///
    /// It takes O(1) for each object. Finding each pool takes O(1) in a registry or among the
    /// `global` pools, and O(pools) in any other host.
    #[track_caller]
    fn for_each_dyn<D: ?Sized + 'static>(&self, mut visit: impl FnMut(AnyHandle, &D))
    where
        Self: Sized,
    {
        let mut cursor = Cursor::default();
        while let Some(key) = self.__next_with_traits(&mut cursor) {
            read(self, key, |pool| trait_objects::for_each(pool, &mut visit));
        }
    }

    /// Like [`for_each_dyn`](Self::for_each_dyn), mutably.
    #[track_caller]
    fn for_each_dyn_mut<D: ?Sized + 'static>(&mut self, mut visit: impl FnMut(AnyHandle, &mut D))
    where
        Self: Sized,
    {
        let mut cursor = Cursor::default();
        while let Some(key) = self.__next_with_traits(&mut cursor) {
            write(self, key, |pool| trait_objects::for_each_mut(pool, &mut visit));
        }
    }

    // Most of the calls above reach the pools through the hidden methods below, whose defaults use
    // the three required methods. A registry overrides some of them to be faster. The *singleton*,
    // which is the host of the `global` pools, overrides those that take a closure, because its
    // pools are behind locks. Users are not meant to override them, and cannot name the types in
    // most of their signatures.

    #[doc(hidden)]
    #[inline]
    fn __borrow(&self, key: PoolKey) -> Option<&dyn AnyPool> {
        Some(self.pool_at(lending::index_of(self, key)?)?.0)
    }

    /// Borrows a pool mutably, for work that releases no object. Use `__lend_mut` for work that may
    /// release one. A registry's `__lend_mut` records that objects may have been released, which
    /// `settle` and `for_each_handle` rely on, and its `__borrow_mut` does not.
    #[doc(hidden)]
    #[inline]
    fn __borrow_mut(&mut self, key: PoolKey) -> Option<&mut dyn AnyPool> {
        Some(self.pool_at_mut(lending::index_of(self, key)?)?.0)
    }

    /// Runs `visit` on the pool, if there is one.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    fn __lend(&self, key: PoolKey, visit: &mut dyn FnMut(&dyn AnyPool)) {
        if let Some(pool) = self.__borrow(key) {
            visit(pool);
        }
    }

    #[doc(hidden)]
    #[inline]
    #[track_caller]
    fn __lend_mut(&mut self, key: PoolKey, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        if let Some(pool) = self.__borrow_mut(key) {
            visit(pool);
        }
    }

    /// Like `__lend_mut`, for work that knows the pool's type.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    fn __with_pool<T: Poolable, R>(&mut self, work: impl FnOnce(Option<&mut Pool<T>>) -> R) -> R
    where
        Self: Sized,
    {
        work(self.get_pool_mut())
    }

    #[doc(hidden)]
    #[track_caller]
    fn __for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        lending::pools(self).for_each(visit);
    }

    #[doc(hidden)]
    #[track_caller]
    fn __for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        // An engine such as Bevy marks a pool as changed whenever it is borrowed mutably. So each
        // pool is first borrowed immutably, to find out whether it is to be skipped.
        for index in 0..self.pool_count() {
            if self.pool_at(index).is_some_and(|pool| !skips(pool.0.raw().pooled().id)) {
                self.pool_at_mut(index).into_iter().for_each(|pool| visit(pool.0));
            }
        }
    }

    /// Visits, in any order, up to `most` of the pools that have *orphans*: children of released
    /// objects, which `settle` has yet to release. The singleton leaves out the pools that this
    /// thread has locked, since it cannot lock them again.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    fn __for_each_unsettled(&self, most: usize, visit: &mut dyn FnMut(SortKey)) {
        let unsettled = lending::pools(self).filter(|pool| pool.has_orphans());
        unsettled.take(most).for_each(|pool| visit(pool.raw().sort_key()));
    }

    /// Advances the `cursor` to the next pool whose type lists a trait in
    /// `#[pool(implements(..))]`, and returns that pool's key. The pools come in the order of their
    /// names.
    #[doc(hidden)]
    fn __next_with_traits(&self, cursor: &mut Cursor) -> Option<PoolKey> {
        cursor.search(lending::pools(self))
    }

    /// Whether this thread holds the lock of this pool, so that lending the pool would panic. Only
    /// the singleton has locks.
    #[doc(hidden)]
    fn __is_held(&self, _key: PoolKey) -> bool {
        false
    }

    /// The host's `SpareTag`: the tag that it will give to pools that a snapshot lists and that do
    /// not exist yet. Only a host that creates pools at their first use has one.
    #[doc(hidden)]
    fn __spare_tag(&self) -> Option<&SpareTag> {
        None
    }

    /// A flag that `for_each_handle` sets, and that the host clears whenever it lends out a pool in
    /// a way that could release an object. While the flag stays set, that loop need not check that
    /// each handle is still live. Returns `None` if the host has no such flag.
    #[doc(hidden)]
    #[inline(always)]
    fn __is_undisturbed(&mut self) -> Option<&mut bool> {
        None
    }

    /// Creates the pool of `T`, if the host creates its own pools and does not have that one.
    #[doc(hidden)]
    fn __create_pool<T: Registrable + Send + Sync>(&mut self)
    where
        Self: Sized,
    {
    }
}
