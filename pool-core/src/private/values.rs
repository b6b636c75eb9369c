//! Starting values for fields that have an attribute, and small helpers for generated code. Each
//! trait exists to give a clear error when a field's type does not fit its attribute.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;

use crate::handle::Handle;

#[diagnostic::on_unimplemented(
    message = "this field starts from `Default`, which `{Self}` does not implement",
    label = "`default`, `clear` and `shrink_to` need `Default` here",
    note = "implement `Default` for it, or give it a value with `#[reset(VALUE)]`"
)]
pub trait StartsFromDefault {
    fn value() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> StartsFromDefault for T {
    #[inline]
    fn value() -> Self {
        T::default()
    }
}

#[diagnostic::on_unimplemented(
    message = "a string literal does not fit a field of type `{Self}`",
    label = "only `&str`, `String`, `Box<str>` and `Cow<str>` take one",
    note = "a string is never read as code: write the value without quotes, as `#[reset(VALUE)]`"
)]
pub trait TakesText: Sized {
    fn from_text(text: &'static str) -> Self;

    #[inline]
    fn set_text(&mut self, text: &'static str) {
        *self = Self::from_text(text);
    }
}

#[diagnostic::do_not_recommend]
impl TakesText for &str {
    #[inline]
    fn from_text(text: &'static str) -> Self {
        text
    }
}

#[diagnostic::do_not_recommend]
impl TakesText for Cow<'_, str> {
    #[inline]
    fn from_text(text: &'static str) -> Self {
        Cow::Borrowed(text)
    }
}

#[diagnostic::do_not_recommend]
impl TakesText for Box<str> {
    #[inline]
    fn from_text(text: &'static str) -> Self {
        text.into()
    }

    #[inline]
    fn set_text(&mut self, text: &'static str) {
        if **self != *text {
            *self = text.into();
        }
    }
}

#[diagnostic::do_not_recommend]
impl TakesText for String {
    #[inline]
    fn from_text(text: &'static str) -> Self {
        text.into()
    }

    #[inline]
    fn set_text(&mut self, text: &'static str) {
        self.clear();
        self.push_str(text);
    }
}

/// `build` makes a `T` from a string literal, and `write` stores the literal in an existing `T`.
/// Generated code gets both by calling `text`, so that a field of the wrong type causes two
/// identical errors, which the compiler reports as one.
pub struct Text<T> {
    pub build: fn(&'static str) -> T,
    pub write: fn(&mut T, &'static str),
}

#[inline]
pub fn text<T: TakesText>() -> Text<T> {
    Text { build: T::from_text, write: T::set_text }
}

#[diagnostic::on_unimplemented(
    message = "`#[pool(handle)]` is on a field of type `{Self}`",
    label = "this must be `Handle<Self>`",
    note = "it needs no `Option`, because an idle object holds a handle that refers to nothing"
)]
pub trait OwnHandle<T> {
    fn from_handle(handle: Handle<T>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T> OwnHandle<T> for Handle<T> {
    #[inline]
    fn from_handle(handle: Self) -> Self {
        handle
    }
}

#[inline]
pub fn dangling<T>() -> Handle<T> {
    Handle::default()
}

/// Calls a hook or a `with` function that the user wrote as a closure, or as any other expression
/// that is not a path. The bound lets the compiler infer a closure's parameter type.
#[inline]
pub fn call<T>(value: &mut T, function: impl FnOnce(&mut T)) {
    function(value);
}

/// Stands in for a value that has a compile error, so that the error does not cascade.
pub fn after_error<T>() -> T {
    unreachable!("the derive has reported an error")
}

/// Whether `prewarm` is within `limit`. Generated code calls this because comparing constants
/// directly would raise a lint.
pub const fn fits(prewarm: usize, limit: usize) -> bool {
    prewarm <= limit
}

/// Whether any flag is set. Generated code calls this because `true || ..` would raise a lint.
#[inline]
pub const fn any(flags: &[bool]) -> bool {
    let mut index = 0;
    while index < flags.len() && !flags[index] {
        index += 1;
    }
    index < flags.len()
}
