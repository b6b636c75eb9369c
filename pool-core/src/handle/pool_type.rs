//! Values that identify a pooled type or its pool, for code that has no type parameter.

use core::any::{Any, TypeId};
use core::cmp::Ordering;
use core::fmt;

use super::name::PoolName;
use crate::object::survey::Surveyor;

/// One `Caster` for each trait that a type lists in `#[pool(implements(..))]`. A caster turns the
/// type's objects into trait objects of that trait.
pub type Casters = &'static [&'static (dyn Any + Sync)];

/// Describes a pooled type at run time.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "hidden from users")]
pub struct PoolType {
    pub(crate) id: TypeId,
    pub(crate) name: PoolName,
    /// The size of one object, in bytes.
    pub(crate) size: usize,
    pub(crate) is_transient: bool,
    /// Whether the type can have children, in a `#[pool(owns)]` field.
    pub(crate) owns: bool,
    pub(crate) is_in_place: bool,
    pub(crate) are_idle_alike: bool,
    /// Whether the type has a `#[pool(transient)]` field.
    pub(crate) has_transient: bool,
    pub(crate) casters: Casters,
    pub(crate) surveyor: Surveyor,
}

/// The bit that is set in the fingerprints of a transient type.
const TRANSIENT: u64 = 1 << 48;

impl PoolType {
    /// The two hashes of the pool's name by which a saved `AnyHandle` can refer to this type. The
    /// first is the one that is saved now. The second is the one that version 2 of the save format
    /// used. They differ only if the name contains a Rust lifetime, as `Cow<'_, str>` does.
    pub(crate) fn fingerprints(self) -> [u64; 2] {
        // The pool of a `#[pool(transient)]` type is never saved, so it may have the same name as a
        // pool that is. But an `AnyHandle` to one of its objects can still be saved. Without the
        // `TRANSIENT` bit, that handle could be taken for a handle of the other pool once it is
        // loaded. The bit also lets `PoolKey::is_transient` answer from the hash alone.
        let work_out = || {
            self.name.fingerprints().map(|it| if self.is_transient { it | TRANSIENT } else { it })
        };

        // Cache the result, because stripping the module paths from a name takes ten times as long
        // as a look-up in the cache.
        #[cfg(feature = "std")]
        {
            static KNOWN: crate::util::shared_type_map::SharedTypeMap<[u64; 2]> =
                crate::util::shared_type_map::SharedTypeMap::new();
            *KNOWN.get_or_insert_with(self.id, work_out)
        }
        #[cfg(not(feature = "std"))]
        work_out()
    }
}

/// Identifies a pool, either by its type or by the hash of its name.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "hidden from users")]
pub enum PoolKey {
    Type(fn() -> PoolType),
    /// The [fingerprint](PoolType::fingerprints) of the pool's type. An `AnyHandle` that was loaded
    /// from a save has this kind of key, because a function pointer cannot be saved.
    Name(u64),
}

impl PoolKey {
    #[inline]
    pub(crate) fn matches(self, pooled: PoolType) -> bool {
        match self {
            Self::Type(own) => own().id == pooled.id,
            Self::Name(fingerprint) => pooled.fingerprints().contains(&fingerprint),
        }
    }

    /// A cheap test for equality. It can return `false` for two keys that mean the same pool.
    #[inline]
    pub(crate) fn is_identical(self, other: Self) -> bool {
        match (self, other) {
            (Self::Type(own), Self::Type(other)) => core::ptr::fn_addr_eq(own, other),
            (Self::Name(own), Self::Name(other)) => own == other,
            _ => false,
        }
    }

    pub(crate) fn is_transient(self) -> bool {
        match self {
            Self::Type(pooled) => pooled().is_transient,
            Self::Name(fingerprint) => fingerprint & TRANSIENT != 0,
        }
    }

    pub(crate) fn fingerprint(self) -> u64 {
        match self {
            Self::Type(pooled) => pooled().fingerprints()[0],
            Self::Name(fingerprint) => fingerprint,
        }
    }
}

/// Shows the pool's name, or its fingerprint if the name is not known.
impl fmt::Display for PoolKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(pooled) => pooled().name.fmt(f),
            Self::Name(fingerprint) => write!(f, "#{fingerprint:x}"),
        }
    }
}

/// Orders pools by name. Stripping the module paths from a type's name is slow, so the key stores
/// the first 16 bytes of the pool's name. Those decide nearly every comparison.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "hidden from users")]
pub struct SortKey {
    start_of_name: [u8; 16],
    pub(crate) pooled: fn() -> PoolType,
}

impl SortKey {
    pub(crate) fn new(pooled: fn() -> PoolType) -> Self {
        let mut name = pooled().name.bytes();
        Self { start_of_name: core::array::from_fn(|_| name.next().unwrap_or(0)), pooled }
    }

    #[inline]
    pub(crate) fn pool(self) -> PoolKey {
        PoolKey::Type(self.pooled)
    }
}

impl Ord for SortKey {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|key| u128::from_be_bytes(key.start_of_name));
        own.cmp(&others).then_with(|| (self.pooled)().name.cmp(&(other.pooled)().name))
    }
}

impl PartialOrd for SortKey {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SortKey {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for SortKey {}
