//! Cleaning up after a panic in user code, without catching it.

use core::mem;
use core::ops::{Deref, DerefMut};

/// Lends out `state`, and runs `mend` on it if it is dropped before it is disarmed.
pub(crate) struct OnUnwind<'a, S: ?Sized, F: FnMut(&mut S)> {
    state: &'a mut S,
    mend: F,
}

impl<'a, S: ?Sized, F: FnMut(&mut S)> OnUnwind<'a, S, F> {
    #[inline(always)]
    pub(crate) fn new(state: &'a mut S, mend: F) -> Self {
        Self { state, mend }
    }

    #[inline(always)]
    pub(crate) fn disarm(self) {
        mem::forget(self);
    }
}

impl<S: ?Sized, F: FnMut(&mut S)> Drop for OnUnwind<'_, S, F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.mend)(self.state);
    }
}

impl<S: ?Sized, F: FnMut(&mut S)> Deref for OnUnwind<'_, S, F> {
    type Target = S;

    #[inline(always)]
    fn deref(&self) -> &S {
        self.state
    }
}

impl<S: ?Sized, F: FnMut(&mut S)> DerefMut for OnUnwind<'_, S, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut S {
        self.state
    }
}
