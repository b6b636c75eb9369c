//! `Poolable` and `FromTemplate`, which the derive implements along with `Reset` and `Fresh`.

use super::reset::Reset;
use super::survey::Surveyor;
use super::visit::Visit;
use crate::handle::Handle;
use crate::handle::pool_type::Casters;
use crate::settings::Settings;

/// What the derive says about every type. These facts share one constant, because each constant
/// that the derive writes adds to the time of `cargo check`.
#[allow(missing_docs, missing_debug_implementations, reason = "hidden from users")]
pub struct Derived {
    /// The type's name, without its path or parameters, for checks and errors at compile time.
    pub name: &'static str,
    pub surveyor: Surveyor,
}

/// A type that a [`Pool`](crate::Pool) can hold.
///
/// Derive it, or implement [`Reset`] and [`Fresh`](crate::Fresh) and write
/// `impl Poolable for X {}`. A type with a hand-written impl gets its settings and hooks from a
/// [`PoolBuilder`](crate::PoolBuilder).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be kept in a pool",
    note = "put `#[derive(Poolable)]` on it"
)]
pub trait Poolable: Reset + Sized + 'static {
    // `with_pool` and `pool` use the process-wide pools in `global`, although `global` is built on
    // top of this module. The two methods are on this trait so that `Bullet::pool()` needs no
    // second import.

    /// Locks this type's process-wide pool, and runs `work` on it.
    ///
    /// The first use creates and prewarms the pool. The type must be `Send`. See
    /// [`global`](crate::global).
    ///
    /// ```
    /// # use pool_core::Poolable;
    /// #[derive(Poolable)]
    /// struct Spark {
    ///     heat: f32,
    /// }
    ///
    /// let spark = Spark::with_pool(|sparks| sparks.spawn(|spark| spark.heat = 900.0));
    /// assert_eq!(Spark::with_pool(|sparks| sparks[spark].heat), 900.0);
    /// ```
    ///
    /// # Panics
    ///
    /// In the same cases as [`pool`](Self::pool).
    #[cfg(feature = "std")]
    #[inline]
    #[track_caller]
    fn with_pool<R>(work: impl FnOnce(&mut crate::Pool<Self>) -> R) -> R
    where
        Self: crate::bounds::Registrable + crate::bounds::FitsSingleton,
    {
        work(&mut crate::PoolGuard::acquire())
    }

    /// Locks this type's process-wide pool until the guard drops.
    ///
    /// A temporary guard lasts to the end of its statement, so a second call in the same statement
    /// would panic. Call this once in each statement, or use [`with_pool`](Self::with_pool).
    ///
    /// # Panics
    ///
    /// If this thread already holds the pool, or if waiting for it would deadlock. It also panics
    /// if the type cannot create its own pool and none has been [inserted](crate::global::insert).
    /// Such a type is marked `#[pool(factory)]`, or has a hand-written impl and is not
    /// [`Fresh`](crate::Fresh).
    #[cfg(feature = "std")]
    #[inline]
    #[track_caller]
    fn pool() -> crate::PoolGuard<Self>
    where
        Self: crate::bounds::Registrable + crate::bounds::FitsSingleton,
    {
        crate::PoolGuard::acquire()
    }

    #[doc(hidden)]
    const __NAME: Option<&'static str> = None;

    #[doc(hidden)]
    const __IN_PLACE: bool = false;

    /// Whether any idle object can be reused for any prefab, whichever prefab it came from. The
    /// derive sets this for a `#[pool(prefab)]` type that needs no drop, if no value from one life
    /// survives a reset.
    #[doc(hidden)]
    const __ARE_IDLE_ALIKE: bool = false;

    #[doc(hidden)]
    const __DERIVED: Derived = Derived { name: "", surveyor: |_| {} };

    /// For each `#[pool(owns)]` field, the [`Derived::name`] of its children's type. The name is
    /// empty if the field's type does not say what they are.
    #[doc(hidden)]
    const __CHILD_TYPE_NAMES: &'static [&'static str] = &[];

    /// Builds the object with which an `in_place` pool fills a gap between live objects.
    #[doc(hidden)]
    const __FILLER: Option<fn() -> Self> = None;

    /// Whether the type can have children: it has a `#[pool(owns)]` field, directly or inside one
    /// of its fields.
    #[doc(hidden)]
    const __OWNS: bool = false;

    #[doc(hidden)]
    #[inline]
    fn __for_each_child(&self, _visit: Visit<'_>) {}

    /// The length of the longest collection among the object's own fields. The inspector checks it
    /// so that it does not print an object whose `Debug` would take too long. Nothing else needs
    /// the length, so it is 0 unless the type lists `Debug` in `#[pool(implements(..))]`.
    #[doc(hidden)]
    #[inline]
    fn __longest_list(&self) -> usize {
        0
    }

    #[doc(hidden)]
    const __CASTERS: Casters = &[];

    /// Whether a registry's snapshots skip this type's pool.
    #[doc(hidden)]
    const __TRANSIENT: bool = false;

    /// Whether the type has a `#[pool(transient)]` field, which `__copy_state` skips.
    #[doc(hidden)]
    const __HAS_TRANSIENT: bool = false;

    #[doc(hidden)]
    #[inline]
    fn __copy_state(&mut self, source: &Self)
    where
        Self: Clone,
    {
        self.clone_from(source);
    }

    #[doc(hidden)]
    #[inline]
    fn __blank_transient(&mut self) {}

    #[doc(hidden)]
    fn __settings(_settings: &mut Settings) {}

    /// Whether the type has a `#[pool(handle)]` field.
    #[doc(hidden)]
    const __KNOWS_HANDLE: bool = false;

    #[doc(hidden)]
    #[inline]
    fn __set_handle(&mut self, _handle: Handle<Self>) {}

    #[doc(hidden)]
    #[inline]
    fn __on_spawn(&mut self) {}

    #[doc(hidden)]
    #[inline]
    fn __on_release(&mut self) {}
}

/// A type whose pool can have [`Prefab`](crate::Prefab)s. `#[pool(prefab)]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be spawned from a prefab",
    note = "put `#[pool(prefab)]` and `#[derive(Clone)]` on it"
)]
pub trait FromTemplate: Poolable + Clone {
    /// Whether the type has a `keep` field.
    #[doc(hidden)]
    const __KEEPS: bool = false;

    /// Copies the template's value into every field except the `keep` and `#[pool(handle)]` fields.
    #[doc(hidden)]
    fn __copy_template(&mut self, template: &Self);

    /// Resets an object that will next be spawned from this template. If resetting a field would
    /// free memory that the next spawn needs, the field takes the template's value instead.
    #[doc(hidden)]
    #[inline]
    fn __reset_for_template(&mut self, _template: &Self) {
        self.__reset_at_release();
    }
}
