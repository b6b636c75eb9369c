//! What a pooled type is: how it starts, how it is reset, and what it owns.

mod describe;
pub(crate) mod owns;
pub(crate) mod poolable;
pub(crate) mod reset;
pub(crate) mod std_types;
pub(crate) mod survey;
pub(crate) mod testing;
