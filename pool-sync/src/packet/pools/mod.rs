//! Writing and reading the objects of one pool. Both go through the objects in the order of their
//! slots, beside those of the baselines.

pub(super) mod read;
pub(super) mod write;

use pool_core::Handle;

use super::edits::Edit;
use super::prediction::Known;
use crate::state::{MOST_SLOTS, View};

/// What is known about the words of an object whose layout is still that of the `newer` baseline.
#[inline(always)]
fn known<'a>(
    handle: Handle<()>,
    newer: &'a [u64],
    older: &mut View<'a>,
    stretch: f64,
) -> Known<'a> {
    // Only the lengths are compared, because comparing the layouts would slow down every object. In
    // the rare case that the older layout differs but is as long, the predictions are poor. Both
    // ends still make the same predictions, so that only costs some bytes.
    match older.seek(handle, |_| {}).filter(|older| older.words.len() == newer.len()) {
        Some(older) => Known::Twice { older: older.words, newer, stretch },
        None => Known::Once(newer),
    }
}

/// Splits the words of an object whose layout has been edited into stretches of kept words and of
/// inserted words. For each stretch in turn, `visit` gets how many words it has and what is known
/// about them. `old` is the object's words before the edits. These stretches have nothing to do
/// with the `stretch` of time in `Known::Twice`.
fn for_each_stretch<'a>(
    edits: &[Edit],
    mut old: &'a [u64],
    mut visit: impl FnMut(usize, Known<'a>),
) {
    for edit in edits {
        visit(edit.kept, Known::Once(&old[..edit.kept]));
        visit(edit.inserted, Known::Not);
        old = &old[edit.kept + edit.dropped..];
    }
    visit(old.len(), Known::Once(old));
}

/// The parts of a handle, as the saved format of `pool-core` lays them out.
#[derive(Clone, Copy, Default)]
struct HandleParts {
    /// The slot plus one. A new object is sent as its distance from the last new one, and a
    /// distance of zero ends the list. Adding one keeps the distance above zero for an object in
    /// slot 0.
    slot_after: u64,
    generation: u64,
    tag: u64,
}

impl HandleParts {
    fn of(handle: Handle<()>) -> Self {
        let (slot, generation) = (u64::from(handle.slot()), handle.generation().into());
        Self { slot_after: slot + 1, generation, tag: handle.to_bits() >> 24 & 0xfff }
    }

    fn handle(self) -> Option<Handle<()>> {
        let is_valid =
            self.slot_after <= MOST_SLOTS as u64 && self.generation < 1 << 28 && self.tag < 1 << 12;
        Handle::from_bits(
            is_valid.then(|| self.generation << 36 | self.tag << 24 | (self.slot_after - 1))?,
        )
    }
}
