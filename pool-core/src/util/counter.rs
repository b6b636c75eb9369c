//! Process-wide serial numbers.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

pub(crate) struct Counter(AtomicUsize);

impl Counter {
    pub(crate) const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    pub(crate) fn next(&self) -> usize {
        #[cfg(target_has_atomic = "ptr")]
        let serial = self.0.fetch_add(1, Relaxed);

        // Some small processors have no atomic add. On those, two calls that race can return the
        // same number. The numbers only serve to tell things apart, so the harm is a missed check.
        // For example, two pools may get the same tag, and then fail to refuse each other's
        // handles.
        #[cfg(not(target_has_atomic = "ptr"))]
        let serial = self.0.load(Relaxed);
        #[cfg(not(target_has_atomic = "ptr"))]
        self.0.store(serial.wrapping_add(1), Relaxed);

        serial
    }
}
