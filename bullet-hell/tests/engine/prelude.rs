//! A name that both preludes export is an error only where it is used, so this file uses each of
//! ours.

use bevy::prelude::*;
use pool_bevy::prelude::*;

#[derive(Reset)]
struct Engine(u8);

#[derive(Poolable)]
struct Ship(Engine);

type _Plugins = (PoolPlugin, PoolInspectorPlugin, PoolSystems);
type _Resources = (Pooled<Ship>, Pools<'static>, PoolLoading, PoolSettings);
type _Messages = (PoolReleased<Ship>, ReleasedRef<'static, Ship>, Cause, PrefabsLoaded);
type _Drawing = (PoolSprites, PoolPainter<'static, Ship>, Quad);
type _Handles = (Handle<Image>, AnyHandle, PrefabId<Ship>);

#[test]
fn the_two_preludes_are_all_that_a_game_imports() {
    let (mut app, mut ships) = (App::new(), Pool::new());
    let ship: PoolHandle<Ship> = ships.spawn(|_| {});
    PoolAppExt::insert_pool(&mut app, ships);
    assert!(Host::release(&mut Pools::new(app.world_mut()), ship));
}
