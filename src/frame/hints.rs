//! What a source knows that its frames do not show. A source may leave all of it empty.

use glam::DVec2;

use super::fields::Field;
use super::id::QuadId;
use super::style::Region;
use crate::base::color::Color;
use crate::engine::animation::Animation;
use crate::engine::parallax::Parallax;

#[derive(Debug, Default)]
pub(crate) struct Hints {
    /// Each sprite that has a parent, and that parent. A parent's own entry comes first.
    pub(crate) parents: Vec<[QuadId; 2]>,
    pub(crate) fields: Vec<Field>,
    /// In the order of the frames' layers.
    pub(crate) layers: Vec<LayerHint>,
    /// Present for an editor's map that is given directly.
    pub(crate) whole_map: Option<WholeMap>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LayerHint {
    pub(crate) parallax: Parallax,
    /// Whether its quads are copies of one image, as many as the view needs.
    pub(crate) is_image: bool,
}

/// A map that is shown whole. Its view and camera follow from its bounds, and no quad ever moves,
/// comes or goes: from tick to tick, only the frames of its animations change.
#[derive(Clone, Debug, Default)]
pub(crate) struct WholeMap {
    /// The colour that a game would show behind it.
    pub(crate) background: Option<Color>,
    /// The parallax that a game would give a layer, by the layer's name. The picture has none.
    pub(crate) parallax: Vec<(String, MapParallax)>,
    /// What `Style::animation` refers to.
    pub(crate) animations: Vec<TileAnimation>,
}

/// A layer's parallax in its editor's own numbers. A layer that is fixed in the world has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MapParallax {
    pub(crate) factor: DVec2,
    /// Tiled's parallax origin, in pixels. It is 0 along an axis that does not move.
    pub(crate) origin: DVec2,
    /// LDtk's parallax scaling.
    pub(crate) is_scaled: bool,
}

/// An animated tile of a map.
#[derive(Clone, Debug)]
pub(crate) struct TileAnimation {
    pub(crate) sheet: u32,
    /// The tile that a designer paints with.
    pub(crate) tile: u64,
    pub(crate) animation: Animation,
    /// The texels of each of its steps.
    pub(crate) regions: Vec<Region>,
}
