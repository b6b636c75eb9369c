//! Guards that keep a pool consistent when user code panics, without catching the panic.

use core::mem;
use core::ops::{Deref, DerefMut};

/// Lends out `state`, and runs `clean_up` on it when the guard is dropped, whether normally or by a
/// panic.
pub(crate) struct ScopeGuard<'a, S: ?Sized, F: FnMut(&mut S)> {
    state: &'a mut S,
    clean_up: F,
}

/// A [`ScopeGuard`] that the caller must [disarm](ScopeGuard::disarm) on success. Its clean-up then
/// runs only on failure, which is usually a panic.
pub(crate) type OnUnwind<'a, S, F> = ScopeGuard<'a, S, F>;

impl<'a, S: ?Sized, F: FnMut(&mut S)> ScopeGuard<'a, S, F> {
    #[inline(always)]
    pub(crate) fn new(state: &'a mut S, clean_up: F) -> Self {
        Self { state, clean_up }
    }

    /// Ends the guard without running its clean-up.
    #[inline(always)]
    pub(crate) fn disarm(self) {
        mem::forget(self);
    }
}

impl<S: ?Sized, F: FnMut(&mut S)> Drop for ScopeGuard<'_, S, F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.clean_up)(self.state);
    }
}

impl<S: ?Sized, F: FnMut(&mut S)> Deref for ScopeGuard<'_, S, F> {
    type Target = S;

    #[inline(always)]
    fn deref(&self) -> &S {
        self.state
    }
}

impl<S: ?Sized, F: FnMut(&mut S)> DerefMut for ScopeGuard<'_, S, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut S {
        self.state
    }
}
