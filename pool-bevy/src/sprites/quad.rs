//! `Quad`, which says how one object looks, and the record that the GPU gets for it.

use bevy_color::{ColorToComponents, LinearRgba};
use bevy_math::{Rect, Rot2, URect, UVec2, Vec2};
use bevy_mesh::VertexFormat;
use bytemuck::{Pod, Zeroable};

/// How [`PoolSprites`](super::PoolSprites) draws one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// The quad's centre, in the entity's space.
    pub position: Vec2,
    /// The rotation about the centre, anticlockwise.
    pub rotation: Rot2,
    /// The width and height. A size of zero hides the quad, and a negative size flips it.
    pub size: Vec2,
    /// The colour that tints the image. Converting a `Color` is slow, so do that once and not for
    /// each object.
    pub color: LinearRgba,
    /// The part of the image to draw. The image's top left is (0, 0), and its bottom right is
    /// (1, 1). Convert a rectangle in pixels with [`uv_from_pixels`](Self::uv_from_pixels). A value
    /// beyond the image is clamped, with a warning.
    pub uv: Rect,
}

/// The whole image, untinted and upright, one unit wide and high at the origin.
impl Default for Quad {
    #[inline]
    fn default() -> Self {
        let uv = Rect { min: Vec2::ZERO, max: Vec2::ONE };
        Self {
            position: Vec2::ZERO,
            rotation: Rot2::IDENTITY,
            size: Vec2::ONE,
            color: LinearRgba::WHITE,
            uv,
        }
    }
}

impl Quad {
    /// Converts a rectangle in `pixels`, in an image of that `image_size`, to a value for
    /// [`uv`](Self::uv). A `TextureAtlasLayout` has both: its `textures` and its `size`.
    ///
    /// ```
    /// # use bevy_math::{Rect, URect, UVec2};
    /// let uv = pool_bevy::Quad::uv_from_pixels(URect::new(16, 0, 32, 16), UVec2::new(64, 32));
    /// assert_eq!(uv, Rect::new(0.25, 0.0, 0.5, 0.5));
    /// ```
    #[inline]
    #[must_use]
    pub fn uv_from_pixels(pixels: URect, image_size: UVec2) -> Rect {
        let size = image_size.as_vec2();
        Rect { min: pixels.min.as_vec2() / size, max: pixels.max.as_vec2() / size }
    }
}

/// A quad as the vertex shader reads it. `Instance` in `quad.wesl` has the same fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    position_and_size: [f32; 4],
    color: [f32; 4],
    cos_and_sin: [f32; 2],
    /// The two corners, in 65,535ths of the image.
    uv: [u16; 4],
}

impl Instance {
    pub(super) const FORMATS: [VertexFormat; 4] = [
        VertexFormat::Float32x4,
        VertexFormat::Float32x4,
        VertexFormat::Float32x2,
        VertexFormat::Unorm16x4,
    ];

    #[inline(always)]
    pub(super) fn new(Quad { position, rotation, size, color, uv }: Quad) -> Self {
        let corners = [uv.min.x, uv.min.y, uv.max.x, uv.max.y];
        Self {
            position_and_size: [position.x, position.y, size.x, size.y],
            color: color.to_f32_array(),
            cos_and_sin: [rotation.cos, rotation.sin],
            uv: corners.map(|it| (it * f32::from(u16::MAX) + 0.5) as u16),
        }
    }
}
