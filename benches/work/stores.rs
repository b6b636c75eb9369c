//! Each store behind one trait, used as its own docs teach. The trait's methods are always inlined,
//! so that each call costs what it would in a game's own loop.

use std::time::Duration;

use pool_core::{Handle, Pool};
use slotmap::{DefaultKey, DenseSlotMap, SlotMap};

use crate::objects::Object;

pub trait Store<O: Object> {
    const NAME: &str;
    type Key: Copy;

    fn with_capacity(objects: usize) -> Self;
    fn spawn(&mut self, id: u32, frames: u32) -> Self::Key;
    fn release(&mut self, key: Self::Key);
    fn get(&mut self, key: Self::Key) -> Option<&O>;
    fn for_each(&mut self, visit: impl FnMut(&mut O));
    /// Steps every object, and releases those with no frames left.
    fn step_all(&mut self);
}

impl<O: Object> Store<O> for Pool<O> {
    const NAME: &str = "pool-core";
    type Key = Handle<O>;

    fn with_capacity(objects: usize) -> Self {
        Pool::builder().prewarm(objects).build().unwrap()
    }

    #[inline(always)]
    fn spawn(&mut self, id: u32, frames: u32) -> Handle<O> {
        Pool::spawn(self, |object| object.fill(id, frames))
    }

    #[inline(always)]
    fn release(&mut self, key: Handle<O>) {
        Pool::release(self, key);
    }

    #[inline(always)]
    fn get(&mut self, key: Handle<O>) -> Option<&O> {
        Pool::get(self, key)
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
            fn get(&mut self, key: $key) -> Option<&O> {
                <$type>::get(self, key)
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
    fn get(&mut self, key: hecs::Entity) -> Option<&O> {
        self.world.query_one_mut::<&O>(key).ok()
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

/// A pool whose `lifetime` does the counting: every object lives [`Timed::FRAMES`] frames.
pub struct Timed<O>(Pool<O>);

impl<O> Timed<O> {
    pub const FRAMES: u32 = 60;
    const FRAME: Duration = Duration::from_micros(16_667);
}

impl<O: Object> Store<O> for Timed<O> {
    const NAME: &str = "pool-core";
    type Key = Handle<O>;

    fn with_capacity(objects: usize) -> Self {
        Self(Pool::builder().prewarm(objects).lifetime(Self::FRAME * Self::FRAMES).build().unwrap())
    }

    #[inline(always)]
    fn spawn(&mut self, id: u32, frames: u32) -> Handle<O> {
        Store::spawn(&mut self.0, id, frames)
    }

    fn release(&mut self, key: Handle<O>) {
        self.0.release(key);
    }

    #[inline(always)]
    fn get(&mut self, key: Handle<O>) -> Option<&O> {
        self.0.get(key)
    }

    #[inline(always)]
    fn for_each(&mut self, visit: impl FnMut(&mut O)) {
        self.0.for_each(visit);
    }

    #[inline(always)]
    fn step_all(&mut self) {
        self.for_each(|object| _ = object.body().step());
        self.0.tick(Self::FRAME);
    }
}

/// `[make::<O, S>(arguments), ..]` for every store `S`, ours first.
#[macro_export]
macro_rules! for_each_store {
    ($make:ident::<$object:ty> $arguments:tt) => {
        vec![
            $make::<$object, pool_core::Pool<$object>> $arguments,
            $make::<$object, slab::Slab<$object>> $arguments,
            $make::<$object, slotmap::SlotMap<slotmap::DefaultKey, $object>> $arguments,
            $make::<$object, slotmap::DenseSlotMap<slotmap::DefaultKey, $object>> $arguments,
            $make::<$object, thunderdome::Arena<$object>> $arguments,
            $make::<$object, $crate::stores::Hecs> $arguments,
        ]
    };
}
