//! A grid of tiles with heights and animation slots.

mod tile;

use glam::I64Vec2;
use laige_core::limits::{HEIGHT, TILE_ANIMATIONS, TILE_RUN_FRAMES};
pub use tile::{DeclareOptions, Tile, TileMapConfig, TileMapError};

use super::animation::{Animation, Frames, PlayMode};
use super::batcher::{Batcher, Surface};
use super::cells::{self, CELLS};
use super::fixed::WorldPos;
use super::key::{DepthAxis, DepthKey, Keying, LAYERS};
use super::layout::{SheetLayout, Uv};
use super::parallax::{ParallaxLayers, ParallaxSource};
use super::quad_list::{Group, Instance};

/// An animation that all its tiles play in phase.
#[derive(Clone, Debug)]
struct Slot {
    animation: Animation,
    uvs: Vec<Uv>,
    /// The map's clock when the slot was set.
    since: u64,
}

/// A grid of isometric tiles. Keys are worked out when a tile is set, not each frame.
#[derive(Clone, Debug)]
pub struct TileMap {
    config: TileMapConfig,
    /// Row by row.
    cells: Vec<Option<(Tile, Instance)>>,
    /// By animation id; the first is never set.
    slots: Vec<Option<Slot>>,
    /// The number of tiles with each animation id.
    players: Vec<usize>,
    clock: u64,
}

impl TileMap {
    /// An empty map. It checks `max_animations`, the size, the layer and the cells, in that order.
    pub fn new(config: TileMapConfig) -> Result<Self, TileMapError> {
        let TileMapConfig { size, origin, depth_layer, max_animations, .. } = config;
        let in_range = |axis: usize| {
            let last = i64::from(origin[axis]) + i64::from(size[axis]) - 1;
            CELLS.contains(&origin[axis]) && last <= i64::from(*CELLS.end())
        };
        ensure((1..=TILE_ANIMATIONS).contains(&max_animations), TileMapError::MaxAnimations)?;
        ensure(!size.contains(&0), TileMapError::Size)?;
        ensure(LAYERS.contains(&depth_layer), TileMapError::DepthLayer)?;
        ensure(in_range(0) && in_range(1), TileMapError::CellRange)?;

        let (count, ids) = (size[0] as usize * size[1] as usize, max_animations as usize + 1);
        let mut cells = Vec::new();
        cells.try_reserve_exact(count).map_err(|_| TileMapError::OutOfMemory)?;
        cells.resize(count, None);
        Ok(Self { config, cells, slots: vec![None; ids], players: vec![0; ids], clock: 0 })
    }

    /// What it was made with.
    pub fn config(&self) -> &TileMapConfig {
        &self.config
    }

    /// The tile in a cell, unless the cell is empty or outside the map.
    pub fn tile(&self, cell: [i32; 2]) -> Option<Tile> {
        self.cells[self.index_of(cell)?].map(|(tile, _)| tile)
    }

    /// The key of the tile in a cell, unless the cell is empty or outside the map.
    pub fn key(&self, cell: [i32; 2]) -> Option<DepthKey> {
        self.cells[self.index_of(cell)?].map(|(_, instance)| instance.key)
    }

    /// Fills or empties a cell. It checks the position, the height and the animation id.
    pub fn set_tile(&mut self, cell: [i32; 2], tile: Option<Tile>) -> Result<(), TileMapError> {
        let index = self.index_of(cell).ok_or(TileMapError::Position)?;
        self.check(tile)?;
        self.write(index, tile);
        Ok(())
    }

    /// Replaces every cell, row by row. It checks the length and all the tiles before it writes any.
    pub fn rebuild(&mut self, tiles: &[Option<Tile>]) -> Result<(), TileMapError> {
        ensure(tiles.len() == self.cells.len(), TileMapError::Length)?;
        tiles.iter().try_for_each(|&tile| self.check(tile))?;
        tiles.iter().enumerate().for_each(|(index, &tile)| self.write(index, tile));
        Ok(())
    }

    /// Makes a slot loop over the first `frame_count` frames of the layout's tight sheet, starting
    /// now. It checks its arguments in order, and allocates the frames' UVs.
    pub fn set_animation(
        &mut self,
        id: u32,
        frame_count: u32,
        frame_ticks: u32,
        layout: SheetLayout,
    ) -> Result<(), TileMapError> {
        ensure((1..=self.config.max_animations).contains(&id), TileMapError::AnimationId)?;
        ensure((1..=TILE_RUN_FRAMES).contains(&frame_count), TileMapError::FrameCount)?;
        ensure(frame_ticks >= 1, TileMapError::FrameTicks)?;
        ensure(!layout.has_zero_extent(), TileMapError::ZeroExtent)?;
        ensure(u64::from(frame_count) <= layout.frame_count(), TileMapError::FramesPastLayout)?;
        let sheet = layout.tight_size().ok_or(TileMapError::SheetSize)?;

        let frames = Frames::Run { first: 0, count: frame_count };
        self.slots[id as usize] = Some(Slot {
            animation: Animation::even(frames, frame_ticks, PlayMode::Loop),
            uvs: (0..frame_count)
                .map(|index| Uv::of(layout.unchecked_rect(index.into()), sheet))
                .collect(),
            since: self.clock,
        });
        Ok(())
    }

    /// Moves every animation on by one tick. Call it once a tick, not once a rendered frame.
    pub fn advance(&mut self) {
        self.clock += 1;
    }

    /// The frame index and UV that a slot shows now, if it is set.
    pub fn animation_frame(&self, id: u32) -> Option<(u64, Uv)> {
        let slot = self.slots.get(id as usize)?.as_ref()?;
        let frame = slot.animation.frame_at(self.clock - slot.since);
        Some((frame, slot.uvs[frame as usize]))
    }

    /// Adds a unit quad for each tile, row by row, at its cell's centre: all of them, or none.
    pub fn declare(
        &self,
        batcher: &mut Batcher,
        options: &DeclareOptions,
    ) -> Result<(), TileMapError> {
        batcher.room_for(0)?;
        self.declare_shifted(batcher, options, I64Vec2::ZERO)
    }

    /// Declares the map moved by a parallax layer, and keys each moved centre. A disabled layer
    /// adds nothing and succeeds.
    pub fn declare_under(
        &self,
        batcher: &mut Batcher,
        options: &DeclareOptions,
        layers: &ParallaxLayers,
        layer_id: u32,
        camera: WorldPos,
    ) -> Result<(), TileMapError> {
        batcher.room_for(0)?;
        let layer = layers.get(layer_id).ok_or(TileMapError::UnsetLayer)?;
        ensure(layer.source == ParallaxSource::TileMap, TileMapError::LayerSource)?;
        ensure(layer.depth_layer == self.config.depth_layer, TileMapError::LayerDepth)?;
        if !layer.enabled {
            return Ok(());
        }
        self.declare_shifted(batcher, options, layer.parallax().shift(camera, 0))
    }

    fn declare_shifted(
        &self,
        batcher: &mut Batcher,
        options: &DeclareOptions,
        shift: I64Vec2,
    ) -> Result<(), TileMapError> {
        let unset = |&id: &usize| self.players[id] > 0 && self.slots[id].is_none();
        if let Some(id) = (1..self.slots.len()).find(unset) {
            return Err(TileMapError::UnsetSlot(id as u32));
        }
        let list = batcher.room_for(self.players.iter().sum())?;
        let mut next_style = list.styles.len() as u32;
        list.styles.extend(self.cells.iter().flatten().map(|(tile, _)| {
            let shown = self.animation_frame(tile.animation).or(tile.frame);
            let (frame, uv) = shown.unwrap_or((0, options.uv));
            Surface { uv, frame, group: Group::new(tile.atlas, options.material, options.blend) }
        }));
        let in_turn = |_| {
            next_style += 1;
            next_style - 1
        };
        let tiles = self.cells.iter().flatten().map(|(_, instance)| instance);
        cells::declare(tiles, shift, self.keying(), in_turn, &mut list.instances);
        Ok(())
    }

    fn keying(&self) -> Keying {
        let TileMapConfig { key_math, depth_layer, .. } = self.config;
        Keying { math: key_math, axis: DepthAxis::Diagonal, layer: depth_layer }
    }

    fn index_of(&self, cell: [i32; 2]) -> Option<usize> {
        let TileMapConfig { origin, size, .. } = self.config;
        let along = |axis: usize| {
            let steps = u32::try_from(cell[axis].checked_sub(origin[axis])?).ok()?;
            (steps < size[axis]).then_some(steps as usize)
        };
        Some(along(1)? * size[0] as usize + along(0)?)
    }

    fn check(&self, tile: Option<Tile>) -> Result<(), TileMapError> {
        let Some(tile) = tile else { return Ok(()) };
        ensure((-HEIGHT..=HEIGHT).contains(&tile.height), TileMapError::Height)?;
        ensure(tile.animation <= self.config.max_animations, TileMapError::AnimationId)
    }

    fn write(&mut self, index: usize, tile: Option<Tile>) {
        if let Some((old, _)) = self.cells[index] {
            self.players[old.animation as usize] -= 1;
        }
        let ([x, y], columns) = (self.config.origin, self.config.size[0] as usize);
        let cell = [x + (index % columns) as i32, y + (index / columns) as i32];
        self.cells[index] = tile.map(|tile| {
            self.players[tile.animation as usize] += 1;
            (tile, cells::tile(cell, WorldPos::cell_center(cell), tile.height, 0, self.keying()))
        });
    }
}

fn ensure(holds: bool, otherwise: TileMapError) -> Result<(), TileMapError> {
    if holds { Ok(()) } else { Err(otherwise) }
}
