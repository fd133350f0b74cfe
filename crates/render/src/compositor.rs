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
use laige_frame::surface::{Content, Draw, DrawKind, PlacedQuad, Surface};
use laige_frame::{Frame, MAX_AREA};

use crate::device::Device;
use crate::draw_list::{DrawList, Output};

#[derive(Default)]
pub(crate) struct Compositor {
    pub(crate) list: DrawList,
    /// The texels that this tick has used, and those of the tick before, by their surface's hash.
    used: HashMap<u64, Arc<Texture>>,
    earlier: HashMap<u64, Arc<Texture>>,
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
        if self.fill_list(device, &pass.base, &pass.draws, part, output)? > MAX_AREA {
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
        let mut texture = Texture::clear(base.size).map_err(Error::machine)?;
        self.fill_list(device, base, draws, PixelRect::of_size(base.size), Output::Stored)?;
        device.draw(&self.list, texture.texels_mut())?;
        Ok(self.used.entry(hash).or_insert(Arc::new(texture)).clone())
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

    /// Makes one list of `draws` and of the passes below them, back to a clear or to texels that are
    /// at hand. It gives the area that [`DrawList::fill`] does.
    fn fill_list(
        &mut self,
        device: &mut Device,
        mut base: &Surface,
        draws: &[Draw],
        part: PixelRect,
        output: Output,
    ) -> Result<u64> {
        let mut passes = vec![draws];
        let (background, start) = loop {
            let texels = match &base.content {
                Content::Color(color) => break (*color, None),
                Content::Texels(texture) => Some(texture.clone()),
                Content::Drawn(_) | Content::Absent => self.kept(base.hash),
            };
            if texels.is_some() {
                let source = Surface::with_hash(base.size, base.hash, texels);
                let copy = PlacedQuad::copy(DrawKind::Earlier, Arc::default(), source, [0; 2]);
                break (Color([0; 4]), Some(Draw::Quad(copy)));
            }
            let pass =
                base.pass().ok_or_else(|| Problem::new("a texture's texels are not at hand"))?;
            passes.push(&pass.draws);
            base = &pass.base;
        };

        let mut draws = Vec::from_iter(start.iter().chain(passes.into_iter().rev().flatten()));
        draws.retain(|draw| draw.as_quad().is_none_or(|quad| quad.pixels().is_some()));
        let quads = draws.iter().filter_map(|draw| draw.as_quad());
        let sources = quads.map(|quad| self.source_of(device, quad)).collect::<Result<_>>()?;
        Ok(self.list.fill(part, Premultiplied(background.0), &draws, sources, output))
    }
}
