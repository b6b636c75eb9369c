//! What `PoolSprites` draws. The screenshot needs a display, such as `xvfb-run`'s.

use std::process::Command;

use bevy::asset::RenderAssetUsages;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::mesh::VertexAttributeValues::{Float16x4, Float32x2, Unorm16x2};
use bevy::prelude::*;
use pool_bevy::{PoolAppExt, PoolPlugin, PoolSprites, Pooled, Quad};
use pool_core::Poolable;

#[derive(Poolable)]
#[pool(in_place)]
struct Card(Quad);

fn cards(app: &mut App) -> Mut<'_, Pooled<Card>> {
    app.world_mut().resource_mut()
}

fn draw(app: &mut App, entity: Entity) -> &Mesh {
    app.update();
    app.world().resource::<Assets<Mesh>>().get(app.world().get::<Mesh2d>(entity).unwrap()).unwrap()
}

fn corners(mesh: &Mesh) -> &[[f32; 2]] {
    let Some(Float32x2(corners)) = mesh.attribute(Mesh::ATTRIBUTE_POSITION) else {
        panic!("no corners")
    };
    corners
}

#[test]
fn the_mesh_follows_the_pool_in_its_own_buffers() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), PoolPlugin::default()));
    app.init_asset::<Mesh>().init_asset::<ColorMaterial>();
    let entity = app.world_mut().spawn(PoolSprites::new(default(), |card: &Card| card.0)).id();
    assert_eq!(corners(draw(&mut app, entity)), [[0.0; 2]; 4], "with no pool, nothing shows");

    app.init_pool::<Card>();
    let first = cards(&mut app).spawn(|_| {});
    cards(&mut app).insert(Card(Quad {
        position: Vec2::new(10.0, 20.0),
        rotation: Rot2::FRAC_PI_2,
        size: Vec2::new(4.0, 2.0),
        color: LinearRgba::rgb(4.0, 0.5, 0.0),
        uv: Rect::new(0.5, 0.0, 1.0, 0.25),
    }));
    let mesh = draw(&mut app, entity);
    assert!(mesh.indices().unwrap().iter().eq([0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]));
    let buffer = corners(mesh).as_ptr();

    cards(&mut app).release(first);
    let mesh = draw(&mut app, entity);
    assert_eq!((corners(mesh).as_ptr(), mesh.indices().unwrap().len()), (buffer, 6));
    assert_eq!(corners(mesh), [[11.0, 18.0], [11.0, 22.0], [9.0, 22.0], [9.0, 18.0]]);
    let uvs = Unorm16x2(vec![[0x8000, 0x4000], [0xffff, 0x4000], [0xffff, 0], [0x8000, 0]]);
    assert_eq!(mesh.attribute(Mesh::ATTRIBUTE_UV_0), Some(&uvs));
    let Some(Float16x4(colors)) = mesh.attribute(Mesh::ATTRIBUTE_COLOR) else {
        panic!("no colours")
    };
    assert!(colors.iter().map(|it| it.map(f32::from)).eq([[4.0, 0.5, 0.0, 1.0]; 4]));
}

#[test]
fn the_screenshot_has_each_guns_bullets_the_ships_and_the_players_shots() {
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/screenshot.png");
    _ = std::fs::remove_file(file);
    assert!(
        Command::new(env!("CARGO_BIN_EXE_bullet-hell"))
            .args(["--screenshot", file])
            .status()
            .unwrap()
            .success()
    );
    let (png, kind) = (std::fs::read(file).unwrap(), ImageType::Extension("png"));
    let image = Image::from_buffer(
        &png,
        kind,
        CompressedImageFormats::NONE,
        true,
        ImageSampler::Default,
        RenderAssetUsages::default(),
    );
    let image = image.unwrap().try_into_dynamic().unwrap().into_rgb8();

    let count = |color: [u8; 3], area: URect| {
        let is_near =
            |pixel: [u8; 3]| pixel.iter().zip(color).all(|(own, wanted)| own.abs_diff(wanted) < 8);
        image
            .enumerate_pixels()
            .filter(|&(x, y, pixel)| area.contains(UVec2::new(x, y)) && is_near(pixel.0))
            .count()
    };
    let screen = URect::new(0, 0, 1280, 720);
    for (what, color, area, least) in [
        ("the sky", [11, 16, 32], screen, 400_000),
        ("the left ship's bullets", [255, 80, 150], screen, 20_000),
        ("the right one's", [255, 170, 50], screen, 20_000),
        ("the boss's spiral", [70, 180, 255], screen, 20_000),
        ("its other gun's", [170, 120, 255], screen, 10_000),
        ("the boss, above its bullets", [231, 231, 243], URect::new(550, 80, 730, 180), 3000),
        ("the player's shots", [0, 255, 0], URect::new(435, 0, 445, 600), 200),
    ] {
        assert!(count(color, area) > least, "{what}: {} pixels", count(color, area));
    }
}
