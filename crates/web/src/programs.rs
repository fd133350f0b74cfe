//! The shaders that draw what a plain quad cannot. Each is put together from the parts that it needs.

use std::fmt::Write;
use std::sync::Arc;

use foldhash::HashMap;
use laige_raster::{Call, Pipeline, Topology};
use laige_shader::{Program, Sources};

use crate::composite::FUNCTIONS;

/// Where a fragment's colour comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Paint {
    White,
    Image {
        is_premultiplied: bool,
    },
    /// An image that is premultiplied, and must not stay so.
    Unmultiplied,
    /// Each gradient has the number of its stops.
    Linear(usize),
    Radial(usize),
    Conic(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub(crate) paint: Paint,
    /// Whether it fades where the attribute `inset` nears 0 or the attribute `extent`. Both are in pixels.
    pub(crate) has_soft_edges: bool,
    /// The sampler `maskN` is read at the attribute `placeN`.
    pub(crate) masks: usize,
    /// Whether the masks only decide which pixels are drawn, and do not fade them.
    pub(crate) has_hard_masks: bool,
    /// The expression of a blend mode, which reads the sampler `canvas`.
    pub(crate) blend: Option<&'static str>,
}

/// The larger offset at which a circle between the gradient's two passes through the fragment.
const RADIAL: &str = "\
vec3 way = vec3(circles.xy, circles.w - circles.z);
float a = dot(way.xy, way.xy) - way.z * way.z;
float b = dot(at, way.xy) + circles.z * way.z, c = dot(at, at) - circles.z * circles.z;
float square = b * b - a * c, root = sqrt(max(square, 0.0)) * sign(a);
float offset = a == 0.0 ? c / (2.0 * b) : (b + root) / a;
if (a != 0.0 && circles.z + offset * way.z < 0.0) offset = (b - root) / a;
if (square < 0.0 || circles.z + offset * way.z < 0.0) discard;
";

/// The last call of each recipe. The next one shares what it does not change.
#[derive(Default)]
pub(crate) struct Programs(HashMap<Recipe, Call>);

impl Programs {
    /// A call that draws one quad. All its attributes, and its uniforms but `size`, are still to be set.
    pub(crate) fn call(&mut self, recipe: Recipe, pipeline: Pipeline) -> &mut Call {
        let call = self.0.entry(recipe).or_insert_with(|| {
            let [vertex, fragment] = [recipe.vertex(), recipe.fragment()]
                .map(|text| vec![format!("#version 330\n{text}")]);
            let program = Program::link(Sources { vertex, geometry: Vec::new(), fragment });
            let program = Arc::new(program.expect("every recipe gives a valid program"));
            Call::new(program, Topology::TriangleStrip, 4, Pipeline::default())
        });
        if *call.pipeline != pipeline {
            let [_, _, size @ ..] = pipeline.viewport.map(|side| (side as f32).to_bits());
            call.set_uniform("size", size);
            call.pipeline = Arc::new(pipeline);
        }
        call
    }
}

impl Recipe {
    fn vertex(&self) -> String {
        let (mut head, mut body) = (String::new(), String::new());
        if self.has_soft_edges {
            head += "in vec2 inset, extent; out vec4 edges;\n";
            body += "edges = vec4(inset, extent - inset) + 0.5;\n";
        }
        for mask in 0..self.masks {
            let _ = writeln!(head, "in vec2 place{mask}; out vec2 in_mask{mask};");
            let _ = writeln!(body, "in_mask{mask} = place{mask};");
        }
        format!(
            "in vec2 position, uv; in vec4 color; uniform vec2 size; out vec2 at; out vec4 tint;\n{head}\
             void main() {{\nat = uv; tint = color;\n{body}\
             gl_Position = vec4(position * 2.0 / size - 1.0, 0.0, 1.0);\n}}\n"
        )
    }

    fn fragment(&self) -> String {
        let mut head =
            String::from("in vec2 at; in vec4 tint; uniform sampler2D image; out vec4 pixel;\n");
        let mut body = match self.paint {
            Paint::White => "pixel = tint;\n".into(),
            Paint::Image { is_premultiplied: true } => {
                "pixel = texture(image, at) * tint;\n".into()
            }
            Paint::Image { .. } => {
                "vec4 t = texture(image, at);\npixel = vec4(t.rgb * t.a, t.a) * tint;\n".into()
            }
            Paint::Unmultiplied => {
                "vec4 t = texture(image, at);\npixel = vec4(t.rgb / max(t.a, 1e-6), t.a);\n".into()
            }
            Paint::Linear(stops) => gradient(&mut head, stops, "float offset = at.x;\n"),
            Paint::Radial(stops) => gradient(&mut head, stops, RADIAL),
            Paint::Conic(stops) => {
                gradient(&mut head, stops, "float offset = fract(atan(at.y, at.x) / 6.2831853);\n")
            }
        };
        if self.has_soft_edges {
            head += "in vec4 edges;\n";
            body += "vec2 covered = max(min(edges.xy, 1.0) + min(edges.zw, 1.0) - 1.0, 0.0);\n\
                     pixel *= covered.x * covered.y;\n";
        }
        for mask in 0..self.masks {
            let _ = writeln!(head, "in vec2 in_mask{mask}; uniform sampler2D mask{mask};");
            let _ = match self.has_hard_masks {
                true => writeln!(body, "if (texture(mask{mask}, in_mask{mask}).a < 0.5) discard;"),
                false => writeln!(body, "pixel *= texture(mask{mask}, in_mask{mask});"),
            };
        }
        if let Some(blend) = self.blend {
            head.extend(["uniform sampler2D canvas;\n", FUNCTIONS]);
            let _ = write!(
                body,
                "vec4 below = texelFetch(canvas, ivec2(gl_FragCoord.xy), 0);\n\
                 {{ vec3 b = below.rgb / max(below.a, 1e-6), s = pixel.rgb / max(pixel.a, 1e-6);\n\
                 pixel = pixel * (1.0 - below.a) + below * (1.0 - pixel.a) \
                 + pixel.a * below.a * vec4({blend}, 1.0); }}\n"
            );
        }
        format!("{head}void main() {{\n{body}}}\n")
    }
}

/// Colours are mixed before they are premultiplied. `offset` is the code that finds the offset.
fn gradient(head: &mut String, stops: usize, offset: &str) -> String {
    let _ =
        writeln!(head, "uniform vec4 circles, colors[{stops}]; uniform float offsets[{stops}];");
    let mut body = format!("{offset}vec4 mixed = colors[0];\n");
    for (from, to) in (0..).zip(1..stops) {
        let share =
            format!("(offset - offsets[{from}]) / max(offsets[{to}] - offsets[{from}], 1e-9)");
        let _ = writeln!(body, "mixed = mix(mixed, colors[{to}], clamp({share}, 0.0, 1.0));");
    }
    body + "pixel = vec4(mixed.rgb * mixed.a, mixed.a) * tint;\n"
}
