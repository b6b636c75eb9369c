//! `PoolGuard`, a locked pool of the singleton, and `GuardSet`, which locks several pools at once
//! without deadlocking.

use core::ops::{Deref, DerefMut};
use core::panic::Location;
use core::{fmt, ptr};

use super::instance::Instance;
use super::lock::{FitsSingleton, Locked, PoolLock};
use super::this_thread::Site;
use crate::handle::Handle;
use crate::handle::name::ShortName;
use crate::host::creation::{Prewarm, Registrable, needs_inserting};
use crate::host::type_set::{Sealed, forbid_repeats, member};
use crate::pool::Pool;
use crate::pool::iter::Iter;
use crate::util::tuples::for_each_set;

const FILLED: &str = "a guard is made only for a lock that has a pool";

/// A type's process-wide [`Pool`], which stays locked until this guard is dropped. The guard derefs
/// to the pool.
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

/// A tuple of one to eight poolable types, for [`global::pools`](crate::global::pools). It is
/// sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of pools",
    note = "write a tuple of one to eight poolable types, as in `pools::<(Bullet, Enemy)>()`"
)]
pub trait GuardSet: Sealed {
    /// A tuple with a [`PoolGuard`] for each type.
    type Guards;

    #[doc(hidden)]
    #[track_caller]
    fn lock_all() -> Self::Guards;
}

macro_rules! guard_set {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Registrable + FitsSingleton),*> GuardSet for ($($type,)*) {
            type Guards = ($(PoolGuard<$type>,)*);

            fn lock_all() -> Self::Guards {
                forbid_repeats(&[$(member::<$type>()),*]);
                let instance = Instance::current();
                let mut claims = ($(Claim { lock: instance.lock_of::<$type>(), locked: None },)*);
                take_all(&mut [$(&mut claims.$index),*], Location::caller());
                ($(PoolGuard::new(instance, claims.$index.locked.expect("all are taken"), Prewarm::Now),)*)
            }
        }
    };
}

for_each_set!(guard_set, up to 8);

/// Takes all the locks. It blocks on one lock, and then tries the others without blocking. If one
/// of those is busy, it unlocks every lock that it holds, and starts again by blocking on the busy
/// one.
///
/// Taking the locks in a fixed order would not prevent a deadlock, because a hook on another thread
/// cannot keep to that order. It runs with its own pool already locked, and may then lock any other
/// pool.
#[track_caller]
fn take_all(claims: &mut [&mut dyn AnyClaim], site: Site) {
    claims.sort_unstable_by_key(|claim| claim.rank());
    let mut awaited = 0;
    loop {
        claims[awaited].wait(site);
        let Some(busy) = claims.iter_mut().position(|claim| !claim.try_take(site)) else { return };
        claims.iter_mut().for_each(|claim| claim.let_go());
        awaited = busy;
    }
}

struct Claim<T: 'static> {
    lock: &'static PoolLock<T>,
    locked: Option<Locked<T>>,
}

trait AnyClaim {
    fn rank(&self) -> usize;
    #[track_caller]
    fn wait(&mut self, site: Site);
    /// Takes the lock if it is free. Returns whether this claim now holds it.
    fn try_take(&mut self, site: Site) -> bool;
    fn let_go(&mut self);
}

impl<T> AnyClaim for Claim<T> {
    fn rank(&self) -> usize {
        ptr::from_ref(self.lock).addr()
    }

    fn wait(&mut self, site: Site) {
        self.locked = Some(self.lock.lock(site));
    }

    fn try_take(&mut self, site: Site) -> bool {
        self.locked = self.locked.take().or_else(|| self.lock.try_lock(site));
        self.locked.is_some()
    }

    fn let_go(&mut self) {
        self.locked = None;
    }
}
