//! One trait over many pools.

use super::RegistryOf;
use super::storage::Kind;
use crate::handle::any::AnyHandle;
use crate::host::all_pools::ReadPools;
use crate::host::trait_objects;

/// # Traits
///
/// `D` is a trait object, such as `dyn Draw`. These find the types that list its trait in
/// `#[pool(implements(..))]`: that very trait, and not one that builds on it. None allocates.
///
/// ```
/// # use pool_core::{Poolable, Registry};
/// trait Damageable {
///     fn damage(&mut self, points: u32);
/// }
///
/// #[derive(Poolable)]
/// #[pool(implements(Damageable))]
/// struct Wall { cracks: u32 }
///
/// impl Damageable for Wall {
///     fn damage(&mut self, points: u32) {
///         self.cracks += points;
///     }
/// }
///
/// let mut pools = Registry::new();
/// let wall = pools.spawn::<Wall>(|_| {});
/// pools.get_dyn_mut::<dyn Damageable>(wall.into()).unwrap().damage(2);
/// pools.for_each_dyn_mut::<dyn Damageable>(|_, target| target.damage(1));
/// assert_eq!(pools[wall].cracks, 3);
/// ```
impl<K: Kind> RegistryOf<K> {
    /// The object, if it is live and its type lists the trait. O(1).
    #[inline]
    #[must_use]
    pub fn get_dyn<D: ?Sized + 'static>(&self, handle: AnyHandle) -> Option<&D> {
        trait_objects::get(self.pools.at(self.bucket_of(handle.pool)?)?.any(), handle.untyped)
    }

    /// Like [`get_dyn`](Self::get_dyn), mutably.
    #[inline]
    #[must_use]
    pub fn get_dyn_mut<D: ?Sized + 'static>(&mut self, handle: AnyHandle) -> Option<&mut D> {
        trait_objects::get_mut(
            self.pools.at_mut(self.bucket_of(handle.pool)?)?.any_mut(),
            handle.untyped,
        )
    }

    /// Visits every live object whose type lists the trait: the pools in the order of their names, and
    /// each in the order of [`iter`](Self::iter). O(pools + objects).
    pub fn for_each_dyn<D: ?Sized + 'static>(&self, mut visit: impl FnMut(AnyHandle, &D)) {
        for key in (0..).map_while(|index| self.directory.with_traits(index)) {
            self.read_pool(key, |pool| trait_objects::for_each(pool, &mut visit));
        }
    }

    /// Like [`for_each_dyn`](Self::for_each_dyn), mutably.
    pub fn for_each_dyn_mut<D: ?Sized + 'static>(
        &mut self,
        mut visit: impl FnMut(AnyHandle, &mut D),
    ) {
        for key in (0..).map_while(|index| self.directory.with_traits(index)) {
            if let Some(pool) = self.directory.type_of(key).and_then(|id| self.pools.get_mut(id)) {
                trait_objects::for_each_mut(pool.any_mut(), &mut visit);
            }
        }
    }
}
