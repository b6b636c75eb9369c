//! Beginning a life on the reference.

use pool_core::{Cause, SpawnError};

use super::Seen;
use super::reference::{FIRST_GENERATION, Life, Reference, TAG, slot_of, template_value};
use super::script::Factory;
use super::subject::{Blown, Site};

impl Reference {
    pub(super) fn spawn(
        &mut self,
        prefab: Option<usize>,
        added: u32,
        may_evict: bool,
    ) -> Result<Result<u64, SpawnError>, Blown> {
        let victim = self.oldest().filter(|_| may_evict);
        if let Some(error) = self.rejection(prefab, victim) {
            self.tally.rejected += 1;
            return Ok(Err(error));
        }
        let takes_idle = self.has_object(prefab, victim);
        self.evict(victim, takes_idle)?;
        self.upcoming_handle();
        self.take_or_build(prefab)?;
        let sites = [(Site::CloneFrom, prefab.is_some()), (Site::Init, true)];
        let value = template_value(prefab) + 100 * self.stock(prefab).edition as u32;
        self.begin(prefab, value + added, &sites).map(Ok)
    }

    pub(super) fn insert(
        &mut self,
        wanted: Option<u64>,
        value: u32,
    ) -> Result<Result<u64, SpawnError>, Blown> {
        let victim = match wanted {
            Some(handle) => self.earlier_life(handle),
            None if self.is_full() => self.oldest().map(Some).ok_or(SpawnError::Full),
            None => Ok(None),
        };
        let Ok(victim) = victim else {
            self.tally.rejected += u64::from(matches!(victim, Err(SpawnError::Full)));
            return Ok(victim.map(|_| 0));
        };
        while wanted.is_some_and(|handle| slot_of(handle) >= self.now.slots) {
            self.add_slot();
        }
        if self.evict(victim, false).is_err() {
            // It never became the pool's.
            self.strays += 1;
            return self.calls.call(Site::Drop).and(Err(Blown));
        }
        wanted.into_iter().for_each(|handle| self.make_upcoming(handle));
        self.tally.created += 1;
        let displaces = self.stock(None).idle > 0;
        if displaces {
            self.stock(None).take();
        }
        let begun = self.begin(None, value, &[]);
        if displaces {
            self.drop_object()?;
        }
        begun.map(Ok)
    }

    fn earlier_life(&self, handle: u64) -> Result<Option<Life>, SpawnError> {
        let in_slot = |other: u64| slot_of(other) == slot_of(handle);
        let life = self.now.live.iter().find(|life| in_slot(life.handle)).copied();
        let next = self.now.free_handles.iter().copied().find(|&it| in_slot(it));
        let is_far = self
            .config
            .max_live
            .is_some_and(|max| slot_of(handle) >= (2 * max as u64 + 64).max(self.now.slots));
        if handle == u64::MAX {
            Err(SpawnError::StaleHandle)
        } else if (handle >> 24) % 4096 != u64::from(TAG) {
            Err(SpawnError::ForeignHandle)
        } else if life.is_some_and(|it| it.handle >= handle)
            || next.is_some_and(|it| it > handle)
            || self.now.is_retired(slot_of(handle))
            || (slot_of(handle) >= self.now.slots
                && handle / FIRST_GENERATION <= self.now.forgotten_lives)
        {
            Err(SpawnError::StaleHandle)
        } else if life.is_none() && (is_far || self.is_full()) {
            Err(SpawnError::Full)
        } else {
            Ok(life)
        }
    }

    /// It trades places with the one that was.
    fn make_upcoming(&mut self, handle: u64) {
        let free = &mut self.now.free_handles;
        let (position, last) =
            (free.iter().position(|&it| slot_of(it) == slot_of(handle)), free.len() - 1);
        free.swap(position.unwrap(), last);
        free[last] = handle;
    }

    fn add_slot(&mut self) {
        self.now.free_handles.insert(
            0,
            (1 + self.now.forgotten_lives) * FIRST_GENERATION
                + (u64::from(TAG) << 24)
                + self.now.slots,
        );
        self.now.slots += 1;
    }

    /// The error is `None` if it is the initialiser's own.
    pub(super) fn try_spawn_with(
        &mut self,
        succeeds: bool,
        seen: &mut Seen,
    ) -> Result<Result<u64, Option<SpawnError>>, Blown> {
        let victim = self.oldest();
        let is_empty = self.stock(None).idle == 0 && self.config.factory == Factory::None;
        if let Some(error) = self.rejection(None, victim).or(is_empty.then_some(SpawnError::Empty))
        {
            self.tally.rejected += 1;
            return Ok(Err(Some(error)));
        }
        let handle = self.upcoming_handle();
        self.take_or_build(None)?;
        seen.note(handle);
        let outcome = self
            .calls
            .call(Site::Init)
            .and_then(|()| self.evict(victim.filter(|_| succeeds), false));

        let free = &mut self.now.free_handles;
        free.retain(|&it| it != handle);
        free.push(handle + if succeeds && outcome.is_ok() { 0 } else { FIRST_GENERATION });
        outcome.or_else(|blown| self.drop_object().and(Err(blown)))?;
        if succeeds {
            self.begin(None, 1, &[]).map(Ok)
        } else {
            self.keep_slot_order();
            self.make_idle(None, false).map(|()| Err(None))
        }
    }

    pub(super) fn evict(&mut self, victim: Option<Life>, always_keep: bool) -> Result<(), Blown> {
        victim
            .map_or(Ok(false), |it| self.release_with(it.handle, Cause::Evicted, always_keep))
            .map(drop)
    }

    fn upcoming_handle(&mut self) -> u64 {
        if self.now.free_handles.is_empty() {
            self.add_slot();
        }
        *self.now.free_handles.last().unwrap()
    }

    fn take_or_build(&mut self, prefab: Option<usize>) -> Result<(), Blown> {
        if self.stock(prefab).idle == 0 {
            self.build(prefab)?;
            self.tally.misses += 1;
        }
        self.stock(prefab).take();
        Ok(())
    }

    fn begin(
        &mut self,
        prefab: Option<usize>,
        value: u32,
        before_hooks: &[(Site, bool)],
    ) -> Result<u64, Blown> {
        let handle = self.upcoming_handle();
        self.now.free_handles.pop();
        let hooks = [(Site::TypeOnSpawn, true), (Site::PoolOnSpawn, self.config.on_spawn)];
        self.work_on(&[before_hooks, &hooks].concat())
            .inspect_err(|_| self.now.free_handles.push(handle + FIRST_GENERATION))?;

        let (born, edition) = (self.event(), self.stock(prefab).edition);
        self.now.live.push(Life { handle, prefab, edition, value, timer: None, born });
        self.keep_slot_order();
        self.set_timer(handle, self.config.lifetime);
        self.traced.iter_mut().for_each(|it| _ = it.insert(handle, self.now.clock));
        self.tally.spawned += 1;
        self.tally.peak_live = self.tally.peak_live.max(self.now.live.len());
        Ok(handle)
    }

    fn has_object(&mut self, prefab: Option<usize>, victim: Option<Life>) -> bool {
        let frees_one = !self.config.watched
            && victim.is_some_and(|life| life.prefab == prefab && !self.is_outdated(&life));
        frees_one || self.stock(prefab).idle > 0
    }

    pub(super) fn rejection(
        &mut self,
        prefab: Option<usize>,
        victim: Option<Life>,
    ) -> Option<SpawnError> {
        if prefab.is_some_and(|index| !self.has_prefab(index)) {
            return Some(SpawnError::UnknownPrefab);
        }
        let stock = *self.stock(prefab);
        let kin = self.now.live.iter().filter(|life| life.prefab == prefab).count();
        if stock.max_live.is_some_and(|max| kin >= max) || (self.is_full() && victim.is_none()) {
            return Some(SpawnError::Full);
        }
        let can_build = prefab.is_some() || self.config.factory != Factory::None;
        (!self.has_object(prefab, victim) && !can_build).then_some(SpawnError::Empty)
    }
}
