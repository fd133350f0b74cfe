//! Tiles with their keys worked out beforehand: the core of a tile map and of a scene's tile layer.

use std::ops::RangeInclusive;

use glam::I64Vec2;
use laige_core::limits::COORDINATE;

use super::fixed::WorldPos;
use super::key::Keying;
use super::quad_list::Instance;

/// The cells whose far edge is within the world, along either axis.
pub const CELLS: RangeInclusive<i32> = -COORDINATE..=COORDINATE - 1;

/// A tile's instance. Its `style` may be any number of the caller's: [`declare`] turns that into the
/// index of a frame's style.
#[inline]
pub fn tile(
    cell: [i32; 2],
    position: WorldPos,
    height: i32,
    style: u32,
    keying: Keying,
) -> Instance {
    debug_assert!(cell.iter().all(|index| CELLS.contains(index)));
    Instance { position, key: keying.key(position, height), height, style, item: item_of(cell) }
}

/// The [`Instance::item`] of a cell whose indices fit in 16 bits.
pub fn item_of(cell: [i32; 2]) -> u32 {
    u32::from(cell[0] as u16) | (cell[1] as u32) << 16
}

/// The cell that a tile's [`Instance::item`] stands for.
pub fn cell_of(item: u32) -> [i32; 2] {
    [(item as i16).into(), ((item >> 16) as i16).into()]
}

/// Adds `tiles` to a frame, moved by `shift`, with the styles that `restyle` gives for their own.
/// Only a tile that moves needs a new key.
#[inline]
pub fn declare<'a>(
    tiles: impl Iterator<Item = &'a Instance>,
    shift: I64Vec2,
    keying: Keying,
    mut restyle: impl FnMut(u32) -> u32,
    frame: &mut Vec<Instance>,
) {
    let tiles = tiles.map(|tile| Instance { style: restyle(tile.style), ..*tile });
    if shift == I64Vec2::ZERO {
        frame.extend(tiles);
    } else {
        frame.extend(tiles.map(|tile| {
            let position = WorldPos::saturating(tile.position.wide() + shift);
            Instance { position, key: keying.key(position, tile.height), ..tile }
        }));
    }
}
