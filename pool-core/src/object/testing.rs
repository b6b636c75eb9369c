//! A test of hand-written resets.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::mem;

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
/// fields, `#[reset(EXPR)]` fields whose expression may vary, such as a function call, and the
/// order of the items in a map or a set.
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
        with_sorted_maps(&recycled) == with_sorted_maps(&fresh),
        "a recycled `{}` does not start like a fresh one; reset the fields that differ, or mark \
         them `#[reset(keep)]`\nrecycled: {recycled}\nfresh: {fresh}",
        ShortName::of::<T>()
    );
}

/// A pair of brackets in the output of `{:#?}`.
#[derive(Default)]
struct Block {
    items: Vec<String>,
    is_map_or_set: bool,
}

/// Rewrites the output of `{:#?}` with the items of each map and set sorted, because two equal hash
/// tables may print their items in different orders. Lists, tuples and structs keep their order.
fn with_sorted_maps(text: &str) -> Vec<String> {
    let (mut current, mut outer) = (Block::default(), Vec::new());
    for line in text.lines().map(str::trim) {
        let parent = if line.starts_with(['}', ']', ')']) { outer.pop() } else { None };
        match parent {
            Some(parent) => {
                let Block { mut items, is_map_or_set } = mem::replace(&mut current, parent);
                if is_map_or_set {
                    items.sort_unstable();
                }
                let opening = current.items.pop().unwrap_or_default();
                current.items.push([opening, items.join("\n"), line.into()].join("\n"));
            }
            None => current.items.push(line.into()),
        }
        if line.ends_with(['{', '[', '(']) {
            // Unlike a struct, a map or a set has no name before its brace.
            let is_map_or_set = line == "{" || line.ends_with(": {");
            outer.push(mem::replace(&mut current, Block { items: Vec::new(), is_map_or_set }));
        }
    }
    // A hand-written `Debug` may leave a bracket open.
    outer.into_iter().chain([current]).flat_map(|block| block.items).collect()
}
