//! A tile layer: an ordered list of cells, and how edits change them.

use std::collections::HashMap;

use glam::I64Vec2;

use super::appearance::{Appearance, Placement};
use laige_core::geometry::Rotation;
use laige_engine::key::Keying;
use laige_engine::quad_list::Instance;

/// What the tiles of one kind share.
#[derive(Clone, Copy, Debug)]
pub struct TileKind {
    pub appearance: Appearance,
    pub placement: Placement,
    pub rotation: Rotation,
}

/// The values that something takes, each with its first tick. The ticks ascend from 0.
#[derive(Clone, Debug)]
pub struct History<T>(pub Vec<(u32, T)>);

impl<T> History<T> {
    pub fn map<U>(self, change: impl Fn(T) -> U) -> History<U> {
        History(self.0.into_iter().map(|(tick, value)| (tick, change(value))).collect())
    }

    pub fn at(&self, tick: u32) -> &T {
        &self.0[self.0.partition_point(|&(from, _)| from <= tick) - 1].1
    }
}

/// A cell that edits change.
#[derive(Clone, Debug)]
pub struct EditedCell {
    /// The number of unedited cells that are declared before it.
    pub after: usize,
    pub tile: History<Option<Instance>>,
}

#[derive(Debug)]
pub struct Tiles {
    /// What each tile's `style` stands for.
    pub kinds: Vec<TileKind>,
    /// The tiles that never change, in declaration order.
    pub cells: Vec<Instance>,
    /// The others, in declaration order.
    pub edited: Vec<EditedCell>,
    /// How the cells' keys were made.
    pub keying: Keying,
    /// The cells that count towards the limit of quads, empty ones included.
    pub area: u64,
    /// Present if a sprite stands on the layer.
    pub ground: Option<Ground>,
}

/// The heights of a grid's cells, for what stands on them.
#[derive(Debug)]
pub struct Ground {
    pub origin: I64Vec2,
    /// The axes along which the grid repeats without end.
    pub repeat: [bool; 2],
    /// A pattern that repeats over the grid. Empty cells have height 0.
    pub pattern: Vec<i16>,
    /// Each column's offset in a row of the pattern, and each row's start in it.
    pub columns: Vec<u32>,
    pub rows: Vec<u32>,
    /// By cell, counted from the origin.
    pub edited: HashMap<I64Vec2, History<i16>>,
}

impl Ground {
    /// The height under a Q16.16 position.
    #[inline]
    pub fn height(&self, position: I64Vec2, tick: u32) -> i32 {
        let cell = (position >> 16_i64) - self.origin;
        let (Some(column), Some(row)) =
            (self.columns.get(cell.x as usize), self.rows.get(cell.y as usize))
        else {
            return if self.repeat == [false; 2] { 0 } else { self.height_beyond(cell, tick) };
        };
        self.height_of(cell, row + column, tick)
    }

    #[inline(never)]
    fn height_beyond(&self, cell: I64Vec2, tick: u32) -> i32 {
        let size = [self.columns.len(), self.rows.len()].map(|cells| cells as u32);
        match wrap(cell, size, self.repeat) {
            Some([x, y]) => {
                self.height_of(cell, self.rows[y as usize] + self.columns[x as usize], tick)
            }
            None => 0,
        }
    }

    #[inline]
    fn height_of(&self, cell: I64Vec2, place_in_pattern: u32, tick: u32) -> i32 {
        match self.edited.get(&cell) {
            Some(history) => (*history.at(tick)).into(),
            None => self.pattern[place_in_pattern as usize].into(),
        }
    }
}

/// The cell of a grid that shows at `cell`, if any. Both count from the grid's origin.
pub fn wrap(cell: I64Vec2, size: [u32; 2], repeat: [bool; 2]) -> Option<[u32; 2]> {
    let along = |axis: usize| {
        let (index, cells) = (cell[axis], i64::from(size[axis]));
        let index = if repeat[axis] { index.checked_rem_euclid(cells)? } else { index };
        (0..cells).contains(&index).then_some(index as u32)
    };
    Some([along(0)?, along(1)?])
}
