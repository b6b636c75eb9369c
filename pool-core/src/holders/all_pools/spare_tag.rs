//! The tag of the pools that a snapshot lists, and that do not exist yet.
//!
//! Whoever restores that snapshot must give them the tag that its taker will, or their handles
//! differ. A snapshot has only `&self` and cannot create them, so it settles one tag for them all.

use core::sync::atomic::{AtomicU16, Ordering::Relaxed};

use crate::handle::Tag;

const UNSETTLED: u16 = u16::MAX;

pub(crate) struct SpareTag(AtomicU16);

impl SpareTag {
    pub(crate) const fn new() -> Self {
        Self(AtomicU16::new(UNSETTLED))
    }

    pub(crate) fn get(&self) -> Option<Tag> {
        Tag::from_bits(self.0.load(Relaxed))
    }

    pub(crate) fn set(&self, tag: Option<Tag>) {
        self.0.store(tag.map_or(UNSETTLED, Tag::to_bits), Relaxed);
    }

    pub(crate) fn settle(&self) -> Option<Tag> {
        if self.get().is_none() {
            let new = Tag::automatic().to_bits();
            #[cfg(target_has_atomic = "16")]
            let _ = self.0.compare_exchange(UNSETTLED, new, Relaxed, Relaxed);
            #[cfg(not(target_has_atomic = "16"))]
            self.0.store(new, Relaxed);
        }
        self.get()
    }

    /// For a pool that is taken out. The type's next must refuse its handles.
    pub(crate) fn retire(&self, tag: Tag) {
        if self.get() == Some(tag) {
            self.set(None);
        }
    }
}
