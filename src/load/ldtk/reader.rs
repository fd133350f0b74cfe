//! The state that the readers of an LDtk level's layers share.

use glam::DVec2;

use super::definitions::Definitions;
use super::tilesets::Tilesets;
use crate::frame::hints::MapParallax;
use crate::load::element::Element;
use crate::load::map::{Import, MapTransform};

/// A level while its layers are read.
pub(super) struct Reader<'a, 'i, 'b> {
    pub(super) import: &'i mut Import<'b>,
    pub(super) project: Element<'a>,
    pub(super) transform: MapTransform,
    /// The level's size, in pixels.
    pub(super) size: DVec2,
    pub(super) layers: Definitions<'a>,
    pub(super) entities: Definitions<'a>,
    pub(super) tilesets: Tilesets<'a>,
    /// The quads that pictures have been cut into so far.
    pub(super) pieces: u64,
    /// The parallax of each layer so far that draws something and is not fixed in the world.
    pub(super) parallax: Vec<(String, MapParallax)>,
}
