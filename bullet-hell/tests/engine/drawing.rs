//! What `PoolSprites` draws, pixel by pixel, on a device that has only WebGL2's limits.

use std::sync::mpsc;
use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, Hdr, RenderTarget};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{WgpuLimits, WgpuSettings, WgpuSettingsPriority};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use pool_bevy::prelude::*;

use crate::support::{assert_logged, log, pool, wait_until};

/// The width and height of the picture. One unit of the world is one pixel.
const SIDE: u32 = 64;

type Rgb = [u8; 3];
const BLACK: Rgb = [0, 0, 0];
const RED: Rgb = [255, 0, 0];
const GREEN: Rgb = [0, 255, 0];
const BLUE: Rgb = [0, 0, 255];
const WHITE: Rgb = [255, 255, 255];

#[derive(Poolable)]
#[pool(in_place)]
struct Card(Quad);

fn square(x: f32, y: f32, [red, green, blue]: Rgb) -> Quad {
    let color = Color::srgb_u8(red, green, blue).into();
    Quad { position: Vec2::new(x, y), size: Vec2::splat(8.0), color, ..default() }
}

struct Stage {
    app: App,
    camera: Entity,
    target: Handle<Image>,
}

impl Stage {
    fn new() -> Self {
        let settings = WgpuSettings {
            priority: WgpuSettingsPriority::WebGL2,
            limits: WgpuLimits::downlevel_webgl2_defaults(),
            ..default()
        };
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let engine = DefaultPlugins
            .set(RenderPlugin { render_creation: settings.into(), ..default() })
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .set(ImagePlugin::default_nearest())
            .set(no_window)
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        app.set_error_handler(log).add_plugins((PoolPlugin::fixed(), engine));
        app.init_pool::<Card>().insert_resource(ClearColor(Color::BLACK)).finish();
        app.cleanup();
        let limits = app.world().resource::<RenderDevice>().limits();
        assert_eq!(limits.max_storage_buffers_per_shader_stage, 0);

        let target = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().add_asset(target);
        let camera = app.world_mut().spawn((Camera2d, RenderTarget::from(target.clone()))).id();
        let mut stage = Self { app, camera, target };

        // Bevy loads its shaders in the background, and draws nothing until it has them.
        let sprite = stage.spawn(Sprite::from_color(Color::WHITE, Vec2::splat(8.0)));
        let (cards, card) = (stage.show_cards(), stage.deal(square(16.0, 0.0, RED)));
        wait_until("something was drawn", || stage.pixels([(0, 0), (16, 0)]) == [WHITE, RED]);
        pool(&mut stage.app).release(card);
        [sprite, cards].into_iter().for_each(|entity| stage.entity(entity).despawn());
        stage
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn show_cards(&mut self) -> Entity {
        self.spawn(PoolSprites::new(default(), |card: &Card| card.0))
    }

    fn deal(&mut self, quad: Quad) -> CardHandle {
        pool::<Card>(&mut self.app).spawn(|card| card.0 = quad)
    }

    /// Adds an image of four pixels: red and green, above blue and white.
    fn four_colors(&mut self) -> Handle<Image> {
        let pixels = [RED, GREEN, BLUE, WHITE].map(|[r, g, b]| [r, g, b, 255]).concat();
        let (size, format) =
            (Extent3d { width: 2, height: 2, ..default() }, TextureFormat::Rgba8UnormSrgb);
        let image =
            Image::new(size, TextureDimension::D2, pixels, format, RenderAssetUsages::all());
        self.app.world_mut().add_asset(image)
    }

    /// Returns the pixels of the next frame.
    fn picture(&mut self) -> Vec<Rgb> {
        let (sender, pictures) = mpsc::channel();
        let keep = move |it: On<ScreenshotCaptured>| _ = sender.send(it.image.data.clone());
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        let mut bytes = None;
        wait_until("the screenshot came", || {
            self.app.update();
            bytes = pictures.try_recv().ok().flatten();
            bytes.is_some()
        });
        bytes.unwrap().chunks(4).map(|it| [it[0], it[1], it[2]]).collect()
    }

    /// Returns the colours at these points of the world, in the next frame.
    fn pixels<const N: usize>(&mut self, points: [(i32, i32); N]) -> [Rgb; N] {
        let (picture, side) = (self.picture(), SIDE as i32);
        points.map(|(x, y)| picture[((side / 2 - y) * side + side / 2 + x) as usize])
    }

    fn count(&mut self, color: Rgb) -> usize {
        self.picture().into_iter().filter(|&pixel| pixel == color).count()
    }

    fn is_blank(&mut self) -> bool {
        self.count(BLACK) == (SIDE * SIDE) as usize
    }
}

#[test]
fn a_quad_is_placed_turned_and_flipped_within_its_entity() {
    let mut stage = Stage::new();
    let image = stage.four_colors();
    let cards = stage.spawn(PoolSprites::new(image, |card: &Card| card.0));
    let upright = Quad { size: Vec2::new(16.0, 8.0), ..square(10.0, 20.0, WHITE) };
    let card = stage.deal(upright);
    let corners = [(8, 22), (12, 22), (8, 18), (12, 18)];
    assert_eq!(stage.pixels(corners), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(stage.count(RED), 8 * 4);

    pool::<Card>(&mut stage.app)[card].0.rotation = Rot2::FRAC_PI_2;
    assert_eq!(stage.pixels(corners), [GREEN, WHITE, RED, BLUE]);
    assert_eq!(stage.pixels([(8, 26), (4, 22)]), [GREEN, BLACK]);

    pool::<Card>(&mut stage.app)[card].0 = Quad { size: Vec2::new(-16.0, 8.0), ..upright };
    assert_eq!(stage.pixels(corners), [GREEN, RED, WHITE, BLUE]);

    stage.entity(cards).insert(Transform::from_xyz(-20.0, -40.0, 0.0).with_scale(Vec3::splat(2.0)));
    assert_eq!((stage.pixels([(-2, 2), (2, -2)]), stage.count(RED)), ([GREEN, BLUE], 16 * 8));
    assert_logged(&[]);
}

#[test]
fn each_object_shows_its_rectangle_of_an_atlas() {
    #[derive(Poolable)]
    struct Tile(usize);

    let mut stage = Stage::new();
    let image = stage.four_colors();
    let layout = stage.app.world_mut().add_asset(TextureAtlasLayout::from_grid(
        UVec2::ONE,
        2,
        2,
        None,
        None,
    ));
    stage.app.init_pool::<Tile>();
    pool::<Tile>(&mut stage.app).spawn_many(4, |index, tile| tile.0 = index);
    stage.spawn(PoolSprites::with_world(image.clone(), move |world, mut painter| {
        let atlas = world.resource::<Assets<TextureAtlasLayout>>().get(&layout).unwrap();
        painter.paint(|tile: &Tile| Quad {
            uv: Quad::uv_from_pixels(atlas.textures[tile.0], atlas.size),
            ..square(8.0 * tile.0 as f32, 0.0, WHITE)
        });
    }));
    assert_eq!(stage.pixels([(0, 0), (8, 0), (16, 0), (24, 0)]), [RED, GREEN, BLUE, WHITE]);
    assert_eq!([RED, GREEN, BLUE, WHITE].map(|color| stage.count(color)), [64; 4]);

    let mut images = stage.app.world_mut().resource_mut::<Assets<Image>>();
    images.get_mut(&image).unwrap().data.as_mut().unwrap().fill(255);
    assert_eq!(stage.pixels([(0, 0)]), [WHITE], "a change to the image shows");
    assert_logged(&[]);

    stage.show_cards();
    stage.deal(Quad { uv: Rect::new(16.0, 0.0, 32.0, 16.0), ..default() });
    (0..3).for_each(|_| stage.app.update());
    assert_logged(&["`Quad::uv_from_pixels`"]);
}

#[test]
fn motion_is_interpolated_between_fixed_steps() {
    let mut stage = Stage::new();
    let pace = |millis| TimeUpdateStrategy::ManualDuration(Duration::from_millis(millis));
    let step =
        |mut cards: ResMut<Pooled<Card>>| cards.values_mut().for_each(|it| it.0.position.x += 16.0);
    stage.app.insert_resource(Time::<Fixed>::from_hz(10.0)).add_systems(FixedUpdate, step);
    stage.deal(square(0.0, 0.0, RED));
    stage.spawn(PoolSprites::with_world(default(), |world, mut painter| {
        let behind = 16.0 * (1.0 - world.resource::<Time<Fixed>>().overstep_fraction());
        painter
            .paint(|card: &Card| Quad { position: card.0.position - behind * Vec2::X, ..card.0 });
    }));
    for (millis, left) in [(25, -16), (25, -12), (75, 0)] {
        stage.app.insert_resource(pace(millis)).update();
        stage.app.insert_resource(pace(0));
        let edges = [left - 1, left, left + 7, left + 8].map(|x| (x, 0));
        assert_eq!(stage.pixels(edges), [BLACK, RED, RED, BLACK]);
    }
}

#[test]
fn later_objects_cover_earlier_ones_and_z_orders_a_pool_among_sprites() {
    let mut stage = Stage::new();
    let cards = stage.show_cards();
    let first = stage.deal(square(0.0, 0.0, RED));
    stage.deal(square(4.0, 0.0, GREEN));
    stage.deal(square(8.0, 0.0, BLUE));
    let points = [(-2, 0), (2, 0), (6, 0)];
    assert_eq!(stage.pixels(points), [RED, GREEN, BLUE]);
    pool(&mut stage.app).release(first);
    assert_eq!(stage.pixels(points), [BLACK, GREEN, BLUE]);

    stage.spawn((
        Sprite::from_color(Color::WHITE, Vec2::splat(32.0)),
        Transform::from_xyz(0.0, 0.0, 1.0),
    ));
    assert_eq!(stage.pixels(points), [WHITE; 3]);
    stage.entity(cards).insert(Transform::from_xyz(0.0, 0.0, 2.0));
    assert_eq!(stage.pixels(points), [WHITE, GREEN, BLUE]);
}

#[test]
fn an_empty_hidden_missing_or_removed_pool_draws_nothing() {
    #[derive(Poolable)]
    struct Absent;

    let mut stage = Stage::new();
    let cards = stage.show_cards();
    assert!(stage.is_blank());
    for count in [1, 5000] {
        pool::<Card>(&mut stage.app).spawn_many(count, |index, card| {
            card.0 = square(0.0, 0.0, if index + 1 == count { RED } else { BLUE });
        });
        assert_eq!(stage.count(RED), 64);
        pool::<Card>(&mut stage.app).release_all();
        assert!(stage.is_blank());
    }

    stage.deal(square(0.0, 0.0, RED));
    let parent = stage.spawn((Transform::IDENTITY, Visibility::Hidden));
    let changes: [fn(&mut EntityWorldMut, Entity); 4] = [
        |cards, _| _ = cards.insert(Visibility::Hidden),
        |cards, parent| _ = cards.insert(ChildOf(parent)),
        |cards, _| _ = cards.insert(RenderLayers::layer(1)),
        |cards, _| _ = cards.remove::<PoolSprites>(),
    ];
    for change in changes {
        change(&mut stage.entity(cards), parent);
        assert!(stage.is_blank());
        let sprites = PoolSprites::new(default(), |card: &Card| card.0);
        stage
            .entity(cards)
            .remove::<(ChildOf, RenderLayers)>()
            .insert((sprites, Visibility::Inherited));
        assert_eq!(stage.count(RED), 64);
    }
    assert_logged(&[]);

    stage.entity(cards).insert(PoolSprites::new(default(), |_: &Absent| square(0.0, 0.0, RED)));
    assert!(stage.is_blank());
    assert_logged(&["has no pool of"]);
}

#[test]
fn the_entitys_own_mesh_and_material_stay() {
    let mut stage = Stage::new();
    let cards = stage.show_cards();
    stage.deal(square(16.0, 0.0, RED));
    let world = stage.app.world_mut();
    let mesh = Mesh2d(world.add_asset(Rectangle::new(8.0, 8.0)));
    let material = ColorMaterial { color: LinearRgba::BLUE.into(), ..default() };
    let material = MeshMaterial2d::<ColorMaterial>(world.add_asset(material));
    stage.entity(cards).insert((mesh, material.clone()));
    wait_until("both were drawn", || stage.pixels([(0, 0), (16, 0)]) == [BLUE, RED]);
    assert_eq!(stage.entity(cards).get(), Some(&material));
    assert_logged(&["does not use its entity's material"]);

    stage.entity(cards).remove::<PoolSprites>();
    assert_eq!(stage.pixels([(0, 0), (16, 0)]), [BLUE, BLACK]);
}

#[test]
fn a_translucent_quad_looks_like_a_sprite_under_each_kind_of_camera() {
    let mut stage = Stage::new();
    let color = LinearRgba::new(3.0, 0.4, 0.1, 0.5);
    stage.show_cards();
    stage.deal(Quad { color, ..square(16.0, 0.0, WHITE) });
    stage.spawn(Sprite::from_color(color, Vec2::splat(8.0)));
    let changes: [fn(&mut EntityWorldMut); 5] = [
        |camera| _ = camera.insert(Msaa::Off),
        |camera| _ = camera.insert(Tonemapping::Reinhard),
        |camera| _ = camera.insert(CompositingSpace::Srgb),
        |camera| _ = camera.insert(CompositingSpace::Oklab),
        |camera| _ = camera.insert((Hdr, CompositingSpace::Linear)),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        change(&mut stage.entity(stage.camera));
        wait_until("both were drawn", || !stage.pixels([(0, 0), (16, 0)]).contains(&BLACK));
        let [sprite, quad] = stage.pixels([(0, 0), (16, 0)]);
        let is_alike = sprite.iter().zip(quad).all(|(a, b)| a.abs_diff(b) <= 2);
        assert!(is_alike, "camera {index}: {sprite:?} and {quad:?}");
    }
}
