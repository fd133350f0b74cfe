//! Writing a figure as lines: a plain quad where that gives its pixels, and else a mesh.

use std::borrow::Cow;

use glam::{DAffine2, DVec2, IVec2, UVec2};
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_gl::Names;
use laige_raster::{Binding, Call, Filter, Pipeline, Sampler, Step, Wrap};
use laige_recording::line::{Key, Line, MeshLine, QuadLine, Unsupported, snapped};
use laige_vector::PlacedMask;

use crate::Result;
use crate::composite::Mode;
use crate::figure::{Figure, Gradient, GradientKind, ImageInk, Ink, Shape, corners, rectangle};
use crate::programs::{Paint, Programs, Recipe};
use crate::source::{Snapshot, Source};
use crate::stage::{LAYER, PATH, Stage};

/// How far a quad with soft edges is widened, in pixels. Just under a half reaches every pixel that it
/// covers, and still rounds to the same texels in an explanation.
const SOFT_MARGIN: f64 = 0.47;

pub(crate) struct Painter {
    pub(crate) stage: Stage,
    programs: Programs,
}

/// A texture to draw on, or with no key the screen.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) key: Option<Key>,
    pub(crate) size: [u32; 2],
    /// Its alpha then stays 255.
    pub(crate) is_opaque: bool,
}

/// The pixels that a draw may touch.
#[derive(Clone)]
pub(crate) struct Clip {
    /// The least and the greatest corner. It lies within the target, and within each mask.
    pub(crate) window: [IVec2; 2],
    pub(crate) masks: Vec<PlacedMask>,
}

/// A shape as a quad, with the texture that says how much of it is covered.
struct Coverage {
    quad: DAffine2,
    mask: Option<Key>,
}

impl Clip {
    pub(crate) fn of_size(size: [u32; 2]) -> Self {
        Self { window: [IVec2::ZERO, UVec2::from(size).as_ivec2()], masks: Vec::new() }
    }

    /// Its pixels that a box touches, if there are any.
    pub(crate) fn within(&self, [min, max]: [DVec2; 2]) -> Option<TexelRect> {
        let (min, max) =
            (min.floor().as_ivec2().max(self.window[0]), max.ceil().as_ivec2().min(self.window[1]));
        max.cmpgt(min).all().then(|| {
            let [[x, y], [width, height]] = [min, max - min].map(|it| it.as_uvec2().to_array());
            TexelRect { x, y, width, height }
        })
    }

    pub(crate) fn scissor(&self, target: &Target) -> Option<TexelRect> {
        self.within(self.window.map(|it| it.as_dvec2())).filter(|it| it.size() != target.size)
    }
}

fn quad_of([min, max]: [IVec2; 2]) -> DAffine2 {
    rectangle(min.as_dvec2(), (max - min).as_dvec2())
}

fn quad_of_mask(mask: &PlacedMask) -> DAffine2 {
    rectangle(mask.corner.as_dvec2(), mask.surface.size.map(f64::from).into())
}

/// A quad of one colour.
pub(crate) fn fill(quad: DAffine2, tint: Color, blend: Blend) -> QuadLine {
    let corners = snapped([quad.translation, quad.matrix2.x_axis, quad.matrix2.y_axis]);
    let (texture, src, flip, id) = Default::default();
    QuadLine { texture, src, corners, flip, tint, blend, is_premultiplied: false, id }
}

impl Painter {
    pub(crate) fn new(names: Box<dyn Names>, keeps_history: bool) -> Self {
        Self { stage: Stage::new(names, keeps_history), programs: Programs::default() }
    }

    pub(crate) fn draw(
        &mut self,
        target: &Target,
        clip: &Clip,
        mode: Mode,
        figure: &Figure,
    ) -> Result {
        if clip.window[1].cmple(clip.window[0]).any() {
            return Ok(());
        }
        if !mode.is_unbounded() {
            return self.draw_bounded(target, clip, mode, figure);
        }
        // The figure is first drawn by itself, so that the mode also meets the clear pixels around it.
        self.stage.define_target(&LAYER, target.size)?;
        let (layer, whole) = (
            Target { key: Some(LAYER), size: target.size, is_opaque: false },
            Clip::of_size(target.size),
        );
        self.draw_bounded(&layer, &whole, Mode::OVER, figure)?;
        let drawn = Snapshot::plain(LAYER, target.size);
        self.draw_bounded(
            target,
            clip,
            mode,
            &Figure::of_source(Source::Canvas(drawn.into()), quad_of(whole.window)),
        )
    }

    fn draw_bounded(
        &mut self,
        target: &Target,
        clip: &Clip,
        mode: Mode,
        figure: &Figure,
    ) -> Result {
        let Some(coverage) = self.coverage(&figure.shape, clip)? else { return Ok(()) };
        let is_plain = mode == Mode::OVER && clip.masks.is_empty();
        let quad = if is_plain { self.quad(target, &coverage, figure)? } else { None };
        let line = match quad {
            Some(quad) => Line::Quad(quad),
            None => self.mesh(target, clip, mode, &coverage, figure)?,
        };
        self.stage.machine.aim(target.key.clone(), clip.scissor(target))?;
        self.stage.push(line)?;
        let Ink::Image(image) = &figure.ink else { return Ok(()) };
        let Some(unsupported) = image.source.unsupported() else { return Ok(()) };
        let inputs = unsupported.inputs.as_deref().unwrap_or_default();
        let inputs = format!("{inputs} {} {} {}", coverage.quad, image.to_source, figure.tint);
        self.stage.push(Line::Unsupported(Unsupported {
            inputs: Some(inputs.into()),
            ..unsupported.clone()
        }))
    }

    /// There is none if the shape touches no pixel of the clip.
    fn coverage(&mut self, shape: &Shape, clip: &Clip) -> Result<Option<Coverage>> {
        let (polygons, is_even_odd, blur, text) = match shape {
            &Shape::Quad(quad) => {
                let pixels = shape.bounds().and_then(|bounds| clip.within(bounds));
                let shows = pixels.is_some() && quad.matrix2.determinant() != 0.0;
                return Ok(shows.then_some(Coverage { quad, mask: None }));
            }
            Shape::Path { polygons, is_even_odd, blur, text } => {
                (polygons, *is_even_odd, *blur, text)
            }
        };
        if let (Some([min, max]), 0, None) = (polygons.whole_pixels(), blur, text) {
            // Cutting a far corner changes no pixel, and keeps the quad within the format's limits.
            let [min, max] =
                [min, max].map(|it| it.clamp(IVec2::splat(-1 << 18), IVec2::splat(1 << 18)));
            return self.coverage(&Shape::Quad(quad_of([min, max])), clip);
        }
        let Some(mask) = polygons.mask(clip.window, is_even_odd, blur) else { return Ok(None) };
        let quad = quad_of_mask(&mask);
        let key = match text {
            Some(text) => self.stage.recent(text, mask.surface)?,
            None => self.stage.define(&PATH, Some("path".into()), mask.surface).map(|()| PATH)?,
        };
        Ok(Some(Coverage { quad, mask: Some(key) }))
    }

    /// The quad that draws a figure over the target, if one can.
    fn quad(
        &mut self,
        target: &Target,
        coverage: &Coverage,
        figure: &Figure,
    ) -> Result<Option<QuadLine>> {
        let quad = fill(coverage.quad, figure.tint, Blend::Alpha);
        if quad.corners.passed_limit().is_some() {
            return Ok(None);
        }
        let (source, src) = match (&figure.ink, &coverage.mask) {
            (Ink::White, mask) => {
                return Ok(Some(QuadLine {
                    texture: mask.clone(),
                    is_premultiplied: mask.is_some(),
                    ..quad
                }));
            }
            (Ink::Image(image @ ImageInk { source, src: Some(src), .. }), None)
                if !is_filtered(image) && !image.has_soft_edges && !source.is_webgl() =>
            {
                (source, *src)
            }
            _ => return Ok(None),
        };
        let (key, is_premultiplied) = source.key(&mut self.stage, false)?;
        let is_other = target.key.as_ref() != Some(&key);
        Ok(is_other.then_some(QuadLine {
            texture: Some(key),
            src: Some(src),
            is_premultiplied,
            ..quad
        }))
    }

    fn mesh(
        &mut self,
        target: &Target,
        clip: &Clip,
        mode: Mode,
        coverage: &Coverage,
        figure: &Figure,
    ) -> Result<Line> {
        let mut masks = Vec::from_iter(coverage.mask.clone().map(|key| (key, coverage.quad)));
        for mask in &clip.masks {
            masks.push((
                self.stage.recent(&"clip".into(), mask.surface.clone())?,
                quad_of_mask(mask),
            ));
        }
        let (mut textures, mut to_uv) = (Vec::new(), DAffine2::ZERO);
        let paint = match &figure.ink {
            Ink::White => Paint::White,
            Ink::Image(image) => {
                let (key, is_premultiplied) = image.source.key(&mut self.stage, true)?;
                textures.push(("image".into(), Binding::of(key, sampler(image))));
                to_uv = to_unit_square(&image.source) * image.to_source;
                Paint::Image { is_premultiplied }
            }
            Ink::Gradient(Gradient { kind, stops }, transform) => {
                to_uv = *transform;
                match kind {
                    GradientKind::Linear => Paint::Linear(stops.len()),
                    GradientKind::Radial(_) => Paint::Radial(stops.len()),
                    GradientKind::Conic => Paint::Conic(stops.len()),
                }
            }
        };
        let (blend, factors) = match mode {
            Mode::Blend(expression) => (Some(expression), None),
            Mode::Factors(source, below) => {
                (None, Some(laige_raster::Blend::adding(source, below)))
            }
        };
        let has_soft_edges = matches!(&figure.ink, Ink::Image(image) if image.has_soft_edges);
        let recipe = Recipe {
            paint,
            has_soft_edges,
            masks: masks.len(),
            has_hard_masks: mode.is_unbounded(),
            blend,
        };
        let pipeline = Pipeline {
            blend: factors,
            color_mask: [true, true, true, !target.is_opaque],
            ..Pipeline::of_size(target.size)
        };
        let (matrix, margin) =
            (coverage.quad.matrix2, if has_soft_edges { SOFT_MARGIN } else { 0.0 });
        let extent =
            matrix.determinant().abs() / DVec2::new(matrix.y_axis.length(), matrix.x_axis.length());
        let widened = rectangle(-margin / extent, 1.0 + 2.0 * margin / extent);
        let drawn = coverage.quad * widened;
        let call = self.programs.call(recipe, pipeline);
        set_quad(call, drawn, to_uv, figure.tint);
        set_places(call, "inset", DAffine2::from_scale(extent) * widened);
        call.set_floats("extent", 2, &extent.as_vec2().to_array(), Step::Constant);
        for (index, (key, quad)) in masks.into_iter().enumerate() {
            set_places(call, &format!("place{index}"), quad.inverse() * drawn);
            textures.push((format!("mask{index}").into(), Binding::of(key, Sampler::default())));
        }
        if let Ink::Gradient(gradient, _) = &figure.ink {
            set_gradient(call, gradient);
        }
        textures.extend(
            target.key.clone().map(|key| ("canvas".into(), Binding::of(key, Sampler::default()))),
        );
        Ok(mesh_line(call, &textures))
    }

    /// A texture of its own with a canvas's pixels.
    pub(crate) fn copy(&mut self, canvas: &Snapshot) -> Result<Snapshot> {
        let key = self.stage.new_key();
        self.stage.define_target(&key, canvas.size)?;
        self.upload(key.clone(), TexelRect::of_size(canvas.size), canvas, false, true)?;
        Ok(Snapshot { key, ..canvas.clone() })
    }

    /// Replaces a rectangle of a texture by a canvas's pixels, as WebGL uploads them.
    pub(crate) fn upload(
        &mut self,
        to: Key,
        rect: TexelRect,
        canvas: &Snapshot,
        flips: bool,
        premultiplies: bool,
    ) -> Result {
        let [x, y, width, height] = rect.to_array().map(f64::from);
        let quad = rectangle(DVec2::new(x, y), DVec2::new(width, height));
        self.stage.machine.aim(Some(to), None)?;
        if premultiplies {
            let (texture, flip) = (Some(canvas.key.clone()), Flip { y: flips, ..Flip::default() });
            return self.stage.push(Line::Quad(QuadLine {
                texture,
                flip,
                ..fill(quad, Color::WHITE, Blend::Replace)
            }));
        }
        let recipe = Recipe {
            paint: Paint::Unmultiplied,
            has_soft_edges: false,
            masks: 0,
            has_hard_masks: false,
            blend: None,
        };
        let pipeline = Pipeline::of_size([rect.x + rect.width, rect.y + rect.height]);
        let turn = if flips { UPSIDE_DOWN } else { DAffine2::IDENTITY };
        let call = self.programs.call(recipe, pipeline);
        set_quad(call, quad, turn * quad.inverse(), Color::WHITE);
        self.stage.push(mesh_line(
            call,
            &[("image".into(), Binding::of(canvas.key.clone(), Sampler::default()))],
        ))
    }
}

/// It turns the unit square over.
const UPSIDE_DOWN: DAffine2 = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y);

/// From a source's pixels to its texture's coordinates.
fn to_unit_square(source: &Source) -> DAffine2 {
    let scale = DAffine2::from_scale(DVec2::from(source.size().map(f64::from)).recip());
    if source.is_webgl() { UPSIDE_DOWN * scale } else { scale }
}

/// Smoothing changes nothing where each pixel has just one texel.
fn is_filtered(image: &ImageInk) -> bool {
    let numbers = image.to_source.to_cols_array();
    let is_whole = numbers.iter().all(|number| (number - number.round()).abs() < 1e-6);
    let steps: f64 = numbers[..4].iter().map(|number| number.abs().round()).sum();
    image.is_smooth && !(is_whole && steps == 2.0)
}

fn sampler(image: &ImageInk) -> Sampler {
    let filter = if is_filtered(image) { Filter::Linear } else { Filter::Nearest };
    let wrap = |axis: usize| match image.repeats {
        Some(repeats) if repeats[axis] => Wrap::Repeat,
        Some(_) => Wrap::ClampToBorder,
        None => Wrap::ClampToEdge,
    };
    Sampler {
        mag: filter,
        min: filter,
        wrap: [wrap(0), wrap(1), Wrap::ClampToEdge],
        ..Sampler::default()
    }
}

fn fractions(bytes: [u8; 4]) -> [f32; 4] {
    bytes.map(|byte| f32::from(byte) / 255.0)
}

/// `to_uv` leads from the target's pixels to the coordinates of the paint.
fn set_quad(call: &mut Call, quad: DAffine2, to_uv: DAffine2, tint: Color) {
    set_places(call, "position", quad);
    set_places(call, "uv", to_uv * quad);
    call.set_floats("color", 4, &fractions(tint.premultiplied().0), Step::Constant);
}

/// Sets an attribute to the corners of a quad. Processors differ in their NaNs, so there are none.
fn set_places(call: &mut Call, name: &str, quad: DAffine2) {
    let places =
        corners(quad).map(|it| if it.is_finite() { it.as_vec2().to_array() } else { [0.0; 2] });
    call.set_floats(name, 2, places.as_flattened(), Step::Vertex);
}

fn set_gradient(call: &mut Call, Gradient { kind, stops }: &Gradient) {
    call.set_uniform("offsets", stops.iter().map(|&(offset, _)| (offset as f32).to_bits()));
    call.set_uniform(
        "colors",
        stops.iter().flat_map(|(_, color)| fractions(color.0).map(f32::to_bits)),
    );
    if let GradientKind::Radial(circles) = kind {
        call.set_uniform("circles", circles.map(|number| (number as f32).to_bits()));
    }
}

/// The program takes those of the textures that it reads, by their samplers' names.
fn mesh_line(call: &Call, textures: &[(Cow<'_, str>, Binding<Key>)]) -> Line {
    let named = |name: &str| textures.iter().find(|(own, _)| own == name).map(|(_, it)| it.clone());
    let textures =
        call.program.samplers.iter().map(|it| named(&it.name).unwrap_or_default()).collect();
    Line::Mesh(Box::new(MeshLine {
        call: call.clone(),
        textures,
        depth: None,
        stencil: None,
        id: None,
    }))
}
