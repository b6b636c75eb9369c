//! Reading the objects of one pool.
//!
//! Most objects are still there and still have their layout. So they are copied from the baseline
//! in long *runs*, and then the words of those that have changed are corrected in place.

use std::ops::Range;

use pool_core::Handle;

use super::{HandleParts, for_each_stretch, known};
use crate::error::SyncError;
use crate::packet::bits::BitReader;
use crate::packet::edits::{Edit, Successors, read_layout};
use crate::packet::prediction::{Known, corrected, read_words};
use crate::packet::streams::{StreamReaders, Topic};
use crate::state::{Objects, View};
use crate::words::{Kind, Label};

/// The memory that reading keeps from one pool to the next.
pub(in crate::packet) struct PoolReader {
    streams: StreamReaders,
    successors: Successors,
    edits: Vec<Edit>,
    /// The layout of the object that is being read, if it is not part of a run.
    layout: Vec<Label>,
}

impl PoolReader {
    pub(in crate::packet) fn new() -> Self {
        let (streams, successors) = (StreamReaders::new(), Successors::new());
        Self { streams, successors, edits: Vec::new(), layout: Vec::new() }
    }

    /// Reads the pool that starts at `at` into the empty `objects`, and moves `at` past it. It
    /// fails if the [size](Objects::size) of the objects would be above `room`. See
    /// [`Known::Twice`] for `stretch`.
    pub(in crate::packet) fn read(
        &mut self,
        (packet, at): (&[u8], &mut BitReader),
        ([newer, older], stretch): ([&Objects; 2], f64),
        room: usize,
        objects: &mut Objects,
    ) -> Result<(), SyncError> {
        self.streams.open(packet, at)?;
        self.successors.clear();
        Reading { reader: self, packet, newer, older: older.all(), stretch, room, objects }.read()
    }
}

/// One call of [`PoolReader::read`].
struct Reading<'a> {
    reader: &'a mut PoolReader,
    packet: &'a [u8],
    newer: &'a Objects,
    older: View<'a>,
    stretch: f64,
    room: usize,
    objects: &'a mut Objects,
}

impl Reading<'_> {
    fn read(mut self) -> Result<(), SyncError> {
        let (mut index, mut last_new) = (0, HandleParts::default());
        let mut next_new = self.next_new(&mut last_new)?;
        loop {
            let new_slot = next_new.map_or(u32::MAX, Handle::slot);
            let Some(old) = self.newer.handles.get(index).filter(|it| it.slot() <= new_slot) else {
                let Some(handle) = next_new else { return Ok(()) };
                self.read_new(handle)?;
                next_new = self.next_new(&mut last_new)?;
                continue;
            };
            let run = self.longest_run(index, new_slot);
            if !run.is_empty() {
                index = run.end;
                self.read_run(run)?;
                continue;
            }
            if self.next(Topic::Gone) == 0 {
                if old.slot() == new_slot {
                    return Err(SyncError::Damaged);
                }
                self.read_old(index)?;
            }
            index += 1;
        }
    }

    #[inline]
    fn next(&mut self, topic: Topic) -> u64 {
        self.reader.streams.next(topic, self.packet)
    }

    #[inline]
    fn has_next_changed(&mut self) -> bool {
        let changed = self.reader.streams.get(Topic::Changed as usize);
        (changed.next(self.packet) != 0) != changed.is_second
    }

    /// How many of the next objects that stay are sure to be unchanged. Under the second prediction
    /// a zero in the stream means that an object has changed, so the zeros ahead promise nothing.
    fn unchanged_ahead(&mut self) -> usize {
        let changed = self.reader.streams.get(Topic::Changed as usize);
        if changed.is_second { 0 } else { changed.zeros_ahead() }
    }

    fn next_new(&mut self, last: &mut HandleParts) -> Result<Option<Handle<()>>, SyncError> {
        let distance = self.next(Topic::NewSlots);
        if distance == 0 {
            return Ok(None);
        }
        last.slot_after = last.slot_after.saturating_add(distance);
        last.generation =
            corrected(Kind::Integer, last.generation, self.next(Topic::NewGenerations));
        last.tag ^= self.next(Topic::NewTags);
        last.handle().map(Some).ok_or(SyncError::Damaged)
    }

    /// The objects of the baseline from `start` on that are sure to stay and to keep their layouts,
    /// and that come before the next new object.
    ///
    /// An object keeps its layout if it is unchanged, or if its count of edits is zero. Only
    /// changed objects have such a count, so `n` zeros ahead in that stream cover at least `n`
    /// objects.
    fn longest_run(&mut self, start: usize, new_slot: u32) -> Range<usize> {
        let [staying, unedited] = [Topic::Gone, Topic::EditCounts]
            .map(|topic| self.reader.streams.get(topic as usize).zeros_ahead());
        let most = staying.min(unedited.max(self.unchanged_ahead()));
        let handles = self.newer.handles[start..].iter().take(most);
        start..start + handles.take_while(|it| it.slot() < new_slot).count()
    }

    fn read_run(&mut self, run: Range<usize>) -> Result<(), SyncError> {
        let (newer, own_start) = (self.newer, self.objects.words.len());
        let start = newer.start_of(run.start);
        self.require_room(run.len() + newer.start_of(run.end) - start)?;
        self.objects.extend_from(newer, run.clone());
        let unchanged = self.unchanged_ahead().min(run.len());
        self.reader.streams.get(Topic::Changed as usize).skip_zeros(unchanged);
        self.reader.streams.get(Topic::Gone as usize).skip_zeros(run.len());

        let mut changed = 0;
        for index in run.start + unchanged..run.end {
            if self.has_next_changed() {
                let span = newer.span_of(index);
                let words = &mut self.objects.words[span.start - start + own_start..];
                let (old, labels) = (&newer.words[span.clone()], &newer.labels[span]);
                let known = known(newer.handles[index], old, &mut self.older, self.stretch);
                read_words(&mut self.reader.streams, self.packet, labels, known, words);
                changed += 1;
            }
        }
        self.reader.streams.get(Topic::EditCounts as usize).skip_zeros(changed);
        Ok(())
    }

    /// Reads an object that the baseline does not have. Its layout is given as edits to that of
    /// the object before it.
    fn read_new(&mut self, handle: Handle<()>) -> Result<(), SyncError> {
        let count = self.next(Topic::EditCounts);
        let before = self.objects.start_of(self.objects.handles.len().saturating_sub(1));
        self.reader.read_layout(self.packet, (count, self.room), &self.objects.labels[before..])?;
        let start = self.push_object(handle)?;
        let (PoolReader { streams, layout, .. }, words) =
            (&mut *self.reader, &mut self.objects.words);
        read_words(streams, self.packet, layout, Known::Not, &mut words[start..]);
        Ok(())
    }

    /// Reads the baseline's object at `index`, whose layout may have changed.
    fn read_old(&mut self, index: usize) -> Result<(), SyncError> {
        let (newer, span) = (self.newer, self.newer.span_of(index));
        if !self.has_next_changed() {
            self.require_room(1 + span.len())?;
            self.objects.extend_from(newer, index..index + 1);
            return Ok(());
        }
        let (handle, old) = (newer.handles[index], &newer.words[span.clone()]);
        let count = self.next(Topic::EditCounts);
        self.reader.read_layout(self.packet, (count, self.room), &newer.labels[span])?;
        let start = self.push_object(handle)?;

        let PoolReader { streams, edits, layout, .. } = &mut *self.reader;
        let (words, mut at) = (&mut self.objects.words[start..], 0);
        let mut read = |count, known| {
            read_words(streams, self.packet, &layout[at..at + count], known, &mut words[at..]);
            at += count;
        };
        if edits.is_empty() {
            read(old.len(), known(handle, old, &mut self.older, self.stretch));
        } else {
            for_each_stretch(edits, old, read);
        }
        Ok(())
    }

    /// Pushes an object with the layout that was just read, and returns where its words start.
    /// They are all zero.
    fn push_object(&mut self, handle: Handle<()>) -> Result<usize, SyncError> {
        let (layout, start) = (&self.reader.layout, self.objects.words.len());
        self.require_room(1 + layout.len())?;
        self.objects.labels.extend_from_slice(layout);
        self.objects.words.resize(start + layout.len(), 0);
        self.objects.finish_object(handle);
        Ok(start)
    }

    /// Fails if the objects' size would be above `room` after this `growth`. A server never
    /// captures a state that large, so the packet must be damaged.
    fn require_room(&self, growth: usize) -> Result<(), SyncError> {
        if self.objects.size() + growth <= self.room { Ok(()) } else { Err(SyncError::Damaged) }
    }
}

impl PoolReader {
    fn read_layout(
        &mut self,
        packet: &[u8],
        count_and_room: (u64, usize),
        old: &[Label],
    ) -> Result<(), SyncError> {
        let Self { streams, successors, edits, layout } = self;
        read_layout((streams, packet), successors, count_and_room, old, (layout, edits))
    }
}
