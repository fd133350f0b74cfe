//! The fixed functions of OpenGL 1, written as GLSL.

use std::fmt::Write;
use std::sync::Arc;

use glam::{DMat4, DVec4};
use laige_raster::Topology;

use crate::context::{Context, Geometry};
use crate::format::Channels;
use crate::gl;
use crate::objects::Slot;
use crate::settings::Settings;

const SAMPLER: &str = "texture_unit_";

/// The texture units that a draw with no fragment shader reads.
pub(super) struct Stages(Vec<Stage>);

struct Stage {
    unit: usize,
    /// As GLSL spells it after `sampler` and `texture`.
    kind: &'static str,
    channels: Channels,
    has_matrix: bool,
    /// Whether its fourth coordinate may differ from 1.
    is_projective: bool,
    /// Whether it runs across each point.
    is_point_sprite: bool,
}

/// The unit that a sampler of the fixed functions reads.
pub(super) fn unit_of_sampler(name: &str) -> Option<usize> {
    name.strip_prefix(SAMPLER)?.parse().ok()
}

/// A unit's coordinates before its matrix, as an expression.
fn coordinates(settings: &Settings, unit: usize) -> String {
    let given = format!("gl_MultiTexCoord{unit}");
    let is_generated = |axis| settings.enabled.contains(&(gl::TEXTURE_GEN_S + axis as u32, unit));
    if !(0..4).any(is_generated) {
        return given;
    }
    let axes = [0, 1, 2, 3].map(|axis| match is_generated(axis) {
        true => settings.texture.generators.expression(unit, axis, settings.is_on(gl::NORMALIZE)),
        false => format!("{given}[{axis}]"),
    });
    format!("vec4({})", axes.join(", "))
}

impl Stages {
    pub(super) fn of(context: &mut Context, geometry: &Geometry) -> Self {
        const KINDS: [(u32, &str); 5] = [
            (gl::TEXTURE_CUBE_MAP, "Cube"),
            (gl::TEXTURE_3D, "3D"),
            (gl::TEXTURE_RECTANGLE, "2DRect"),
            (gl::TEXTURE_2D, "2D"),
            (gl::TEXTURE_1D, "1D"),
        ];
        let stage = |unit: usize| {
            let is_on =
                |&(target, _): &(u32, _)| context.settings.enabled.contains(&(target, unit));
            let (target, kind) = KINDS.into_iter().find(is_on)?;
            // A unit whose texture is incomplete is off.
            let channels = context.binding(unit, target, false)?.images().next()?.format.channels;
            let (settings, matrix) = (&context.settings, context.matrices.texture(unit));
            let has_q = match geometry.stream(Slot::texture(unit)) {
                Some(stream) => stream.layout.components == 4,
                None => settings.current[Slot::texture(unit).0][3] != 1.0,
            } || settings.enabled.contains(&(gl::TEXTURE_GEN_Q, unit));
            let replaces = settings.texture.environment.get(&(unit, gl::COORD_REPLACE)) > Some(&0);
            Some(Stage {
                unit,
                kind,
                channels,
                has_matrix: matrix != DMat4::IDENTITY,
                is_projective: (has_q || matrix.row(3) != DVec4::W) && kind != "Cube",
                is_point_sprite: replaces
                    && geometry.topology == Topology::Points
                    && settings.is_on(gl::POINT_SPRITE),
            })
        };
        Self((0..Slot::TEXTURE_UNITS).filter_map(stage).collect())
    }

    /// A fragment shader of the game's own may read the coordinates of any unit.
    pub(super) fn vertex_shader(&self, settings: &Settings, feeds_own_shader: bool) -> String {
        let mut text = String::from(
            "#version 120\nvoid main() {\n\
             gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;\n\
             gl_FrontColor = gl_Color;\n\
             gl_FrontSecondaryColor = gl_SecondaryColor;\n",
        );
        for unit in 0..Slot::TEXTURE_UNITS {
            let stage = self.0.iter().find(|stage| stage.unit == unit);
            let place = coordinates(settings, unit);
            if feeds_own_shader || stage.is_some_and(|stage| stage.has_matrix) {
                let _ = writeln!(text, "gl_TexCoord[{unit}] = gl_TextureMatrix[{unit}] * {place};");
            } else if stage.is_some() {
                let _ = writeln!(text, "gl_TexCoord[{unit}] = {place};");
            }
        }
        text + "}\n"
    }

    pub(super) fn fragment_shader(&self, settings: &Settings) -> Result<String, Arc<str>> {
        let (mut head, mut reads, mut steps) = (String::new(), String::new(), String::new());
        for stage @ &Stage { unit, kind, .. } in &self.0 {
            let axes = match kind {
                "1D" => "s",
                "3D" | "Cube" => "stp",
                _ => "st",
            };
            let (projective, place) = match stage {
                Stage { is_point_sprite: true, .. } => ("", format!("gl_PointCoord.{axes}")),
                Stage { is_projective: true, .. } => ("Proj", format!("gl_TexCoord[{unit}]")),
                _ => ("", format!("gl_TexCoord[{unit}].{axes}")),
            };
            let _ = writeln!(head, "uniform sampler{kind} {SAMPLER}{unit};");
            let read = format_args!("texture{kind}{projective}({SAMPLER}{unit}, {place})");
            let _ = writeln!(reads, "vec4 texel{unit} = {read};");
            let step = self.step(stage, settings).ok_or("a texture environment (glTexEnv)")?;
            let _ = writeln!(steps, "color = {step};");
        }
        if settings.is_on(gl::COLOR_SUM) {
            steps += "color.rgb += gl_SecondaryColor.rgb;\n";
        }
        let extension = "#extension GL_ARB_texture_rectangle : enable\n";
        let extension = if head.contains("Rect") { extension } else { "" };
        Ok(format!(
            "#version 120\n{extension}{head}void main() {{\n\
             {reads}vec4 color = gl_Color;\n{steps}gl_FragColor = color;\n}}\n"
        ))
    }

    /// The colour after a stage, as an expression.
    fn step(&self, stage: &Stage, settings: &Settings) -> Option<String> {
        let Stage { unit, channels, .. } = *stage;
        let get =
            |name, default| *settings.texture.environment.get(&(unit, name)).unwrap_or(&default);
        let (texel, constant) = (format!("texel{unit}"), format!("gl_TextureEnvColor[{unit}]"));
        let [has_color, .., has_alpha] = channels.mask();
        let is_intensity = channels == Channels::Intensity;
        let product = format!("color.a * {texel}.a");
        let (rgb, alpha) = match get(gl::TEXTURE_ENV_MODE, gl::MODULATE) {
            gl::MODULATE if has_color => return Some(format!("color * {texel}")),
            gl::MODULATE => (String::new(), product),
            gl::REPLACE => (format!("{texel}.rgb"), format!("{texel}.a")),
            gl::DECAL => (format!("mix(color.rgb, {texel}.rgb, {texel}.a)"), "color.a".into()),
            gl::BLEND => (
                format!("mix(color.rgb, {constant}.rgb, {texel}.rgb)"),
                if is_intensity {
                    format!("mix(color.a, {constant}.a, {texel}.a)")
                } else {
                    product
                },
            ),
            gl::ADD => (
                format!("min(color.rgb + {texel}.rgb, 1.0)"),
                if is_intensity { format!("min(color.a + {texel}.a, 1.0)") } else { product },
            ),
            gl::COMBINE => {
                let [rgb, alpha] = [false, true].map(|it| self.combined(unit, it, get));
                let is_dot = get(gl::COMBINE_RGB, gl::MODULATE) == gl::DOT3_RGBA;
                let alpha = if is_dot { rgb.clone() } else { alpha };
                return Some(format!("clamp(vec4(({}).rgb, ({}).a), 0.0, 1.0)", rgb?, alpha?));
            }
            _ => return None,
        };
        let rgb = if has_color { &rgb } else { "color.rgb" };
        Some(format!("vec4({rgb}, {})", if has_alpha { &alpha } else { "color.a" }))
    }

    /// A `vec4` whose colour, or whose alpha, is what `COMBINE` gives.
    fn combined(
        &self,
        unit: usize,
        is_alpha: bool,
        get: impl Fn(u32, u32) -> u32,
    ) -> Option<String> {
        let [function, sources, operands, scale] = match is_alpha {
            true => [gl::COMBINE_ALPHA, gl::SRC0_ALPHA, gl::OPERAND0_ALPHA, gl::ALPHA_SCALE],
            false => [gl::COMBINE_RGB, gl::SRC0_RGB, gl::OPERAND0_RGB, gl::RGB_SCALE],
        };
        let argument = |index: u32| {
            let default = [gl::TEXTURE, gl::PREVIOUS, gl::CONSTANT][index as usize];
            let source = match get(sources + index, default) {
                gl::TEXTURE => format!("texel{unit}"),
                gl::PREVIOUS => "color".into(),
                gl::PRIMARY_COLOR => "gl_Color".into(),
                gl::CONSTANT => format!("gl_TextureEnvColor[{unit}]"),
                other => {
                    let unit = other.wrapping_sub(gl::TEXTURE0) as usize;
                    format!("texel{}", self.0.iter().find(|stage| stage.unit == unit)?.unit)
                }
            };
            let default = if is_alpha || index == 2 { gl::SRC_ALPHA } else { gl::SRC_COLOR };
            Some(match get(operands + index, default) {
                gl::SRC_COLOR => source,
                gl::ONE_MINUS_SRC_COLOR => format!("(1.0 - {source})"),
                gl::SRC_ALPHA => format!("{source}.aaaa"),
                _ => format!("(1.0 - {source}.aaaa)"),
            })
        };
        let [a, b, c] = [0, 1, 2].map(argument);
        let value = match get(function, gl::MODULATE) {
            gl::REPLACE => a?,
            gl::MODULATE => format!("{} * {}", a?, b?),
            gl::ADD => format!("{} + {}", a?, b?),
            gl::ADD_SIGNED => format!("{} + {} - 0.5", a?, b?),
            gl::SUBTRACT => format!("{} - {}", a?, b?),
            gl::INTERPOLATE => format!("mix({}, {}, {})", b?, a?, c?),
            gl::DOT3_RGB | gl::DOT3_RGBA => {
                format!("vec4(4.0 * dot({}.rgb - 0.5, {}.rgb - 0.5))", a?, b?)
            }
            _ => return None,
        };
        Some(format!("({value}) * {}.0", get(scale, 1)))
    }
}
