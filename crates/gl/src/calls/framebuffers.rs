//! Framebuffers, renderbuffers, and blits between them.

use std::rc::Rc;

use laige_raster::Filter;

use super::textures::allocate;
use crate::call::Call;
use crate::canvas::Blit;
use crate::context::cube_face;
use crate::format::Format;
use crate::gl;
use crate::machine::Machine;
use crate::objects::{Attachment, Framebuffer, Object, Texture};
use crate::refusal::{Refusal, Result};

const MAX_DRAW_BUFFERS: usize = 8;

impl Machine {
    pub(super) fn framebuffer_call(&mut self, call: &Call<'_>) -> Result<bool> {
        let (context, [a, b, c, d, e, f]) = (&mut self.context, call.uints(0));
        match &*call.name {
            "glBindFramebuffer" => {
                if a != gl::READ_FRAMEBUFFER {
                    context.draw_framebuffer = b;
                }
                if a != gl::DRAW_FRAMEBUFFER {
                    context.read_framebuffer = b;
                }
            }
            "glDeleteFramebuffers" => {
                for name in call.names() {
                    context.framebuffers.delete(name);
                    for bound in [&mut context.draw_framebuffer, &mut context.read_framebuffer] {
                        *bound = if *bound == name { 0 } else { *bound };
                    }
                }
            }
            "glDrawBuffer" => self.framebuffer(gl::FRAMEBUFFER).borrow_mut().draw_buffers = vec![a],
            "glDrawBuffers" => {
                let buffers = call.names().take(MAX_DRAW_BUFFERS).collect();
                self.framebuffer(gl::FRAMEBUFFER).borrow_mut().draw_buffers = buffers;
            }
            "glReadBuffer" => self.framebuffer(gl::READ_FRAMEBUFFER).borrow_mut().read_buffer = a,
            "glBindRenderbuffer" => context.renderbuffer = b,
            "glDeleteRenderbuffers" => {
                for name in call.names() {
                    self.shared.renderbuffers.delete(name).inspect(|storage| self.detach(storage));
                }
            }
            "glRenderbufferStorage" | "glRenderbufferStorageMultisample" => {
                let [samples, format, width, height] =
                    if call.name.ends_with("Multisample") { [b, c, d, e] } else { [0, b, c, d] };
                let storage = self.shared.renderbuffers.get(context.renderbuffer);
                let size = [width, height, 1];
                allocate(&mut storage.borrow_mut(), (0, 0), size, Format::of(format), samples)?;
            }
            "glFramebufferRenderbuffer" => {
                let storage = self.shared.renderbuffers.named(d);
                self.attach(a, b, storage, (0, 0));
            }
            "glFramebufferTexture1D" | "glFramebufferTexture2D" | "glFramebufferTexture3D" => {
                let texture = self.shared.textures.named(d);
                self.attach(a, b, texture, (e, cube_face(c).unwrap_or(f)));
            }
            "glFramebufferTextureLayer" | "glFramebufferTexture" => {
                let texture = self.shared.textures.named(c);
                let is_layered = texture.as_ref().is_some_and(|it| it.borrow().level(d).len() > 1);
                if is_layered && call.name == "glFramebufferTexture" {
                    return Err(Refusal::uses("a framebuffer with layers"));
                }
                self.attach(a, b, texture, (d, e));
            }
            "glBlitFramebuffer" => self.blit(call)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn framebuffer(&mut self, target: u32) -> Object<Framebuffer> {
        let (context, is_read) = (&mut self.context, target == gl::READ_FRAMEBUFFER);
        let name = if is_read { context.read_framebuffer } else { context.draw_framebuffer };
        context.framebuffers.get(name)
    }

    fn attach(
        &mut self,
        target: u32,
        point: u32,
        texture: Option<Object<Texture>>,
        place: (u32, u32),
    ) {
        let points = match point {
            gl::DEPTH_STENCIL_ATTACHMENT => [gl::DEPTH_ATTACHMENT, gl::STENCIL_ATTACHMENT],
            _ => [point; 2],
        };
        let framebuffer = self.framebuffer(target);
        let attachments = &mut framebuffer.borrow_mut().attachments;
        for point in points {
            match texture.clone() {
                Some(texture) => attachments.insert(point, Attachment { texture, place }),
                None => attachments.remove(&point),
            };
        }
    }

    /// Takes a deleted texture or renderbuffer off the framebuffers that are bound.
    pub(super) fn detach(&mut self, texture: &Object<Texture>) {
        for target in [gl::DRAW_FRAMEBUFFER, gl::READ_FRAMEBUFFER] {
            let framebuffer = self.framebuffer(target);
            framebuffer.borrow_mut().attachments.retain(|_, it| !Rc::ptr_eq(&it.texture, texture));
        }
    }

    fn blit(&mut self, call: &Call<'_>) -> Result {
        let (sources, targets) = (self.read_targets(), self.draw_targets());
        let [mask, filter] = call.uints(8);
        let blit = Blit {
            from: call.ints(0),
            to: call.ints(4),
            filter: if filter == gl::LINEAR { Filter::Linear } else { Filter::Nearest },
            scissor: self.context.settings.active_scissor(),
            converts_srgb: self.context.converts_srgb(),
        };
        let colors = targets.colors.iter().map(|it| (gl::COLOR_BUFFER_BIT, &sources.colors[0], it));
        let others = [
            (gl::DEPTH_BUFFER_BIT, &sources.depth, &targets.depth),
            (gl::STENCIL_BUFFER_BIT, &sources.stencil, &targets.stencil),
        ];
        for (bit, source, target) in colors.chain(others).filter(|(bit, ..)| mask & bit != 0) {
            let (Some(source), Some(target)) = (source, target) else { continue };
            self.canvas.blit(source, target, blit)?;
            if bit == gl::COLOR_BUFFER_BIT {
                self.canvas.last_drawn = Some(target.clone());
            }
        }
        Ok(())
    }
}
