//! Seeded scripts, written before the clock starts, and the code that plays them on any store.
//!
//! A script names objects by id, so every store does the same thing to the same objects.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::objects::Object;
use crate::stores::Store;

/// A store, and the key that it gave each id.
pub struct Player<O: Object, S: Store<O>> {
    pub store: S,
    keys: Vec<S::Key>,
    object: PhantomData<O>,
}

impl<O: Object, S: Store<O>> Player<O, S> {
    pub fn empty(objects: usize) -> Self {
        Self::with_capacity(objects, objects)
    }

    pub fn with_capacity(objects: usize, capacity: usize) -> Self {
        let mut store = S::with_capacity(capacity);
        let dead = store.spawn(0, 0);
        store.release(dead);
        Self { store, keys: vec![dead; objects], object: PhantomData }
    }

    /// Full, and shuffled by some churn.
    pub fn full(objects: usize) -> Self {
        let mut player = Self::empty(objects);
        (0..objects as u32).for_each(|id| player.spawn(id, 0));
        let mut picker = Picker::new(objects);
        (0..16).for_each(|_| _ = player.churn(&picker.distinct(objects / 16)));
        player
    }

    #[inline(always)]
    fn spawn(&mut self, id: u32, frames: u32) {
        self.keys[id as usize] = self.store.spawn(id, frames);
    }

    #[inline(never)]
    pub fn frame(&mut self, frame: &Frame) -> u64 {
        for &(id, frames) in &frame.spawns {
            self.spawn(id, frames);
        }
        self.store.step_all();
        self.look_up(&frame.look_ups)
    }

    #[inline(never)]
    pub fn churn(&mut self, ids: &[u32]) -> u64 {
        self.release(ids);
        for &id in ids {
            self.spawn(id, 0);
        }
        self.look_up(&ids[..1])
    }

    #[inline]
    pub fn release(&mut self, ids: &[u32]) {
        for &id in ids {
            self.store.release(self.keys[id as usize]);
        }
    }

    #[inline(never)]
    pub fn look_up(&mut self, ids: &[u32]) -> u64 {
        let Self { store, keys, .. } = self;
        store.look_up(ids.iter().map(|&id| keys[id as usize]))
    }

    #[inline(never)]
    pub fn iterate(&mut self) -> u64 {
        let mut sum = 0;
        self.store.for_each(|object| sum += visit(object));
        sum
    }
}

/// The work that iteration does on each object.
#[inline]
pub fn visit(object: &mut impl Object) -> u64 {
    object.body().step();
    object.body().id.into()
}

pub struct Picker {
    ids: Vec<u32>,
    random: Rng,
}

impl Picker {
    pub fn new(objects: usize) -> Self {
        Self { ids: (0..objects as u32).collect(), random: Rng::with_seed(1) }
    }

    pub fn distinct(&mut self, count: usize) -> Vec<u32> {
        for picked in 0..count {
            let other = self.random.usize(picked..self.ids.len());
            self.ids.swap(picked, other);
        }
        self.ids[..count].to_vec()
    }
}

pub struct Frame {
    /// Ids, and how many frames each is to live.
    spawns: Vec<(u32, u32)>,
    look_ups: Vec<u32>,
}

/// An endless game: objects die of age, and are replaced in waves or in every frame.
pub struct Game {
    /// For each id, the first frame that it does not survive.
    dies_in: Vec<u32>,
    now: u32,
    frames_per_wave: u32,
    lifetimes: RangeInclusive<u32>,
    random: Rng,
}

impl Game {
    pub const WAVE: u32 = 6;
    /// Sixty frames on average.
    pub const MIXED_LIVES: RangeInclusive<u32> = 10..=110;

    pub fn new(objects: usize, lifetimes: RangeInclusive<u32>) -> Self {
        let (dies_in, random) = (vec![0; objects], Rng::with_seed(2));
        Self { dies_in, now: 0, frames_per_wave: Self::WAVE, lifetimes, random }
    }

    /// A game that spawns in every frame, so that nearly every slot is live.
    pub fn steady(objects: usize) -> Self {
        Self { frames_per_wave: 1, ..Self::new(objects, Self::MIXED_LIVES) }
    }

    pub fn frames(&mut self, count: usize) -> Vec<Frame> {
        (0..count).map(|_| self.frame()).collect()
    }

    fn frame(&mut self) -> Frame {
        let objects = self.dies_in.len();
        self.now += 1;
        // The first waves fill the world by tenths, so that its objects are of all ages.
        let open = objects.min((self.now / Self::WAVE + 1) as usize * objects / 10);
        let mut spawns = Vec::new();
        if (self.now - 1).is_multiple_of(self.frames_per_wave) {
            for id in (0..open).filter(|&id| self.dies_in[id] < self.now).collect::<Vec<_>>() {
                let frames = self.random.u32(self.lifetimes.clone());
                self.dies_in[id] = self.now + frames - 1;
                spawns.push((id as u32, frames));
            }
        }
        let ids = std::iter::repeat_with(|| self.random.u32(..objects as u32));
        let look_ups =
            ids.filter(|&id| self.dies_in[id as usize] > self.now).take(objects / 20).collect();
        Frame { spawns, look_ups }
    }
}
