//! The probes that choose how a field of a `#[pool(from_file)]` type is read.
//!
//! A field whose type is `FromFile`, such as another `from_file` struct, is read piece by piece, so
//! a file can set some of the fields inside it and leave the rest. Any other field is read whole
//! through `Deserialize`. If a field's type has neither trait, a file cannot set the field.
//! `probe.rs` explains probes.

use core::marker::PhantomData;
use core::mem;

use serde::de::DeserializeOwned;

use crate::files::prefabs::fields::FromFile;

pub use core::result::Result;
pub use serde::de::Deserializer;

pub use crate::files::prefabs::fields::{PendingChildren, Table};
pub use crate::files::prefabs::keys_set::KeysSet;
pub use crate::files::prefabs::problem::KeyPath;
pub use crate::files::prefabs::whole::{read_whole, refuse};

#[doc(hidden)]
#[macro_export]
macro_rules! __pool_core_from_file {
    ($($item:tt)*) => { $($item)* };
}

pub struct Key<T>(PhantomData<T>);

impl<T: FromFile> Key<T> {
    #[inline]
    pub fn __of(field: &mut T) -> InPieces<'_, T> {
        InPieces(field)
    }
}

pub trait ElseWhole<T> {
    #[inline]
    fn __of(field: &mut T) -> Whole<'_, T> {
        Whole(field)
    }
}

impl<T> ElseWhole<T> for Key<T> {}

pub struct InPieces<'a, T>(&'a mut T);

impl<T: FromFile> InPieces<'_, T> {
    pub fn __read<'de, D: Deserializer<'de>>(
        self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        self.0.read(value, path)
    }

    pub fn __merge(self, variant: &mut T, keys_set: &KeysSet) {
        self.0.merge(variant, keys_set);
    }

    #[inline]
    pub fn __adopt(self, children: &mut PendingChildren<'_>) {
        self.0.adopt(children);
    }

    #[inline]
    pub fn __reset_unset(self, keys_set: &KeysSet) -> bool {
        self.0.reset_unset(keys_set)
    }
}

pub struct Whole<'a, T>(&'a mut T);

impl<T> Whole<'_, T> {
    pub fn __merge(self, variant: &mut T, _: &KeysSet) {
        mem::swap(self.0, variant);
    }

    #[inline]
    pub fn __adopt(self, _: &mut PendingChildren<'_>) {}

    #[inline]
    pub fn __reset_unset(self, _: &KeysSet) -> bool {
        false
    }
}

impl<T: DeserializeOwned> Whole<'_, T> {
    pub fn __read<'de, D: Deserializer<'de>>(
        self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        read_whole(self.0, value, path, |value| T::deserialize(value))
    }
}

pub trait ElseUnreadable: Sized {
    fn __read<'de, D: Deserializer<'de>>(
        self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        refuse(value, path)
    }
}

impl<T> ElseUnreadable for Whole<'_, T> {}
