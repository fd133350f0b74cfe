//! The state that the readers of an LDtk level's layers share.

use glam::DVec2;
use laige_frame::hints::MapParallax;

use super::definitions::Definitions;
use super::space::Space;
use super::tilesets::Tilesets;
use crate::element::Element;
use crate::map::{Import, MapTransform};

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

impl Reader<'_, '_, '_> {
    /// The pixels to cut from a layer's tile, at its top left and at its bottom right. The editor
    /// shows no tile past the level's edges.
    ///
    /// A level that is given directly ends at the picture's edges, so its tiles stay whole.
    pub(super) fn overhang(&self, space: Space, corner: DVec2, size: DVec2) -> [DVec2; 2] {
        if self.import.host.is_none() {
            return [DVec2::ZERO; 2];
        }
        let corner = corner + space.offset;
        [-corner, corner + size - self.size].map(|past| past.round().max(DVec2::ZERO))
    }

    /// Whether any of a layer's box, by its top left corner and size, lies within the level.
    pub(super) fn shows_any_of(&self, space: Space, [corner, size]: [DVec2; 2]) -> bool {
        let corner = corner + space.offset;
        corner.cmplt(self.size).all() && (corner + size).cmpgt(DVec2::ZERO).all()
    }
}
