//! Small tools that know nothing of pools.

pub(crate) mod const_panic;
pub(crate) mod counter;
pub(crate) mod guard;
pub(crate) mod list;
pub(crate) mod queue;
pub(crate) mod seconds;
#[cfg(feature = "std")]
pub(crate) mod shared_type_map;
#[cfg(feature = "std")]
pub(crate) mod sync;
pub(crate) mod tuples;
pub(crate) mod type_map;
pub(crate) mod vec;
#[cfg(feature = "serde")]
pub(crate) mod wary_vec;
