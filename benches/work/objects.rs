//! The objects.

use pool_core::{Fresh, Poolable};
use serde::Serialize;

pub const PACKED: &str = "packed";
pub const IN_PLACE: &str = "in place";

pub trait Object: Poolable + Fresh + Send + Sync {
    const NAME: &str;
    const LAYOUT: &str = PACKED;
    /// The same object, in the other layout.
    type InPlace: Object;

    /// A new object, as a store without recycling makes it.
    fn new(id: u32, frames: u32) -> Self;
    /// The same life, in a recycled object.
    fn fill(&mut self, id: u32, frames: u32);
    fn body(&mut self) -> &mut Plain;
    fn digest(&self) -> u64;
}

/// 32 bytes.
#[derive(Poolable, Clone, Default, Serialize)]
#[pool(rollback, prefab)]
pub struct Plain {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub id: u32,
    pub frames_left: u32,
}

impl Plain {
    /// Moves for one frame, and says whether any are left.
    #[inline]
    pub fn step(&mut self) -> bool {
        for axis in 0..3 {
            self.position[axis] += self.velocity[axis] / 64.0;
        }
        self.frames_left = self.frames_left.wrapping_sub(1);
        self.frames_left > 0
    }
}

impl Object for Plain {
    type InPlace = PlainInPlace;
    const NAME: &str = "plain";

    #[inline]
    fn new(id: u32, frames: u32) -> Self {
        Self { position: [id as f32, 0.0, 0.0], velocity: [1.0, 2.0, 3.0], id, frames_left: frames }
    }

    #[inline]
    fn fill(&mut self, id: u32, frames: u32) {
        *self = Self::new(id, frames);
    }

    #[inline]
    fn body(&mut self) -> &mut Plain {
        self
    }

    #[inline]
    fn digest(&self) -> u64 {
        u64::from(self.id) + u64::from(self.position[1].to_bits())
    }
}

/// A plain object, and two buffers that each life fills.
#[derive(Poolable, Clone, Default, Serialize)]
#[pool(rollback, prefab)]
pub struct Owning {
    pub plain: Plain,
    pub trail: Vec<u32>,
    pub name: String,
}

const NAME: &str = "armour-piercing";

impl Object for Owning {
    type InPlace = OwningInPlace;
    const NAME: &str = "owning";

    #[inline]
    fn new(id: u32, frames: u32) -> Self {
        Self { plain: Plain::new(id, frames), trail: Vec::from([id; 8]), name: NAME.to_owned() }
    }

    #[inline]
    fn fill(&mut self, id: u32, frames: u32) {
        self.plain.fill(id, frames);
        self.trail.extend_from_slice(&[id; 8]);
        self.name.push_str(NAME);
    }

    #[inline]
    fn body(&mut self) -> &mut Plain {
        &mut self.plain
    }

    #[inline]
    fn digest(&self) -> u64 {
        self.plain.digest() + (self.trail.len() + self.name.len()) as u64
    }
}

/// 1 KiB of plain data, which a packed store has to move.
#[derive(Poolable)]
pub struct Large {
    pub plain: Plain,
    pub cells: [u32; 248],
}

impl Object for Large {
    type InPlace = LargeInPlace;
    const NAME: &str = "1 KiB";

    #[inline]
    fn new(id: u32, frames: u32) -> Self {
        Self { plain: Plain::new(id, frames), cells: [0; 248] }
    }

    #[inline]
    fn fill(&mut self, id: u32, frames: u32) {
        self.plain.fill(id, frames);
    }

    #[inline]
    fn body(&mut self) -> &mut Plain {
        &mut self.plain
    }

    #[inline]
    fn digest(&self) -> u64 {
        self.plain.digest() + u64::from(self.cells[247])
    }
}

/// A layout belongs to a type, so each object is wrapped in one that stays in place.
macro_rules! in_place {
    ($($(#[$attribute:meta])* $name:ident($object:ident);)*) => {$(
        #[derive(Poolable)]
        #[pool(in_place)]
        $(#[$attribute])*
        pub struct $name($object);

        impl Object for $name {
            const NAME: &str = $object::NAME;
            const LAYOUT: &str = IN_PLACE;
            type InPlace = Self;

            #[inline]
            fn new(id: u32, frames: u32) -> Self {
                Self($object::new(id, frames))
            }

            #[inline]
            fn fill(&mut self, id: u32, frames: u32) {
                self.0.fill(id, frames);
            }

            #[inline]
            fn body(&mut self) -> &mut Plain {
                self.0.body()
            }

            #[inline]
            fn digest(&self) -> u64 {
                self.0.digest()
            }
        }
    )*};
}

in_place! {
    #[derive(Clone)]
    #[pool(rollback, prefab)]
    PlainInPlace(Plain);
    #[derive(Clone)]
    #[pool(rollback, prefab)]
    OwningInPlace(Owning);
    LargeInPlace(Large);
}
