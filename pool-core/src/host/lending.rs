//! How a host lends out its pools with their types erased.

use alloc::string::ToString;
use core::any::{Any, TypeId};
use core::fmt;
use core::time::Duration;

use super::Host;
use super::report::ReportRow;
use crate::error::RegistryError;
use crate::handle::pool_type::{PoolKey, PoolType, SortKey};
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::ledger::ended::Batch;
use crate::pool::raw::RawPool;

/// A pool of any type. Nearly everything is done through its [`RawPool`]. The loops that run in
/// every frame are methods here, because they are faster when they are compiled for the type.
#[expect(private_interfaces, reason = "users cannot name this trait")]
pub trait AnyPool {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn raw(&self) -> &RawPool;
    fn raw_mut(&mut self) -> &mut RawPool;
    fn has_orphans(&self) -> bool;
    /// Releases a batch of this pool's objects whose owners are gone. Returns how many of them were
    /// live.
    fn release_batch(&mut self, orphans: &mut Batch) -> usize;
    fn tick(&mut self, dt: Duration) -> usize;
}

#[expect(private_interfaces, reason = "users cannot name this trait")]
impl<T: Poolable> AnyPool for Pool<T> {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    // `raw` and `raw_mut` are called through a vtable, so inlining would gain nothing. Without the
    // attribute, rustc would copy them into more codegen units, along with the `AnyObjects` vtable
    // that they use to erase the pool's type.
    #[inline(never)]
    fn raw(&self) -> &RawPool {
        self.erased()
    }

    #[inline(never)]
    fn raw_mut(&mut self) -> &mut RawPool {
        self.erased_mut()
    }

    #[inline]
    fn has_orphans(&self) -> bool {
        T::__OWNS && !self.erased().ledger.orphans.is_empty()
    }

    fn release_batch(&mut self, orphans: &mut Batch) -> usize {
        let before = self.len();
        for orphan in orphans {
            self.release_for(orphan.cause, orphan.handle.untyped.cast());
        }
        before - self.len()
    }

    fn tick(&mut self, dt: Duration) -> usize {
        Pool::tick(self, dt)
    }
}

/// A borrowed pool of any type.
#[derive(Clone, Copy)]
pub struct PoolRef<'a>(pub(crate) &'a dyn AnyPool);

/// A mutably borrowed pool of any type.
pub struct PoolMut<'a>(pub(crate) &'a mut dyn AnyPool);

impl<'a> PoolRef<'a> {
    /// Erases the pool's type.
    #[inline]
    #[must_use]
    pub fn new<T: Poolable>(pool: &'a Pool<T>) -> Self {
        Self(pool)
    }

    /// The pool's name and stats. O(1), and it does not allocate.
    #[must_use]
    pub fn report_row(self) -> ReportRow {
        ReportRow::of(self.0.raw())
    }

    #[inline]
    pub(super) fn downcast<T: Poolable>(self) -> Option<&'a Pool<T>> {
        self.0.as_any().downcast_ref()
    }
}

impl<'a> PoolMut<'a> {
    /// Erases the pool's type.
    #[inline]
    #[must_use]
    pub fn new<T: Poolable>(pool: &'a mut Pool<T>) -> Self {
        Self(pool)
    }

    /// Gives the pool this [tag](crate::PoolBuilder::tag) in place of an automatic one. A tag that
    /// the pool's type or builder has set is kept. A host that you write can call this on each pool
    /// that it creates, to offer what [`Registry::with_tag`](crate::RegistryOf::with_tag) does.
    ///
    /// Returns `false`, and changes nothing, if the pool has already given out handles with an
    /// automatic tag.
    #[must_use]
    pub fn set_default_tag(self, tag: u8) -> bool {
        self.0.raw_mut().set_default_tag(tag)
    }

    #[inline]
    pub(super) fn downcast<T: Poolable>(self) -> Option<&'a mut Pool<T>> {
        self.0.as_any_mut().downcast_mut()
    }
}

impl fmt::Debug for PoolRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PoolRef<{}>", self.0.raw().pooled().name)
    }
}

impl fmt::Debug for PoolMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PoolMut<{}>", self.0.raw().pooled().name)
    }
}

/// Returns `true` for the types that a call over all pools should skip.
pub(crate) type Skips = fn(TypeId) -> bool;

pub(crate) const SKIP_NONE: Skips = |_| false;

/// Runs `work` on a pool of the host, if it has that pool.
#[inline(always)]
#[track_caller]
pub(crate) fn read<H: Host + ?Sized, R>(
    host: &H,
    key: PoolKey,
    work: impl FnOnce(&dyn AnyPool) -> R,
) -> Option<R> {
    let (mut work, mut outcome) = (Some(work), None);
    host.__lend(key, &mut |pool| outcome = work.take().map(|work| work(pool)));
    outcome
}

/// Like [`read`], mutably.
#[inline(always)]
#[track_caller]
pub(crate) fn write<H: Host + ?Sized, R>(
    host: &mut H,
    key: PoolKey,
    work: impl FnOnce(&mut dyn AnyPool) -> R,
) -> Option<R> {
    let (mut work, mut outcome) = (Some(work), None);
    host.__lend_mut(key, &mut |pool| outcome = work.take().map(|work| work(pool)));
    outcome
}

/// Fails if the host lacks one of these pools.
#[track_caller]
pub(super) fn require_pools(
    host: &impl Host,
    mut keys: impl Iterator<Item = PoolKey>,
) -> Result<(), RegistryError> {
    let missing = keys.find(|&key| read(host, key, |_| {}).is_none());
    missing.map_or(Ok(()), |key| Err(RegistryError::NotInHost { pool: key.to_string() }))
}

/// The host's pools, in the order of their indices.
#[inline(always)]
pub(super) fn pools<H: Host + ?Sized>(host: &H) -> impl Iterator<Item = &dyn AnyPool> {
    (0..host.pool_count()).filter_map(|index| Some(host.pool_at(index)?.0))
}

/// The index of the first pool whose type is the wanted one.
pub(super) fn search<H: Host + ?Sized>(
    host: &H,
    is_wanted: impl Fn(PoolType) -> bool,
) -> Option<usize> {
    (0..host.pool_count())
        .find(|&index| host.pool_at(index).is_some_and(|pool| is_wanted(pool.0.raw().pooled())))
}

#[inline]
pub(super) fn index_of<H: Host + ?Sized>(host: &H, key: PoolKey) -> Option<usize> {
    match key {
        PoolKey::Type(pooled) => host.index_of_pool(pooled().id),
        PoolKey::Name(_) => search(host, |pooled| key.matches(pooled)),
    }
}

/// The position of an iteration over the pools whose types list traits in
/// `#[pool(implements(..))]`. The iteration goes in the order of the pools' names.
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "hidden from users")]
pub struct Cursor {
    /// The pool that `next_in` returned last, and its position in the list at that time.
    listed: Option<(PoolType, usize)>,
    /// The pool that `search` returned last.
    previous: Option<SortKey>,
}

impl Cursor {
    /// Finds the next pool by looking at all the `pools`, which may be in any order.
    pub(super) fn search<'a>(
        &mut self,
        pools: impl Iterator<Item = &'a dyn AnyPool>,
    ) -> Option<PoolKey> {
        let with_traits = pools.map(AnyPool::raw).filter(|pool| !pool.pooled().casters.is_empty());
        let next =
            with_traits.map(RawPool::sort_key).filter(|&key| Some(key) > self.previous).min()?;
        self.previous = Some(next);
        Some(next.pool())
    }

    /// Finds the next pool in a list that is already `sorted`.
    #[inline]
    pub(crate) fn next_in(&mut self, sorted: &[fn() -> PoolType]) -> Option<PoolKey> {
        let position = match self.listed {
            None => 0,
            Some((last, at)) if sorted.get(at).is_some_and(|it| it().id == last.id) => at + 1,
            // The list has changed since the last call, which can happen because the closure of
            // `global::for_each_dyn` may add and remove pools. The stored position is then useless,
            // so go on with the first pool whose name sorts after that of the `last` one.
            Some((last, _)) => sorted.partition_point(|it| it().name <= last.name),
        };
        let next = *sorted.get(position)?;
        self.listed = Some((next(), position));
        Some(PoolKey::Type(next))
    }
}
