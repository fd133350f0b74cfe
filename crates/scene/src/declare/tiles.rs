//! Declaring a tile layer: all its cells, or just those near the view.

use super::{LayerTick, Scratch};
use crate::culling::{LayerIndex, Octagon};
use crate::tiles::{TileKind, Tiles};
use laige_engine::cells;
use laige_engine::quad_list::{Instance, QuadList};
use laige_frame::style::{Owner, Style};

impl LayerTick<'_> {
    pub(super) fn declare_tiles(
        &self,
        tiles: &Tiles,
        list: &mut QuadList<Style>,
        scratch: &mut Scratch,
    ) {
        match self.window() {
            Some((index, window)) => self.declare_tiles_in(tiles, index, window, list, scratch),
            None => self.declare_all_tiles(tiles, list),
        }
    }

    fn declare_all_tiles(&self, tiles: &Tiles, list: &mut QuadList<Style>) {
        let first_style = list.styles.len() as u32;
        let style = |kind| self.tile_style(Owner::Tiles, kind);
        list.styles.extend(tiles.kinds.iter().map(style));
        let mut add = |run: &[Instance]| {
            let restyle = |kind| first_style + kind;
            cells::declare(run.iter(), self.shift, tiles.keying, restyle, &mut list.instances);
        };
        let mut done = 0;
        for cell in &tiles.edited {
            add(&tiles.cells[done..cell.after]);
            add(cell.tile.at(self.tick).as_slice());
            done = cell.after;
        }
        add(&tiles.cells[done..]);
    }

    /// Declares the tiles in the window. Only their kinds get a style, since a large map has many.
    fn declare_tiles_in(
        &self,
        tiles: &Tiles,
        index: &LayerIndex,
        window: Octagon,
        list: &mut QuadList<Style>,
        scratch: &mut Scratch,
    ) {
        let style_of_kind = scratch.no_styles(tiles.kinds.len());
        let mut add = |run: &[Instance]| {
            let restyle = |kind: u32| {
                *style_of_kind[kind as usize].get_or_insert_with(|| {
                    list.styles.push(self.tile_style(Owner::Tiles, &tiles.kinds[kind as usize]));
                    list.styles.len() as u32 - 1
                })
            };
            let near = run.iter().filter(|tile| window.contains(tile.position.wide()));
            cells::declare(near, self.shift, tiles.keying, restyle, &mut list.instances);
        };
        let mut edited = index.edited.runs_in(window).flat_map(|run| &tiles.edited[run]).peekable();
        for run in index.items.runs_in(window) {
            let mut done = run.start;
            while let Some(cell) = edited.next_if(|cell| cell.after < run.end) {
                let until = cell.after.max(done);
                add(&tiles.cells[done..until]);
                add(cell.tile.at(self.tick).as_slice());
                done = until;
            }
            add(&tiles.cells[done..run.end]);
        }
        for cell in edited {
            add(cell.tile.at(self.tick).as_slice());
        }
    }

    pub(super) fn tile_style(&self, owner: Owner, kind: &TileKind) -> Style {
        self.style(owner, kind.appearance, self.tick, &kind.placement, kind.rotation)
    }
}
