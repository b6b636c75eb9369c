//! The [probes](super::probe) with which `#[derive(Host)]` finds the pools among a struct's fields.

use core::any::TypeId;
use core::marker::PhantomData;
use core::mem;

use super::probe::Field;
use crate::host::lending::{PoolMut, PoolRef};
use crate::object::poolable::Poolable;
use crate::pool::Pool;

/// How a host reaches a field of type `F`. It holds `None` unless the field is a pool. Its contents
/// are known at compile time, so an optimised build reaches the field directly.
pub struct HostField<F: ?Sized>(Option<PoolField<F>>);

struct PoolField<F: ?Sized> {
    pooled: TypeId,
    borrow: fn(&F) -> PoolRef<'_>,
    borrow_mut: fn(&mut F) -> PoolMut<'_>,
}

impl<T> Field<Pool<T>> {
    pub const __IS_POOL: bool = true;

    /// The bound is on the method so that a `T` that is not `Poolable` is a compile error. With the
    /// bound on the impl, the compiler would pick the fallback and silently ignore the field.
    #[inline(always)]
    pub fn __in_host() -> HostField<Pool<T>>
    where
        T: Poolable,
    {
        HostField(Some(PoolField {
            pooled: TypeId::of::<T>(),
            borrow: |pool| PoolRef::new(pool),
            borrow_mut: |pool| PoolMut::new(pool),
        }))
    }
}

/// The fallback for a field that is not a pool.
pub trait ElseNoPool<F: ?Sized> {
    const __IS_POOL: bool = false;

    #[inline(always)]
    fn __in_host() -> HostField<F> {
        HostField(None)
    }
}

impl<F: ?Sized> ElseNoPool<F> for Field<F> {}

impl<F: ?Sized> HostField<F> {
    /// Whether this field is the pool of the type `wanted`. If it is the pool of another type, this
    /// adds one to `index`. So if `index` starts at zero and this is called on each field until it
    /// returns `true`, `index` ends as the wanted pool's index among the pools.
    #[inline(always)]
    pub fn holds(self, wanted: TypeId, index: &mut usize) -> bool {
        let Some(pool) = self.0 else { return false };
        *index += usize::from(pool.pooled != wanted);
        pool.pooled == wanted
    }

    /// Lends the `field` if it is a pool and `to_skip` is zero. If it is a pool, this also
    /// subtracts one from `to_skip`. So calling this on each field in turn lends the pool whose
    /// index is the first value of `to_skip`.
    #[inline(always)]
    pub fn lend<'a>(self, field: &'a F, to_skip: &mut usize) -> Option<PoolRef<'a>> {
        Some((self.unless_skipped(to_skip)?.borrow)(field))
    }

    #[inline(always)]
    pub fn lend_mut<'a>(self, field: &'a mut F, to_skip: &mut usize) -> Option<PoolMut<'a>> {
        Some((self.unless_skipped(to_skip)?.borrow_mut)(field))
    }

    #[inline(always)]
    fn unless_skipped(self, to_skip: &mut usize) -> Option<PoolField<F>> {
        let pool = self.0?;
        (mem::replace(to_skip, to_skip.wrapping_sub(1)) == 0).then_some(pool)
    }

    /// Panics with the `message` if both fields are pools of one type. Only fields with generic
    /// types need this run-time check, since `Pair` checks the others at compile time.
    #[inline(always)]
    #[track_caller]
    pub fn must_differ_from<G: ?Sized>(self, other: HostField<G>, message: &str) {
        if let (Some(own), Some(other)) = (self.0, other.0) {
            assert!(own.pooled != other.pooled, "{message}");
        }
    }
}

#[inline(always)]
pub const fn count_pools(is_pool: &[bool]) -> usize {
    let (mut count, mut rest) = (0, is_pool);
    while let [first, later @ ..] = rest {
        (count, rest) = (count + *first as usize, later);
    }
    count
}

/// The probe for whether two fields are pools of one type.
pub struct Pair<A: ?Sized, B: ?Sized>(PhantomData<A>, PhantomData<B>);

impl<T> Pair<Pool<T>, Pool<T>> {
    pub const __IS_SAME_POOL: bool = true;
}

/// The fallback for any other two fields.
pub trait ElseNotSamePool {
    const __IS_SAME_POOL: bool = false;
}

impl<A: ?Sized, B: ?Sized> ElseNotSamePool for Pair<A, B> {}
