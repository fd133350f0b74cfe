//! Binding textures and samplers, setting their parameters, and giving them storage and mipmaps.

use std::rc::Rc;

use laige_raster::{Encoding, Filter};
use xxhash_rust::xxh3::xxh3_64;

use crate::call::Call;
use crate::canvas::Blit;
use crate::format::{Channels, Format};
use crate::gl;
use crate::image::{Image, Taint};
use crate::machine::Machine;
use crate::objects::{Object, Texture};
use crate::refusal::{Refusal, Result, known};

const MAX_LAYERS: u64 = 2_048;

impl Machine {
    pub(super) fn texture_call(&mut self, call: &Call<'_>) -> Result<bool> {
        let (context, [first, second]) = (&mut self.context, call.uints(0));
        match &*call.name {
            "glBindTexture" => {
                let group = &mut context.settings.texture;
                match self.shared.textures.named(second) {
                    Some(texture) => {
                        texture.borrow_mut().set_target(first);
                        group.bound.insert((group.active, first), texture)
                    }
                    None => group.bound.remove(&(group.active, first)),
                };
            }
            "glDeleteTextures" => {
                for name in call.names() {
                    let Some(texture) = self.shared.textures.delete(name) else { continue };
                    self.context.settings.texture.bound.retain(|_, it| !Rc::ptr_eq(it, &texture));
                    self.detach(&texture);
                }
            }
            "glBindSampler" => match self.shared.samplers.named(second) {
                Some(sampler) => _ = context.samplers.insert(first as usize, sampler),
                None => _ = context.samplers.remove(&(first as usize)),
            },
            "glDeleteSamplers" => {
                for sampler in call.names().filter_map(|name| self.shared.samplers.delete(name)) {
                    context.samplers.retain(|_, bound| !Rc::ptr_eq(bound, &sampler));
                }
            }
            "glGenerateMipmap" => {
                let texture = context.active_texture(first).0;
                self.generate_mipmaps(&texture)?;
            }
            "glTexStorage1D" | "glTexStorage2D" | "glTexStorage3D" => {
                let texture = context.active_texture(first).0;
                let texture = &mut *texture.borrow_mut();
                let mut size = call.uints(3).map(|side| side.max(1));
                size[2] = if first == gl::TEXTURE_CUBE_MAP { 6 } else { size[2] };
                texture.images.clear();
                for level in 0..second.min(32) {
                    allocate(texture, (level, 0), size, Format::of(call.uint(2)), 0)?;
                    size = texture.halved(size).unwrap_or(size);
                }
                texture.is_immutable = true;
            }
            "glTexImage2DMultisample" | "glTexImage3DMultisample" => {
                let [format, width, height, depth] = call.uints(2);
                let size = [width, height, if call.name.contains("3D") { depth } else { 1 }];
                let texture = context.active_texture(first).0;
                allocate(
                    &mut texture.borrow_mut(),
                    (0, 0),
                    size,
                    Format::of(format),
                    second.max(1),
                )?;
            }
            "glCompressedTexImage2D" | "glCompressedTexImage3D" => {
                let [width, height, depth] = call.uints(3);
                let size = [width, height, if call.name.contains("3D") { depth } else { 1 }];
                let (texture, face) = context.active_texture(first);
                allocate(&mut texture.borrow_mut(), (second, face), size, None, 0)?;
                taint_compressed(&texture.borrow(), second, call);
            }
            "glCompressedTexSubImage2D" | "glCompressedTexSubImage3D" => {
                taint_compressed(&context.active_texture(first).0.borrow(), second, call);
            }
            name if name.starts_with("glTexParameter") => {
                known(context.active_texture(first).0.borrow_mut().set(call), call)?;
            }
            name if name.starts_with("glSamplerParameter") => {
                known(self.shared.samplers.get(first).borrow_mut().set(call), call)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Makes each level from the one before it, with the linear filter.
    pub(super) fn generate_mipmaps(&mut self, texture: &Object<Texture>) -> Result {
        let texture = &mut *texture.borrow_mut();
        let mut larger = texture.level(texture.base_level);
        let Some(base) = larger.first().cloned() else { return Ok(()) };
        let mut size = [base.size[0], base.size[1], larger.len() as u32];
        for level in texture.base_level + 1..=texture.max_level {
            let Some(next) = texture.halved(size) else { break };
            if !texture.is_immutable {
                allocate(texture, (level, 0), next, Some(base.format), 0)?;
            }
            let smaller = texture.level(level);
            for (source, target) in larger.iter().zip(&smaller) {
                target.name.set(Some("mipmap"));
                self.canvas.blit(source, target, Blit::between(source, target, Filter::Linear))?;
                if next[2] != size[2] {
                    target.add_taint(Taint::new("the mipmaps of a 3D texture", base.uploads.get()));
                }
            }
            (size, larger) = (next, smaller);
        }
        Ok(())
    }
}

/// Gives a level new images, from this layer on. With no format, they stand for compressed ones.
pub(super) fn allocate(
    texture: &mut Texture,
    (level, first): (u32, u32),
    [width, height, layers]: [u32; 3],
    format: Option<Format>,
    samples: u32,
) -> Result {
    Refusal::unless_within(layers.into(), MAX_LAYERS, "layers in a texture")?;
    let is_cube = texture.target == gl::TEXTURE_CUBE_MAP;
    texture.images.retain(|&place, _| place.0 != level || (is_cube && place.1 != first));
    for layer in (0..layers).filter(|_| width > 0 && height > 0) {
        let stored = format.unwrap_or(Format::new(Channels::Rgba, Encoding::Bytes));
        let image = Image::new([width, height], stored, samples)?;
        if format.is_none() {
            image.add_taint(Taint::new("a compressed texture", 0));
        }
        texture.images.insert((level, first + layer), image);
    }
    Ok(())
}

fn taint_compressed(texture: &Texture, level: u32, call: &Call<'_>) {
    let taint = Taint::new("a compressed texture", xxh3_64(&call.bytes));
    texture.level(level).iter().for_each(|image| image.add_taint(taint.clone()));
}
