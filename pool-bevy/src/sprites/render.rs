//! The render world's part: it uploads the quads of each `PoolSprites`, and draws them.

use std::mem;

use bevy_app::SubApp;
use bevy_asset::AssetId;
use bevy_camera::visibility::ViewVisibility;
use bevy_core_pipeline::core_2d::Transparent2d;
use bevy_ecs::prelude::*;
use bevy_ecs::system::lifetimeless::SRes;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bevy_image::Image;
use bevy_math::{FloatOrd, Mat4};
use bevy_platform::collections::HashSet;
use bevy_render::render_asset::RenderAssets;
use bevy_render::render_phase::{
    AddRenderCommand, DrawFunctions, PhaseItem, PhaseItemExtraIndex, RenderCommand,
    RenderCommandResult, SetItemPipeline, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy_render::render_resource::{
    BindGroup, BindGroupEntries, Buffer, BufferDescriptor, BufferUsages, PipelineCache,
    SpecializedRenderPipelines, UniformBuffer,
};
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::sync_world::{MainEntity, MainEntityHashMap};
use bevy_render::texture::GpuImage;
use bevy_render::view::{ExtractedView, RenderVisibleEntities, RetainedViewEntity};
use bevy_render::{
    Extract, ExtractSchedule, GpuResourceAppExt, Render, RenderStartup, RenderSystems,
    init_gpu_resource,
};
use bevy_sprite_render::{
    RenderMaterial2dInstances, SetMesh2dViewBindGroup, ViewKeyCache, init_mesh_2d_pipeline,
};
use bevy_transform::components::GlobalTransform;

use super::pipeline::QuadPipeline;
use super::quad::Instance;
use super::{PoolSprites, warn_of};

pub(super) fn build(app: &mut SubApp) {
    let init_pipeline = init_gpu_resource::<QuadPipeline>.after(init_mesh_2d_pipeline);
    let systems = (
        (queue, warn_of_materials).in_set(RenderSystems::Queue),
        bind.in_set(RenderSystems::PrepareBindGroups),
    );
    app.init_resource::<Batches>()
        .init_gpu_resource::<Batches>()
        .init_gpu_resource::<SpecializedRenderPipelines<QuadPipeline>>()
        .add_render_command::<Transparent2d, DrawQuads>()
        .add_systems(RenderStartup, init_pipeline.ambiguous_with_all())
        .add_systems(ExtractSchedule, upload.ambiguous_with_all())
        .add_systems(Render, systems.ambiguous_with_all());
}

/// The batch of each entity that has a `PoolSprites`.
#[derive(Resource, Default)]
struct Batches(MainEntityHashMap<Batch>);

/// What one draw call needs.
#[derive(Default)]
struct Batch {
    type_name: &'static str,
    image: AssetId<Image>,
    world_from_entity: UniformBuffer<Mat4>,
    instances: Option<Buffer>,
    /// How many records of `instances` belong to this frame.
    count: u32,
    /// This is `None` while the image is not on the GPU.
    bind_group: Option<BindGroup>,
    has_warned_of_material: bool,
}

impl Batch {
    /// Copies the `instances` to the GPU. Returns `false` if no buffer can hold them.
    fn write(
        &mut self,
        instances: &[Instance],
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> bool {
        let bytes: &[u8] = bytemuck::cast_slice(instances);
        let (size, limit) = (bytes.len() as u64, device.limits().max_buffer_size);
        if size > limit {
            return false;
        }
        self.instances.take_if(|buffer| buffer.size() < size);
        let buffer = self.instances.get_or_insert_with(|| {
            device.create_buffer(&BufferDescriptor {
                label: Some("pool_sprites"),
                size: size.next_power_of_two().min(limit),
                usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        queue.write_buffer(buffer, 0, bytes);
        self.world_from_entity.write_buffer(device, queue);
        self.count = instances.len() as u32;
        true
    }
}

/// Copies the quads straight from the main world to the GPU's queue, so that the render world needs
/// no copy of its own.
fn upload(
    all: Extract<Query<(Entity, &PoolSprites, &GlobalTransform, &ViewVisibility)>>,
    mut batches: ResMut<Batches>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) -> Result {
    batches.0.retain(|entity, _| all.contains(entity.id()));
    let mut warnings = Vec::new();
    for (entity, sprites, transform, visibility) in all.iter() {
        let (batch, canvas) = (batches.0.entry(entity.into()).or_default(), sprites.canvas());
        (batch.type_name, batch.image, batch.count) = (sprites.type_name, sprites.image.id(), 0);
        batch.world_from_entity.set(transform.to_matrix());
        let is_shown = visibility.get() && !canvas.instances.is_empty();
        if is_shown && !batch.write(&canvas.instances, &device, &queue) {
            let count = canvas.instances.len();
            warnings.push(format!("{count} quads of a `{sprites:?}` do not fit in a GPU buffer"));
        }
    }
    warn_of(&warnings)
}

fn warn_of_materials(
    mut batches: ResMut<Batches>,
    materials: Res<RenderMaterial2dInstances>,
) -> Result {
    let mut warnings = Vec::new();
    for (entity, batch) in &mut batches.0 {
        if materials.contains_key(entity) && !mem::replace(&mut batch.has_warned_of_material, true)
        {
            warnings.push(format!(
                "`PoolSprites` does not use its entity's material to draw `{}`; give it the image \
                 in `PoolSprites::new`, and the tint in `Quad::color`",
                batch.type_name
            ));
        }
    }
    warn_of(&warnings)
}

/// Finds the pipeline for a camera.
#[derive(SystemParam)]
struct Pipelines<'w> {
    view_keys: Res<'w, ViewKeyCache>,
    quads: Res<'w, QuadPipeline>,
    specialized: ResMut<'w, SpecializedRenderPipelines<QuadPipeline>>,
    cache: Res<'w, PipelineCache>,
}

/// Gives each batch an item in the phase of each camera that sees it.
///
/// The items stay in their phases from frame to frame. Bevy removes a transient item by moving the
/// last item into its place, which would make other sprites of equal `z` swap places and flicker.
fn queue(
    batches: Res<Batches>,
    views: Query<(&MainEntity, &ExtractedView, &RenderVisibleEntities)>,
    mut pipelines: Pipelines,
    draw_functions: Res<DrawFunctions<Transparent2d>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut queued: Local<HashSet<(RetainedViewEntity, MainEntity)>>,
) {
    let mut outdated = mem::take(&mut *queued);
    for (camera, view, visible) in &views {
        let view = view.retained_view_entity;
        let (Some(phase), Some(&view_key), Some(visible)) =
            (phases.get_mut(&view), pipelines.view_keys.get(camera), visible.get::<PoolSprites>())
        else {
            continue;
        };
        for (_, &entity) in visible.iter_visible() {
            let Some(batch) = batches.0.get(&entity) else { continue };
            let Pipelines { quads, specialized, cache, .. } = &mut pipelines;
            phase.add_retained(Transparent2d {
                sort_key: FloatOrd(batch.world_from_entity.get().w_axis.z),
                entity: item_key(entity),
                pipeline: specialized.specialize(cache, quads, view_key),
                draw_function: draw_functions.read().id::<DrawQuads>(),
                batch_range: 0..1,
                extracted_index: usize::MAX,
                extra_index: PhaseItemExtraIndex::None,
                indexed: false,
            });
            outdated.remove(&(view, entity));
            queued.insert((view, entity));
        }
    }
    for (view, entity) in outdated {
        if let Some(phase) = phases.get_mut(&view) {
            phase.items.shift_remove(&item_key(entity));
        }
    }
}

/// The key of an entity's item in a phase. Bevy looks for a mesh under the key's second half, and
/// would batch the item as that mesh if the entity had one. So the entity goes in the first half.
fn item_key(entity: MainEntity) -> (Entity, MainEntity) {
    (entity.id(), Entity::PLACEHOLDER.into())
}

/// Makes each bind group anew in every frame, because its image may have been reloaded.
fn bind(
    mut batches: ResMut<Batches>,
    images: Res<RenderAssets<GpuImage>>,
    pipeline: Res<QuadPipeline>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
) {
    let layout = cache.get_bind_group_layout(&pipeline.entity_layout);
    for batch in batches.0.values_mut() {
        let parts = batch.world_from_entity.binding().zip(images.get(batch.image));
        batch.bind_group = parts.map(|(transform, image)| {
            let entries = (transform, &image.texture_view, &image.sampler);
            device.create_bind_group(
                "pool_sprites",
                &layout,
                &BindGroupEntries::sequential(entries),
            )
        });
    }
}

type DrawQuads = (SetItemPipeline, SetMesh2dViewBindGroup<0>, DrawBatch);

struct DrawBatch;

impl RenderCommand<Transparent2d> for DrawBatch {
    type Param = SRes<Batches>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        _view: (),
        _entity: Option<()>,
        batches: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let batch = batches.into_inner().0.get(&MainEntity::from(item.entity()));
        let Some(&Batch {
            instances: Some(ref instances),
            bind_group: Some(ref bind_group),
            count: count @ 1..,
            ..
        }) = batch
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(1, bind_group, &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        pass.draw(0..4, 0..count);
        RenderCommandResult::Success
    }
}
