//! Building and resetting a field that has no `#[reset]` attribute.
//!
//! The derive writes a chain of three [probes](super::probe). Each one either does the work or
//! passes the field on to the next:
//!
//! ```text
//! Field::<T>::__reset(&mut self.field).__or_clear(|it| it.clear()).__finish()
//! ```
//!
//! | `T` | `__reset` | `__or_clear` | `__finish` |
//! |---|---|---|---|
//! | `Vec<u8>`, which is `Reset` | resets it | | |
//! | `SmallVec<[u8; 4]>`, a [`Collection`] | passes | calls its own `clear` | |
//! | `Vec3`, which is only `Default` | passes | passes | assigns the default |
//! | `[Vec3; 64]`, which is not even `Default` | passes | passes | assigns each element |
//!
//! Similar chains do two other [`Job`]s, and the first call picks the job. A chain that starts with
//! `__note_if_rebuilt` tells a survey (see `object/survey.rs`) whether each release drops the field
//! and builds it again. One that starts with `__build` builds the field's first value, and has no
//! `__or_clear`. Every job ends in the same `__finish`, so a type that has no starting value causes
//! the same error each time, and rustc shows that error once.

use alloc::boxed::Box;
use alloc::rc::Rc;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use core::any::TypeId;
use core::marker::PhantomData;
use core::mem;
use core::ops::{Deref, DerefMut};

use super::probe::Field;
use crate::object::reset::{Fresh, Reset};
use crate::object::std_types::{array_of, boxed_array_of};
use crate::object::survey::FieldSurvey;

impl<T: Reset> Field<T> {
    #[inline]
    pub fn __build() -> Pending<T, BuildAndReset> {
        Pending::new(BuildAndReset)
    }

    #[inline]
    pub fn __reset(field: &mut T) -> Done {
        field.__reset_at_release();
        Done
    }

    pub fn __note_if_rebuilt(_: FieldSurvey<'_>) -> Done {
        Done
    }
}

impl<T> Field<T> {
    /// Starts the chain that builds a `#[reset(keep)]` or `#[reset(with = ..)]` field. Unlike
    /// `__build`, it never calls `Reset` on the new value, because a release does not call it on
    /// such a field either.
    #[inline]
    pub fn __build_untouched() -> Pending<T, Build> {
        Pending::new(Build)
    }
}

/// The fallback for a type that is not `Reset`.
pub trait ElseAssign<T> {
    #[inline]
    fn __build() -> Pending<T, Build> {
        Pending::new(Build)
    }

    #[inline]
    fn __reset(field: &mut T) -> Pending<T, Assign<'_, T>> {
        Pending::new(Assign(field))
    }

    fn __note_if_rebuilt(survey: FieldSurvey<'_>) -> Pending<T, FieldSurvey<'_>> {
        Pending::new(survey)
    }
}

impl<T> ElseAssign<T> for Field<T> {}

/// What a call in the chain returns once the job is done. The later calls do nothing on it.
pub struct Done;

impl Done {
    #[inline]
    pub fn __or_clear(self, _: fn(Self)) -> Self {
        self
    }

    /// This method is never called. It lets the closure `|it| it.clear()` compile when the field is
    /// `Reset` or is not a collection. In both cases the closure's argument is a `Done`.
    pub fn clear(self) {}

    #[inline]
    pub fn __finish(self) {}
}

/// What a call in the chain returns while the job `J` has yet to be done on a `T`.
pub struct Pending<T, J>(J, PhantomData<T>);

impl<T, J> Pending<T, J> {
    #[inline]
    fn new(job: J) -> Self {
        Self(job, PhantomData)
    }
}

/// The traits by which another crate's collection is recognised, without a dependency on that
/// crate.
pub trait Collection:
    Default + IntoIterator + FromIterator<Self::Item> + Extend<Self::Item>
{
}

impl<T: Default + IntoIterator + FromIterator<T::Item> + Extend<T::Item>> Collection for T {}

/// The probe for a collection that wraps another, as Bevy's `EntityHashMap` does. Such a wrapper
/// may have no `clear` of its own, and reach the inner collection's through `DerefMut`.
impl<T: Collection + DerefMut<Target: Collection>, J: Job<T>> Pending<T, J> {
    #[inline]
    pub fn __or_clear<R>(mut self, clear: impl FnOnce(&mut ThroughDeref<'_, T>) -> R) -> Done {
        // The inner collection's `clear` would miss any other field of the wrapper. So `clear` is
        // called only if the sizes are equal, which shows that the wrapper holds nothing else.
        let is_only_a_wrapper = size_of::<T>() == size_of::<T::Target>();
        self.0.clear_if(is_only_a_wrapper, |field| drop(clear(&mut ThroughDeref(field))));
        Done
    }
}

/// Derefs to a `T`, so that `it.clear()` finds the `clear` of `T` or else that of `T::Target`. With
/// a plain `&mut T`, the compiler would pick the fallback in [`ElseNoClear`] before it looked at
/// `T::Target`.
pub struct ThroughDeref<'a, T>(&'a mut T);

impl<T> Deref for ThroughDeref<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for ThroughDeref<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

/// The fallback for a collection that wraps no other.
pub trait ElseOwnClear<T> {
    fn __or_clear<R: 'static>(self, clear: impl FnOnce(&mut T) -> R) -> Done;
}

impl<T: Collection, J: Job<T>> ElseOwnClear<T> for Pending<T, J> {
    #[inline]
    fn __or_clear<R: 'static>(mut self, clear: impl FnOnce(&mut T) -> R) -> Done {
        let has_clear = TypeId::of::<R>() != TypeId::of::<NoClear>();
        self.0.clear_if(has_clear, |field| drop(clear(field)));
        Done
    }
}

/// What `it.clear()` returns for a collection that has no such method.
pub struct NoClear;

/// The fallback `clear`. It takes `&&mut T`, so the compiler tries it after every
/// `clear(&mut self)`, even one from a trait.
pub trait ElseNoClear {
    fn clear(&self) -> NoClear {
        NoClear
    }
}

impl<T: Collection> ElseNoClear for &mut T {}

/// The fallback for a type that is not a `Collection`, which passes the job on to `__finish`. It
/// takes `&mut self`, so the compiler tries it after the `__or_clear` methods that take `self`.
pub trait ElseNoCollection<T, J> {
    fn __or_clear(&mut self, _: fn(Done)) -> Pending<T, &mut J>;
}

impl<T, J> ElseNoCollection<T, J> for Pending<T, J> {
    #[inline]
    fn __or_clear(&mut self, _: fn(Done)) -> Pending<T, &mut J> {
        Pending::new(&mut self.0)
    }
}

impl<T: Fresh, J: Job<T>> Pending<T, J> {
    #[inline]
    pub fn __finish(mut self) -> J::Output {
        self.0.with_fresh(T::fresh)
    }
}

/// The fallback for a type that is not `Fresh`. `Needed` is the type that must be `Default`. For an
/// array, a boxed array, an `Rc` or an `Arc`, it is the type inside. Otherwise it is the field's
/// type.
pub trait ElseDefault<Needed, Output> {
    fn __finish(self) -> Output
    where
        Needed: HasStartingValue;
}

/// This impl is on a reference, so that the compiler tries the impls below first.
impl<T, J: Job<T>> ElseDefault<T, J::Output> for &mut Pending<T, J> {
    #[inline]
    fn __finish(self) -> J::Output
    where
        T: HasStartingValue,
    {
        self.0.with_default(T::starting_value)
    }
}

/// Implements `ElseDefault` for arrays and pointers that hold values of `E`. A reset assigns a
/// default to each `E` in place, except that a shared `Rc` or `Arc` is replaced.
macro_rules! defaults_in_place {
    ($([$($params:tt)*] $type:ty = $build:expr, |$field:ident| $assign:expr;)*) => {$(
        impl<E: Default, J: Job<$type>, $($params)*> ElseDefault<E, J::Output> for Pending<$type, J> {
            #[inline]
            fn __finish(mut self) -> J::Output {
                self.0.with_default_inside::<E>(|| $build, |$field| $assign)
            }
        }
    )*};
}

// Arrays are listed here because an array of more than 32 elements does not implement `Default`.
defaults_in_place! {
    [const N: usize] [E; N] = array_of(E::default), |array| array.fill_with(E::default);
    [const N: usize] Box<[E; N]> = boxed_array_of(E::default), |array| array.fill_with(E::default);
    [] Rc<E> = Rc::default(), |shared| match Rc::get_mut(shared) {
        Some(value) => *value = E::default(),
        None => *shared = Rc::default(),
    };
}

#[cfg(target_has_atomic = "ptr")]
defaults_in_place! {
    [] Arc<E> = Arc::default(), |shared| match Arc::get_mut(shared) {
        Some(value) => *value = E::default(),
        None => *shared = Arc::default(),
    };
}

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

/// What a chain does once it knows where a field's starting value comes from.
///
/// The value is passed as a function that builds it, so that a large value is built at its
/// destination and not copied there.
pub trait Job<T> {
    type Output;

    fn with_fresh(&mut self, build: impl FnOnce() -> T) -> Self::Output;

    #[inline]
    fn with_default(&mut self, build: impl FnOnce() -> T) -> Self::Output {
        self.with_fresh(build)
    }

    /// Does the job for an array or pointer that holds values of type `E`. `build` makes a whole
    /// new `T`. `assign` gives each `E` in an existing `T` its default, and keeps the `T`'s
    /// allocation unless that is shared.
    #[inline]
    fn with_default_inside<E>(
        &mut self,
        build: impl FnOnce() -> T,
        _assign: impl FnOnce(&mut T),
    ) -> Self::Output {
        self.with_default(build)
    }

    /// Does the job for a collection. `can_clear` says whether the `clear` closure can be used to
    /// empty it. If not, the collection is treated like any other `Default` type.
    #[inline]
    fn clear_if(&mut self, can_clear: bool, _clear: impl FnOnce(&mut T))
    where
        T: Collection,
    {
        if !can_clear {
            self.with_default(T::default);
        }
    }
}

/// The job of building a field's first value.
pub struct Build;

impl<T> Job<T> for Build {
    type Output = T;

    #[inline]
    fn with_fresh(&mut self, build: impl FnOnce() -> T) -> T {
        build()
    }
}

/// Like [`Build`], for a `Reset` type. If the value comes from `Default` and not from `Fresh`, this
/// resets it once, so that the first life starts like the later ones.
pub struct BuildAndReset;

impl<T: Reset> Job<T> for BuildAndReset {
    type Output = T;

    #[inline]
    fn with_fresh(&mut self, build: impl FnOnce() -> T) -> T {
        build()
    }

    #[inline]
    fn with_default(&mut self, build: impl FnOnce() -> T) -> T {
        let mut value = build();
        value.reset();
        value
    }
}

/// The job of giving this field its starting value again.
pub struct Assign<'a, T>(&'a mut T);

impl<T> Job<T> for Assign<'_, T> {
    type Output = ();

    #[inline]
    fn with_fresh(&mut self, build: impl FnOnce() -> T) {
        *self.0 = build();
    }

    #[inline]
    fn with_default_inside<E>(&mut self, _: impl FnOnce() -> T, assign: impl FnOnce(&mut T)) {
        assign(self.0);
    }

    #[inline]
    fn clear_if(&mut self, can_clear: bool, clear: impl FnOnce(&mut T))
    where
        T: Collection,
    {
        // A type that needs no drop, such as a set of flags, has no memory to keep.
        if can_clear && mem::needs_drop::<T>() {
            clear(self.0);
            // If the type's default is not empty, this puts the default's items back.
            self.0.extend(T::default());
        } else {
            *self.0 = T::default();
        }
    }
}

/// The job of telling a survey whether each release rebuilds the field. The field counts as rebuilt
/// if [`Assign`] would drop a value that may own memory.
impl<T> Job<T> for FieldSurvey<'_> {
    type Output = ();

    fn with_fresh(&mut self, _: impl FnOnce() -> T) {
        self.note_rebuilt_if(mem::needs_drop::<T>());
    }

    fn with_default_inside<E>(&mut self, _: impl FnOnce() -> T, _: impl FnOnce(&mut T)) {
        self.note_rebuilt_if(mem::needs_drop::<E>());
    }
}

impl<T, J: Job<T>> Job<T> for &mut J {
    type Output = J::Output;

    #[inline]
    fn with_fresh(&mut self, build: impl FnOnce() -> T) -> J::Output {
        J::with_fresh(self, build)
    }

    #[inline]
    fn with_default_inside<E>(
        &mut self,
        build: impl FnOnce() -> T,
        assign: impl FnOnce(&mut T),
    ) -> J::Output {
        J::with_default_inside::<E>(self, build, assign)
    }
}
