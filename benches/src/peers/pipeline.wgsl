// Instanced quads from one atlas, for the fixed-function rasteriser and blender.

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) covers: f32,
}

@vertex
fn place(
    @builtin(vertex_index) index: u32,
    @location(0) edges: vec4<f32>,
    @location(1) origin_covers: vec3<f32>,
    @location(2) frame: vec4<f32>,
) -> Corner {
    let along = vec2(f32(index & 1u), f32(index >> 1u));
    let position = origin_covers.xy + edges.xy * along.x + edges.zw * along.y;
    return Corner(vec4(position, 0.0, 1.0), frame.xy + frame.zw * along, origin_covers.z);
}

// With no alpha, premultiplied blending adds, so one draw call serves both blends.
@fragment
fn paint(corner: Corner) -> @location(0) vec4<f32> {
    let texel = textureSample(atlas, nearest, corner.uv);
    return vec4(texel.rgb, texel.a * corner.covers);
}
