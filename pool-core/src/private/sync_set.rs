//! The `SyncSet` trait of the `pool-sync` crate. The trait has one impl for `Poolable` types and
//! others for tuples. It must be defined here, because in any other crate the compiler could not
//! rule out a `Poolable` tuple, and would reject those impls as overlapping.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::host::creation::Registrable;
use crate::object::poolable::Poolable;
use crate::util::tuples::for_each_set;

/// The pools to sync: a poolable type that is `Clone`, `Serialize`, `Deserialize`, `Send` and
/// `Sync`, or a tuple of up to twelve such sets. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of types that can be synced",
    label = "each type must be `Poolable`, `Clone`, `Serialize`, `Deserialize`, `Send` and `Sync`",
    note = "write a tuple of up to twelve types, or of such tuples, as in `Server::<(Ship, Bullet)>`"
)]
pub trait SyncSet: 'static {
    /// Visits the types from left to right. `next` is the index to give the first type, and it goes
    /// up by one for each type visited.
    #[doc(hidden)]
    fn for_each<V: Visitor>(next: &mut usize, visitor: &mut V) -> Result<(), V::Error>;
}

/// One type of a set.
pub trait Member:
    Poolable + Registrable + Clone + Serialize + DeserializeOwned + Send + Sync
{
}

impl<T: Poolable + Registrable + Clone + Serialize + DeserializeOwned + Send + Sync> Member for T {}

/// Work that is done for each type of a set. This is a trait because a closure cannot be generic
/// over the type.
pub trait Visitor {
    type Error;

    fn visit<T: Member>(&mut self, index: usize) -> Result<(), Self::Error>;
}

impl<T: Poolable + Member> SyncSet for T {
    fn for_each<V: Visitor>(next: &mut usize, visitor: &mut V) -> Result<(), V::Error> {
        *next += 1;
        visitor.visit::<T>(*next - 1)
    }
}

macro_rules! sync_set {
    ($($set:ident $field:tt),*) => {
        impl<$($set: SyncSet),*> SyncSet for ($($set,)*) {
            fn for_each<V: Visitor>(next: &mut usize, visitor: &mut V) -> Result<(), V::Error> {
                $($set::for_each(next, visitor)?;)*
                Ok(())
            }
        }
    };
}

for_each_set!(sync_set, up to 12);
