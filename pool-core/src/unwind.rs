//! Cleaning up after a panic in user code, without catching it.

/// Runs `work` on `state`. If it panics, `mend` runs on the way out.
#[inline(always)]
pub(crate) fn guarded<S>(state: &mut S, work: impl FnOnce(&mut S), mend: impl FnOnce(&mut S)) {
    struct Guard<'a, S, F: FnOnce(&mut S)> {
        state: &'a mut S,
        mend: Option<F>,
    }

    impl<S, F: FnOnce(&mut S)> Drop for Guard<'_, S, F> {
        #[inline(always)]
        fn drop(&mut self) {
            if let Some(mend) = self.mend.take() {
                mend(self.state);
            }
        }
    }

    let mut guard = Guard { state, mend: Some(mend) };
    work(guard.state);
    guard.mend = None;
}
