//! The state that the readers of a Tiled map's layers share.

use super::grid::{Extent, Grid};
use super::templates::Templates;
use super::text::Text;
use super::tilesets::Tilesets;
use crate::map::{Import, MapTransform};

/// A map while its layers are read.
pub(super) struct Reader<'i, 'b> {
    pub(super) import: &'i mut Import<'b>,
    pub(super) grid: Grid,
    pub(super) transform: MapTransform,
    pub(super) tilesets: &'i mut Tilesets,
    pub(super) templates: &'i mut Templates,
    /// The cells that hold a tile, in any layer. They give an infinite map its size.
    pub(super) occupied: Extent,
    /// The text objects of the layer that is being read.
    pub(super) texts: Vec<Text>,
}
