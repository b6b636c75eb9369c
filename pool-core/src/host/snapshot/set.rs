//! The traits that let a type, or nested tuples of types, name the pools in a snapshot.

use core::any::{Any, TypeId};

use super::part::{AnyPart, Part};
use crate::host::creation::{Creates, Registrable};
use crate::object::poolable::Poolable;
use crate::util::tuples::{for_each_set, in_member};

/// The pools in a [`RegistrySnapshot`](crate::RegistrySnapshot): a poolable type that is `Clone`,
/// or a tuple of up to twelve such sets. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be in a registry's snapshot",
    label = "each type in the set must be `Poolable` and `Clone`",
    note = "write a tuple of up to twelve types, or of such tuples, as in `snapshot::<(Ship, Turret)>()`"
)]
pub trait SnapshotSet: 'static {
    #[doc(hidden)]
    type Parts: Clone;

    /// The number of types in the set, including those in nested tuples. The `index` of `part` and
    /// `part_mut` numbers those types from 0, left to right.
    #[doc(hidden)]
    const LEN: usize;

    #[doc(hidden)]
    fn unused() -> Self::Parts;

    #[doc(hidden)]
    fn part(parts: &Self::Parts, index: usize) -> &dyn AnyPart;

    #[doc(hidden)]
    fn part_mut(parts: &mut Self::Parts, index: usize) -> &mut dyn AnyPart;

    /// Moves the snapshot of each type in the set from `source` into `parts`. A type for which
    /// `source` has no snapshot is left with none.
    #[doc(hidden)]
    fn fill(parts: &mut Self::Parts, source: &mut dyn PartSource);
}

/// Holds the parts from which `SnapshotSet::fill` fills a new snapshot. A `Migration` implements
/// it, to hand over the pools that it has converted or left unchanged.
pub trait PartSource {
    /// The `Part` of the pooled type with this id.
    fn part_mut(&mut self, pooled: TypeId) -> Option<&mut dyn Any>;
}

/// A [`SnapshotSet`] whose pools `H` can hold, where `H` is a registry's type or
/// [`Singleton`](crate::bounds::Singleton).
pub trait RestoreSet<H>: SnapshotSet {
    #[doc(hidden)]
    fn create_pools(host: &mut H);
}

impl<T: Poolable + Registrable + Clone> SnapshotSet for T {
    type Parts = Part<T>;

    const LEN: usize = 1;

    fn unused() -> Part<T> {
        Part::unused()
    }

    fn part(part: &Part<T>, _: usize) -> &dyn AnyPart {
        part
    }

    fn part_mut(part: &mut Part<T>, _: usize) -> &mut dyn AnyPart {
        part
    }

    fn fill(part: &mut Part<T>, source: &mut dyn PartSource) {
        let old = source.part_mut(TypeId::of::<T>()).and_then(|it| it.downcast_mut::<Part<T>>());
        part.snapshot = old.and_then(|old| old.snapshot.take());
    }
}

impl<T: Poolable + Registrable + Clone, H: Creates<T>> RestoreSet<H> for T {
    fn create_pools(host: &mut H) {
        if !T::__TRANSIENT {
            host.create_if_possible();
        }
    }
}

macro_rules! snapshot_set {
    ($($set:ident $field:tt),*) => {
        impl<$($set: SnapshotSet),*> SnapshotSet for ($($set,)*) {
            type Parts = ($($set::Parts,)*);

            const LEN: usize = 0 $(+ $set::LEN)*;

            fn unused() -> Self::Parts {
                ($($set::unused(),)*)
            }

            fn part(parts: &Self::Parts, index: usize) -> &dyn AnyPart {
                in_member!(index, $($set => $set::part(&parts.$field, index)),*)
            }

            fn part_mut(parts: &mut Self::Parts, index: usize) -> &mut dyn AnyPart {
                in_member!(index, $($set => $set::part_mut(&mut parts.$field, index)),*)
            }

            fn fill(parts: &mut Self::Parts, source: &mut dyn PartSource) {
                $($set::fill(&mut parts.$field, source);)*
            }
        }

        impl<AnyHost, $($set: RestoreSet<AnyHost>),*> RestoreSet<AnyHost> for ($($set,)*) {
            fn create_pools(host: &mut AnyHost) {
                $($set::create_pools(host);)*
            }
        }
    };
}

for_each_set!(snapshot_set, up to 12);
