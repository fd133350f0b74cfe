//! Object layers, and the templates of their objects. Only an object that has a tile is drawn.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::DVec2;

use super::Reader;
use super::layers::Leaf;
use super::stamp::Gid;
use crate::base::color::Color;
use crate::base::error::{Problem, Result};
use crate::load::element::{Element, Tree, about};
use crate::load::map::UniqueNames;
use crate::scene::layer::Content;
use crate::scene::sprite::Sprite;

pub(super) type Templates = HashMap<PathBuf, Settings>;

/// What an object may take from its template.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    /// The global id as it is written, the tileset's slot, and the tile's id there.
    tile: Option<(Gid, usize, u32)>,
    /// 0 stands for the tile's own.
    size: DVec2,
    degrees: f64,
    opacity: f64,
    visible: bool,
}

impl Settings {
    const DEFAULT: Self =
        Self { tile: None, size: DVec2::ZERO, degrees: 0.0, opacity: 1.0, visible: true };

    /// These, under what an object says itself. `find` looks its tile id up.
    fn under(
        self,
        object: Element<'_>,
        find: impl FnOnce(u32) -> Result<(usize, u32), Problem>,
    ) -> Result<Self, Problem> {
        let tile = match object.get("gid")?.map(Gid).filter(|gid| gid.id() != 0) {
            Some(gid) => find(gid.id()).map(|(slot, id)| Some((gid, slot, id)))?,
            None => self.tile,
        };
        Ok(Self {
            tile,
            size: DVec2::new(object.or("width", self.size.x)?, object.or("height", self.size.y)?),
            degrees: object.or("rotation", self.degrees)?,
            opacity: object.or("opacity", self.opacity)?,
            visible: object.or("visible", self.visible)?,
        })
    }
}

impl Reader<'_, '_> {
    /// The layer's sprites, if it draws any.
    pub(super) fn object_layer(&mut self, leaf: &Leaf<'_>) -> Result<Option<Content>, Problem> {
        let top_down = leaf.element.word("draworder", &[("topdown", true), ("index", false)])?;
        let (mut sprites, mut names) = (Vec::new(), UniqueNames::default());
        for (object, ordinal) in leaf.element.each("object", "objects")?.into_iter().zip(1_u32..) {
            let name = names.claim(&object.or("id", ordinal)?.to_string(), ordinal);
            let sprite = (self.object(object, &name, leaf))
                .map_err(|problem| about(format_args!("object {name}"), problem))?;
            sprites.extend(sprite);
        }
        if top_down {
            // Adding 0 makes −0 tie with 0.
            sprites.sort_by(|(a, _), (b, _)| (a + 0.0).total_cmp(&(b + 0.0)));
        }
        let sprites: Vec<Sprite> = sprites.into_iter().map(|(_, sprite)| sprite).collect();
        Ok((!sprites.is_empty()).then_some(Content::Sprites(sprites)))
    }

    /// An object's stored y and its sprite, if it is drawn.
    fn object(
        &mut self,
        object: Element<'_>,
        name: &str,
        leaf: &Leaf<'_>,
    ) -> Result<Option<(f64, Sprite)>, Problem> {
        let at_gid = |message| object.problem_at("gid", message);
        let settings = (self.template(object)?)
            .under(object, |gid| self.tilesets.find(gid).map_err(|fault| fault.at(at_gid)))?;
        let Some((gid, slot, id)) = settings.tile else { return Ok(None) };
        let is_drawn = settings.visible && leaf.is_drawn();
        let tile = self.tilesets.tile(slot, id, is_drawn, self.import.builder);
        let tile = tile.map_err(|fault| fault.at(at_gid))?;
        if !is_drawn {
            return Ok(None);
        }

        let size = DVec2::select(settings.size.cmpeq(DVec2::ZERO), tile.size, settings.size);
        let bottom = DVec2::new(if self.grid.is_isometric() { 0.5 } else { 0.0 }, 1.0);
        let corner = -tile.style.alignment.unwrap_or(bottom) * size;
        let mut stamp = self.stamp(&tile, gid, [corner, size], settings.degrees, leaf);
        stamp.look.tint = Color::from_fractions([1.0, 1.0, 1.0, settings.opacity]);

        let stored = object.pair(["x", "y"], 0.0)?;
        let pixel = stamp.settle(self.grid.object(stored) + leaf.offset);
        let placement = self.plane.placement(stamp.corner, stamp.size);
        let sprite = self.plane.sprite(name.into(), stamp.look, pixel, placement, stamp.turn);
        Ok(Some((stored.y, sprite.map_err(|why| object.problem(why))?)))
    }

    fn template(&mut self, instance: Element<'_>) -> Result<Settings, Problem> {
        let Some(path) = instance.path("template")? else { return Ok(Settings::DEFAULT) };
        if let Some(&known) = self.templates.get(&path) {
            return Ok(known);
        }
        let file = Tree::named(&path, |why| instance.problem_at("template", why))?;
        let object = file.root().need_child("object")?;
        if object.has("template") {
            let message = "a template cannot have a template: that may form a cycle";
            return Err(object.problem_at("template", message));
        }
        // Its global id counts in its own tileset, not in the map's.
        let tileset = file.root().child("tileset")?;
        let tileset = tileset.map(|tileset| self.tilesets.add(tileset, self.import)).transpose()?;
        let settings = Settings::DEFAULT.under(object, |gid| {
            tileset.and_then(|(first, slot)| Some((slot, gid.checked_sub(first)?))).ok_or_else(
                || object.problem_at("gid", format!("the global tile id {gid} is in no tileset")),
            )
        })?;
        self.templates.insert(path, settings);
        Ok(settings)
    }
}
