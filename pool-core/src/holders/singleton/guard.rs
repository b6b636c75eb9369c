//! A locked pool of the singleton.

use core::fmt;
use core::ops::{Deref, DerefMut};
use core::panic::Location;

use super::FitsSingleton;
use super::instance::Instance;
use super::pool_lock::Locked;
use crate::handle::ShortName;
use crate::holders::all_pools::creation::{Prewarm, Registrable, needs_inserting};
use crate::{Handle, Iter, Pool};

const FILLED: &str = "a guard is made only for a lock that has a pool";

/// A type's process-wide [`Pool`], locked until this drops. It derefs to the pool.
///
/// It comes from [`Poolable::pool`](crate::Poolable::pool) or
/// [`global::pools`](crate::global::pools), and stays on its thread.
#[must_use = "the pool is unlocked when the guard drops"]
pub struct PoolGuard<T: 'static>(Locked<T>);

impl<T: Registrable + FitsSingleton> PoolGuard<T> {
    #[inline]
    #[track_caller]
    pub(crate) fn acquire() -> Self {
        let instance = Instance::current();
        Self::new(instance, instance.lock_of().lock(Location::caller()), Prewarm::Now)
    }

    #[track_caller]
    pub(crate) fn register() {
        let instance = Instance::current();
        drop(Self::new(
            instance,
            instance.lock_of().lock(Location::caller()),
            Prewarm::WhenLoading,
        ));
    }

    #[inline]
    #[track_caller]
    pub(super) fn new(instance: &Instance, locked: Locked<T>, prewarm: Prewarm) -> Self {
        if locked.pool.is_some() { Self(locked) } else { Self::create(instance, locked, prewarm) }
    }

    #[cold]
    #[track_caller]
    fn create(instance: &Instance, mut locked: Locked<T>, prewarm: Prewarm) -> Self {
        let Some(pool) = prewarm.create(None) else {
            needs_inserting(ShortName::of::<T>(), "global::insert")
        };
        instance.install(&mut locked, pool);
        Self(locked)
    }
}

impl<T> Deref for PoolGuard<T> {
    type Target = Pool<T>;

    #[inline]
    fn deref(&self) -> &Pool<T> {
        self.0.pool.as_ref().expect(FILLED)
    }
}

impl<T> DerefMut for PoolGuard<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Pool<T> {
        self.0.pool.as_mut().expect(FILLED)
    }
}

/// Lets a `for` loop take `&guard`, as it takes `&pool`.
impl<'a, T> IntoIterator for &'a PoolGuard<T> {
    type Item = (Handle<T>, &'a T);
    type IntoIter = Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<T> fmt::Debug for PoolGuard<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Pool::fmt(self, f)
    }
}
