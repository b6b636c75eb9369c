//! The rules that a loaded snapshot must satisfy, so that `restore` can trust it.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::{format, vec};
use core::mem;

use super::format::{Saved, count_objects};
use crate::handle::{Handle, MAX_SLOTS};
use crate::pool::layout::LATEST_FIRST_GENERATION;
use crate::pool::ledger::ended::Cause;

/// Checks every rule, and describes the first one that `saved` breaks.
pub(super) fn check<T>(saved: &Saved<T>) -> Result<(), String> {
    saved.handles_carry_the_tag()?;
    saved.new_slots_have_lives_left()?;
    saved.each_slot_is_listed_once()?;
    saved.timers_are_in_firing_order()?;
    saved.spawn_order_is_complete()?;
    saved.prefab_names_differ()?;
    saved.prefabs_are_listed()?;
    saved.prefabs_have_their_objects()?;
    saved.waiting_objects_are_dead()?;
    saved.orphans_have_a_childs_cause()
}

impl<T> Saved<T> {
    /// Yields the live handles, and then the handles that later spawns will get.
    fn handles(&self) -> impl Iterator<Item = Handle<()>> {
        self.live.iter().map(|life| life.handle).chain(self.future_handles.iter().copied())
    }

    fn slot_count(&self) -> usize {
        self.live.len() + self.future_handles.len() + self.retired_slots.len()
    }

    fn prefab_fields(&self) -> impl Iterator<Item = Option<u32>> {
        self.live.iter().map(|it| it.prefab).chain(self.waiting.iter().map(|it| it.prefab))
    }

    fn handles_carry_the_tag(&self) -> Result<(), String> {
        if !self.tag.is_valid() {
            return Err("`tag` is above 4095".into());
        }
        let waiting = self.waiting.iter().map(|entry| entry.handle);
        match self.handles().chain(waiting).find(|handle| handle.tag() != self.tag) {
            Some(handle) => {
                Err(format!("the handle {} does not carry the snapshot's `tag`", handle.to_bits()))
            }
            None => Ok(()),
        }
    }

    fn new_slots_have_lives_left(&self) -> Result<(), String> {
        let is_in_range = (1..=LATEST_FIRST_GENERATION).contains(&self.first_generation);
        is_in_range.then_some(()).ok_or_else(|| "`first_generation` is out of range".into())
    }

    fn each_slot_is_listed_once(&self) -> Result<(), String> {
        let count = self.slot_count();
        let retired = self.retired_slots.iter().map(|&slot| slot as usize);
        // The limit on slots needs no check of its own. If more than `MAX_SLOTS` are listed, one of
        // them must be repeated or out of range.
        distinct(self.handles().map(Handle::index).chain(retired), count.min(MAX_SLOTS), "slot")
    }

    fn timers_are_in_firing_order(&self) -> Result<(), String> {
        if !self.timers.is_sorted_by_key(|timer| timer.left) {
            return Err("`timers` is not in firing order".into());
        }
        let positions = self.timers.iter().map(|timer| timer.position as usize);
        distinct(positions, self.live.len(), "in `timers`, position")
    }

    fn spawn_order_is_complete(&self) -> Result<(), String> {
        let (listed, due) =
            (self.spawn_order.len(), if self.recycles { self.live.len() } else { 0 });
        if listed != due {
            return Err(format!("`spawn_order` lists {listed} objects instead of {due}"));
        }
        let positions = self.spawn_order.iter().map(|&position| position as usize);
        distinct(positions, due, "in `spawn_order`, position")
    }

    fn prefab_names_differ(&self) -> Result<(), String> {
        let mut seen = BTreeSet::new();
        let mut names = self.prefab_list.iter().filter_map(|prefab| prefab.name.as_ref());
        match names.find(|&name| !seen.insert(name)) {
            Some(name) => Err(format!("two prefabs are named {name:?}")),
            None => Ok(()),
        }
    }

    fn prefabs_are_listed(&self) -> Result<(), String> {
        match self.prefab_fields().flatten().find(|&index| index as usize >= self.prefab_list.len())
        {
            Some(index) => Err(format!("an object comes from prefab {index}, which is not listed")),
            None => Ok(()),
        }
    }

    fn prefabs_have_their_objects(&self) -> Result<(), String> {
        let found = count_objects(self.prefab_list.len(), self.prefab_fields());
        let listed = self.prefab_list.iter().map(|prefab| prefab.objects);
        match listed.zip(found).enumerate().find(|(_, (listed, found))| listed != found) {
            Some((index, (listed, found))) => {
                Err(format!("prefab {index} has {found} objects instead of {listed}"))
            }
            None => Ok(()),
        }
    }

    fn waiting_objects_are_dead(&self) -> Result<(), String> {
        // This lists each slot's current generation. A retired slot, whose generations have run
        // out, has no handle in the save. Its entry therefore stays at `u32::MAX`, which makes
        // every handle to that slot count as dead.
        let mut generations = vec![u32::MAX; self.slot_count()];
        self.handles().for_each(|handle| generations[handle.index()] = handle.generation());
        let is_dead = |handle: &Handle<()>| {
            generations.get(handle.index()).is_some_and(|&current| handle.generation() < current)
        };
        match self.waiting.iter().map(|entry| entry.handle).find(|handle| !is_dead(handle)) {
            Some(handle) => {
                Err(format!("the waiting handle {} has never been released", handle.to_bits()))
            }
            None => Ok(()),
        }
    }

    fn orphans_have_a_childs_cause(&self) -> Result<(), String> {
        let mut causes = self.orphans.iter().map(|orphan| orphan.cause);
        match causes.find(|cause| !matches!(cause, Cause::Orphaned | Cause::Cleared)) {
            Some(cause) => Err(format!("an orphan has the cause `{cause:?}`")),
            None => Ok(()),
        }
    }
}

/// Checks that the `numbers` are all different, and all below `end`.
fn distinct(numbers: impl Iterator<Item = usize>, end: usize, what: &str) -> Result<(), String> {
    let mut seen = vec![false; end];
    for number in numbers {
        match seen.get_mut(number).map(|seen| mem::replace(seen, true)) {
            Some(false) => {}
            Some(true) => return Err(format!("{what} {number} is listed twice")),
            None => return Err(format!("{what} {number} is out of range: there are {end}")),
        }
    }
    Ok(())
}
