//! Spawning a prefab with its children, and theirs.

use alloc::vec::Vec;
use core::any::Any;

use super::AllPools;
use crate::handle::{PoolKey, PoolType};
use crate::ledger::Orphan;
use crate::prefab::{Child, Source};
use crate::util::OnUnwind;
use crate::{AnyHandle, Cause, Handle, Pool, Poolable, PrefabId, SpawnError};

type Spawn<'a> = &'a mut dyn FnMut(&mut dyn Any, &[Child]) -> Result<Handle<()>, SpawnError>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnFailure {
    Return,
    Panic,
}

/// Which member of a family could not be spawned, and why.
struct Failure(PoolKey, PrefabId<()>, SpawnError);

/// The `stack` is for the children that have no parent yet.
#[inline]
#[track_caller]
pub(crate) fn spawn_family<T: Poolable>(
    pools: &mut impl AllPools,
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
    stack: &mut Vec<Child>,
    on_failure: OnFailure,
) -> Result<Handle<T>, SpawnError> {
    let mut init = Some(init);
    let spawn: Spawn<'_> =
        &mut |pool, children| match pool.downcast_mut::<Pool<T>>().zip(init.take()) {
            Some((pool, init)) => pool.try_spawn_parent(prefab.cast(), children, init),
            None => Err(SpawnError::UnknownPrefab),
        };
    let root = PoolKey::Type(PoolType::of::<T>);
    spawn_or_undo(pools, root, prefab.cast(), stack, spawn, on_failure).map(Handle::cast)
}

#[track_caller]
fn spawn_or_undo<P: AllPools>(
    pools: &mut P,
    root: PoolKey,
    prefab: PrefabId<()>,
    stack: &mut Vec<Child>,
    spawn: Spawn<'_>,
    on_failure: OnFailure,
) -> Result<Handle<()>, SpawnError> {
    let mut state = (&mut *pools, stack);
    // After a panic no more hooks may run, so the children wait for the next settling.
    let mut guard = OnUnwind::new(&mut state, |(pools, stack): &mut (&mut P, &mut Vec<Child>)| {
        for child in stack.drain(..).filter(|it| !it.handle.dangles()) {
            let handle = AnyHandle { untyped: child.handle, pool: child.pool };
            let orphan = Orphan { handle, cause: Cause::Orphaned };
            pools.with_pool(root, |pool| pool.raw_mut().ledger.orphans.push(orphan));
        }
    });
    let (lent, stack) = &mut *guard;
    let Failure(key, prefab, error) = match spawn_member(*lent, root, prefab, stack, spawn) {
        Ok(handle) => {
            guard.disarm();
            return Ok(handle);
        }
        Err(failure) => failure,
    };
    let has_orphans = stack.iter().any(|it| !it.handle.dangles());
    drop(guard);
    let cause = (on_failure == OnFailure::Panic)
        .then(|| pools.read_pool(key, |it| it.raw().why_not(error, Source::Prefab(prefab.index))));
    if has_orphans {
        pools.settle_all();
    }
    match cause {
        Some(Some(cause)) => panic!("{cause}, or call `try_spawn_from`"),
        Some(None) => panic!("cannot spawn: {error}"),
        None => Err(error),
    }
}

/// Loading has limited how deep this goes.
#[track_caller]
fn spawn_member(
    pools: &mut impl AllPools,
    key: PoolKey,
    prefab: PrefabId<()>,
    stack: &mut Vec<Child>,
    spawn: Spawn<'_>,
) -> Result<Handle<()>, Failure> {
    let (first, fail) = (stack.len(), |error| Failure(key, prefab, error));
    let childless =
        pools.with_pool(key, |pool| match pool.raw_mut().children_to_spawn(prefab)? {
            [] => spawn(pool.as_any_mut(), &[]).map(Some),
            children => {
                stack.extend_from_slice(children);
                Ok(None)
            }
        });
    if let Some(handle) = childless.unwrap_or(Err(SpawnError::UnknownPrefab)).map_err(fail)? {
        return Ok(handle);
    }
    for at in first..stack.len() {
        let Child { pool: key, prefab, spawn, .. } = stack[at];
        stack[at].handle =
            spawn_member(pools, key, prefab, stack, &mut |pool, own| spawn(pool, prefab, own))?;
    }
    let spawned = pools.with_pool(key, |pool| spawn(pool.as_any_mut(), &stack[first..]));
    let handle = spawned.unwrap_or(Err(SpawnError::UnknownPrefab)).map_err(fail)?;
    stack.truncate(first);
    Ok(handle)
}
