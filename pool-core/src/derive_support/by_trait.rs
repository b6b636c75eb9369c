//! "`Reset`, else assign" and "`Fresh`, else `Default`", chosen by what a field's type implements.
//!
//! An inherent method whose bounds hold wins over a trait's method of the same name. Each choice
//! here is such a pair. For a field of type `T`, the derive writes
//! `Field::<T>::__reset(&mut self.field).__finish()`, and the compiler picks:
//!
//! | `T` | is | `__reset` | `__finish` |
//! |---|---|---|---|
//! | `Vec<u8>` | `Reset` | inherent: clears it, and gives `Done` | `Done`'s: nothing is left to do |
//! | `Vec3` | only `Default` | `ElseAssign`'s: gives `NeedsValue` | `ElseDefault`'s: assigns the default |
//! | `[Vec3; 64]` | neither | the same | `ElseDefault`'s for arrays: assigns each element |
//!
//! It works only where the type is concrete, which is why a field that mentions a parameter gets a
//! bound instead. The names begin with `__` because a user's trait with a method of the same name
//! would make the call ambiguous.
//!
//! Building and resetting both end in the same `__finish`, so that a type with neither trait gives
//! the same error twice, which rustc shows once.

use alloc::boxed::Box;
use core::marker::PhantomData;

use crate::traits::arrays::{array_of, boxed_array_of};
use crate::{Fresh, Reset};

/// The first choice: whether a field of type `T` can be reset in place.
pub struct Field<T>(PhantomData<T>);

impl<T: Reset> Field<T> {
    #[inline]
    pub fn __build() -> NeedsValue<T, ResetIfDefault> {
        NeedsValue(ResetIfDefault, PhantomData)
    }

    #[inline]
    pub fn __reset(field: &mut T) -> Done {
        field.reset();
        Done
    }
}

impl<T> Field<T> {
    /// For `keep` and `with`, which never call `Reset`.
    #[inline]
    pub fn __build_untouched() -> NeedsValue<T, Untouched> {
        NeedsValue(Untouched, PhantomData)
    }
}

pub trait ElseAssign<T> {
    #[inline]
    fn __build() -> NeedsValue<T, Untouched> {
        Field::__build_untouched()
    }

    #[inline]
    fn __reset(field: &mut T) -> NeedsValue<T, &mut T> {
        NeedsValue(field, PhantomData)
    }
}

impl<T> ElseAssign<T> for Field<T> {}

pub struct Done;

impl Done {
    #[inline]
    pub fn __finish(self) {}
}

/// The second choice: where the starting value for `U` comes from.
pub struct NeedsValue<T, U>(U, PhantomData<T>);

impl<T: Fresh, U: Use<T>> NeedsValue<T, U> {
    #[inline]
    pub fn __finish(mut self) -> U::Output {
        self.0.fresh(T::fresh)
    }
}

/// `Needed` is the type that must be `Default`: the field's, or that of an array's elements.
pub trait ElseDefault<Needed, Output> {
    fn __finish(self) -> Output
    where
        Needed: HasStartingValue;
}

/// It is on a reference, so that the compiler tries the arrays first.
impl<T, U: Use<T>> ElseDefault<T, U::Output> for &mut NeedsValue<T, U> {
    #[inline]
    fn __finish(self) -> U::Output
    where
        T: HasStartingValue,
    {
        self.0.defaulted(T::starting_value)
    }
}

/// `Default` itself stops at 32 elements.
macro_rules! arrays {
    ($($array:ty = $build:ident),*) => {$(
        impl<E: Default, const N: usize, U: Use<$array>> ElseDefault<E, U::Output> for NeedsValue<$array, U> {
            #[inline]
            fn __finish(mut self) -> U::Output {
                self.0.defaulted_in_parts(|| $build(E::default), |array| array.fill_with(E::default))
            }
        }
    )*};
}

arrays!([E; N] = array_of, Box<[E; N]> = boxed_array_of);

#[diagnostic::on_unimplemented(
    message = "this field needs a starting value, and `{Self}` has none",
    label = "it is neither `Fresh` nor `Default`",
    note = "give it a value with `#[reset(VALUE)]`, or with `#[reset(keep = VALUE)]` to keep it from life to life",
    note = "or put `#[derive(Reset)]` or `#[derive(Default)]` on its type, or wrap it in an `Option`",
    note = "if it comes from outside, as a texture does, mark it `#[reset(keep)]` and its owner `#[pool(factory)]`"
)]
pub trait HasStartingValue {
    fn starting_value() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> HasStartingValue for T {
    #[inline]
    fn starting_value() -> Self {
        T::default()
    }
}

/// What is done with a starting value. It comes as a function, so that a large one is built in place.
pub trait Use<T> {
    type Output;

    fn fresh(&mut self, build: impl FnOnce() -> T) -> Self::Output;

    #[inline]
    fn defaulted(&mut self, build: impl FnOnce() -> T) -> Self::Output {
        self.fresh(build)
    }

    #[inline]
    fn defaulted_in_parts(
        &mut self,
        build: impl FnOnce() -> T,
        _assign: impl FnOnce(&mut T),
    ) -> Self::Output {
        self.defaulted(build)
    }
}

pub struct Untouched;

impl<T> Use<T> for Untouched {
    type Output = T;

    #[inline]
    fn fresh(&mut self, build: impl FnOnce() -> T) -> T {
        build()
    }
}

/// A first life must start like the later ones, whatever `Default` returns.
pub struct ResetIfDefault;

impl<T: Reset> Use<T> for ResetIfDefault {
    type Output = T;

    #[inline]
    fn fresh(&mut self, build: impl FnOnce() -> T) -> T {
        build()
    }

    #[inline]
    fn defaulted(&mut self, build: impl FnOnce() -> T) -> T {
        let mut value = build();
        value.reset();
        value
    }
}

impl<T> Use<T> for &mut T {
    type Output = ();

    #[inline]
    fn fresh(&mut self, build: impl FnOnce() -> T) {
        **self = build();
    }

    #[inline]
    fn defaulted_in_parts(&mut self, _build: impl FnOnce() -> T, assign: impl FnOnce(&mut T)) {
        assign(self);
    }
}
