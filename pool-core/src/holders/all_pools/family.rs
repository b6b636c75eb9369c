//! Spawning a prefab with its children, and theirs.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::Any;
use core::panic::Location;

use super::AllPools;
use crate::handle::PoolKey;
use crate::ledger::Orphan;
use crate::prefab::{Birth, Child, Source, spawn_in};
use crate::util::OnUnwind;
use crate::{AnyHandle, Cause, Handle, Poolable, PrefabId, SpawnError};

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
    let birth = Birth { prefab: prefab.cast(), stack, first: 0, site: Location::caller() };
    spawn_member(*pools, root, birth, |pool, birth| spawn_in(pool, birth, &mut init))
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
    mut birth: Birth<'_>,
    mut spawn: impl FnMut(&mut dyn Any, Birth<'_>) -> Result<Option<Handle<()>>, SpawnError>,
) -> Result<Handle<()>, Failure> {
    loop {
        let spawned =
            pools.with_any(pool, |pool| spawn(pool, Birth { stack: birth.stack, ..birth }));
        match spawned.unwrap_or(Err(SpawnError::UnknownPrefab)) {
            Ok(Some(handle)) => return Ok(handle),
            Ok(None) => spawn_children(pools, &mut birth)?,
            Err(error) => {
                let has_orphans = birth.stack.iter().any(|it| !it.handle.dangles());
                return Err(Failure { pool, prefab: birth.prefab.index, error, has_orphans });
            }
        }
    }
}

/// Loading has limited how deep this goes.
#[track_caller]
fn spawn_children(pools: &mut impl AllPools, parent: &mut Birth<'_>) -> Result<(), Failure> {
    let end = parent.stack.len();
    for at in parent.first..end {
        let Child { pool, prefab, spawn, .. } = parent.stack[at];
        let birth = Birth { prefab, stack: parent.stack, first: end, site: parent.site };
        parent.stack[at].handle = spawn_member(pools, pool, birth, spawn)?;
    }
    Ok(())
}
