//! Finding the few quads of a large layer that may be visible, without looking at the rest.
//!
//! A layer's quads reach only so far from their positions (`overhang`). So at each tick, all the
//! visible ones stand within one patch of ground, the *window* (`octagon`). A tree of bounds finds
//! those, in the order in which they are declared (`tree`).
//!
//! Culling may keep a quad that is not visible, and never drops one that is. Every sort is stable,
//! so the visible quads are in the same order either way.

mod octagon;
mod overhang;
mod tree;

use glam::I64Vec2;

pub(crate) use octagon::Octagon;
use overhang::{FrameSizes, Overhang};
use tree::BoundsTree;

use super::layer::{Content, Layer};
use super::model::SceneModel;
use super::repeated_tiles::RepeatedTiles;
use super::sprite::{Height, Sprite};
use super::tiles::{EditedCell, Tiles};
use laige_engine::fixed::world;
use laige_frame::view::{Projection, Space, Viewport};

/// An index for each layer that can be culled.
#[derive(Debug)]
pub(crate) struct SceneIndex(Vec<Option<LayerIndex>>);

impl SceneIndex {
    pub(crate) fn new(scene: &SceneModel) -> Self {
        let mut sizes = FrameSizes::new(scene);
        let of_layer = |layer: &Layer| match &layer.content {
            // All of a whole map is in view.
            _ if scene.whole_map.is_some() => None,
            _ if !layer.enabled || layer.space == Space::Screen => None,
            Content::Tiles(tiles) => Some(LayerIndex::of_tiles(tiles, &mut sizes)),
            Content::Sprites(sprites) => Some(LayerIndex::of_sprites(sprites, &mut sizes)),
            Content::RepeatedTiles(tiles) => Some(LayerIndex::of_repeated(tiles, &mut sizes)),
            Content::Image(_) => None,
        };
        Self(scene.layers.iter().map(of_layer).collect())
    }

    pub(crate) fn of_layer(&self, layer: u32) -> Option<&LayerIndex> {
        self.0[layer as usize].as_ref()
    }
}

#[derive(Debug)]
pub(crate) struct LayerIndex {
    pub(crate) overhang: Overhang,
    /// The layer's sprites, or its cells that no edit changes.
    pub(crate) items: BoundsTree,
    /// Its edited cells.
    pub(crate) edited: BoundsTree,
    /// The sprites that are not static, and so are never culled.
    pub(crate) moving: Vec<usize>,
}

impl LayerIndex {
    fn of_tiles(tiles: &Tiles, sizes: &mut FrameSizes<'_>) -> Self {
        let mut overhang = Overhang::of_kinds(&tiles.kinds, sizes);
        let items = BoundsTree::new(&tiles.cells, |tile| {
            overhang.add_height(tile.height);
            Octagon::at(tile.position.wide())
        });
        let edited = BoundsTree::new(&tiles.edited, |cell: &EditedCell| {
            let mut bounds = Octagon::EMPTY;
            for tile in cell.tile.0.iter().filter_map(|(_, tile)| *tile) {
                overhang.add_height(tile.height);
                bounds = Octagon::at(tile.position.wide());
            }
            bounds
        });
        Self { overhang, items, edited, moving: Vec::new() }
    }

    /// Indexes a repeating grid. It needs no tree, since its cells are worked out from the window.
    fn of_repeated(tiles: &RepeatedTiles, sizes: &mut FrameSizes<'_>) -> Self {
        let mut overhang = Overhang::of_kinds(&tiles.kinds, sizes);
        tiles.tiles().for_each(|tile| overhang.add_height(tile.height));
        let (items, edited, moving) = Default::default();
        Self { overhang, items, edited, moving }
    }

    fn of_sprites(sprites: &[Sprite], sizes: &mut FrameSizes<'_>) -> Self {
        let mut overhang = Overhang::NONE;
        let items = BoundsTree::new(sprites, |sprite| match sprite.height {
            Height::Steps(height) if sprite.is_static() => {
                overhang.add_shapes(sprite.appearance, &sprite.placement, sprite.rotation, sizes);
                overhang.add_height(height);
                Octagon::at(world(sprite.position))
            }
            _ => Octagon::EVERYWHERE,
        });
        let moving = (0..sprites.len()).filter(|&index| !sprites[index].is_static()).collect();
        Self { overhang, items, edited: BoundsTree::default(), moving }
    }

    /// What [`Layer::quads_at`] gives, without going through the static sprites.
    pub(crate) fn quads_at(&self, layer: &Layer, tick: u32) -> u64 {
        let Content::Sprites(sprites) = &layer.content else { return layer.quads_at(tick) };
        let of_moving = self.moving.iter().map(|&index| u64::from(sprites[index].quads_at(tick)));
        (sprites.len() - self.moving.len()) as u64 + of_moving.sum::<u64>()
    }

    /// Where a quad must stand, before parallax moves it by `shift`, to be visible. It is `None` if
    /// any may be.
    pub(crate) fn window(
        &self,
        projection: Projection,
        viewport: &Viewport,
        shift: I64Vec2,
    ) -> Option<Octagon> {
        let window = self.overhang.window(projection, viewport);
        // Positions saturate, so a quad from any distance may land on the edge of the world.
        if window.touches_edge_of_world() {
            return None;
        }
        let window = window.before(shift);
        let holds_all = self.items.lies_in(window) && self.edited.lies_in(window);
        if holds_all { None } else { Some(window) }
    }
}
