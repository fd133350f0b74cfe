//! What the indices in a frame are called. All the frames of one source can share this.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::id::Item;

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// The file that errors name.
    pub(crate) path: PathBuf,
    /// From back to front.
    pub(crate) layers: Vec<LayerName>,
    pub(crate) sheets: Vec<SheetName>,
    /// Ascending by bytes, so that an index sorts as its name does.
    pub(crate) atlases: Vec<String>,
    /// The file that each texture was read from, if any.
    pub(crate) texture_files: Vec<Option<Arc<Path>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct LayerName {
    pub(crate) name: Arc<str>,
    /// A hidden layer has no quads.
    pub(crate) is_hidden: bool,
    pub(crate) sprites: Vec<SpriteName>,
}

#[derive(Clone, Debug)]
pub(crate) struct SpriteName {
    pub(crate) item: Item,
    pub(crate) copy: CopyNumber,
    /// What an editor calls it, where its id says little: an object's name and class.
    pub(crate) label: Option<Arc<str>>,
}

/// What ends the ids of a sprite's quads.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CopyNumber {
    /// The sprite is scattered, and each quad has its own number.
    Each,
    /// It has one quad. Its name may end as a copy's id does, like `bat.2`.
    Fixed(Option<u32>),
}

#[derive(Clone, Debug)]
pub(crate) struct SheetName {
    pub(crate) name: Arc<str>,
    pub(crate) has_image: bool,
    /// The file that defines it, if it has one of its own, as a Tiled tileset may.
    pub(crate) file: Option<Arc<Path>>,
}
