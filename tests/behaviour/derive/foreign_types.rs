//! Fields from real crates, and other derives on the same type.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use glam::{Quat, Vec3};
use pool_core::Poolable;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::recycled;

#[test]
fn fields_are_chosen_by_trait_not_by_spelling() {
    type Trail = Vec<Vec3>;
    #[derive(Poolable, Debug, PartialEq)]
    struct Ship {
        position: Vec3,
        facing: Quat,
        #[reset(Vec3::ONE)]
        scale: Vec3,
        trail: Trail,
        hashed: HashMap<u32, u32, BuildHasherDefault<DefaultHasher>>,
        small: SmallVec<[u32; 2]>,
        #[reset(clear)]
        ordered: indexmap::IndexMap<u32, u32>,
        #[reset(shrink_to = 512)]
        brown: hashbrown::HashMap<u32, u32>,
    }

    let it = recycled::<Ship>(|it| {
        (it.position, it.facing, it.scale) = (Vec3::X, Quat::from_rotation_x(1.0), Vec3::Y);
        for n in 0..50 {
            it.trail.push(Vec3::Z);
            it.small.push(n);
            _ = (it.hashed.insert(n, n), it.ordered.insert(n, n), it.brown.insert(n, n));
        }
    });
    assert_eq!((it.position, it.facing, it.scale), (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE));
    let capacities = [
        it.trail.capacity(),
        it.hashed.capacity(),
        it.small.capacity(),
        it.ordered.capacity(),
        it.brown.capacity(),
    ];
    assert!(capacities.iter().all(|&capacity| capacity >= 50), "{capacities:?}");
}

#[test]
fn other_derives_are_not_disturbed() {
    #[derive(Serialize, Deserialize, Default, Clone, Poolable, Debug, PartialEq)]
    #[serde(rename_all = "UPPERCASE")]
    struct Saved {
        #[serde(default)]
        #[reset = 100]
        health: u32,
        name: String,
    }

    let it = recycled::<Saved>(|it| (it.health, it.name) = (1, "Rex".into()));
    assert_eq!(serde_json::to_string(&it).unwrap(), r#"{"HEALTH":100,"NAME":""}"#);
    assert!(Saved::default().health == 0 && it.name.capacity() > 0);
}
