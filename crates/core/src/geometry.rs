//! Geometry on the screen, which is measured in *subpixels*, 256 to a pixel.

use glam::{DVec2, I64Vec2, UVec2};

use super::limits;

/// Subpixels in a pixel.
pub const PIXEL: i64 = 256;

/// Pixels to subpixels, half to even.
pub fn sub(pixels: DVec2) -> I64Vec2 {
    (pixels * PIXEL as f64).map(f64::round_ties_even).as_i64vec2()
}

/// Rounds halves up. The scene format calls this R.
pub fn round(value: f64) -> i64 {
    (value + 0.5).floor() as i64
}

/// A clockwise rotation, with its sine and cosine snapped so that every machine agrees on them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation {
    /// In [0, 360).
    pub degrees: f64,
    sin: f64,
    cos: f64,
}

impl Rotation {
    pub const NONE: Self = Self { degrees: 0.0, sin: 0.0, cos: 1.0 };

    pub fn new(degrees: f64) -> Self {
        const GRID: f64 = (1 << 30) as f64;
        let degrees = degrees.rem_euclid(360.0);
        if degrees == 0.0 || degrees == 360.0 {
            return Self::NONE;
        }
        let radians = degrees * (std::f64::consts::PI / 180.0);
        let snap = |value: f64| (value * GRID).round_ties_even() / GRID;
        Self { degrees, sin: snap(libm::sin(radians)), cos: snap(libm::cos(radians)) }
    }

    pub fn apply(self, point: DVec2) -> I64Vec2 {
        // Clamp far outside any view, so that adding a few results cannot overflow.
        const FAR: I64Vec2 = I64Vec2::splat(1 << 60);
        let x = round(point.x * self.cos - point.y * self.sin);
        let y = round(point.x * self.sin + point.y * self.cos);
        I64Vec2::new(x, y).clamp(-FAR, FAR)
    }
}

/// The first pixel whose centre is at or past a point in subpixels, along each axis.
#[inline(always)]
pub fn first_pixel_from(point: I64Vec2) -> I64Vec2 {
    (point + (PIXEL / 2 - 1)) >> 8_i64
}

/// A parallelogram on the screen, in subpixels: the format's O, A and B.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Corners {
    pub origin: I64Vec2,
    /// Along the frame's top edge.
    pub a: I64Vec2,
    /// Down its left edge.
    pub b: I64Vec2,
}

impl Corners {
    /// The least and the greatest corner of its bounding box.
    #[inline]
    pub fn bounds(&self) -> [I64Vec2; 2] {
        let (Self { origin, a, b }, zero) = (*self, I64Vec2::ZERO);
        [origin + a.min(zero) + b.min(zero), origin + a.max(zero) + b.max(zero)]
    }

    /// Its bounding box within a view of this extent, if it is visible.
    #[inline]
    pub fn clipped(&self, extent: I64Vec2) -> Option<[I64Vec2; 2]> {
        let [min, max] = self.bounds();
        let visible = max.x > 0 && max.y > 0 && min.x < extent.x && min.y < extent.y;
        visible.then(|| [min.max(I64Vec2::ZERO), max.min(extent)])
    }

    #[inline]
    pub fn has_area(&self) -> bool {
        self.a.perp_dot(self.b) != 0
    }

    /// Whether both edges lie along the screen's axes.
    #[inline]
    pub fn is_aligned(&self) -> bool {
        (self.a.x == 0 || self.a.y == 0) && (self.b.x == 0 || self.b.y == 0)
    }

    /// Returns the limit, in pixels, if an edge is longer than it.
    #[inline]
    pub fn passed_limit(&self) -> Option<i64> {
        // Test the bounding box first: no edge is longer, and callers have computed it already.
        let [min, max] = self.bounds();
        if (max - min).max_element() <= limits::EDGE * PIXEL {
            return None;
        }
        let longest = self.a.abs().max(self.b.abs()).max_element();
        let limit = if self.is_aligned() { limits::ALIGNED_EDGE } else { limits::EDGE };
        (longest > limit * PIXEL).then_some(limit)
    }
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PixelRect {
    pub corner: UVec2,
    pub size: UVec2,
}

impl PixelRect {
    pub fn of_size(size: [u32; 2]) -> Self {
        Self { corner: UVec2::ZERO, size: size.into() }
    }

    pub fn area(self) -> u64 {
        self.size.as_u64vec2().element_product()
    }

    /// The pixel after its last, along each axis.
    pub fn end(self) -> UVec2 {
        self.corner + self.size
    }

    /// The parallelogram that covers just its pixels.
    pub fn corners(self) -> Corners {
        let size = self.size.as_i64vec2() * PIXEL;
        Corners { origin: self.corner.as_i64vec2() * PIXEL, a: size.with_y(0), b: size.with_x(0) }
    }

    /// Its pixels from `min` up to but not including `max`, if there are any.
    pub fn within(self, min: I64Vec2, max: I64Vec2) -> Option<Self> {
        let (min, max) = (min.max(self.corner.as_i64vec2()), max.min(self.end().as_i64vec2()));
        let has_pixels = min.x < max.x && min.y < max.y;
        has_pixels.then(|| Self { corner: min.as_uvec2(), size: (max - min).as_uvec2() })
    }

    /// The pixels that it shares with another, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.within(other.corner.as_i64vec2(), other.end().as_i64vec2())
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        let corner = self.corner.min(other.corner);
        Self { corner, size: self.end().max(other.end()) - corner }
    }

    /// Cuts it into squares, row by row. Those along the right and bottom edges may be smaller.
    pub fn squares(self, side: u32) -> impl Iterator<Item = Self> {
        let steps = move |length: u32| (0..length).step_by(side as usize);
        let offsets =
            steps(self.size.y).flat_map(move |y| steps(self.size.x).map(move |x| UVec2::new(x, y)));
        offsets.map(move |offset| Self {
            corner: self.corner + offset,
            size: (self.size - offset).min(UVec2::splat(side)),
        })
    }
}
