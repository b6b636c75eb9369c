//! Tuples of types, which name several pools at once in calls such as `tick_except` and `pools`.

use core::any::{TypeId, type_name};

use crate::handle::name::ShortName;
use crate::object::poolable::Poolable;
use crate::util::tuples::for_each_set;

pub trait Sealed {
    fn contains(pooled: TypeId) -> bool;
}

/// A tuple of one to eight poolable types, for [`tick_except`](crate::RegistryOf::tick_except). It
/// is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of pools",
    note = "write a tuple of one to eight poolable types, as in `tick_except::<(Bullet,)>(dt)`"
)]
pub trait TypeSet: Sealed {}

macro_rules! type_set {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Poolable),*> Sealed for ($($type,)*) {
            fn contains(pooled: TypeId) -> bool {
                [$(TypeId::of::<$type>()),*].contains(&pooled)
            }
        }

        impl<$($type: Poolable),*> TypeSet for ($($type,)*) {}
    };
}

for_each_set!(type_set, up to 8);

/// Describes one type of a tuple, for [`forbid_repeats`].
#[inline]
pub(crate) fn member<T: 'static>() -> (TypeId, &'static str) {
    (TypeId::of::<T>(), type_name::<T>())
}

/// Panics if the tuple that was given to `pools` has a type twice, since one pool cannot be
/// borrowed mutably twice.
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
