//! Snapshots and restores on the reference.

use std::collections::BTreeMap;

use super::reference::{Life, Reference, Timeline, handle_of, slot_of};
use super::subject::{Blown, Site};

#[derive(Clone, Default)]
pub(super) struct Saved {
    timeline: Timeline,
    has_spawn_order: bool,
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
        *saved = Saved { timeline, has_spawn_order, copies: copies.max(objects) };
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
        self.replace_live(&self.without_removed(&saved.timeline))?;
        if lacks_order {
            self.take_slice_order_for_age();
        }
        let evicted = self.evict_surplus();
        self.tally.peak_live = self.tally.peak_live.max(self.now.live.len());
        evicted.and_then(|()| self.drop_surplus_idle()).map(|()| true)
    }

    /// Returns whether the server's objects fit. The slots between them are never used again.
    pub(super) fn mirror(&mut self, shown: &BTreeMap<u64, (u64, u32)>) -> Result<bool, Blown> {
        if self.config.max_live.is_some_and(|max| shown.len() > max) {
            return Ok(false);
        }
        let live = shown.iter().map(|(&slot, &(life, value))| {
            let handle = handle_of(slot, life);
            Life { handle, prefab: None, edition: 0, value, timer: None, born: 0 }
        });
        let slots = shown.keys().last().map_or(0, |last| last + 1);
        let timeline = Timeline { live: live.collect(), slots, ..Timeline::default() };
        self.restore(&Saved { timeline, ..Saved::default() }, true)
    }

    fn replace_live(&mut self, saved: &Timeline) -> Result<(), Blown> {
        let (was_live, mut in_use) = (self.now.live.len(), self.now.live.len());
        if let Err(blown) = self.overwrite(saved, &mut in_use) {
            while let Some(life) = self.now.live.last() {
                self.end_life(life.handle);
            }
            in_use += self.now.waiting.drain(..).count() + self.idle();
            self.stocks.iter_mut().for_each(|stock| (stock.idle, stock.unneeded) = (0, 0));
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

    /// With prefabs, an object stays with its life. Without them, a live object stays in its cell.
    fn overwrite(&mut self, saved: &Timeline, in_use: &mut usize) -> Result<(), Blown> {
        let (by_handle, in_place) = (self.stocks.len() > 1, self.config.in_place);
        let keys = |timeline: &Timeline| -> Vec<_> {
            let key = |(position, life): (usize, &Life)| match (by_handle, in_place) {
                (true, _) => Some((life.handle, life.prefab)),
                (false, _) if position >= timeline.live.len() => None,
                (false, true) => Some((slot_of(life.handle), None)),
                (false, false) => Some((position as u64, None)),
            };
            timeline.objects().enumerate().map(key).collect()
        };
        let (now, own_keys, saved_keys) = (self.now.clone(), keys(&self.now), keys(saved));
        let is_shared =
            |key: &Option<_>| key.is_some() && own_keys.contains(key) && saved_keys.contains(key);

        for ((life, _), key) in now.waiting.iter().zip(&own_keys[now.live.len()..]) {
            self.now.waiting.remove(0);
            *in_use += 1;
            if !is_shared(key) {
                self.retire(life, in_use)?;
            }
        }
        for (life, _) in now.live.iter().zip(&own_keys).rev().filter(|(_, key)| !is_shared(key)) {
            self.retire(life, in_use)?;
        }
        for (life, _) in saved.live.iter().zip(&saved_keys).filter(|(_, key)| !is_shared(key)) {
            self.provide(life.prefab, in_use)?;
        }
        saved.live.iter().try_for_each(|_| self.calls.call(Site::CloneFrom))?;
        for ((life, _), key) in saved.waiting.iter().zip(&saved_keys[saved.live.len()..]) {
            if !is_shared(key) {
                self.provide(life.prefab, in_use)?;
            }
            self.calls.call(Site::CloneFrom)?;
        }
        Ok(())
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

    fn retire(&mut self, life: &Life, in_use: &mut usize) -> Result<(), Blown> {
        if self.is_outdated(life) {
            *in_use -= 1;
            return self.drop_object();
        }
        self.calls.call(Site::Reset)?;
        *in_use -= 1;
        self.gain_idle(life.prefab);
        Ok(())
    }
}
