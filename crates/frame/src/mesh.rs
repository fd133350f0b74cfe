//! Triangles, lines and points that go through a program.
//!
//! A surface is one image, but a draw may change three: its colours, its depth and its stencil. So the
//! same [`Mesh`] is a [`MeshDraw`] in the pass of each image that it changes, and a renderer draws
//! only the passes that reach the screen.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use laige_core::geometry::PixelRect;
use laige_core::texture::TexelRect;
use laige_raster::{Binding, Call, Shape, hash_words};

use crate::surface::Surface;

#[derive(Clone, Debug)]
pub struct Mesh {
    pub call: Call,
    /// One for each of the program's samplers.
    pub textures: Vec<Binding<Sampled>>,
    /// The target's pixels that it may touch.
    pub clip: PixelRect,
    /// Neither reaches a hash.
    pub id: Option<Arc<str>>,
    pub layer: Option<Arc<str>>,
    hash: u64,
    /// Found when it is first listed. A mesh in a target may be listed at every tick.
    pub(crate) shapes: OnceLock<Vec<Shape>>,
}

/// An image that a mesh reads, with what explanations call it.
#[derive(Clone, Debug)]
pub struct Sampled {
    pub surface: Arc<Surface>,
    pub name: Arc<str>,
    /// The parts of an atlas that have names of their own, the newest last.
    pub regions: Arc<Vec<(TexelRect, Arc<str>)>>,
}

#[derive(Clone, Debug)]
pub struct MeshDraw {
    pub mesh: Arc<Mesh>,
    /// Which of [`attachments`](Self::attachments) the pass's own image is. With `None` it is the colours.
    pub output: Option<usize>,
    /// The depth buffer and the stencil buffer.
    pub attachments: [Attachment; 2],
}

/// What a depth or a stencil buffer holds before a draw.
#[derive(Clone, Debug)]
pub enum Attachment {
    /// The draw is not tested against one.
    None,
    Loaded(Arc<Surface>),
    /// What the pass's earlier draws have left in it.
    Kept,
}

impl Mesh {
    pub fn new(call: Call, textures: Vec<Binding<Sampled>>, clip: PixelRect) -> Self {
        let mut hash =
            hash_words([clip.corner.to_array(), clip.size.to_array()].as_flattened(), call.hash());
        for binding in &textures {
            hash = binding.sampler.hash(hash);
            for level in &binding.levels {
                hash = level.iter().fold(hash, |hash, image| mix(hash, image.surface.hash));
                hash = mix(hash, level.len() as u64);
            }
        }
        Self { call, textures, clip, id: None, layer: None, hash, shapes: OnceLock::new() }
    }

    /// A hash of all that decides its result, other than the images that it is drawn on.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Its textures, with each image in another form.
    pub fn textures_as<T>(&self, mut map: impl FnMut(&Sampled) -> T) -> Vec<Binding<T>> {
        let mapped =
            self.textures.iter().map(|binding| binding.try_map(|it| Ok::<_, Infallible>(map(it))));
        mapped.map(|Ok(binding)| binding).collect()
    }
}

impl MeshDraw {
    /// The surfaces that it reads.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Surface>> {
        let images =
            self.mesh.textures.iter().flat_map(Binding::images).map(|image| &image.surface);
        images.chain(self.attachments.iter().filter_map(Attachment::loaded))
    }

    /// Whether a depth test, a stencil test or a colour mask may keep it from changing a pixel's colour.
    pub fn is_masked(&self) -> bool {
        self.attachments.iter().any(Attachment::is_some)
            || self.mesh.call.pipeline.color_mask[..3] != [true; 3]
    }

    /// The same draw with other surfaces of the same hashes. `map` is also given each one's name.
    pub fn try_map<E>(
        &self,
        mut map: impl FnMut(&Arc<Surface>, &str) -> Result<Arc<Surface>, E>,
    ) -> Result<Self, E> {
        let (mut mesh, mut attachments) = (self.mesh.clone(), self.attachments.clone());
        for (index, image) in self.mesh.textures.iter().flat_map(Binding::images).enumerate() {
            let surface = map(&image.surface, &image.name)?;
            if !Arc::ptr_eq(&surface, &image.surface) {
                let Mesh { textures, shapes, .. } = Arc::make_mut(&mut mesh);
                let mut images = textures.iter_mut().flat_map(|it| it.levels.iter_mut().flatten());
                images.nth(index).expect("a copy has the same images").surface = surface;
                shapes.take();
            }
        }
        for attachment in &mut attachments {
            if let Attachment::Loaded(surface) = attachment {
                *surface = map(surface, "")?;
            }
        }
        Ok(Self { mesh, output: self.output, attachments })
    }

    pub(crate) fn hash_after(&self, before: u64) -> u64 {
        let hashes = self.attachments.iter().map(|attachment| match attachment {
            Attachment::None => 0,
            Attachment::Kept => 1,
            Attachment::Loaded(surface) => surface.hash,
        });
        let output = self.output.map_or(0, |index| 1 + index as u64);
        hashes.chain([output, self.mesh.hash]).fold(before, mix)
    }
}

impl Attachment {
    pub fn is_some(&self) -> bool {
        !matches!(self, Self::None)
    }

    pub fn loaded(&self) -> Option<&Arc<Surface>> {
        match self {
            Self::Loaded(surface) => Some(surface),
            _ => None,
        }
    }
}

fn mix(hash: u64, value: u64) -> u64 {
    hash_words(&[value as u32, (value >> 32) as u32], hash)
}
