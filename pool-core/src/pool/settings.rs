//! Reading and changing a running pool's settings, and tracing where its objects were spawned.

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
        self.erased_out_of_line().apply_settings();
    }

    /// Changes the settings that `config` names. O(slots).
    ///
    /// - No objects are built. To build them, call [`prewarm_to`](Self::prewarm_to) or a registry's
    ///   `prewarm` method.
    /// - The `prewarm` setting is lowered to fit the new limits, unless `config` names it.
    /// - A lower `max_live` evicts the oldest objects if `when_full` is `RecycleOldest`. A lower
    ///   `max_idle` drops idle objects.
    /// - Only a `RecycleOldest` pool records the order of its spawns. So if `config` switches to
    ///   `RecycleOldest`, the first objects in iteration order count as the oldest.
    /// - A new `lifetime` applies only to later spawns.
    ///
    /// # Errors
    ///
    /// If the settings would contradict each other, or a number is beyond what a pool can hold.
    /// Also if `config` sets `prewarm` above zero for a pool that has no factory, or if the pool
    /// rejects spawns when full and has more live objects than the new `max_live`. The pool is
    /// unchanged.
    pub fn configure(&mut self, config: &PoolConfig) -> Result<(), ConfigError> {
        self.erased_out_of_line().configure(config, Base::Current)
    }
}

/// # Tracing
///
/// A registry's [`leaks`](crate::RegistryOf::leaks) has an example.
impl<T: Poolable> Pool<T> {
    /// Starts or stops recording the source line that spawns each object. Stopping discards all the
    /// records.
    ///
    /// Tracing does not affect handles, order, saves or checksums. While it is on, it costs a
    /// function call for each spawn and 32 bytes for each slot. While it is off, it costs nothing.
    pub fn trace(&mut self, is_on: bool) {
        self.erased_out_of_line().set_tracing(is_on);
    }

    /// Where and when a live object was spawned. O(1).
    ///
    /// An object has no origin if it was spawned before [tracing](Self::trace) began, or if a
    /// restore brought it back. An object that stays live through a rollback keeps its origin, and
    /// its age goes back to what it was at the snapshot.
    #[must_use]
    pub fn origin(&self, handle: Handle<T>) -> Option<Origin> {
        self.erased().origin(handle.cast())
    }
}
