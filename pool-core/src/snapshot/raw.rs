//! All of a snapshot but its objects.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

#[cfg(feature = "serde")]
use super::checksum::Groundwork;
use crate::handle::{Handle, Tag};
use crate::ledger::{Ledger, Outline, WORD};
use crate::prefab::{Catalogue, Source};
use crate::util::{Reserved, reserve_total};

#[derive(Clone)]
pub(crate) struct RawSnapshot {
    pub(crate) ledger: Ledger,
    /// The ledger's [`HandleList`](crate::ledger::HandleList).
    pub(crate) handles: Vec<Handle<()>>,
    /// In place, how many slots are live before each word of them.
    pub(super) ranks: Vec<u32>,
    /// In the order added.
    pub(crate) prefab_names: Vec<Option<String>>,
    /// That of its pool's [`Catalogue`]. A save has none.
    pub(crate) revision: Option<usize>,
    #[cfg(feature = "serde")]
    pub(super) groundwork: Groundwork,
}

impl RawSnapshot {
    /// It does not allocate.
    pub(crate) fn of_unused_pool(tag: Tag) -> Self {
        Self {
            ledger: Ledger::new(tag, false),
            handles: Vec::new(),
            ranks: Vec::new(),
            prefab_names: Vec::new(),
            revision: None,
            #[cfg(feature = "serde")]
            groundwork: Groundwork::default(),
        }
    }

    #[cold]
    pub(crate) fn clear(&mut self, tag: Tag) {
        *self = Self::of_unused_pool(tag);
    }

    /// Copies all of a pool but its objects and handles.
    pub(crate) fn copy_from(&mut self, ledger: &Ledger, prefabs: &Catalogue) {
        self.ledger.copy_from(ledger);
        self.ranks.clear();
        self.ranks.extend(ledger.slots.in_place.words().iter().scan(0, |before, word| {
            Some(mem::replace(before, *before + word.live().count_ones()))
        }));
        self.revision = prefabs.revision;
        if !prefabs.names().eq(&self.prefab_names) {
            self.set_prefab_names(prefabs.names().cloned().collect());
        }
        #[cfg(all(feature = "serde", not(feature = "std")))]
        self.sort_timers();
    }

    pub(super) fn set_prefab_names(&mut self, names: Vec<Option<String>>) {
        #[cfg(feature = "serde")]
        self.groundwork.note_prefabs(&names);
        self.prefab_names = names;
    }

    /// How many objects are live or waiting.
    #[inline]
    pub(crate) fn places(&self) -> usize {
        self.ledger.slots.live() + self.ledger.waiting.len()
    }

    /// In the order of their places.
    pub(crate) fn live_handles(&self) -> impl Iterator<Item = Handle<()>> {
        self.ledger.slots.live_handles(&self.handles)
    }

    /// The index of a live object among the snapshot's, which have no gaps in either layout.
    #[inline]
    pub(crate) fn place_of(&self, handle: Handle<()>) -> Option<usize> {
        let slots = &self.ledger.slots;
        let position = slots.position(handle)?;
        if !slots.is_in_place() {
            return Some(position);
        }
        let before = slots.in_place.live_in(position / WORD) & ((1 << (position % WORD)) - 1);
        Some((self.ranks[position / WORD] + before.count_ones()) as usize)
    }

    /// Whether a handle is live both here and in a pool's `ledger`, and from the same prefab.
    pub(crate) fn has_life(
        &self,
        handle: Handle<()>,
        ledger: &Ledger,
        prefabs: &Catalogue,
    ) -> bool {
        let is_live = |ledger: &Ledger| ledger.slots.position(handle).is_some();
        let is_of_one_source = || match (self.ledger.source_of(handle), ledger.source_of(handle)) {
            (Source::Prefab(saved), Source::Prefab(own)) => {
                let name = &self.prefab_names[saved];
                let saved_rank =
                    || self.prefab_names[..saved].iter().filter(|it| it.is_none()).count();
                let own_rank = || prefabs.names().take(own).filter(|it| it.is_none()).count();
                *name == prefabs.get(own).name
                    && (name.is_some() || saved == own || saved_rank() == own_rank())
            }
            (Source::Prefab(saved), Source::Plain) => {
                let own = self.prefab_names[saved]
                    .as_deref()
                    .map_or(Some(saved), |it| prefabs.place_of(it));
                own.is_some_and(|it| it < prefabs.len() && prefabs.is_removed(it))
            }
            (saved, own) => saved == own,
        };
        is_live(&self.ledger) && is_live(ledger) && is_of_one_source()
    }

    /// For a pool that is not watched.
    pub(crate) fn without_waiting(&self) -> Self {
        let mut copy = self.clone();
        while copy.ledger.waiting.pop().is_some() {}
        copy
    }

    /// Where each live object came from, and then each waiting one.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Source> {
        self.ledger.lives(&self.handles).map(|(_, source)| source)
    }

    pub(super) fn outline(&self) -> Outline {
        self.ledger.outline(&self.handles)
    }

    pub(super) fn has_room_for(&self, ledger: &Ledger) -> bool {
        self.ledger.slots.capacity() >= ledger.slots.count()
            && self.ledger.waiting.capacity() >= ledger.waiting.len()
            && self.ledger.orphans.capacity() >= ledger.orphans.len()
    }

    /// Makes as much room as this `ledger` has, for so many `live` objects.
    pub(crate) fn reserve_like(&mut self, ledger: &Ledger, live: usize) -> Reserved {
        let slots = ledger.slots.needed_for(live);
        if ledger.slots.is_in_place() {
            reserve_total(&mut self.ranks, slots.div_ceil(WORD))?;
        } else {
            reserve_total(&mut self.handles, slots)?;
        }
        self.ledger.reserve(live)?;
        self.ledger.waiting.reserve(ledger.waiting.capacity())?;
        self.ledger.orphans.reserve(ledger.orphans.capacity())
    }
}
