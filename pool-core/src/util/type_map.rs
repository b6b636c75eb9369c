//! `OrderedTypeMap`, a map keyed by type that remembers the order of insertion, and the hash
//! function that it shares with `SharedTypeMap`.
//!
//! A `TypeId` is already a hash, and is known at compile time. So once a look-up is inlined, the
//! hash is a constant.

use alloc::vec::Vec;
use core::any::TypeId;
use core::hash::{Hash, Hasher};
use core::{iter, mem};

use super::vec::get_disjoint_mut;

#[inline(always)]
pub(super) fn hash_of(id: impl Hash) -> usize {
    struct Fold(u64);

    impl Hasher for Fold {
        #[inline(always)]
        fn write_u64(&mut self, bits: u64) {
            self.0 ^= bits;
        }

        // `TypeId` writes a single `u64` and never calls this, but std does not promise that.
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
        }

        #[inline(always)]
        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut hasher = Fold(0);
    id.hash(&mut hasher);
    hasher.finish() as usize
}

/// A map with fewer buckets than this doubles in size when a new key collides with another. A map
/// with this many or more grows only to stay at most a quarter full.
const MOST_SPARSE: usize = 256;

type Buckets<K, V> = [Option<(K, V)>];

/// A hash map that remembers the order of insertion. It uses open addressing with linear probing,
/// and relies on each key already being a hash.
///
/// Invariant: the number of buckets is zero or a power of two, and at most a quarter of them are in
/// use. So a probe always ends, and nearly always at its first bucket.
pub(crate) struct OrderedTypeMap<V, K = TypeId> {
    buckets: Vec<Option<(K, V)>>,
    /// The buckets in use, oldest first.
    order: Vec<usize>,
}

impl<V, K: Copy + Eq + Hash> OrderedTypeMap<V, K> {
    pub(crate) const fn new() -> Self {
        Self { buckets: Vec::new(), order: Vec::new() }
    }

    /// The bucket that holds `id`. The result is valid until the map changes.
    #[inline]
    pub(crate) fn find(&self, id: K) -> Option<usize> {
        self.probe(id).ok()
    }

    /// Returns `Ok` with the bucket that holds `id`, or `Err` with the bucket where it would be
    /// inserted.
    #[inline]
    fn probe(&self, id: K) -> Result<usize, usize> {
        let mask = self.buckets.len().wrapping_sub(1);
        let mut bucket = self.home_of(id);
        loop {
            match self.buckets.get(bucket) {
                Some(Some((found, _))) if *found == id => return Ok(bucket),
                Some(Some(_)) => bucket = (bucket + 1) & mask,
                _ => return Err(bucket),
            }
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: K) -> Option<&V> {
        self.at(self.find(id)?)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: K) -> Option<&mut V> {
        self.at_mut(self.find(id)?)
    }

    /// Like [`Self::get`], but it compares no keys. Instead it calls `pick` on each value along the
    /// probe, and returns the first `Some`. A registry passes a downcast as `pick`. The downcast
    /// checks the pool's type anyway, so comparing the key too would be wasted work.
    #[inline(always)]
    pub(crate) fn pick<'a, R>(&'a self, id: K, pick: impl Fn(&'a V) -> Option<R>) -> Option<R> {
        let (before, from) = self.buckets.split_at_checked(self.home_of(id))?;
        let (first, after) = from.split_first()?;
        pick(&first.as_ref()?.1).or_else(|| further(Self::run_of(after, before), pick))
    }

    #[inline(always)]
    pub(crate) fn pick_mut<'a, R>(
        &'a mut self,
        id: K,
        pick: impl Fn(&'a mut V) -> Option<R>,
    ) -> Option<R> {
        let home = self.home_of(id);
        let (before, from) = self.buckets.split_at_mut_checked(home)?;
        let (first, after) = from.split_first_mut()?;
        pick(&mut first.as_mut()?.1).or_else(|| further(Self::run_of_mut(after, before), pick))
    }

    /// The values that a probe visits after its first bucket: those in the buckets `after` that
    /// one, then those in the buckets `before` it, up to the first empty bucket. This is a separate
    /// function so that its closure is not compiled again for each pooled type, as it would be
    /// inside the generic `pick`.
    #[inline(always)]
    fn run_of<'a>(
        after: &'a Buckets<K, V>,
        before: &'a Buckets<K, V>,
    ) -> impl Iterator<Item = &'a V> {
        after.iter().chain(before).map_while(|it| Some(&it.as_ref()?.1))
    }

    #[inline(always)]
    fn run_of_mut<'a>(
        after: &'a mut Buckets<K, V>,
        before: &'a mut Buckets<K, V>,
    ) -> impl Iterator<Item = &'a mut V> {
        after.iter_mut().chain(before).map_while(|it| Some(&mut it.as_mut()?.1))
    }

    /// The bucket where the probe for `id` begins.
    #[inline(always)]
    fn home_of(&self, id: K) -> usize {
        hash_of(id) & self.buckets.len().wrapping_sub(1)
    }

    /// The values of all the `ids`, or `None` if an id is missing or repeated.
    #[inline]
    pub(crate) fn get_disjoint_mut<const N: usize>(&mut self, ids: [K; N]) -> Option<[&mut V; N]> {
        let buckets = ids.map(|id| self.find(id).unwrap_or(usize::MAX));
        let found = get_disjoint_mut(&mut self.buckets, buckets)?;
        Some(found.map(|bucket| &mut bucket.as_mut().expect("the bucket was just found").1))
    }

    /// Adds a value for an `id` that has none, and returns its bucket.
    pub(crate) fn push(&mut self, id: K, value: V) -> usize {
        let wanted = ((self.order.len() + 1) * 4).next_power_of_two();
        if wanted > self.buckets.len() {
            self.rebuild(wanted);
        }
        // A game looks its types up in every frame, and a look-up is fastest when the key is in the
        // first bucket that it probes. So a small map grows until that bucket is free for the new
        // key.
        while self.buckets.len() < MOST_SPARSE && self.buckets[self.home_of(id)].is_some() {
            self.rebuild(2 * self.buckets.len());
        }
        self.put(id, value)
    }

    pub(crate) fn remove(&mut self, id: K) -> Option<V> {
        let bucket = self.find(id)?;
        let (_, value) = self.buckets[bucket].take()?;
        // The empty bucket could end another key's probe too early, so insert every key again.
        self.rebuild(self.buckets.len());
        Some(value)
    }

    fn rebuild(&mut self, buckets: usize) {
        let empty = iter::repeat_with(|| None).take(buckets).collect();
        let mut old = mem::replace(&mut self.buckets, empty);
        for (id, value) in mem::take(&mut self.order).into_iter().filter_map(|at| old[at].take()) {
            self.put(id, value);
        }
    }

    fn put(&mut self, id: K, value: V) -> usize {
        let (Ok(bucket) | Err(bucket)) = self.probe(id);
        self.buckets[bucket] = Some((id, value));
        self.order.push(bucket);
        bucket
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    /// The value that comes at `index` in the order of insertion.
    pub(crate) fn nth(&self, index: usize) -> Option<&V> {
        self.at(*self.order.get(index)?)
    }

    /// Like [`Self::nth`], mutably and with the key.
    pub(crate) fn nth_mut(&mut self, index: usize) -> Option<(K, &mut V)> {
        self.buckets[*self.order.get(index)?].as_mut().map(|(id, value)| (*id, value))
    }

    #[inline]
    pub(crate) fn at(&self, bucket: usize) -> Option<&V> {
        Some(&self.buckets[bucket].as_ref()?.1)
    }

    #[inline]
    pub(crate) fn at_mut(&mut self, bucket: usize) -> Option<&mut V> {
        Some(&mut self.buckets[bucket].as_mut()?.1)
    }
}

/// Drops the values oldest first. Dropping them in bucket order would differ from one build to the
/// next.
impl<V, K> Drop for OrderedTypeMap<V, K> {
    fn drop(&mut self) {
        for &bucket in &self.order {
            self.buckets[bucket] = None;
        }
    }
}

/// The rest of a `pick` whose first bucket did not match. It is a hand-written loop, because
/// `find_map` would compile each adaptor's `try_fold` again for every pooled type.
#[cold]
#[inline(never)]
fn further<V, R>(values: impl Iterator<Item = V>, pick: impl Fn(V) -> Option<R>) -> Option<R> {
    for value in values {
        if let found @ Some(_) = pick(value) {
            return found;
        }
    }
    None
}
