//! Aseprite's own files. Each frame is flattened to the picture that Aseprite exports for it.

mod blend;
mod compose;
mod read;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::clip::{Clip, CutSheet, Tag};
use super::images::Images;
use crate::base::error::Problem;
use crate::base::limits;
use crate::io::files::{self, has_extension};
use blend::Mode;

pub(super) fn is_named(path: &Path) -> bool {
    has_extension(path, "aseprite") || has_extension(path, "ase")
}

/// A sheet of a file's frames, with its tags.
pub(super) fn sheet(path: &Path, place: &Problem, images: &mut Images) -> Result<CutSheet, String> {
    let (file, frames) = images.add_frames(path, place)?;
    let durations: Vec<u32> = file.frames.iter().map(|frame| frame.duration).collect();
    Ok(CutSheet {
        image: frames[0],
        regions: frames.iter().map(|frame| frame.whole()).collect(),
        names: Vec::new(),
        clips: Clip::of_tags(&file.tags, &durations, 0)
            .map_err(|why| files::unreadable(path, &why))?,
    })
}

/// A file whose structure has been checked, and whose pixels are still compressed.
pub(super) struct Aseprite {
    pub(super) size: [u32; 2],
    /// At least one.
    pub(super) frames: Vec<Frame>,
    /// The features that it uses and that are left out.
    pub(super) unsupported: Vec<String>,
    depth: Depth,
    /// Whether a group is flattened, and then blended as one layer.
    flattens_groups: bool,
    /// From the bottom up; a group comes before what it holds.
    layers: Vec<Layer>,
    /// By id.
    tilesets: HashMap<u32, Tileset>,
    tags: Vec<Tag>,
}

impl Aseprite {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        read::file(&files::read(path, limits::FILE_BYTES)?)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Rgba,
    Grey,
    /// With the index that is clear, outside the background layer.
    Indexed(u8),
}

pub(super) struct Frame {
    /// Milliseconds.
    duration: u32,
    palette: Arc<[[u8; 4]; 256]>,
    /// Ascending by layer, with at most one for each.
    cels: Vec<Cel>,
}

struct Layer {
    name: String,
    /// The group that holds it.
    parent: Option<usize>,
    /// The layers that it holds, at any level.
    within: Range<usize>,
    is_group: bool,
    /// Whether it and its groups are visible, and it is no reference layer.
    is_drawn: bool,
    is_background: bool,
    mode: Mode,
    opacity: u8,
    tileset: Option<u32>,
}

struct Cel {
    layer: usize,
    position: [i32; 2],
    opacity: u8,
    /// The layers that it moves up by.
    z_index: i32,
    /// Linked cels share it.
    data: Arc<CelData>,
}

struct CelData {
    /// In pixels, or in tiles.
    size: [u32; 2],
    bytes: Vec<u8>,
    is_compressed: bool,
    tiles: Option<TileFormat>,
}

/// How a tilemap stores each tile.
#[derive(Clone, Copy)]
struct TileFormat {
    bytes: usize,
    id_mask: u32,
    /// Along x, along y, and the diagonal.
    flip_masks: [u32; 3],
}

struct Tileset {
    tile: [u32; 2],
    count: u32,
    /// Whether tile 0 is the empty one. Before, that was the id with every bit set.
    zero_is_empty: bool,
    /// The tiles one under another, compressed; absent if they are in another file.
    packed: Option<Vec<u8>>,
}
