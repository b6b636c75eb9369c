//! Reordering the live objects, while every handle goes on naming its own.

use core::cmp::{Ordering, Reverse};

use crate::ledger::Slots;
use crate::util::OnUnwind;
use crate::{Cause, Handle, Pool, Poolable};

const INSTEAD_OF_SORTING: &str = "`iter` to fill a list of your own, and sort that";

/// # Order
impl<T> Pool<T> {
    /// Sorts the live objects, for drawing in order. Every handle still names its object.
    ///
    /// The sort is stable and does not allocate. It calls `key` O(n log n) times, or O(n) if the
    /// pool is sorted already. If `key` panics, the order is unchanged.
    ///
    /// # Panics
    ///
    /// If the type is `in_place`.
    #[track_caller]
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.require_packed("sort_by_key", INSTEAD_OF_SORTING);
        self.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Like [`sort_by_key`](Self::sort_by_key), with a comparison: for a key that is not `Ord`.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Sprite { depth: f32 }
    /// let mut sprites: Pool<Sprite> = [2.5, -1.0].map(|depth| Sprite { depth }).into_iter().collect();
    /// sprites.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    /// assert_eq!(sprites.as_slice()[0].depth, -1.0);
    /// ```
    ///
    /// # Panics
    ///
    /// If the type is `in_place`. It may if `compare` is not a total order, as a slice's sort may. The
    /// order is then unchanged.
    #[track_caller]
    pub fn sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        self.require_packed("sort_by", INSTEAD_OF_SORTING);
        self.reorder(|handles, objects, slots| {
            handles.sort_unstable_by(|&a, &b| {
                let (a, b) = (
                    slots.packed.position_of_slot(a.index()),
                    slots.packed.position_of_slot(b.index()),
                );
                compare(&objects[a], &objects[b]).then(a.cmp(&b))
            });
        });
    }

    /// Lets `shuffle` reorder the live handles, and then brings the objects into that order.
    ///
    /// Only the handles move while user code runs. The slots still say where each one was, which finds
    /// its object, and undoes the shuffle after a panic.
    fn reorder(&mut self, shuffle: impl FnOnce(&mut [Handle<T>], &mut [T], &Slots)) {
        let (slots, objects) = (&mut self.raw.ledger.slots, &mut self.raw.objects);
        let (handles, cells) = (&mut objects.handles[..slots.live()], &mut objects.cells);
        let mut guard = OnUnwind::new(&mut *handles, |handles| slots.packed.revert_order(handles));
        shuffle(&mut guard, cells, slots);
        guard.disarm();
        slots.packed.confirm_order(handles, |a, b| cells.swap(a, b));
    }

    /// Swaps two live objects, with their handles.
    #[inline]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.raw.ledger.slots.packed.swap(&mut self.raw.objects, a, b);
        self.raw.objects.cells.swap(a, b);
    }

    /// Like [`retain`](Self::retain), but it visits in the order of [`iter`](Self::iter), and those
    /// that stay keep their order. O(n + released · log released), and it does not allocate.
    ///
    /// It releases in that order too, once it has visited them all. So if `keep` panics, none is.
    pub fn retain_ordered(&mut self, mut keep: impl FnMut(Handle<T>, &mut T) -> bool)
    where
        T: Poolable,
    {
        if T::__IN_PLACE {
            return self.retain_ordered_in_place(keep);
        }
        let mut kept = 0;
        self.reorder(|handles, objects, slots| {
            for position in 0..handles.len() {
                if keep(handles[position], &mut objects[position]) {
                    handles.swap(kept, position);
                    kept += 1;
                }
            }
            handles[kept..].sort_unstable_by_key(|handle| {
                Reverse(slots.packed.position_of_slot(handle.index()))
            });
        });
        for position in (kept..self.len()).rev() {
            self.leave(self.handle_at(position), position, Cause::Released);
        }
    }
}
