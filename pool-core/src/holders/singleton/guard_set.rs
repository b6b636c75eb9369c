//! Locking several pools at once, without ever deadlocking.

use core::panic::Location;
use core::ptr;

use super::FitsSingleton;
use super::instance::Instance;
use super::pool_lock::{Locked, PoolLock};
use super::this_thread::Site;
use crate::PoolGuard;
use crate::holders::all_pools::creation::{Prewarm, Registrable};
use crate::holders::all_pools::type_set::{Sealed, forbid_repeats, member};
use crate::util::for_each_set;

/// A tuple of one to eight poolable types, for [`global::pools`](crate::global::pools). It is sealed.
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

/// Waits for one lock and tries the rest; if one is busy, lets all go and waits for that one.
///
/// A fixed order alone is not enough, since a hook on another thread takes a second pool in
/// whatever order it likes.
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
    /// Whether the lock is ours now.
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
