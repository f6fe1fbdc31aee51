// The standard material, tinted by one layer of a texture array. The second UV's x is the layer.

#import bevy_pbr::{pbr_fragment::pbr_input_from_standard_material, pbr_functions}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::{prepass_io::{VertexOutput, FragmentOutput}, pbr_deferred_functions::deferred_output}
#else
#import bevy_pbr::forward_io::{VertexOutput, FragmentOutput}
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var tiles: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var tile_sampler: sampler;

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    var surface = pbr_input_from_standard_material(in, is_front);
    let colour = surface.material.base_color * textureSample(tiles, tile_sampler, in.uv, i32(round(in.uv_b.x)));
    surface.material.base_color = pbr_functions::alpha_discard(surface.material, colour);
#ifdef PREPASS_PIPELINE
    return deferred_output(in, surface);
#else
    var out: FragmentOutput;
    out.color = pbr_functions::main_pass_post_lighting_processing(surface, pbr_functions::apply_pbr_lighting(surface));
    return out;
#endif
}
