//! Bodies in `rapier2d`.

use std::time::Duration;

use glam::Vec2;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};

pub(crate) type Body = RigidBodyHandle;

#[derive(Default)]
pub(crate) struct Physics(PhysicsWorld);

impl Physics {
    pub(crate) fn add(&mut self, position: Vec2, velocity: Vec2, radius: f32) -> Body {
        let body = RigidBodyBuilder::dynamic().gravity_scale(0.0);
        let body = body.translation(position.to_array().into()).linvel(velocity.to_array().into());
        self.0.insert(body, ColliderBuilder::ball(radius)).0
    }

    pub(crate) fn remove(&mut self, body: Body) {
        self.0.remove_body(body).expect("a body is removed once");
    }

    pub(crate) fn step(&mut self, time: Duration) {
        self.0.integration_parameters.dt = time.as_secs_f32();
        self.0.step();
    }

    pub(crate) fn position(&self, body: Body) -> Vec2 {
        self.0.bodies[body].translation().to_array().into()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.bodies.len()
    }
}
