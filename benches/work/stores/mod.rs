//! Each store behind one trait, used as its own docs teach. The trait's methods are always inlined,
//! so that each call costs what it would in a game's own loop.

mod by_hand;
mod crates;
mod timed;

use pool_core::{Handle, Pool};

pub use self::by_hand::{BY_HAND, ByHand};
pub use self::crates::Hecs;
pub use self::timed::{FRAME, OwnTimers, SharedLifetime};
use crate::objects::Object;

pub trait Store<O: Object> {
    const NAME: &str;
    type Key: Copy;

    fn with_capacity(objects: usize) -> Self;
    fn spawn(&mut self, id: u32, frames: u32) -> Self::Key;
    fn release(&mut self, key: Self::Key);
    /// Sums the digests of these objects, which are all live.
    fn look_up(&mut self, keys: impl Iterator<Item = Self::Key>) -> u64;
    fn for_each(&mut self, visit: impl FnMut(&mut O));
    /// Steps every object, and releases those with no frames left.
    fn step_all(&mut self);
}

impl<O: Object> Store<O> for Pool<O> {
    const NAME: &str = O::LAYOUT;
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
    fn look_up(&mut self, keys: impl Iterator<Item = Handle<O>>) -> u64 {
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

/// `[make::<O, S>(arguments), ..]` for every store `S`, our two layouts first.
#[macro_export]
macro_rules! for_each_store {
    ($make:ident::<$object:ty> $arguments:tt) => {
        vec![
            $make::<$object, pool_core::Pool<$object>> $arguments,
            $make::<<$object as Object>::InPlace, pool_core::Pool<_>> $arguments,
            $make::<$object, $crate::stores::ByHand<$object>> $arguments,
            $make::<$object, slab::Slab<$object>> $arguments,
            $make::<$object, slotmap::SlotMap<slotmap::DefaultKey, $object>> $arguments,
            $make::<$object, slotmap::DenseSlotMap<slotmap::DefaultKey, $object>> $arguments,
            $make::<$object, thunderdome::Arena<$object>> $arguments,
            $make::<$object, $crate::stores::Hecs> $arguments,
        ]
    };
}
