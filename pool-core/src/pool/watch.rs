//! Watched pools, in which a released object waits until the game has seen it in `drain_released`.

use core::fmt;
use core::ops::{Deref, DerefMut};

use super::Pool;
use super::ledger::ended::{Cause, ReleasedEntry};
use super::prefab::PrefabId;
use super::prefab::source::{Provenance, Source};
use super::raw::release::not_watched;
use crate::handle::Handle;
use crate::handle::name::ShortName;
use crate::object::poolable::Poolable;
use crate::settings::Settings;

/// # Seeing what left
impl<T: Poolable> Pool<T> {
    /// Calls `visit` on each object that has been released since the last drain, and then resets
    /// the object. `visit` sees the values that the object had when it was released. Returns how
    /// many objects were visited. O(1) for each, and a warm pool does not allocate.
    ///
    /// In a `watched` pool, a release invalidates the handle and runs `on_release` as usual, but
    /// the object then waits for this call. A waiting object does not count toward `max_live` and
    /// cannot be reused, so drain every frame. `detach` and `restore` do not make objects wait.
    ///
    /// The drain visits the objects that were waiting when it began, in the order of release.
    /// `visit` may do anything to the pool. Until `visit` returns, the object being visited is
    /// outside the pool, and the pool's stats count it as `dropped`. If `visit` panics, that object
    /// really is dropped, and the others keep waiting.
    ///
    /// ```
    /// # use pool_core::{Cause, Pool, Poolable};
    /// #[derive(Poolable)]
    /// #[pool(watched)]
    /// struct Rock { size: u32 }
    ///
    /// let mut rocks = Pool::<Rock>::new();
    /// let boulder = rocks.spawn(|rock| rock.size = 8);
    /// rocks.release(boulder);
    /// rocks.drain_released(|rock, rocks| {
    ///     assert_eq!((rock.handle(), rock.cause()), (boulder, Cause::Released));
    ///     rocks.spawn(|half| half.size = rock.size / 2);
    /// });
    /// assert_eq!(rocks.as_slice()[0].size, 4);
    /// ```
    ///
    /// # Panics
    ///
    /// If the pool is not watched.
    #[track_caller]
    pub fn drain_released(&mut self, mut visit: impl FnMut(Released<'_, T>, &mut Self)) -> usize {
        let Some(mut drain) = Drain::start(Some(self)) else { not_watched(ShortName::of::<T>()) };
        while let Some(released) = drain.next(Some(self)) {
            visit(released, self);
        }
        drain.shown
    }

    /// The objects that are waiting for [`drain_released`](Self::drain_released), in the order of
    /// release. They keep waiting, so any number of systems can read them before you drain them.
    /// O(1) for each.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// #[derive(Poolable)]
    /// #[pool(watched)]
    /// struct Ship { bounty: u32 }
    ///
    /// let mut ships = Pool::<Ship>::new();
    /// let ship = ships.spawn(|ship| ship.bounty = 50);
    /// ships.release(ship);
    ///
    /// let score: u32 = ships.released().map(|ship| ship.bounty).sum();
    /// let explosions = ships.released().count();
    /// assert_eq!((score, explosions, ships.drain_released(|_, _| {})), (50, 1, 1));
    /// ```
    ///
    /// # Panics
    ///
    /// If the pool is not watched.
    #[track_caller]
    pub fn released(&self) -> impl ExactSizeIterator<Item = ReleasedRef<'_, T>> {
        if !self.raw.settings.watched {
            not_watched(ShortName::of::<T>());
        }
        let mut cells = self.raw.stock.waiting();
        self.raw.ledger.waiting.iter().map(move |entry| ReleasedRef {
            object: &self.raw.objects.cells[cells.next().expect("each entry has an object")],
            handle: entry.handle.cast(),
            cause: entry.cause,
            prefab: entry.provenance.source.prefab().and_then(|index| self.raw.catalogue.id(index)),
        })
    }

    /// Does the work of [`Self::take_back`] and `RawPool::lend_waiting` in one swap. `lent` holds
    /// the object that a drain has just shown to the user's closure. That object is reset and
    /// becomes an idle object of `source`. The oldest waiting object moves into `lent`, and its
    /// release record is returned.
    #[inline]
    fn trade(&mut self, lent: &mut T, source: Source) -> Option<ReleasedEntry> {
        self.raw.objects.reset_lent(lent, source);
        self.erased_mut().note_absence(source);
        let (live, raw) = (self.len(), &mut self.raw);
        let (cell, entry) = raw.recall_waiting(live)?;
        core::mem::swap(lent, &mut raw.objects.cells[cell]);
        raw.stock.make_idle(&mut raw.objects, source, cell);
        Some(entry)
    }

    /// Resets an object that was moved out of the pool for user code, and makes it idle. If that
    /// would exceed `max_idle`, the pool drops an object. Does nothing if `lent` is `None`.
    #[inline]
    pub(super) fn take_back(&mut self, lent: &mut Option<T>, source: Source) {
        let Some(object) = lent else { return };
        self.raw.objects.reset_lent(object, source);
        self.erased_mut().note_absence(source);
        // Spawns may have used up the pool's spare capacity while the object was lent. If memory
        // has run out, the push below fails as any `Vec::push` does.
        let _ = self.erased_mut().make_room(1);
        self.raw.objects.push(lent);
        self.erased_mut().take_back(source);
    }
}

/// The state of a `drain_released` call. It does not borrow the pool, because the user's closure
/// may change the pool or replace it.
pub(crate) struct Drain<T> {
    pool_serial: Option<usize>,
    /// The pool's `done_waiting` counts the objects that have stopped waiting. When it reaches this
    /// value, every object that was waiting at the start of the drain has been handled.
    end: u64,
    lent: Option<T>,
    lent_from: Provenance,
    pub(crate) shown: usize,
}

impl<T: Poolable> Drain<T> {
    /// Starts a drain of `pool`, or returns `None` if the pool is not watched.
    ///
    /// If the host has no pool of `T` yet, this returns an empty drain for a `#[pool(watched)]`
    /// type and `None` for any other type. Draining an unwatched type thus fails in the first frame
    /// instead of after the first spawn.
    pub(crate) fn start(pool: Option<&Pool<T>>) -> Option<Self> {
        let is_watched =
            pool.map_or_else(|| Settings::of::<T>().watched, |it| it.raw.settings.watched);
        is_watched.then(|| Self {
            pool_serial: pool.map(|pool| pool.raw.catalogue.pool_serial()),
            end: pool.map_or(0, |pool| pool.erased().end_of_drain()),
            lent: None,
            lent_from: Provenance::PLAIN,
            shown: 0,
        })
    }

    /// Drops the lent object. This is separate from `next` so that, in an unoptimised build, `next`
    /// does not need stack space for one more object.
    #[cold]
    fn drop_lent(&mut self) {
        self.lent = None;
    }

    /// Returns the previous object to the pool, and takes the next waiting one. The caller passes
    /// `pool` anew each time, because the user's closure may have replaced or removed it. If `pool`
    /// is not the one that the drain started on, the drain ends.
    #[inline]
    pub(crate) fn next(&mut self, pool: Option<&mut Pool<T>>) -> Option<Released<'_, T>> {
        let pool =
            pool.filter(|pool| Some(pool.raw.catalogue.pool_serial()) == self.pool_serial)?;
        if pool.raw.catalogue.is_outdated(self.lent_from) && self.lent.is_some() {
            pool.raw.counts.lent -= 1;
            pool.raw.counts.dropped += 1;
            self.drop_lent();
        }
        let is_done = pool.raw.counts.done_waiting >= self.end;
        let ReleasedEntry { handle, provenance, cause } = match &mut self.lent {
            Some(lent) if !is_done && pool.raw.settings.max_idle.is_none() => {
                pool.trade(lent, self.lent_from.source)?
            }
            _ => {
                pool.take_back(&mut self.lent, self.lent_from.source);
                if is_done {
                    return None;
                }
                let (removal, entry) = pool.erased_mut().lend_waiting()?;
                self.lent = Some(pool.raw.objects.take(removal));
                entry
            }
        };
        let prefab = provenance.source.prefab().and_then(|index| pool.raw.catalogue.id(index));
        (self.lent_from, self.shown) = (provenance, self.shown + 1);
        Some(Released { object: self.lent.as_mut()?, handle: handle.cast(), cause, prefab })
    }
}

/// A released object, as [`Pool::drain_released`] shows it. It derefs to the object, which has not
/// been reset yet.
pub struct Released<'a, T> {
    object: &'a mut T,
    handle: Handle<T>,
    cause: Cause,
    prefab: Option<PrefabId<T>>,
}

/// An object that waits for a drain, from [`Pool::released`]. It derefs to the object, which has
/// not been reset yet.
pub struct ReleasedRef<'a, T> {
    object: &'a T,
    handle: Handle<T>,
    cause: Cause,
    prefab: Option<PrefabId<T>>,
}

macro_rules! released_object {
    ($name:ident) => {
        impl<T> $name<'_, T> {
            /// The handle that the object had. The handle is dead, but it still finds its entry in
            /// a [`SecondaryMap`](crate::SecondaryMap) until a newer handle with the same slot is
            /// inserted there.
            #[inline]
            #[must_use]
            pub fn handle(&self) -> Handle<T> {
                self.handle
            }

            /// Why the object was released.
            #[inline]
            #[must_use]
            pub fn cause(&self) -> Cause {
                self.cause
            }

            /// The prefab that the object was spawned from, if any.
            #[inline]
            #[must_use]
            pub fn prefab(&self) -> Option<PrefabId<T>> {
                self.prefab
            }
        }

        impl<T> Deref for $name<'_, T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.object
            }
        }

        impl<T: fmt::Debug> fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name))
                    .field("handle", &self.handle)
                    .field("cause", &self.cause)
                    .field("prefab", &self.prefab)
                    .field("object", &self.object)
                    .finish()
            }
        }
    };
}

released_object!(Released);
released_object!(ReleasedRef);

impl<T> DerefMut for Released<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.object
    }
}
