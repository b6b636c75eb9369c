//! Snapshots and restores on the reference.

use super::reference::{Life, Reference, Timeline, slot_of};
use super::script::Factory;
use super::subject::{Blown, Site};

#[derive(Clone, Default)]
pub(super) struct Saved {
    timeline: Timeline,
    has_spawn_order: bool,
    revision: u64,
    /// How many objects it holds, spare ones included.
    copies: usize,
}

impl Reference {
    pub(super) fn snapshot_into(&mut self, saved: &mut Saved) -> Result<(), Blown> {
        let (objects, copies) = (self.now.objects().count(), std::mem::take(saved).copies);
        for index in 0..objects {
            self.calls.call(if index < copies { Site::CloneFrom } else { Site::Clone })?;
        }
        let (timeline, has_spawn_order) = (self.now.clone(), self.config.recycles);
        *saved = Saved {
            timeline,
            has_spawn_order,
            revision: self.revision,
            copies: copies.max(objects),
        };
        Ok(())
    }

    /// The handles that end, and then those that return, with their values.
    pub(super) fn diff(&self, saved: &Saved) -> Vec<(u64, Option<u32>)> {
        let (now, then) = (&self.now.live, &self.without_removed(&saved.timeline).live);
        let lacks = |lives: &[Life], life: &Life| {
            !lives.iter().any(|it| (it.handle, it.prefab) == (life.handle, life.prefab))
        };
        let ending = now.iter().filter(|it| lacks(then, it)).map(|it| (it.handle, None));
        ending
            .chain(then.iter().filter(|it| lacks(now, it)).map(|it| (it.handle, Some(it.value))))
            .collect()
    }

    /// Returns whether the snapshot fits.
    pub(super) fn restore(&mut self, saved: &Saved, is_lenient: bool) -> Result<bool, Blown> {
        let is_too_full = self.config.max_live.is_some_and(|max| saved.timeline.live.len() > max);
        let lacks_order = self.config.recycles && !saved.has_spawn_order;
        if (is_too_full || lacks_order) && !(is_lenient && self.config.recycles) {
            return Ok(false);
        }
        let outdated = self.now.objects().filter(|life| self.is_outdated(life));
        let tainted: Vec<_> = outdated
            .map(|life| life.prefab)
            .filter(|it| it.is_some() || self.config.factory != Factory::None)
            .collect();
        let restored = self.adopt(saved, lacks_order);
        let mut clear = || tainted.iter().try_for_each(|&prefab| self.clear_stock(prefab));
        let cleared = clear().or_else(|blown| clear().and(Err(blown)));
        restored.and(cleared).map(|()| true)
    }

    fn adopt(&mut self, saved: &Saved, lacks_order: bool) -> Result<(), Blown> {
        self.replace_live(&self.without_removed(&saved.timeline))
            .or_else(|blown| self.drop_surplus_idle().and(Err(blown)))?;
        if saved.revision != self.revision {
            let is_revised = |it: usize| self.stocks[it + 1].edition > 0 || !self.has_prefab(it);
            let revised =
                saved.timeline.objects().filter(|life| life.prefab.is_some_and(is_revised));
            let revised: Vec<_> = revised.map(|life| life.handle).collect();
            self.outdate(|life| revised.contains(&life.handle));
        }
        if lacks_order {
            self.take_slice_order_for_age();
        }
        let evicted = self.evict_surplus();
        self.tally.peak_live = self.tally.peak_live.max(self.now.live.len());
        evicted.and_then(|()| self.drop_surplus_idle())
    }

    fn replace_live(&mut self, saved: &Timeline) -> Result<(), Blown> {
        let (was_live, mut in_use) = (self.now.live.len(), self.now.live.len());
        let overwrite = if self.config.in_place {
            Self::by_slot
        } else if self.stocks.len() > 1 {
            Self::through_the_stock
        } else {
            Self::by_position
        };
        if let Err(blown) = overwrite(self, saved, &mut in_use) {
            while let Some(life) = self.now.live.last() {
                self.end_life(life.handle);
            }
            if self.config.in_place {
                in_use += self.now.waiting.drain(..).count() + self.idle();
                self.stocks.iter_mut().for_each(|stock| (stock.idle, stock.unneeded) = (0, 0));
            }
            return (0..in_use).try_for_each(|_| self.drop_object()).and(Err(blown));
        }
        self.now = saved.clone();
        if let Some(traced) = &mut self.traced {
            traced.retain(|&handle, _| saved.live.iter().any(|life| life.handle == handle));
            traced.values_mut().for_each(|born| *born = saved.clock.min(*born));
        }
        self.tally.released += was_live.saturating_sub(saved.live.len()) as u64;
        self.tally.spawned += saved.live.len().saturating_sub(was_live) as u64;
        Ok(())
    }

    fn by_position(&mut self, saved: &Timeline, in_use: &mut usize) -> Result<(), Blown> {
        let needed = saved.objects().count();
        *in_use += self.now.waiting.drain(..).count();
        while *in_use > needed {
            self.retire(None, in_use)?;
        }
        // The idle ones are all claimed before the first is copied.
        let claimed = self.stocks[0].idle.min(needed - *in_use);
        (0..claimed).for_each(|_| self.stocks[0].take());
        *in_use += claimed;
        (0..*in_use).try_for_each(|_| self.calls.call(Site::CloneFrom))?;
        (*in_use..needed).try_for_each(|_| self.append(None, in_use))
    }

    /// With prefabs, every object becomes idle first.
    fn through_the_stock(&mut self, saved: &Timeline, in_use: &mut usize) -> Result<(), Blown> {
        while !self.now.waiting.is_empty() {
            let (life, _) = self.now.waiting.remove(0);
            *in_use += 1;
            self.retire(life.prefab, in_use)?;
        }
        let sources: Vec<_> = self.now.live.iter().rev().map(|life| life.prefab).collect();
        sources.into_iter().try_for_each(|prefab| self.retire(prefab, in_use))?;
        saved.objects().try_for_each(|life| self.append(life.prefab, in_use))
    }

    /// An object stays if its slot does: in a pool with prefabs, for the same life.
    fn by_slot(&mut self, saved: &Timeline, in_use: &mut usize) -> Result<(), Blown> {
        let is_plain = self.stocks.len() == 1;
        let is_among = |life: &Life, others: &[Life]| {
            let is_same = |it: &Life| (it.handle, it.prefab) == (life.handle, life.prefab);
            others
                .iter()
                .any(|it| is_same(it) || (is_plain && slot_of(it.handle) == slot_of(life.handle)))
        };
        while !self.now.waiting.is_empty() {
            let (life, _) = self.now.waiting.remove(0);
            *in_use += 1;
            self.retire(life.prefab, in_use)?;
        }
        let live = self.now.live.clone();
        for life in live.iter().filter(|life| !is_among(life, &saved.live)) {
            self.retire(life.prefab, in_use)?;
        }
        for life in saved.live.iter().filter(|life| !is_among(life, &live)) {
            self.provide(life.prefab, in_use)?;
        }
        for (life, _) in &saved.waiting {
            self.provide(life.prefab, in_use)?;
            self.calls.call(Site::CloneFrom)?;
        }
        saved.live.iter().try_for_each(|_| self.calls.call(Site::CloneFrom))
    }

    fn provide(&mut self, prefab: Option<usize>, in_use: &mut usize) -> Result<(), Blown> {
        if self.stock(prefab).idle == 0 {
            self.calls.call(Site::Clone)?;
            self.tally.created += 1;
            self.gain_idle(prefab);
        }
        self.stock(prefab).take();
        *in_use += 1;
        Ok(())
    }

    fn retire(&mut self, prefab: Option<usize>, in_use: &mut usize) -> Result<(), Blown> {
        self.calls.call(Site::Reset)?;
        *in_use -= 1;
        self.gain_idle(prefab);
        Ok(())
    }

    fn append(&mut self, prefab: Option<usize>, in_use: &mut usize) -> Result<(), Blown> {
        if self.stock(prefab).idle > 0 {
            self.stock(prefab).take();
            *in_use += 1;
            return self.calls.call(Site::CloneFrom);
        }
        self.calls.call(Site::Clone)?;
        *in_use += 1;
        self.tally.created += 1;
        Ok(())
    }
}
