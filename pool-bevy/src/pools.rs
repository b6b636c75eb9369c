//! `Pools`, which makes all the pools of a world into a `Host`.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use pool_core::host::{Host, PoolMut, PoolRef};
use pool_core::{Fresh, Pool, Poolable};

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
    /// The tag from `PoolPlugin::with_tag`.
    tag: Option<u8>,
}

#[derive(Clone)]
struct Member {
    /// Whether `init_pool` built the pool. Only such a pool takes the plugin's tag.
    is_default: bool,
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
/// During a `resource_scope` on a [`Pooled`], that pool is out of the world, so these calls leave it
/// out. If they release an owner, its children in that pool go at the next settling.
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
    /// Whether the frame is ending. A pool that is out of the world then has been removed, since no
    /// `resource_scope` can still be running.
    is_end_of_frame: bool,
}

impl<'w> Pools<'w> {
    /// The pools that have been added to this world.
    #[must_use]
    pub fn new(world: &'w mut World) -> Self {
        let roster = world.get_resource().cloned().unwrap_or_default();
        Self { world, roster, is_end_of_frame: false }
    }

    /// Like [`insert_pool`](crate::PoolAppExt::insert_pool), but while the app runs. Use it for a
    /// pool whose factory needs an asset.
    pub fn insert<T: Poolable + Send + Sync>(&mut self, pool: Pool<T>) {
        self.add(pool, false);
    }

    /// Adds a pool with the type's own settings, unless the type has a pool.
    pub(crate) fn init<T: Poolable + Fresh + Send + Sync>(&mut self) {
        if self.world.contains_resource::<Pooled<T>>() {
            return;
        }
        let mut pool = Pool::<T>::builder().lazy().build().unwrap_or_else(|it| panic!("{it}"));
        if let Some(tag) = self.roster.0.tag {
            give_tag(PoolMut::new(&mut pool), tag);
        }
        self.add(pool, true);
    }

    /// Gives `tag` to the pools that `init` has built, and to those that it will build.
    pub(crate) fn set_tag(&mut self, tag: u8) {
        Arc::make_mut(&mut self.roster.0).tag = Some(tag);
        self.world.insert_resource(self.roster.clone());
        for member in self.roster.0.list.iter().filter(|member| member.is_default) {
            if let Some(pool) = (member.get_mut)(self.world) {
                give_tag(pool, tag);
            }
        }
    }

    fn add<T: Poolable + Send + Sync>(&mut self, mut pool: Pool<T>, is_default: bool) {
        let (world, members) = (&mut *self.world, Arc::make_mut(&mut self.roster.0));
        if members.is_tracing {
            pool.trace(true);
        }
        let index = *members.indices.entry(TypeId::of::<T>()).or_insert(members.list.len());
        if let Some(member) = members.list.get_mut(index) {
            member.is_default = is_default;
        } else {
            members.list.push(Member {
                is_default,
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
        }
        world.insert_resource(self.roster.clone());
        if world.remove_resource::<Pooled<T>>().is_some() {
            settings::expect_replacement(world);
        }
        world.insert_resource(Pooled(pool));
        world.get_resource_or_init::<PoolLoading>().note_new_pool(TypeId::of::<T>());
        settings::configure_newcomer(world);
    }

    pub(crate) fn publish_diagnostics(&mut self) {
        for member in &self.roster.0.list {
            if let Some(stats) = (member.get)(self.world).map(|pool| pool.report_row().stats) {
                member.diagnostics.publish(self.world, &stats);
            }
        }
    }

    /// Stops waiting for pools that have been removed from the world. Otherwise the children that
    /// wait for such a pool would pile up in their owners' pools.
    pub(crate) fn end_frame(&mut self) -> Result {
        if self.has_pools_away() {
            self.is_end_of_frame = true;
            self.settle();
        }
        self.check_children()
    }

    /// Fails if, since the last call, a child could not be released because it had no pool.
    pub(crate) fn check_children(&mut self) -> Result {
        let Some(MissingPool { owner, child }) = self.world.remove_resource() else {
            return Ok(());
        };
        let message = format!(
            "a `{owner}` has been released, and its `{child}` cannot be released because that pool \
             was never added, or has been removed; add it with `init_pool` or `insert_pool`, and \
             spawn the child from its `Pooled` resource"
        );
        Err(message.into())
    }
}

fn give_tag(pool: PoolMut<'_>, tag: u8) {
    assert!(
        pool.set_default_tag(tag),
        "a pool has spawned objects before it could get the tag from `PoolPlugin::with_tag`; add \
         the plugin before you spawn anything"
    );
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

    fn has_pools_away(&self) -> bool {
        let is_away = |member: &Member| (member.get)(self.world).is_none();
        !self.is_end_of_frame && self.roster.0.list.iter().any(is_away)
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
