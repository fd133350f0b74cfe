//! Layers, and the images that they may repeat.

use glam::DVec2;

use super::appearance::{Appearance, Placement};
use super::repeated_tiles::RepeatedTiles;
use super::sprite::Sprite;
use super::tiles::{Ground, TileKind, Tiles};
use laige_core::color::Color;
use laige_engine::Blend;
use laige_engine::parallax::Parallax;
use laige_frame::view::{Projection, Space, View};

/// How the quads of one depth are ordered. Ties keep their declaration order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Key,
    /// By row, then by height, then tiles before the rest, and then by key.
    Cell,
    Declared,
}

/// An upright image, which may repeat without end along either axis.
#[derive(Debug)]
pub struct ImageLayer {
    pub appearance: Appearance,
    pub placement: Placement,
    pub position: DVec2,
    pub repeat: [bool; 2],
}

#[derive(Debug)]
pub enum Content {
    Tiles(Tiles),
    RepeatedTiles(Box<RepeatedTiles>),
    Sprites(Vec<Sprite>),
    Image(ImageLayer),
}

#[derive(Debug)]
pub struct Layer {
    pub name: String,
    pub depth: i32,
    /// The same for all layers of one depth.
    pub sort: Sort,
    pub enabled: bool,
    pub space: Space,
    pub parallax: Parallax,
    pub blend: Blend,
    pub material: u32,
    pub tint: Color,
    pub content: Content,
}

impl Layer {
    pub fn sprites(&self) -> &[Sprite] {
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

    pub fn sprites_mut(&mut self) -> &mut [Sprite] {
        match &mut self.content {
            Content::Sprites(sprites) => sprites,
            _ => &mut [],
        }
    }

    /// The projection that its quads are ordered by. The screen is orthogonal in any view.
    pub(crate) fn projection(&self, view: &View) -> Projection {
        if self.space == Space::Screen { Projection::Orthogonal } else { view.projection }
    }

    /// The heights of its cells, if a sprite stands on it.
    pub(crate) fn ground(&self) -> Option<&Ground> {
        match &self.content {
            Content::Tiles(tiles) => tiles.ground.as_ref(),
            Content::RepeatedTiles(tiles) => tiles.ground.as_ref(),
            _ => None,
        }
    }

    /// Whether it has any quad to draw.
    pub fn has_quads(&self) -> bool {
        match &self.content {
            _ if !self.enabled => false,
            Content::Tiles(tiles) => !tiles.cells.is_empty() || !tiles.edited.is_empty(),
            Content::Sprites(sprites) => !sprites.is_empty(),
            Content::RepeatedTiles(_) | Content::Image(_) => true,
        }
    }

    /// The quads that it counts towards the limit at a tick. Empty cells count. Those of a repeated
    /// image or grid depend on the view, and are left out.
    pub fn quads_at(&self, tick: u32) -> u64 {
        match &self.content {
            _ if !self.enabled => 0,
            Content::Tiles(tiles) => tiles.area,
            Content::RepeatedTiles(_) => 0,
            Content::Sprites(sprites) => sprites.iter().map(|s| u64::from(s.quads_at(tick))).sum(),
            Content::Image(image_layer) => (image_layer.repeat == [false; 2]).into(),
        }
    }
}
