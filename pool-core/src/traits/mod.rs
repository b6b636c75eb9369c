//! What a pooled type is: how it starts, how it is reset, and what it owns.

pub(crate) mod arrays;
mod owns;
mod poolable;
mod reset;
mod std_types;
pub(crate) mod survey;
mod testing;

pub use self::owns::Owns;
#[cfg(feature = "std")]
pub(crate) use self::owns::in_handle_order;
pub use self::poolable::{Casters, FromTemplate, Poolable};
pub use self::reset::{Fresh, Reset};
pub use self::survey::RebuiltField;
pub use self::testing::assert_recycles;
