//! The plugin that shows the pools in a browser, through `pool-inspect`.

use std::fmt::Display;

use bevy_app::prelude::*;
use bevy_ecs::error::Severity;
use bevy_ecs::prelude::*;
use pool_inspect::Inspector;

use crate::{PoolSystems, Pools};

/// Serves [the inspector's page](pool_inspect), and prints its address. Needs the `inspect`
/// feature.
///
/// If the plugin cannot listen at its address, Bevy's error handler logs why, and the game runs
/// without the inspector.
///
/// ```
/// # let mut app = bevy_app::App::new();
/// app.add_plugins(pool_bevy::PoolInspectorPlugin::at("127.0.0.1:7878"));
/// ```
#[derive(Clone, Debug)]
pub struct PoolInspectorPlugin {
    address: String,
}

impl PoolInspectorPlugin {
    /// Creates a plugin that listens at this loopback `address`, from `Startup` on.
    #[must_use]
    pub fn at(address: impl Display) -> Self {
        Self { address: address.to_string() }
    }
}

#[derive(Resource)]
struct Serving(Inspector);

impl Plugin for PoolInspectorPlugin {
    fn build(&self, app: &mut App) {
        let address = self.address.clone();
        let serve = move |mut commands: Commands| -> Result {
            let inspector = Inspector::serve(&address).with_severity(Severity::Error)?;
            println!("Open {} to inspect the pools.", inspector.url());
            commands.insert_resource(Serving(inspector));
            Ok(())
        };
        app.add_systems(Startup, serve.ambiguous_with_all())
            .add_systems(Last, frame.in_set(PoolSystems::Diagnostics).ambiguous_with_all());
    }
}

fn frame(world: &mut World) {
    world.try_resource_scope(|world, mut serving: Mut<Serving>| {
        serving.0.frame(&mut Pools::new(world))
    });
}
