//! Reading sixteen texels of a frame.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x4, u32x16};
use glam::{IVec2, UVec2};
use laige_core::alpha_mask::LANES;
use laige_core::geometry::PIXEL;
use laige_core::texture::Texture;
use laige_engine::Blend;

use crate::paint::Paint;

/// A paint, with its frame found in its texture. Offsets count texels from the frame's first.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub(super) paint: Paint,
    pub(super) texture: &'a Texture,
    /// The texels from one row to the next.
    pub(super) stride: u32,
    /// The edges of a quad that shows the frame at its own size. A transposed frame has none.
    pub(super) own_edges: [IVec2; 2],
    /// Whether the texture's alpha mask is that of what is drawn.
    pub(super) hides_as_stored: bool,
    /// Whether its texels are blended as they are, neither tinted nor mirrored.
    pub(super) is_plain: bool,
    padded: &'a [u32],
    first: usize,
}

impl<'a> Sampler<'a> {
    #[inline(always)]
    pub(super) fn new(paint: Paint, texture: &'a Texture) -> Self {
        let (Paint { frame, flip, tint, blend, .. }, stride) = (paint, texture.size()[0]);
        let size = UVec2::from(frame.size()).as_ivec2() * PIXEL as i32 * i32::from(!flip.transpose);
        Self {
            paint,
            texture,
            stride,
            own_edges: [size.with_y(0), size.with_x(0)],
            hides_as_stored: blend == Blend::Alpha && tint.0[3] == 255 && !flip.x && !flip.y,
            is_plain: !flip.x && tint.to_bits() == !0,
            padded: texture.padded(),
            first: Texture::PADDING + (frame.y * stride + frame.x) as usize,
        }
    }

    /// The index that [`run`](Self::run) takes for a texel. Outside the texture it wraps around.
    #[inline(always)]
    pub(super) fn index_of(&self, x: i32, y: i32) -> u32 {
        (self.first as u32).wrapping_add_signed(y * self.stride as i32 + x)
    }

    #[inline(always)]
    pub(super) fn texel(&self, offset: u32) -> u32 {
        self.padded[self.first + offset as usize]
    }

    /// Texels in a row, of which at least one is in the frame.
    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, index: u32) -> u32x16<S> {
        let start = index as usize;
        u32x16::from_slice(simd, &self.padded[start..start + LANES])
    }

    /// Texels from anywhere.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(&self, simd: S, offsets: u32x16<S>) -> u32x16<S> {
        let (frame, mut texels) = (&self.padded[self.first..], [0; LANES]);
        // Clamp the offsets, which removes a bounds check for each. None is really past the last
        // texel.
        let last = u32::try_from(frame.len() - 1).unwrap_or(u32::MAX);
        let frame = &frame[..=last as usize];
        for (texel, &offset) in texels.iter_mut().zip(offsets.as_array()) {
            debug_assert!(offset <= last);
            *texel = frame[offset.min(last) as usize];
        }
        u32x16::load_array(simd, texels)
    }

    /// The texels that `nearby` picks from the row at this offset.
    #[inline(always)]
    pub(super) fn pick<S: Simd>(&self, simd: S, row: u32, nearby: &Nearby<S>) -> u32x16<S> {
        let row = &self.padded[self.first + row as usize..];
        let mut fours = [u32x4::splat(simd, 0); 4];
        for (four, &start) in fours.iter_mut().zip(&nearby.starts) {
            *four = u32x4::from_slice(simd, &row[start..start + 4]);
        }
        let [a, b, c, d] = fours;
        a.combine(b).combine(c.combine(d)).swizzle_dyn_within_blocks(nearby.shuffle)
    }
}

/// Offsets that lie close together, as four short loads and a shuffle within each: the widest
/// shuffle that is a single instruction at every SIMD level.
pub(super) struct Nearby<S: Simd> {
    starts: [usize; 4],
    shuffle: u8x64<S>,
}

impl<S: Simd> Nearby<S> {
    /// It picks the right texels if the offsets only rise or only fall, by at most one a lane.
    #[inline(always)]
    pub(super) fn new(simd: S, offsets: u32x16<S>) -> Self {
        let (mut starts, mut min) = ([0; 4], [[0; 4]; 4]);
        for (index, four) in offsets.as_array().as_chunks::<4>().0.iter().enumerate() {
            min[index] = [four[0].min(four[3]); 4];
            starts[index] = min[index][0] as usize;
        }
        let within = offsets - u32x16::from_slice(simd, min.as_flattened());
        Self { starts, shuffle: (within * 0x0404_0404 + 0x0302_0100).bitcast() }
    }
}
