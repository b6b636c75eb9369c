//! What a pooled type is: how it starts, how it is reset, and what it owns.

pub(crate) mod arrays;
mod owns;
mod poolable;
mod reset;
mod std_types;

pub use self::owns::Owns;
pub use self::poolable::{Casters, FromTemplate, Poolable};
pub use self::reset::{Fresh, Reset};
