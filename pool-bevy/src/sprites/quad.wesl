// Draws one quad for each instance. The four corners come from the vertex's index, so there is no
// mesh.

import bevy_sprite_render::mesh2d::view_bindings::view;

@if(TONEMAP_IN_SHADER)
import bevy_core_pipeline::tonemapping::tone_mapping;
@if(SRGB_OUTPUT)
import bevy_render::color_operations::linear_to_srgb;
@if(OKLAB_OUTPUT)
import bevy_render::color_operations::linear_rgb_to_oklab;

@group(1) @binding(0) var<uniform> world_from_entity: mat4x4<f32>;
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var image_sampler: sampler;

struct Instance {
    @location(0) position_and_size: vec4<f32>,
    @location(1) color: vec4<f32>,
    @location(2) cos_and_sin: vec2<f32>,
    @location(3) uv: vec4<f32>,
}

struct Corner {
    @builtin(position) clip_position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Instance) -> Corner {
    // The strip starts at the image's top left. An image's y runs down, and the world's runs up.
    let in_image = vec2(f32(index & 1u), f32(index >> 1u));
    let offset = vec2(in_image.x - 0.5, 0.5 - in_image.y) * quad.position_and_size.zw;
    let right = quad.cos_and_sin;
    let up = vec2(-right.y, right.x);
    let position = quad.position_and_size.xy + offset.x * right + offset.y * up;
    return Corner(
        view.clip_from_world * (world_from_entity * vec4(position, 0.0, 1.0)),
        mix(quad.uv.xy, quad.uv.zw, in_image),
        quad.color,
    );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    var color = corner.color * textureSample(image, image_sampler, corner.uv);

    // Bevy leaves tone mapping and the camera's colour space to each 2D shader.
    @if(TONEMAP_IN_SHADER)
    color = tone_mapping(color, view.color_grading);
    @if(SRGB_OUTPUT)
    color = vec4(linear_to_srgb(color.rgb), color.a);
    @if(OKLAB_OUTPUT)
    color = vec4(linear_rgb_to_oklab(color.rgb), color.a);

    return color;
}
