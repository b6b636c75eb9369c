//! Copying a value into the buffers that another already has, for snapshots and prefabs.
//!
//! `clone_from` is meant for this, but a derived one replaces the whole value, as does a tuple's,
//! and a hash collection's reallocates whenever the two capacities differ. None of them knows to pass
//! a `transient` field by.
//!
//! So each field has a [`Copier`](copier::Copier), which mirrors its type. That of a
//! `Vec<(Part, Vec3)>` is "each item, as a tuple: the first by [`Refill`], the second by `clone_from`".

mod choice;
mod copier;
mod either;
mod keys;
mod leaves;
mod lists;
mod maps;
mod tuples;
mod wrappers;

pub use self::choice::*;
pub use self::copier::{Enclosing, NewParts, Refill};
pub use self::either::{ElseFirstSide, ElseSecondSide};
