//! Building arrays of any size without overflowing the stack.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{array, iter};

/// An unoptimised `array::from_fn` has several copies on the stack at once.
const MOST_BYTES_ON_STACK: usize = 32 << 10;

/// An array of what `element` gives. A large one is built on the heap, and moved out.
#[inline]
pub fn array_of<E, const N: usize>(element: impl FnMut() -> E) -> [E; N] {
    if size_of::<[E; N]>() > MOST_BYTES_ON_STACK {
        *boxed_array_of(element)
    } else {
        on_stack(element)
    }
}

/// A function, so that its copies are not in the caller's frame whichever way that goes.
#[inline]
fn on_stack<E, const N: usize>(mut element: impl FnMut() -> E) -> [E; N] {
    array::from_fn(|_| element())
}

/// Like [`array_of`], but only one element is ever on the stack.
pub(crate) fn boxed_array_of<E, const N: usize>(element: impl FnMut() -> E) -> Box<[E; N]> {
    let elements: Vec<E> = iter::repeat_with(element).take(N).collect();
    elements.try_into().unwrap_or_else(|_| unreachable!("there are N of them"))
}
