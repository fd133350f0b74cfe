//! Entity layers. An entity with a tile shows it. Any other is an editor's mark, and is drawn as an
//! outline only if shapes are asked for.

use glam::DVec2;
use laige_core::error::{Problem, Result};
use laige_core::texture::TexelRect;
use laige_model::sprite::Sprite;

use super::fit::{FITS, Fit};
use super::pictures::Picture;
use super::reader::Reader;
use super::space::Space;
use super::tilesets::Tileset;
use crate::element::{Element, about};
use crate::map::label;
use crate::map::shapes::{MarkShape, number_pieces};
use crate::unique_names::UniqueNames;

/// An entity's box, in its layer's pixels.
struct Bounds {
    position: DVec2,
    size: DVec2,
    /// The point of the box that lies on the position, as fractions.
    pivot: DVec2,
}

impl Bounds {
    fn read(entity: Element<'_>, definition: Element<'_>) -> Result<Self, Problem> {
        let side = |field| {
            let holder = if entity.has(field) { entity } else { definition };
            holder.within(field, 0..=1 << 24).map(f64::from)
        };
        Ok(Self {
            size: DVec2::new(side("width")?, side("height")?),
            pivot: entity.or("__pivot", [0.0; 2])?.into(),
            position: entity.need::<[f64; 2]>("px")?.into(),
        })
    }
}

impl Reader<'_, '_, '_> {
    pub(super) fn entities(
        &mut self,
        layer: Element<'_>,
        space: Space,
    ) -> Result<Vec<Sprite>, Problem> {
        let (mut sprites, mut names) = (Vec::new(), UniqueNames::default());
        for (entity, ordinal) in layer.list("entityInstances")?.into_iter().zip(1_u32..) {
            // Entities have had ids since 1.0.
            let id = entity.text("iid")?.unwrap_or_else(|| ordinal.to_string());
            let (name, class) = (names.claim(&id, ordinal), entity.text("__identifier")?);
            let pieces = self.entity(entity, &name, space, &mut names).map_err(|problem| {
                about(format_args!("entity {:?} ({name})", class.as_ref().unwrap_or(&id)), problem)
            })?;
            let label = label(class.as_deref(), given_name(entity));
            sprites
                .extend(pieces.into_iter().map(|piece| Sprite { label: label.clone(), ..piece }));
        }
        Ok(sprites)
    }

    fn entity(
        &mut self,
        entity: Element<'_>,
        name: &str,
        space: Space,
        names: &mut UniqueNames,
    ) -> Result<Vec<Sprite>, Problem> {
        let Some((tileset, rect)) = self.tile_of(entity)? else {
            if !self.import.builder.draws_shapes {
                return Ok(Vec::new());
            }
            let mut pieces = self.outline(entity, name, space)?;
            number_pieces(&mut pieces, names);
            return Ok(pieces);
        };
        let definition = self.entities.of(entity, "defUid")?;
        let fit = definition.word("tileRenderMode", &FITS)?;
        let [top, right, bottom, left] = match fit {
            // The editor's default, until borders have been typed in.
            Fit::NineSlice if definition.items("nineSliceBorders")?.next().is_none() => [2; 4],
            Fit::NineSlice => definition.need("nineSliceBorders")?,
            _ => [0; 4],
        };
        let Bounds { position, size, pivot } = Bounds::read(entity, definition)?;
        let picture = Picture {
            name,
            tileset,
            point: position,
            corner: position - pivot * size,
            spans: fit.spans(rect, size, pivot, [[left, right], [top, bottom]]),
            opacity: tile_opacity(definition)?,
        };
        self.cut(&picture, space).map_err(|why| entity.problem(why))
    }

    /// An entity's tile, unless it has none or has one of the editor's own icons.
    fn tile_of(&mut self, entity: Element<'_>) -> Result<Option<(Tileset, TexelRect)>, Problem> {
        let Some(tile) = entity.child("__tile")? else { return Ok(None) };
        let Some(tileset) = self.tilesets.of(tile, "tilesetUid", self.import)? else {
            return Ok(None);
        };
        let [x, y, width, height] = match tile.get("srcRect")? {
            Some(before_1_0) => before_1_0,
            None => [tile.need("x")?, tile.need("y")?, tile.need("w")?, tile.need("h")?],
        };
        let rect = TexelRect { x, y, width, height };
        if tileset.image.part(rect).is_none() {
            // Call `art` only for its error message.
            self.tilesets.art(tileset, rect, self.import).map_err(|why| tile.problem(why))?;
        }
        Ok(Some((tileset, rect)))
    }

    fn outline(
        &mut self,
        entity: Element<'_>,
        name: &str,
        space: Space,
    ) -> Result<Vec<Sprite>, Problem> {
        let definition = self.entities.of(entity, "defUid")?;
        let Bounds { position, size, pivot } = Bounds::read(entity, definition)?;
        let figure = match definition.text("renderMode")? {
            Some(mode) if mode.eq_ignore_ascii_case("Ellipse") => MarkShape::Ellipse,
            _ => MarkShape::Rectangle,
        };
        let size = size * space.scale;
        let lines = figure.lines(size, |point| point - pivot * size);
        let pieces = self.import.outline(name, &lines, space.pixel(position), &self.transform);
        pieces.map_err(|why| entity.problem(why))
    }
}

/// The opacity of an entity's tile. Before 1.0 it had none of its own, and this is what the editor
/// gives it when it opens such a project.
fn tile_opacity(definition: Element<'_>) -> Result<f64, Problem> {
    if let Some(opacity) = definition.get("tileOpacity")? {
        Ok(opacity)
    } else if definition.or("hollow", false)? {
        Ok(0.25)
    } else if definition.text("renderMode")?.is_some_and(|mode| mode.eq_ignore_ascii_case("Tile")) {
        definition.or("fillOpacity", 1.0)
    } else {
        Ok(1.0)
    }
}

/// An entity has no name of its own, but games often give it a field for one.
fn given_name(entity: Element<'_>) -> Option<&str> {
    let field = entity.member("fieldInstances")?.items().find(|field| {
        let identifier = field.get("__identifier").and_then(|name| name.as_str());
        identifier.is_some_and(|name| name.eq_ignore_ascii_case("name"))
    })?;
    field.get("__value")?.as_str().filter(|name| !name.is_empty())
}
