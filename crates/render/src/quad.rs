//! A visible quad as the devices take it, and boxes of pixels.

use std::ops::Range;

use glam::{I64Vec2, IVec2};
use laige_core::geometry::{Corners, PIXEL, PixelRect, first_pixel_from};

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
