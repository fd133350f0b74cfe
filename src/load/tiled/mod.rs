//! Tiled's maps, tilesets and templates, in XML and JSON.
//!
//! Everything is placed in the pixels of Tiled's own map view, as `docs/imports.md` sets out.

mod data;
mod gid;
mod grid;
mod image;
mod layers;
mod objects;
mod stamp;
mod templates;
mod tile_layer;
mod tileset;
mod tilesets;

use glam::DVec2;

use super::element::{Element, about};
use super::map::{Import, Map, Plane};
use crate::base::color::Color;
use crate::base::error::{Problem, Result};
use crate::base::flip::Flip;
use crate::engine::Blend;
use crate::frame::hints::MapParallax;
use crate::scene::layer::{Backdrop, Content, Layer};
use crate::scene::look::{Art, Look};
use crate::scene::sheet::SheetFrames;
use grid::{Extent, Grid};
use layers::{Kind, Leaf, Outline};
use templates::Templates;
use tilesets::Tilesets;

/// A map while its layers are read.
struct Reader<'i, 'b> {
    import: &'i mut Import<'b>,
    grid: Grid,
    plane: Plane,
    tilesets: Tilesets,
    templates: Templates,
    occupied: Extent,
}

pub(super) fn import(root: Element<'_>, import: &mut Import<'_>) -> Result<Map, Problem> {
    let grid = Grid::read(root)?;
    let plane = grid.plane(import.host);
    let parallax_origin = root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?;
    let background = color(root, "backgroundcolor")?;
    let Outline { leaves, groups } = Outline::read(root, import)?;
    tile_layer::count_cells(&leaves, import)?;

    let tilesets = Tilesets::read(root, import)?;
    let templates = Templates::default();
    let mut reader = Reader { import, grid, plane, tilesets, templates, occupied: Extent::EMPTY };
    let mut parallax = Vec::new();
    for leaf in &leaves {
        if reader.import.has_given_up() {
            break;
        }
        let mut layer = reader.import.next_layer(leaf.path.clone(), leaf.is_drawn());
        layer.tint = leaf.tint();
        if reader.import.host.is_some() {
            layer.parallax = plane.parallax(1.0 - leaf.scroll, parallax_origin);
        }
        let filled = reader.fill(leaf, &mut layer).map_err(|problem| about(leaf, problem));
        reader.import.keep(filled);
        if layer.has_quads() && leaf.scroll != DVec2::ONE {
            // Adding 0 turns −0 into 0.
            let factor = leaf.scroll + 0.0;
            let origin =
                DVec2::select(factor.cmpeq(DVec2::ONE), DVec2::ZERO, parallax_origin + 0.0);
            parallax.push((layer.name.clone(), MapParallax { factor, origin, is_scaled: false }));
        }
        reader.import.builder.scene.layers.push(layer);
    }
    reader.tilesets.report_unused(reader.import);

    // The picture grows by the farthest that any layer is moved, on each side.
    let [corner, size] = grid.bounds(reader.occupied);
    let offsets = leaves.iter().map(|leaf| leaf.offset);
    let before = offsets.clone().fold(DVec2::ZERO, DVec2::min).floor();
    let after = offsets.fold(DVec2::ZERO, DVec2::max).ceil();
    let canvas = [corner + before, size - before + after];
    Ok(Map { plane, canvas, background, exports_background: false, parallax, groups })
}

impl Reader<'_, '_> {
    fn fill(&mut self, leaf: &Leaf<'_>, layer: &mut Layer) -> Result<(), Problem> {
        let content = match leaf.kind {
            Kind::Tiles => self.tile_layer(leaf, self.import.keying(&self.plane, layer))?,
            Kind::Objects => self.object_layer(leaf)?,
            Kind::Image => self.image_layer(leaf)?,
        };
        let Some(content) = content.filter(|_| layer.enabled) else { return Ok(()) };
        layer.content = content;
        match leaf.element.text("mode")?.map(|mode| mode.to_lowercase()).as_deref() {
            None | Some("normal") => {}
            Some("add") => layer.blend = Blend::Additive,
            Some(mode) => {
                let feature = format!("{leaf}: the blend mode {mode:?}");
                self.import.builder.unsupported(leaf.element.problem_at("mode", feature));
            }
        }
        Ok(())
    }

    fn image_layer(&mut self, leaf: &Leaf<'_>) -> Result<Option<Content>, Problem> {
        let Some(image) = image::read(leaf.element, self.import.builder)? else { return Ok(None) };
        let name = self.import.sheet_names.claim(&leaf.path, leaf.id);
        let frames = SheetFrames::List(vec![Some(image.whole())]);
        let sheet = self.import.builder.add_sheet(&name, &name, frames, true);
        let art = Art::Still { sheet, frame: 0 };
        let position = self.plane.position(leaf.offset + Plane::tie_break(leaf.offset));
        Ok(Some(Content::Image(Backdrop {
            look: Look { art, flip: Flip::default(), tint: Color::WHITE },
            placement: self.plane.placement(DVec2::ZERO, image.size.map(f64::from).into()),
            position: position.map_err(|why| leaf.element.problem(why))?,
            repeat: [leaf.element.or("repeatx", false)?, leaf.element.or("repeaty", false)?],
        })))
    }
}

/// Reads `#rrggbb` or `#aarrggbb`. Tiled passes over a colour without its `#`.
fn color(element: Element<'_>, field: &str) -> Result<Option<Color>, Problem> {
    let Some(text) = element.text(field)?.filter(|text| text.starts_with('#')) else {
        return Ok(None);
    };
    match Color::parse(&text) {
        Some(Color([a, r, g, b])) if text.len() == 9 => Ok(Some(Color([r, g, b, a]))),
        None => Err(element.problem_at(field, "a colour is #rrggbb or #aarrggbb")),
        opaque => Ok(opaque),
    }
}
