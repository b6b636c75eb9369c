//! Spawning: setting up an idle object.

use crate::pool::raw::Eviction;
use crate::prefab::Source;
use crate::util::OnUnwind;
use crate::{Handle, Pool, Poolable, SpawnError};

/// Fewer objects than this are spawned faster one by one.
const SHORTEST_RUN: usize = 8;

/// # Spawning
impl<T: Poolable> Pool<T> {
    /// Takes an idle object, or builds one, and lets `init` set it up. O(1).
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) fails.
    #[inline(always)]
    #[track_caller]
    pub fn spawn(&mut self, init: impl FnOnce(&mut T)) -> Handle<T> {
        match self.try_spawn(init) {
            Ok(handle) => handle,
            Err(error) => self.erased().cannot_spawn(error, Source::Plain, "try_spawn"),
        }
    }

    /// Like [`spawn`](Self::spawn), for a pool that may be full or empty.
    ///
    /// # Errors
    ///
    /// If the pool is at `max_live` and does not recycle, or has neither an idle object nor a
    /// factory. Then `init` does not run, and nothing is evicted.
    #[inline(always)]
    #[track_caller]
    pub fn try_spawn(&mut self, init: impl FnOnce(&mut T)) -> Result<Handle<T>, SpawnError> {
        self.enter(Eviction::Allowed, |_, cells: &mut [T], cell| init(&mut cells[cell]))
    }

    /// Like [`spawn`](Self::spawn), but `init` also gets the handle that the object will have.
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) fails.
    #[doc(alias = "insert_with_key", alias = "vacant_entry")]
    #[inline(always)]
    #[track_caller]
    pub fn spawn_with_handle(&mut self, init: impl FnOnce(Handle<T>, &mut T)) -> Handle<T> {
        match self.enter(Eviction::Allowed, |handle, cells: &mut [T], cell| {
            init(handle, &mut cells[cell])
        }) {
            Ok(handle) => handle,
            Err(error) => self.erased().cannot_spawn(error, Source::Plain, "try_spawn"),
        }
    }

    /// Spawns up to `count` objects, and gives `init` the index of each. Returns how many it spawned:
    /// it stops where [`try_spawn`](Self::try_spawn) fails. O(count). A long wave is a little faster
    /// this way than in a loop.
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
        let run = if T::__IN_PLACE || count < SHORTEST_RUN {
            0
        } else {
            self.enter_run(count, &mut init)
        };
        // In a closure, a trace would find this line.
        for index in run..count {
            if self.try_spawn(|it| init(index, it)).is_err() {
                return index;
            }
        }
        count
    }

    /// Like [`try_spawn`](Self::try_spawn), for an `init` that can fail. O(1).
    ///
    /// It runs `init` before it evicts, so a full pool that recycles needs one object more.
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
    /// Where `try_spawn` fails, and where `init` does. Then no life has begun: the object is reset,
    /// no hook runs, nothing is evicted, and any children that `init` gave it are still live.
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
    /// A spawn that is rejected, by a prefab's own limit or for lack of stock, evicts nothing.
    #[must_use]
    pub fn would_recycle(&self) -> Option<Handle<T>> {
        self.erased().would_recycle().map(Handle::cast)
    }
}
