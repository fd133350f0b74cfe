//! Object layers, and the templates of their objects. Only an object that has a tile is drawn.

use glam::DVec2;

use super::Reader;
use super::layers::Leaf;
use crate::base::color::Color;
use crate::base::error::{Problem, Result};
use crate::load::element::{Element, about};
use crate::load::map::label;
use crate::load::unique_names::UniqueNames;
use crate::scene::layer::Content;
use crate::scene::sprite::Sprite;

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
        let settings = (self.templates.of(object, &mut self.tilesets, self.import)?)
            .overridden_by(object, |gid| {
                self.tilesets.find(gid).map_err(|fault| fault.at(at_gid))
            })?;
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
        let sprite = sprite.map_err(|why| object.problem(why))?;
        let class = settings.class.as_deref().or(self.tilesets.class(slot, id));
        Ok(Some((stored.y, Sprite { label: label(class, settings.name.as_deref()), ..sprite })))
    }
}
