//! The stack of a pixel: the texels that can ever show there, from the front.
//!
//! A texel is left out if it is clear in every frame, or if it lies behind one that is opaque in
//! every frame and moves with it. An animated texel counts with all its frames and durations. So two
//! maps with equal stacks look the same at every tick, from every camera and on every background,
//! and no tick has to be played to tell.

use std::rc::Rc;

use foldhash::HashMap;
use glam::UVec2;
use laige_core::color::Color;
use laige_core::error::Result;
use laige_core::geometry::PixelRect;
use laige_core::picture::Image;
use laige_engine::{Blend, Group};
use laige_frame::Frame;
use laige_frame::style::Style;
use laige_render::Renderer;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Area, BLOCK, MapPicture};

const PIXELS: usize = (BLOCK * BLOCK) as usize;

/// The maximum number of quads whose texels are cached, at 4 KiB each.
const MAX_CACHED: usize = 4_096;

/// The stacks of a block's pixels, row by row.
pub(crate) struct BlockStack {
    /// The hash of each stack. It is 0 where the picture at tick 0 tells all.
    pub(crate) pixels: Vec<u64>,
    /// For each of the block's quads, the pixels in whose stacks it is.
    pub(crate) members: Vec<[bool; PIXELS]>,
}

impl BlockStack {
    /// The hash of all the stacks, or 0 if the picture at tick 0 tells all.
    pub(crate) fn hash(&self) -> u64 {
        if self.pixels.iter().all(|&pixel| pixel == 0) {
            return 0;
        }
        xxh3_64(&Vec::from_iter(self.pixels.iter().flat_map(|pixel| pixel.to_le_bytes())))
    }
}

/// What one quad shows at one pixel, over all its frames.
#[derive(Clone, Copy)]
struct Texel {
    /// Its colour in the first frame.
    first: [u8; 4],
    /// The chain of its colours in all the frames.
    frames: u64,
    is_constant: bool,
    is_opaque: bool,
}

/// Works out the stacks of one map's blocks, in buffers that it keeps.
pub(crate) struct Stacks<'a> {
    picture: &'a MapPicture<'a>,
    renderer: Renderer,
    frame: Frame,
    image: Image,
    /// The texels of the quads that have been drawn, by the block's size and the quad's bytes in it.
    cache: HashMap<(UVec2, [u8; 36]), Rc<[Texel]>>,
}

impl<'a> Stacks<'a> {
    pub(crate) fn new(picture: &'a MapPicture<'a>) -> Self {
        let (frame, image, cache) = Default::default();
        Self { picture, renderer: Renderer::cpu(), frame, image, cache }
    }

    /// The stacks of a block that lies at least partly in the picture.
    pub(crate) fn of(&mut self, block: &Area) -> Result<BlockStack> {
        let picture = self.picture;
        let rect = picture.within_picture(block.rect);
        let count = rect.area() as usize;
        let (mut pixels, mut members) = (vec![0; count], vec![[false; PIXELS]; block.quads.len()]);
        let mut can_change = [!picture.planes.is_empty(); PIXELS];
        // For each motion, the pixels at which an opaque texel hides the rest.
        let mut hidden = HashMap::<u32, [bool; PIXELS]>::default();
        for (&place, is_member) in block.quads.iter().zip(&mut members).rev() {
            let style = picture.frame().quad_at(place).style;
            let plane = picture.planes.get(style.layer as usize).copied().flatten();
            let hidden = hidden.entry(plane.map_or(0, |it| it.motion)).or_insert([false; PIXELS]);
            if !hidden[..count].contains(&false) {
                continue;
            }
            let is_blended = style.group.blend != Blend::Alpha;
            let mut bytes = [0; 14];
            bytes[8..12].copy_from_slice(&plane.map_or(0, |it| it.number).to_le_bytes());
            if is_blended {
                bytes[12..].copy_from_slice(&[style.group.blend as u8, style.tint.0[3]]);
            }
            let clock = style.animation.map(|index| &picture.animations[index as usize].0);
            let clock = clock.map_or(0, |clock| clock.hash(0));
            for (at, texel) in self.texels(rect, place)?.iter().enumerate() {
                if hidden[at] || (texel.is_constant && texel.first[3] == 0) {
                    continue;
                }
                let value = match texel.is_constant {
                    true => u32::from_le_bytes(texel.first).into(),
                    false => xxh3_64_with_seed(&clock.to_le_bytes(), texel.frames),
                };
                bytes[..8].copy_from_slice(&value.to_le_bytes());
                pixels[at] = xxh3_64_with_seed(&bytes, pixels[at]);
                is_member[at] = true;
                can_change[at] |= is_blended || !texel.is_constant;
                hidden[at] = texel.is_opaque && !is_blended;
            }
        }
        for (pixel, _) in pixels.iter_mut().zip(can_change).filter(|&(_, can_change)| !can_change) {
            *pixel = 0;
        }
        Ok(BlockStack { pixels, members })
    }

    /// What the quad at this place in the draw order shows at each pixel of a rectangle.
    fn texels(&mut self, rect: PixelRect, place: u32) -> Result<Rc<[Texel]>> {
        let picture = self.picture;
        let quad = picture.frame().quad_at(place);
        let key = (rect.size, picture.bytes_within(&quad, rect));
        if let Some(texels) = self.cache.get(&key) {
            return Ok(texels.clone());
        }
        if self.cache.len() == MAX_CACHED {
            self.cache.clear();
        }
        let texels = self.draw(rect, place, quad.style)?.into();
        Ok(self.cache.entry(key).or_insert(texels).clone())
    }

    /// Draws one quad alone on a clear background, once for each of its frames.
    fn draw(&mut self, rect: PixelRect, place: u32, style: &Style) -> Result<Vec<Texel>> {
        let regions = match style.animation {
            Some(index) => &self.picture.map.animations[index as usize].regions[..],
            None => std::slice::from_ref(&style.region),
        };
        let group = Group::new(style.group.atlas, style.group.material, Blend::Alpha);
        let mut texels = Vec::new();
        for &region in regions {
            let restyle = |style: &Style| Style { region, group, ..*style };
            self.frame.crop_from(self.picture.frame(), rect, Color([0; 4]), &[place], restyle);
            self.renderer.draw(&self.frame, &mut self.image)?;
            let colors = self.image.as_rgba().as_chunks::<4>().0;
            if texels.is_empty() {
                let start = |&first| Texel { first, frames: 0, is_constant: true, is_opaque: true };
                texels.extend(colors.iter().map(start));
            }
            for (texel, color) in texels.iter_mut().zip(colors) {
                if regions.len() > 1 {
                    texel.frames = xxh3_64_with_seed(color, texel.frames);
                }
                texel.is_constant &= *color == texel.first;
                texel.is_opaque &= color[3] == 255;
            }
        }
        Ok(texels)
    }
}
