//! Spawning a *family*: a prefab, its children, and their children in turn. The prefab that the
//! game asked for is the *root*.
//!
//! A parent is spawned after its children, so that it can be given their handles. Until then the
//! children wait on one stack, which the whole family shares. Only one pool is borrowed at a time.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::mem;
use core::panic::Location;

use super::Host;
use super::lending::{read, write};
use crate::error::SpawnError;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolKey;
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::ledger::ended::{Cause, Orphan};
use crate::pool::prefab::source::Source;
use crate::pool::prefab::{Child, PrefabId, SpawnOutcome, SpawnRequest};
use crate::util::guard::ScopeGuard;

/// Spawns the family. If that fails or panics, the children that were already spawned are put in
/// the queue of *orphans* in the root's pool. That queue lists the children that the next `settle`
/// will release.
#[inline]
#[track_caller]
pub(super) fn spawn<H: Host, T: Poolable>(
    host: &mut H,
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
) -> Result<Handle<T>, Failure> {
    let (root, site, mut init) = (PoolKey::of::<T>(), Location::caller(), Some(init));
    let mut state = (Vec::new(), host);
    let mut guard = ScopeGuard::new(&mut state, |(stack, host): &mut (Vec<Child>, &mut H)| {
        if !stack.is_empty() {
            abandon(*host, root, stack);
        }
    });
    let (stack, host) = &mut *guard;
    let request = SpawnRequest { prefab: prefab.cast(), stack, first: 0, site };
    let spawn = |host: &mut H, request: SpawnRequest<'_>| {
        host.__with_pool(|pool| {
            let (pool, stack) = (pool?, request.stack);
            swap_if_empty(pool, stack);
            let outcome = pool.spawn_member(SpawnRequest { stack, ..request }, &mut init);
            swap_if_empty(pool, stack);
            Some(outcome)
        })
    };
    spawn_member(*host, root, request, spawn).map(Handle::cast)
}

/// Swaps `stack` with the spare stack that the root's pool keeps, so that every family reuses the
/// same memory. The swap happens only if `stack` is empty, and `stack` is empty only before the
/// first child is pushed and after the root has been spawned. So a family borrows the pool's stack
/// at its start, and gives it back at its end.
#[inline(always)]
fn swap_if_empty<T: Poolable>(root: &mut Pool<T>, stack: &mut Vec<Child>) {
    if T::__OWNS && stack.is_empty() {
        mem::swap(&mut root.erased_mut().scratch.children, stack);
    }
}

/// Queues the children that were already spawned as orphans, because their parent will never be
/// spawned. A child on the `stack` has a dangling handle until it is spawned.
#[cold]
fn abandon(host: &mut impl Host, root: PoolKey, stack: &mut Vec<Child>) {
    for child in stack.drain(..).filter(|child| !child.handle.dangles()) {
        let handle = AnyHandle { untyped: child.handle, pool: child.pool };
        let orphan = Orphan { handle, cause: Cause::Orphaned };
        write(host, root, |pool| pool.raw_mut().ledger.orphans.push(orphan));
    }
    write(host, root, |pool| mem::swap(&mut pool.raw_mut().scratch.children, stack));
}

/// Spawns one member of the family, by calling `spawn`. If the member has children, the first call
/// only puts them on the stack. This function then spawns those children, and calls `spawn` again.
///
/// `spawn` returns `None` if the host has no such `pool`, which is reported as `UnknownPrefab`.
#[inline(always)]
#[track_caller]
fn spawn_member<H: Host>(
    host: &mut H,
    pool: PoolKey,
    mut request: SpawnRequest<'_>,
    mut spawn: impl FnMut(&mut H, SpawnRequest<'_>) -> Option<SpawnOutcome>,
) -> Result<Handle<()>, Failure> {
    loop {
        let outcome = spawn(host, SpawnRequest { stack: request.stack, ..request });
        match outcome.unwrap_or(Err(SpawnError::UnknownPrefab)) {
            Ok(Some(handle)) => return Ok(handle),
            Ok(None) => spawn_children(host, &mut request)?,
            Err(error) => {
                let has_orphans = request.stack.iter().any(|child| !child.handle.dangles());
                return Err(Failure { pool, prefab: request.prefab.index, error, has_orphans });
            }
        }
    }
}

/// Spawns the children of `parent`. The recursion is safe, because loading a prefab file limits the
/// depth of a family.
#[track_caller]
fn spawn_children<H: Host>(host: &mut H, parent: &mut SpawnRequest<'_>) -> Result<(), Failure> {
    let end = parent.stack.len();
    for index in parent.first..end {
        let Child { pool, prefab, spawn, .. } = parent.stack[index];
        let request = SpawnRequest { prefab, stack: parent.stack, first: end, site: parent.site };
        let spawn = |host: &mut H, request: SpawnRequest<'_>| {
            write(host, pool, |pool| spawn(pool.as_any_mut(), request))
        };
        parent.stack[index].handle = spawn_member(host, pool, request, spawn)?;
    }
    Ok(())
}

/// Which member of a family could not be spawned, and why.
pub(super) struct Failure {
    pool: PoolKey,
    prefab: usize,
    error: SpawnError,
    has_orphans: bool,
}

impl Failure {
    /// Releases the members that were spawned before the failure, and returns the error. Those
    /// members are already queued as orphans, so settling the host releases them.
    #[track_caller]
    pub(super) fn undo(self, host: &mut impl Host) -> SpawnError {
        if self.has_orphans {
            host.settle();
        }
        self.error
    }

    #[cold]
    #[track_caller]
    pub(super) fn panic(self, host: &mut impl Host) -> ! {
        let source = Source::Prefab(self.prefab);
        let cause = read(host, self.pool, |pool| pool.raw().why_not(self.error, source));
        let error = self.undo(host);
        panic!("{}, or call `try_spawn_from`", cause.unwrap_or_else(|| error.to_string()))
    }
}
