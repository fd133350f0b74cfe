//! A quad's corners on the screen.

use glam::{DVec2, I64Vec2};

use super::view::{Lens, PIXEL, round};
use crate::engine::WorldPos;
use crate::limits;

/// A clockwise rotation, with its sine and cosine snapped so that every machine agrees on them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    /// In [0, 360).
    pub(crate) degrees: f64,
    sin: f64,
    cos: f64,
}

impl Turn {
    pub(crate) const NONE: Self = Self { degrees: 0.0, sin: 0.0, cos: 1.0 };

    pub(crate) fn new(degrees: f64) -> Self {
        const GRID: f64 = (1 << 30) as f64;
        let degrees = degrees.rem_euclid(360.0);
        if degrees == 0.0 || degrees == 360.0 {
            return Self::NONE;
        }
        let radians = degrees * (std::f64::consts::PI / 180.0);
        let snap = |value: f64| (value * GRID).round_ties_even() / GRID;
        Self { degrees, sin: snap(libm::sin(radians)), cos: snap(libm::cos(radians)) }
    }

    fn apply(self, point: DVec2) -> I64Vec2 {
        // Far past any view and any limit, with room to add a few such values.
        const FAR: I64Vec2 = I64Vec2::splat(1 << 60);
        let x = round(point.x * self.cos - point.y * self.sin);
        let y = round(point.x * self.sin + point.y * self.cos);
        I64Vec2::new(x, y).clamp(-FAR, FAR)
    }
}

/// A quad's extent about its position, before rotation and zoom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// On the ground. Half sizes are Q16.16 cells.
    Flat { half: I64Vec2 },
    /// Facing the screen. The size and the top left corner are subpixels at zoom 1.
    Upright { size: I64Vec2, corner: I64Vec2 },
}

/// The top left, top right and bottom left corners of a turned [`Shape`], from its position.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outline {
    /// Q16.16 cells.
    Ground([I64Vec2; 3]),
    /// Subpixels.
    Screen([I64Vec2; 3]),
}

impl Outline {
    pub(crate) fn new(shape: Shape, turn: Turn, zoom: i64) -> Self {
        match shape {
            Shape::Flat { half } => {
                let u = turn.apply(DVec2::new(half.x as f64, 0.0));
                let v = turn.apply(DVec2::new(0.0, half.y as f64));
                Self::Ground([-u - v, u - v, v - u])
            }
            Shape::Upright { size, corner } => {
                let zoom = zoom as f64 / PIXEL as f64;
                let corners = [corner, corner + size.with_y(0), corner + size.with_x(0)];
                Self::Screen(corners.map(|corner| turn.apply(corner.as_dvec2() * zoom)))
            }
        }
    }

    #[inline(always)]
    pub(crate) fn place(&self, lens: &Lens, position: WorldPos, height: i32) -> Corners {
        let position = position.wide();
        let [origin, right, down] = match *self {
            Self::Ground([origin, right, down]) => [
                lens.screen(position + origin, height),
                lens.screen(position + right, height),
                lens.screen(position + down, height),
            ],
            Self::Screen([origin, right, down]) => {
                let foot = lens.screen(position, height);
                [foot + origin, foot + right, foot + down]
            }
        };
        Corners { origin, a: right - origin, b: down - origin }
    }
}

/// A parallelogram on the screen, in subpixels: the format's O, A and B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Corners {
    pub(crate) origin: I64Vec2,
    /// Along the frame's top edge.
    pub(crate) a: I64Vec2,
    /// Down its left edge.
    pub(crate) b: I64Vec2,
}

impl Corners {
    /// The least and the greatest corner of its bounding box.
    #[inline]
    pub(crate) fn bounds(&self) -> [I64Vec2; 2] {
        let (Self { origin, a, b }, zero) = (*self, I64Vec2::ZERO);
        [origin + a.min(zero) + b.min(zero), origin + a.max(zero) + b.max(zero)]
    }

    /// Its bounding box within a view of this extent, if it is visible.
    #[inline]
    pub(crate) fn clipped(&self, extent: I64Vec2) -> Option<[I64Vec2; 2]> {
        let [min, max] = self.bounds();
        let visible = max.x > 0 && max.y > 0 && min.x < extent.x && min.y < extent.y;
        visible.then(|| [min.max(I64Vec2::ZERO), max.min(extent)])
    }

    /// Whether both edges lie along the screen's axes.
    #[inline]
    pub(crate) fn is_aligned(&self) -> bool {
        (self.a.x == 0 || self.a.y == 0) && (self.b.x == 0 || self.b.y == 0)
    }

    /// The limit that an edge is past, in pixels, if any.
    #[inline]
    pub(crate) fn passed_limit(&self) -> Option<i64> {
        // No edge is longer than the box, which callers have worked out already.
        let [min, max] = self.bounds();
        if (max - min).max_element() <= limits::EDGE * PIXEL {
            return None;
        }
        let longest = self.a.abs().max(self.b.abs()).max_element();
        let limit = if self.is_aligned() { limits::ALIGNED_EDGE } else { limits::EDGE };
        (longest > limit * PIXEL).then_some(limit)
    }
}
