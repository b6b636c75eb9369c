//! One entity that draws a whole pool.

use std::any::type_name;
use std::fmt;

use bevy_app::prelude::*;
use bevy_asset::{AssetEventSystems, Assets, Handle, RenderAssetUsages};
use bevy_camera::visibility::{NoFrustumCulling, Visibility, VisibilitySystems};
use bevy_color::{ColorToComponents, LinearRgba};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::{Rect, Rot2, Vec2};
use bevy_mesh::VertexAttributeValues::{Float16x4, Float32x2, Unorm16x2};
use bevy_mesh::{Indices, Mesh, Mesh2d, MeshVertexAttribute, PrimitiveTopology, VertexFormat};
use bevy_sprite_render::{ColorMaterial, MeshMaterial2d};
use half::f16;
use pool_core::Poolable;

use crate::{PoolSystems, Pooled};

/// How [`PoolSprites`] draws one object. Needs the `sprites` feature.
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
    /// The part of the image to draw. The image's top left is (0, 0), and its bottom right is (1,
    /// 1).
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

/// Makes its entity draw every live object of one pool. Needs the `sprites` feature.
///
/// All the objects are in one `Mesh2d`. [`PoolSystems::Draw`] rewrites the mesh in every frame and
/// reuses its buffers, unless the entity is `Hidden`. No object is culled. The entity's `Transform`
/// and `Visibility` apply to them all.
///
/// Later objects cover earlier ones. A release reorders a packed pool, so mark the type `in_place`
/// if its objects overlap.
///
/// ```
/// # use bevy_asset::Handle;
/// # use bevy_ecs::prelude::*;
/// # use bevy_math::Vec2;
/// use pool_bevy::{PoolSprites, Quad};
///
/// #[derive(pool_core::Poolable)]
/// struct Bullet { position: Vec2 }
///
/// fn show_bullets(commands: &mut Commands, image: Handle<bevy_image::Image>) {
///     commands.spawn(PoolSprites::new(image, |bullet: &Bullet| Quad {
///         position: bullet.position,
///         size: Vec2::splat(8.0),
///         ..Quad::default()
///     }));
/// }
/// ```
#[derive(Component)]
#[require(Mesh2d, Visibility, NoFrustumCulling)]
pub struct PoolSprites {
    image: Handle<Image>,
    write: Box<WritePool>,
    type_name: &'static str,
}

/// Writes a quad for each live object of a pool. Returns whether the pool exists.
type WritePool = dyn Fn(&World, &mut Vertices) -> bool + Send + Sync;

impl PoolSprites {
    /// Draws each live `T` as the quad that `quad` returns for it. While there is no pool of `T`,
    /// it draws nothing. If the pool is missing at the first draw, Bevy's error handler logs a
    /// warning.
    #[must_use]
    pub fn new<T: Poolable + Send + Sync>(
        image: Handle<Image>,
        quad: impl Fn(&T) -> Quad + Send + Sync + 'static,
    ) -> Self {
        let write = move |world: &World, vertices: &mut Vertices| {
            let pool = world.get_resource::<Pooled<T>>();
            pool.inspect(|pool| pool.iter().for_each(|(_, object)| vertices.push(quad(object))))
                .is_some()
        };
        Self { image, write: Box::new(write), type_name: type_name::<T>() }
    }
}

impl fmt::Debug for PoolSprites {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PoolSprites<{}>", self.type_name)
    }
}

// Nearly all the time is spent on Bevy's copies of the mesh, so the vertex formats are small.
const POSITION: MeshVertexAttribute =
    MeshVertexAttribute { format: VertexFormat::Float32x2, ..Mesh::ATTRIBUTE_POSITION };
const UV: MeshVertexAttribute =
    MeshVertexAttribute { format: VertexFormat::Unorm16x2, ..Mesh::ATTRIBUTE_UV_0 };
const COLOR: MeshVertexAttribute =
    MeshVertexAttribute { format: VertexFormat::Float16x4, ..Mesh::ATTRIBUTE_COLOR };

/// A mesh's vertex buffers, taken out of the mesh to be rewritten.
#[derive(Default)]
struct Vertices {
    positions: Vec<[f32; 2]>,
    uvs: Vec<[u16; 2]>,
    colors: Vec<[f16; 4]>,
}

impl Vertices {
    /// Adds the quad's four corners, anticlockwise from the bottom left.
    #[inline(always)]
    fn push(&mut self, Quad { position, rotation, size, color, uv }: Quad) {
        let (right, up) = (rotation * Vec2::X * size.x / 2.0, rotation * Vec2::Y * size.y / 2.0);
        let corners = [-right - up, right - up, right + up, up - right];
        self.positions.extend(corners.map(|it| (position + it).to_array()));
        let [min, max] = [uv.min, uv.max].map(|it| (it * f32::from(u16::MAX) + 0.5).as_u16vec2());
        self.uvs.extend([[min.x, max.y], [max.x, max.y], [max.x, min.y], [min.x, min.y]]);
        self.colors.extend([color.to_f32_array().map(f16::from_f32); 4]);
    }

    /// Takes the buffers out of `mesh` and clears them, so that their memory is reused.
    fn take_from(mesh: &mut Mesh) -> Self {
        let mut take = |attribute: MeshVertexAttribute| mesh.remove_attribute(attribute);
        match (take(POSITION), take(UV), take(COLOR)) {
            (
                Some(Float32x2(mut positions)),
                Some(Unorm16x2(mut uvs)),
                Some(Float16x4(mut colors)),
            ) => {
                positions.clear();
                uvs.clear();
                colors.clear();
                Self { positions, uvs, colors }
            }
            _ => Self::default(),
        }
    }

    fn put_in(mut self, mesh: &mut Mesh) {
        // Bevy warns in every frame about a mesh with no vertices, so add an invisible quad.
        if self.positions.is_empty() {
            self.push(Quad { size: Vec2::ZERO, ..Quad::default() });
        }
        let mut indices = match mesh.remove_indices() {
            Some(Indices::U32(indices)) => indices,
            _ => Vec::new(),
        };
        let quads = self.positions.len() / 4;
        indices.truncate(6 * quads);
        let new = indices.len() as u32 / 6..quads as u32;
        indices.extend(new.flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)));
        mesh.insert_indices(Indices::U32(indices));
        mesh.insert_attribute(POSITION, self.positions);
        mesh.insert_attribute(UV, Unorm16x2(self.uvs));
        mesh.insert_attribute(COLOR, Float16x4(self.colors));
    }
}

pub(crate) fn add_systems(app: &mut App) {
    let systems =
        (give_meshes, draw).chain().distributive_run_if(resource_exists::<Assets<ColorMaterial>>);
    app.configure_sets(
        PostUpdate,
        PoolSystems::Draw
            .after(PoolSystems::Settle)
            .before(VisibilitySystems::CalculateBounds)
            .before(AssetEventSystems),
    )
    .add_systems(PostUpdate, systems.in_set(PoolSystems::Draw).ambiguous_with_all());
}

fn give_meshes(
    mut commands: Commands,
    new: Query<(Entity, &PoolSprites), Changed<PoolSprites>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (entity, sprites) in &new {
        let mesh =
            meshes.add(Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default()));
        commands
            .entity(entity)
            .insert((Mesh2d(mesh), MeshMaterial2d(materials.add(sprites.image.clone()))));
    }
}

fn draw(
    world: &mut World,
    all: &mut QueryState<(Ref<PoolSprites>, &Mesh2d, &Visibility)>,
) -> Result {
    world.resource_scope(|world, mut meshes: Mut<Assets<Mesh>>| {
        let mut outcome = Ok(());
        for (sprites, handle, _) in all.iter(world).filter(|it| it.2 != Visibility::Hidden) {
            let Some(mut mesh) = meshes.get_mut(handle) else { continue };
            let mut vertices = Vertices::take_from(&mut mesh);
            if !(sprites.write)(world, &mut vertices) && sprites.is_changed() {
                let name = sprites.type_name;
                outcome = Err(BevyError::warning(format!(
                    "`PoolSprites` has no pool of `{name}` to draw; add it with `init_pool`"
                )));
            }
            vertices.put_in(&mut mesh);
        }
        outcome
    })
}
