//! The loops behind `spawn_many` and `release_many`.
//!
//! A *run* is the part of a batch that one tight loop can handle. Each method says what ends its
//! run. The caller then spawns or releases the next object in the ordinary way.

use super::Pool;
use super::inline::Start;
use super::raw::fast_path::Work;
use super::raw::spawn::Vacancy;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::util::guard::ScopeGuard;

impl<T: Poolable> Pool<T> {
    /// Spawns up to `most` plain objects in a packed pool, and stops before the first spawn that
    /// needs an eviction or the general path. Returns how many it spawned.
    #[inline]
    pub(super) fn enter_run(&mut self, most: usize, init: &mut impl FnMut(usize, &mut T)) -> usize {
        let (raw, first) = (&self.raw, self.len());
        let end = (raw.fast_path.slots_spawn_below.max(raw.fast_path.columns_spawn_below))
            .min(raw.objects.handles.len())
            .min(raw.stock.recent_demand());
        let count = end.saturating_sub(first).min(most);

        // The guard records the new lives in the columns after the loop below, even if `init`
        // panics. Filling one column at a time is faster than updating every column at each spawn.
        let mut pool = ScopeGuard::new(self, |Self { raw }| {
            let begun = &raw.objects.handles[first..raw.ledger.slots.live()];
            raw.ledger
                .columns
                .record_run(begun.iter().map(|it| it.index()), raw.fast_path.deadline);
        });
        for index in 0..count {
            let cell = pool.len();
            let vacancy = Vacancy { handle: pool.raw.objects.handles[cell].cast(), cell };
            pool.enter_inline(vacancy, |_, cells: &mut [T], cell| init(index, &mut cells[cell]));
        }
        count
    }

    /// Like [`Self::enter_run`], for an in-place pool. This method updates only the slots, so it
    /// spawns nothing in a pool whose spawns must also update the columns or the stock.
    #[inline(never)]
    pub(super) fn enter_run_in_place(
        &mut self,
        most: usize,
        init: &mut impl FnMut(usize, &mut T),
    ) -> usize {
        let end = self.raw.fast_path.slots_spawn_below.min(self.raw.stock.recent_demand());
        let most = end.saturating_sub(self.len()).min(most);

        // One guard serves the whole run. A guard for each spawn would borrow the whole pool, and
        // the compiler would then read the pool's fields from memory again for every object.
        let mut run = (self, 0, None);
        let mut guard = ScopeGuard::new(&mut run, |(pool, spawned, unfinished)| {
            pool.raw.ledger.slots.count_more(*spawned);
            if let Some(vacancy) = *unfinished {
                pool.erased_out_of_line().abandon_spawn(vacancy);
            }
        });
        let (Self { raw }, spawned, unfinished) = &mut *guard;
        let (slots, cells) = (&mut raw.ledger.slots.in_place, &mut raw.objects.cells[..]);
        while *spawned < most {
            let Some(occupied) = slots.occupy_lowest_word(cells.len()) else { break };
            for (cell, handle) in occupied.take(most - *spawned) {
                let vacancy = *unfinished.insert(Vacancy { handle, cell });
                Self::set_up(cells, vacancy, Start::AsNew, |_, cells: &mut [T], cell| {
                    init(*spawned, &mut cells[cell])
                });
                (*spawned, *unfinished) = (*spawned + 1, None);
            }
        }
        *spawned
    }

    /// Releases the `handles` for as long as each release only has to update the slots. Returns the
    /// first handle that needs more work than that, which the caller must release, or `None` when
    /// there are no handles left.
    ///
    /// Leaving that handle to the caller keeps this loop small, and free of function calls.
    #[inline(never)]
    pub(super) fn leave_run(
        &mut self,
        handles: &mut impl Iterator<Item = Handle<T>>,
    ) -> Option<Handle<T>> {
        for handle in handles {
            if self.raw.fast_path.work_to_release(handle.cast()) != Work::Slots {
                return Some(handle);
            }
            if let Some(position) = self.position(handle) {
                self.leave_inline(handle.cast(), position, Work::Slots);
            }
        }
        None
    }
}
