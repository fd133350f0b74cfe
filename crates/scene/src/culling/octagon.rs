//! A patch of ground, bounded along both axes and both diagonals.
//!
//! An orthogonal view is a box on the ground, and an isometric one a diamond. A row of cells runs
//! along an axis, or in Tiled's isometric maps along a diagonal. An octagon fits each of these.

use glam::{I64Vec2, I64Vec4};

use laige_engine::fixed::ONE;

/// The least and the greatest x, y, x − y and x + y of its points, in Q16.16.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Octagon {
    least: I64Vec4,
    most: I64Vec4,
}

fn measures(point: I64Vec2) -> I64Vec4 {
    I64Vec4::new(point.x, point.y, point.x - point.y, point.x + point.y)
}

impl Octagon {
    pub(super) const EMPTY: Self = Self { least: I64Vec4::MAX, most: I64Vec4::MIN };
    pub(super) const EVERYWHERE: Self = Self { least: I64Vec4::MIN, most: I64Vec4::MAX };

    pub(super) fn at(point: I64Vec2) -> Self {
        Self { least: measures(point), most: measures(point) }
    }

    /// The points whose x and y lie between these.
    pub(super) fn of_box(least: I64Vec2, most: I64Vec2) -> Self {
        Self {
            least: measures(least).with_z(least.x - most.y),
            most: measures(most).with_z(most.x - least.y),
        }
    }

    /// The points whose x − y and x + y lie between these.
    pub(super) fn of_diamond(least: I64Vec2, most: I64Vec2) -> Self {
        Self {
            least: I64Vec4::new(
                (least.y + least.x) >> 1,
                (least.y - most.x) >> 1,
                least.x,
                least.y,
            ),
            most: I64Vec4::new((most.y + most.x) >> 1, (most.y - least.x) >> 1, most.x, most.y),
        }
    }

    pub(super) fn moved(self, by: I64Vec2) -> Self {
        Self { least: self.least + measures(by), most: self.most + measures(by) }
    }

    /// The points that a layer's parallax would carry into it.
    pub(super) fn before(self, shift: I64Vec2) -> Self {
        // From this far, nothing comes into the world. The bound keeps sums from overflowing.
        const FAR: I64Vec2 = I64Vec2::splat(1 << 48);
        self.moved(-shift.clamp(-FAR, FAR))
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    #[inline]
    pub(crate) fn contains(self, point: I64Vec2) -> bool {
        self.overlaps(Self::at(point))
    }

    pub(super) fn encloses(self, other: Self) -> bool {
        self.least.cmple(other.least).all() && self.most.cmpge(other.most).all()
    }

    #[inline]
    pub(super) fn overlaps(self, other: Self) -> bool {
        self.least.cmple(other.most).all() && self.most.cmpge(other.least).all()
    }

    /// Its least and greatest y within the world.
    pub(crate) fn along_y(self) -> [i64; 2] {
        [self.least.y.max(i32::MIN.into()), self.most.y.min(i32::MAX.into())]
    }

    /// Its least and greatest x within the world, at this y.
    pub(crate) fn along_x(self, y: i64) -> [i64; 2] {
        let Self { least, most } = self;
        [
            least.x.max(least.z + y).max(least.w - y).max(i32::MIN.into()),
            most.x.min(most.z + y).min(most.w - y).min(i32::MAX.into()),
        ]
    }

    /// The most cell centres that lie in one row of it, and the most rows, wherever it is moved.
    pub(crate) fn most_cells(self) -> [u32; 2] {
        let spans = (self.most - self.least).min(I64Vec4::splat(u32::MAX.into()));
        [spans.x.min(spans.z).min(spans.w), spans.y].map(|span| (span / ONE) as u32 + 1)
    }

    pub(super) fn touches_edge_of_world(self) -> bool {
        self.least.x.min(self.least.y) <= i32::MIN.into()
            || self.most.x.max(self.most.y) >= i32::MAX.into()
    }
}
