//! Writing and reading the objects of one pool. Both go through the objects in the order of their slots,
//! beside those of the baselines.

use std::iter::Peekable;

use pool_core::Handle;

use super::bits::{BitReader, BitWriter};
use super::edits::{Edit, Successors, read_layout, write_layout};
use super::prediction::{Known, corrected, error_of, read_words, write_words};
use super::streams::{StreamReaders, StreamWriters, Topic};
use crate::error::SyncError;
use crate::state::{MOST_SLOTS, Object, Objects, View, seek};
use crate::words::{Kind, Label};

/// The objects of one pool that the client already has.
pub(super) struct Baselines<'a> {
    pub(super) newer: View<'a>,
    pub(super) older: View<'a>,
    /// See [`Known::Twice`].
    pub(super) stretch: f64,
}

/// What is known about the words of an object whose layout is still that of the `newer` baseline.
#[inline]
fn known<'a>(newer: Object<'a>, older: &mut Peekable<View<'a>>, stretch: f64) -> Known<'a> {
    match seek(older, newer.handle, |_| {}).filter(|older| older.labels == newer.labels) {
        Some(older) => Known::Twice { older: older.words, newer: newer.words, stretch },
        None => Known::Once(newer.words),
    }
}

/// Goes through the words of an object whose layout has been edited. For each stretch of them, `visit` gets
/// their number and what is known about them. `old` is the object's words before the edits.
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
    /// The slot plus one, so that the first new object of a pool is also at a distance above zero.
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

pub(super) struct PoolWriter {
    streams: StreamWriters,
    successors: Successors,
    edits: Vec<Edit>,
}

impl PoolWriter {
    pub(super) fn new() -> Self {
        Self { streams: StreamWriters::new(), successors: Successors::new(), edits: Vec::new() }
    }

    pub(super) fn write(
        &mut self,
        objects: View<'_>,
        baselines: Baselines<'_>,
        packet: &mut BitWriter<'_>,
    ) {
        let Self { streams, successors, edits } = self;
        let (mut newer, mut older) = (baselines.newer.peekable(), baselines.older.peekable());
        let (mut last_new, mut last_layout) = (HandleParts::default(), &[][..]);
        successors.clear();

        for object in objects {
            let Object { handle, words, labels } = object;
            let layout_before = std::mem::replace(&mut last_layout, labels);
            let Some(old) = seek(&mut newer, handle, |_| streams.push(Topic::Gone, 1)) else {
                let new = HandleParts::of(handle);
                streams.push(Topic::NewSlots, new.slot_after - last_new.slot_after);
                streams.push(
                    Topic::NewGenerations,
                    error_of(Kind::Integer, new.generation, last_new.generation),
                );
                streams.push(Topic::NewTags, new.tag ^ last_new.tag);
                last_new = new;
                // A new object's layout is most likely that of the object before it.
                write_layout(streams, successors, [layout_before, labels], edits);
                write_words(streams, words, labels, Known::Not);
                continue;
            };
            streams.push(Topic::Gone, 0);
            let has_changed = !object.has_values_of(&old);
            streams.get(Topic::Changed as usize).push([has_changed.into(), (!has_changed).into()]);
            if !has_changed {
                continue;
            }
            write_layout(streams, successors, [old.labels, labels], edits);
            if edits.is_empty() {
                write_words(streams, words, labels, known(old, &mut older, baselines.stretch));
                continue;
            }
            let mut at = 0;
            for_each_stretch(edits, old.words, |count, known| {
                write_words(streams, &words[at..at + count], &labels[at..], known);
                at += count;
            });
        }
        newer.for_each(|_| streams.push(Topic::Gone, 1));
        streams.finish(packet);
    }
}

pub(super) struct PoolReader {
    streams: StreamReaders,
    successors: Successors,
    edits: Vec<Edit>,
    /// The layout of the object that is being read, if it has edits.
    edited: Vec<Label>,
}

impl PoolReader {
    pub(super) fn new() -> Self {
        let (streams, successors) = (StreamReaders::new(), Successors::new());
        Self { streams, successors, edits: Vec::new(), edited: Vec::new() }
    }

    /// Reads the pool that starts at `at` into the empty `objects`, and moves `at` past it. It fails if the
    /// [size](Objects::size) of the objects would be above `room`.
    pub(super) fn read(
        &mut self,
        packet: &[u8],
        at: &mut BitReader,
        baselines: Baselines<'_>,
        room: usize,
        objects: &mut Objects,
    ) -> Result<(), SyncError> {
        self.streams.open(packet, at)?;
        self.successors.clear();
        let (mut newer, mut older) = (baselines.newer, baselines.older.peekable());
        let mut last_new = HandleParts::default();
        let mut next_new = self.next_new(packet, &mut last_new)?;
        let mut last_start = 0;

        loop {
            let old = newer.find(|_| self.streams.next(Topic::Gone, packet) == 0);
            let old_slot = old.map_or(u32::MAX, |it| it.handle.slot());
            while let Some(handle) = next_new.filter(|it| it.slot() <= old_slot) {
                if handle.slot() == old_slot {
                    return Err(SyncError::Damaged);
                }
                let start = objects.labels.len();
                self.read_new(packet, last_start, room, objects)?;
                objects.finish_object(handle);
                (last_start, next_new) = (start, self.next_new(packet, &mut last_new)?);
            }
            let Some(old) = old else { return Ok(()) };
            last_start = objects.labels.len();
            self.read_old(packet, old, (&mut older, baselines.stretch), room, objects)?;
            objects.finish_object(old.handle);
        }
    }

    fn next_new(
        &mut self,
        packet: &[u8],
        last: &mut HandleParts,
    ) -> Result<Option<Handle<()>>, SyncError> {
        let distance = self.streams.next(Topic::NewSlots, packet);
        if distance == 0 {
            return Ok(None);
        }
        last.slot_after = last.slot_after.saturating_add(distance);
        last.generation = corrected(
            Kind::Integer,
            last.generation,
            self.streams.next(Topic::NewGenerations, packet),
        );
        last.tag ^= self.streams.next(Topic::NewTags, packet);
        last.handle().map(Some).ok_or(SyncError::Damaged)
    }

    /// Reads the words of an object that the baseline does not have. The words of the object before it
    /// start at `last_start`.
    fn read_new(
        &mut self,
        packet: &[u8],
        last_start: usize,
        room: usize,
        objects: &mut Objects,
    ) -> Result<(), SyncError> {
        let start = objects.labels.len();
        if self.read_edits(packet, &objects.labels[last_start..], room)? {
            require_room(objects, self.edited.len(), room)?;
            objects.labels.extend_from_slice(&self.edited);
        } else {
            require_room(objects, start - last_start, room)?;
            objects.labels.extend_from_within(last_start..);
        }
        read_words(
            &mut self.streams,
            packet,
            &objects.labels[start..],
            Known::Not,
            &mut objects.words,
        );
        Ok(())
    }

    /// Reads the words of an object that was `old` in the newer baseline.
    #[inline]
    fn read_old<'a>(
        &mut self,
        packet: &[u8],
        old: Object<'a>,
        (older, stretch): (&mut Peekable<View<'a>>, f64),
        room: usize,
        objects: &mut Objects,
    ) -> Result<(), SyncError> {
        let changed = self.streams.get(Topic::Changed as usize);
        let has_changed = (changed.next(packet) != 0) != changed.is_second;
        let is_edited = has_changed && self.read_edits(packet, old.labels, room)?;
        let labels = if is_edited { &self.edited } else { old.labels };
        require_room(objects, labels.len(), room)?;
        objects.labels.extend_from_slice(labels);

        if !has_changed {
            objects.words.extend_from_slice(old.words);
        } else if !is_edited {
            read_words(
                &mut self.streams,
                packet,
                labels,
                known(old, older, stretch),
                &mut objects.words,
            );
        } else {
            let mut at = 0;
            for_each_stretch(&self.edits, old.words, |count, known| {
                read_words(
                    &mut self.streams,
                    packet,
                    &labels[at..at + count],
                    known,
                    &mut objects.words,
                );
                at += count;
            });
        }
        Ok(())
    }

    /// Reads the edits to the `old` layout, and returns whether there were any. If so, the new layout is in
    /// `self.edited`.
    #[inline]
    fn read_edits(&mut self, packet: &[u8], old: &[Label], room: usize) -> Result<bool, SyncError> {
        let Self { streams, successors, edits, edited } = self;
        let count = streams.next(Topic::EditCounts, packet);
        if count > 0 {
            read_layout((streams, packet), successors, (count, room), old, (edited, edits))?;
        }
        Ok(count > 0)
    }
}

/// Fails unless one more object with this many `words` fits. No server writes a packet in which it does not.
#[inline]
fn require_room(objects: &Objects, words: usize, room: usize) -> Result<(), SyncError> {
    if objects.size() + words < room { Ok(()) } else { Err(SyncError::Damaged) }
}
