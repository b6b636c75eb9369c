//! A test of hand-written resets.

use alloc::format;
use alloc::vec::Vec;
use core::fmt::Debug;

use super::poolable::Poolable;
use super::reset::Fresh;
use crate::handle::name::ShortName;

/// Checks, in a test, that an object which `dirty` has changed starts its next life like a fresh
/// one.
///
/// Use it on a type that has a hand-written [`Reset`](crate::Reset) impl or a `#[reset(with = ..)]`
/// function, where it is easy to forget a field. It builds an object, and runs the type's
/// `on_spawn` hook, `dirty`, the `on_release` hook and the reset, in that order.
///
/// It then compares what `Debug` prints for that object and for a fresh one. It ignores `keep`
/// fields, and `#[reset(EXPR)]` fields whose expression may vary, such as a function call.
///
/// ```should_panic
/// use pool_core::{Poolable, assert_recycles};
///
/// #[derive(Poolable, Debug)]
/// struct Turret {
///     #[reset(with = |aim: &mut [f32; 2]| aim[0] = 0.0)] // It forgets `aim[1]`.
///     aim: [f32; 2],
/// }
///
/// assert_recycles::<Turret>(|turret| turret.aim = [1.0, 1.0]);
/// ```
///
/// # Panics
///
/// If the two objects differ. The message shows both.
#[track_caller]
pub fn assert_recycles<T: Poolable + Fresh + Debug>(dirty: impl FnOnce(&mut T)) {
    let mut object = T::fresh();
    object.__on_spawn();
    dirty(&mut object);
    object.__on_release();
    object.reset();
    let recycled = format!("{object:#?}");

    // Move the ignored fields from the recycled object into the fresh one, so that both texts show
    // the same values for them.
    let mut fresh = T::fresh();
    fresh.__swap_kept(&mut object);
    let fresh = format!("{fresh:#?}");

    assert!(
        recycled == fresh || (has_same_lines(&recycled, &fresh) && has_unordered_items(&fresh)),
        "a recycled `{}` does not start like a fresh one; reset the fields that differ, or mark \
         them `#[reset(keep)]`\nrecycled: {recycled}\nfresh: {fresh}",
        ShortName::of::<T>()
    );
}

fn has_same_lines(a: &str, b: &str) -> bool {
    let [mut a, mut b] = [a, b].map(|text| text.lines().collect::<Vec<_>>());
    a.sort_unstable();
    b.sort_unstable();
    a == b
}

/// Whether this `Debug` output shows a map or a set that has items. Two equal hash tables may print
/// their items in different orders. Unlike a struct, a map or set has no name before its brace.
fn has_unordered_items(text: &str) -> bool {
    text.lines().any(|line| line.ends_with(": {") || line.trim() == "{")
}
