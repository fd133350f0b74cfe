//! Drawing a recording's [`Surface`]s: first the render targets that a pass reads, then the pass.
//!
//! What was drawn is kept by its hash for as long as each tick uses it. So a target that does not
//! change is drawn once, and a screen that is never cleared costs only each tick's own draws.

use std::collections::HashMap;
use std::sync::Arc;

use super::device::Device;
use super::draw_list::{DrawList, Output};
use laige_core::color::{Color, Premultiplied};
use laige_core::error::{Error, Problem, Result};
use laige_core::texture::Texture;
use laige_engine::Blend;
use laige_frame::surface::{Content, Draw, DrawKind, Surface};

#[derive(Default)]
pub(crate) struct Compositor {
    list: DrawList,
    /// The texels that this tick has used, and those of the tick before, by their surface's hash.
    used: HashMap<u64, Arc<Texture>>,
    earlier: HashMap<u64, Arc<Texture>>,
}

impl Compositor {
    /// Forgets what has not been used since the last call.
    fn next_tick(&mut self) {
        self.earlier = std::mem::take(&mut self.used);
    }

    /// Draws a tick's picture: the screen's colours, opaque.
    pub(crate) fn picture(
        &mut self,
        device: &mut Device,
        screen: &Surface,
        pixels: &mut [u32],
    ) -> Result<()> {
        self.next_tick();
        let was_cleared =
            screen.pass().is_some_and(|pass| matches!(pass.base.content, Content::Color(_)));
        if was_cleared {
            return self.draw(device, screen, Output::Opaque, pixels);
        }
        // The next tick is likely to start from this one, so its texels are kept.
        pixels.copy_from_slice(self.texels(device, screen)?.texels());
        Output::Opaque.convert(pixels);
        Ok(())
    }

    /// A surface's bytes as they stand.
    pub(crate) fn texels(
        &mut self,
        device: &mut Device,
        surface: &Surface,
    ) -> Result<Arc<Texture>> {
        if let Some(texture) = self.at_hand(surface) {
            return Ok(texture);
        }
        let mut texture = Texture::clear(surface.size).map_err(Error::machine)?;
        self.draw(device, surface, Output::Stored, texture.texels_mut())?;
        let texture = Arc::new(texture);
        self.used.insert(surface.hash, texture.clone());
        Ok(texture)
    }

    /// The texels that a draw blends with: its source's, in the form that its blend takes.
    fn texels_of(&mut self, device: &mut Device, draw: &Draw) -> Result<Arc<Texture>> {
        let stored = self.texels(device, &draw.source)?;
        match draw.blend {
            Blend::Modulate | Blend::Replace => Ok(stored),
            _ if draw.is_premultiplied => stored.held_to_alpha().map_err(Error::machine),
            _ => stored.premultiplied().map_err(Error::machine),
        }
    }

    fn at_hand(&mut self, surface: &Surface) -> Option<Arc<Texture>> {
        if let Content::Texels(texture) = &surface.content {
            return Some(texture.clone());
        }
        if let Some(texture) = self.earlier.remove(&surface.hash) {
            self.used.insert(surface.hash, texture);
        }
        self.used.get(&surface.hash).cloned()
    }

    /// Draws a surface as one list: all its passes since a clear, or since texels that are at hand.
    fn draw(
        &mut self,
        device: &mut Device,
        surface: &Surface,
        output: Output,
        pixels: &mut [u32],
    ) -> Result<()> {
        let (mut passes, mut bottom) = (Vec::new(), surface);
        let (mut background, mut start) = (Color([0; 4]), None);
        loop {
            match &bottom.content {
                Content::Color(color) => {
                    background = *color;
                    break;
                }
                Content::Drawn(pass) => {
                    passes.push(pass);
                    bottom = &pass.base;
                }
                _ => return Err(Problem::new("a texture's texels are not at hand").into()),
            }
            if !matches!(bottom.content, Content::Color(_))
                && let Some(texels) = self.at_hand(bottom)
            {
                let source = Surface::with_hash(bottom.size, bottom.hash, Some(texels));
                start = Some(Draw::copy(DrawKind::Earlier, Arc::default(), source, [0; 2]));
                break;
            }
        }
        let mut quads = Vec::new();
        for draw in start.iter().chain(passes.iter().rev().flat_map(|pass| &pass.draws)) {
            if let Some(touched) = draw.pixels() {
                quads.push((draw, touched, self.texels_of(device, draw)?));
            }
        }
        self.list.fill(surface.size, Premultiplied(background.0), output, quads);
        device.draw(&self.list, pixels)
    }
}
