//! Where one recycler's idle objects wait: in each thread's cache, then in the shared store.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::sync::Mutex;

use super::cache::{self, CACHE_SIZE};
use super::store::{Idle, Store};
use crate::Reset;
use crate::counter::Counter;
use crate::sync::lock;

const DEFAULT_MAX_IDLE: usize = 256;

// Indices are reused, so that a thread has no more caches than there were recyclers at one time.
static NEW_INDICES: Counter = Counter::new();
static FREE_INDICES: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// Invariant: all its objects are of one type, and are fresh.
pub(super) struct Depot {
    /// Which of a thread's caches is this depot's.
    index: usize,
    cache_limit: usize,
    pub(super) store: Arc<Store>,
}

impl Depot {
    pub(super) fn new() -> Self {
        let index = lock(&FREE_INDICES).pop().unwrap_or_else(|| NEW_INDICES.next());
        Self { index, cache_limit: CACHE_SIZE, store: Arc::new(Store::new(DEFAULT_MAX_IDLE)) }
    }

    pub(super) fn set_max_idle(&mut self, max_idle: usize) {
        cache::close(self.index);
        self.cache_limit = max_idle.min(CACHE_SIZE);
        self.store.set_limit(max_idle);
    }

    /// The idle objects that this thread can reach.
    pub(super) fn idle(&self) -> usize {
        let cached = cache::with_objects(self.index, &self.store, |objects| objects.len());
        self.store.len() + cached.unwrap_or(0)
    }

    #[inline]
    pub(super) fn take_or<T: Send + 'static>(&self, build: impl FnOnce() -> T) -> Box<T> {
        let cached = cache::with_objects(self.index, &self.store, Vec::pop).flatten();
        let object = cached.unwrap_or_else(|| self.take_shared_or(build));
        object.downcast().expect("a depot holds one type")
    }

    #[cold]
    fn take_shared_or<T: Send + 'static>(&self, build: impl FnOnce() -> T) -> Idle {
        self.store.take().unwrap_or_else(|| Box::new(build()))
    }

    /// Takes back a leased object, unless a panic may have left it broken.
    #[inline]
    pub(super) fn give_back<T: Reset + Send + 'static>(&self, mut object: Box<T>) {
        if std::thread::panicking() {
            return;
        }
        T::reset(&mut object);
        if let Some(object) = self.try_cache(object) {
            self.give_back_uncached(object);
        }
    }

    /// Returns the object if this thread has no room for it.
    #[inline]
    fn try_cache<T: Send + 'static>(&self, object: Box<T>) -> Option<Box<T>> {
        let mut object = Some(object);
        cache::with_objects(self.index, &self.store, |objects| {
            if objects.len() < self.cache_limit {
                objects.extend(object.take().map(|object| object as Idle));
            }
        });
        object
    }

    #[cold]
    fn give_back_uncached<T: Send + 'static>(&self, object: Box<T>) {
        cache::open(self.index, &self.store);
        if let Some(object) = self.try_cache(object) {
            self.store.put(object);
        }
    }
}

impl Drop for Depot {
    fn drop(&mut self) {
        cache::close(self.index);
        lock(&FREE_INDICES).push(self.index);
    }
}
