//! Calls that need no program of the caller's.

use std::sync::{Arc, LazyLock};

use laige_shader::{Program, Sources};

use crate::call::{Array, Call, Step, Topology};
use crate::pipeline::Pipeline;

/// Covers the viewport with a strip of four vertices, over which `uv` runs through `source`.
const COVER: &str = "out vec2 uv; uniform vec4 source; void main() { \
    vec2 place = vec2(gl_VertexID & 1, gl_VertexID >> 1); uv = mix(source.xy, source.zw, place); \
    gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0); }";

fn program(vertex: &str, fragment: &str) -> Arc<Program> {
    let [vertex, fragment] = [vertex, fragment].map(|text| vec![format!("#version 330\n{text}")]);
    let program = Program::link(Sources { vertex, geometry: Vec::new(), fragment });
    Arc::new(program.expect("the built-in programs are valid"))
}

/// Fills the viewport with a colour, at a depth. The colour's words are floats, unless the target
/// holds integers.
pub fn clear(color: [u32; 4], depth: f32, pipeline: Pipeline) -> Call {
    static PROGRAM: LazyLock<Arc<Program>> = LazyLock::new(|| {
        program(
            COVER,
            "uniform vec4 clear_color; out vec4 pixel; void main() { pixel = clear_color; }",
        )
    });
    // A range of one depth gives just that depth, whatever the rounding.
    let pipeline = Pipeline { depth_range: [depth; 2], ..pipeline };
    let mut call = Call::new(PROGRAM.clone(), Topology::TriangleStrip, 4, pipeline);
    call.set_uniform("clear_color", color);
    call
}

/// Fills the viewport from the call's one sampler. `source` has the coordinates at the viewport's
/// least corner, and then those at its greatest.
pub fn blit(source: [f32; 4], pipeline: Pipeline) -> Call {
    static PROGRAM: LazyLock<Arc<Program>> = LazyLock::new(|| {
        let fragment = "in vec2 uv; uniform sampler2D image; out vec4 pixel; void main() { pixel = texture(image, uv); }";
        program(COVER, fragment)
    });
    let mut call = Call::new(PROGRAM.clone(), Topology::TriangleStrip, 4, pipeline);
    call.set_uniform("source", source.map(f32::to_bits));
    call
}

/// Triangles whose corners are in pixels from the viewport's least corner. With `uvs`, their colours
/// multiply the call's one sampler.
pub fn geometry(
    positions: &[[f32; 2]],
    colors: &[[f32; 4]],
    uvs: Option<&[[f32; 2]]>,
    pipeline: Pipeline,
) -> Call {
    static PROGRAMS: LazyLock<[Arc<Program>; 2]> = LazyLock::new(|| {
        let vertex = |uv| {
            format!(
                "in vec2 position, uv; in vec4 color; uniform vec2 size; out vec2 at; out vec4 tint; \
                void main() {{ at = {uv}; tint = color; \
                gl_Position = vec4(position * 2.0 / size - 1.0, 0.0, 1.0); }}"
            )
        };
        let fragment = |color| {
            format!(
                "in vec2 at; in vec4 tint; uniform sampler2D image; out vec4 pixel; \
                void main() {{ pixel = {color}; }}"
            )
        };
        [("vec2(0)", "tint"), ("uv", "texture(image, at) * tint")]
            .map(|(uv, color)| program(&vertex(uv), &fragment(color)))
    });
    let [_, _, size @ ..] = pipeline.viewport.map(|side| (side as f32).to_bits());
    let program = PROGRAMS[usize::from(uvs.is_some())].clone();
    let mut call = Call::new(program, Topology::Triangles, positions.len() as u32, pipeline);
    call.set_uniform("size", size);
    call.set_attribute("position", Array::of_floats(2, positions.as_flattened()), Step::Vertex);
    call.set_attribute("color", Array::of_floats(4, colors.as_flattened()), Step::Vertex);
    call.set_attribute(
        "uv",
        Array::of_floats(2, uvs.unwrap_or_default().as_flattened()),
        Step::Vertex,
    );
    call
}
