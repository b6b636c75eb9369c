//! "`Filed`, else `Deserialize`, else not at all", for a field of a `#[pool(from_file)]` type.

use core::marker::PhantomData;
use core::mem;

pub use core::result::Result;
use serde::de::DeserializeOwned;
pub use serde::de::Deserializer;

use crate::prefab::file::fields::{Filed, read_whole};
pub use crate::prefab::file::fields::{Given, Newborn, Place, Table, refuse};

#[doc(hidden)]
#[macro_export]
macro_rules! __pool_core_from_file {
    ($($item:tt)*) => { $($item)* };
}

pub struct Key<T>(PhantomData<T>);

impl<T: Filed> Key<T> {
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

impl<T: Filed> InPieces<'_, T> {
    pub fn __read<'de, D: Deserializer<'de>>(
        self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        self.0.read(value, place)
    }

    pub fn __merge(self, variant: &mut T, given: &Given) {
        self.0.merge(variant, given);
    }

    #[inline]
    pub fn __adopt(self, children: &mut Newborn<'_>) {
        self.0.adopt(children);
    }

    #[inline]
    pub fn __reset_unset(self, given: &Given) -> bool {
        self.0.reset_unset(given)
    }
}

pub struct Whole<'a, T>(&'a mut T);

impl<T> Whole<'_, T> {
    pub fn __merge(self, variant: &mut T, _: &Given) {
        mem::swap(self.0, variant);
    }

    #[inline]
    pub fn __adopt(self, _: &mut Newborn<'_>) {}

    #[inline]
    pub fn __reset_unset(self, _: &Given) -> bool {
        false
    }
}

impl<T: DeserializeOwned> Whole<'_, T> {
    pub fn __read<'de, D: Deserializer<'de>>(
        self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        read_whole(self.0, value, place)
    }
}

pub trait ElseUnreadable: Sized {
    fn __read<'de, D: Deserializer<'de>>(
        self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        refuse(value, place)
    }
}

impl<T> ElseUnreadable for Whole<'_, T> {}
