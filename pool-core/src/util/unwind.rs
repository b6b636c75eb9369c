//! Cleaning up after a panic in user code, without catching it.

use core::ops::{Deref, DerefMut};

/// Lends out `state`, and runs `mend` on it if it is dropped before it is disarmed.
pub(crate) struct OnUnwind<'a, S, F: FnOnce(&mut S)> {
    state: &'a mut S,
    mend: Option<F>,
}

impl<'a, S, F: FnOnce(&mut S)> OnUnwind<'a, S, F> {
    #[inline(always)]
    pub(crate) fn new(state: &'a mut S, mend: F) -> Self {
        Self { state, mend: Some(mend) }
    }

    #[inline(always)]
    pub(crate) fn disarm(mut self) {
        self.mend = None;
    }
}

impl<S, F: FnOnce(&mut S)> Drop for OnUnwind<'_, S, F> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(mend) = self.mend.take() {
            mend(self.state);
        }
    }
}

impl<S, F: FnOnce(&mut S)> Deref for OnUnwind<'_, S, F> {
    type Target = S;

    #[inline(always)]
    fn deref(&self) -> &S {
        self.state
    }
}

impl<S, F: FnOnce(&mut S)> DerefMut for OnUnwind<'_, S, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut S {
        self.state
    }
}
