//! The derive: whatever the shape, a dirtied and recycled object equals a fresh one.

mod arrays;
mod assert_recycles;
mod collections;
mod fields;
mod foreign_types;
mod from_default;
mod generics;
mod ignored_defaults;
mod owning_parts;
mod rebuilt_fields;
mod scopes;
mod settings;
mod shapes;
mod spawn_values;
mod std_types;

use std::fmt::Debug;

use pool_core::{Fresh, Pool, Poolable};

/// Dirties an object over three lives, checks each against a fresh one, and returns the fourth.
#[track_caller]
fn recycled<T: Poolable + Fresh + PartialEq + Debug>(dirty: impl Fn(&mut T)) -> T {
    let mut pool = Pool::<T>::new();
    for _life in 0..3 {
        let handle = pool.spawn(|_| {});
        assert_eq!(pool[handle], T::fresh());
        dirty(&mut pool[handle]);
        assert_ne!(pool[handle], T::fresh());
        pool.release(handle);
    }
    let handle = pool.spawn(|_| {});
    assert_eq!(pool.stats().created, 1);
    pool.detach(handle).unwrap()
}
