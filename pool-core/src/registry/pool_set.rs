//! Borrowing several pools at once.

use core::any::TypeId;

use super::RegistryOf;
use super::storage::{FitsIn, Kind};
use crate::host::creation::Registrable;
use crate::host::type_set::{Sealed, forbid_repeats, member};
use crate::pool::Pool;
use crate::util::tuples::for_each_set;

/// A tuple of one to eight poolable types, for [`RegistryOf::pools`]. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of pools",
    note = "write a tuple of one to eight poolable types, as in `pools::<(Bullet, Enemy)>()`"
)]
pub trait PoolSet<K: Kind>: Sealed {
    /// A tuple with a `&mut Pool` for each type.
    type Pools<'a>;

    #[doc(hidden)]
    #[track_caller]
    fn borrow_from(registry: &mut RegistryOf<K>) -> Self::Pools<'_>;
}

macro_rules! pool_set {
    ($($type:ident $index:tt),*) => {
        impl<K: Kind, $($type: Registrable + FitsIn<K>),*> PoolSet<K> for ($($type,)*) {
            type Pools<'a> = ($(&'a mut Pool<$type>,)*);

            #[inline]
            #[expect(non_snake_case, reason = "each pool is named after its type")]
            fn borrow_from(registry: &mut RegistryOf<K>) -> Self::Pools<'_> {
                forbid_repeats(&[$(member::<$type>()),*]);
                $(registry.bucket_or_create::<$type>();)*
                let pools = registry.pools.get_disjoint_mut([$(TypeId::of::<$type>()),*]);
                let [$($type),*] = pools.expect("the types differ, and each has a pool");
                ($($type.typed_mut(),)*)
            }
        }
    };
}

for_each_set!(pool_set, up to 8);

/// # Several pools
impl<K: Kind> RegistryOf<K> {
    /// Borrows up to eight pools at once, as in `pools::<(Bullet, Enemy)>()`.
    ///
    /// # Panics
    ///
    /// If a type is repeated, or is a `#[pool(factory)]` type whose pool has not been inserted.
    #[inline]
    #[track_caller]
    pub fn pools<S: PoolSet<K>>(&mut self) -> S::Pools<'_> {
        S::borrow_from(self)
    }
}
