//! Declaring the visible cells of a grid that repeats without end.

use std::ops::RangeInclusive;

use glam::I64Vec2;

use super::{LayerTick, Scratch};
use crate::culling::Octagon;
use crate::repeated_tiles::{RepeatedTiles, Tile};
use laige_engine::WorldPos;
use laige_engine::cells::item_of;
use laige_engine::fixed::ONE;
use laige_engine::quad_list::{Instance, QuadList};
use laige_frame::style::{Owner, Style};

impl LayerTick<'_> {
    /// The most cells that are looked at. It depends on the zoom, and not on where the camera is.
    pub(super) fn max_repeated_tiles(&self, tiles: &RepeatedTiles) -> u64 {
        let Some(window) = self.window_after_parallax(tiles) else { return 0 };
        let max = window.max_cells();
        let along = |axis: usize| {
            if tiles.repeat[axis] { max[axis] } else { max[axis].min(tiles.size[axis]) }
        };
        u64::from(along(0)) * u64::from(along(1))
    }

    pub(super) fn declare_repeated_tiles(
        &self,
        tiles: &RepeatedTiles,
        list: &mut QuadList<Style>,
        scratch: &mut Scratch,
    ) {
        let Some(window) = self.window_after_parallax(tiles) else { return };
        let style_of_kind = scratch.no_styles(tiles.kinds.len());
        // Where parallax puts the centre of cell 0,0, which may be far outside the world.
        let first_center = self.shift + ONE / 2;
        let owner = Owner::RepeatedTiles(-(first_center >> 16_i64));
        // The cells whose centres lie between two points along an axis.
        let between = |axis: usize, [min, max]: [i64; 2]| -> RangeInclusive<i64> {
            let first = (min - first_center[axis] + ONE - 1) >> 16;
            let last = (max - first_center[axis]) >> 16;
            if tiles.repeat[axis] {
                return first..=last;
            }
            let origin = tiles.origin[axis];
            first.max(origin)..=last.min(origin + i64::from(tiles.size[axis]) - 1)
        };

        for y in between(1, window.along_y()) {
            for x in between(0, window.along_x(first_center.y + y * ONE)) {
                let cell = I64Vec2::new(x, y);
                let Some(Tile { kind, height }) = tiles.at(cell, self.tick) else { continue };
                let style = *style_of_kind[kind as usize].get_or_insert_with(|| {
                    list.add_style(self.tile_style(owner, &tiles.kinds[kind as usize]))
                });
                let position = WorldPos::saturating(first_center + cell * ONE);
                let corners =
                    list.styles[style as usize].outline.place(self.viewport, position, height);
                if corners.clipped(self.viewport.extent).is_some() {
                    let key = tiles.keying.key(position, height);
                    let item = item_of((position.wide() >> 16_i64).as_ivec2().into());
                    list.instances.push(Instance { position, key, height, style, item });
                }
            }
        }
    }

    /// `None` if the grid has no tile at all.
    fn window_after_parallax(&self, tiles: &RepeatedTiles) -> Option<Octagon> {
        let overhang = self.bounds.filter(|_| !tiles.kinds.is_empty())?.overhang;
        Some(overhang.window(self.scene.view.projection, self.viewport))
    }
}
