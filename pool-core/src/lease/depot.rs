//! Where one recycler's idle objects wait: at a thread's front, in its cache, or in the shared store.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::mem;

use super::address::Address;
use super::store::{Idle, Store};
use super::{cache, front};
use crate::Reset;

const DEFAULT_MAX_IDLE: usize = 256;

/// Invariant: all its objects are of one type, and are fresh.
#[repr(align(128))] // every thread reads it at every lease, so nothing written may share its cache line
pub(super) struct Depot {
    address: Address,
    pub(super) store: Arc<Store>,
}

impl Depot {
    pub(super) fn new() -> Self {
        Self { address: Address::claim(), store: Arc::new(Store::new(DEFAULT_MAX_IDLE)) }
    }

    pub(super) fn set_max_idle(&mut self, max_idle: usize) {
        // A cache learns its size when it opens, so leave the old ones behind.
        drop(mem::replace(
            self,
            Self { address: Address::claim(), store: Arc::clone(&self.store) },
        ));
        self.store.set_limit(max_idle);
    }

    /// The idle objects that this thread can reach.
    pub(super) fn idle(&self) -> usize {
        self.store.len() + cache::len(self.address)
    }

    #[inline(always)]
    pub(super) fn take_or<T: Send + 'static>(&self, build: impl FnOnce() -> T) -> Box<T> {
        let object = front::exchange(self.address, None).unwrap_or_else(|| self.fetch_or(build));
        object.downcast().expect("a depot holds one type")
    }

    #[cold]
    fn fetch_or<T: Send + 'static>(&self, build: impl FnOnce() -> T) -> Idle {
        cache::take(self.address).or_else(|| self.store.take()).unwrap_or_else(|| Box::new(build()))
    }

    /// Takes back a leased object, unless a panic may have left it broken.
    #[inline(always)]
    pub(super) fn give_back<T: Reset + Send + 'static>(&self, mut object: Box<T>) {
        if std::thread::panicking() {
            return;
        }
        T::reset(&mut object);
        if let Some(displaced) = front::exchange(self.address, Some(object)) {
            self.put_away(displaced);
        }
    }

    #[cold]
    fn put_away(&self, object: Idle) {
        let mut object = Some(object);
        if cache::open(self.address, &self.store) {
            object = front::exchange(self.address, object);
        }
        if let Some(object) = object.and_then(|object| cache::put(self.address, object)) {
            self.store.put(object);
        }
    }
}

impl Drop for Depot {
    fn drop(&mut self) {
        cache::close(self.address);
        self.address.give_up();
    }
}
