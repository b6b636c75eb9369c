//! `#[pool(from_default)]`: resetting an object's fields to the values that its `Default` gives.
//!
//! Calling `Default` may allocate, so each thread keeps one default object to copy from. That is
//! correct only if a clone of each field is as good as a new value. A clone of an `Rc` is not,
//! because it shares its contents.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::ffi::CString;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::RefCell;
use core::mem;

use super::copy::Refill;
use super::probe::Field;
use crate::util::tuples::for_each_tuple;

// A field takes its value from the default object in the best way that its type allows: by
// `Refill`, else by `clone_from`, else by a swap. A swap changes the default object, so it happens
// only when that object was built for this one release.

impl<T: Refill> Field<T> {
    #[inline]
    pub fn __take_default(field: &mut T, default: &mut T, _otherwise: fn(&mut T, &mut T)) {
        field.refill(default);
    }
}

impl<T: Clone> Field<T> {
    pub const __IS_CLONE: bool = true;

    #[inline]
    pub fn __clone_or_swap(field: &mut T, default: &mut T) {
        field.clone_from(default);
    }
}

impl<T: Buffer> Field<T> {
    #[inline]
    pub fn __shares_nothing() -> bool {
        T::shares_nothing()
    }
}

/// The fallbacks for the probes above.
pub trait ElseMove<T> {
    const __IS_CLONE: bool = false;

    #[inline]
    fn __take_default(field: &mut T, default: &mut T, otherwise: fn(&mut T, &mut T)) {
        otherwise(field, default);
    }

    #[inline]
    fn __clone_or_swap(field: &mut T, default: &mut T) {
        mem::swap(field, default);
    }

    #[inline]
    fn __shares_nothing() -> bool {
        !mem::needs_drop::<T>()
    }
}

impl<T> ElseMove<T> for Field<T> {}

/// A standard type that may own memory. `shares_nothing` says whether a clone of a value is sure to
/// be independent of the original. For a container, it returns `true` only if each item type is
/// `String` or needs no drop, since any other item might hold an `Rc`.
pub trait Buffer {
    fn shares_nothing() -> bool;
}

#[inline]
fn has_no_drop_or_is_text<T: 'static>() -> bool {
    !mem::needs_drop::<T>() || TypeId::of::<T>() == TypeId::of::<String>()
}

macro_rules! buffers {
    ($(<$($item:ident),*> $type:ty),*) => {$(
        impl<$($item: 'static),*> Buffer for $type {
            #[inline]
            fn shares_nothing() -> bool {
                true $(&& has_no_drop_or_is_text::<$item>())*
            }
        }
    )*};
}

buffers! {
    <> String, <> Box<str>, <> Cow<'static, str>, <> CString, <T> Box<[T]>, <T> Option<T>, <T> Vec<T>,
    <T> VecDeque<T>, <T> LinkedList<T>, <T> BinaryHeap<T>, <T> BTreeSet<T>, <K, V> BTreeMap<K, V>
}

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        buffers!(<$($param),*> ($($param,)*));
    };
}

for_each_tuple!(tuple);

impl<T: 'static, const N: usize> Buffer for [T; N] {
    #[inline]
    fn shares_nothing() -> bool {
        has_no_drop_or_is_text::<T>()
    }
}

#[cfg(feature = "std")]
buffers! {
    <> std::path::PathBuf, <> std::ffi::OsString,
    <T> std::collections::HashSet<T>, <K, V> std::collections::HashMap<K, V>
}

/// Returns `T::default()`. Generated code passes this function as the `build` argument of
/// `with_default`, `with_new_default` and `keep_default`. Those functions then need no `Default`
/// bound of their own, so a type with no `Default` gets only the error of [`HasOwnDefault`].
#[inline]
pub fn own_default<T: HasOwnDefault>() -> T {
    T::own_default()
}

/// Whether every flag is set. Generated code calls this because `true && ..` would raise a lint.
#[inline]
pub fn all(flags: &[bool]) -> bool {
    !flags.contains(&false)
}

/// Builds a new default object, and runs `work` on it.
#[inline]
pub fn with_new_default<T>(build: fn() -> T, work: impl FnOnce(&mut T)) {
    work(&mut build());
}

/// Runs `work` on the default object that this thread keeps. It builds a new object instead if
/// `can_be_cloned` is false, if `T` needs no drop (and so owns no memory), or if the thread cannot
/// keep one. `can_be_cloned` means that `work` uses only fields whose clones are as good as new
/// values.
#[inline]
pub fn with_default<T: 'static>(build: fn() -> T, can_be_cloned: bool, work: impl FnOnce(&mut T)) {
    match (can_be_cloned && mem::needs_drop::<T>()).then(|| kept_default(build)).flatten() {
        Some(default) => work(&mut default.borrow_mut()),
        None => with_new_default(build, work),
    }
}

/// Builds this thread's default object now, so that the first release does not have to.
#[inline]
pub fn keep_default<T: 'static>(build: fn() -> T, can_be_cloned: bool) {
    if can_be_cloned && mem::needs_drop::<T>() {
        kept_default(build);
    }
}

#[cfg(not(feature = "std"))]
fn kept_default<T>(_: fn() -> T) -> Option<Box<RefCell<T>>> {
    None
}

/// Returns this thread's default object, building it on first use. Returns `None` while the thread
/// is shutting down.
#[cfg(feature = "std")]
fn kept_default<T: 'static>(build: fn() -> T) -> Option<alloc::rc::Rc<RefCell<T>>> {
    use alloc::rc::Rc;
    use core::any::Any;

    use crate::util::type_map::OrderedTypeMap;

    std::thread_local! {
        static DEFAULTS: RefCell<OrderedTypeMap<Rc<dyn Any>>> = const { RefCell::new(OrderedTypeMap::new()) };
    }

    let find_or_make = |defaults: &RefCell<OrderedTypeMap<Rc<dyn Any>>>| {
        let found = defaults.borrow().get(TypeId::of::<T>()).cloned();
        found.unwrap_or_else(|| {
            let default = Rc::new(RefCell::new(build()));
            defaults.borrow_mut().push(TypeId::of::<T>(), default.clone());
            default
        })
    };
    DEFAULTS.try_with(find_or_make).ok()?.downcast().ok()
}

#[diagnostic::on_unimplemented(
    message = "`#[pool(from_default)]` reads the type's own `Default`, which `{Self}` does not implement",
    label = "implement `Default` for the type, or remove this"
)]
pub trait HasOwnDefault {
    fn own_default() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> HasOwnDefault for T {
    #[inline]
    fn own_default() -> Self {
        T::default()
    }
}
