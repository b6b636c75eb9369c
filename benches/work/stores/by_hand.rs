//! What a programmer writes instead of using a crate: a generational `Vec` with a free list, whose
//! objects stay where they are and keep their buffers.

use super::Store;
use crate::objects::Object;

pub const BY_HAND: &str = "by hand";

pub struct ByHand<O> {
    slots: Vec<Slot<O>>,
    free: Vec<u32>,
}

#[derive(Clone)]
struct Slot<O> {
    /// Odd while the object is live.
    generation: u32,
    object: O,
}

impl<O: Object> Slot<O> {
    #[inline(always)]
    fn is_live(&self) -> bool {
        self.generation % 2 == 1
    }

    #[inline(always)]
    fn release(&mut self) {
        self.generation = self.generation.wrapping_add(1);
        self.object.reset();
    }
}

impl<O: Clone> Clone for ByHand<O> {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), free: self.free.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.free.clone_from(&source.free);
    }
}

impl<O: Object> Store<O> for ByHand<O> {
    const NAME: &str = BY_HAND;
    /// An index and a generation.
    type Key = (u32, u32);

    fn with_capacity(objects: usize) -> Self {
        let slots = (0..objects).map(|_| Slot { generation: 0, object: O::fresh() }).collect();
        Self { slots, free: (0..objects as u32).rev().collect() }
    }

    #[inline(always)]
    fn spawn(&mut self, id: u32, frames: u32) -> Self::Key {
        let index = self.free.pop().expect("the script stays within the capacity");
        let slot = &mut self.slots[index as usize];
        slot.generation += 1;
        slot.object.fill(id, frames);
        (index, slot.generation)
    }

    #[inline(always)]
    fn release(&mut self, (index, generation): Self::Key) {
        let slot = self.slots.get_mut(index as usize);
        if let Some(slot) = slot.filter(|slot| slot.generation == generation) {
            slot.release();
            self.free.push(index);
        }
    }

    #[inline(always)]
    fn look_up(&mut self, keys: impl Iterator<Item = Self::Key>) -> u64 {
        let get = |(index, generation): Self::Key| {
            self.slots.get(index as usize).filter(|slot| slot.generation == generation)
        };
        keys.map(|key| get(key).unwrap().object.digest()).sum()
    }

    #[inline(always)]
    fn for_each(&mut self, mut visit: impl FnMut(&mut O)) {
        for slot in self.slots.iter_mut().filter(|slot| slot.is_live()) {
            visit(&mut slot.object);
        }
    }

    #[inline(always)]
    fn step_all(&mut self) {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if slot.is_live() && !slot.object.body().step() {
                slot.release();
                self.free.push(index as u32);
            }
        }
    }
}
