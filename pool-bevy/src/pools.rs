//! `Pools`, which makes all the pools of a world into a `Host`.

use std::any::TypeId;
use std::collections::hash_map::{Entry, HashMap};
use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use pool_core::host::{Host, PoolMut, PoolRef};
use pool_core::{Pool, Poolable};

use crate::diagnostics::PoolDiagnostics;
use crate::{PoolLoading, Pooled, settings};

/// The pools that have been added, in order. `Pools` keeps a cheap clone of this list, so that it
/// can read the list while it borrows a pool from the world.
#[derive(Resource, Clone, Default)]
struct Roster(Arc<Members>);

#[derive(Clone, Default)]
struct Members {
    list: Vec<Member>,
    indices: HashMap<TypeId, usize>,
    is_tracing: bool,
}

#[derive(Clone)]
struct Member {
    trace: fn(&mut World, bool),
    get: fn(&World) -> Option<PoolRef<'_>>,
    get_mut: fn(&mut World) -> Option<PoolMut<'_>>,
    diagnostics: PoolDiagnostics,
}

/// Records that a released owner had a child with no pool. The resource stays until a system
/// reports the error.
#[derive(Resource)]
struct MissingPool {
    owner: String,
    child: String,
}

/// All the pools of a [`World`], with the calls of a [`Host`]. Use it in an exclusive system or a
/// command.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use pool_bevy::Pools;
/// use pool_core::host::Host;
///
/// fn change_level(world: &mut World) {
///     let mut pools = Pools::new(world);
///     pools.release_all();
///     println!("{}", pools.report());
/// }
/// # change_level(&mut World::new());
/// ```
pub struct Pools<'w> {
    world: &'w mut World,
    roster: Roster,
}

impl<'w> Pools<'w> {
    /// The pools that have been added to this world.
    #[must_use]
    pub fn new(world: &'w mut World) -> Self {
        Self { roster: world.get_resource().cloned().unwrap_or_default(), world }
    }

    /// Like [`insert_pool`](crate::PoolAppExt::insert_pool), but while the app runs. Use it for a
    /// pool whose factory needs an asset.
    pub fn insert<T: Poolable + Send + Sync>(&mut self, mut pool: Pool<T>) {
        let (world, members) = (&mut *self.world, Arc::make_mut(&mut self.roster.0));
        if members.is_tracing {
            pool.trace(true);
        }
        if let Entry::Vacant(entry) = members.indices.entry(TypeId::of::<T>()) {
            entry.insert(members.list.len());
            members.list.push(Member {
                trace: |world, is_on| {
                    world
                        .get_resource_mut::<Pooled<T>>()
                        .into_iter()
                        .for_each(|mut it| it.trace(is_on))
                },
                get: |world| Some(PoolRef::new(&world.get_resource::<Pooled<T>>()?.0)),
                get_mut: |world| {
                    Some(PoolMut::new(&mut world.get_resource_mut::<Pooled<T>>()?.into_inner().0))
                },
                diagnostics: PoolDiagnostics::register(world, &PoolRef::new(&pool).report_row()),
            });
            world.insert_resource(self.roster.clone());
        }
        world.insert_resource(Pooled(pool));
        world.get_resource_or_init::<PoolLoading>().restart();
        settings::configure_newcomer(world);
    }

    pub(crate) fn publish_diagnostics(&mut self) {
        for member in &self.roster.0.list {
            if let Some(stats) = (member.get)(self.world).map(|pool| pool.report_row().stats) {
                member.diagnostics.publish(self.world, &stats);
            }
        }
    }

    /// Fails if, since the last call, a child could not be released because it had no pool.
    pub(crate) fn check_children(&mut self) -> Result {
        let Some(MissingPool { owner, child }) = self.world.remove_resource() else {
            return Ok(());
        };
        let message = format!(
            "a `{owner}` has been released, and its `{child}` cannot be released because that pool was never \
             added; add it with `init_pool` or `insert_pool`, and spawn the child from its `Pooled` resource"
        );
        Err(message.into())
    }
}

impl Host for Pools<'_> {
    fn pool_count(&self) -> usize {
        self.roster.0.list.len()
    }

    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>> {
        (self.roster.0.list.get(index)?.get)(self.world)
    }

    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>> {
        (self.roster.0.list.get(index)?.get_mut)(self.world)
    }

    fn index_of_pool(&self, pooled: TypeId) -> Option<usize> {
        self.roster.0.indices.get(&pooled).copied()
    }

    /// Tracing also covers the pools that are added later.
    fn trace(&mut self, is_on: bool) {
        Arc::make_mut(&mut self.roster.0).is_tracing = is_on;
        self.world.insert_resource(self.roster.clone());
        self.roster.0.list.iter().for_each(|member| (member.trace)(self.world, is_on));
    }

    fn on_missing_pool(&mut self, owner: &str, child: &str) {
        self.world.get_resource_or_insert_with(|| MissingPool {
            owner: owner.into(),
            child: child.into(),
        });
    }
}

impl fmt::Debug for Pools<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pools").field(&self.report().rows()).finish()
    }
}
