//! Tiled's maps, tilesets and templates, in XML and JSON.
//!
//! Everything is placed in the pixels of Tiled's own map view, as `docs/imports.md` sets out.

mod color;
mod data;
mod gid;
mod grid;
mod image;
mod image_layer;
mod layers;
mod objects;
mod placed_tile;
mod reader;
mod templates;
mod tile_layer;
mod tileset;
mod tilesets;

use glam::DVec2;

use super::element::{Element, about};
use super::map::{Import, Map};
use crate::base::error::{Problem, Result};
use crate::engine::Blend;
use crate::frame::hints::MapParallax;
use crate::scene::layer::Layer;
use color::color;
use grid::{Extent, Grid};
use layers::{Kind, LayerList, TiledLayer};
use reader::Reader;
use templates::Templates;
use tilesets::Tilesets;

/// Adds a map's tilesets and layers to the scene.
pub(super) fn import(root: Element<'_>, import: &mut Import<'_>) -> Result<Map, Problem> {
    let grid = Grid::read(root)?;
    let transform = grid.transform(import.host);
    let parallax_origin = root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?;
    let background = color(root, "backgroundcolor")?;
    let LayerList { layers, groups } = LayerList::read(root, import)?;
    tile_layer::count_cells(&layers, import)?;

    let tilesets = Tilesets::read(root, import)?;
    let templates = Templates::default();
    let mut reader =
        Reader { import, grid, transform, tilesets, templates, occupied: Extent::EMPTY };
    let mut parallax = Vec::new();
    for source in &layers {
        if reader.import.has_given_up() {
            break;
        }
        let mut layer = reader.import.next_layer(source.path.clone(), source.is_drawn());
        layer.tint = source.tint();
        if reader.import.host.is_some() {
            layer.parallax = transform.parallax(1.0 - source.scroll, parallax_origin);
        }
        let filled = reader.fill(source, &mut layer).map_err(|problem| about(source, problem));
        reader.import.keep(filled);
        if layer.has_quads() && source.scroll != DVec2::ONE {
            // Adding 0 turns −0 into 0.
            let factor = source.scroll + 0.0;
            let origin =
                DVec2::select(factor.cmpeq(DVec2::ONE), DVec2::ZERO, parallax_origin + 0.0);
            parallax.push((layer.name.clone(), MapParallax { factor, origin, is_scaled: false }));
        }
        reader.import.builder.scene.layers.push(layer);
    }
    reader.tilesets.report_unused(reader.import);

    // The picture grows by the farthest that any layer is moved, on each side.
    let [corner, size] = grid.bounds(reader.occupied);
    let offsets = layers.iter().map(|source| source.offset);
    let before = offsets.clone().fold(DVec2::ZERO, DVec2::min).floor();
    let after = offsets.fold(DVec2::ZERO, DVec2::max).ceil();
    let canvas = [corner + before, size - before + after];
    let bounds = grid.ground(reader.occupied);
    Ok(Map { transform, canvas, bounds, background, exports_background: false, parallax, groups })
}

impl Reader<'_, '_> {
    /// Reads a layer's content and blend mode. A hidden layer is only checked for mistakes.
    fn fill(&mut self, source: &TiledLayer<'_>, layer: &mut Layer) -> Result<(), Problem> {
        let content = match source.kind {
            Kind::Tiles => self.tile_layer(source, self.import.keying(&self.transform, layer))?,
            Kind::Objects => self.object_layer(source)?,
            Kind::Image => self.image_layer(source)?,
        };
        let Some(content) = content.filter(|_| layer.enabled) else { return Ok(()) };
        layer.content = content;
        match source.element.text("mode")?.map(|mode| mode.to_lowercase()).as_deref() {
            None | Some("normal") => {}
            Some("add") => layer.blend = Blend::Additive,
            Some(mode) => {
                let feature = format!("{source}: the blend mode {mode:?}");
                self.import.builder.unsupported(source.element.problem_at("mode", feature));
            }
        }
        Ok(())
    }
}
