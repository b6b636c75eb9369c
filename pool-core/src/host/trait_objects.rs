//! Reaching the objects of a type-erased pool as trait objects, for the traits that their type
//! lists in `#[pool(implements(..))]`.

use core::any::Any;

use super::lending::AnyPool;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::object::poolable::Poolable;
use crate::pool::Pool;

/// Coerces a `T` to one trait object. The derive implements this, because only code that names a
/// trait can coerce to it.
#[diagnostic::on_unimplemented(
    message = "`{T}` does not implement this trait",
    label = "implement it for `{T}`, or remove it from `implements`"
)]
pub trait Upcast<T> {
    /// The trait object.
    type Dyn: ?Sized + 'static;

    /// Coerces the reference.
    fn upcast(object: &T) -> &Self::Dyn;
    /// Coerces the mutable reference.
    fn upcast_mut(object: &mut T) -> &mut Self::Dyn;
}

type Visit<'a, D> = &'a mut dyn FnMut(AnyHandle, &D);
type VisitMut<'a, D> = &'a mut dyn FnMut(AnyHandle, &mut D);

/// The functions that reach the objects of one pooled type as the trait object `D`. Each takes that
/// type's pool as a `dyn Any`.
#[expect(missing_debug_implementations, reason = "hidden from users")]
pub struct Caster<D: ?Sized> {
    get: fn(&dyn Any, Handle<()>) -> Option<&D>,
    get_mut: fn(&mut dyn Any, Handle<()>) -> Option<&mut D>,
    for_each: fn(&dyn Any, Visit<'_, D>),
    for_each_mut: fn(&mut dyn Any, VisitMut<'_, D>),
    /// Returns the length of the longest collection among the object's fields, so that the
    /// inspector can avoid printing a huge object. The function is in the caster, instead of in
    /// every pool, so that it is compiled only for types that list a trait.
    longest_list: fn(&dyn Any, Handle<()>) -> Option<usize>,
}

/// The caster from `T` to the trait object `U::Dyn`.
pub const fn caster<T: Poolable, U: Upcast<T>>() -> Caster<U::Dyn> {
    Caster {
        get: |pool, handle| pool.downcast_ref::<Pool<T>>()?.get(handle.cast()).map(U::upcast),
        get_mut: |pool, handle| {
            pool.downcast_mut::<Pool<T>>()?.get_mut(handle.cast()).map(U::upcast_mut)
        },
        for_each: |pool, visit| {
            let Some(pool) = pool.downcast_ref::<Pool<T>>() else { return };
            pool.iter().for_each(|(handle, object)| visit(handle.into(), U::upcast(object)));
        },
        for_each_mut: |pool, visit| {
            let Some(pool) = pool.downcast_mut::<Pool<T>>() else { return };
            pool.iter_mut()
                .for_each(|(handle, object)| visit(handle.into(), U::upcast_mut(object)));
        },
        longest_list: |pool, handle| {
            Some(pool.downcast_ref::<Pool<T>>()?.get(handle.cast())?.__longest_list())
        },
    }
}

impl<D: ?Sized + 'static> Caster<D> {
    /// The caster for the pool's type, if that type lists the trait `D`.
    #[inline]
    fn of(pool: &dyn AnyPool) -> Option<&'static Self> {
        pool.raw().pooled().casters.iter().find_map(|&caster| (caster as &dyn Any).downcast_ref())
    }
}

#[inline]
pub(crate) fn get<D: ?Sized + 'static>(pool: &dyn AnyPool, handle: Handle<()>) -> Option<&D> {
    (Caster::of(pool)?.get)(pool.as_any(), handle)
}

#[inline]
pub(crate) fn get_mut<D: ?Sized + 'static>(
    pool: &mut dyn AnyPool,
    handle: Handle<()>,
) -> Option<&mut D> {
    (Caster::of(pool)?.get_mut)(pool.as_any_mut(), handle)
}

pub(crate) fn longest_list<D: ?Sized + 'static>(pool: &dyn AnyPool, handle: Handle<()>) -> usize {
    Caster::<D>::of(pool).and_then(|it| (it.longest_list)(pool.as_any(), handle)).unwrap_or(0)
}

pub(crate) fn for_each<D: ?Sized + 'static>(pool: &dyn AnyPool, visit: Visit<'_, D>) {
    if let Some(caster) = Caster::of(pool) {
        (caster.for_each)(pool.as_any(), visit);
    }
}

pub(crate) fn for_each_mut<D: ?Sized + 'static>(pool: &mut dyn AnyPool, visit: VisitMut<'_, D>) {
    if let Some(caster) = Caster::of(pool) {
        (caster.for_each_mut)(pool.as_any_mut(), visit);
    }
}
