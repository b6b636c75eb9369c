//! The `discover` feature: the linker gathers a list of the types that derive `Poolable`, so that a
//! *host* (a registry or the global singleton) can register them all in one call. Generic types and
//! `#[pool(factory)]` types are not listed.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::{LocalRegistry, Registry};
use crate::handle::name::ShortName;
use crate::object::poolable::Poolable;
use crate::object::reset::Fresh;
use crate::object::survey::{Surveyor, check_defaults};

/// One derived type, and how to register it with each kind of host. Registering does nothing if
/// that host cannot hold the type.
#[doc(hidden)]
#[derive(Debug)]
pub struct Discovered {
    pub surveyor: Surveyor,
    pub name: fn() -> &'static str,
    pub in_local_registry: fn(&mut LocalRegistry),
    pub in_registry: fn(&mut Registry),
    pub in_singleton: fn(),
}

/// Registers `T` only if it meets a host's bounds. For a concrete `T`, `Probe::<T>::in_registry`
/// resolves to the inherent function if the bounds hold. Otherwise it resolves to the function of
/// [`Skip`], which does nothing.
#[doc(hidden)]
#[derive(Debug)]
pub struct Probe<T>(PhantomData<T>);

impl<T: Poolable + Fresh + Send + Sync> Probe<T> {
    pub fn in_registry(registry: &mut Registry) {
        registry.register::<T>();
    }
}

#[cfg(feature = "std")]
impl<T: Poolable + Fresh + Send> Probe<T> {
    pub fn in_singleton() {
        crate::global::guard::PoolGuard::<T>::register();
    }
}

#[doc(hidden)]
pub trait Skip {
    fn in_registry(_: &mut Registry) {}
    fn in_singleton() {}
}

impl<T> Skip for Probe<T> {}

/// Expands to the first block on the targets that `linkme` supports, and to the second on others.
macro_rules! by_target {
    ($supported:meta, { $($with:item)* } else { $($without:item)* }) => {
        $(#[cfg($supported)] $with)*
        $(#[cfg(not($supported))] $without)*
    };
}

by_target! {
    all(
        not(target_family = "wasm"),
        any(
            target_os = "linux", target_os = "android", target_os = "windows", target_os = "uefi",
            target_os = "macos", target_os = "ios", target_os = "tvos", target_os = "watchos",
            target_os = "visionos", target_os = "freebsd", target_os = "openbsd",
            target_os = "netbsd", target_os = "dragonfly", target_os = "illumos",
            target_os = "fuchsia", target_os = "psp", target_os = "none",
        )
    ),
    {
        #[doc(hidden)]
        #[linkme::distributed_slice]
        pub static POOL_CORE_TYPES: [Discovered];

        #[doc(hidden)]
        pub use crate::__pool_core_list_type as discoverable;
    } else {
        #[doc(hidden)]
        pub static POOL_CORE_TYPES: [Discovered; 0] = [];

        #[doc(hidden)]
        pub use crate::__pool_core_ignore as discoverable;
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __pool_core_list_type {
    ($type:ty) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::POOL_CORE_TYPES)]
        #[linkme(crate = $crate::__private::linkme)]
        static __POOL_CORE_TYPE: $crate::__private::Discovered = {
            use $crate::__private::Skip as _;
            $crate::__private::Discovered {
                surveyor: <$type as $crate::Poolable>::__DERIVED.surveyor,
                name: ::core::any::type_name::<$type>,
                in_local_registry: $crate::LocalRegistry::register::<$type>,
                in_registry: $crate::__private::Probe::<$type>::in_registry,
                in_singleton: $crate::__private::Probe::<$type>::in_singleton,
            }
        };
    };
}

/// The listed types whose pools can be built. They are sorted by name and then by module, because
/// the linker's order is arbitrary.
pub(crate) fn sorted_types() -> Vec<&'static Discovered> {
    // Skip a type whose `Default` gives a field a value that spawned objects would not start with
    // (`ConfigError::IgnoredDefault`). Creating its pool would panic, and a type that the program
    // never uses must not stop the program. If the type is used after all, that first use panics.
    let usable = POOL_CORE_TYPES.iter().filter(|found| check_defaults(found.surveyor).is_ok());
    let mut types: Vec<_> = usable.collect();
    types.sort_by_cached_key(|found| (ShortName((found.name)()).to_string(), (found.name)()));
    types
}

impl Registry {
    /// A registry with every derived type in the program [registered](Self::register), sorted by
    /// name. Needs the `discover` feature.
    ///
    /// It skips generic types, `#[pool(factory)]` types, types that are not `Send + Sync`, and
    /// types for which [`Pool::new`](crate::Pool::new) would panic. On a target that `linkme` does
    /// not support, such as WebAssembly, it finds nothing, and types are registered at first use.
    /// It may also miss the types of a dependency that the program's code never names, because the
    /// linker can leave that crate out.
    ///
    /// With some versions of Rust, the `lld` linker reports that `__start_linkme_POOL_CORE_TYPES`
    /// is undefined. If that happens, add `-C link-arg=-Wl,-z,nostart-stop-gc` to `RUSTFLAGS`.
    #[must_use]
    pub fn discover() -> Self {
        let mut registry = Self::new();
        sorted_types().iter().for_each(|found| (found.in_registry)(&mut registry));
        registry
    }
}

impl LocalRegistry {
    /// Like [`Registry::discover`], with the types that are not `Send + Sync` too.
    #[must_use]
    pub fn discover() -> Self {
        let mut registry = Self::new();
        sorted_types().iter().for_each(|found| (found.in_local_registry)(&mut registry));
        registry
    }
}
