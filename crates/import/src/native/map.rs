//! Resolving a scene's `map`, and placing the scene's own layers among the map's by `after`.

use laige_core::error::Result;
use laige_core::io::files;
use laige_engine::Fixed;
use laige_engine::key::{Keying, LAYERS};
use laige_frame::view::Projection;
use laige_model::layer::{Content, Layer};

use super::model;
use super::names::Names;
use super::resolver::Resolver;
use super::values::vector;
use crate::import::import_map;
use crate::map::{HostScene, Import, Map};
use crate::options::LoadOptions;

impl<'a> Resolver<'a> {
    /// Adds the map's sheets and layers, which must be the scene's first.
    pub(super) fn add_map(
        &mut self,
        file: &model::Scene<'a>,
        options: &LoadOptions,
    ) -> Result<Option<Map>> {
        let Some(written) = file.map.as_ref() else { return Ok(None) };
        let Some((node, path)) = written.file.placed() else { return Ok(None) };
        for (node, glob) in written.hide.as_ref().into_iter().flat_map(|globs| globs.iter()) {
            if let Some(glob) = glob {
                self.filter.hide(glob, node.problem(""));
            }
        }
        let path = files::beside(&self.builder.scene.path, path);
        let document = self.builder.files().named_document(&path, |why| node.problem(why))?;
        let tile = file.view.as_ref().and_then(|view| view.tile.get());
        let host = HostScene { tile: tile.map(|tile| vector(tile.pair())) };

        let mut import = Import::new(&mut self.builder, &mut self.filter, Some(host));
        for sheet in file.sheets.node.into_iter().flat_map(|sheets| sheets.members()) {
            import.sheet_names.claim(sheet.name, "");
        }
        let map = import_map(&document, options.level.as_deref().or(written.level.get()), import)?;
        self.builder.scene.warnings.extend(self.filter.end_map(&path));
        for (sheet, index) in self.builder.scene.sheets.iter().zip(0..) {
            self.sheets.define(sheet.name.clone(), Some(index));
        }
        Ok(Some(map))
    }

    /// Gives each layer with an `after` a depth of its own, and moves the map's later layers up.
    /// The result has an entry for every written layer.
    pub(super) fn make_room(
        &mut self,
        written: impl Iterator<Item = model::Layer<'a>>,
        map: Option<&Map>,
    ) -> Vec<Option<i32>> {
        let scene = &mut self.builder.scene;
        // For each name, the number of the map's layers up to its end.
        let mut ends = Names::new("map layer");
        for (layer, end) in scene.layers.iter().zip(1..) {
            ends.define(layer.name.clone(), Some(end));
        }
        for (path, end) in map.into_iter().flat_map(|map| &map.groups) {
            ends.define(path.clone(), Some(*end));
        }

        let (mut depths, mut wanted) = (Vec::new(), Vec::new());
        for (ordinal, layer) in written.enumerate() {
            layer.depth.excludes(&layer.after);
            depths.push(None);
            match layer.after.placed() {
                Some((node, _)) if map.is_none() => {
                    node.report("\"after\" names a layer of the scene's \"map\", but it has none");
                }
                Some(name) => wanted.extend(ends.find(name).map(|end| (end, ordinal, name.0))),
                None => {}
            }
        }
        wanted.sort_by_key(|&(end, ..)| end);

        let first = scene.layers.first().map_or(0, |layer| layer.depth);
        for (&(end, ordinal, node), earlier) in wanted.iter().zip(0..) {
            let depth = first + end as i32 + earlier;
            if depth >= *LAYERS.end() {
                node.report("no depth is left there: the layers reach the limit of depth 511");
            }
            depths[ordinal] = Some(depth);
        }
        for (index, layer) in scene.layers.iter_mut().enumerate() {
            let earlier = wanted.partition_point(|&(end, ..)| end <= index) as i32;
            let depth = (layer.depth + earlier).min(*LAYERS.end());
            move_layer(layer, depth, scene.view.projection);
        }
        depths
    }
}

/// Gives a map's layer another depth, and makes its tiles' keys again.
fn move_layer(layer: &mut Layer, depth: i32, projection: Projection) {
    layer.depth = depth;
    if let Content::Tiles(tiles) = &mut layer.content {
        let axis = projection.depth_axis(Fixed::from_f64(0.5));
        tiles.keying = Keying { layer: depth, axis, ..tiles.keying };
        for tile in &mut tiles.cells {
            tile.key = tiles.keying.key(tile.position, tile.height);
        }
    }
}
