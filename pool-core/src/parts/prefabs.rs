//! A pool's prefabs: their templates, their idle objects, and which live object came from which.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::iter;
use core::marker::PhantomData;

use super::{cell, reserve_total};
use crate::counter::Counter;
use crate::{FromTemplate, Prefab, PrefabId};

/// Where an object comes from, and so where it waits while idle.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The factory, or `add_idle`.
    Plain,
    Prefab(usize),
}

pub(crate) struct Shelf<T> {
    pub(crate) prefab: Prefab<T>,
    live: usize,
    idle: Vec<T>,
    // Kept as pointers so that the rest of the pool needs no `FromTemplate` bound.
    clone: fn(&T) -> T,
    copy_template: fn(&mut T, &T),
}

impl<T> Shelf<T> {
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    pub(crate) fn idle(&self) -> usize {
        self.idle.len()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.prefab.max_live.is_some_and(|max_live| self.live >= max_live)
    }

    pub(crate) fn clone_template(&self) -> T {
        (self.clone)(&self.prefab.template)
    }

    pub(crate) fn copy_template(&self, object: &mut T) {
        (self.copy_template)(object, &self.prefab.template);
    }
}

/// Invariant: `live` and `idle` are the sums over the shelves, and `of_slot` is `Some` for exactly
/// the live objects of prefabs.
pub(crate) struct Prefabs<T> {
    /// Stamped on ids. It is not the tag, which pools can share and `restore` can change.
    owner: usize,
    shelves: Vec<Shelf<T>>,
    of_slot: Vec<Option<u32>>,
    live: usize,
    idle: usize,
}

impl<T> Prefabs<T> {
    pub(crate) fn new() -> Self {
        static OWNERS: Counter = Counter::new();
        Self { owner: OWNERS.next(), shelves: Vec::new(), of_slot: Vec::new(), live: 0, idle: 0 }
    }

    pub(crate) fn add(&mut self, prefab: Prefab<T>) -> PrefabId<T>
    where
        T: FromTemplate,
    {
        let (clone, copy_template) = (T::clone, T::__copy_template);
        let id = self.id(self.shelves.len());
        self.shelves.push(Shelf { prefab, live: 0, idle: Vec::new(), clone, copy_template });
        id
    }

    pub(crate) fn shelves(&self) -> &[Shelf<T>] {
        &self.shelves
    }

    /// The plain source, then each prefab in the order added.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Source> + use<T> {
        iter::once(Source::Plain).chain((0..self.shelves.len()).map(Source::Prefab))
    }

    pub(crate) fn live(&self) -> usize {
        self.live
    }

    pub(crate) fn idle(&self) -> usize {
        self.idle
    }

    pub(crate) fn id(&self, index: usize) -> PrefabId<T> {
        PrefabId { owner: self.owner, index, pooled: PhantomData }
    }

    pub(crate) fn index_of(&self, id: PrefabId<T>) -> Option<usize> {
        (id.owner == self.owner).then_some(id.index)
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.shelves.iter().position(|shelf| shelf.prefab.name.as_deref() == Some(name))
    }

    #[inline]
    pub(crate) fn prefab_of(&self, slot: usize) -> Option<usize> {
        self.of_slot.get(slot)?.map(|index| index as usize)
    }

    #[inline]
    pub(crate) fn source_of(&self, slot: usize) -> Source {
        self.prefab_of(slot).map_or(Source::Plain, Source::Prefab)
    }

    /// Notes that the object which is now live in `slot` came from a prefab.
    pub(crate) fn track(&mut self, slot: usize, index: usize) {
        *cell(&mut self.of_slot, slot) = Some(index as u32);
        self.shelves[index].live += 1;
        self.live += 1;
    }

    /// Forgets the object that was live in `slot`, and says where it came from.
    #[inline]
    pub(crate) fn untrack(&mut self, slot: usize) -> Source {
        let source = self.source_of(slot);
        if let Source::Prefab(index) = source {
            self.of_slot[slot] = None;
            self.shelves[index].live -= 1;
            self.live -= 1;
        }
        source
    }

    pub(crate) fn push_idle(&mut self, index: usize, object: T) {
        self.shelves[index].idle.push(object);
        self.idle += 1;
    }

    pub(crate) fn pop_idle(&mut self, index: usize) -> Option<T> {
        let object = self.shelves[index].idle.pop()?;
        self.idle -= 1;
        Some(object)
    }

    /// Makes room on a shelf for all its objects and `more`, so that a release never allocates.
    pub(crate) fn reserve_shelf(
        &mut self,
        index: usize,
        more: usize,
    ) -> Result<(), TryReserveError> {
        let shelf = &mut self.shelves[index];
        shelf.idle.try_reserve(shelf.live + more)
    }

    pub(crate) fn shrink_shelves(&mut self) {
        for shelf in &mut self.shelves {
            shelf.idle.shrink_to(shelf.live + shelf.idle.len());
        }
    }

    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        if self.shelves.is_empty() { Ok(()) } else { reserve_total(&mut self.of_slot, slots) }
    }
}
