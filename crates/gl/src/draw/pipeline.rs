//! The fixed functions of a draw. A setting that has no effect on it is left at its default.

use std::sync::Arc;

use laige_raster::{Blend, Compare, Encoding, Factor, Pipeline, Topology};
use laige_recording::line::Line;

use crate::context::Api;
use crate::format::Channels;
use crate::gl;
use crate::image::Image;
use crate::machine::Machine;
use crate::number::normalise;
use crate::objects::{Executable, Targets};
use crate::refusal::Result;

/// What a draw is made of, as far as that is known before a geometry shader runs.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Points,
    Lines,
    Polygons,
}

impl Shape {
    fn of(topology: Topology) -> Self {
        use Topology::*;
        match topology {
            Points => Self::Points,
            Lines | LineStrip | LineLoop | LinesAdjacency | LineStripAdjacency => Self::Lines,
            _ => Self::Polygons,
        }
    }
}

impl Machine {
    pub(super) fn pipeline(
        &self,
        topology: Topology,
        executable: &Executable,
        targets: &Targets,
    ) -> Result<Pipeline, Arc<str>> {
        let (settings, sources) = (&self.context.settings, &executable.sources);
        let may_be = |shape| !sources.geometry.is_empty() || Shape::of(topology) == shape;
        self.check_capabilities(executable, may_be)?;
        for image in targets.colors.iter().flatten() {
            let is_plain = matches!(
                image.format.channels,
                Channels::R | Channels::Rg | Channels::Rgb | Channels::Rgba
            );
            if !is_plain || image.format.is_wide_normalized {
                return Err("drawing into a luminance, alpha, signed or 16-bit texture".into());
            }
        }
        if settings.color.differs_by_buffer && targets.colors.iter().skip(1).any(Option::is_some) {
            return Err("a blend or a mask for each draw buffer".into());
        }
        let mut pipeline = Pipeline {
            viewport: settings.viewport,
            depth_range: settings.depth_range,
            depth_clamp: settings.is_on(gl::DEPTH_CLAMP),
            front_is_clockwise: settings.polygon.front_is_clockwise,
            first_provokes: settings.first_provokes,
            flat_colors: settings.flat_colors,
            two_sided: settings.is_on(gl::VERTEX_PROGRAM_TWO_SIDE),
            ..Pipeline::default()
        };
        for plane in (0..8).filter(|plane| settings.is_on(gl::CLIP_DISTANCE0 + plane)) {
            pipeline.clip_distances |= 1 << plane;
        }
        let mut stages = sources.vertex.iter().chain(&sources.geometry);
        if pipeline.clip_distances != 0 && !stages.any(|it| it.contains("gl_ClipDistance")) {
            return Err("clip planes".into());
        }
        if may_be(Shape::Points) {
            let is_own = self.context.api == Api::Es || settings.is_on(gl::PROGRAM_POINT_SIZE);
            pipeline.point_size =
                (!is_own || sources.vertex.is_empty()).then_some(settings.point_size);
            pipeline.point_origin_is_lower_left = settings.point_origin_is_lower_left;
        }
        if may_be(Shape::Lines) {
            pipeline.line_width = settings.line_width;
        }
        if settings.is_on(gl::CULL_FACE) {
            pipeline.cull = settings.polygon.cull;
        }
        if may_be(Shape::Polygons)
            && (0..2).any(|it| !settings.polygon.is_filled[it] && !pipeline.cull[it])
        {
            return Err("polygons as outlines or points (glPolygonMode)".into());
        }
        if settings.is_on(gl::ALPHA_TEST) && settings.color.alpha_test.0 != Compare::Always {
            pipeline.alpha_test = Some(settings.color.alpha_test);
        }
        if targets.stencil.is_some() {
            pipeline.stencil = settings.stencil;
        }
        if targets.depth.is_some() {
            (pipeline.depth_test, pipeline.depth_write) =
                (settings.depth.test, settings.depth.writes);
            if settings.is_on(gl::POLYGON_OFFSET_FILL) {
                pipeline.polygon_offset = settings.polygon.offset;
            }
        }
        pipeline.blend = settings.is_on(gl::BLEND).then(|| plain_blend(settings.color.blend));
        let floats = (pipeline.polygon_offset.iter_mut().chain(&mut pipeline.depth_range))
            .chain([&mut pipeline.line_width])
            .chain(&mut pipeline.point_size)
            .chain(pipeline.blend.iter_mut().flat_map(|blend| &mut blend.constant))
            .chain(pipeline.alpha_test.as_mut().map(|(_, reference)| reference));
        if !normalise(floats) {
            return Err("a setting that is not a finite number".into());
        }
        Ok(pipeline)
    }

    /// Fails if a capability is on that changes this draw in a way that we do not reproduce.
    fn check_capabilities(
        &self,
        executable: &Executable,
        may_be: impl Fn(Shape) -> bool,
    ) -> Result<(), Arc<str>> {
        let has_fixed_vertices = executable.sources.vertex.is_empty();
        let has_fixed_fragments = executable.sources.fragment.is_empty();
        for &(capability, _) in &self.context.settings.enabled {
            let (name, applies) = match capability {
                gl::LIGHTING => ("lighting", has_fixed_vertices),
                gl::FOG => ("fog", has_fixed_fragments),
                gl::COLOR_LOGIC_OP => ("a logic operation (glLogicOp)", true),
                gl::POINT_SMOOTH => ("round points (GL_POINT_SMOOTH)", may_be(Shape::Points)),
                gl::LINE_STIPPLE => ("stippled lines", may_be(Shape::Lines)),
                gl::POLYGON_STIPPLE => ("stippled polygons", may_be(Shape::Polygons)),
                gl::VERTEX_PROGRAM_ARB | gl::FRAGMENT_PROGRAM_ARB => {
                    ("a program in assembly", true)
                }
                gl::STENCIL_TEST_TWO_SIDE_EXT | gl::DEPTH_BOUNDS_TEST_EXT => {
                    ("an extension of the stencil or depth test", true)
                }
                _ => continue,
            };
            if applies {
                return Err(name.into());
            }
        }
        Ok(())
    }

    /// How a colour is encoded on its way into an image, and which channels it changes.
    pub(crate) fn output_to(&self, image: &Image) -> (Encoding, [bool; 4]) {
        let encoding = match image.format.encoding {
            Encoding::Srgb if !self.context.converts_srgb() => Encoding::Bytes,
            other => other,
        };
        let (own, asked) = (image.format.channels.mask(), self.context.settings.color.mask);
        (encoding, std::array::from_fn(|channel| own[channel] && asked[channel]))
    }

    /// We draw one sample of each pixel. Each way of antialiasing becomes a fact, so that a golden
    /// still fails when one comes or goes.
    pub(super) fn guard_antialiasing(&mut self, topology: Topology, targets: &Targets) -> Result {
        let settings = &self.context.settings;
        let samples = targets.images().map(|image| image.samples).max().unwrap_or(0);
        let is_multisampled = samples > 1 && settings.is_on(gl::MULTISAMPLE);
        let is_smooth =
            |capability, shape| Shape::of(topology) == shape && settings.is_on(capability);
        let ways = [
            is_multisampled.then(|| format!("{samples} samples")),
            (is_multisampled && settings.is_on(gl::SAMPLE_ALPHA_TO_COVERAGE))
                .then(|| "alpha to coverage".into()),
            is_smooth(gl::LINE_SMOOTH, Shape::Lines).then(|| "smooth lines".into()),
            is_smooth(gl::POLYGON_SMOOTH, Shape::Polygons).then(|| "smooth polygons".into()),
        ];
        let known = self.antialiasing.len();
        self.antialiasing.extend(ways.into_iter().flatten());
        if self.antialiasing.len() == known {
            return Ok(());
        }
        let value = Vec::from_iter(self.antialiasing.iter().map(String::as_str)).join(", ").into();
        self.canvas.push(Line::Fact { name: "antialiasing".into(), value })
    }
}

/// A blend with no constant unless a factor reads it.
fn plain_blend(blend: Blend) -> Blend {
    use Factor::{ConstantAlpha, ConstantColor, OneMinusConstantAlpha, OneMinusConstantColor};
    let reads_constant =
        [blend.color.0, blend.color.2, blend.alpha.0, blend.alpha.2].iter().any(|it| {
            matches!(
                it,
                ConstantColor | OneMinusConstantColor | ConstantAlpha | OneMinusConstantAlpha
            )
        });
    if reads_constant { blend } else { Blend { constant: [0.0; 4], ..blend } }
}
