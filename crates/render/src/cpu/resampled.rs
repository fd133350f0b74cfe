//! Small quads that a frame repeats at one scale or shear, resampled once.
//!
//! Two quads of one paint show the same pixels if they have the same edges and lie alike within a
//! pixel, as the tiles of a map do. Fetching such a quad takes a load for each pixel. So once it has
//! been met a few times it is drawn into a texture, and from then on that is drawn at its own size.

use foldhash::HashMap;
use glam::{I64Vec2, IVec2};
use laige_core::color::{Color, Premultiplied};
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, PIXEL, first_pixel_from};
use laige_core::texture::{TexelRect, Texture};
use laige_engine::Blend;

use super::sampler::Sampler;
use crate::paint::Paint;
use crate::quad::{DrawQuad, PixelBox};
use crate::ramp::Ramp;

/// The longest side of a quad that is resampled, in pixels. Its edges then fit in 16 bits.
const MAX_SIDE: i64 = 127;
/// Resampling costs about as much as drawing a quad this many times.
const USES: u32 = 5;
/// The most texels that one thread keeps for a frame. More would not stay in the processor's cache.
const MAX_TEXELS: usize = 1 << 19;
const MAX_PATTERNS: usize = 1 << 12;

/// All that decides what each pixel of a quad's box shows: its paint with its place within a pixel,
/// and its edges.
type Pattern = (u64, u64);

#[derive(Clone, Copy)]
enum Entry {
    /// It has been met this many times.
    Counted(u32),
    /// It is the image with this index.
    Drawn(u32),
}

/// One thread's resampled quads, for one frame.
#[derive(Default)]
pub(super) struct Resampled {
    patterns: HashMap<Pattern, Entry>,
    images: Vec<(Paint, Texture)>,
    texels: usize,
}

impl Resampled {
    pub(super) fn clear(&mut self) {
        self.patterns.clear();
        self.images.clear();
        self.texels = 0;
    }

    #[inline(always)]
    pub(super) fn sampler(&self, image: u32) -> Sampler<'_> {
        let (paint, texture) = &self.images[image as usize];
        Sampler::new(*paint, texture)
    }

    pub(super) fn samplers(&self) -> Vec<Sampler<'_>> {
        (0..self.images.len() as u32).map(|image| self.sampler(image)).collect()
    }

    /// The index of a quad's image, and the pixel at its top left, if it is worth having one.
    #[inline(always)]
    pub(super) fn find(&mut self, quad: &DrawQuad, sampler: &Sampler<'_>) -> Option<(u32, IVec2)> {
        let corners = quad.corners();
        let [min, max] = corners.bounds();
        // The image has clear texels around the quad, which the other blends would draw.
        let skips_clear = !matches!(sampler.paint.blend, Blend::Modulate | Blend::Replace);
        if !skips_clear || (max - min).max_element() > MAX_SIDE * PIXEL {
            return None;
        }
        let corner = first_pixel_from(min);
        let phase = (corner * PIXEL + PIXEL / 2 - min) & -grain(corners, &sampler.paint);
        let edges = [corners.a.x, corners.a.y, corners.b.x, corners.b.y];
        let pattern = (
            u64::from(quad.paint) << 16 | (phase.x << 8 | phase.y) as u64,
            bytemuck::cast([edges[0] as i16, edges[1] as i16, edges[2] as i16, edges[3] as i16]),
        );
        let index = match self.patterns.get(&pattern) {
            Some(&Entry::Drawn(index)) => index,
            _ => self.count(pattern, corners, sampler)?,
        };
        Some((index, corner.as_ivec2()))
    }

    /// Counts one more quad of a pattern that has no image, and makes the image when that pays.
    #[inline(never)]
    fn count(&mut self, pattern: Pattern, corners: Corners, sampler: &Sampler<'_>) -> Option<u32> {
        if self.patterns.len() >= MAX_PATTERNS || self.texels >= MAX_TEXELS {
            return None;
        }
        let entry = self.patterns.entry(pattern).or_insert(Entry::Counted(0));
        let Entry::Counted(uses) = entry else { return None };
        *uses += 1;
        if *uses != USES {
            return None;
        }
        let (texture, index) = (resample(corners, sampler)?, self.images.len() as u32);
        let paint = Paint {
            frame: TexelRect::of_size(texture.size()),
            flip: Flip::default(),
            tint: Color::WHITE.premultiplied(),
            ..sampler.paint
        };
        self.texels += texture.texels().len();
        self.images.push((paint, texture));
        *entry = Entry::Drawn(index);
        Some(index)
    }
}

/// A power of two of subpixels, along x and y. A quad shows the same wherever it lies within one
/// such step, since the edges of all its texels fall on multiples of it.
#[inline(always)]
fn grain(corners: Corners, paint: &Paint) -> I64Vec2 {
    if !corners.is_aligned() {
        return I64Vec2::ONE;
    }
    let along = |edge: I64Vec2, texels: u32| {
        let length = edge.element_sum().unsigned_abs() as u32;
        let texel = if length.is_multiple_of(texels) { length / texels } else { 1 };
        1_i64 << texel.trailing_zeros().min(8)
    };
    let [columns, rows] = paint.flip.size(paint.frame.size());
    let (a, b) = (along(corners.a, columns), along(corners.b, rows));
    if corners.a.y == 0 { I64Vec2::new(a, b) } else { I64Vec2::new(b, a) }
}

/// The tinted texels of a quad's whole box, with clear ones where it covers no pixel.
fn resample(corners: Corners, sampler: &Sampler<'_>) -> Option<Texture> {
    let [corner, end] = corners.bounds().map(first_pixel_from);
    let area = PixelBox { min: [0; 2], max: (end - corner).as_u16vec2().into() };
    let corners = Corners { origin: corners.origin - corner * PIXEL, ..corners };
    let [u, v] = Ramp::pair(corners, &sampler.paint, area);
    let (u, v, Paint { frame, tint, .. }) = (u.fixed(area)?, v.fixed(area)?, sampler.paint);

    let mut texture = Texture::clear(area.max.map(u32::from)).ok()?;
    let (texels, width) = (texture.texels_mut(), area.columns().len());
    let first_of = |y| [u.at(0, y), v.at(0, y)];
    for y in area.rows() {
        // A magnified frame shows each of its rows several times.
        if y > 0 && corners.is_aligned() && first_of(y) == first_of(y - 1) {
            texels.copy_within((y - 1) * width..y * width, y * width);
            continue;
        }
        for (x, pixel) in texels[y * width..][..width].iter_mut().enumerate() {
            let (column, row) = (u.at(x, y), v.at(x, y));
            if column < frame.width && row < frame.height {
                *pixel = sampler.texel(row * sampler.stride + column);
            }
        }
    }
    if tint.to_bits() != !0 {
        for pixel in texture.texels_mut() {
            *pixel = Premultiplied::from_bits(*pixel).tinted(tint).to_bits();
        }
    }
    Some(texture)
}
