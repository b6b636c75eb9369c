//! A pool's objects. The stock only moves them: it builds none, resets none and drops none.
//!
//! Objects come and go through a `&mut Option`, or a function that builds one. In an unoptimised
//! build each function that passes one by value has copies of it on the stack.

mod recency;
mod shelves;

use alloc::vec::Vec;
use core::mem;

use self::recency::Recency;
use self::shelves::Shelves;
use crate::prefab::Source;
use crate::util::{Queue, Reserved, reserve_total};

/// Up to this size, a copy of an object on the stack does no harm.
const SMALL_OBJECT_BYTES: usize = 4096;

/// How many objects are live is for the ledger to say, so calls that need it take it as `live`.
/// The position right behind the live objects is where one is initialised, and where one is reset.
pub(crate) struct Stock<T> {
    /// The live objects, in the order of the ledger's handles, then the plain idle ones.
    objects: Vec<T>,
    shelves: Shelves<T>,
    recency: Recency,
    /// The fewest objects that have been idle since the last `trim_unused`, counting those stocked
    /// since as idle all along: of the plain ones, and of each prefab's.
    unneeded_plain: usize,
    unneeded_of_prefab: Vec<usize>,
    /// Released objects that a drain has yet to show.
    waiting: Queue<T>,
    /// How many objects the pool can own before anything has to grow.
    capacity: usize,
}

impl<T> Stock<T> {
    pub(crate) fn new() -> Self {
        Self {
            objects: Vec::new(),
            shelves: Shelves::new(),
            recency: Recency::default(),
            unneeded_plain: 0,
            unneeded_of_prefab: Vec::new(),
            waiting: Queue::new(),
            capacity: 0,
        }
    }

    pub(crate) fn add_prefab(&mut self) {
        self.shelves.add_prefab();
        self.recency.add_prefab();
        self.unneeded_of_prefab.push(0);
    }

    /// Every object, wherever it is.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.objects.len() + self.shelves.len() + self.waiting.len()
    }

    #[inline]
    pub(crate) fn idle(&self, live: usize) -> usize {
        self.objects.len() - live + self.shelves.len()
    }

    #[inline]
    pub(crate) fn idle_of(&self, source: Source, live: usize) -> usize {
        match source {
            Source::Plain => self.objects.len() - live,
            Source::Prefab(prefab) => self.shelves.len_of(prefab),
        }
    }

    /// How many plain idle objects can be taken, without that being anything new.
    #[inline(always)]
    pub(crate) fn needed_idle(&self, live: usize) -> usize {
        self.objects.get(live..).map_or(0, |idle| idle.len().saturating_sub(self.unneeded_plain))
    }

    pub(crate) fn unneeded(&mut self, source: Source) -> &mut usize {
        match source {
            Source::Plain => &mut self.unneeded_plain,
            Source::Prefab(prefab) => &mut self.unneeded_of_prefab[prefab],
        }
    }

    /// Notes that the first `in_use` objects are not idle.
    #[inline]
    pub(crate) fn note_need(&mut self, source: Source, in_use: usize) {
        let idle = self.idle_of(source, in_use);
        *self.unneeded(source) = idle.min(*self.unneeded(source));
    }

    /// The live objects, then the plain idle ones.
    #[inline(always)]
    pub(crate) fn objects(&self) -> &[T] {
        &self.objects
    }

    #[inline(always)]
    pub(crate) fn objects_mut(&mut self) -> &mut [T] {
        &mut self.objects
    }

    /// Swaps the live object at `position` with the last live one, and returns it.
    #[inline(always)]
    pub(crate) fn move_to_end(&mut self, position: usize, live: usize) -> &mut T {
        let (objects, last) = (&mut self.objects[..live], live - 1);
        if !mem::needs_drop::<T>() && size_of::<T>() <= SMALL_OBJECT_BYTES {
            // With no branch before the reset, the compiler sees that it overwrites half of this
            // swap, and only copies the last object into the gap.
            objects.swap(position, last);
        } else {
            move_last_to(objects, position);
        }
        &mut objects[last]
    }

    /// Has an idle object of `source` right behind the live ones. There must be one.
    #[inline]
    pub(crate) fn bring_idle(&mut self, source: Source, live: usize) {
        if let Source::Prefab(prefab) = source {
            put_at(&mut self.objects, live, self.shelves.vacate(prefab));
        }
        self.note_need(source, live + 1);
    }

    /// Counts the object right behind the live ones among the idle objects of `source`.
    #[inline]
    pub(crate) fn make_idle(&mut self, source: Source, live: usize) {
        self.recency.touch(source);
        if let Source::Prefab(prefab) = source {
            take_at(&mut self.objects, live, self.shelves.occupy(prefab));
        }
    }

    /// Of the other sources that have idle objects, the one that gained its last longest ago. An
    /// object of `source` is right behind the live ones.
    pub(crate) fn stalest_beside(
        &mut self,
        source: Source,
        live: usize,
        with_plain: bool,
    ) -> Option<Source> {
        self.recency.touch(source);
        let has_idle = |other| match other {
            Source::Plain => with_plain && self.objects.len() > live + 1,
            Source::Prefab(prefab) => self.shelves.len_of(prefab) > 0,
        };
        self.recency.stalest(|other| other == source || has_idle(other)).filter(|&it| it != source)
    }

    /// Makes the object right behind the live ones wait.
    #[inline]
    pub(crate) fn make_wait(&mut self, live: usize) {
        self.waiting.push(self.objects.swap_remove(live));
    }

    #[inline]
    pub(crate) fn take_waiting(&mut self, object: &mut Option<T>) {
        *object = self.waiting.pop();
    }

    /// Oldest first, in two runs.
    pub(crate) fn waiting(&self) -> (&[T], &[T]) {
        self.waiting.as_slices()
    }

    /// Makes the `count` objects right behind the live ones wait, in their order.
    pub(crate) fn make_all_wait(&mut self, live: usize, count: usize) {
        self.objects.drain(live..live + count).for_each(|object| self.waiting.push(object));
    }

    #[inline]
    pub(crate) fn put_behind_live(&mut self, object: &mut Option<T>, live: usize) {
        put_at(&mut self.objects, live, object);
    }

    #[inline]
    pub(crate) fn build_behind_live(&mut self, build: impl FnOnce() -> T, live: usize) {
        self.objects.push(build());
        move_last_to(&mut self.objects, live);
    }

    #[inline]
    pub(crate) fn take_behind_live(&mut self, live: usize) -> T {
        self.objects.swap_remove(live)
    }

    /// Takes out the first `count` objects.
    pub(crate) fn take_first(&mut self, count: usize) -> impl Iterator<Item = T> {
        self.objects.drain(..count)
    }

    /// `source` must have an idle object.
    pub(crate) fn pop_idle(&mut self, source: Source) -> Option<T> {
        *self.unneeded(source) = self.unneeded(source).saturating_sub(1);
        match source {
            Source::Plain => self.objects.pop(),
            Source::Prefab(prefab) => self.shelves.vacate(prefab).take(),
        }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(crate) fn reserve(&mut self, capacity: usize, is_watched: bool) -> Reserved {
        reserve_total(&mut self.objects, capacity)?;
        if is_watched { self.waiting.reserve(capacity) } else { Ok(()) }
    }

    /// For a `capacity` that has been reserved, bookkeeping and all.
    pub(crate) fn set_capacity(&mut self, capacity: usize) {
        self.capacity = capacity;
    }

    /// Makes room for `more` objects of prefabs to become idle.
    pub(crate) fn reserve_shelves(&mut self, more: usize) -> Reserved {
        self.shelves.reserve(more)
    }

    /// Frees the memory of dropped objects, but leaves room for `unshelved` objects of prefabs to
    /// become idle.
    pub(crate) fn shrink(&mut self, unshelved: usize) {
        self.capacity = self.capacity.min(self.len());
        self.objects.shrink_to(self.capacity);
        self.waiting.shrink_to(self.capacity);
        self.shelves.shrink(unshelved);
    }
}

#[inline]
fn put_at<T>(objects: &mut Vec<T>, position: usize, object: &mut Option<T>) {
    objects.push(object.take().expect("the caller has an object"));
    move_last_to(objects, position);
}

#[inline]
fn take_at<T>(objects: &mut Vec<T>, position: usize, object: &mut Option<T>) {
    *object = Some(objects.swap_remove(position));
}

/// Swaps with no copy on the stack, since the two are known to be apart.
#[inline(always)]
fn move_last_to<T>(objects: &mut [T], position: usize) {
    if let [object, .., last] = &mut objects[position..] {
        mem::swap(object, last);
    }
}
