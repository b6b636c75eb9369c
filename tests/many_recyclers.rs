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
