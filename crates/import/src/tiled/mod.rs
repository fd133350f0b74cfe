//! Tiled's maps, tilesets, templates and worlds, in XML and JSON.
//!
//! Everything is placed in the pixels of Tiled's own map view, as `docs/imports.md` sets out.

mod animation;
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
pub(crate) mod world;

use glam::DVec2;

use super::element::{Element, about};
use super::map::{Import, Map, MapTransform};
use color::color;
use grid::{Extent, Grid};
use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_engine::Blend;
use laige_frame::hints::MapParallax;
use laige_model::layer::Layer;
use layers::{Kind, LayerList, Placing, TiledLayer};
use reader::Reader;
use templates::Templates;
use tilesets::Tilesets;
pub(crate) use tilesets::is_built_in;

/// Adds a map's tilesets and layers to the scene.
pub(crate) fn import(root: Element<'_>, import: &mut Import<'_>) -> Result<Map, Problem> {
    let grid = Grid::read(root)?;
    let background = color(root, "backgroundcolor")?;
    let placing = Placing { prefix: "", offset: DVec2::ZERO, visibility: import.filter.root() };
    let mut maps = Maps::new(grid.transform(import.host));
    let Bounds { pixels: [corner, size], offsets: [before, after], ground } =
        maps.add(root, grid, &placing, import)?;
    // The picture grows by the farthest that any layer is moved, on each side.
    Ok(maps.finish([corner + before, size - before + after], ground, background, import))
}

/// One map, or the maps of a world, while they are added to a scene.
struct Maps {
    transform: MapTransform,
    tilesets: Tilesets,
    templates: Templates,
    hidden_cells: u64,
    /// These two are as in [`Map`].
    parallax: Vec<(String, MapParallax)>,
    groups: Vec<(String, usize)>,
}

/// How far a map reaches.
struct Bounds {
    /// The top left corner and the size of its cells, in whole pixels.
    pixels: [DVec2; 2],
    /// As [`Map::bounds`], if the map were alone.
    ground: [DVec2; 2],
    /// The least and the greatest of 0 and its layers' offsets, in whole pixels.
    offsets: [DVec2; 2],
}

impl Maps {
    fn new(transform: MapTransform) -> Self {
        let (tilesets, templates, parallax, groups) = Default::default();
        Self { transform, tilesets, templates, hidden_cells: 0, parallax, groups }
    }

    /// Adds a map's tilesets, and its layers above those so far.
    fn add(
        &mut self,
        root: Element<'_>,
        grid: Grid,
        placing: &Placing<'_>,
        import: &mut Import<'_>,
    ) -> Result<Bounds, Problem> {
        let parallax_origin = root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?;
        let LayerList { layers, groups } = LayerList::read(root, placing, import)?;
        tile_layer::count_cells(&layers, &mut self.hidden_cells, import)?;
        self.tilesets.enter(root, placing.prefix, import)?;
        let earlier = import.builder.scene.layers.len();
        self.groups.extend(groups.into_iter().map(|(path, end)| (path, earlier + end)));

        let &mut Self { transform, ref mut tilesets, ref mut templates, .. } = self;
        let mut reader =
            Reader { import, grid, transform, tilesets, templates, occupied: Extent::EMPTY };
        for source in &layers {
            if reader.import.has_given_up() {
                break;
            }
            let mut layer = reader.import.next_layer(source.path.clone(), source.is_drawn());
            layer.tint = source.tint();
            if reader.import.host.is_some() {
                let origin = placing.offset + parallax_origin;
                layer.parallax = transform.parallax(1.0 - source.scroll, origin);
            }
            let filled = reader.fill(source, &mut layer).map_err(|problem| about(source, problem));
            reader.import.keep(filled);
            if layer.has_quads() && source.scroll != DVec2::ONE {
                // Adding 0 turns −0 into 0.
                let factor = source.scroll + 0.0;
                let origin =
                    DVec2::select(factor.cmpeq(DVec2::ONE), DVec2::ZERO, parallax_origin + 0.0);
                let parallax = MapParallax { factor, origin, is_scaled: false };
                self.parallax.push((layer.name.clone(), parallax));
            }
            reader.import.builder.scene.layers.push(layer);
        }

        let offsets = layers.iter().map(|source| source.offset - placing.offset);
        let before = offsets.clone().fold(DVec2::ZERO, DVec2::min).floor();
        let after = offsets.fold(DVec2::ZERO, DVec2::max).ceil();
        let (pixels, ground) = (grid.bounds(reader.occupied), grid.ground(reader.occupied));
        Ok(Bounds { pixels, ground, offsets: [before, after] })
    }

    fn finish(
        self,
        canvas: [DVec2; 2],
        bounds: [DVec2; 2],
        background: Option<Color>,
        import: &mut Import<'_>,
    ) -> Map {
        let Self { transform, tilesets, parallax, groups, .. } = self;
        tilesets.warn_of_unneeded(import);
        Map { transform, canvas, bounds, background, exports_background: false, parallax, groups }
    }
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
