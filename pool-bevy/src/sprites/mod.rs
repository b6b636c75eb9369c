//! One entity that draws a whole pool.
//!
//! In the main world, `collect` turns each live object into an [`Instance`]. The [`render`] module
//! copies those records to the GPU, and draws them all with one call.

mod pipeline;
mod quad;
mod render;

use std::any::type_name;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_app::prelude::*;
use bevy_asset::{Handle, embedded_asset};
use bevy_camera::visibility::{
    NoFrustumCulling, Visibility, VisibilityClass, add_visibility_class,
};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::Vec2;
use bevy_render::RenderApp;
use bevy_sprite_render::Mesh2dRenderPlugin;
use bevy_transform::components::Transform;
use pool_core::{Pool, Poolable};

use self::quad::Instance;
pub use self::quad::Quad;
use crate::{PoolSystems, Pooled};

/// Makes its entity draw every live object of one pool, for 2D cameras.
///
/// In every frame, [`PoolSystems::Draw`] makes a record of 48 bytes for each object, unless the
/// entity is `Hidden`. The GPU draws them with one instanced call, which needs nothing that WebGL2
/// lacks. No object is culled. The buffers keep their largest size until the component is removed.
///
/// The records must fit in one GPU buffer, which holds at least five million of them on most
/// devices. If they do not, none is drawn, and Bevy's error handler logs a warning.
///
/// The entity's `Transform`, `Visibility` and `RenderLayers` apply to all the objects, and its `z`
/// orders them among other sprites. Within the pool, later objects cover earlier ones. A release
/// reorders a packed pool, so mark the type `in_place` if its objects overlap.
///
/// The objects are blended by their alpha, as a `Sprite` is. A material on the entity stays there
/// but does not apply to them, and Bevy's error handler logs a warning that says so.
///
/// ```
/// # use bevy_asset::Handle;
/// # use bevy_ecs::prelude::*;
/// # use bevy_math::Vec2;
/// use pool_bevy::prelude::*;
///
/// #[derive(Poolable)]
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
#[require(Transform, Visibility, VisibilityClass, NoFrustumCulling)]
#[component(on_add = add_visibility_class::<PoolSprites>)]
pub struct PoolSprites {
    image: Handle<Image>,
    paint: Box<PaintPool>,
    type_name: &'static str,
    /// `paint` reads the whole world, so the canvas is written through a shared reference to this
    /// component. Nothing ever waits for the lock.
    canvas: Mutex<Canvas>,
}

/// Paints a pool's objects on the canvas. Returns whether the pool exists.
type PaintPool = dyn Fn(&World, &mut Canvas) -> bool + Send + Sync;

/// The quads of one frame.
#[derive(Default)]
struct Canvas {
    instances: Vec<Instance>,
    /// The largest coordinate that any `uv` has had.
    largest_uv: f32,
}

impl PoolSprites {
    /// Draws each live `T` as the quad that `quad` returns for it. While there is no pool of `T`,
    /// it draws nothing. If the pool is missing at the first draw, Bevy's error handler logs a
    /// warning.
    #[must_use]
    pub fn new<T: Poolable + Send + Sync>(
        image: Handle<Image>,
        quad: impl Fn(&T) -> Quad + Send + Sync + 'static,
    ) -> Self {
        Self::with_world(image, move |_, mut painter| painter.paint(&quad))
    }

    /// Like [`new`](Self::new), for quads that depend on more than their objects. Once in each
    /// frame, `frame` reads what it needs from the world, and then calls [`PoolPainter::paint`]. If
    /// it returns without painting, nothing is drawn in that frame.
    ///
    /// This example smooths the motion of a fixed step, and takes each picture from an atlas:
    ///
    /// ```
    /// # use bevy_asset::{Assets, Handle};
    /// # use bevy_image::{Image, TextureAtlasLayout};
    /// # use bevy_math::Vec2;
    /// # use bevy_time::{Fixed, Time};
    /// # use pool_bevy::prelude::*;
    /// #[derive(Poolable)]
    /// struct Spark { before: Vec2, now: Vec2, picture: usize }
    ///
    /// fn sparks(image: Handle<Image>, layout: Handle<TextureAtlasLayout>) -> PoolSprites {
    ///     PoolSprites::with_world(image, move |world, mut painter| {
    ///         let layouts = world.resource::<Assets<TextureAtlasLayout>>();
    ///         let Some(atlas) = layouts.get(&layout) else { return };
    ///         let fraction = world.resource::<Time<Fixed>>().overstep_fraction();
    ///         painter.paint(|spark: &Spark| Quad {
    ///             position: spark.before.lerp(spark.now, fraction),
    ///             size: Vec2::splat(16.0),
    ///             uv: Quad::uv_from_pixels(atlas.textures[spark.picture], atlas.size),
    ///             ..Quad::default()
    ///         });
    ///     })
    /// }
    /// ```
    #[must_use]
    pub fn with_world<T: Poolable + Send + Sync>(
        image: Handle<Image>,
        frame: impl Fn(&World, PoolPainter<'_, T>) + Send + Sync + 'static,
    ) -> Self {
        let paint = move |world: &World, canvas: &mut Canvas| {
            let pool = world.get_resource::<Pooled<T>>();
            pool.map(|pool| frame(world, PoolPainter { pool, canvas })).is_some()
        };
        let (type_name, canvas) = (type_name::<T>(), Mutex::default());
        Self { image, paint: Box::new(paint), type_name, canvas }
    }

    fn canvas(&self) -> MutexGuard<'_, Canvas> {
        self.canvas.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for PoolSprites {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PoolSprites<{}>", self.type_name)
    }
}

/// Draws a pool in one frame. [`PoolSprites::with_world`] hands it to its closure.
pub struct PoolPainter<'a, T> {
    pool: &'a Pool<T>,
    canvas: &'a mut Canvas,
}

impl<T: Poolable> PoolPainter<'_, T> {
    /// Draws each live object as the quad that `quad` returns for it, in the order of
    /// [`Pool::iter`]. O(n). A second call draws over the first, so one call can paint shadows and
    /// the next the objects.
    #[inline]
    pub fn paint(&mut self, mut quad: impl FnMut(&T) -> Quad) {
        let (instances, mut largest_uv) = (&mut self.canvas.instances, Vec2::ZERO);
        instances.reserve(self.pool.len());
        self.pool.values().for_each(|object| {
            let quad = quad(object);
            largest_uv = largest_uv.max(quad.uv.min.abs().max(quad.uv.max.abs()));
            instances.push(Instance::new(quad));
        });
        self.canvas.largest_uv = self.canvas.largest_uv.max(largest_uv.max_element());
    }
}

impl<T> fmt::Debug for PoolPainter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PoolPainter<{}>", type_name::<T>())
    }
}

/// Sets up the drawing, unless the app has no 2D renderer, as a server or a test may not.
pub(crate) fn finish(app: &mut App) {
    app.configure_sets(PostUpdate, PoolSystems::Draw.after(PoolSystems::Settle));
    if app.is_plugin_added::<Mesh2dRenderPlugin>() && app.get_sub_app(RenderApp).is_some() {
        embedded_asset!(app, "quad.wesl");
        app.add_systems(PostUpdate, collect.in_set(PoolSystems::Draw).ambiguous_with_all());
        render::build(app.sub_app_mut(RenderApp));
    }
}

fn collect(world: &World, all: Query<(Ref<PoolSprites>, &Visibility)>) -> Result {
    // A `uv` may pass 1 by a rounding error, but a rectangle in pixels passes it by far more.
    let is_in_pixels = |canvas: &Canvas| canvas.largest_uv > 1.01;
    let mut warnings = Vec::new();
    for (sprites, visibility) in &all {
        let (mut canvas, name) = (sprites.canvas(), sprites.type_name);
        let was_in_pixels = is_in_pixels(&canvas);
        canvas.instances.clear();
        if visibility == Visibility::Hidden {
            continue;
        }
        if !(sprites.paint)(world, &mut canvas) && sprites.is_changed() {
            warnings.push(format!(
                "`PoolSprites` has no pool of `{name}` to draw; add it with `init_pool`"
            ));
        }
        if is_in_pixels(&canvas) && !was_in_pixels {
            warnings.push(format!(
                "a `Quad` of `{name}` has a `uv` beyond its image, which runs from 0 to 1; convert \
                 a rectangle in pixels with `Quad::uv_from_pixels`"
            ));
        }
    }
    warn_of(&warnings)
}

fn warn_of(warnings: &[String]) -> Result {
    if warnings.is_empty() { Ok(()) } else { Err(BevyError::warning(warnings.join("\n"))) }
}
