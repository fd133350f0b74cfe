//! A patch of ground, bounded along both axes and both diagonals.
//!
//! An orthogonal view is a box on the ground, and an isometric one a diamond. A row of cells runs
//! along an axis, or in Tiled's isometric maps along a diagonal. An octagon fits each of these.

use glam::{I64Vec2, I64Vec4};

use laige_engine::fixed::ONE;

/// The least and the greatest x, y, x − y and x + y of its points, in Q16.16.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Octagon {
    min: I64Vec4,
    max: I64Vec4,
}

fn measures(point: I64Vec2) -> I64Vec4 {
    I64Vec4::new(point.x, point.y, point.x - point.y, point.x + point.y)
}

impl Octagon {
    pub(super) const EMPTY: Self = Self { min: I64Vec4::MAX, max: I64Vec4::MIN };
    pub(super) const EVERYWHERE: Self = Self { min: I64Vec4::MIN, max: I64Vec4::MAX };

    pub(super) fn at(point: I64Vec2) -> Self {
        Self { min: measures(point), max: measures(point) }
    }

    /// The points whose x and y lie between these.
    pub(super) fn of_box(min: I64Vec2, max: I64Vec2) -> Self {
        Self { min: measures(min).with_z(min.x - max.y), max: measures(max).with_z(max.x - min.y) }
    }

    /// The points whose x − y and x + y lie between these.
    pub(super) fn of_diamond(min: I64Vec2, max: I64Vec2) -> Self {
        Self {
            min: I64Vec4::new((min.y + min.x) >> 1, (min.y - max.x) >> 1, min.x, min.y),
            max: I64Vec4::new((max.y + max.x) >> 1, (max.y - min.x) >> 1, max.x, max.y),
        }
    }

    pub(super) fn moved(self, by: I64Vec2) -> Self {
        Self { min: self.min + measures(by), max: self.max + measures(by) }
    }

    /// The points that a layer's parallax would carry into it.
    pub(super) fn before(self, shift: I64Vec2) -> Self {
        // Clamp so that sums cannot overflow. A shift this large moves every quad out of the world
        // anyway.
        const FAR: I64Vec2 = I64Vec2::splat(1 << 48);
        self.moved(-shift.clamp(-FAR, FAR))
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(crate) fn contains(self, point: I64Vec2) -> bool {
        self.overlaps(Self::at(point))
    }

    pub(super) fn encloses(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    #[inline]
    pub(super) fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    /// Its least and greatest y within the world.
    pub(crate) fn along_y(self) -> [i64; 2] {
        [self.min.y.max(i32::MIN.into()), self.max.y.min(i32::MAX.into())]
    }

    /// Its least and greatest x within the world, at this y.
    pub(crate) fn along_x(self, y: i64) -> [i64; 2] {
        let Self { min, max } = self;
        [
            min.x.max(min.z + y).max(min.w - y).max(i32::MIN.into()),
            max.x.min(max.z + y).min(max.w - y).min(i32::MAX.into()),
        ]
    }

    /// The most cell centres that lie in one row of it, and the most rows, wherever it is moved.
    pub(crate) fn max_cells(self) -> [u32; 2] {
        let spans = (self.max - self.min).min(I64Vec4::splat(u32::MAX.into()));
        [spans.x.min(spans.z).min(spans.w), spans.y].map(|span| (span / ONE) as u32 + 1)
    }

    pub(super) fn touches_edge_of_world(self) -> bool {
        self.min.x.min(self.min.y) <= i32::MIN.into()
            || self.max.x.max(self.max.y) >= i32::MAX.into()
    }
}
