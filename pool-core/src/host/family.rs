//! Spawning a prefab with its children, and theirs.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::Any;
use core::panic::Location;

use super::all_pools::AllPools;
use crate::error::SpawnError;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolKey;
use crate::object::poolable::Poolable;
use crate::pool::ledger::ended::{Cause, Orphan};
use crate::pool::prefab::source::Source;
use crate::pool::prefab::{Child, PrefabId, SpawnRequest, spawn_in};
use crate::util::guard::OnUnwind;

#[cfg(feature = "std")]
std::thread_local! {
    /// For a holder that has nowhere to keep one.
    pub(super) static THREADS_STACK: core::cell::Cell<Vec<Child>> = const { core::cell::Cell::new(Vec::new()) };
}

#[inline]
#[track_caller]
pub(crate) fn spawn_family<T: Poolable>(
    pools: &mut impl AllPools,
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
) -> Handle<T> {
    match attempt(pools, prefab, init) {
        Ok(handle) => handle,
        Err(failure) => failure.panic(pools),
    }
}

#[inline]
#[track_caller]
pub(crate) fn try_spawn_family<T: Poolable>(
    pools: &mut impl AllPools,
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
) -> Result<Handle<T>, SpawnError> {
    match attempt(pools, prefab, init) {
        Ok(handle) => Ok(handle),
        Err(failure) => Err(failure.undo(pools)),
    }
}

/// Which member of a family could not be spawned, and why.
struct Failure {
    pool: PoolKey,
    prefab: usize,
    error: SpawnError,
    has_orphans: bool,
}

impl Failure {
    #[track_caller]
    fn undo(self, pools: &mut impl AllPools) -> SpawnError {
        if self.has_orphans {
            pools.settle_all();
        }
        self.error
    }

    #[cold]
    #[track_caller]
    fn panic(self, pools: &mut impl AllPools) -> ! {
        let cause = pools
            .read_pool(self.pool, |it| it.raw().why_not(self.error, Source::Prefab(self.prefab)));
        let error = self.undo(pools);
        panic!("{}, or call `try_spawn_from`", cause.unwrap_or_else(|| error.to_string()))
    }
}

/// If it fails or panics, the children so far are left as orphans of the root's pool.
#[inline]
#[track_caller]
fn attempt<T: Poolable, P: AllPools>(
    pools: &mut P,
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
) -> Result<Handle<T>, Failure> {
    let (root, mut init) = (PoolKey::of::<T>(), Some(init));
    let mut state = (pools.swap_stack(Vec::new()), pools);
    // Never disarmed.
    let mut guard = OnUnwind::new(&mut state, |(stack, pools): &mut (Vec<Child>, &mut P)| {
        if !stack.is_empty() {
            abandon(*pools, root, stack);
        }
        pools.swap_stack(core::mem::take(stack));
    });
    let (stack, pools) = &mut *guard;
    let request = SpawnRequest { prefab: prefab.cast(), stack, first: 0, site: Location::caller() };
    spawn_member(*pools, root, request, |pool, request| spawn_in(pool, request, &mut init))
        .map(Handle::cast)
}

#[cold]
fn abandon(pools: &mut impl AllPools, root: PoolKey, stack: &mut Vec<Child>) {
    for child in stack.drain(..).filter(|it| !it.handle.dangles()) {
        let handle = AnyHandle { untyped: child.handle, pool: child.pool };
        let orphan = Orphan { handle, cause: Cause::Orphaned };
        pools.with_pool(root, |pool| pool.raw_mut().ledger.orphans.push(orphan));
    }
}

#[inline(always)]
#[track_caller]
fn spawn_member(
    pools: &mut impl AllPools,
    pool: PoolKey,
    mut request: SpawnRequest<'_>,
    mut spawn: impl FnMut(&mut dyn Any, SpawnRequest<'_>) -> Result<Option<Handle<()>>, SpawnError>,
) -> Result<Handle<()>, Failure> {
    loop {
        let spawned = pools
            .with_any(pool, |pool| spawn(pool, SpawnRequest { stack: request.stack, ..request }));
        match spawned.unwrap_or(Err(SpawnError::UnknownPrefab)) {
            Ok(Some(handle)) => return Ok(handle),
            Ok(None) => spawn_children(pools, &mut request)?,
            Err(error) => {
                let has_orphans = request.stack.iter().any(|it| !it.handle.dangles());
                return Err(Failure { pool, prefab: request.prefab.index, error, has_orphans });
            }
        }
    }
}

/// Loading has limited how deep this goes.
#[track_caller]
fn spawn_children(pools: &mut impl AllPools, parent: &mut SpawnRequest<'_>) -> Result<(), Failure> {
    let end = parent.stack.len();
    for at in parent.first..end {
        let Child { pool, prefab, spawn, .. } = parent.stack[at];
        let request = SpawnRequest { prefab, stack: parent.stack, first: end, site: parent.site };
        parent.stack[at].handle = spawn_member(pools, pool, request, spawn)?;
    }
    Ok(())
}
