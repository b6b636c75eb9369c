//! Borrowing several pools at once.

use core::any::{TypeId, type_name};

use super::RegistryOf;
use crate::bounds::{FitsIn, Kind, Registrable};
use crate::type_name::ShortName;
use crate::{Pool, Poolable};

pub trait Sealed {
    fn contains(pooled: TypeId) -> bool;
}

/// A tuple of one to eight poolable types, for [`RegistryOf::tick_except`]. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of pools",
    note = "write a tuple of one to eight poolable types, as in `tick_except::<(Bullet,)>(dt)`"
)]
pub trait TypeSet: Sealed {}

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

/// Calls `$each!(A a, B b, ..)` for every size of set.
macro_rules! for_each_set {
    ($each:ident) => {
        $each!(A a);
        $each!(A a, B b);
        $each!(A a, B b, C c);
        $each!(A a, B b, C c, D d);
        $each!(A a, B b, C c, D d, E e);
        $each!(A a, B b, C c, D d, E e, F f);
        $each!(A a, B b, C c, D d, E e, F f, G g);
        $each!(A a, B b, C c, D d, E e, F f, G g, H h);
    };
}
#[cfg(feature = "std")]
pub(crate) use for_each_set;

macro_rules! pool_set {
    ($($type:ident $pool:ident),*) => {
        impl<$($type: Poolable),*> Sealed for ($($type,)*) {
            fn contains(pooled: TypeId) -> bool {
                [$(TypeId::of::<$type>()),*].contains(&pooled)
            }
        }

        impl<$($type: Poolable),*> TypeSet for ($($type,)*) {}

        impl<K: Kind, $($type: Registrable + FitsIn<K>),*> PoolSet<K> for ($($type,)*) {
            type Pools<'a> = ($(&'a mut Pool<$type>,)*);

            #[inline]
            fn borrow_from(registry: &mut RegistryOf<K>) -> Self::Pools<'_> {
                forbid_repeats(&[$(member::<$type>()),*]);
                $(registry.pool::<$type>();)*
                let pools = registry.pools.get_disjoint_mut([$(TypeId::of::<$type>()),*]);
                let [$($pool),*] = pools.expect("the types differ, and each has a pool");
                ($($pool.typed_mut(),)*)
            }
        }
    };
}

for_each_set!(pool_set);

#[inline]
pub(crate) fn member<T: 'static>() -> (TypeId, &'static str) {
    (TypeId::of::<T>(), type_name::<T>())
}

#[inline]
#[track_caller]
pub(crate) fn forbid_repeats(members: &[(TypeId, &'static str)]) {
    for (index, &(id, name)) in members.iter().enumerate() {
        assert!(
            members[..index].iter().all(|&(earlier, _)| earlier != id),
            "`pools` was asked for the pool of `{}` twice; name it once, and reach two of its \
             objects with `get_disjoint_mut`",
            ShortName(name)
        );
    }
}
