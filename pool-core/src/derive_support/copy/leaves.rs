//! The types that hold nothing which needs a copier of its own.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::string::String;
use core::ffi::CStr;
use core::time::Duration;
#[cfg(feature = "std")]
use std::ffi::{OsStr, OsString};
#[cfg(feature = "std")]
use std::path::{Path, PathBuf};

use super::copier::{NewParts, Refill};
use crate::{AnyHandle, Handle};

/// Types whose own `clone_from` is the best that can be done.
macro_rules! by_clone_from {
    ($([$($params:tt)*] $type:ty);* $(;)?) => {$(
        #[doc(hidden)]
        impl<$($params)*> Refill for $type {
            #[inline]
            fn refill(&mut self, source: &Self, _: NewParts) {
                self.clone_from(source);
            }
        }
    )*};
}

by_clone_from! {
    [] u8; [] u16; [] u32; [] u64; [] u128; [] usize; [] i8; [] i16; [] i32; [] i64; [] i128; [] isize;
    [] f32; [] f64; [] bool; [] char; [] (); [] Duration; [] &str; [] AnyHandle;
    [T] Handle<T>; [] Cow<'_, str>; [] Cow<'_, CStr>;
}

#[cfg(feature = "std")]
by_clone_from!([] PathBuf; [] OsString; [] Cow<'_, Path>; [] Cow<'_, OsStr>);

/// Its own `clone_from` is not inlined, and a snapshot would make that call for every object.
impl Refill for String {
    #[inline]
    fn refill(&mut self, source: &Self, _: NewParts) {
        self.clear();
        self.push_str(source);
    }
}

/// Text with no spare capacity, which is best left alone while it is right.
macro_rules! fixed_texts {
    ($($type:ty $(=> $spelling:ident)?),*) => {$(impl Refill for $type {
        #[inline]
        fn refill(&mut self, source: &Self, _: NewParts) {
            if self$(.$spelling())? != source$(.$spelling())? {
                self.clone_from(source);
            }
        }

        #[inline]
        fn reset_frees() -> bool {
            true
        }
    })*};
}

fixed_texts!(Box<str>, CString, Box<CStr>);

// Paths that are equal can be spelled differently.
#[cfg(feature = "std")]
fixed_texts!(Box<OsStr>, Box<Path> => as_os_str);
