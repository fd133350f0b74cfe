//! A frame as renderers see it: parallelograms of texels, back to front.

use std::ops::Range;
use std::sync::Arc;

use glam::{I64Vec2, IVec2};
use rayon::prelude::*;

use super::projection::{Footprint, project};
use laige_core::color::{Color, Premultiplied};
use laige_core::error::Result;
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, PIXEL, PixelRect, first_pixel_from};
use laige_core::texture::{TexelRect, Texture, Textures};
use laige_engine::Blend;
use laige_frame::PlainFrame;
use laige_frame::names::Names;
use laige_frame::quad::MOST_AREA;
use laige_frame::style::Style;
use laige_frame::surface::Draw;

/// What fills a quad.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub texture: u32,
    pub frame: TexelRect,
    pub flip: Flip,
    /// What each texel is multiplied by. It is not premultiplied for `modulate` and `replace`.
    pub tint: Premultiplied,
    pub blend: Blend,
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

    /// The paint of a recorded draw, whose texels have this index.
    pub(crate) fn of_draw(draw: &Draw, texture: u32) -> Self {
        let [r, g, b, a] = draw.tint.premultiplied().0;
        let tint = match draw.blend {
            Blend::Alpha => [r, g, b, a],
            // A recording's additive draw leaves alpha as it is.
            Blend::Additive => [r, g, b, 0],
            Blend::Modulate | Blend::Replace => draw.tint.0,
        };
        let (frame, flip, blend) = (draw.src, draw.flip, draw.blend);
        Self { texture, frame, flip, tint: Premultiplied(tint), blend }
    }
}

/// The pixels from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PixelBox {
    pub min: [u16; 2],
    pub max: [u16; 2],
}

impl PixelBox {
    pub(crate) fn columns(self) -> Range<usize> {
        self.min[0].into()..self.max[0].into()
    }

    pub(crate) fn rows(self) -> Range<usize> {
        self.min[1].into()..self.max[1].into()
    }

    /// The centre of its top left pixel, in subpixels.
    #[inline]
    pub(crate) fn first_centre(self) -> I64Vec2 {
        I64Vec2::new(self.min[0].into(), self.min[1].into()) * PIXEL + PIXEL / 2
    }

    /// Its part within a clip, if it has any.
    pub(crate) fn clipped(self, clip: PixelRect) -> Option<Self> {
        let [min, max] = [self.min, self.max].map(|at| I64Vec2::from(at.map(i64::from)));
        let part = clip.within(min, max)?;
        Some(Self { min: part.corner.as_u16vec2().into(), max: part.end().as_u16vec2().into() })
    }

    /// Its part within these rows, if it has any.
    #[inline]
    pub(crate) fn within(self, rows: &Range<usize>) -> Option<Self> {
        let (top, bottom) = (self.min[1].max(rows.start as u16), self.max[1].min(rows.end as u16));
        (top < bottom).then_some(Self { min: [self.min[0], top], max: [self.max[0], bottom] })
    }
}

/// A visible quad within the format's limits, so that its corners fit in 32 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawQuad {
    /// The view's pixels whose centres lie in its bounding box: for a quad along the screen's
    /// axes, just those that it covers. There is at least one.
    pub pixels: PixelBox,
    pub paint: u32,
    corners: [IVec2; 3],
}

impl DrawQuad {
    /// `None` if it can cover no pixel of a view of this extent, which is at most 16,384 pixels.
    #[inline(always)]
    pub(crate) fn new(corners: Corners, paint: u32, extent: I64Vec2) -> Option<Self> {
        let quad = Self::within(corners, corners.bounds(), paint, extent)?;
        corners.has_area().then_some(quad)
    }

    /// The same for a quad that has an area, and whose bounding box is known.
    #[inline(always)]
    pub(crate) fn within(
        corners: Corners,
        [min, max]: [I64Vec2; 2],
        paint: u32,
        extent: I64Vec2,
    ) -> Option<Self> {
        let (min, max) =
            (first_pixel_from(min.max(I64Vec2::ZERO)), first_pixel_from(max.min(extent)));
        let Corners { origin, a, b } = corners;
        (min.x < max.x && min.y < max.y).then(|| Self {
            pixels: PixelBox { min: min.as_u16vec2().into(), max: max.as_u16vec2().into() },
            paint,
            corners: [origin.as_ivec2(), a.as_ivec2(), b.as_ivec2()],
        })
    }

    /// The pixel at its top left, if its edges are these.
    #[inline(always)]
    pub(crate) fn corner_with_edges(&self, edges: [IVec2; 2]) -> Option<IVec2> {
        let [origin, a, b] = self.corners;
        let is_same = bytemuck::cast::<_, u128>([a, b]) == bytemuck::cast(edges);
        is_same.then(|| first_pixel_from(origin.into()).as_ivec2())
    }

    #[inline]
    pub(crate) fn corners(&self) -> Corners {
        let [origin, a, b] = self.corners;
        Corners { origin: origin.into(), a: a.into(), b: b.into() }
    }
}

/// Consecutive quads, which one thread projects.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) quads: Vec<DrawQuad>,
    /// The rows of each [`GROUP`] of them.
    pub(crate) spans: Vec<RowSpans>,
}

/// The quads whose rows are compared at once.
pub(crate) const GROUP: usize = 32;

/// Each quad's first row, and the row after its last. Both are 0 where there is no quad.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowSpans {
    pub(crate) tops: [u16; GROUP],
    pub(crate) bottoms: [u16; GROUP],
}

impl Batch {
    /// The declared quads that make one.
    const SIZE: usize = 4_096;

    /// Becomes the quads that `fill` pushes.
    #[inline]
    pub(crate) fn refill<T>(&mut self, fill: impl FnOnce(&mut Vec<DrawQuad>) -> T) -> T {
        // Batches lie side by side, so growing one in place would slow the thread next door.
        let Self { mut quads, mut spans } = std::mem::take(self);
        quads.clear();
        let outcome = fill(&mut quads);
        spans.clear();
        spans.resize(quads.len().div_ceil(GROUP), RowSpans::default());
        for (rows, group) in spans.iter_mut().zip(quads.chunks(GROUP)) {
            for (index, quad) in group.iter().enumerate() {
                (rows.tops[index], rows.bottoms[index]) = (quad.pixels.min[1], quad.pixels.max[1]);
            }
        }
        *self = Self { quads, spans };
        outcome
    }
}

/// What becomes of the drawn pixels, which are packed as [`Premultiplied::to_bits`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    /// They stay as they are, for a render target.
    Stored,
    /// A picture of pixels that are known to be opaque.
    Unchanged,
    /// A picture of their colours, with an alpha of 255.
    Opaque,
    /// A picture whose colours are divided by their alpha.
    Straight,
}

impl Output {
    #[inline(always)]
    pub(crate) fn convert(self, pixels: &mut [u32]) {
        match self {
            Self::Stored => {}
            Self::Unchanged => pixels.iter_mut().for_each(|pixel| *pixel = pixel.to_le()),
            Self::Opaque => {
                pixels.iter_mut().for_each(|pixel| *pixel = (*pixel | 0xff << 24).to_le())
            }
            Self::Straight => pixels.chunks_mut(16).for_each(demultiply),
        }
    }
}

#[inline]
fn demultiply(run: &mut [u32]) {
    // Most runs are all opaque or all clear, and need no division.
    let (all, any) = run.iter().fold((!0, 0), |(all, any), pixel| (all & pixel, any | pixel));
    if (all >> 24 != 255 && any != 0) || cfg!(target_endian = "big") {
        for pixel in run {
            *pixel = u32::from_ne_bytes(Premultiplied::from_bits(*pixel).straight().0);
        }
    }
}

#[derive(Debug)]
pub(crate) struct DrawList {
    pub(crate) size: [u32; 2],
    pub(crate) background: Premultiplied,
    pub(crate) output: Output,
    /// Whether its quads may be clipped, modulate or replace, as only a recording's do.
    pub(crate) is_recorded: bool,
    pub(crate) textures: Textures,
    pub(crate) paints: Vec<Paint>,
    /// One for each paint, kept for its memory.
    pub(crate) footprints: Vec<Footprint>,
    /// Back to front.
    pub(crate) batches: Vec<Batch>,
    /// Names whose sheets all have images. A map may have thousands, so they are checked once.
    pub(crate) checked: Arc<Names>,
}

impl Default for DrawList {
    fn default() -> Self {
        let background = Color::BLACK.premultiplied();
        Self {
            size: [0; 2],
            background,
            output: Output::Opaque,
            is_recorded: false,
            checked: Arc::default(),
            textures: Textures::default(),
            paints: Vec::new(),
            footprints: Vec::new(),
            batches: Vec::new(),
        }
    }
}

impl DrawList {
    /// Becomes the list of a part of a frame's view, and checks the limits on what is in that part.
    pub(crate) fn project(&mut self, frame: &PlainFrame, view: PixelRect) -> Result<()> {
        if !Arc::ptr_eq(&self.checked, &frame.names) {
            frame.require_images()?;
            self.checked = frame.names.clone();
        }
        (self.size, self.background) = (view.size.into(), frame.view.background.premultiplied());
        // Neither of a scene's blends lowers alpha, so an opaque background gives an opaque picture.
        self.output =
            if self.background.0[3] == 255 { Output::Unchanged } else { Output::Straight };
        self.is_recorded = false;
        self.textures.clone_from(&frame.textures);
        self.paints.clear();
        self.paints.extend(frame.styles().iter().map(Paint::of));
        let viewport = frame.viewport.cropped(view);
        self.footprints.clear();
        self.footprints.extend(frame.styles().iter().map(|style| Footprint::of(style, &viewport)));
        let (order, footprints) = (frame.order(), &self.footprints);
        self.batches.resize_with(order.len().div_ceil(Batch::SIZE), Batch::default);
        let batches = self.batches.par_iter_mut().zip(order.par_chunks(Batch::SIZE));
        let areas = batches.with_max_len(1).map(|(batch, order)| {
            batch.refill(|quads| project(frame, &viewport, footprints, order, quads))
        });
        // Going through the quads again, in order, gives the same error on any number of threads.
        if areas.reduce(|| 0, u64::saturating_add) > MOST_AREA { frame.check() } else { Ok(()) }
    }

    /// Becomes the list of recorded draws, each with the pixels that it may touch and its texels.
    pub(crate) fn fill(
        &mut self,
        size: [u32; 2],
        background: Premultiplied,
        output: Output,
        draws: Vec<(&Draw, PixelRect, Arc<Texture>)>,
    ) {
        (self.size, self.background, self.output) = (size, background, output);
        self.is_recorded = true;
        self.paints.clear();
        self.batches.resize_with(1, Batch::default);
        let extent = I64Vec2::from(size.map(i64::from)) * PIXEL;
        self.batches[0].refill(|quads| {
            for (&(draw, touched, _), index) in draws.iter().zip(0..) {
                self.paints.push(Paint::of_draw(draw, index));
                if let Some(quad) = DrawQuad::new(draw.corners, index, extent)
                    && let Some(pixels) = quad.pixels.clipped(touched)
                {
                    quads.push(DrawQuad { pixels, ..quad });
                }
            }
        });
        self.textures = draws.into_iter().map(|(.., texture)| texture).collect();
    }

    /// Back to front.
    #[cfg(any(feature = "wgpu", test))]
    pub(crate) fn quads(&self) -> impl DoubleEndedIterator<Item = &DrawQuad> {
        self.batches.iter().flat_map(|batch| &batch.quads)
    }
}
