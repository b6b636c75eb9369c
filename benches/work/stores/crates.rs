//! The crates that people would use instead. They build a new object for every life.

use slotmap::{DefaultKey, DenseSlotMap, SlotMap};

use super::Store;
use crate::objects::Object;

/// The arenas differ only in their names.
macro_rules! arena {
    ($name:literal, $type:ty, $key:ty, $remove:ident) => {
        impl<O: Object> Store<O> for $type {
            const NAME: &str = $name;
            type Key = $key;

            fn with_capacity(objects: usize) -> Self {
                <$type>::with_capacity(objects)
            }

            #[inline(always)]
            fn spawn(&mut self, id: u32, frames: u32) -> $key {
                self.insert(O::new(id, frames))
            }

            #[inline(always)]
            fn release(&mut self, key: $key) {
                self.$remove(key);
            }

            #[inline(always)]
            fn look_up(&mut self, keys: impl Iterator<Item = $key>) -> u64 {
                keys.map(|key| self.get(key).unwrap().digest()).sum()
            }

            #[inline(always)]
            fn for_each(&mut self, mut visit: impl FnMut(&mut O)) {
                for (_, object) in self {
                    visit(object);
                }
            }

            #[inline(always)]
            fn step_all(&mut self) {
                self.retain(|_, object| object.body().step());
            }
        }
    };
}

arena!("slab", slab::Slab<O>, usize, try_remove);
arena!("SlotMap", SlotMap<DefaultKey, O>, DefaultKey, remove);
arena!("DenseSlotMap", DenseSlotMap<DefaultKey, O>, DefaultKey, remove);
arena!("thunderdome", thunderdome::Arena<O>, thunderdome::Index, remove);

pub struct Hecs {
    world: hecs::World,
    dead: Vec<hecs::Entity>,
}

impl<O: Object> Store<O> for Hecs {
    const NAME: &str = "hecs";
    type Key = hecs::Entity;

    fn with_capacity(objects: usize) -> Self {
        let mut world = hecs::World::new();
        world.reserve::<(O,)>(objects as u32);
        Self { world, dead: Vec::with_capacity(objects) }
    }

    #[inline(always)]
    fn spawn(&mut self, id: u32, frames: u32) -> hecs::Entity {
        self.world.spawn((O::new(id, frames),))
    }

    #[inline(always)]
    fn release(&mut self, key: hecs::Entity) {
        self.world.despawn(key).unwrap();
    }

    #[inline(always)]
    fn look_up(&mut self, keys: impl Iterator<Item = hecs::Entity>) -> u64 {
        let view = self.world.view_mut::<&O>();
        keys.map(|key| view.get(key).unwrap().digest()).sum()
    }

    #[inline(always)]
    fn for_each(&mut self, visit: impl FnMut(&mut O)) {
        self.world.query_mut::<&mut O>().into_iter().for_each(visit);
    }

    #[inline(always)]
    fn step_all(&mut self) {
        for (entity, object) in self.world.query_mut::<(hecs::Entity, &mut O)>() {
            if !object.body().step() {
                self.dead.push(entity);
            }
        }
        for entity in self.dead.drain(..) {
            self.world.despawn(entity).unwrap();
        }
    }
}
