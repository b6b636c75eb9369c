//! Turning a state into objects, and copying those into the pools.

use std::any::Any;
use std::mem;

use pool_core::__private::mirror::{Mirror, pool_in, pool_name};
use pool_core::__private::sync_set::{Member, Visitor};
use pool_core::{AnyHandle, Handle, Host};

use super::Event;
use crate::error::SyncError;
use crate::state::{Objects, State, most_slots, retyped};
use crate::words::read::read;

/// The objects of one type, built from a packet but not yet copied into their pool. Every object is
/// built before any pool changes, since building can fail. An object that the next packet does not
/// change is used again.
struct Staged<T> {
    mirror: Mirror<T>,
    /// Memory for the next packet's objects.
    spare: Vec<T>,
}

/// Builds the objects of a new state, and lists the events.
pub(super) struct Staging<'a, H> {
    pub(super) staged: &'a mut Vec<Box<dyn Any + Send + Sync>>,
    /// Whether the staged objects are those of the state `before`.
    pub(super) can_reuse: bool,
    pub(super) before: Option<&'a State>,
    pub(super) now: &'a State,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) text: &'a mut Vec<u8>,
    pub(super) pools: &'a H,
}

impl<H: Host> Visitor for Staging<'_, H> {
    type Error = SyncError;

    fn visit<T: Member>(&mut self, index: usize) -> Result<(), SyncError> {
        if index == self.staged.len() {
            self.staged.push(Box::new(Staged::<T> { mirror: Mirror::new(), spare: Vec::new() }));
        }
        let Staged::<T> { mirror, spare } = self.staged[index].downcast_mut().expect(OWN_TYPE);
        let now = &self.now.pools[index];
        if now.handles.last().is_some_and(|it| it.slot() as usize >= most_slots::<T>()) {
            return Err(SyncError::TooLarge { pool: pool_name::<T>() });
        }
        let objects = mirror.objects_mut();
        if !self.can_reuse {
            objects.clear();
        }
        mem::swap(objects, spare);
        let mut reusable = spare.drain(..);
        let before = match self.before {
            Some(before) => &before.pools[index],
            None => &handles_in::<T>(self.pools)?,
        };
        let any = |handle: Handle<()>| AnyHandle::from(retyped::<_, T>(handle));

        // Both states are in the order of slots, so one pass lines their objects up.
        let (mut next, mut next_old) = (0, 0);
        while let Some(&handle) = now.handles.get(next) {
            let old = before.handles.get(next_old).filter(|old| old.slot() <= handle.slot());
            if let Some(&gone) = old.filter(|&&old| old != handle) {
                self.events.push(Event::Left(any(gone)));
                reusable.next();
                next_old += 1;
                continue;
            }
            let unchanged = if old.is_some() { now.same_ahead(next, before, next_old) } else { 0 };
            if unchanged > 0 && self.can_reuse {
                objects.extend(reusable.by_ref().take(unchanged));
                (next, next_old) = (next + unchanged, next_old + unchanged);
                continue;
            }

            let span = now.span_of(next);
            let built = read(&now.words[span.clone()], &now.labels[span], self.text);
            if unchanged == 0 {
                self.events.push(
                    old.map_or(Event::Appeared(any(handle)), |_| Event::Changed(any(handle))),
                );
            }
            if old.is_some() {
                reusable.next();
                next_old += 1;
            }
            next += 1;
            let mut built: T = built.map_err(|cause| SyncError::Object {
                pool: pool_name::<T>(),
                cause: cause.to_string(),
            })?;
            built.__set_handle(retyped(handle));
            objects.push(built);
        }
        self.events.extend(before.handles[next_old..].iter().map(|&gone| Event::Left(any(gone))));
        if !mirror.set_handles(&now.handles) {
            return Err(SyncError::Damaged);
        }
        Ok(mirror.check(self.pools)?)
    }
}

/// The handles of the objects that are in the pool before the client's first packet, such as those
/// that an earlier connection has left. The objects get no words, so they compare as changed with
/// any object that has some.
fn handles_in<T: Member>(pools: &impl Host) -> Result<Objects, SyncError> {
    let live = pool_in::<T>(pools)?.into_iter().flatten();
    let mut handles: Vec<Handle<()>> = live.map(|(handle, _)| retyped(handle)).collect();
    handles.sort_unstable_by_key(|handle| handle.slot());
    let mut objects = Objects::default();
    handles.into_iter().for_each(|handle| objects.finish_object(handle));
    Ok(objects)
}

/// Copies the staged objects into their pools.
pub(super) struct Copying<'a, H> {
    pub(super) staged: &'a [Box<dyn Any + Send + Sync>],
    pub(super) pools: &'a mut H,
}

impl<H: Host> Visitor for Copying<'_, H> {
    type Error = SyncError;

    fn visit<T: Member>(&mut self, index: usize) -> Result<(), SyncError> {
        let staged: &Staged<T> = self.staged[index].downcast_ref().expect(OWN_TYPE);
        Ok(staged.mirror.copy_into(self.pools)?)
    }
}

const OWN_TYPE: &str = "it was staged for this type";
