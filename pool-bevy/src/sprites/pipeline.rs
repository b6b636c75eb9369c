//! The render pipeline for instanced quads.

use std::sync::Arc;

use bevy_asset::{AssetServer, Handle, load_embedded_asset};
use bevy_ecs::prelude::*;
use bevy_math::Mat4;
use bevy_mesh::{
    MeshAttributeCompressionFlags, MeshVertexBufferLayout, MeshVertexBufferLayoutRef,
    VertexBufferLayout,
};
use bevy_render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy_render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, PrimitiveState, PrimitiveTopology,
    RenderPipelineDescriptor, SamplerBindingType, ShaderStages, SpecializedMeshPipeline,
    SpecializedRenderPipeline, TextureSampleType, VertexStepMode,
};
use bevy_shader::Shader;
use bevy_sprite_render::{Mesh2dPipeline, Mesh2dPipelineKey};

use super::quad::Instance;

/// Bevy's pipeline for 2D meshes, with another shader and other inputs. Starting from Bevy's gives
/// the quads each camera's format, multisampling, depth test and tone mapping.
#[derive(Resource)]
pub(super) struct QuadPipeline {
    meshes: Mesh2dPipeline,
    shader: Handle<Shader>,
    /// The entity's transform, its image and that image's sampler.
    pub(super) entity_layout: BindGroupLayoutDescriptor,
}

impl FromWorld for QuadPipeline {
    fn from_world(world: &mut World) -> Self {
        let entries = BindGroupLayoutEntries::sequential(
            ShaderStages::FRAGMENT,
            (
                uniform_buffer::<Mat4>(false).visibility(ShaderStages::VERTEX),
                texture_2d(TextureSampleType::Float { filterable: true }),
                sampler(SamplerBindingType::Filtering),
            ),
        );
        Self {
            meshes: world.resource::<Mesh2dPipeline>().clone(),
            shader: load_embedded_asset!(world.resource::<AssetServer>(), "quad.wesl"),
            entity_layout: BindGroupLayoutDescriptor::new("pool_sprites", &entries),
        }
    }
}

impl SpecializedRenderPipeline for QuadPipeline {
    /// The key of a camera's view.
    type Key = Mesh2dPipelineKey;

    fn specialize(&self, view: Self::Key) -> RenderPipelineDescriptor {
        let no_mesh = MeshVertexBufferLayoutRef(Arc::new(MeshVertexBufferLayout::new(
            Vec::new(),
            VertexBufferLayout::default(),
            MeshAttributeCompressionFlags::empty(),
        )));
        let mut pipeline = self
            .meshes
            .specialize(view | Mesh2dPipelineKey::BLEND_ALPHA, &no_mesh)
            .expect("Bevy asks only for the attributes that a mesh has");

        pipeline.label = Some("pool_sprites".into());
        pipeline.layout = vec![self.meshes.view_layout.clone(), self.entity_layout.clone()];
        pipeline.primitive =
            PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..Default::default() };
        // The records are in a vertex buffer, because WebGL2 has no storage buffers.
        pipeline.vertex.buffers = vec![VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            Instance::FORMATS,
        )];
        pipeline.vertex.shader = self.shader.clone();
        if let Some(fragment) = &mut pipeline.fragment {
            fragment.shader = self.shader.clone();
        }
        pipeline
    }
}
