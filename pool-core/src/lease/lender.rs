//! `Lender`, which keeps the idle objects of one type: a few in each thread's cache, and the rest
//! in a shared stack.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::any::Any;

use super::shared::{Idle, SharedStack};
use super::{front, thread_cache};
use crate::object::reset::Reset;
use crate::util::counter::Counter;

const DEFAULT_MAX_IDLE: usize = 256;

type Test = dyn Fn(&dyn Any) -> bool + Send + Sync;

static SERIALS: Counter = Counter::new();

/// The idle objects of one `Recycler`, or those that `lease` keeps for one type.
///
/// Invariant: all of a lender's objects have the same type. A reset has two halves, and an idle
/// object is in the state that the first half, `__reset_at_release`, leaves it in. So `take_or`
/// runs only the second half, `__reset_at_spawn`.
// Every thread reads the lender at every lease. The alignment gives the lender a cache line to
// itself, so that writes to neighbouring data do not slow those reads.
#[repr(align(128))]
pub(super) struct Lender {
    /// Identifies this lender in every thread's caches. A serial is never reused.
    serial: usize,
    pub(super) shared: Arc<SharedStack>,
    pub(super) is_unwanted: Option<Box<Test>>,
}

impl Lender {
    pub(super) fn new() -> Self {
        Self {
            serial: SERIALS.next(),
            shared: Arc::new(SharedStack::new(DEFAULT_MAX_IDLE)),
            is_unwanted: None,
        }
    }

    pub(super) fn set_max_idle(&mut self, max_idle: usize) {
        self.shared.set_limit(max_idle);
        self.trim_to(max_idle);
        // The size of a thread's cache is fixed when the cache is created. Threads find their
        // caches by the serial, so taking a new serial makes each thread create a cache of the new
        // size.
        thread_cache::close(core::mem::replace(&mut self.serial, SERIALS.next()));
    }

    /// Moves the idle objects that this thread keeps to the shared stack, and then drops all but
    /// `idle` of the objects there. The objects that other threads keep are not touched.
    pub(super) fn trim_to(&self, idle: usize) {
        thread_cache::take_all(self.serial).for_each(|object| _ = self.shared.put(object));
        self.shared.trim_to(idle);
    }

    /// How many idle objects are in the shared stack or kept by this thread.
    pub(super) fn idle(&self) -> usize {
        self.shared.len() + thread_cache::len(self.serial)
    }

    #[inline(always)]
    pub(super) fn take_or<T: Reset + Send + 'static>(&self, build: impl FnOnce() -> T) -> Box<T> {
        let object = front::exchange(self.serial, None).unwrap_or_else(|| self.fetch_or(build));
        let mut object: Box<T> = object.downcast().expect("a lender holds one type");
        T::__reset_at_spawn(&mut object);
        object
    }

    #[cold]
    fn fetch_or<T: Send + 'static>(&self, build: impl FnOnce() -> T) -> Idle {
        thread_cache::take(self.serial)
            .or_else(|| self.shared.take())
            .unwrap_or_else(|| Box::new(build()))
    }

    /// Resets a leased object and keeps it for reuse. The object is dropped instead if
    /// `is_unwanted` returns `true` for it, or if the thread is panicking, since the panic may have
    /// left it broken.
    #[inline(always)]
    pub(super) fn give_back<T: Reset + Send + 'static>(&self, mut object: Box<T>) {
        if std::thread::panicking() || self.is_unwanted.as_ref().is_some_and(|test| test(&*object))
        {
            return;
        }
        T::__reset_at_release(&mut object);
        if let Some(displaced) = front::exchange(self.serial, Some(object)) {
            self.put_away(displaced);
        }
    }

    #[cold]
    fn put_away(&self, object: Idle) {
        let Some(object) = thread_cache::put(self.serial, object) else { return };
        if thread_cache::open(self.serial, &self.shared) {
            front::exchange(self.serial, Some(object)).into_iter().for_each(|it| self.put_away(it));
        } else {
            self.shared.put(object);
        }
    }
}

impl Drop for Lender {
    fn drop(&mut self) {
        thread_cache::close(self.serial);
    }
}
