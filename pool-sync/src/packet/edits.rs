//! Sending an object's layout as edits to one that the client has.
//!
//! A layout changes when a list changes its length, or an option or enum its variant. The edits
//! line the remaining words up with their earlier values, so that the fields after a list need not
//! be sent again.

use std::cmp::Ordering;

use super::streams::{StreamReaders, StreamWriters, Topic};
use crate::error::SyncError;
use crate::words::Label;

/// One step through the old layout: keep some words, drop some, and then insert some new ones. The
/// words that follow the last edit are kept.
#[derive(Clone, Copy, Default)]
pub(super) struct Edit {
    pub(super) kept: usize,
    pub(super) dropped: usize,
    pub(super) inserted: usize,
}

/// Fills `edits` with those that turn the `old` layout into the `new` one, in one pass.
///
/// Where the two differ, the word that is nested more deeply is one that only its own layout has:
/// an extra item of a list is deeper than the field that follows the list.
fn find_edits(mut old: &[Label], mut new: &[Label], edits: &mut Vec<Edit>) {
    let mut edit = Edit::default();
    while !old.is_empty() || !new.is_empty() {
        let (was, is) = (old.first(), new.first());
        if was == is {
            if edit.dropped + edit.inserted > 0 {
                edits.push(std::mem::take(&mut edit));
            }
            (edit.kept, old, new) = (edit.kept + 1, &old[1..], &new[1..]);
        } else if was.map(|it| it.depth()).cmp(&is.map(|it| it.depth())) == Ordering::Less {
            (edit.inserted, new) = (edit.inserted + 1, &new[1..]);
        } else {
            (edit.dropped, old) = (edit.dropped + 1, &old[1..]);
        }
    }
    if edit.dropped + edit.inserted > 0 {
        edits.push(edit);
    }
}

/// Predicts each inserted label from the label before it. For each column, it remembers the label
/// that was last inserted after a label of that column. The items of a list usually have the same
/// labels, so the labels of later items are predicted exactly.
pub(super) struct Successors(Box<[Label; Label::COLUMNS]>);

impl Successors {
    pub(super) fn new() -> Self {
        Self(Box::new([Label::default(); Label::COLUMNS]))
    }

    pub(super) fn clear(&mut self) {
        self.0.fill(Label::default());
    }

    /// The prediction for the label that follows these.
    fn after(&mut self, labels: &[Label]) -> &mut Label {
        &mut self.0[labels.last().map_or(Label::COLUMNS - 1, |label| label.column())]
    }
}

/// Writes the edits from the `old` layout to the `new` one, and leaves them in `edits`.
#[inline]
pub(super) fn write_layout(
    streams: &mut StreamWriters,
    successors: &mut Successors,
    [old, new]: [&[Label]; 2],
    edits: &mut Vec<Edit>,
) {
    edits.clear();
    if old != new {
        find_edits(old, new, edits);
    }
    streams.push(Topic::EditCounts, edits.len() as u64);
    let mut at = 0;
    for &Edit { kept, dropped, inserted } in edits.iter() {
        [kept, dropped, inserted]
            .into_iter()
            .for_each(|count| streams.push(Topic::Edits, count as u64));
        at += kept;
        for _ in 0..inserted {
            let predicted = std::mem::replace(successors.after(&new[..at]), new[at]);
            streams.push(Topic::InsertedLabels, (new[at].0 ^ predicted.0).into());
            at += 1;
        }
    }
}

/// The reverse of [`write_layout`], for a layout that has `count` edits. It fills `new`, and fails
/// if that would take more than `room` labels.
pub(super) fn read_layout(
    (streams, packet): (&mut StreamReaders, &[u8]),
    successors: &mut Successors,
    (count, room): (u64, usize),
    mut old: &[Label],
    (new, edits): (&mut Vec<Label>, &mut Vec<Edit>),
) -> Result<(), SyncError> {
    new.clear();
    edits.clear();
    for _ in 0..count {
        let [kept, dropped, inserted] = [(); 3]
            .map(|()| usize::try_from(streams.next(Topic::Edits, packet)).unwrap_or(usize::MAX));
        let (same, rest) = old.split_at_checked(kept).ok_or(SyncError::Damaged)?;
        old = rest.get(dropped..).ok_or(SyncError::Damaged)?;
        // A real edit changes something, and keeps something unless it is the first.
        let is_idle = (dropped, inserted) == (0, 0) || (kept == 0 && !edits.is_empty());
        if is_idle || inserted > room.saturating_sub(new.len() + kept) {
            return Err(SyncError::Damaged);
        }
        new.extend_from_slice(same);
        for _ in 0..inserted {
            let predicted = successors.after(new);
            predicted.0 ^= streams.next(Topic::InsertedLabels, packet) as u16;
            new.push(*predicted);
        }
        edits.push(Edit { kept, dropped, inserted });
    }
    new.extend_from_slice(old);
    Ok(())
}
