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

        // Small processors have no atomic add. A race there can repeat a number, so two pools may
        // get the same tag or serial number, or two templates the same edition. That only weakens
        // the checks that tell them apart.
        #[cfg(not(target_has_atomic = "ptr"))]
        let serial = self.0.load(Relaxed);
        #[cfg(not(target_has_atomic = "ptr"))]
        self.0.store(serial.wrapping_add(1), Relaxed);

        serial
    }
}
