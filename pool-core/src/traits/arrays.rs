//! Building arrays of any size without overflowing the stack.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{array, iter, slice};

use super::Fresh;

/// An unoptimised `array::from_fn` has several copies on the stack at once.
const MOST_BYTES_ON_STACK: usize = 32 << 10;

pub(super) const fn is_large<T>() -> bool {
    size_of::<T>() > MOST_BYTES_ON_STACK
}

/// An array of what `element` gives. A large one is built on the heap, and moved out.
#[inline]
pub fn array_of<E, const N: usize>(element: impl FnMut() -> E) -> [E; N] {
    if is_large::<[E; N]>() { *boxed_array_of(element) } else { on_stack(element) }
}

/// A function, so that its copies are not in the caller's frame whichever way that goes.
#[inline]
fn on_stack<E, const N: usize>(mut element: impl FnMut() -> E) -> [E; N] {
    array::from_fn(|_| element())
}

/// Like [`array_of`], but only one element is ever on the stack.
pub(crate) fn boxed_array_of<E, const N: usize>(element: impl FnMut() -> E) -> Box<[E; N]> {
    into_array(iter::repeat_with(element).take(N).collect())
}

fn into_array<E, const N: usize>(elements: Vec<E>) -> Box<[E; N]> {
    elements.try_into().unwrap_or_else(|_| unreachable!("there are N of them"))
}

/// Work that [`Fresh::__if_copy`] does for a type that turns out to be `Copy`.
pub trait NeedsCopy<T> {
    type Output;

    fn run(self) -> Self::Output
    where
        T: Copy;
}

/// Work on an array, as work on its element: if that is `Copy`, so is the array.
pub(super) struct OnArray<W, const N: usize>(pub(super) W);

impl<E, W: NeedsCopy<[E; N]>, const N: usize> NeedsCopy<E> for OnArray<W, N> {
    type Output = W::Output;

    fn run(self) -> W::Output
    where
        E: Copy,
    {
        self.0.run()
    }
}

/// Builds a boxed array with not even one element on the stack. Safe Rust can take a value from one
/// place on the heap to another only as a copy of a slice.
pub(super) struct FromBoxes<const N: usize>;

impl<E: Fresh, const N: usize> NeedsCopy<E> for FromBoxes<N> {
    type Output = Box<[E; N]>;

    fn run(self) -> Box<[E; N]>
    where
        E: Copy,
    {
        let (element, mut elements) = (E::__fresh_in_box(), Vec::with_capacity(N));
        (0..N).for_each(|_| elements.extend_from_slice(slice::from_ref(&*element)));
        into_array(elements)
    }
}
