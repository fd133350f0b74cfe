//! Resolving a scene's `layers`: their settings, their depths, and the limit on their quads.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use laige_core::color::Color;
use laige_core::io::json::Node;
use laige_core::io::json::decode::Either;
use laige_core::limits::QUADS;
use laige_core::text::thousands;
use laige_engine::key::LAYERS;
use laige_engine::parallax::{Axes, Parallax};
use laige_frame::view::Space;
use laige_model::appearance::{Anchor, Placement};
use laige_model::layer::{Content, ImageLayer, Layer, Sort};
use laige_model::sprite::{Height, Sprite};

use super::appearance::{SheetChoice, appearance_fields};
use super::names::{Names, check_name};
use super::parents::Child;
use super::resolver::Resolver;
use super::sprites::LayerContext;
use super::tiles::TileLayer;
use super::values::{vector, word};
use super::{model, screen_space};
use crate::map::{Map, Visibility};

impl<'a> Resolver<'a> {
    /// Gives the layers' names, and the sprites whose parents are still to be found.
    pub(super) fn add_layers(
        &mut self,
        file: &model::Scene<'a>,
        map: Option<&Map>,
    ) -> (Names<'a>, Vec<Child<'a>>) {
        let written = || {
            file.layers
                .as_ref()
                .into_iter()
                .flat_map(|list| list.iter())
                .filter_map(|(_, layer)| layer)
        };

        let first = self.builder.scene.layers.len() as u32;
        let mut places = self.make_room(written(), map).into_iter();

        // A sprite may stand on a layer that comes after its own.
        let mut grounds = Names::new("tile layer");
        for (layer, index) in written().zip(first..) {
            if let (Some(name), true) = (layer.name.get(), layer.tiles.is_set()) {
                grounds.define(name, Some(index));
            }
        }

        let (mut names, mut depths, mut grids) =
            (Names::new("layer"), Depths::default(), Vec::new());
        let (mut quads, mut children) = (QuadCount::default(), Vec::new());
        for (layer, index) in self.builder.scene.layers.iter().zip(0..) {
            names.define(layer.name.clone(), Some(index));
            depths.take(layer.depth, &layer.name, layer.sort);
            quads.0 += layer.quads_at(0);
        }
        depths.last = depths.last.max(places.clone().flatten().max());
        for (written, index) in written().zip(first..) {
            let mut layer = settings(&written, places.next().flatten(), &mut depths);
            let (name, top) = (layer.name.as_str(), self.filter.root());
            layer.enabled = self.filter.decide(top, [name; 2], layer.enabled) == Visibility::Drawn;
            // If one of a layer's sprites has an error, mark the layer's name as broken. A `parent`
            // or `follow` that names it is then not reported as a second error.
            let mut is_whole = true;
            if let Some(tiles) = written.tiles.as_ref() {
                let grid = self.tile_layer(tiles, layer.depth);
                quads.add(
                    tiles.node,
                    grid.as_ref().filter(|_| layer.enabled).map_or(0, TileLayer::area),
                );
                grids.extend(grid.map(|grid| (index, grid)));
            } else if let Some(list) = written.sprites.as_ref() {
                let around = LayerContext { layer: index, space: layer.space, grounds: &grounds };
                layer.content = Content::Sprites(self.sprites(list, around, &mut children));
                is_whole = layer.sprites().len() == list.len();
                quads.add(list.node, layer.quads_at(0));
            } else if let Some(image_layer) =
                written.image.as_ref().and_then(|image| self.image_layer(image))
            {
                layer.content = Content::Image(image_layer);
                quads.add(written.node, layer.quads_at(0));
            }
            if let Some((node, name)) = written.name.placed() {
                check_name(node, name);
                if !names.define(name, is_whole.then_some(index)) {
                    node.report(format!("there is already a layer named {name:?}"));
                }
            }
            self.builder.scene.layers.push(layer);
        }
        if quads.fits() {
            self.fill_grids(grids);
        }
        (names, children)
    }

    /// Makes the cells of the tile layers, now that they are known to be within the limit.
    fn fill_grids(&mut self, grids: Vec<(u32, TileLayer<'_>)>) {
        let layers = &mut self.builder.scene.layers;
        let stood_on: HashSet<u32> = (layers.iter_mut().flat_map(Layer::sprites_mut))
            .flat_map(Sprite::heights_mut)
            .filter_map(|height| match *height {
                Height::Ground(layer) => Some(layer),
                Height::Steps(_) => None,
            })
            .collect();
        for (index, grid) in grids {
            let layer = &mut layers[index as usize];
            layer.content = grid.fill(layer.enabled, stood_on.contains(&index));
        }
    }

    fn image_layer(&self, image: &model::Image<'_>) -> Option<ImageLayer> {
        Some(ImageLayer {
            appearance: self.appearance(&appearance_fields!(image), SheetChoice::Absent)?,
            placement: Placement::Upright {
                scale: image.scale.get().map_or(DVec2::ONE, |scale| vector(scale.pair())),
                anchor: Anchor::Image(image.anchor.get().map_or(DVec2::ZERO, vector)),
                offset: image.offset.get().map_or(DVec2::ZERO, vector),
            },
            position: image.position.get().map_or(DVec2::ZERO, vector),
            repeat: image.repeat.get().map_or([false; 2], |repeat| repeat.0),
        })
    }
}

/// A layer with nothing in it yet. `place` is its depth if it lies among the layers of a map.
fn settings(written: &model::Layer<'_>, place: Option<i32>, depths: &mut Depths) -> Layer {
    written.sprites.excludes(&written.tiles);
    written.image.excludes(&written.tiles);
    written.image.excludes(&written.sprites);
    if !(written.tiles.is_set() || written.sprites.is_set() || written.image.is_set()) {
        written.node.report("a layer needs one of \"tiles\", \"sprites\" and \"image\"");
    }
    let space = word(&written.space).unwrap_or_default();
    if space == Space::Screen {
        screen_space::check_layer(written);
    }
    let sort = word(&written.sort).unwrap_or(Sort::Key);
    Layer {
        name: written.name.get().unwrap_or_default().into(),
        depth: depths.next(written, place, sort),
        sort,
        enabled: written.enabled.get().unwrap_or(true),
        space,
        parallax: written.parallax.as_ref().map(parallax).unwrap_or_default(),
        blend: word(&written.blend).unwrap_or_default(),
        material: written.material.get().map_or(0, |material| material.0),
        tint: written.tint.get().unwrap_or(Color::WHITE),
        content: Content::Sprites(Vec::new()),
    }
}

fn parallax(written: &model::Parallax<'_>) -> Parallax {
    written.scroll.excludes(&written.factor);
    let factor = written.factor.get().map(|factor| vector(factor.pair()));
    let from_scroll = written.scroll.get().map(|scroll| 1.0 - vector(scroll.pair()));
    let [center, offset, velocity] = [&written.center, &written.offset, &written.velocity]
        .map(|field| field.get().map_or(DVec2::ZERO, vector));
    Parallax {
        factor: factor.or(from_scroll).unwrap_or_default(),
        center,
        offset,
        velocity,
        axes: Axes::World,
    }
}

/// The depths that layers have taken so far.
#[derive(Default)]
struct Depths {
    last: Option<i32>,
    /// The first layer of each depth, and its sort.
    sorts: HashMap<i32, (String, Sort)>,
}

impl Depths {
    /// Notes that a layer has this depth. Gives the name and the sort of the first that had it.
    fn take(&mut self, depth: i32, name: &str, sort: Sort) -> &(String, Sort) {
        self.last = Some(depth);
        self.sorts.entry(depth).or_insert_with(|| (name.into(), sort))
    }

    /// The depth of the next layer: its `place` among a map's layers, the depth that it asks for,
    /// or one more than the last.
    fn next(&mut self, layer: &model::Layer<'_>, place: Option<i32>, sort: Sort) -> i32 {
        if let Some(depth) = place {
            self.sorts.insert(depth, (layer.name.get().unwrap_or_default().into(), sort));
            return depth;
        }
        let depth = match layer.depth.get() {
            Some(Either::Left(number)) => number.0,
            Some(Either::Right(named)) => named.0,
            None => self.last.map_or(0, |last| last + 1),
        };
        if depth == LAYERS.end() + 1 {
            layer.node.report(
                "one more than the layer before is past the limit of depth 511; set \"depth\"",
            );
        }
        let (first, its_sort) = self.take(depth, layer.name.get().unwrap_or_default(), sort);
        if *its_sort != sort && !layer.sort.is_wrong() {
            layer.sort.node.unwrap_or(layer.node).report(format!(
                "layer {first:?} also has depth {depth}, so the two must have the same \"sort\""
            ));
        }
        depth
    }
}

/// Counts the quads of tick 0, empty cells included, and reports the layer that passes the limit.
#[derive(Default)]
struct QuadCount(u64);

impl QuadCount {
    fn add(&mut self, node: Node<'_>, quads: u64) {
        let fitted = self.fits();
        self.0 += quads;
        if fitted && !self.fits() {
            node.report(format!(
                "this makes {} quads a frame, empty cells included: past the limit of {}",
                thousands(self.0),
                thousands(QUADS)
            ));
        }
    }

    fn fits(&self) -> bool {
        self.0 <= QUADS
    }
}
