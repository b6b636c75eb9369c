//! Bodies that fly straight and never collide, for a build with no physics engine.

use std::time::Duration;

use glam::Vec2;
use pool_core::{Handle, Pool, Poolable};

#[derive(Poolable)]
pub(crate) struct Motion {
    position: Vec2,
    velocity: Vec2,
}

pub(crate) type Body = Handle<Motion>;

#[derive(Default)]
pub(crate) struct Physics(Pool<Motion>);

impl Physics {
    pub(crate) fn add(&mut self, position: Vec2, velocity: Vec2, _radius: f32) -> Body {
        self.0.spawn(|motion| *motion = Motion { position, velocity })
    }

    pub(crate) fn remove(&mut self, body: Body) {
        assert!(self.0.release(body), "a body is removed once");
    }

    pub(crate) fn step(&mut self, time: Duration) {
        self.0
            .as_mut_slice()
            .iter_mut()
            .for_each(|it| it.position += it.velocity * time.as_secs_f32());
    }

    pub(crate) fn position(&self, body: Body) -> Vec2 {
        self.0[body].position
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}
