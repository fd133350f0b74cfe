//! What a caller gives to a tile map, and what it can get wrong.

use crate::batcher::BatchError;
use crate::blend::Blend;
use crate::key::KeyMath;
use crate::layout::Uv;

/// The shape of a [`TileMap`](super::TileMap).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileMapConfig {
    /// Columns and rows.
    pub size: [u32; 2],
    /// The first cell.
    pub origin: [i32; 2],
    /// The layer field of its keys.
    pub depth_layer: i32,
    /// The number of animation slots, from 1 to 256.
    pub max_animations: u32,
    /// The arithmetic of its keys.
    pub key_math: KeyMath,
}

impl TileMapConfig {
    /// A map at the origin, on layer 0, with 8 slots and fixed-point keys.
    pub const fn new(size: [u32; 2]) -> Self {
        Self { size, origin: [0, 0], depth_layer: 0, max_animations: 8, key_math: KeyMath::Fixed }
    }

    /// Sets the first cell.
    #[must_use]
    pub const fn with_origin(self, origin: [i32; 2]) -> Self {
        Self { origin, ..self }
    }

    /// Sets the layer field of its keys.
    #[must_use]
    pub const fn with_depth_layer(self, depth_layer: i32) -> Self {
        Self { depth_layer, ..self }
    }

    /// Sets the number of animation slots.
    #[must_use]
    pub const fn with_max_animations(self, max_animations: u32) -> Self {
        Self { max_animations, ..self }
    }

    /// Sets the arithmetic of its keys.
    #[must_use]
    pub const fn with_key_math(self, key_math: KeyMath) -> Self {
        Self { key_math, ..self }
    }
}

/// What fills a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Its texture.
    pub atlas: u32,
    /// Whole steps, within ±2047.
    pub height: i32,
    /// 0 for a static tile, or else its slot.
    pub animation: u32,
    /// A static tile's own frame index and UV, in place of those in [`DeclareOptions`].
    pub frame: Option<(u64, Uv)>,
}

impl Tile {
    /// A static tile at height 0.
    pub const fn new(atlas: u32) -> Self {
        Self { atlas, height: 0, animation: 0, frame: None }
    }

    /// Sets the height.
    #[must_use]
    pub const fn with_height(self, height: i32) -> Self {
        Self { height, ..self }
    }

    /// Plays the animation in this slot.
    #[must_use]
    pub const fn with_animation(self, animation: u32) -> Self {
        Self { animation, ..self }
    }

    /// Shows this frame of its sheet.
    #[must_use]
    pub const fn with_frame(self, index: u64, uv: Uv) -> Self {
        Self { frame: Some((index, uv)), ..self }
    }
}

/// What all the quads of one declared map share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeclareOptions {
    /// The UV of static tiles with no frame of their own. By default, the whole atlas.
    pub uv: Uv,
    /// By default, 0.
    pub material: u32,
    /// By default, alpha.
    pub blend: Blend,
}

impl DeclareOptions {
    /// Options with these three.
    pub const fn new(uv: Uv, material: u32, blend: Blend) -> Self {
        Self { uv, material, blend }
    }
}

impl Default for DeclareOptions {
    fn default() -> Self {
        Self::new(Uv::FULL, 0, Blend::Alpha)
    }
}

/// Why a tile map refused a call, which then changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TileMapError {
    /// `max_animations` is not in 1..=256.
    #[error("max_animations must be from 1 to 256")]
    MaxAnimations,
    /// A side of the map is 0.
    #[error("a map has at least one column and one row")]
    Size,
    /// The depth layer is not in −512..=511.
    #[error("the depth layer must be from -512 to 511")]
    DepthLayer,
    /// A cell of the map is not in −32767..=32766.
    #[error("every cell must be from -32,767 to 32,766")]
    CellRange,
    /// The map's cells do not fit in memory.
    #[error("there is not enough memory for the map's cells")]
    OutOfMemory,
    /// The cell is not in the map.
    #[error("the cell is outside the map")]
    Position,
    /// The height is not within ±2047.
    #[error("a height must be within ±2,047")]
    Height,
    /// The animation id is past `max_animations`, or is 0 where a slot is needed.
    #[error("the map has no such animation slot")]
    AnimationId,
    /// The number of tiles is not the number of cells.
    #[error("there must be one entry for each cell")]
    Length,
    /// The frame count is not in 1..=64.
    #[error("an animation has from 1 to 64 frames")]
    FrameCount,
    /// The ticks a frame are 0.
    #[error("a frame lasts at least one tick")]
    FrameTicks,
    /// The layout has a frame side, columns or rows of 0.
    #[error("the layout has a frame side, columns or rows of 0")]
    ZeroExtent,
    /// The animation has more frames than its layout.
    #[error("the animation has more frames than its layout")]
    FramesPastLayout,
    /// A side of the layout's tight sheet is past 2^24.
    #[error("a side of the layout's sheet is past 16,777,216 texels")]
    SheetSize,
    /// A tile plays this slot, which has not been set.
    #[error("a tile plays animation slot {0}, which is not set")]
    UnsetSlot(u32),
    /// The parallax layer has not been set.
    #[error("the parallax layer is not set")]
    UnsetLayer,
    /// The parallax layer's source is not a tile map.
    #[error("the parallax layer's source is not a tile map")]
    LayerSource,
    /// The parallax layer's depth layer is not the map's.
    #[error("the parallax layer and the map have different depth layers")]
    LayerDepth,
    /// The batcher's frame is built, or has no room for all the tiles.
    #[error(transparent)]
    Batch(#[from] BatchError),
}
