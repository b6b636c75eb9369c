//! The loops that a game runs in every frame: ticking, visiting handles, and draining.

use core::time::Duration;

use super::Host;
use super::lending::Skips;
use crate::handle::Handle;
use crate::handle::name::ShortName;
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::raw::release::not_watched;
use crate::pool::watch::{Drain, Released};
use crate::util::guard::{OnUnwind, ScopeGuard};

#[track_caller]
pub(super) fn tick<H: Host + ?Sized>(host: &mut H, dt: Duration, skips: Skips) -> usize {
    let (mut released, mut state) = (0, (&mut *host, 0));
    let mut guard = OnUnwind::new(&mut state, |(host, reached)| {
        advance_later_clocks(*host, *reached, dt, skips);
    });
    let (pools, reached) = &mut *guard;
    pools.__for_each_mut(skips, &mut |pool| {
        *reached += 1;
        if !pool.raw().settings.manual {
            released += pool.tick(dt);
        }
    });
    guard.disarm();
    released + host.settle()
}

/// After a panic in a tick, advances the clocks of the pools that the tick had not `reached`, so
/// that all the clocks stay together. If the tick reached no pool, no clock has moved and there is
/// nothing to do.
#[cold]
fn advance_later_clocks<H: Host + ?Sized>(
    host: &mut H,
    reached: usize,
    dt: Duration,
    skips: Skips,
) {
    if reached == 0 {
        return;
    }
    let mut passed = 0;
    host.__for_each_mut(skips, &mut |pool| {
        passed += 1;
        if passed > reached && !pool.raw().settings.manual {
            pool.raw_mut().advance_clock(dt);
        }
    });
}

#[inline]
pub(super) fn for_each_handle<H: Host, T: Poolable>(
    host: &mut H,
    mut visit: impl FnMut(Handle<T>, &mut H),
) {
    let Some(handles) = host.get_pool_mut::<T>().map(Pool::list_handles) else { return };

    // The host clears its "undisturbed" flag whenever an object may have been released. While the
    // flag stays set, every listed handle is still live and needs no check.
    //
    // This loop may be nested in another `for_each_handle`, and the outer loop's closure may have
    // released an object before this loop sets the flag. If the flag stayed set, the outer loop
    // would visit that dead handle. So the guard clears the flag when this loop ends.
    let mut host = ScopeGuard::new(host, |host| set_undisturbed(host, false));
    set_undisturbed(&mut *host, true);
    for handle in handles.iter().map(|handle| handle.cast()) {
        let is_undisturbed = host.__is_undisturbed().is_some_and(|flag| *flag);
        if is_undisturbed || host.get_pool().is_some_and(|pool| pool.get(handle).is_some()) {
            visit(handle, &mut host);
        }
    }
    if let Some(pool) = host.get_pool_mut::<T>() {
        pool.erased_mut().scratch.handle_lists.push(handles);
    }
}

#[inline(always)]
fn set_undisturbed(host: &mut impl Host, is_undisturbed: bool) {
    if let Some(flag) = host.__is_undisturbed() {
        *flag = is_undisturbed;
    }
}

#[track_caller]
pub(super) fn drain_released<H: Host, T: Poolable>(
    host: &mut H,
    mut visit: impl FnMut(Released<'_, T>, &mut H),
) -> usize {
    let started = host.__with_pool(|pool| Drain::start(pool.as_deref()));
    let Some(mut drain) = started else { not_watched(ShortName::of::<T>()) };
    loop {
        let next = &mut drain;
        let Some(released) = host.__with_pool(|pool| next.next(pool)) else { return drain.shown };
        visit(released, host);
    }
}
