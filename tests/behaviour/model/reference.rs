//! The pool as the manual describes it, with lists and linear searches.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use pool_core::Cause;

use super::script::{Config, Factory};
use super::subject::{Blown, Calls, Site};

pub(super) const TAG: u8 = 5;
pub(super) const FIRST_GENERATION: u64 = 1 << 36;

pub(super) fn slot_of(handle: u64) -> u64 {
    handle % (1 << 24)
}

pub(super) fn handle_of(slot: u64, life: u64) -> u64 {
    life * FIRST_GENERATION + (u64::from(TAG) << 24) + slot
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Life {
    pub(super) handle: u64,
    pub(super) prefab: Option<usize>,
    /// How often that had been replaced.
    pub(super) edition: usize,
    pub(super) value: u32,
    /// The nanoseconds left (`None` for never), and when the timer was set.
    pub(super) timer: Option<(Option<i128>, u64)>,
    pub(super) born: u64,
}

impl Life {
    pub(super) fn time_left(&self) -> Option<Duration> {
        let left = self.timer?.0.map(|nanos| Duration::from_nanos_u128(nanos.max(0) as u128));
        Some(left.unwrap_or(Duration::MAX))
    }
}

/// What a snapshot holds.
#[derive(Clone, Default)]
pub(super) struct Timeline {
    pub(super) live: Vec<Life>,
    pub(super) waiting: Vec<(Life, Cause)>,
    /// Given out from the end.
    pub(super) free_handles: Vec<u64>,
    pub(super) slots: u64,
    /// The lives that a new slot skips.
    pub(super) forgotten_lives: u64,
    /// It stops at `Duration::MAX`, where ages mean nothing.
    pub(super) clock: Duration,
}

impl Timeline {
    /// In a script, only a packet leaves such slots.
    pub(super) fn is_retired(&self, slot: u64) -> bool {
        let mut handles = self.live.iter().map(|life| &life.handle).chain(&self.free_handles);
        slot < self.slots && handles.all(|&handle| slot_of(handle) != slot)
    }

    /// The live ones, then the waiting ones.
    pub(super) fn objects(&self) -> impl Iterator<Item = &Life> {
        self.live.iter().chain(self.waiting.iter().map(|(life, _)| life))
    }
}

/// The plain objects, or one prefab's.
#[derive(Clone, Copy, Default)]
pub(super) struct Stock {
    pub(super) idle: usize,
    pub(super) prewarm: usize,
    pub(super) max_live: Option<usize>,
    /// When it last gained an idle object.
    pub(super) gained: u64,
    /// The idle objects that nothing has needed since the last `trim_unused`.
    pub(super) unneeded: usize,
    /// How often it has been replaced.
    pub(super) edition: usize,
    pub(super) is_removed: bool,
}

impl Stock {
    pub(super) fn take(&mut self) {
        self.idle -= 1;
        self.unneeded = self.unneeded.min(self.idle);
    }

    pub(super) fn discard(&mut self) {
        self.idle -= 1;
        self.unneeded = self.unneeded.saturating_sub(1);
    }
}

#[derive(Clone, Default, Debug, PartialEq)]
pub(super) struct Tally {
    pub(super) peak_live: usize,
    pub(super) created: u64,
    pub(super) dropped: u64,
    pub(super) spawned: u64,
    pub(super) released: u64,
    pub(super) misses: u64,
    pub(super) rejected: u64,
}

#[derive(Clone)]
pub(super) struct Reference {
    pub(super) config: Config,
    pub(super) built_with: Config,
    pub(super) now: Timeline,
    /// The plain stock, then each prefab's.
    pub(super) stocks: Vec<Stock>,
    pub(super) tally: Tally,
    pub(super) calls: Calls,
    /// Objects that were dropped on their way in to the pool.
    pub(super) strays: u64,
    pub(super) dropped_templates: u64,
    /// While it traces: the clock at the start of each life, until that ends.
    pub(super) traced: Option<BTreeMap<u64, Duration>>,
    events: u64,
}

pub(super) fn template_value(prefab: Option<usize>) -> u32 {
    prefab.map_or(0, |index| 1000 * (index as u32 + 1))
}

impl Reference {
    pub(super) fn new(config: Config) -> Self {
        let stocks = vec![Stock {
            idle: config.prewarm,
            prewarm: config.prewarm,
            unneeded: config.prewarm,
            ..Stock::default()
        }];
        let tally = Tally { created: config.prewarm as u64, ..Tally::default() };
        Self {
            config,
            built_with: config,
            now: Timeline::default(),
            stocks,
            tally,
            calls: Calls::default(),
            strays: 0,
            dropped_templates: 0,
            traced: None,
            events: 0,
        }
    }

    pub(super) fn position(&self, handle: u64) -> Option<usize> {
        self.now.live.iter().position(|life| life.handle == handle)
    }

    pub(super) fn idle(&self) -> usize {
        self.stocks.iter().map(|stock| stock.idle).sum()
    }

    pub(super) fn stock(&mut self, prefab: Option<usize>) -> &mut Stock {
        &mut self.stocks[prefab.map_or(0, |index| index + 1)]
    }

    pub(super) fn is_full(&self) -> bool {
        self.config.max_live.is_some_and(|max| self.now.live.len() >= max)
    }

    pub(super) fn has_idle_room(&self) -> bool {
        self.config.max_idle.is_none_or(|max| self.idle() < max)
    }

    pub(super) fn oldest(&self) -> Option<Life> {
        let oldest = self.now.live.iter().min_by_key(|life| life.born);
        oldest.copied().filter(|_| self.config.recycles && self.is_full())
    }

    pub(super) fn event(&mut self) -> u64 {
        self.events += 1;
        self.events
    }

    pub(super) fn drop_object(&mut self) -> Result<(), Blown> {
        self.tally.dropped += 1;
        self.calls.call(Site::Drop)
    }

    /// Runs user code on an object that is dropped if any of it panics.
    pub(super) fn work_on(&mut self, sites: &[(Site, bool)]) -> Result<(), Blown> {
        let mut sites = sites.iter().filter(|(_, applies)| *applies);
        let outcome = sites.try_for_each(|&(site, _)| self.calls.call(site));
        outcome.or_else(|blown| self.drop_object().and(Err(blown)))
    }

    pub(super) fn build(&mut self, prefab: Option<usize>) -> Result<(), Blown> {
        self.calls.call(if prefab.is_some() { Site::Clone } else { Site::Factory })?;
        self.tally.created += 1;
        self.work_on(&[(Site::Reset, prefab.is_some() || self.config.factory == Factory::Custom)])?;
        self.gain_idle(prefab);
        self.stock(prefab).unneeded += 1;
        Ok(())
    }

    pub(super) fn add_idle(&mut self) -> Result<(), Blown> {
        self.calls.call(Site::Factory)?;
        self.tally.created += 1;
        if !self.has_idle_room() {
            return self.drop_object();
        }
        self.work_on(&[(Site::Reset, true)])?;
        self.gain_idle(None);
        self.stock(None).unneeded += 1;
        Ok(())
    }

    pub(super) fn end_life(&mut self, handle: u64) -> Option<Life> {
        let life = self.now.live.swap_remove(self.position(handle)?);
        self.now.free_handles.push(handle + FIRST_GENERATION);
        self.traced.iter_mut().for_each(|it| _ = it.remove(&handle));
        self.keep_slot_order();
        self.tally.released += 1;
        Some(life)
    }

    /// An in-place pool iterates in the order of its slots, and takes the lowest free slot.
    pub(super) fn keep_slot_order(&mut self) {
        if self.config.in_place {
            self.now.live.sort_by_key(|life| slot_of(life.handle));
            self.now.free_handles.sort_by_key(|&handle| Reverse(slot_of(handle)));
        }
    }

    pub(super) fn release(&mut self, handle: u64, cause: Cause) -> Result<bool, Blown> {
        self.release_with(handle, cause, false)
    }

    pub(super) fn release_with(
        &mut self,
        handle: u64,
        cause: Cause,
        always_keep: bool,
    ) -> Result<bool, Blown> {
        let Some(life) = self.end_life(handle) else { return Ok(false) };
        self.work_on(&[
            (Site::TypeOnRelease, true),
            (Site::PoolOnRelease, self.config.on_release),
        ])?;
        if self.config.watched {
            self.now.waiting.push((life, cause));
        } else if self.is_outdated(&life) {
            self.work_on(&[(Site::Reset, true)])?;
            self.drop_object()?;
        } else {
            self.make_idle(life.prefab, always_keep)?;
        }
        Ok(true)
    }

    pub(super) fn make_idle(
        &mut self,
        prefab: Option<usize>,
        always_keep: bool,
    ) -> Result<(), Blown> {
        self.work_on(&[(Site::Reset, true)])?;
        let has_room = always_keep || self.has_idle_room();
        self.gain_idle(prefab);
        if has_room {
            return Ok(());
        }
        // Plain objects that cannot be built again make way for no prefab's.
        let first = usize::from(prefab.is_some() && self.config.factory == Factory::None);
        let stocked = self.stocks[first..].iter_mut().filter(|stock| stock.idle > 0);
        let stalest = stocked.min_by_key(|stock| stock.gained).unwrap();
        if stalest.gained == self.events {
            stalest.idle -= 1
        } else {
            stalest.discard()
        }
        self.drop_object()
    }

    pub(super) fn gain_idle(&mut self, prefab: Option<usize>) {
        self.stock(prefab).gained = self.event();
        self.stock(prefab).idle += 1;
    }

    pub(super) fn detach(&mut self, handle: u64) -> Result<Option<u32>, Blown> {
        let Some(life) = self.end_life(handle) else { return Ok(None) };
        self.drop_object().map(|()| Some(life.value))
    }

    pub(super) fn set_timer(&mut self, handle: u64, time: Option<Duration>) -> bool {
        let (Some(position), set) = (self.position(handle), self.event()) else { return false };
        let nanos = |time: Duration| (time != Duration::MAX).then_some(time.as_nanos() as i128);
        self.now.live[position].timer = time.map(|time| (nanos(time), set));
        true
    }

    pub(super) fn advance(&mut self, time: Duration) {
        self.now.clock = self.now.clock.saturating_add(time);
        let timers = self.now.live.iter_mut().filter_map(|life| life.timer.as_mut()?.0.as_mut());
        timers.for_each(|left| *left -= time.as_nanos() as i128);
    }

    pub(super) fn first_due(&self) -> Option<u64> {
        let timers = self.now.live.iter().filter_map(|life| {
            let (left, set) = life.timer?;
            Some((left?, set, life.handle))
        });
        timers.min().filter(|&(left, ..)| left <= 0).map(|(.., handle)| handle)
    }
}
