//! Handles in reflected components.

use bevy::prelude::*;
use bevy::reflect::TypeRegistry;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use pool_bevy::prelude::*;
use serde::de::DeserializeSeed;

#[derive(Poolable, TypePath)]
struct Ship;

#[derive(Component, Reflect, Debug, Default, PartialEq)]
struct Aim {
    ship: ShipHandle,
    others: Vec<AnyHandle>,
}

#[test]
fn a_component_with_handles_is_edited_saved_and_loaded_through_reflection() {
    let mut ships = Pool::<Ship>::new();
    let [first, second] = [(); 2].map(|()| ships.spawn(|_| {}));
    let mut aim = Aim { others: vec![second.into()], ..default() };
    aim.field_mut("ship").unwrap().apply(&first);
    assert_eq!(aim.ship, first);
    assert_eq!(first.reflect_partial_eq(&second), Some(false));

    let mut types = TypeRegistry::new();
    types.register::<Aim>();
    let text = ron::to_string(&ReflectSerializer::new(&aim, &types)).unwrap();
    let mut reader = ron::Deserializer::from_str(&text).unwrap();
    let loaded = ReflectDeserializer::new(&types).deserialize(&mut reader).unwrap();
    assert_eq!(Aim::from_reflect(&*loaded), Some(aim));
}
