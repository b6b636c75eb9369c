//! How generated code finds out which traits a field's type implements.
//!
//! A derive sees only how a type is spelled. To act on its traits, generated code names an item
//! that exists twice: once as an inherent item of [`Field`] with a bound, and once in a *fallback*
//! trait that `Field` always implements. The compiler picks the inherent item when its bound holds,
//! and the fallback otherwise. Each such pair is called a *probe*.
//!
//! ```text
//! impl<T: Reset> Field<T> { fn __reset(field: &mut T) { .. } }    // picked for a `Vec<u8>`
//! trait ElseAssign<T>     { fn __reset(field: &mut T) { .. } }    // picked for a `Vec3`
//! ```
//!
//! A probe sees only what the compiler can prove where it is written. For a type parameter, that is
//! the parameter's bounds, which is why the derive adds bounds for generic fields.
//!
//! The items' names begin with `__`, because a user's trait with an item of the same name would
//! make the call ambiguous.

use core::marker::PhantomData;

/// Carries the probes for a field of type `T`.
pub struct Field<T: ?Sized>(PhantomData<T>);
