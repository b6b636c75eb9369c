//! `Reset` and `Fresh` for the standard library's types.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::OsString;
use std::fmt::Debug;
use std::path::PathBuf;

use pool_core::{Fresh, Handle, Reset};

use crate::support::secs;

#[track_caller]
fn resets_to_default<T: Reset + Fresh + Default + Debug>(mut dirty: T) -> T {
    let empty = format!("{:?}", T::default());
    assert_ne!(format!("{dirty:?}"), empty);
    dirty.reset();
    assert_eq!([format!("{dirty:?}"), format!("{:?}", T::fresh())], [empty.as_str(); 2]);
    dirty
}

#[test]
fn values_become_zero_or_empty() {
    resets_to_default((1u8, 1u16, 1u32, 1u64, 1u128, 1usize, 1i8, 1i16, 1i32, 1i64, 1i128, 1isize));
    resets_to_default((1f32, 1f64, true, 'x', secs(1), Some(1), "text", &[1][..]));
    resets_to_default((Box::<[u8]>::from([1]), Box::<str>::from("text"), Cow::Borrowed("text")));
    resets_to_default((BTreeMap::from([(1, 1)]), BTreeSet::from([1]), LinkedList::from([1])));
    resets_to_default(Handle::<()>::from_bits(1 << 40).unwrap());
}

#[test]
fn collections_keep_their_buffers() {
    let capacities = [
        resets_to_default(vec![1]).capacity(),
        resets_to_default(String::from("text")).capacity(),
        resets_to_default(VecDeque::from([1])).capacity(),
        resets_to_default(BinaryHeap::from([1])).capacity(),
        resets_to_default(HashMap::from([(1, 1)])).capacity(),
        resets_to_default(HashSet::from([1])).capacity(),
        resets_to_default(PathBuf::from("path")).capacity(),
        resets_to_default(OsString::from("text")).capacity(),
        resets_to_default(Cow::<str>::Owned("text".into())).into_owned().capacity(),
        resets_to_default(Box::new(vec![1])).capacity(),
        resets_to_default(Cell::new(1)).get()
            + resets_to_default(RefCell::new(vec![1])).take().capacity(),
        resets_to_default([vec![1], vec![2]])[1].capacity(),
        resets_to_default((1, vec![1])).1.capacity(),
    ];
    assert!(!capacities.contains(&0), "{capacities:?}");
}
