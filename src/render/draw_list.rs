//! A frame as renderers see it: parallelograms of texels, back to front.

use std::ops::Range;

use glam::{I64Vec2, IVec2};
use rayon::prelude::*;

use crate::base::color::{Color, Premultiplied};
use crate::base::error::Result;
use crate::base::flip::Flip;
use crate::base::geometry::{Corners, PIXEL};
use crate::base::texture::{TexelRect, Textures};
use crate::engine::Blend;
use crate::frame::style::Style;
use crate::frame::{MOST_AREA, PlainFrame};

/// What fills a quad.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub(crate) texture: u32,
    pub(crate) frame: TexelRect,
    pub(crate) flip: Flip,
    pub(crate) tint: Premultiplied,
    pub(crate) blend: Blend,
}

impl Paint {
    /// The paint of a style, in a frame that passes [`PlainFrame::require_images`].
    pub(crate) fn of(style: &Style) -> Self {
        Self {
            texture: style.region.texture.unwrap_or_default(),
            frame: style.region.rect,
            flip: style.flip,
            tint: style.tint.premultiplied(),
            blend: style.group.blend,
        }
    }
}

/// The pixels from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug)]
pub(super) struct PixelBox {
    pub(super) min: [u16; 2],
    pub(super) max: [u16; 2],
}

impl PixelBox {
    pub(super) fn columns(self) -> Range<usize> {
        self.min[0].into()..self.max[0].into()
    }

    pub(super) fn rows(self) -> Range<usize> {
        self.min[1].into()..self.max[1].into()
    }

    /// The centre of its top left pixel, in subpixels.
    #[inline]
    pub(super) fn first_centre(self) -> I64Vec2 {
        I64Vec2::new(self.min[0].into(), self.min[1].into()) * PIXEL + PIXEL / 2
    }

    /// Its part within these rows, if it has any.
    #[inline]
    pub(super) fn within(self, rows: &Range<usize>) -> Option<Self> {
        let (top, bottom) = (self.min[1].max(rows.start as u16), self.max[1].min(rows.end as u16));
        (top < bottom).then_some(Self { min: [self.min[0], top], max: [self.max[0], bottom] })
    }
}

/// A visible quad within the format's limits, so that its corners fit in 32 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct DrawQuad {
    /// The view's pixels whose centres lie in its bounding box: for a quad along the screen's
    /// axes, just those that it covers. There is at least one.
    pub(super) pixels: PixelBox,
    pub(super) paint: u32,
    corners: [IVec2; 3],
}

impl DrawQuad {
    /// `None` if it can cover no pixel.
    #[inline(always)]
    pub(super) fn new(corners: Corners, paint: u32, extent: I64Vec2) -> Option<Self> {
        let [min, max] = corners.clipped(extent)?.map(|edge| (edge + (PIXEL / 2 - 1)) >> 8_i64);
        let Corners { origin, a, b } = corners;
        (min.x < max.x && min.y < max.y && a.perp_dot(b) != 0).then(|| Self {
            pixels: PixelBox { min: min.as_u16vec2().into(), max: max.as_u16vec2().into() },
            paint,
            corners: [origin.as_ivec2(), a.as_ivec2(), b.as_ivec2()],
        })
    }

    #[inline]
    pub(super) fn corners(&self) -> Corners {
        let [origin, a, b] = self.corners;
        Corners { origin: origin.into(), a: a.into(), b: b.into() }
    }
}

/// Consecutive quads, which one thread projects.
#[derive(Debug, Default)]
pub(super) struct Batch {
    pub(super) quads: Vec<DrawQuad>,
    /// The rows of each [`BLOCK`] of them.
    pub(super) blocks: Vec<Rows>,
}

/// The quads whose rows are compared at once.
pub(super) const BLOCK: usize = 32;

/// Each quad's first row, and the row after its last. Both are 0 where there is no quad.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rows {
    pub(super) tops: [u16; BLOCK],
    pub(super) bottoms: [u16; BLOCK],
}

impl Batch {
    /// The declared quads that make one.
    const SIZE: usize = 4_096;

    /// Becomes the quads that `fill` pushes.
    #[inline]
    pub(super) fn refill<T>(&mut self, fill: impl FnOnce(&mut Vec<DrawQuad>) -> T) -> T {
        // Batches lie side by side, so growing one in place would slow the thread next door.
        let Self { mut quads, mut blocks } = std::mem::take(self);
        quads.clear();
        let outcome = fill(&mut quads);
        blocks.clear();
        blocks.resize(quads.len().div_ceil(BLOCK), Rows::default());
        for (rows, block) in blocks.iter_mut().zip(quads.chunks(BLOCK)) {
            for (index, quad) in block.iter().enumerate() {
                (rows.tops[index], rows.bottoms[index]) = (quad.pixels.min[1], quad.pixels.max[1]);
            }
        }
        *self = Self { quads, blocks };
        outcome
    }
}

#[derive(Debug)]
pub(super) struct DrawList {
    pub(super) size: [u32; 2],
    pub(super) background: Premultiplied,
    pub(super) textures: Textures,
    pub(super) paints: Vec<Paint>,
    /// Back to front.
    pub(super) batches: Vec<Batch>,
}

impl Default for DrawList {
    fn default() -> Self {
        let background = Color::BLACK.premultiplied();
        Self {
            size: [0; 2],
            background,
            textures: Textures::default(),
            paints: Vec::new(),
            batches: Vec::new(),
        }
    }
}

impl DrawList {
    /// Becomes the list of a frame.
    pub(super) fn project(&mut self, frame: &PlainFrame) -> Result<()> {
        frame.require_images()?;
        (self.size, self.background) = (frame.view.size, frame.view.background.premultiplied());
        self.textures.clone_from(&frame.textures);
        self.paints.clear();
        self.paints.extend(frame.styles().iter().map(Paint::of));
        let (count, extent) = (frame.quads().len(), frame.viewport.extent);
        self.batches.resize_with(count.div_ceil(Batch::SIZE), Batch::default);
        let areas =
            self.batches.par_iter_mut().with_max_len(1).enumerate().map(|(index, batch)| {
                let part = index * Batch::SIZE..count.min((index + 1) * Batch::SIZE);
                let area = batch.refill(|quads| {
                    frame.for_each_visible_in(part, |quad, corners| {
                        if let Some(quad) = DrawQuad::new(corners, quad.instance.style, extent) {
                            quads.push(quad);
                        }
                    })
                });
                area.unwrap_or(u64::MAX)
            });
        // Going through the quads again, in order, gives the same error on any number of threads.
        if areas.reduce(|| 0, u64::saturating_add) > MOST_AREA { frame.check() } else { Ok(()) }
    }

    /// Back to front.
    #[cfg(any(feature = "wgpu", test))]
    pub(super) fn quads(&self) -> impl DoubleEndedIterator<Item = &DrawQuad> {
        self.batches.iter().flat_map(|batch| &batch.quads)
    }
}
