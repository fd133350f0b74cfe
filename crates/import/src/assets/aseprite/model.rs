//! What an Aseprite file holds: frames of cels, on a tree of layers.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::blend::Mode;
use crate::assets::cut_sheet::Unapplied;
use crate::assets::tags::Tag;

/// A file whose structure has been checked, and whose pixels are still compressed.
pub(in crate::assets) struct Aseprite {
    pub(in crate::assets) size: [u32; 2],
    /// At least one.
    pub(in crate::assets) frames: Vec<Frame>,
    /// The features that it uses and that are left out.
    pub(in crate::assets) unsupported: Vec<String>,
    /// The mistakes in it that Aseprite passes over too.
    pub(crate) warnings: Vec<String>,
    /// Its slices and its pixel ratio.
    pub(crate) unapplied: Vec<Unapplied>,
    pub(super) depth: Depth,
    /// Whether a group is flattened, and then blended as one layer.
    pub(super) flattens_groups: bool,
    /// From the bottom up; a group comes before what it holds.
    pub(super) layers: Vec<Layer>,
    /// By id.
    pub(super) tilesets: HashMap<u32, Tileset>,
    pub(in crate::assets) tags: Vec<Tag>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Rgba,
    Grey,
    /// With the index that is clear, outside the background layer.
    Indexed(u8),
}

pub(in crate::assets) struct Frame {
    /// Milliseconds.
    pub(in crate::assets) duration: u32,
    pub(super) palette: Arc<[[u8; 4]; 256]>,
    /// Ascending by layer, with at most one for each.
    pub(super) cels: Vec<Cel>,
}

pub(super) struct Layer {
    pub(super) name: String,
    /// The group that holds it.
    pub(super) parent: Option<usize>,
    /// The layers that it holds, at any level.
    pub(super) within: Range<usize>,
    pub(super) is_group: bool,
    /// Whether it and its groups are visible, and it is no reference layer.
    pub(super) is_drawn: bool,
    pub(super) is_background: bool,
    pub(super) mode: Mode,
    pub(super) opacity: u8,
    pub(super) tileset: Option<u32>,
}

pub(super) struct Cel {
    pub(super) layer: usize,
    pub(super) position: [i32; 2],
    pub(super) opacity: u8,
    /// The layers that it moves up by.
    pub(super) z_index: i32,
    /// Linked cels share it.
    pub(super) data: Arc<CelData>,
}

pub(super) struct CelData {
    /// In pixels, or in tiles.
    pub(super) size: [u32; 2],
    pub(super) bytes: Vec<u8>,
    pub(super) is_compressed: bool,
    pub(super) tiles: Option<TileFormat>,
}

/// How a tilemap stores each tile.
#[derive(Clone, Copy)]
pub(super) struct TileFormat {
    /// 8, 16 or 32, in a file that has been checked.
    pub(super) bits: u16,
    pub(super) id_mask: u32,
    /// Along x, along y, and the diagonal.
    pub(super) flip_masks: [u32; 3],
}

pub(super) struct Tileset {
    pub(super) tile: [u32; 2],
    pub(super) count: u32,
    /// Whether tile 0 is the empty one. Before, that was the id with every bit set.
    pub(super) zero_is_empty: bool,
    /// The tiles one under another, compressed; absent if they are in another file.
    pub(super) packed: Option<Vec<u8>>,
}
