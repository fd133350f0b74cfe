//! Framebuffers and windows, and the images that they stand for.

use std::collections::BTreeMap;
use std::rc::Rc;

use laige_raster::Few;

use laige_raster::Encoding;

use super::table::Object;
use super::texture::Texture;
use crate::format::{Channels, Format};
use crate::gl;
use crate::image::Image;
use crate::refusal::Result;

/// An image of a texture. A renderbuffer is kept as a texture with one image.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub(crate) texture: Object<Texture>,
    /// The level, and the layer, slice or face.
    pub(crate) place: (u32, u32),
}

pub(crate) struct Framebuffer {
    /// By their points, such as `COLOR_ATTACHMENT0`.
    pub(crate) attachments: BTreeMap<u32, Attachment>,
    pub(crate) draw_buffers: Vec<u32>,
    pub(crate) read_buffer: u32,
}

/// The images that a draw or a read reaches.
#[derive(Default)]
pub(crate) struct Targets {
    /// One for each draw buffer, or just the read buffer.
    pub(crate) colors: Few<Option<Rc<Image>>>,
    pub(crate) depth: Option<Rc<Image>>,
    pub(crate) stencil: Option<Rc<Image>>,
}

/// The buffers of a window. Its front and its back are one image.
pub(crate) struct Window {
    /// The numbers of the `window` call that made it.
    pub(crate) description: [u32; 7],
    pub(crate) color: Rc<Image>,
    depth: Option<Rc<Image>>,
    stencil: Option<Rc<Image>>,
}

impl Default for Framebuffer {
    fn default() -> Self {
        let first = gl::COLOR_ATTACHMENT0;
        Self { attachments: BTreeMap::new(), draw_buffers: vec![first], read_buffer: first }
    }
}

impl Framebuffer {
    /// The images behind these colour buffers. The default framebuffer gives its window.
    pub(crate) fn targets(&self, buffers: &[u32], window: Option<&Window>) -> Targets {
        if let Some(Window { color, depth, stencil, .. }) = window {
            let colors = buffers.iter().map(|&it| (it != gl::NONE).then(|| color.clone()));
            return Targets {
                colors: colors.collect(),
                depth: depth.clone(),
                stencil: stencil.clone(),
            };
        }
        let image = |point: u32| {
            let Attachment { texture, place } = self.attachments.get(&point)?;
            texture.borrow().images.get(place).cloned()
        };
        Targets {
            colors: buffers.iter().map(|&point| image(point)).collect(),
            depth: image(gl::DEPTH_ATTACHMENT).filter(|it| it.format.encoding == Encoding::Depth),
            stencil: image(gl::STENCIL_ATTACHMENT).and_then(|image| image.stencil()),
        }
    }
}

impl Targets {
    pub(crate) fn images(&self) -> impl Iterator<Item = &Rc<Image>> {
        self.colors.iter().chain([&self.depth, &self.stencil]).flatten()
    }
}

impl Window {
    /// Its buffers, each with the value that WebGL clears it to.
    pub(crate) fn buffers(&self) -> impl Iterator<Item = (&Rc<Image>, f64)> {
        let others =
            self.depth.iter().map(|it| (it, 1.0)).chain(self.stencil.iter().map(|it| (it, 0.0)));
        others.chain([(&self.color, 0.0)])
    }

    pub(crate) fn new(description: [u32; 7]) -> Result<Self> {
        let [width, height, alpha, depth, stencil, srgb, samples] = description;
        let image = |channels, encoding| {
            Image::new([width, height], Format::new(channels, encoding), samples)
        };
        let color = image(
            if alpha > 0 { Channels::Rgba } else { Channels::Rgb },
            if srgb > 0 { Encoding::Srgb } else { Encoding::Bytes },
        )?;
        color.name.set(Some("screen"));
        Ok(Self {
            description,
            color,
            depth: Some(image(Channels::Depth, Encoding::Depth)?).filter(|_| depth > 0),
            stencil: Some(image(Channels::Stencil, Encoding::Bytes)?).filter(|_| stencil > 0),
        })
    }
}
