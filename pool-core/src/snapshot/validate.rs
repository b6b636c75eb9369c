//! The rules that a loaded snapshot must keep, so that `restore` can trust it.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::{format, vec};
use core::mem;

use super::State;
use crate::handle::{Handle, MAX_SLOTS};

impl<T> State<T> {
    /// Says what is wrong, if anything.
    pub(super) fn validate(&self) -> Result<(), String> {
        self.handles_carry_the_tag()?;
        self.each_slot_is_listed_once()?;
        self.timers_are_in_firing_order()?;
        self.spawn_order_is_complete()?;
        self.prefab_names_differ()?;
        self.prefabs_are_listed()
    }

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

    fn prefab_names_differ(&self) -> Result<(), String> {
        let mut seen = BTreeSet::new();
        match self.prefabs.iter().flatten().find(|&name| !seen.insert(name)) {
            Some(name) => Err(format!("two prefabs are named {name:?}")),
            None => Ok(()),
        }
    }

    fn prefabs_are_listed(&self) -> Result<(), String> {
        let mut used = self.live.iter().filter_map(|object| object.prefab);
        match used.find(|&index| index as usize >= self.prefabs.len()) {
            Some(index) => Err(format!("an object comes from prefab {index}, which is not listed")),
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
