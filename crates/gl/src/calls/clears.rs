//! Clearing the buffers of a framebuffer, within the scissor and the masks.

use std::rc::Rc;

use laige_core::texture::TexelRect;
use laige_raster::{Encoding, Pipeline, Stencil, StencilOp, calls};

use crate::call::Call;
use crate::canvas::Planes;
use crate::gl;
use crate::image::Image;
use crate::machine::Machine;
use crate::number::word;
use crate::refusal::Result;

impl Machine {
    pub(super) fn clear_call(&mut self, call: &Call<'_>) -> Result<bool> {
        let (settings, [first, index]) = (&self.context.settings, call.uints(0));
        let given = [2, 3, 4, 5].map(|index| call.number(index));
        let (color, depth, stencil) = match (&*call.name, first) {
            ("glClear", mask) => (
                (mask & gl::COLOR_BUFFER_BIT != 0).then_some(settings.color.clear.map(f64::from)),
                (mask & gl::DEPTH_BUFFER_BIT != 0).then_some(settings.depth.clear.into()),
                (mask & gl::STENCIL_BUFFER_BIT != 0).then_some(settings.clear_stencil),
            ),
            (name, _) if !name.starts_with("glClearBuffer") || name.contains("Data") => {
                return Ok(false);
            }
            (_, gl::COLOR) => (Some(given), None, None),
            (_, gl::DEPTH) => (None, Some(given[0]), None),
            (_, gl::STENCIL) => (None, None, Some(given[0] as i64 as u8)),
            _ => (None, Some(given[0]), Some(given[1] as i64 as u8)),
        };
        if settings.is_on(gl::RASTERIZER_DISCARD) {
            return Ok(true);
        }
        let (writes_depth, targets) = (settings.depth.writes, self.draw_targets());
        for (buffer, image) in (0..).zip(&targets.colors) {
            if let (Some(image), Some(color)) = (image, color)
                && (call.name == "glClear" || buffer == index)
            {
                self.clear_color(image, color)?;
            }
        }
        if let (Some(image), Some(depth), true) = (&targets.depth, depth, writes_depth) {
            self.clear_bytes(image, [depth.clamp(0.0, 1.0); 4])?;
        }
        if let (Some(image), Some(value)) = (&targets.stencil, stencil) {
            self.clear_stencil(image, value)?;
        }
        Ok(true)
    }

    /// The part of an image that the scissor leaves.
    pub(crate) fn scissored(&self, image: &Image) -> Option<TexelRect> {
        self.context.settings.active_scissor().map_or(Some(image.whole()), |it| image.clipped(it))
    }

    /// Replaces whole texels. Unless they have four bytes, the scissor must leave all of them.
    fn clear_bytes(&mut self, image: &Rc<Image>, value: [f64; 4]) -> Result {
        match self.scissored(image) {
            Some(rect) if rect == image.whole() => self.canvas.clear(image, value),
            Some(rect) => self.canvas.fill(image, rect, value),
            None => Ok(()),
        }
    }

    fn clear_color(&mut self, image: &Rc<Image>, color: [f64; 4]) -> Result {
        let Some(rect) = self.scissored(image) else { return Ok(()) };
        self.canvas.last_drawn = Some(image.clone());
        let (encoding, color_mask) = self.output_to(image);
        let is_unmasked = color_mask == image.format.channels.mask();
        if is_unmasked
            && encoding != Encoding::Srgb
            && (rect == image.whole() || image.format.bytes() == 4)
        {
            return self.clear_bytes(image, color);
        }
        if is_unmasked && rect == image.whole() {
            self.canvas.clear(image, [0.0; 4])?;
        }
        let pipeline = Pipeline { encoding, color_mask, ..Pipeline::of_size(image.size) };
        let words = color.map(|value| word(value, encoding == Encoding::Integer));
        let planes = Planes { target: image, depth: None, stencil: None, scissor: Some(rect) };
        self.canvas.mesh(&planes, calls::clear(words, 0.0, pipeline), &[])
    }

    fn clear_stencil(&mut self, image: &Rc<Image>, reference: u8) -> Result {
        let write_mask = self.context.settings.stencil[0].write_mask;
        if write_mask == u8::MAX {
            return self.clear_bytes(image, [reference.into(); 4]);
        }
        let Some(rect) = self.scissored(image).filter(|_| write_mask != 0) else { return Ok(()) };
        let face =
            Stencil { reference, write_mask, pass: StencilOp::Replace, ..Stencil::default() };
        let pipeline = Pipeline {
            stencil: [face; 2],
            color_mask: [false; 4],
            ..Pipeline::of_size(image.size)
        };
        let planes =
            Planes { target: image, depth: None, stencil: Some(image), scissor: Some(rect) };
        self.canvas.mesh(&planes, calls::clear([0; 4], 0.0, pipeline), &[])
    }
}
