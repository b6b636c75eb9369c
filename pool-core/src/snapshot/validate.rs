//! The rules that a loaded snapshot must keep, so that `restore` can trust it.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::{format, vec};
use core::mem;

use crate::handle::{Handle, MAX_SLOTS};
use crate::ledger::Outline;

/// Says what is wrong, if anything.
pub(super) fn check(outline: &Outline, prefab_names: &[Option<String>]) -> Result<(), String> {
    outline.handles_carry_the_tag()?;
    outline.each_slot_is_listed_once()?;
    outline.timers_are_in_firing_order()?;
    outline.spawn_order_is_complete()?;
    outline.prefabs_are_below(prefab_names.len())?;
    names_differ(prefab_names)
}

impl Outline {
    fn handles_carry_the_tag(&self) -> Result<(), String> {
        if !self.tag.is_valid() {
            return Err("`tag` is above 4095".into());
        }
        match self.handles().find(|handle| handle.tag() != self.tag) {
            Some(handle) => Err(format!("{handle:?} does not carry the snapshot's `tag`")),
            None => Ok(()),
        }
    }

    fn each_slot_is_listed_once(&self) -> Result<(), String> {
        let count = self.live.len() + self.future_handles.len() + self.retired_slots.len();
        let retired = self.retired_slots.iter().map(|&slot| slot as usize);
        // A list longer than the limit has a slot that is repeated or out of range.
        distinct(self.handles().map(Handle::slot).chain(retired), count.min(MAX_SLOTS), "slot")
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

    fn prefabs_are_below(&self, count: usize) -> Result<(), String> {
        let mut used = self.live.iter().filter_map(|life| life.source.prefab());
        match used.find(|&index| index >= count) {
            Some(index) => Err(format!("an object comes from prefab {index}, which is not listed")),
            None => Ok(()),
        }
    }
}

fn names_differ(prefab_names: &[Option<String>]) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    match prefab_names.iter().flatten().find(|&name| !seen.insert(name)) {
        Some(name) => Err(format!("two prefabs are named {name:?}")),
        None => Ok(()),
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
