//! Spawning a *family*: a prefab, its children, and their children in turn.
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
use crate::pool::ledger::ended::{Cause, Orphan};
use crate::pool::prefab::source::Source;
use crate::pool::prefab::{Child, PrefabId, SpawnOutcome, SpawnRequest};
use crate::util::guard::ScopeGuard;

/// Spawns the family. If that fails or panics, the children that were already spawned are queued as
/// orphans in the root's pool, so that the next `settle` releases them.
#[inline]
#[track_caller]
pub(super) fn spawn<H: Host, T: Poolable>(
    host: &mut H,
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
) -> Result<Handle<T>, Failure> {
    let (root, site, mut init) = (PoolKey::of::<T>(), Location::caller(), Some(init));
    let mut state = (swap_stack::<H, T>(host, Vec::new()), host);
    let mut guard = ScopeGuard::new(&mut state, |(stack, host): &mut (Vec<Child>, &mut H)| {
        if !stack.is_empty() {
            abandon(*host, root, stack);
        }
        swap_stack::<H, T>(host, mem::take(stack));
    });
    let (stack, host) = &mut *guard;
    let request = SpawnRequest { prefab: prefab.cast(), stack, first: 0, site };
    let spawn = |host: &mut H, request: SpawnRequest<'_>| {
        host.__with_pool(|pool| Some(pool?.spawn_member(request, &mut init)))
    };
    spawn_member(*host, root, request, spawn).map(Handle::cast)
}

/// Swaps `stack` with the one in the root's pool. The pool keeps that stack between families, so
/// that its memory is reused.
#[inline(always)]
#[track_caller]
fn swap_stack<H: Host, T: Poolable>(host: &mut H, mut stack: Vec<Child>) -> Vec<Child> {
    // A type with no children never uses the stack.
    if T::__OWNS {
        host.__with_pool::<T, _>(|pool| {
            pool.map(|pool| mem::swap(&mut pool.erased_mut().scratch.children, &mut stack))
        });
    }
    stack
}

/// Queues the children on the `stack` as orphans, because their parent will never be spawned.
#[cold]
fn abandon(host: &mut impl Host, root: PoolKey, stack: &mut Vec<Child>) {
    for child in stack.drain(..).filter(|child| !child.handle.dangles()) {
        let handle = AnyHandle { untyped: child.handle, pool: child.pool };
        let orphan = Orphan { handle, cause: Cause::Orphaned };
        write(host, root, |pool| pool.raw_mut().ledger.orphans.push(orphan));
    }
}

/// Spawns one member of the family. `spawn` returns `None` if the host has no such `pool`.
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
    /// Releases the members that were spawned.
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
