//! Spawning: setting up an idle object.

use alloc::format;
use alloc::string::ToString;

use super::Pool;
use super::enter::Eviction;
use crate::handle::{MAX_SLOTS, ShortName};
use crate::prefab::Source;
use crate::util::OnUnwind;
use crate::{Handle, Poolable, SpawnError};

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
            Err(error) => self.cannot_spawn(error, Source::Plain, "try_spawn"),
        }
    }

    /// Like [`spawn`](Self::spawn), for a pool that may be full or empty.
    ///
    /// # Errors
    ///
    /// If the pool is at `max_live` and does not recycle, or has neither an idle object nor a
    /// factory. Then `init` does not run, and nothing is evicted.
    #[inline(always)]
    pub fn try_spawn(&mut self, init: impl FnOnce(&mut T)) -> Result<Handle<T>, SpawnError> {
        self.enter(Source::Plain, Eviction::Allowed, |_, _, object| init(object))
    }

    /// Like [`spawn`](Self::spawn), but `init` also gets the handle that the object will have.
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) fails.
    #[inline(always)]
    #[track_caller]
    pub fn spawn_with_handle(&mut self, init: impl FnOnce(Handle<T>, &mut T)) -> Handle<T> {
        match self.enter(Source::Plain, Eviction::Allowed, |handle, _, object| init(handle, object))
        {
            Ok(handle) => handle,
            Err(error) => self.cannot_spawn(error, Source::Plain, "try_spawn"),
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
    pub fn spawn_many(&mut self, count: usize, mut init: impl FnMut(usize, &mut T)) -> usize {
        let run = if count < SHORTEST_RUN { 0 } else { self.enter_run(count, &mut init) };
        (run..count).find(|&index| self.try_spawn(|it| init(index, it)).is_err()).unwrap_or(count)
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
    pub fn try_spawn_with<E: From<SpawnError>>(
        &mut self,
        init: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<Handle<T>, E> {
        let mut lent = None;
        let promised = self.lend_idle(&mut lent).inspect_err(|_| self.counts.rejected += 1)?;

        // `init` may copy the handle somewhere, so if no life comes of it, no later one may have it.
        let mut guard = OnUnwind::new(self, |pool| {
            promised.into_iter().for_each(|it| pool.ledger.slots.skip(it))
        });
        let outcome = lent.as_mut().map_or(Ok(()), init);
        let admitted = outcome.and_then(|()| Ok(guard.admit(promised)?));
        if admitted.is_ok() {
            guard.disarm();
        } else {
            drop(guard);
            self.take_back(&mut lent, Source::Plain);
        }
        let handle = admitted?;
        self.counts.dropped -= 1;
        self.stock.put_behind_live(&mut lent, self.len());
        self.begin(handle, Source::Plain, |_, _, _| {});
        Ok(handle)
    }

    /// Takes out an idle or new `object`, which counts as dropped meanwhile. If its type knows its own
    /// handle, it gets the one that is returned.
    fn lend_idle(&mut self, object: &mut Option<T>) -> Result<Option<Handle<T>>, SpawnError> {
        self.choose_victim(Source::Plain, Eviction::Allowed)?;
        let is_stocked = self.idle_of(Source::Plain) > 0;
        if !is_stocked {
            self.prepare_to_build(Source::Plain)?;
        }
        let promised = T::__KNOWS_HANDLE
            .then(|| self.ledger.provide_upcoming().ok_or(SpawnError::Full))
            .transpose()?;
        self.bring(Source::Plain, is_stocked);
        self.counts.dropped += 1;
        let object = object.insert(self.stock.take_behind_live(self.len()));
        promised.into_iter().for_each(|handle| object.__set_handle(handle));
        Ok(promised)
    }

    /// The object that a spawn would evict right now: the oldest, in a full pool that recycles.
    ///
    /// A spawn that is rejected, by a prefab's own limit or for lack of stock, evicts nothing.
    #[must_use]
    pub fn would_recycle(&self) -> Option<Handle<T>> {
        let oldest = self.ledger.columns.spawn_order.oldest().filter(|_| self.is_full())?;
        Some(self.ledger.slots.occupant(oldest).0)
    }

    #[cold]
    #[track_caller]
    pub(super) fn cannot_spawn(&self, error: SpawnError, source: Source, instead: &str) -> ! {
        let is_full = error == SpawnError::Full && self.is_exhausted(source);
        let full_prefab = source.prefab().filter(|_| is_full);
        let cause = match (error, full_prefab, self.settings.max_live) {
            (_, Some(index), _) => format!(
                "the prefab {:?} is full (max_live = {}); raise its `max_live`",
                self.sources.prefab(index).name.as_deref().unwrap_or("(unnamed)"),
                self.ledger.columns.membership.live_of(index),
            ),
            (SpawnError::Full, None, Some(0)) => "its `max_live` is 0; raise it".into(),
            (SpawnError::Full, None, Some(max_live)) if self.len() >= max_live => format!(
                "its pool is full (max_live = {max_live}); raise `max_live`, or set \
                 `when_full = recycle_oldest`"
            ),
            (SpawnError::Full, None, _) => format!(
                "its pool is full at {} objects, out of memory or of its {MAX_SLOTS} slots; \
                 release some",
                self.len(),
            ),
            _ => error.to_string(),
        };
        panic!("cannot spawn a `{}`: {cause}, or call `{instead}`", ShortName::of::<T>())
    }
}
