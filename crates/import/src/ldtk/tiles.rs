//! The tiles that a tile layer or an auto-layer lists.

use std::collections::HashMap;

use glam::{BVec2, DVec2, UVec2};
use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_core::flip::Flip;
use laige_core::limits::TILE_SIDE;
use laige_core::texture::TexelRect;
use laige_model::appearance::Appearance;
use laige_model::sprite::Sprite;

use super::reader::Reader;
use super::space::Space;
use crate::element::Element;

impl Reader<'_, '_, '_> {
    /// Tiles may be stacked or off the grid, so each is a sprite that is named after its cell:
    /// `3,4`, then `3,4#2`.
    pub(super) fn tiles(
        &mut self,
        instance: Element<'_>,
        list: &str,
        definition: Element<'_>,
        space: Space,
    ) -> Result<Vec<Sprite>, Problem> {
        let tiles = instance.list(list)?;
        if tiles.is_empty() {
            return Ok(Vec::new());
        }
        self.import.count(tiles.len() as u64).map_err(|why| instance.problem(why))?;
        let Some(tileset) = self.tilesets.of(instance, "__tilesetDefUid", self.import)? else {
            return Ok(vec![]);
        };
        let grid = f64::from(instance.within("__gridSize", 1..=TILE_SIDE)?);
        let side = tileset.layout.frame[0];
        let pivot = definition.pair(["tilePivotX", "tilePivotY"], 0.0)?;
        let (mut sprites, mut stacked) = (Vec::with_capacity(tiles.len()), HashMap::new());
        let mut has_warned = false;
        for tile in tiles {
            let at = DVec2::from(tile.need::<[f64; 2]>("px")?);
            let cell = (at / grid).floor().as_ivec2();
            let name = match *stacked.entry(cell).and_modify(|count| *count += 1).or_insert(1) {
                1 => format!("{},{}", cell.x, cell.y),
                count => format!("{},{}#{count}", cell.x, cell.y),
            };
            let refuse = |why: &str| tile.problem(format!("cell {},{}: {why}", cell.x, cell.y));

            // A tile at the image's edge may be only partly there.
            let source = UVec2::from(tile.need::<[u32; 2]>("src")?);
            let left = UVec2::from(tileset.image.size).saturating_sub(source);
            let size = left.map(|texels| if texels == 0 { side } else { texels.min(side) });

            // The pivot aligns a tile of another size in its cell, and a flip mirrors the cell.
            let bits = tile.or("f", 0_u32)?;
            let is_flipped = BVec2::new(bits & 1 != 0, bits & 2 != 0);
            let in_cell = pivot * (grid - f64::from(side));
            let corner = at + DVec2::select(is_flipped, grid - in_cell - size.as_dvec2(), in_cell);

            let [near, far] = self.overhang(space, corner, size.into()).map(|cut| cut.as_uvec2());
            let kept = size.saturating_sub(near).saturating_sub(far);
            if kept.min_element() == 0 {
                continue;
            }
            let first = source.saturating_add(UVec2::select(is_flipped, far, near));
            let rect = TexelRect { x: first.x, y: first.y, width: kept.x, height: kept.y };
            let area = [corner + near.as_dvec2(), kept.into()];
            let art = match self.tilesets.art(tileset, rect, self.import) {
                Ok(art) => art,
                Err(why) if self.shows_any_of(space, area) => return Err(refuse(&why)),
                Err(why) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        self.import.warn_unneeded(refuse(&why));
                    }
                    continue;
                }
            };

            let flip = Flip { x: is_flipped.x, y: is_flipped.y, transpose: false };
            let tint = Color::from_fractions([1.0, 1.0, 1.0, tile.or("a", 1.0)?]);
            let (appearance, center) = (Appearance { art, flip, tint }, at + grid / 2.0);
            sprites.push(space.sprite(name, appearance, center, area).map_err(refuse)?);
        }
        Ok(sprites)
    }
}
