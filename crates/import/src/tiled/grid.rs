//! Where each orientation puts its cells and objects, and in what order it draws the cells.

use glam::{DVec2, IVec2, IVec3, Vec2Swizzles, Vec3Swizzles};
use laige_core::error::{Problem, Result};
use laige_core::limits::{COORDINATE, TILE_SIDE};
use laige_frame::view::Projection;

use crate::element::Element;
use crate::map::{HostScene, MapTransform};

#[derive(Clone, Copy)]
enum Orientation {
    /// Orthogonal, or oblique if it has a skew.
    Rows {
        /// Pixels that each row moves right, and each column down.
        skew: DVec2,
        /// The direction of drawing along each axis: 1 or −1.
        order: IVec2,
    },
    Isometric,
    /// Staggered or hexagonal.
    Staggered(Stagger),
}

/// Described as if every other row is shifted to the right. `columns` swaps the axes.
#[derive(Clone, Copy)]
struct Stagger {
    columns: bool,
    /// The parity of the rows that are shifted.
    parity: i32,
    /// How far they are shifted: half the distance between two cells of a row.
    shift: f64,
    /// The distance between two rows.
    pitch: f64,
    /// How far a cell reaches into the next row.
    overlap: f64,
    hexagonal: bool,
}

impl Stagger {
    fn read(map: Element<'_>, tile: DVec2, hexagonal: bool) -> Result<Self, Problem> {
        let columns = map.word("staggeraxis", &[("y", false), ("x", true)])?;
        let side = if hexagonal { f64::from(map.or("hexsidelength", 0_i32)?) } else { 0.0 };
        let tile = if columns { tile.yx() } else { tile };
        let overlap = ((tile.y - side) / 2.0).trunc();
        Ok(Self {
            columns,
            parity: map.word("staggerindex", &[("odd", 1), ("even", 0)])?,
            shift: (tile.x / 2.0).trunc(),
            pitch: overlap + side,
            overlap,
            hexagonal,
        })
    }

    fn swapped(&self, pair: DVec2) -> DVec2 {
        if self.columns { pair.yx() } else { pair }
    }

    fn is_shifted(&self, cell: IVec2) -> bool {
        (if self.columns { cell.x } else { cell.y }) & 1 == self.parity
    }

    /// The top left of a cell's box, before any shift.
    fn corner(&self, cell: IVec2) -> DVec2 {
        cell.as_dvec2() * self.swapped(DVec2::new(2.0 * self.shift, self.pitch))
    }

    /// The size of a block of cells.
    fn size(&self, cells: DVec2) -> DVec2 {
        let cells = self.swapped(cells);
        let shift = if cells.y > 1.0 { self.shift } else { 0.0 };
        let size = cells * DVec2::new(2.0 * self.shift, self.pitch);
        self.swapped(size + DVec2::new(shift, self.overlap))
    }
}

/// The least and the greatest x, y and x − y of the cells that hold a tile.
#[derive(Clone, Copy)]
pub(super) struct Extent([IVec3; 2]);

impl Extent {
    pub(super) const EMPTY: Self = Self([IVec3::MAX, IVec3::MIN]);

    pub(super) fn include(&mut self, cell: IVec2) {
        let (cell, [least, most]) = (cell.extend(cell.x - cell.y), self.0);
        self.0 = [least.min(cell), most.max(cell)];
    }

    /// The first cell and the size of the 16×16 chunks that hold it, or of one cell if it is empty.
    fn chunks(self) -> (IVec2, DVec2) {
        let [first, last] = [self.0[0].xy() & !15, self.0[1].xy() | 15];
        if first.x > last.x {
            (IVec2::ZERO, DVec2::ONE)
        } else {
            (first, (last - first + 1).into())
        }
    }
}

/// A map's cells, in Tiled's pixels.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    orientation: Orientation,
    pub(super) tile: DVec2,
    /// The map's width and height, in cells.
    size: IVec2,
    infinite: bool,
}

impl Grid {
    pub(super) fn read(map: Element<'_>) -> Result<Self, Problem> {
        #[derive(Clone, Copy)]
        enum Named {
            Orthogonal,
            Isometric,
            Staggered,
            Hexagonal,
            Oblique,
        }
        let [width, height] = ["tilewidth", "tileheight"].map(|f| map.within(f, 1..=TILE_SIDE));
        let tile = DVec2::new(width?.into(), height?.into());
        let [width, height] = ["width", "height"].map(|f| map.within(f, 0..=COORDINATE as u32));
        let size = IVec2::new(width? as i32, height? as i32);
        let orders = [
            ("right-down", IVec2::new(1, 1)),
            ("right-up", IVec2::new(1, -1)),
            ("left-down", IVec2::new(-1, 1)),
            ("left-up", IVec2::new(-1, -1)),
        ];
        let order = map.word("renderorder", &orders)?;
        let orientations = [
            ("orthogonal", Named::Orthogonal),
            ("isometric", Named::Isometric),
            ("staggered", Named::Staggered),
            ("hexagonal", Named::Hexagonal),
            ("oblique", Named::Oblique),
        ];
        let orientation = match map.word("orientation", &orientations)? {
            Named::Orthogonal => Orientation::Rows { skew: DVec2::ZERO, order },
            Named::Oblique => Orientation::Rows { skew: map.pair(["skewx", "skewy"], 0.0)?, order },
            Named::Isometric => Orientation::Isometric,
            Named::Staggered => Orientation::Staggered(Stagger::read(map, tile, false)?),
            Named::Hexagonal => Orientation::Staggered(Stagger::read(map, tile, true)?),
        };
        Ok(Self { orientation, tile, size, infinite: map.or("infinite", false)? })
    }

    pub(super) fn is_isometric(&self) -> bool {
        matches!(self.orientation, Orientation::Isometric)
    }

    pub(super) fn is_hexagonal(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered(Stagger { hexagonal: true, .. }))
    }

    pub(super) fn transform(&self, host: Option<HostScene>) -> MapTransform {
        MapTransform::new(self.projection(), self.tile, self.object(DVec2::ZERO), host)
    }

    /// The transform of a world that starts with this map. Its cells count from its pixel 0,0.
    pub(super) fn transform_of_world(&self, host: Option<HostScene>) -> MapTransform {
        MapTransform::new(self.projection(), self.tile, DVec2::ZERO, host)
    }

    fn projection(&self) -> Projection {
        if self.is_isometric() { Projection::Isometric } else { Projection::Orthogonal }
    }

    /// The bottom left of a cell's box, where its tile stands.
    pub(super) fn anchor(&self, cell: IVec2) -> DVec2 {
        let at = cell.as_dvec2();
        match self.orientation {
            Orientation::Rows { skew, .. } => {
                let below = at + DVec2::Y;
                below * self.tile + below.yx() * skew
            }
            Orientation::Isometric => {
                let halves =
                    DVec2::new(at.x - at.y + f64::from(self.size.y - 1), at.x + at.y + 2.0);
                let anchor = halves * self.tile / 2.0;
                anchor.with_x(anchor.x.floor())
            }
            Orientation::Staggered(stagger) => {
                let shift = if stagger.is_shifted(cell) { stagger.shift } else { 0.0 };
                let height = DVec2::Y * stagger.size(DVec2::ONE);
                stagger.corner(cell) + stagger.swapped(DVec2::X * shift) + height
            }
        }
    }

    /// Cells are drawn in the order of these keys, which no two share.
    pub(super) fn draw_key(&self, cell: IVec2) -> [i32; 2] {
        match self.orientation {
            Orientation::Rows { order, .. } => (cell * order).yx().into(),
            Orientation::Isometric => [cell.x + cell.y, cell.x],
            Orientation::Staggered(stagger) => {
                [2 * cell.y + i32::from(stagger.columns && stagger.is_shifted(cell)), cell.x]
            }
        }
    }

    /// The pixel of an object's stored position.
    pub(super) fn object(&self, stored: DVec2) -> DVec2 {
        match self.orientation {
            Orientation::Rows { skew, .. } => stored + stored.yx() * skew / self.tile.yx(),
            // Both coordinates count in tile heights, along the ground.
            Orientation::Isometric => {
                let top = (f64::from(self.size.y) * self.tile.x / 2.0).floor();
                let x = (stored.x - stored.y) * self.tile.x / (2.0 * self.tile.y);
                DVec2::new(top + x, (stored.x + stored.y) / 2.0)
            }
            Orientation::Staggered(_) => stored,
        }
    }

    /// The least and the greatest corner of the map's cells in the world, where they need not be
    /// whole: a staggered map's rows lie half a cell apart.
    pub(super) fn ground(&self, occupied: Extent) -> [DVec2; 2] {
        if !self.is_isometric() {
            let [corner, size] = self.bounds(occupied);
            return [corner, corner + size].map(|pixel| self.transform(None).cells(pixel));
        }
        let (first, cells) =
            if self.infinite { occupied.chunks() } else { (IVec2::ZERO, self.size.as_dvec2()) };
        [first.as_dvec2(), first.as_dvec2() + cells]
    }

    /// The top left and the size, in whole pixels, of the map's cells: those of the `occupied`
    /// chunks, if it is infinite.
    pub(super) fn bounds(&self, occupied: Extent) -> [DVec2; 2] {
        let (first, cells) =
            if self.infinite { occupied.chunks() } else { (IVec2::ZERO, self.size.as_dvec2()) };
        let at = first.as_dvec2();
        match self.orientation {
            Orientation::Rows { .. } => {
                let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
                    .map(|corner| self.object((at + corner * cells) * self.tile));
                let least = corners.into_iter().fold(DVec2::INFINITY, DVec2::min).floor();
                let most = corners.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max).ceil();
                [least, most - least]
            }
            Orientation::Isometric => {
                // In half cells. tmxrasterizer starts at x + y on both axes, which may cut tiles
                // off.
                let (start, rows) = (at.element_sum(), f64::from(self.size.y));
                let [left, right] = occupied.0.map(|cell| f64::from(cell.z) + rows);
                let cuts = left - 1.0 < start || right + 1.0 > start + cells.element_sum();
                let x = if self.infinite && cuts { at.x - at.y - cells.y + rows } else { start };
                let corner = (DVec2::new(x, start) * self.tile / 2.0).trunc();
                [corner, (cells.element_sum() * self.tile / 2.0).trunc()]
            }
            Orientation::Staggered(stagger) => [stagger.corner(first), stagger.size(cells)],
        }
    }
}
