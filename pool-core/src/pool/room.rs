//! Capacity. Everything grows when an object is created, so that nothing grows when it is used.

use alloc::collections::TryReserveError;

use super::Pool;
use crate::parts::prefabs::Source;
use crate::parts::reserve_total;

impl<T> Pool<T> {
    /// All the objects that the pool has, live and idle.
    pub(super) fn owned(&self) -> usize {
        self.objects.len() + self.prefabs.idle()
    }

    /// Makes room to own `more` objects of `source`.
    pub(super) fn make_room(&mut self, source: Source, more: usize) -> Result<(), TryReserveError> {
        if let Source::Prefab(index) = source {
            self.prefabs.reserve_shelf(index, more)?;
        }
        let needed = self.owned() + more;
        if needed > self.room {
            // Doubling keeps growth amortised, but stops at the limit if that is enough.
            let limit = Some(self.settings.live_limit()).filter(|&limit| limit >= needed);
            let room = self.room.saturating_mul(2).clamp(needed, limit.unwrap_or(usize::MAX));
            reserve_total(&mut self.objects, room)?;
            self.reserve_columns(room)?;
            self.room = room;
        }
        Ok(())
    }

    /// Brings a column that has just come into use up to the size of the others.
    pub(super) fn fit_columns(&mut self) {
        // Only a head start: a column that is short of memory now grows as it is used.
        let _ = self.reserve_columns(self.room);
    }

    fn reserve_columns(&mut self, room: usize) -> Result<(), TryReserveError> {
        let slots = self.slots.needed_for(room.min(self.settings.live_limit()));
        self.slots.reserve(slots)?;
        if self.uses_timers {
            self.timers.reserve(slots)?;
        }
        if self.settings.recycles() {
            self.spawn_order.reserve(slots)?;
        }
        self.prefabs.reserve(slots)
    }

    /// Frees the memory of dropped objects. Slots stay, since they remember the generations.
    pub(super) fn shrink(&mut self) {
        self.room = self.room.min(self.owned());
        self.objects.shrink_to(self.room);
        self.prefabs.shrink_shelves();
    }
}
