//! Releases as Bevy messages.

use std::any::TypeId;
use std::fmt;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use pool_core::{Cause, Handle, Poolable, PrefabId, ReleasedRef};

use crate::Pooled;

/// The message that an object has been released.
/// [`add_release_messages`](crate::PoolAppExt::add_release_messages) turns it on for a type.
#[derive(Message)]
#[non_exhaustive]
pub struct PoolReleased<T: 'static> {
    /// The handle that the object had. The handle is dead, but it still works as a key in a map.
    pub handle: Handle<T>,
    /// Why the object was released.
    pub cause: Cause,
    /// The prefab that the object was spawned from, if any.
    pub prefab: Option<PrefabId<T>>,
}

impl<T> PoolReleased<T> {
    pub(crate) fn of(object: &ReleasedRef<'_, T>) -> Self {
        Self { handle: object.handle(), cause: object.cause(), prefab: object.prefab() }
    }
}

// These impls are written by hand because a derive would ask the same of `T`.
impl<T> Clone for PoolReleased<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PoolReleased<T> {}

impl<T> fmt::Debug for PoolReleased<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolReleased")
            .field("handle", &self.handle)
            .field("cause", &self.cause)
            .field("prefab", &self.prefab)
            .finish()
    }
}

/// The pools whose releases become messages.
#[derive(Resource, Default)]
struct Announcers(Vec<Announcer>);

struct Announcer {
    pooled: TypeId,
    /// One writer for each type of message. They all read the waiting objects before the one drain.
    writers: Vec<(TypeId, Box<Writer>)>,
    has_waiting: fn(&World) -> bool,
    drain: fn(&mut World),
}

type Writer = dyn Fn(&mut World) + Send + Sync;

pub(crate) fn add<T: Poolable + Send + Sync, M: Message>(
    app: &mut SubApp,
    message: impl Fn(&ReleasedRef<'_, T>) -> M + Send + Sync + 'static,
) {
    let write = move |world: &mut World| {
        world.try_resource_scope(|world, mut messages: Mut<Messages<M>>| {
            messages.write_batch(world.resource::<Pooled<T>>().released().map(|it| message(&it)));
        });
    };
    let world = app.add_message::<M>().world_mut();
    let announcers = &mut world.get_resource_or_init::<Announcers>().into_inner().0;
    let index = announcers.iter().position(|it| it.pooled == TypeId::of::<T>());
    let announcer = match index {
        Some(index) => &mut announcers[index],
        None => announcers.push_mut(Announcer {
            pooled: TypeId::of::<T>(),
            writers: Vec::new(),
            has_waiting: |world| {
                world.get_resource::<Pooled<T>>().is_some_and(|pool| pool.released().len() > 0)
            },
            drain: |world| _ = world.resource_mut::<Pooled<T>>().drain_released(|_, _| {}),
        }),
    };
    announcer.writers.retain(|&(written, _)| written != TypeId::of::<M>());
    announcer.writers.push((TypeId::of::<M>(), Box::new(write)));
}

/// Writes the messages for every object that is waiting, and drains those objects.
pub(crate) fn write_all(world: &mut World) {
    world.try_resource_scope(|world, announcers: Mut<Announcers>| {
        for announcer in &announcers.0 {
            if (announcer.has_waiting)(world) {
                announcer.writers.iter().for_each(|(_, write)| write(world));
                (announcer.drain)(world);
            }
        }
    });
}
