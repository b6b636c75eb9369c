//! Reading a running pool's settings, and changing them.

use core::time::Duration;

use super::Pool;
use super::raw::trace::Origin;
use crate::config::PoolConfig;
use crate::error::ConfigError;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::settings::{Base, WhenFull};

/// # Settings
impl<T: Poolable> Pool<T> {
    /// The most objects that can be live at once, if that is set.
    #[must_use]
    pub fn max_live(&self) -> Option<usize> {
        self.raw.settings.max_live
    }

    /// The most idle objects that are kept, if that is set.
    #[must_use]
    pub fn max_idle(&self) -> Option<usize> {
        self.raw.settings.max_idle
    }

    /// What a spawn does at `max_live`.
    #[must_use]
    pub fn when_full(&self) -> WhenFull {
        self.raw.settings.when_full
    }

    /// How long after its spawn an object is released, if that is set.
    #[must_use]
    pub fn lifetime(&self) -> Option<Duration> {
        self.raw.settings.lifetime
    }

    /// Sets the lifetime of later spawns. Live objects keep their deadlines.
    pub fn set_lifetime(&mut self, lifetime: Option<Duration>) {
        self.raw.settings.lifetime = lifetime;
        self.erased_mut().apply_settings();
    }

    /// Changes the settings that `config` names. O(slots).
    ///
    /// - It builds nothing: [`prewarm_to`](Self::prewarm_to) and a registry's `prewarm` do. A `prewarm`
    ///   that `config` does not name gives way to a lower limit.
    /// - A lower `max_live` evicts the oldest objects of a pool that recycles, and a lower `max_idle`
    ///   drops idle ones.
    /// - In a pool that only now starts to recycle, the first objects in a walk count as the oldest.
    /// - A `lifetime` is for later spawns.
    ///
    /// # Errors
    ///
    /// If the settings would contradict each other, if a number is beyond what a pool can hold, or if
    /// a pool that rejects has more live objects than the new `max_live`. Nothing changes.
    pub fn configure(&mut self, config: &PoolConfig) -> Result<(), ConfigError> {
        self.erased_mut().configure(config, Base::Current)
    }
}

//~ Finding the line that began a life.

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
