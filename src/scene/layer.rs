//! Layers, and the images that they may repeat.

use glam::DVec2;

use super::appearance::{Appearance, Placement};
use super::repeated_tiles::RepeatedTiles;
use super::sprite::Sprite;
use super::tiles::{Ground, TileKind, Tiles};
use crate::base::color::Color;
use crate::engine::Blend;
use crate::engine::parallax::Parallax;
use crate::frame::view::{Projection, Space, View};

/// How the quads of one depth are ordered. Ties keep their declaration order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Key,
    /// By row, then by height, then tiles before the rest, and then by key.
    Cell,
    Declared,
}

/// An upright image, which may repeat without end along either axis.
#[derive(Debug)]
pub(crate) struct ImageLayer {
    pub(crate) appearance: Appearance,
    pub(crate) placement: Placement,
    pub(crate) position: DVec2,
    pub(crate) repeat: [bool; 2],
}

#[derive(Debug)]
pub(crate) enum Content {
    Tiles(Tiles),
    RepeatedTiles(Box<RepeatedTiles>),
    Sprites(Vec<Sprite>),
    Image(ImageLayer),
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) depth: i32,
    /// The same for all layers of one depth.
    pub(crate) sort: Sort,
    pub(crate) enabled: bool,
    pub(crate) space: Space,
    pub(crate) parallax: Parallax,
    pub(crate) blend: Blend,
    pub(crate) material: u32,
    pub(crate) tint: Color,
    pub(crate) content: Content,
}

impl Layer {
    pub(crate) fn sprites(&self) -> &[Sprite] {
        match &self.content {
            Content::Sprites(sprites) => sprites,
            _ => &[],
        }
    }

    pub(crate) fn tile_kinds(&self) -> &[TileKind] {
        match &self.content {
            Content::Tiles(tiles) => &tiles.kinds,
            Content::RepeatedTiles(tiles) => &tiles.kinds,
            _ => &[],
        }
    }

    pub(crate) fn sprites_mut(&mut self) -> &mut [Sprite] {
        match &mut self.content {
            Content::Sprites(sprites) => sprites,
            _ => &mut [],
        }
    }

    /// The projection that its quads are ordered by. The screen is orthogonal in any view.
    pub(super) fn projection(&self, view: &View) -> Projection {
        if self.space == Space::Screen { Projection::Orthogonal } else { view.projection }
    }

    /// The heights of its cells, if a sprite stands on it.
    pub(super) fn ground(&self) -> Option<&Ground> {
        match &self.content {
            Content::Tiles(tiles) => tiles.ground.as_ref(),
            Content::RepeatedTiles(tiles) => tiles.ground.as_ref(),
            _ => None,
        }
    }

    /// Whether it has any quad to draw.
    pub(crate) fn has_quads(&self) -> bool {
        match &self.content {
            _ if !self.enabled => false,
            Content::Tiles(tiles) => !tiles.cells.is_empty() || !tiles.edited.is_empty(),
            Content::Sprites(sprites) => !sprites.is_empty(),
            Content::RepeatedTiles(_) | Content::Image(_) => true,
        }
    }

    /// The quads that it counts towards the limit at a tick. Empty cells count. Those of a repeated
    /// image or grid depend on the view, and are left out.
    pub(crate) fn quads_at(&self, tick: u32) -> u64 {
        match &self.content {
            _ if !self.enabled => 0,
            Content::Tiles(tiles) => tiles.area,
            Content::RepeatedTiles(_) => 0,
            Content::Sprites(sprites) => sprites.iter().map(|s| u64::from(s.quads_at(tick))).sum(),
            Content::Image(image_layer) => (image_layer.repeat == [false; 2]).into(),
        }
    }
}
