//! A source of leases with its own factory and limit.

use alloc::boxed::Box;
use core::fmt;

use super::lender::Lender;
use crate::object::reset::{Fresh, Reset};
use crate::object::survey::require_honoured_defaults;

/// Lends out objects and takes them back, from any thread, through `&self`.
///
/// Each thread keeps up to 8 idle objects to itself, and reaches them without a lock. A shared
/// stack keeps up to [`max_idle`](Self::max_idle) more, so an object that is leased on one thread
/// and dropped on another can find its way back. Factories, resets and drops run outside any lock.
/// A recycler also works inside thread-local destructors.
///
/// ```
/// use pool_core::Recycler;
///
/// let packets = Recycler::with_factory(|| Vec::<u8>::with_capacity(1500)).max_idle(64);
/// let mut packet = packets.lease();
/// packet.extend(b"hello");
/// std::thread::scope(|scope| {
///     scope.spawn(move || assert_eq!(packet.len(), 5));
/// });
/// assert!(packets.lease().is_empty());
/// ```
///
/// Dropping a recycler drops its idle objects, except those that other threads keep. Such an object
/// is dropped when its thread ends. It may be dropped sooner, when that thread needs room to keep
/// objects for another recycler.
pub struct Recycler<T> {
    pub(super) lender: Lender,
    /// Builds an object that is already in the state of an idle one, so the caller need not run
    /// `__reset_at_release` on it.
    factory: Box<dyn Fn() -> T + Send + Sync>,
}

impl<T: Reset + Send + 'static> Recycler<T> {
    /// A recycler that builds [`Fresh`] objects.
    ///
    /// # Panics
    ///
    /// If the type has a [`Default` that would be ignored](crate::ConfigError::IgnoredDefault).
    #[must_use]
    #[track_caller]
    pub fn new() -> Self
    where
        T: Fresh,
    {
        require_honoured_defaults(T::__survey);
        Self { lender: Lender::new(), factory: Box::new(T::fresh) }
    }

    /// A recycler whose objects come from `factory`. Each is reset before its first use, so only
    /// its `keep` fields and its capacity survive.
    #[must_use]
    pub fn with_factory(factory: impl Fn() -> T + Send + Sync + 'static) -> Self {
        let build = move || {
            let mut object = factory();
            object.__reset_at_release();
            object
        };
        Self { lender: Lender::new(), factory: Box::new(build) }
    }

    /// Sets how many idle objects the shared stack keeps. The default is 256. In addition, each
    /// thread keeps up to 8 objects, or up to `objects` if that is fewer.
    #[must_use]
    pub fn max_idle(mut self, objects: usize) -> Self {
        self.lender.set_max_idle(objects);
        self
    }

    /// Makes the recycler drop a returned object, instead of keeping it, if `is_unwanted` returns
    /// `true`. Use it for objects that have grown too large. The test runs before the reset.
    ///
    /// ```
    /// # use pool_core::Recycler;
    /// let lists = Recycler::<Vec<u8>>::new().discard_if(|list| list.capacity() > 4096);
    /// lists.lease().resize(1 << 20, 0);
    /// assert_eq!(lists.lease().capacity(), 0);
    /// ```
    #[must_use]
    pub fn discard_if(mut self, is_unwanted: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        self.lender.is_unwanted =
            Some(Box::new(move |object| object.downcast_ref().is_some_and(&is_unwanted)));
        self
    }

    /// Drops idle objects until at most `idle` are left, apart from those that other threads keep.
    pub fn trim_to(&self, idle: usize) {
        self.lender.trim_to(idle);
    }

    /// Builds objects until the shared stack and this thread together keep `objects` idle ones, or
    /// until the shared stack is at `max_idle`.
    pub fn prewarm_to(&self, objects: usize) {
        let shared = &self.lender.shared;
        let room = shared.limit().saturating_sub(shared.len());
        for _ in 0..objects.saturating_sub(self.lender.idle()).min(room) {
            if !shared.put(Box::new((self.factory)())) {
                break;
            }
        }
    }

    /// Resets `object` and keeps it for a later lease, or drops it if the stack is at `max_idle`.
    pub fn add_idle(&self, mut object: T) {
        object.__reset_at_release();
        self.lender.shared.put(Box::new(object));
    }

    #[inline]
    pub(super) fn take(&self) -> Box<T> {
        self.lender.take_or(&self.factory)
    }
}

impl<T: Reset + Fresh + Send + 'static> Default for Recycler<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Recycler<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recycler")
            .field("idle", &self.lender.idle())
            .field("max_idle", &self.lender.shared.limit())
            .finish_non_exhaustive()
    }
}
