//! Iterating over the live objects on several threads.

use rayon::iter::Either;
use rayon::prelude::*;

use super::Pool;
use super::iter::{Iter, IterMut};
use super::layout::in_place::WORD;
use super::raw::RawPool;
use crate::handle::Handle;

/// # In parallel
///
/// These methods need the `rayon` feature. An `in_place` pool is split among the threads in chunks
/// of 64 slots.
impl<T> Pool<T> {
    /// Like [`iter`](Self::iter), on `rayon`'s threads.
    pub fn par_iter(&self) -> impl ParallelIterator<Item = (Handle<T>, &T)>
    where
        T: Sync,
    {
        let RawPool { ledger, objects, .. } = &self.raw;
        let (slots, handles) = (&ledger.slots, &objects.handles);
        if slots.is_in_place() {
            let words = objects.cells.par_chunks(WORD).enumerate();
            Either::Left(words.flat_map_iter(|(word, cells)| {
                Iter::starting_at(word * WORD, slots, handles, cells)
            }))
        } else {
            Either::Right(handles[..slots.live()].par_iter().copied().zip(&objects.cells))
        }
    }

    /// Like [`iter_mut`](Self::iter_mut), on `rayon`'s threads.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// use rayon::prelude::*;
    /// # #[derive(Poolable)]
    /// # #[pool(in_place)]
    /// # struct Boid { heading: f32 }
    /// # let mut boids = Pool::<Boid>::new();
    ///
    /// boids.spawn_many(1000, |_, _| {});
    /// boids.par_iter_mut().for_each(|(_, boid)| boid.heading += 0.5);
    /// assert_eq!(boids.par_iter().map(|(_, boid)| boid.heading).sum::<f32>(), 500.0);
    /// ```
    pub fn par_iter_mut(&mut self) -> impl ParallelIterator<Item = (Handle<T>, &mut T)>
    where
        T: Send,
    {
        let RawPool { ledger, objects, .. } = &mut self.raw;
        let (slots, handles) = (&ledger.slots, &objects.handles);
        if slots.is_in_place() {
            let words = objects.cells.par_chunks_mut(WORD).enumerate();
            Either::Left(words.flat_map_iter(|(word, cells)| {
                IterMut::starting_at(word * WORD, slots, handles, cells)
            }))
        } else {
            Either::Right(handles[..slots.live()].par_iter().copied().zip(&mut objects.cells))
        }
    }
}
