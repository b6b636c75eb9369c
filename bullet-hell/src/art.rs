//! The one image, which has every shape side by side.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

const SIDE: u32 = 64;

/// How far a point is from each shape's middle, where 1 is its edge.
const SHAPES: [fn(Vec2) -> f32; 3] = [
    Vec2::length,
    |at| (at.x.abs() * 0.866 + at.y.abs() / 2.0).max(at.y.abs()) * 1.15,
    |at| (2.0 * at.x.abs() - at.y).max(at.y),
];

/// White shapes, for a colour to tint.
#[derive(Resource)]
pub struct Art(pub Handle<Image>);

impl Art {
    /// A disc.
    pub const DOT: Rect = Self::part(0.0);
    pub(crate) const HEXAGON: Rect = Self::part(1.0);
    /// It points up.
    pub(crate) const ARROW: Rect = Self::part(2.0);

    const fn part(index: f32) -> Rect {
        let shapes = SHAPES.len() as f32;
        Rect { min: Vec2::new(index / shapes, 0.0), max: Vec2::new((index + 1.0) / shapes, 1.0) }
    }

    /// A sprite of that `part`.
    pub fn sprite(&self, part: Rect, size: Vec2, color: impl Into<Color>) -> Sprite {
        let pixels = UVec2::new(SIDE * SHAPES.len() as u32, SIDE).as_vec2();
        let rect = Some(Rect { min: part.min * pixels, max: part.max * pixels });
        Sprite {
            image: self.0.clone(),
            rect,
            custom_size: Some(size),
            color: color.into(),
            ..default()
        }
    }
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let size = Extent3d { width: SIDE * SHAPES.len() as u32, height: SIDE, ..default() };
        let pixel = |index: u32| {
            let (x, y) = (index % size.width, index / size.width);
            let at = (UVec2::new(x % SIDE, y).as_vec2() + 0.5) * 2.0 / SIDE as f32 - 1.0;
            let alpha = (0.96 - SHAPES[(x / SIDE) as usize](at)) * 20.0;
            [255, 255, 255, (255.0 * alpha) as u8]
        };
        let pixels = (0..size.width * size.height).flat_map(pixel).collect();
        let format = TextureFormat::Rgba8UnormSrgb;
        Self(world.add_asset(Image::new(
            size,
            TextureDimension::D2,
            pixels,
            format,
            RenderAssetUsages::default(),
        )))
    }
}
