//! Spawning, which sets up an idle object, and inserting, which takes a finished one.

use core::panic::Location;

use super::Pool;
use super::inline::Start;
use super::prefab::source::Source;
use super::raw::spawn::{Eviction, Vacancy};
use crate::error::{InsertError, SpawnError};
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::object::reset::Fresh;
use crate::util::guard::OnUnwind;

/// The smallest `count` that `spawn_many` spawns as a batch. With fewer objects, it is faster to
/// spawn them one by one.
const SHORTEST_RUN: usize = 8;

/// # Spawning
impl<T: Poolable> Pool<T> {
    /// Takes an idle object, or builds one, and lets `init` set it up. O(1).
    ///
    /// # Panics
    ///
    /// If [`try_spawn`](Self::try_spawn) would return an error.
    #[inline(always)]
    #[track_caller]
    pub fn spawn(&mut self, init: impl FnOnce(&mut T)) -> Handle<T> {
        match self.try_spawn(init) {
            Ok(handle) => handle,
            Err(error) => self.erased_out_of_line().cannot_spawn(error, Source::Plain, "try_spawn"),
        }
    }

    /// Like [`spawn`](Self::spawn), for a pool that may be full or may have no object to give.
    ///
    /// # Errors
    ///
    /// If the pool is at `max_live` and does not recycle, or if it has no factory and no object to
    /// reuse. Then `init` does not run, and nothing is evicted.
    #[inline(always)]
    #[track_caller]
    pub fn try_spawn(&mut self, init: impl FnOnce(&mut T)) -> Result<Handle<T>, SpawnError> {
        self.enter(Eviction::Allowed, |_, cells: &mut [T], cell| init(&mut cells[cell]))
    }

    /// Like [`spawn`](Self::spawn), but `init` also gets the handle that the object will have.
    ///
    /// # Panics
    ///
    /// If [`try_spawn`](Self::try_spawn) would return an error.
    #[doc(alias = "insert_with_key", alias = "vacant_entry")]
    #[inline(always)]
    #[track_caller]
    pub fn spawn_with_handle(&mut self, init: impl FnOnce(Handle<T>, &mut T)) -> Handle<T> {
        match self.enter(Eviction::Allowed, |handle, cells: &mut [T], cell| {
            init(handle, &mut cells[cell])
        }) {
            Ok(handle) => handle,
            Err(error) => self.erased_out_of_line().cannot_spawn(error, Source::Plain, "try_spawn"),
        }
    }

    /// Spawns up to `count` objects, and gives `init` each one with its number in the batch,
    /// counted from 0. It stops as soon as [`try_spawn`](Self::try_spawn) would fail, and returns
    /// how many it spawned. O(count). For many objects, this is faster than a loop.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// #[derive(Poolable)]
    /// #[pool(max_live = 6)]
    /// struct Shard { angle: f32 }
    ///
    /// let mut shards = Pool::<Shard>::new();
    /// assert_eq!(shards.spawn_many(8, |index, shard| shard.angle = 45.0 * index as f32), 6);
    /// ```
    #[inline]
    #[track_caller]
    pub fn spawn_many(&mut self, count: usize, mut init: impl FnMut(usize, &mut T)) -> usize {
        let run = if count < SHORTEST_RUN {
            0
        } else if T::__IN_PLACE {
            self.enter_run_in_place(count, &mut init)
        } else {
            self.enter_run(count, &mut init)
        };
        // This is a `for` loop because `#[track_caller]` does not reach into a closure: tracing
        // would record this line instead of the caller's.
        for index in run..count {
            if self.try_spawn(|it| init(index, it)).is_err() {
                return index;
            }
        }
        count
    }

    /// Like [`try_spawn`](Self::try_spawn), for an `init` that can fail. O(1).
    ///
    /// Nothing is evicted until `init` has succeeded, so this spawn cannot reuse the object that it
    /// evicts. A full pool that recycles therefore needs an idle object beside its live ones, or a
    /// factory to build one.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # use std::error::Error;
    /// # #[derive(Poolable)]
    /// # struct Enemy { health: u32 }
    /// let mut enemies = Pool::<Enemy>::new();
    /// let outcome = enemies.try_spawn_with(|enemy| -> Result<(), Box<dyn Error>> {
    ///     enemy.health = "plenty".parse()?;
    ///     Ok(())
    /// });
    /// assert!(outcome.is_err() && enemies.is_empty());
    /// ```
    ///
    /// # Errors
    ///
    /// If `try_spawn` would fail, or if `init` fails. Nothing is spawned in that case: the object
    /// is reset, no hook runs, and nothing is evicted. Any children that `init` gave the object
    /// stay live.
    #[doc(alias = "try_insert_with_key")]
    #[track_caller]
    pub fn try_spawn_with<E: From<SpawnError>>(
        &mut self,
        init: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<Handle<T>, E> {
        let (removal, promised) = self.erased_mut().lend_idle(T::__KNOWS_HANDLE)?;
        let mut lent = None;
        let object = lent.insert(self.raw.objects.take(removal));
        let mut pool = OnUnwind::new(self.erased_mut(), |pool| pool.break_promise(promised));
        object.__reset_at_spawn();
        if let Some(handle) = promised {
            object.__set_handle(handle.cast());
        }
        match init(object).and_then(|()| Ok(pool.keep_promise(promised)?)) {
            Ok(vacancy) => {
                pool.disarm();
                self.raw.objects.push(&mut lent);
                self.raw.counts.lent -= 1;
                self.erased_mut().fill(vacancy);
                Ok(self.begin_as_it_is(vacancy))
            }
            Err(error) => {
                drop(pool);
                self.take_back(&mut lent, Source::Plain);
                Err(error)
            }
        }
    }

    /// The object that a spawn would evict right now: the oldest, in a full pool that recycles.
    ///
    /// The next spawn may still leave this object live. A spawn evicts nothing if it is rejected,
    /// whether by a prefab's own limit or because no object is available.
    #[must_use]
    pub fn would_recycle(&self) -> Option<Handle<T>> {
        self.erased().would_recycle().map(Handle::cast)
    }
}

/// # Inserting
impl<T: Poolable> Pool<T> {
    /// Makes `object` live as it is, without resetting it. O(1).
    ///
    /// Limits, evictions, `#[pool(handle)]`, hooks and the `lifetime` all apply as they do for a
    /// [`spawn`](Self::spawn). If the pool has an idle object that comes from no prefab, that one
    /// is dropped to make way, so that idle objects do not pile up. No buffers are reused, so
    /// prefer `spawn` for a type that has any.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// #[derive(Poolable)]
    /// struct Coin { value: u32 }
    ///
    /// let mut coins = Pool::new();
    /// let coin = coins.insert(Coin { value: 5 });
    /// assert_eq!(coins[coin].value, 5);
    /// ```
    ///
    /// # Panics
    ///
    /// If [`try_insert`](Self::try_insert) would return an error.
    #[inline]
    #[track_caller]
    pub fn insert(&mut self, object: T) -> Handle<T> {
        match self.enter_finished(None, &mut Some(object)) {
            Ok(handle) => handle,
            Err(error) => {
                self.erased_out_of_line().cannot_spawn(error, Source::Plain, "try_insert")
            }
        }
    }

    /// Like [`insert`](Self::insert), for a pool that may be full. It needs no factory.
    ///
    /// # Errors
    ///
    /// If the pool is at `max_live` and does not recycle. The error gives the object back.
    #[inline]
    #[track_caller]
    pub fn try_insert(&mut self, object: T) -> Result<Handle<T>, InsertError<T>> {
        let mut object = Some(object);
        match self.enter_finished(None, &mut object) {
            Ok(handle) => Ok(handle),
            Err(cause) => refuse(cause, &mut object),
        }
    }

    /// Like [`try_insert`](Self::try_insert), but the object gets exactly this `handle`. Use it to
    /// mirror a server's objects with a protocol of your own. Both pools must be given the same
    /// `tag`. O(1), plus O(1) for each slot that it adds.
    ///
    /// The server's messages must arrive in order, and none may be lost. The `pool-sync` crate
    /// copes with lost and reordered messages, and is the simpler way to keep a client in step.
    ///
    /// If an older object is still live in the handle's slot, it is evicted, since the server must
    /// have released it. Nothing else is evicted, even in a pool that recycles.
    ///
    /// A handle cannot be inserted again once it has been released. So if an object only goes out
    /// of view, hide it instead of releasing it. Never call [`shrink_slots`](Self::shrink_slots) on
    /// the client's pool, because that pool would then mistake new handles for stale ones.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// #[derive(Poolable)]
    /// #[pool(in_place, tag = 1, max_live = 64)]
    /// struct Ship { hull: u32 }
    ///
    /// let (mut server, mut client) = (Pool::new(), Pool::new());
    /// let ships = [70, 90].map(|hull| server.insert(Ship { hull }));
    /// client.insert_at(ships[1], Ship { hull: 90 })?;
    /// assert_eq!((client[ships[1]].hull, client.contains(ships[0])), (90, false));
    /// # Ok::<(), pool_core::SpawnError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The pool is unchanged, and the error gives the object back. The error converts to a
    /// [`SpawnError`]:
    ///
    /// - `StaleHandle` if the handle dangles (as a default handle does), or if its slot has already
    ///   held this generation or a later one. After `shrink_slots`, each new slot counts as having
    ///   held the highest generation that any removed slot held.
    /// - `ForeignHandle` if the handle's tag is not the pool's.
    /// - `Full` if the pool is at `max_live` and the slot has no older object to evict.
    /// - `Full` if the handle's slot number is too high. For this method, a pool with a `max_live`
    ///   grows to at most `2 * max_live + 64` slots. Any other pool grows to at most twice its
    ///   [`capacity`](Self::capacity), plus as many slots as fit in 256 MiB. Four million slots fit
    ///   if the pool is packed, and fewer if it is `in_place`, since each slot then has an object.
    ///   To mirror a larger pool, set `max_live` or call [`reserve`](Self::reserve) first.
    #[track_caller]
    pub fn insert_at(&mut self, handle: Handle<T>, object: T) -> Result<(), InsertError<T>> {
        let mut object = Some(object);
        match self.enter_finished(Some(handle.cast()), &mut object) {
            Ok(_) => Ok(()),
            Err(cause) => refuse(cause, &mut object),
        }
    }

    /// Moves `object` into the pool and makes it live. If it displaces another object, that one is
    /// left in `object` for the caller to drop.
    #[track_caller]
    fn enter_finished(
        &mut self,
        wanted: Option<Handle<()>>,
        object: &mut Option<T>,
    ) -> Result<Handle<T>, SpawnError> {
        let (vacancy, displaces) = self.erased_mut().prepare_insert(wanted)?;
        match object {
            Some(object) if displaces => {
                core::mem::swap(object, &mut self.raw.objects.cells[vacancy.cell])
            }
            _ => {
                self.raw.objects.push(object);
                self.erased_mut().fill(vacancy);
            }
        }
        Ok(self.begin_as_it_is(vacancy))
    }

    /// Makes the plain object in `vacancy` live, without running an initialiser.
    #[track_caller]
    pub(super) fn begin_as_it_is(&mut self, vacancy: Vacancy) -> Handle<T> {
        self.initialise(vacancy, Start::AsItIs, |_, _: &mut [T], _| {});
        self.erased_mut().finish_plain_spawn(vacancy, Location::caller());
        vacancy.handle.cast()
    }
}

/// Builds the error for a refused insert. This is a separate function so that, in an unoptimised
/// build, a successful insert has fewer copies of the object on its stack.
#[cold]
fn refuse<T, R>(cause: SpawnError, object: &mut Option<T>) -> Result<R, InsertError<T>> {
    Err(InsertError { cause, object: object.take().expect("a refused object is not taken") })
}

/// [Inserts](Pool::insert) each object, and so panics if the pool gets full.
impl<T: Poolable> Extend<T> for Pool<T> {
    #[track_caller]
    fn extend<I: IntoIterator<Item = T>>(&mut self, objects: I) {
        for object in objects {
            self.insert(object);
        }
    }
}

/// A [new](Pool::new) pool, [extended](Extend) with the objects.
impl<T: Poolable + Fresh> FromIterator<T> for Pool<T> {
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = T>>(objects: I) -> Self {
        let mut pool = Self::new();
        pool.extend(objects);
        pool
    }
}
