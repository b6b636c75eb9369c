//! What a pooled type is: how it starts, how it is reset, and what it owns.
//!
//! In these files, a *life* is one use of an object, from its spawn to its release. A *part* is a
//! value with a derived `Reset` that a pooled object holds in a field. A *child* is another pooled
//! object that is released together with its *owner*.

mod describe;
pub(crate) mod owns;
pub(crate) mod poolable;
pub(crate) mod reset;
pub(crate) mod std_types;
pub(crate) mod survey;
pub(crate) mod testing;
pub(crate) mod visit;
