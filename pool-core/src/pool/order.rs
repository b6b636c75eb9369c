//! Slices of the live objects, sorting, and `retain_ordered`. Slices and sorts need a packed pool.

use core::cmp::{Ordering, Reverse};

use super::Pool;
use super::layout::Slots;
use super::ledger::ended::Cause;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::util::const_panic::panic_with;
use crate::util::guard::OnUnwind;

const INSTEAD_OF_SORTING: &str = "`iter` to fill a list of your own, and sort that";

/// Fails the build if `T` is `in_place`. It must be evaluated in a `const` block.
#[track_caller]
const fn require_packed<T: Poolable>(call: &str, instead: &str) {
    if !T::__IN_PLACE {
        return;
    }
    panic_with(&[
        "`",
        call,
        "` needs a packed pool, but `",
        T::__DERIVED.name,
        "` is `#[pool(in_place)]`, so its objects have gaps between them and never move; remove the \
         attribute, or use ",
        instead,
    ]);
}

/// # Slices and order
///
/// Slices and sorts need a packed pool, so calling one for an `in_place` type fails the build. The
/// error arises during code generation, so `cargo check` does not report it.
impl<T: Poolable> Pool<T> {
    /// The live objects as a slice. A spawn appends to it, and a release moves the last object into
    /// the gap.
    #[inline]
    #[must_use]
    pub fn as_slice(&self) -> &[T] {
        const { require_packed::<T>("as_slice", "`iter` or `par_iter`") };
        &self.raw.objects.cells[..self.len()]
    }

    /// The live objects as a mutable slice, for tight loops, SIMD and `rayon`.
    ///
    /// Handles, timers and prefab ids are tied to positions in this slice. If you swap or sort its
    /// elements, they end up attached to other objects. To reorder a pool, use
    /// [`sort_by_key`](Self::sort_by_key).
    #[inline]
    #[must_use]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        const { require_packed::<T>("as_mut_slice", "`iter_mut` or `par_iter_mut`") };
        &mut self.raw.objects.cells[..self.raw.ledger.slots.live()]
    }

    /// The live handles: `handles()[i]` names `as_slice()[i]`.
    #[doc(alias = "keys")]
    #[inline]
    #[must_use]
    pub fn handles(&self) -> &[Handle<T>] {
        const { require_packed::<T>("handles", "`iter`, which yields each handle") };
        &self.raw.objects.handles[..self.len()]
    }

    /// Sorts the live objects, for drawing in order. Every handle still names its object.
    ///
    /// The sort is stable and does not allocate. It calls `key` O(n log n) times, or O(n) if the
    /// pool is sorted already. If `key` panics, the order is unchanged.
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        const { require_packed::<T>("sort_by_key", INSTEAD_OF_SORTING) };
        self.sort(|a, b| key(a).cmp(&key(b)));
    }

    /// Like [`sort_by_key`](Self::sort_by_key), but takes a comparison function. Use it for a key
    /// that is not `Ord`.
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
    /// It may panic if `compare` is not a total order, as a slice's sort may. The order is then
    /// unchanged.
    pub fn sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        const { require_packed::<T>("sort_by", INSTEAD_OF_SORTING) };
        self.sort(compare);
    }

    fn sort(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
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
    /// Only the handles move while user code runs. The slots still record each handle's old
    /// position, which is how `shuffle` finds the handle's object and how the old order is restored
    /// after a panic.
    fn reorder(&mut self, shuffle: impl FnOnce(&mut [Handle<T>], &mut [T], &Slots)) {
        let (slots, objects) = (&mut self.raw.ledger.slots, &mut self.raw.objects);
        let (handles, cells) = (&mut objects.handles[..slots.live()], &mut objects.cells);
        let mut guard = OnUnwind::new(&mut *handles, |handles| slots.packed.revert_order(handles));
        shuffle(&mut guard, cells, slots);
        guard.disarm();
        slots.packed.confirm_order(handles, |a, b| cells.swap(a, b));
    }

    /// Swaps the live objects at positions `a` and `b` of a packed pool, with their handles.
    #[inline]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.raw.ledger.slots.packed.swap(&mut self.raw.objects, a, b);
        self.raw.objects.cells.swap(a, b);
    }

    /// Like [`retain`](Self::retain), but visits the objects in the order of [`iter`](Self::iter),
    /// and the ones that stay keep their order. It takes O(n + r log r) for n live objects of which
    /// r are released, and it does not allocate.
    ///
    /// The rejected objects are released in that order too, but only after all objects have been
    /// visited. So if `keep` panics, nothing is released.
    pub fn retain_ordered(&mut self, mut keep: impl FnMut(Handle<T>, &mut T) -> bool) {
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
