//! `Lease` and `OwnedLease`. They differ only in how they hold on to their recycler.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use core::ops::{Deref, DerefMut};

use super::lender::Lender;
use super::recycler::Recycler;
use crate::object::reset::Reset;

const HELD: &str = "a lease holds its object until it is dropped or detached";

/// A borrowed object, from [`lease`](super::lease) or [`Recycler::lease`]. It derefs to `T`.
///
/// When the lease is dropped, the object is reset and goes back to its recycler. If the thread is
/// panicking, the object is discarded instead.
#[must_use = "the object goes back when the lease drops"]
pub struct Lease<'a, T: Reset + Send + 'static> {
    object: Option<Box<T>>,
    home: &'a Lender,
}

/// Like a [`Lease`], but with no lifetime parameter. It comes from [`Recycler::lease_owned`].
#[must_use = "the object goes back when the lease drops"]
pub struct OwnedLease<T: Reset + Send + 'static> {
    object: Option<Box<T>>,
    home: Arc<Recycler<T>>,
}

impl<T: Reset + Send + 'static> Recycler<T> {
    /// Lends out an idle object, or a new one, until the lease drops. O(1).
    #[inline]
    pub fn lease(&self) -> Lease<'_, T> {
        Lease::new(self.take(), &self.lender)
    }

    /// Like [`lease`](Self::lease), but the lease keeps the recycler alive instead of borrowing it.
    #[inline]
    pub fn lease_owned(self: &Arc<Self>) -> OwnedLease<T> {
        OwnedLease::new(self.take(), Arc::clone(self))
    }
}

macro_rules! lease {
    ($name:ident $(<$life:lifetime>)?, |$home:ident: $home_type:ty| $lender:expr) => {
        impl<$($life,)? T: Reset + Send + 'static> $name<$($life,)? T> {
            #[inline]
            pub(super) fn new(object: Box<T>, home: $home_type) -> Self {
                Self { object: Some(object), home }
            }

            /// Takes the object for good, without resetting it. This is an associated function so
            /// that it cannot hide a method of `T`.
            #[must_use]
            pub fn detach(mut lease: Self) -> T {
                *lease.object.take().expect(HELD)
            }

            /// Drops the object instead of giving it back. Use it for an object that has grown too
            /// large.
            pub fn discard(mut lease: Self) {
                lease.object = None;
            }
        }

        impl<$($life,)? T: Reset + Send + 'static> Drop for $name<$($life,)? T> {
            #[inline(always)]
            fn drop(&mut self) {
                if let Some(object) = self.object.take() {
                    let $home = &self.home;
                    $lender.give_back(object);
                }
            }
        }

        impl<$($life,)? T: Reset + Send + 'static> Deref for $name<$($life,)? T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.object.as_ref().expect(HELD)
            }
        }

        impl<$($life,)? T: Reset + Send + 'static> DerefMut for $name<$($life,)? T> {
            #[inline]
            fn deref_mut(&mut self) -> &mut T {
                self.object.as_mut().expect(HELD)
            }
        }

        impl<$($life,)? T: Reset + Send + fmt::Debug + 'static> fmt::Debug for $name<$($life,)? T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }
    };
}

lease!(Lease<'a>, |lender: &'a Lender| lender);
lease!(OwnedLease, |recycler: Arc<Recycler<T>>| recycler.lender);
