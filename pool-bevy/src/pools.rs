//! All the pools of a world.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use pool_core::host::{Host, PoolMut, PoolRef};
use pool_core::{Pool, Poolable};

use crate::diagnostics::PoolDiagnostics;
use crate::{PoolLoading, Pooled};

/// The pools that have been added, in order.
#[derive(Resource, Default)]
pub(crate) struct Roster {
    pub(crate) members: Vec<Member>,
    /// An owner and its child, if that had no pool, until a system reports it.
    missing: Option<(String, String)>,
}

pub(crate) struct Member {
    pooled: TypeId,
    pub(crate) get: fn(&World) -> Option<PoolRef<'_>>,
    get_mut: fn(&mut World) -> Option<PoolMut<'_>>,
    pub(crate) diagnostics: PoolDiagnostics,
}

/// All the pools of a [`World`], with the calls of a [`Host`]: in an exclusive system or a command.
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
#[derive(Debug)]
pub struct Pools<'w>(&'w mut World);

impl<'w> Pools<'w> {
    /// The pools that have been added to this world.
    #[must_use]
    pub fn new(world: &'w mut World) -> Self {
        world.init_resource::<Roster>();
        Self(world)
    }

    /// Like [`insert_pool`](crate::PoolAppExt::insert_pool), while the app runs: for a factory that
    /// needs an asset.
    pub fn insert<T: Poolable + Send + Sync>(&mut self, pool: Pool<T>) {
        if self.members().iter().all(|member| member.pooled != TypeId::of::<T>()) {
            let diagnostics = PoolDiagnostics::register(self.0, &PoolRef::new(&pool).report_row());
            self.0.resource_mut::<Roster>().members.push(Member {
                pooled: TypeId::of::<T>(),
                get: |world| Some(PoolRef::new(&world.get_resource::<Pooled<T>>()?.0)),
                get_mut: |world| {
                    Some(PoolMut::new(&mut world.get_resource_mut::<Pooled<T>>()?.into_inner().0))
                },
                diagnostics,
            });
        }
        self.0.insert_resource(Pooled(pool));
        self.0.get_resource_or_init::<PoolLoading>().restart();
    }

    fn members(&self) -> &[Member] {
        &self.0.resource::<Roster>().members
    }

    /// Fails if a child has had no pool since the last call.
    pub(crate) fn check_children(&mut self) -> Result {
        let Some((owner, child)) = self.0.resource_mut::<Roster>().missing.take() else {
            return Ok(());
        };
        let message = format!(
            "a `{owner}` has left, and its `{child}` cannot be released because that pool was never \
             added; add it with `init_pool` or `insert_pool`, and spawn the child from its `Pooled` resource"
        );
        Err(message.into())
    }
}

impl Host for Pools<'_> {
    fn pool_count(&self) -> usize {
        self.members().len()
    }

    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>> {
        (self.members().get(index)?.get)(self.0)
    }

    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>> {
        (self.members().get(index)?.get_mut)(self.0)
    }

    fn on_missing_pool(&mut self, owner: &str, child: &str) {
        self.0.resource_mut::<Roster>().missing.get_or_insert_with(|| (owner.into(), child.into()));
    }
}
