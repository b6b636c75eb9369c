//! Writing the objects of one pool.

use super::{HandleParts, for_each_stretch, known};
use crate::packet::bits::BitWriter;
use crate::packet::edits::{Edit, Successors, write_layout};
use crate::packet::prediction::{Known, error_of, write_words};
use crate::packet::streams::{StreamWriters, Topic};
use crate::state::{Object, View, are_same};
use crate::words::Kind;

pub(in crate::packet) struct PoolWriter {
    streams: StreamWriters,
    successors: Successors,
    edits: Vec<Edit>,
}

impl PoolWriter {
    pub(in crate::packet) fn new() -> Self {
        Self { streams: StreamWriters::new(), successors: Successors::new(), edits: Vec::new() }
    }

    /// Writes the `objects`, given those of the two baselines. See [`Known::Twice`] for `stretch`.
    pub(in crate::packet) fn write(
        &mut self,
        [objects, mut newer, mut older]: [View<'_>; 3],
        stretch: f64,
        packet: &mut BitWriter<'_>,
    ) {
        let Self { streams, successors, edits } = self;
        let (mut last_new, mut last_layout) = (HandleParts::default(), &[][..]);
        successors.clear();

        for object in objects {
            let Object { handle, words, labels } = object;
            let layout_before = std::mem::replace(&mut last_layout, labels);
            let Some(old) = newer.seek(handle, |_| streams.push(Topic::Gone, 1)) else {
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
            let has_changed = !are_same(words, old.words);
            streams.get(Topic::Changed as usize).push([has_changed.into(), (!has_changed).into()]);
            if !has_changed {
                continue;
            }
            write_layout(streams, successors, [old.labels, labels], edits);
            if edits.is_empty() {
                write_words(streams, words, labels, known(handle, old.words, &mut older, stretch));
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
