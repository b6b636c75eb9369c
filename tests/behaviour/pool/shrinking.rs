//! `shrink_slots`, which gives back the bookkeeping after a spike.

use crate::support::{Item, secs};
use allocation_counter::measure;
use pool_core::{Handle, Pool, Poolable, Snapshot};
use serde::Serialize;

#[derive(Poolable, Clone, Serialize)]
#[pool(in_place)]
struct Dust(u8);

#[test]
fn after_shrinking_a_pool_and_its_save_are_as_small_as_if_a_spike_had_never_been() {
    fn sizes<T: Poolable + pool_core::Fresh + Clone + Serialize>(spike: usize) -> (i64, usize) {
        let mut pool = Pool::<T>::builder().tag(1).lifetime(secs(1)).build().unwrap();
        let first = pool.spawn(|_| {});
        let mut last = first;
        let kept = measure(|| {
            (0..spike).for_each(|_| last = pool.spawn(|_| {}));
            pool.retain(|handle, _| handle == first);
            pool.trim();
            pool.shrink_slots();
        });
        let save = postcard::to_allocvec(&pool.snapshot()).unwrap();
        pool.spawn_many(spike, |_, _| {});
        assert!(pool.contains(first) && pool.contains(last) == (spike == 0));
        (kept.bytes_current, save.len())
    }
    assert_eq!(sizes::<Item>(50_000), sizes::<Item>(0));
    assert_eq!(sizes::<Dust>(50_000), sizes::<Dust>(0));
}

#[test]
fn a_slot_that_is_old_or_retired_is_not_forgotten() {
    for generation in [1 << 27, (1 << 28) - 1] {
        let mut pool = Pool::<Dust>::builder().tag(0).build().unwrap();
        let old = Handle::from_bits(generation << 36 | 1).unwrap();
        pool.insert_at(old, Dust(0)).unwrap();
        pool.release(old);
        let before: Snapshot<Dust> = pool.snapshot();
        pool.shrink_slots();
        assert_eq!(pool.snapshot().checksum(), before.checksum());
    }
}
