//! The JSON scene format.
//!
//! Resolving goes on past a mistake, with a default or without the item, so that one run reports
//! them all. A name whose definition is wrong is still defined, so that its uses are not reported too.

mod animations;
mod camera;
mod layers;
mod looks;
mod model;
mod names;
mod paths;
mod sheets;
mod sprites;
mod tiles;
mod values;

use glam::DVec2;

use super::builder::Builder;
use super::json::Document;
use super::json::record::{check_version, file_schema};
use crate::error::Result;
use crate::scene::Scene;
use crate::scene::view::{Projection, View};
use names::Names;
use values::vector;

/// A scene being resolved, and the names that it has defined so far.
struct Resolver<'a> {
    builder: Builder,
    sheets: Names<'a>,
    animations: Names<'a>,
}

pub(super) fn load(document: &Document) -> Result<Scene> {
    check_version(document.root())?;
    let mut resolver = Resolver {
        builder: Builder::new(&document.source.path),
        sheets: Names::new("sheet"),
        animations: Names::new("animation"),
    };
    if let Some(file) = document.root().decode::<model::Scene>() {
        settings(&file, &mut resolver.builder.scene);
        resolver.add_sheets(&file);
        resolver.add_animations(&file);
        let layers = resolver.add_layers(&file);
        if let Some(camera) = file.camera.as_ref() {
            camera::resolve(camera, &layers, &mut resolver.builder.scene);
        }
    }
    document.verdict()?;
    resolver.builder.finish()
}

pub(super) fn schema() -> String {
    file_schema::<model::Scene>("laige-scene scene, version 1")
}

fn settings(file: &model::Scene<'_>, scene: &mut Scene) {
    debug_assert!(file.version.get().is_none_or(|version| version.0 == 1));
    scene.ticks = file.ticks.get().map_or(0, |ticks| ticks.0);
    scene.tick_rate = file.tick_rate.get().map_or(scene.tick_rate, f64::from);
    scene.key_math = file.key_math.get().unwrap_or(scene.key_math);
    scene.captures = match file.captures.as_ref() {
        Some(captures) => captures.iter().filter_map(|(_, tick)| Some(tick?.0)).collect(),
        None => vec![0, scene.ticks],
    };
    scene.captures.sort_unstable();
    scene.captures.dedup();
    if let Some(golden) = file.golden.as_ref() {
        scene.golden.pixels = golden.pixels.get().unwrap_or(true);
        scene.golden.quads = golden.quads.get().unwrap_or(true);
        scene.golden.timeline = golden.timeline.get().unwrap_or(true);
    }
    if let Some(view) = file.view.as_ref() {
        scene.view = resolve_view(view, scene.view);
    }
}

fn resolve_view(view: &model::View<'_>, default: View) -> View {
    let projection = view.projection.get().unwrap_or(default.projection);
    let default_tile = match projection {
        Projection::Isometric => default.tile,
        Projection::Orthogonal => DVec2::splat(16.0),
    };
    View {
        size: view.size.get().map_or(default.size, |size| size.map(|side| side.0)),
        background: view.background.get().unwrap_or(default.background),
        projection,
        tile: view.tile.get().map_or(default_tile, |tile| vector(tile.pair())),
        draw_order: view.draw_order.get().unwrap_or(default.draw_order),
    }
}
