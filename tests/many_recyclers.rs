//! A thread has a front for only 64 recyclers, so most of these go without.

use std::sync::Arc;

use pool_core::{Recycler, Reset};

#[derive(Reset)]
struct Stamped(#[reset(keep)] Arc<usize>);

#[test]
fn later_recyclers_keep_as_many_objects_and_only_their_own() {
    let stamps: Vec<_> = (0..200).map(Arc::new).collect();
    let recycler = |stamp: Arc<usize>| Recycler::with_factory(move || Stamped(stamp.clone()));
    let recyclers: Vec<_> = stamps.iter().map(|it| recycler(it.clone()).max_idle(10)).collect();
    for _round in 0..2 {
        for (recycler, stamp) in recyclers.iter().zip(&stamps) {
            assert!([(); 30].map(|()| recycler.lease()).iter().all(|lease| lease.0 == *stamp));
            assert_eq!(Arc::strong_count(stamp), 2 + 10 + 8);
        }
    }
    drop(recyclers);
    assert!(stamps.iter().all(|stamp| Arc::strong_count(stamp) == 1));
}

#[test]
fn a_thread_may_use_any_few_of_them() {
    let recyclers: Vec<_> = (0..512).map(|_| Recycler::<Vec<u8>>::new().max_idle(1)).collect();
    // Every 64th, so that all of them want the same place in the thread's table.
    let use_few = |first| {
        let few = recyclers.iter().skip(first).step_by(64);
        let two_of_each = || few.clone().flat_map(|it| [it.lease(), it.lease()]);
        two_of_each().for_each(|mut lease| lease.reserve(9));
        for lease in two_of_each() {
            assert!(lease.capacity() >= 9, "one is the thread's, and one is shared");
        }
    };
    for first in 0..64 {
        std::thread::scope(|scope| scope.spawn(|| use_few(first)).join().unwrap());
    }
}

#[test]
fn recyclers_that_are_gone_cost_a_thread_nothing() {
    let recyclers: Vec<_> = (0..100_000).map(|_| Recycler::<Vec<u8>>::new()).collect();
    let last = recyclers.into_iter().next_back().unwrap();
    let lease_once = || allocation_counter::measure(|| drop(last.lease())).bytes_max;
    assert!(std::thread::scope(|scope| scope.spawn(lease_once).join().unwrap()) < 1000);

    let one_by_one = || (0..10_000).for_each(|_| drop(Recycler::<Vec<u8>>::new().lease()));
    assert!(allocation_counter::measure(one_by_one).bytes_max < 50_000);
}

/// It is here because it would disturb the tests that expect `lease` to be warm.
#[test]
fn trimming_the_leases_drops_the_idle_objects_of_every_type() {
    let stamp = Arc::new(0);
    let mut leases = [(); 20].map(|()| pool_core::lease::<Stamped>());
    leases.iter_mut().for_each(|lease| lease.0 = stamp.clone());
    drop(leases);
    pool_core::lease::<String>().push('!');
    assert_eq!(Arc::strong_count(&stamp), 21);

    pool_core::trim_leases();
    assert_eq!((Arc::strong_count(&stamp), pool_core::lease::<String>().capacity()), (1, 0));
}
