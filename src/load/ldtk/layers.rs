//! A level's layers, and the tiles and IntGrid values that they list.

use std::collections::HashMap;

use glam::{DVec2, IVec2, UVec2};

use super::color::color;
use super::reader::Reader;
use super::space::Space;
use crate::base::color::Color;
use crate::base::error::{Problem, Result};
use crate::base::flip::Flip;
use crate::base::geometry::Rotation;
use crate::base::limits::{COORDINATE, TILE_SIDE};
use crate::base::texture::TexelRect;
use crate::engine::key::Keying;
use crate::engine::{WorldPos, cells};
use crate::frame::hints::MapParallax;
use crate::load::element::{Element, Scalar, about};
use crate::load::map::Visibility;
use crate::load::unique_names::UniqueNames;
use crate::scene::appearance::Appearance;
use crate::scene::layer::{Content, Layer};
use crate::scene::sprite::Sprite;
use crate::scene::tiles::{TileKind, Tiles};

impl Reader<'_, '_, '_> {
    /// Adds a layer above those so far. A hidden one is added empty.
    pub(super) fn add_layer(
        &mut self,
        instance: Element<'_>,
        names: &mut UniqueNames,
    ) -> Result<(), Problem> {
        let written: String = instance.need("__identifier")?;
        let name = names.claim(&written, instance.or("layerDefUid", 0_i32)?);
        let (filter, visible) = (&mut self.import.filter, instance.or("visible", true)?);
        let is_drawn =
            filter.decide(filter.root(), [&written, &name], visible) == Visibility::Drawn;
        let mut layer = self.import.next_layer(name, is_drawn);
        if is_drawn {
            (self.fill(instance, &mut layer))
                .map_err(|problem| about(format_args!("layer {:?}", layer.name), problem))?;
        }
        self.import.builder.scene.layers.push(layer);
        Ok(())
    }

    fn fill(&mut self, instance: Element<'_>, layer: &mut Layer) -> Result<(), Problem> {
        let definition = self.layers.of(instance, "layerDefUid")?;
        layer.tint = Color::from_fractions([1.0, 1.0, 1.0, instance.or("__opacity", 1.0)?]);
        let offset = instance.pair(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?;
        let mut space = Space { transform: self.transform, offset, scale: 1.0 };
        // Adding 0 turns −0 into 0.
        let factor = definition.pair(["parallaxFactorX", "parallaxFactorY"], 0.0)? + 0.0;
        let scales = definition.or("parallaxScaling", true)?;
        if self.import.host.is_some() {
            // A scaled layer shrinks towards the level's corner, which lines it up at the centre.
            space.scale = if scales { (1.0 - factor.x).max(0.01) } else { 1.0 };
            let center = if scales { DVec2::ZERO } else { self.size / 2.0 };
            layer.parallax = self.transform.parallax(factor, center);
        }

        let kind: String = instance.need("__type")?;
        layer.content = match kind.to_lowercase().as_str() {
            "entities" => Content::Sprites(self.entities(instance, space)?),
            "tiles" => Content::Sprites(self.tiles(instance, "gridTiles", definition, space)?),
            "intgrid" if !instance.has("__tilesetDefUid") => {
                let keying = self.import.keying(&self.transform, layer);
                Content::Tiles(self.values(instance, definition, space, keying)?)
            }
            "intgrid" | "autolayer" => {
                Content::Sprites(self.tiles(instance, "autoLayerTiles", definition, space)?)
            }
            _ => {
                let feature = format!("layer {:?}: the type {kind:?}", layer.name);
                self.import.builder.unsupported(instance.problem_at("__type", feature));
                return Ok(());
            }
        };
        if layer.has_quads() && factor != DVec2::ZERO {
            let parallax = MapParallax { factor, origin: DVec2::ZERO, is_scaled: scales };
            self.parallax.push((layer.name.clone(), parallax));
        }
        Ok(())
    }

    /// Tiles may be stacked or off the grid, so each is a sprite that is named after its cell:
    /// `3,4`, then `3,4#2`.
    fn tiles(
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
        for tile in tiles {
            let at = DVec2::from(tile.need::<[f64; 2]>("px")?);
            let cell = (at / grid).floor().as_ivec2();
            let name = match *stacked.entry(cell).and_modify(|count| *count += 1).or_insert(1) {
                1 => format!("{},{}", cell.x, cell.y),
                count => format!("{},{}#{count}", cell.x, cell.y),
            };
            let refuse = |why: &str| tile.problem(format!("cell {},{}: {why}", cell.x, cell.y));

            // A tile at the image's edge may be only partly there.
            let [x, y] = tile.need::<[u32; 2]>("src")?;
            let left = UVec2::from(tileset.image.size).saturating_sub(UVec2::new(x, y));
            let kept = left.map(|texels| if texels == 0 { side } else { texels.min(side) });
            let rect = TexelRect { x, y, width: kept.x, height: kept.y };
            let art = self.tilesets.art(tileset, rect, self.import).map_err(|why| refuse(&why))?;
            let bits = tile.or("f", 0_u32)?;
            let flip = Flip { x: bits & 1 != 0, y: bits & 2 != 0, transpose: false };
            let tint = Color::from_fractions([1.0, 1.0, 1.0, tile.or("a", 1.0)?]);
            let lacking = UVec2::select([flip.x, flip.y].into(), side - kept, UVec2::ZERO);
            let corner = at + pivot * (grid - f64::from(side)) + lacking.as_dvec2();
            let (appearance, center) = (Appearance { art, flip, tint }, at + grid / 2.0);
            sprites.push(
                space.sprite(name, appearance, center, [corner, kept.into()]).map_err(refuse)?,
            );
        }
        Ok(sprites)
    }

    /// An IntGrid without a tileset shows the colours of its values.
    fn values(
        &mut self,
        instance: Element<'_>,
        definition: Element<'_>,
        space: Space,
        keying: Keying,
    ) -> Result<Tiles, Problem> {
        let grid = DVec2::splat(instance.within("__gridSize", 1..=TILE_SIDE)?.into());
        let [columns, rows] = ["__cWid", "__cHei"].map(|f| instance.within(f, 1..=COORDINATE as _));
        let (columns, rows) = (columns?, rows?);
        let (area, found) = (u64::from(columns * rows), instance.items("intGridCsv")?.count());
        self.import.count(area).map_err(|why| instance.problem(why))?;
        if found as u64 != area {
            let message = format!("there are {found} values for {columns}×{rows} cells");
            return Err(instance.problem_at("intGridCsv", message));
        }

        let art = self.tilesets.white(self.import).map_err(|why| instance.problem(why))?;
        let (mut kinds, mut kind_of) = (Vec::new(), HashMap::new());
        for (value, kind) in definition.list("intGridValues")?.into_iter().zip(0_u32..) {
            let tint = color(value, "color")?.ok_or_else(|| value.missing("color"))?;
            let appearance = Appearance { art, flip: Flip::default(), tint };
            let placement = space.placement(-grid / 2.0, grid);
            kinds.push(TileKind { appearance, placement, rotation: Rotation::NONE });
            kind_of.insert(value.or("value", kind + 1)?, kind);
        }
        let mut tiles = Vec::new();
        for (node, ordinal) in instance.items("intGridCsv")?.zip(0_u32..) {
            let cell = IVec2::new((ordinal % columns) as i32, (ordinal / columns) as i32);
            let refuse = |why: &str| node.problem(format!("cell {},{}: {why}", cell.x, cell.y));
            let value = u32::from_json(node).map_err(|why| refuse(&why))?;
            if value != 0 {
                let unknown = || refuse(&format!("the layer defines no value {value}"));
                let kind = *kind_of.get(&value).ok_or_else(unknown)?;
                let pixel = space.pixel((cell.as_dvec2() + 0.5) * grid);
                let at = self.transform.position(pixel).map_err(refuse)?;
                tiles.push(cells::tile(cell.into(), WorldPos::new(at.x, at.y), 0, kind, keying));
            }
        }
        Ok(Tiles { kinds, cells: tiles, edited: Vec::new(), keying, area, ground: None })
    }
}
