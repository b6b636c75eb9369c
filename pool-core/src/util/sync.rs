//! Functions that lock a mutex and ignore poisoning. That is fine because a panic in user code
//! leaves the locked data consistent. This crate either makes the data consistent before it calls
//! user code, or sets up a guard that repairs the data during unwinding.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
pub(crate) fn try_lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    match mutex.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}
