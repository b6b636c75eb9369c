//! What `pool-inspect` can reach.

pub(crate) mod view;

use alloc::vec::Vec;
use core::time::Duration;

use self::view::PoolView;
use crate::bounds::Kind;
use crate::holders::all_pools::{ReadPools, leaks};
use crate::host::{Host, Hosted};
use crate::{Leak, RegistryOf};

/// What `pool-inspect` can show: a registry of either kind, or any [`Host`]. Its methods are hidden and
/// may change, so implement `Host` instead.
#[diagnostic::on_unimplemented(
    message = "the inspector cannot show a `{Self}`",
    note = "give it a `Registry`, a `LocalRegistry` or a `pool_core::host::Host`"
)]
pub trait Inspectable {
    #[doc(hidden)]
    fn __for_each(&self, visit: &mut dyn FnMut(PoolView<'_>));
    #[doc(hidden)]
    fn __leaks(&self, older_than: Duration) -> Vec<Leak>;
    #[doc(hidden)]
    fn __trace(&mut self, is_on: bool);
}

macro_rules! inspectable {
    ([$($params:tt)*] $holder:ty, |$own:ident| $pools:expr, $trace:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($params)*> Inspectable for $holder {
            fn __for_each(&self, visit: &mut dyn FnMut(PoolView<'_>)) {
                let $own = self;
                ReadPools::for_each($pools, &mut |pool| visit(PoolView(pool)));
            }

            fn __leaks(&self, older_than: Duration) -> Vec<Leak> {
                let $own = self;
                leaks::find($pools, older_than)
            }

            fn __trace(&mut self, is_on: bool) {
                $trace(self, is_on);
            }
        }
    };
}

inspectable!([K: Kind] RegistryOf<K>, |registry| registry, Self::trace);
inspectable!([H: Host + ?Sized] H, |host| &Hosted(host), Self::trace);
#[cfg(feature = "std")]
inspectable!([] crate::bounds::Singleton, |singleton| singleton, |_, is_on| crate::global::trace(is_on));
