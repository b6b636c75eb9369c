//! Small tools that know nothing of pools.

mod capacity;
mod counter;
pub(crate) mod disjoint;
mod list;
mod queue;
mod seconds;
#[cfg(feature = "std")]
pub(crate) mod sync;
mod tuples;
mod type_map;
mod unwind;
#[cfg(feature = "serde")]
mod wary_vec;

pub(crate) use self::capacity::{Reserved, reserve_total};
pub(crate) use self::counter::Counter;
pub(crate) use self::list::{Links, List, Node};
pub(crate) use self::queue::Queue;
pub(crate) use self::seconds::{as_written, step_of};
pub(crate) use self::tuples::{for_each_set, for_each_tuple, in_member};
pub(crate) use self::type_map::OrderedTypeMap;
#[cfg(feature = "std")]
pub(crate) use self::type_map::SharedTypeMap;
pub(crate) use self::unwind::OnUnwind;
#[cfg(feature = "serde")]
pub(crate) use self::wary_vec::WaryVec;
