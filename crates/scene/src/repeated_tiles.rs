//! A tile layer whose grid repeats without end. It keeps no list of cells: each is looked up when
//! it comes into view.

use std::collections::HashMap;

use glam::I64Vec2;

use super::tiles::{Ground, History, TileKind, wrap};
use laige_engine::key::Keying;

/// What a cell that is not empty holds.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub kind: u32,
    pub height: i32,
}

#[derive(Debug)]
pub struct RepeatedTiles {
    pub kinds: Vec<TileKind>,
    pub keying: Keying,
    /// The first cell and the size of the grid, and the axes along which it repeats.
    pub origin: I64Vec2,
    pub size: [u32; 2],
    pub repeat: [bool; 2],
    /// The cells that repeat within the grid, row by row, and how many that is each way.
    pub pattern: Vec<Option<Tile>>,
    pub period: [u32; 2],
    /// By cell, counted from the origin. An edit does not repeat.
    pub edited: HashMap<I64Vec2, History<Option<Tile>>>,
    /// Present if a sprite stands on the layer.
    pub ground: Option<Ground>,
}

impl RepeatedTiles {
    /// `cell` counts as ids do.
    pub(crate) fn at(&self, cell: I64Vec2, tick: u32) -> Option<Tile> {
        let cell = cell - self.origin;
        if let Some(history) = self.edited.get(&cell) {
            return *history.at(tick);
        }
        let ([x, y], [columns, rows]) = (wrap(cell, self.size, self.repeat)?, self.period);
        self.pattern[(y % rows * columns + x % columns) as usize]
    }

    /// Every tile that it ever shows.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Tile> {
        let edited = self.edited.values().flat_map(|history| &history.0).map(|(_, tile)| tile);
        self.pattern.iter().chain(edited).copied().flatten()
    }
}
