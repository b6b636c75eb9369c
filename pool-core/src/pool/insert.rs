//! Objects that arrive finished.

use super::Pool;
use super::enter::Eviction;
use crate::prefab::Source;
use crate::{Fresh, Handle, InsertError, Poolable, SpawnError};

/// # Inserting
impl<T: Poolable> Pool<T> {
    /// Gives `object` a life as it is, with no reset. O(1).
    ///
    /// All else is as for a [`spawn`](Self::spawn): limits, evictions, `#[pool(handle)]`, hooks and the
    /// `lifetime`. It takes the place of an idle object, which is dropped, so that none pile up. That
    /// reuses no buffers, so prefer `spawn` for an object that has some.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// #[derive(Poolable)]
    /// struct Coin { value: u32 }
    ///
    /// let mut coins = Pool::new();
    /// let coin = coins.insert(Coin { value: 5 });
    /// assert_eq!(coins[coin].value, 5);
    /// ```
    ///
    /// # Panics
    ///
    /// Where [`try_insert`](Self::try_insert) fails.
    #[inline]
    #[track_caller]
    pub fn insert(&mut self, object: T) -> Handle<T> {
        match self.enter_finished(&mut Some(object)) {
            Ok(handle) => handle,
            Err(error) => self.cannot_spawn(error, Source::Plain, "try_insert"),
        }
    }

    /// Like [`insert`](Self::insert), for a pool that may be full. It needs no factory.
    ///
    /// # Errors
    ///
    /// If the pool is at `max_live` and does not recycle. The error gives the object back.
    #[inline]
    pub fn try_insert(&mut self, object: T) -> Result<Handle<T>, InsertError<T>> {
        let mut object = Some(object);
        match self.enter_finished(&mut object) {
            Ok(handle) => Ok(handle),
            Err(cause) => refuse(cause, &mut object),
        }
    }

    /// Takes `object`, and leaves the one that it displaces for the caller to drop.
    fn enter_finished(&mut self, object: &mut Option<T>) -> Result<Handle<T>, SpawnError> {
        let handle = self.admit_one_more().inspect_err(|_| self.counts.rejected += 1)?;
        let live = self.len();
        match object {
            Some(object) if self.idle_of(Source::Plain) > 0 => {
                self.stock.bring_idle(Source::Plain, live);
                core::mem::swap(object, &mut self.stock.objects_mut()[live]);
                self.counts.dropped += 1;
            }
            _ => self.stock.put_behind_live(object, live),
        }
        self.begin(handle, Source::Plain, |_, _, _| {});
        Ok(handle)
    }

    fn admit_one_more(&mut self) -> Result<Handle<T>, SpawnError> {
        let victim = self.choose_victim(Source::Plain, Eviction::Allowed)?;
        if !self.is_stocked(Source::Plain, victim) {
            self.make_room(Source::Plain, 1).map_err(|_| SpawnError::Full)?;
        }
        self.admit(None)
    }
}

/// It is apart, so that an unoptimised insert that succeeds has fewer copies on its stack.
#[cold]
fn refuse<T>(cause: SpawnError, object: &mut Option<T>) -> Result<Handle<T>, InsertError<T>> {
    Err(InsertError { cause, object: object.take().expect("a refused object is not taken") })
}

/// [Inserts](Pool::insert) each object, and so panics if the pool gets full.
impl<T: Poolable> Extend<T> for Pool<T> {
    #[track_caller]
    fn extend<I: IntoIterator<Item = T>>(&mut self, objects: I) {
        for object in objects {
            self.insert(object);
        }
    }
}

/// A [new](Pool::new) pool, [extended](Extend) with the objects.
impl<T: Poolable + Fresh> FromIterator<T> for Pool<T> {
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = T>>(objects: I) -> Self {
        let mut pool = Self::new();
        pool.extend(objects);
        pool
    }
}
