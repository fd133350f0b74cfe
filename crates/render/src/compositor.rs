//! Drawing a pass: first the render targets that it reads, then its own draws.
//!
//! What was drawn is kept by its hash for as long as each tick uses it. So a target that does not
//! change is drawn once, and a screen that is never cleared costs only each tick's own draws.

use std::sync::Arc;

use foldhash::HashMap;
use laige_core::color::{Color, Premultiplied};
use laige_core::error::{Error, Problem, Result};
use laige_core::geometry::PixelRect;
use laige_core::texture::Texture;
use laige_engine::Blend;
use laige_frame::mesh::MeshDraw;
use laige_frame::surface::{Content, Draw, DrawKind, PlacedQuad, Surface};
use laige_frame::{Frame, MAX_AREA};
use laige_raster::{Job, Rasteriser};

use crate::bins::Bins;
use crate::blits;
use crate::device::Device;
use crate::draw_list::{DrawList, Output};
use crate::meshes::{self, Targets};
use crate::whole_copy::{copy_rows, is_whole_copy};

/// The most bytes of paths' masks that are held at once. A thin line across the screen has a large one.
const MAX_MASK_BYTES: u64 = 64 << 20;

/// A larger mask is not kept for the next tick.
const MAX_KEPT_MASK_BYTES: u64 = 64 << 10;

/// A new texture takes a pass over its memory to clear, so a few large ones are used again.
const MAX_SPARES: usize = 8;
const MIN_SPARE_TEXELS: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Compositor {
    pub(crate) list: DrawList,
    /// The texels that this tick has used, and those of the tick before, by their surface's hash.
    used: HashMap<u64, Arc<Texture>>,
    earlier: HashMap<u64, Arc<Texture>>,
    /// Textures that are no longer needed, whose memory this tick may use.
    spare: Vec<Texture>,
    rasteriser: Option<Rasteriser>,
}

/// Draws, and what lies below the first.
struct Chain<'a> {
    size: [u32; 2],
    start: Start,
    draws: Vec<&'a Draw>,
}

enum Start {
    Color(Color),
    Texels(Arc<Texture>),
}

impl Compositor {
    /// Draws a part of a frame's picture, and checks the limits on what is in that part. With the
    /// `bins` of what `pixels` hold, it may leave those that have not changed.
    pub(crate) fn picture(
        &mut self,
        device: &mut Device,
        frame: &Frame,
        part: PixelRect,
        pixels: &mut [u32],
        bins: Option<&mut Bins>,
    ) -> Result<()> {
        self.begin_tick();
        let (pass, is_opaque) = (frame.pass(), frame.view.background.0[3] == 255);
        let output = if is_opaque { Output::Opaque } else { Output::Straight };
        if let (Some(hash), None) = (frame.hash(), pass.clear_color()) {
            bins.into_iter().for_each(|bins| *bins = Bins::default());
            // The next tick is likely to start from this one, so its texels are kept.
            pixels.copy_from_slice(self.drawn(device, hash, &pass.base, &pass.draws)?.texels());
            output.convert(pixels);
            return Ok(());
        }
        let chain = self.chain(device, &pass.base, &pass.draws)?;
        if let [Draw::Quad(quad)] = chain.draws[..]
            && is_opaque
            && part == PixelRect::of_size(chain.size)
            && is_whole_copy(quad, chain.size)
        {
            bins.into_iter().for_each(|bins| *bins = Bins::default());
            let source = self.texels(device, &quad.source)?;
            copy_rows(&source, quad.flip.y, pixels);
            return Ok(());
        }
        if self.fill_list(device, chain, part, output)? > MAX_AREA {
            // Going through the quads again, in order, gives the same error on any number of threads.
            frame.check()?;
        }
        if let Some(bins) = bins {
            self.list.unchanged = bins.update(&self.list);
        }
        device.draw(&self.list, pixels)
    }

    /// Forgets the texels that the last tick did not use.
    pub(crate) fn begin_tick(&mut self) {
        let unused = std::mem::replace(&mut self.earlier, std::mem::take(&mut self.used));
        let owned = unused.into_values().filter_map(Arc::into_inner);
        let large = owned.filter(|texture| texture.texels().len() >= MIN_SPARE_TEXELS);
        self.spare = large.take(MAX_SPARES).collect();
    }

    /// A surface's bytes as they stand.
    pub(crate) fn texels(
        &mut self,
        device: &mut Device,
        surface: &Surface,
    ) -> Result<Arc<Texture>> {
        match &surface.content {
            Content::Texels(texture) => Ok(texture.clone()),
            Content::Path(path) if surface.bytes() > MAX_KEPT_MASK_BYTES => {
                path.texels(surface.size).map(Arc::new).map_err(Error::machine)
            }
            _ => self.drawn(device, surface.hash, surface, &[]),
        }
    }

    /// The bytes of `base` after `draws`, which are kept under `hash`.
    fn drawn(
        &mut self,
        device: &mut Device,
        hash: u64,
        base: &Surface,
        draws: &[Draw],
    ) -> Result<Arc<Texture>> {
        if let Some(texture) = self.kept(hash) {
            return Ok(texture);
        }
        let texture = match self.chain(device, base, draws)? {
            Chain { start: Start::Texels(texture), draws, .. } if draws.is_empty() => texture,
            chain => Arc::new(self.stored(device, chain)?),
        };
        Ok(self.used.entry(hash).or_insert(texture).clone())
    }

    /// The bytes of a chain that has no mesh.
    fn stored(&mut self, device: &mut Device, chain: Chain<'_>) -> Result<Texture> {
        let size = chain.size;
        let mut texture = self.any_texture(size)?;
        match (&chain.start, chain.draws.is_empty()) {
            (Start::Color(color), true) => texture.texels_mut().fill(u32::from_le_bytes(color.0)),
            (Start::Texels(old), true) => texture.texels_mut().copy_from_slice(old.texels()),
            _ => {
                self.fill_list(device, chain, PixelRect::of_size(size), Output::Stored)?;
                device.draw(&self.list, texture.texels_mut())?;
            }
        }
        Ok(texture)
    }

    /// A texture whose texels are all to be written.
    fn any_texture(&mut self, size: [u32; 2]) -> Result<Texture> {
        match self.spare.iter().position(|texture| texture.size() == size) {
            Some(index) => Ok(self.spare.swap_remove(index).reused()),
            None => Texture::clear(size).map_err(Error::machine),
        }
    }

    fn kept(&mut self, hash: u64) -> Option<Arc<Texture>> {
        if let Some(texture) = self.earlier.remove(&hash) {
            self.used.insert(hash, texture);
        }
        self.used.get(&hash).cloned()
    }

    /// The texels that a quad blends with: its source's, in the form that its blend takes.
    fn source_of(&mut self, device: &mut Device, quad: &PlacedQuad) -> Result<Arc<Texture>> {
        let stored = self.texels(device, &quad.source)?;
        match quad.blend {
            Blend::Modulate | Blend::Replace => Ok(stored),
            _ if quad.is_premultiplied && matches!(quad.source.content, Content::Path(_)) => {
                Ok(stored)
            }
            _ if quad.is_premultiplied => stored.held_to_alpha().map_err(Error::machine),
            _ => stored.premultiplied().map_err(Error::machine),
        }
    }

    /// Joins `draws` with the passes below them, back to a clear or to texels that are at hand. Up to
    /// the last mesh they are drawn at once, so that only quads are left.
    fn chain<'a>(
        &mut self,
        device: &mut Device,
        mut base: &'a Surface,
        draws: &'a [Draw],
    ) -> Result<Chain<'a>> {
        let mut passes = vec![draws];
        let start = loop {
            match (&base.content, self.kept(base.hash)) {
                (Content::Color(color), _) => break Start::Color(*color),
                (Content::Texels(texture), _) => break Start::Texels(texture.clone()),
                (_, Some(texture)) => break Start::Texels(texture),
                (Content::Path(path), None) => {
                    break Start::Texels(Arc::new(path.texels(base.size).map_err(Error::machine)?));
                }
                (Content::Drawn(pass), None) => {
                    passes.push(&pass.draws);
                    base = &pass.base;
                }
                (Content::Absent, None) => {
                    return Err(Problem::new("a texture's texels are not at hand").into());
                }
            }
        };
        let mut draws = Vec::from_iter(passes.into_iter().rev().flatten());
        draws.retain(|draw| draw.as_quad().is_none_or(|quad| quad.pixels().is_some()));
        let mut chain = Chain { size: base.size, start, draws };
        while let Some(count) = within_mask_limit(&chain.draws) {
            let draws = chain.draws.split_off(count);
            let first = self.without_meshes(device, chain)?;
            let start = Start::Texels(Arc::new(self.stored(device, first)?));
            chain = Chain { size: base.size, start, draws };
        }
        self.without_meshes(device, chain)
    }

    /// Draws a chain as far as its last mesh.
    fn without_meshes<'a>(&mut self, device: &mut Device, chain: Chain<'a>) -> Result<Chain<'a>> {
        let Chain { size, start, mut draws } = chain;
        let is_mesh = |draw: &&Draw| draw.as_mesh().is_some();
        let (Some(first), Some(last)) =
            (draws.iter().position(is_mesh), draws.iter().rposition(is_mesh))
        else {
            return Ok(Chain { size, start, draws });
        };
        let (own, fill) = match (start, first) {
            (Start::Color(color), 0) => {
                (self.any_texture(size)?, Some(u32::from_le_bytes(color.0)))
            }
            (start, _) => {
                (self.stored(device, Chain { size, start, draws: draws[..first].to_vec() })?, None)
            }
        };
        let mut targets = Targets { own, fill, attachments: [None, None] };
        // Meshes are drawn together for as long as they use the same buffers.
        let go_together = |a: &&Draw, b: &&Draw| match (a.as_mesh(), b.as_mesh()) {
            (Some(a), Some(b)) => {
                a.output == b.output && b.attachments.iter().all(|it| it.loaded().is_none())
            }
            (a, b) => a.is_none() && b.is_none(),
        };
        for run in draws[first..=last].chunk_by(go_together) {
            let Some(head) = run[0].as_mesh() else {
                self.draw_in_place(device, run, &mut targets.own)?;
                continue;
            };
            for (attachment, image) in head.attachments.iter().zip(&mut targets.attachments) {
                if let Some(surface) = attachment.loaded() {
                    let start = match surface.content {
                        Content::Color(color) => Start::Color(color),
                        _ => Start::Texels(self.texels(device, surface)?),
                    };
                    *image =
                        Some(self.stored(
                            device,
                            Chain { size: surface.size, start, draws: Vec::new() },
                        )?);
                }
            }
            let jobs =
                run.iter().filter_map(|draw| draw.as_mesh()).map(|draw| self.job(device, draw));
            let jobs = jobs.collect::<Result<Vec<_>>>()?;
            targets.draw(self.rasteriser(), &jobs, head.output)?;
        }
        Ok(Chain {
            size,
            start: Start::Texels(Arc::new(targets.own)),
            draws: draws.split_off(last + 1),
        })
    }

    /// Draws what lies between two meshes. A 2D canvas goes from one kind to the other thousands of times,
    /// so only the pixels that quads may touch are copied out and back.
    fn draw_in_place(
        &mut self,
        device: &mut Device,
        draws: &[&Draw],
        target: &mut Texture,
    ) -> Result<()> {
        let size = target.size();
        let quads = Option::<Vec<_>>::from_iter(
            draws.iter().map(|draw| draw.as_quad().filter(|it| !it.blend.is_blit())),
        );
        let bounds = quads
            .and_then(|quads| quads.iter().filter_map(|it| it.pixels()).reduce(PixelRect::union));
        let Some(part) = bounds else {
            let old = std::mem::replace(target, Texture::clear([1, 1]).map_err(Error::machine)?);
            let chain = Chain { size, start: Start::Texels(Arc::new(old)), draws: draws.to_vec() };
            *target = self.stored(device, chain)?;
            return Ok(());
        };
        let width = part.size.x as usize;
        let starts = (part.corner.y..part.end().y)
            .map(|y| y as usize * size[0] as usize + part.corner.x as usize);
        let mut before = Texture::clear(part.size.into()).map_err(Error::machine)?;
        for (row, start) in before.texels_mut().chunks_mut(width).zip(starts.clone()) {
            row.copy_from_slice(&target.texels()[start..][..width]);
        }
        let (copy, mut after) =
            (copy_of(Arc::new(before), part.corner.into()), vec![0; part.area() as usize]);
        let draws = Vec::from_iter([&copy].into_iter().chain(draws.iter().copied()));
        self.fill_list(
            device,
            Chain { size, start: Start::Color(Color([0; 4])), draws },
            part,
            Output::Stored,
        )?;
        device.draw(&self.list, &mut after)?;
        for (row, start) in after.chunks(width).zip(starts) {
            target.texels_mut()[start..][..width].copy_from_slice(row);
        }
        Ok(())
    }

    pub(crate) fn rasteriser(&mut self) -> &Rasteriser {
        self.rasteriser.get_or_insert_with(|| Rasteriser::new(crate::cpu::chosen_level()))
    }

    /// A mesh with the texels of its textures.
    pub(crate) fn job<'a>(&mut self, device: &mut Device, draw: &'a MeshDraw) -> Result<Job<'a>> {
        let textures = draw
            .mesh
            .textures
            .iter()
            .map(|it| it.try_map(|image| self.texels(device, &image.surface)));
        Ok(meshes::job(draw, textures.collect::<Result<_>>()?))
    }

    /// Draws a chain that has no mesh at once, if it has a blitter's blend, which no device draws.
    fn blitted<'a>(&mut self, device: &mut Device, mut chain: Chain<'a>) -> Result<Chain<'a>> {
        let is_blit = |draw: &&Draw| draw.as_quad().is_some_and(|quad| quad.blend.is_blit());
        let Some(first) = chain.draws.iter().position(is_blit) else { return Ok(chain) };
        let (size, rest) = (chain.size, chain.draws.split_off(first));
        let mut target = self.stored(device, chain)?;
        let quads = Vec::from_iter(rest.iter().filter_map(|draw| draw.as_quad()));
        let sources = quads.iter().map(|quad| self.texels(device, &quad.source));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        blits::draw(
            &mut target,
            &Vec::from_iter(quads.into_iter().zip(sources.iter().map(Arc::as_ref))),
        );
        Ok(Chain { size, start: Start::Texels(Arc::new(target)), draws: Vec::new() })
    }

    /// Makes the list of a chain that has no mesh. It gives the area that [`DrawList::fill`] does.
    fn fill_list(
        &mut self,
        device: &mut Device,
        chain: Chain<'_>,
        part: PixelRect,
        output: Output,
    ) -> Result<u64> {
        let chain = self.blitted(device, chain)?;
        let (background, copy) = match chain.start {
            Start::Color(color) => (color, None),
            Start::Texels(texture) => (Color([0; 4]), Some(copy_of(texture, [0; 2]))),
        };
        let draws = Vec::from_iter(copy.iter().chain(chain.draws));
        let quads = draws.iter().filter_map(|draw| draw.as_quad());
        let sources = quads.map(|quad| self.source_of(device, quad)).collect::<Result<_>>()?;
        Ok(self.list.fill(part, Premultiplied(background.0), &draws, sources, output))
    }
}

/// The draw that puts earlier pixels back.
fn copy_of(texture: Arc<Texture>, corner: [u32; 2]) -> Draw {
    let source = Surface::with_hash(texture.size(), 0, Some(texture));
    Draw::Quad(PlacedQuad::copy(DrawKind::Earlier, Arc::default(), source, corner))
}

/// How many of these draws to take at once, unless their masks all fit. Draws that share a depth or a
/// stencil buffer are never parted.
fn within_mask_limit(draws: &[&Draw]) -> Option<usize> {
    let mut bytes = 0;
    let count = draws.iter().position(|draw| {
        let masks = draw.sources().filter(|source| matches!(source.content, Content::Path(_)));
        let is_full = bytes > MAX_MASK_BYTES;
        bytes += masks.map(|mask| mask.bytes()).sum::<u64>();
        is_full
    })?;
    let is_tested = |mesh: &MeshDraw| mesh.attachments.iter().any(|it| it.is_some());
    (!draws.iter().filter_map(|draw| draw.as_mesh()).any(is_tested)).then_some(count)
}
