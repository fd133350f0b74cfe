//! The texels that a recording's ticks show, also through render targets and earlier ticks.
//!
//! The screen's pixels are *wanted*. Each draw passes the wanted pixels at which it shows on to its
//! source's texels, and the rest goes to what lay under the pass. That ends at the art.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use glam::{IVec2, UVec2};
use laige_core::geometry::{PIXEL, PixelRect};
use laige_core::texture::{TexelRect, Texture};
use laige_frame::Frame;
use laige_frame::mesh::MeshDraw;
use laige_frame::sprites::{Sprite, sprites};
use laige_frame::surface::{Content, Draw, Pass, PlacedQuad, Surface};
use laige_raster::Filter;

use super::sets::rect_of;
use crate::paint::Paint;
use crate::quad::{DrawQuad, PixelBox};
use crate::renderer::Renderer;
use crate::showing::{PixelSet, effect_of};

/// The most bytes of art that are tracked, and of flattened chains that are remembered.
const MAX_ART_BYTES: u64 = 1 << 30;
const MAX_CHAINS: usize = 256;
const MAX_CHAIN_BYTES: u64 = 256 << 20;

/// Texels that a recording has uploaded.
pub struct RecordedArt {
    pub texture: Arc<Texture>,
    /// Those that are not clear, and have not shown.
    pub unseen: PixelSet,
    /// The names of the textures that have held them, and of their regions, with where each lies.
    pub names: HashSet<(TexelRect, Arc<str>)>,
}

pub struct RecordingTracer {
    /// By hash.
    pub art: HashMap<u64, RecordedArt>,
    art_bytes: u64,
    renderer: Renderer,
    /// The wanted pixels that are still to be passed on, by each surface's depth and hash.
    waiting: BTreeMap<(u32, u64), (Arc<Surface>, PixelSet)>,
    /// The pixels of each drawn surface that were passed on already, in this tick and in the last.
    traced: [HashMap<u64, PixelSet>; 2],
    /// Long chains of passes, the newest last. The recording replaces those by their texels.
    chains: VecDeque<Arc<Surface>>,
}

/// A quad of a pass, or a sprite of one of its meshes.
struct Step {
    quad: PlacedQuad,
    pixels: PixelBox,
    may_hide: bool,
    /// Whether it shows texels besides the nearest one of each pixel.
    is_filtered: bool,
    /// The surfaces that it reads at places that are not known.
    reads_whole: Vec<Arc<Surface>>,
}

impl Default for RecordingTracer {
    fn default() -> Self {
        let (art, art_bytes, waiting, traced, chains) = Default::default();
        Self { art, art_bytes, renderer: Renderer::cpu(), waiting, traced, chains }
    }
}

impl RecordingTracer {
    /// Adds the next tick. `flattened` is what its cursor gives.
    pub fn trace(&mut self, frame: &Frame, flattened: &[Arc<Surface>]) {
        self.renderer.compositor.begin_tick();
        self.traced = [HashMap::new(), std::mem::take(&mut self.traced[0])];
        self.remember(flattened);

        let screen = all_of(frame.view.size);
        self.trace_pass(frame.hash().unwrap_or_default(), frame.pass(), screen);
        while let Some((_, (surface, wanted))) = self.waiting.pop_last() {
            if let Some(pass) = surface.pass() {
                self.trace_pass(surface.hash, pass, wanted);
            } else if let Some(art) = self.art.get_mut(&surface.hash) {
                art.unseen.subtract(&wanted);
            }
        }
    }

    fn remember(&mut self, flattened: &[Arc<Surface>]) {
        self.chains.extend(flattened.iter().cloned());
        while self.chains.len() > MAX_CHAINS
            || self.chains.iter().map(|chain| chain.bytes()).sum::<u64>() > MAX_CHAIN_BYTES
        {
            self.chains.pop_front();
        }
    }

    /// The chain that a surface was flattened from, or else the surface itself.
    fn origin(&self, surface: &Arc<Surface>) -> Arc<Surface> {
        let is_flattened = surface.pass().is_none() && !self.art.contains_key(&surface.hash);
        let chain = self.chains.iter().find(|chain| is_flattened && chain.hash == surface.hash);
        chain.unwrap_or(surface).clone()
    }

    /// Whether a rectangle of a surface may lead to art that is still unseen. Art is tracked from the
    /// first time that this is asked of it.
    fn may_be_new(&mut self, surface: &Arc<Surface>, rect: TexelRect) -> bool {
        let origin = self.origin(surface);
        let Content::Texels(texture) = &origin.content else { return origin.pass().is_some() };
        if !self.art.contains_key(&origin.hash) && self.art_bytes < MAX_ART_BYTES {
            self.art_bytes += origin.bytes();
            let (unseen, names) = (PixelSet::of_visible(texture), HashSet::new());
            self.art.insert(origin.hash, RecordedArt { texture: texture.clone(), unseen, names });
        }
        self.art.get(&origin.hash).is_some_and(|art| art.unseen.has_any_in(rect))
    }

    /// The wanted pixels of a surface, to add to.
    fn wanted_of(&mut self, surface: &Arc<Surface>) -> &mut PixelSet {
        let origin = self.origin(surface);
        let entry = self.waiting.entry((origin.depth, origin.hash));
        &mut entry.or_insert_with(|| (origin, PixelSet::empty(surface.size))).1
    }

    /// Names the art at the bottom of a surface.
    fn name(&mut self, surface: &Surface, rect: TexelRect, name: &Arc<str>) {
        if let Some(art) = self.art.get_mut(&surface.bottom().hash) {
            art.names.insert((rect, name.clone()));
        }
    }

    fn trace_pass(&mut self, hash: u64, pass: &Pass, mut open: PixelSet) {
        let [now, before] = &mut self.traced;
        let earlier = || before.remove(&hash).unwrap_or_else(|| PixelSet::empty(pass.base.size));
        let traced = now.entry(hash).or_insert_with(earlier);
        open.subtract(traced);
        traced.add(&open);
        if open.is_empty() {
            return;
        }

        let steps = steps_of(pass);
        let is_base_new = self.may_be_new(&pass.base, TexelRect::of_size(pass.base.size));
        let mut under_new = PixelSet::empty(pass.base.size);
        let mut is_new = Vec::new();
        for Step { quad, pixels, reads_whole, .. } in &steps {
            let mut has_new = self.may_be_new(&quad.source, quad.src);
            for surface in reads_whole {
                has_new |= self.may_be_new(surface, TexelRect::of_size(surface.size));
            }
            if has_new {
                under_new.fill(rect_of(*pixels));
            }
            is_new.push(has_new);
        }
        if !is_base_new {
            open.intersect(&under_new);
        }

        // What lies behind the hindmost step that may show something new need not be looked at.
        let first = if is_base_new { 0 } else { is_new.iter().take_while(|&&it| !it).count() };
        for (step, is_new) in steps.iter().zip(is_new).skip(first).rev() {
            if (is_new || step.may_hide) && open.has_any_in(rect_of(step.pixels)) {
                self.trace_step(step, is_new, &mut open);
            }
        }
        if is_base_new {
            self.wanted_of(&pass.base).add(&open);
        }
        self.name_sources(pass);
    }

    fn name_sources(&mut self, pass: &Pass) {
        for quad in pass.quads() {
            self.name(&quad.source, TexelRect::of_size(quad.source.size), &quad.name);
        }
        let bindings = pass.draws.iter().filter_map(Draw::as_mesh).flat_map(|it| &it.mesh.textures);
        let mut named = HashSet::new();
        for image in bindings.flat_map(|binding| binding.images()) {
            if named.insert((image.surface.hash, Arc::as_ptr(&image.regions))) {
                self.name(&image.surface, TexelRect::of_size(image.surface.size), &image.name);
                image
                    .regions
                    .iter()
                    .for_each(|(rect, name)| self.name(&image.surface, *rect, name));
            }
        }
    }

    fn trace_step(&mut self, step: &Step, is_new: bool, open: &mut PixelSet) {
        let Step { quad, pixels, may_hide, is_filtered, reads_whole } = step;
        // Reading a target's alpha means drawing it, which a blend that ignores alpha is spared. Texels
        // that a golden lacks count as translucent: they show, and hide nothing.
        let reads_alpha = effect_of(quad.blend, 0) != effect_of(quad.blend, 255);
        let texture = if reads_alpha { self.renderer.texels(&quad.source).ok() } else { None };
        let (paint, tint) = (Paint::of_draw(quad, 0), quad.tint.premultiplied());
        let mut wanted = if is_new { Some(self.wanted_of(&quad.source)) } else { None };
        let corner = UVec2::new(quad.src.x, quad.src.y);
        let [mut min, mut max] = [UVec2::MAX, UVec2::ZERO];
        let shown = open.draw_quad(quad.corners, *pixels, &paint, |texel| {
            let color = texture.as_ref().map(|it| it.texel(quad.src, texel).tinted(tint));
            let (shows, hides) = effect_of(paint.blend, color.map_or(1, |color| color.0[3]));
            if let (Some(wanted), true) = (&mut wanted, shows) {
                let at = corner + UVec2::from(texel);
                wanted.set(at.into(), true);
                (min, max) = (min.min(at), max.max(at));
            }
            (shows, hides && *may_hide)
        });

        if let (Some(wanted), true) = (wanted, shown > 0 && *is_filtered) {
            // Each pixel stands for the texels up to the next one's.
            let pixels = UVec2::new(pixels.columns().len() as u32, pixels.rows().len() as u32);
            let reach = UVec2::from(quad.src.size()) / pixels + 1;
            let min = min.saturating_sub(reach).max(corner);
            let [width, height] =
                ((max + reach + 1).min(corner + UVec2::from(quad.src.size())) - min).into();
            wanted.fill(TexelRect { x: min.x, y: min.y, width, height });
        }
        for surface in reads_whole.iter().filter(|_| is_new) {
            self.wanted_of(surface).fill(TexelRect::of_size(surface.size));
        }
    }
}

fn all_of(size: [u32; 2]) -> PixelSet {
    let mut set = PixelSet::empty(size);
    set.fill(TexelRect::of_size(size));
    set
}

/// The steps of a pass that can touch a pixel, in order.
fn steps_of(pass: &Pass) -> Vec<Step> {
    let extent = PixelRect::of_size(pass.base.size).size.as_i64vec2() * PIXEL;
    let step = |quad: PlacedQuad| {
        let clip = quad.pixels().filter(|_| quad.corners.passed_limit().is_none())?;
        let pixels = DrawQuad::new(quad.corners, 0, extent)?.pixels.clipped(clip)?;
        Some(Step { quad, pixels, may_hide: true, is_filtered: false, reads_whole: Vec::new() })
    };
    let mut steps = Vec::new();
    for draw in &pass.draws {
        match draw {
            Draw::Quad(quad) => steps.extend(step(quad.clone())),
            Draw::Mesh(draw) if draw.output.is_none() => {
                for sprite in sprites(&draw.mesh, false) {
                    steps.extend(
                        step(sprite.quad.clone()).map(|step| through_shader(step, draw, &sprite)),
                    );
                }
            }
            _ => {}
        }
    }
    steps
}

/// A shader is not run. Its sprite is taken to show the texture under its coordinates.
fn through_shader(mut step: Step, draw: &MeshDraw, sprite: &Sprite<'_>) -> Step {
    let is_sprite = sprite.shape.outline == 0;
    let mut has_source = false;
    for read in &sprite.shape.reads {
        let Some(binding) = draw.mesh.textures.get(read.sampler as usize) else { continue };
        let Some(image) = binding.images().next() else { continue };
        let is_source = Arc::ptr_eq(&image.surface, &step.quad.source);
        if is_source && binding.sampler.encoding.stride() == 1 && !wraps(sprite, image.surface.size)
        {
            step.is_filtered |= !is_sprite || has_source || binding.sampler.min == Filter::Linear;
            has_source = true;
        } else if image.surface.size != [1, 1] {
            step.reads_whole.push(image.surface.clone());
        }
    }
    step.may_hide = is_sprite
        && !draw.is_masked()
        && step.reads_whole.is_empty()
        && draw.mesh.call.pipeline.blend.is_some();
    step
}

/// Whether a sprite's coordinates reach more than a texel past its texture.
fn wraps(sprite: &Sprite<'_>, size: [u32; 2]) -> bool {
    let [start, across, along] = sprite.coordinates;
    let end = UVec2::from(size).as_ivec2() * 16 + 16;
    let corners = [IVec2::ZERO, across, along].map(|edge| start.saturating_add(edge));
    corners.iter().any(|corner| corner.min_element() < -16 || corner.cmpgt(end).any())
}
