//! A dead handle stays dead, and a foreign one never resolves.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use pool_core::{Handle, HandleError, Pool};

use crate::support::{Item, assert_says, item, secs, values};

#[test]
fn a_handle_and_its_option_are_eight_bytes() {
    assert_eq!((size_of::<Handle<Item>>(), size_of::<Option<Handle<Item>>>()), (8, 8));
}

#[test]
fn bits_round_trip_and_impossible_ones_are_refused() {
    let handle = Pool::<Item>::builder().tag(9).build().unwrap().spawn(|_| {});
    assert_eq!(handle.to_bits(), 1 << 36 | 9 << 24);
    for handle in [handle, Handle::default()] {
        assert_eq!(Handle::from_bits(handle.to_bits()), Some(handle));
    }
    assert_eq!([0, 1, (1 << 36) - 1].map(Handle::<Item>::from_bits), [None; 3]);
    assert!(Handle::<Item>::from_bits(1 << 36).is_some());
}

#[test]
fn handles_compare_and_hash_by_their_bits() {
    let mut pool = Pool::<Item>::new();
    let [a, b] = [(); 2].map(|()| pool.spawn(|_| {}));
    assert!(a < b && a != b);
    assert_eq!((HashSet::from([a, b, a]).len(), BTreeSet::from([a, b, a]).len()), (2, 2));
    let hasher = RandomState::new();
    assert_ne!(hasher.hash_one(a), hasher.hash_one(b));
    assert_eq!(format!("{:?}", Handle::<Vec<Item>>::default()), "Handle<Vec<Item>>(dangling)");
}

#[test]
fn a_bad_handle_changes_nothing() {
    let mut pool = Pool::<Item>::builder().tag(1).lifetime(secs(5)).build().unwrap();
    let stale = pool.spawn(|_| {});
    pool.release(stale);
    pool.trim_to(0);
    pool.add_idle(item(0));
    let live = pool.spawn(|it| it.value = 7);
    let spare = pool.spawn(|_| {});
    pool.release(spare);

    let foreign = Handle::from_bits(live.to_bits() ^ 3 << 24).unwrap();
    let not_yet_given = Handle::from_bits(spare.to_bits() + (1 << 36)).unwrap();
    let stats = pool.stats();
    for (handle, error) in [
        (stale, HandleError::Stale),
        (Handle::default(), HandleError::Stale),
        (not_yet_given, HandleError::Stale),
        (foreign, HandleError::Foreign),
    ] {
        assert_eq!(pool.check(handle), Err(error));
        assert!(!pool.release(handle) && !pool.release_after(handle, secs(0)));
        assert!(!pool.cancel_timer(handle) && pool.time_left(handle).is_none());
        assert!(pool.detach(handle).is_none() && pool.get_mut(handle).is_none());
        assert!(pool.get(handle).is_none() && pool.get_disjoint_mut([live, handle]).is_none());
    }
    assert_eq!(
        (pool.stats(), values(&pool), pool.time_left(live)),
        (stats, vec![7], Some(secs(5)))
    );
}

#[test]
fn an_error_says_what_is_wrong_with_the_handle() {
    assert_says(HandleError::Stale, &["stale", "released"]);
    assert_says(HandleError::Foreign, &["another pool"]);
}

#[test]
fn automatic_tags_use_3840_values_apart_from_the_fixed_ones() {
    // Other tests draw from the same counter, so go round it several times.
    let tag = |_| Pool::<Item>::new().spawn(|_| {}).to_bits() >> 24 & 0xfff;
    let tags: BTreeSet<u64> = (0..3840 * 12).map(tag).collect();
    assert!(tags.into_iter().eq(256..4096));
}
