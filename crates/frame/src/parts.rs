//! Cutting a frame into parts, so that a large one can be hashed and drawn a part at a time.

use std::ops::Range;

use glam::{I64Vec2, UVec2};
use laige_core::color::Color;
use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_engine::quad_list::Instance;

use super::frame::{Frame, Setting};
use super::style::Style;
use super::view::View;

/// A rectangle that is cut into squares, which are numbered row by row.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub area: PixelRect,
    /// A power of two.
    pub side: u32,
}

impl Grid {
    pub fn squares(self) -> impl Iterator<Item = PixelRect> {
        self.area.squares(self.side)
    }

    pub fn count(self) -> usize {
        self.shape().as_u64vec2().element_product() as usize
    }

    #[inline]
    fn shape(self) -> UVec2 {
        (self.area.size + (self.side - 1)) >> self.side.trailing_zeros()
    }

    /// Visits the number of each square that a quad's bounding box overlaps.
    #[inline]
    pub fn for_each_under(self, corners: Corners, mut visit: impl FnMut(usize)) {
        let origin = corners.origin - self.area.corner.as_i64vec2() * PIXEL;
        let extent: I64Vec2 = self.area.size.as_i64vec2() * PIXEL;
        let Some([min, max]) = Corners { origin, ..corners }.clipped(extent) else { return };
        // This runs for every quad of a map, so it shifts where it would divide.
        let shift = (self.side * PIXEL as u32).trailing_zeros();
        let along = |axis: usize| -> Range<usize> {
            (min[axis] >> shift) as usize..((max[axis] + (1 << shift) - 1) >> shift) as usize
        };
        let columns = self.shape().x as usize;
        for row in along(1) {
            along(0).for_each(|column| visit(row * columns + column));
        }
    }
}

impl Frame {
    /// Sorts the quads at these places into the squares that they overlap, and keeps their order.
    pub fn bin(&self, places: impl Iterator<Item = u32>, grid: Grid) -> Vec<Vec<u32>> {
        let mut bins = vec![Vec::new(); grid.count()];
        for place in places {
            grid.for_each_under(self.quad_at(place).corners(), |square| bins[square].push(place));
        }
        bins
    }

    /// Becomes a `part` of an instanced frame, with just the quads at these places. Each style goes
    /// through `restyle`.
    pub fn crop_from(
        &mut self,
        whole: &Self,
        part: PixelRect,
        background: Color,
        places: &[u32],
        restyle: impl Fn(&Style) -> Style,
    ) {
        let Some(draw) = whole.instances() else { return };
        let setting = Setting {
            tick: whole.tick,
            view: View { size: part.size.into(), background, ..whole.view },
            viewport: whole.viewport.cropped(part),
            names: whole.names(),
            textures: &draw.textures,
        };
        self.fill(setting, 0, places.len(), |list| {
            let quads = places.iter().map(|&place| whole.quad_at(place));
            // Copy either every style or one for each quad, whichever is fewer.
            if whole.styles().len() < places.len() {
                list.styles.extend(whole.styles().iter().map(restyle));
                list.instances.extend(quads.map(|quad| *quad.instance));
            } else {
                for quad in quads {
                    let style = list.add_style(restyle(quad.style));
                    list.instances.push(Instance { style, ..*quad.instance });
                }
            }
            list.seal();
        });
    }
}
