//! Finding the line that began a life.

use crate::{Handle, Origin, Pool, Poolable};

/// # Tracing
///
/// A registry's [`leaks`](crate::RegistryOf::leaks) has an example.
impl<T: Poolable> Pool<T> {
    /// Starts or stops noting the line that begins each life. Stopping forgets them all.
    ///
    /// It changes no handle, order, save or checksum. While it is on, a spawn takes a call, and a slot
    /// 32 bytes. While it is off, it costs nothing.
    pub fn trace(&mut self, is_on: bool) {
        self.erased_mut().set_tracing(is_on);
    }

    /// Where and when a live object's life began. O(1).
    ///
    /// A life from before [tracing](Self::trace), or that a restore has brought back, has no origin. One
    /// that goes on through a rollback keeps it, and is as old as it was at the snapshot.
    #[must_use]
    pub fn origin(&self, handle: Handle<T>) -> Option<Origin> {
        self.erased().origin(handle.cast())
    }
}
