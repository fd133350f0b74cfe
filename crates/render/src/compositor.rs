//! Drawing a pass: first the render targets that it reads, then its own draws.
//!
//! What was drawn is kept by its hash for as long as each tick uses it. So a target that does not
//! change is drawn once, and a screen that is never cleared costs only each tick's own draws.

use std::collections::HashMap;
use std::sync::Arc;

use laige_core::color::{Color, Premultiplied};
use laige_core::error::{Error, Problem, Result};
use laige_core::geometry::PixelRect;
use laige_core::texture::Texture;
use laige_engine::Blend;
use laige_frame::mesh::MeshDraw;
use laige_frame::surface::{Content, Draw, DrawKind, PlacedQuad, Surface};
use laige_frame::{Frame, MAX_AREA};
use laige_raster::{Job, Rasteriser};

use crate::blits;
use crate::device::Device;
use crate::draw_list::{DrawList, Output};
use crate::meshes::{self, Targets};

#[derive(Default)]
pub(crate) struct Compositor {
    pub(crate) list: DrawList,
    /// The texels that this tick has used, and those of the tick before, by their surface's hash.
    used: HashMap<u64, Arc<Texture>>,
    earlier: HashMap<u64, Arc<Texture>>,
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
    /// Draws a part of a frame's picture, and checks the limits on what is in that part.
    pub(crate) fn picture(
        &mut self,
        device: &mut Device,
        frame: &Frame,
        part: PixelRect,
        pixels: &mut [u32],
    ) -> Result<()> {
        self.earlier = std::mem::take(&mut self.used);
        let (pass, is_opaque) = (frame.pass(), frame.view.background.0[3] == 255);
        let output = if is_opaque { Output::Opaque } else { Output::Straight };
        if let (Some(hash), None) = (frame.hash(), pass.clear_color()) {
            // The next tick is likely to start from this one, so its texels are kept.
            pixels.copy_from_slice(self.drawn(device, hash, &pass.base, &pass.draws)?.texels());
            output.convert(pixels);
            return Ok(());
        }
        let chain = self.chain(device, &pass.base, &pass.draws)?;
        if self.fill_list(device, chain, part, output)? > MAX_AREA {
            // Going through the quads again, in order, gives the same error on any number of threads.
            frame.check()?;
        }
        device.draw(&self.list, pixels)
    }

    /// A surface's bytes as they stand.
    pub(crate) fn texels(
        &mut self,
        device: &mut Device,
        surface: &Surface,
    ) -> Result<Arc<Texture>> {
        match &surface.content {
            Content::Texels(texture) => Ok(texture.clone()),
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
        let mut texture = Texture::clear(size).map_err(Error::machine)?;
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
        let is_mesh = |draw: &&Draw| draw.as_mesh().is_some();
        let (Some(first), Some(last)) =
            (draws.iter().position(is_mesh), draws.iter().rposition(is_mesh))
        else {
            return Ok(Chain { size: base.size, start, draws });
        };
        let own =
            self.stored(device, Chain { size: base.size, start, draws: draws[..first].to_vec() })?;
        let mut targets = Targets { own, attachments: [None, None] };
        // Meshes are drawn together for as long as they use the same buffers.
        let go_together = |a: &&Draw, b: &&Draw| match (a.as_mesh(), b.as_mesh()) {
            (Some(a), Some(b)) => {
                a.output == b.output && b.attachments.iter().all(|it| it.loaded().is_none())
            }
            (a, b) => a.is_none() && b.is_none(),
        };
        for run in draws[first..=last].chunk_by(go_together) {
            let Some(head) = run[0].as_mesh() else {
                let chain = Chain {
                    size: base.size,
                    start: Start::Texels(Arc::new(targets.own)),
                    draws: run.to_vec(),
                };
                targets.own = self.stored(device, chain)?;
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
            size: base.size,
            start: Start::Texels(Arc::new(targets.own)),
            draws: draws.split_off(last + 1),
        })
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
            Start::Texels(texture) => {
                let source = Surface::with_hash(texture.size(), 0, Some(texture));
                (
                    Color([0; 4]),
                    Some(Draw::Quad(PlacedQuad::copy(
                        DrawKind::Earlier,
                        Arc::default(),
                        source,
                        [0; 2],
                    ))),
                )
            }
        };
        let draws = Vec::from_iter(copy.iter().chain(chain.draws));
        let quads = draws.iter().filter_map(|draw| draw.as_quad());
        let sources = quads.map(|quad| self.source_of(device, quad)).collect::<Result<_>>()?;
        Ok(self.list.fill(part, Premultiplied(background.0), &draws, sources, output))
    }
}
