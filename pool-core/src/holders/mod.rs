//! What holds one pool of each type. Each lends its pools to the calls in [`all_pools`].

pub(crate) mod all_pools;
#[cfg(feature = "discover")]
pub(crate) mod discover;
pub(crate) mod registry;
#[cfg(feature = "std")]
pub(crate) mod singleton;
