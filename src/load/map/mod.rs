//! What the importers of editors' maps share, and a map that is given in place of a scene.
//!
//! An importer works in the editor's pixels. Its [`Plane`] turns those into cells and shapes.

mod filter;
mod names;
mod plane;

use glam::DVec2;

pub(super) use filter::{LayerFilter, Visibility};
pub(super) use names::UniqueNames;
pub(super) use plane::Plane;

use super::builder::Builder;
use super::element::Element;
use super::survey::Format;
use super::{LoadOptions, ldtk, tiled};
use crate::base::color::Color;
use crate::base::error::{Error, Problem, Result};
use crate::base::limits::{MAP_LOOP_TICKS, QUADS, SIDE};
use crate::base::text::thousands;
use crate::engine::key::{Keying, LAYERS};
use crate::engine::parallax::Parallax;
use crate::engine::{Blend, Fixed};
use crate::frame::hints::WholeMap;
use crate::scene::SceneModel;
use crate::scene::camera::Camera;
use crate::scene::layer::{Content, Layer, Sort};

/// The most mistakes that one map reports.
const MOST_MISTAKES: usize = 100;

pub(super) const NO_LEVELS: &str = "a level was asked for, but only an LDtk project has levels";

/// What a scene asks of the map within it.
#[derive(Clone, Copy)]
pub(super) struct Host {
    /// The scene's own size for a cell.
    pub(super) tile: Option<DVec2>,
}

/// What a map brings, besides its sheets and layers.
pub(super) struct Map {
    pub(super) plane: Plane,
    /// The top left corner and the size of the editor's picture, in whole pixels.
    pub(super) canvas: [DVec2; 2],
    pub(super) background: Option<Color>,
    /// Each group's path, and the number of layers up to its end.
    pub(super) groups: Vec<(String, usize)>,
}

/// A map on its way into a scene.
pub(super) struct Import<'a> {
    pub(super) builder: &'a mut Builder,
    pub(super) filter: &'a mut LayerFilter,
    /// Absent for a map that is given directly, which has no parallax.
    pub(super) host: Option<Host>,
    pub(super) sheet_names: UniqueNames,
    problems: Vec<Problem>,
    next_depth: i32,
    quads: u64,
}

impl<'a> Import<'a> {
    pub(super) fn new(
        builder: &'a mut Builder,
        filter: &'a mut LayerFilter,
        host: Option<Host>,
    ) -> Self {
        let (sheet_names, problems) = Default::default();
        Self { builder, filter, host, sheet_names, problems, next_depth: 0, quads: 0 }
    }

    /// Adds the sheets and layers of a Tiled map, or of one level of an LDtk project.
    pub(super) fn run(mut self, root: Element<'_>, level: Option<&str>) -> Result<Map> {
        let refuse = |message: String| Err(Problem::new(message).in_file(root.file()));
        let map = match Format::of(root) {
            Format::TiledMap if level.is_some() => refuse(NO_LEVELS.into()),
            Format::TiledMap => tiled::import(root, &mut self),
            Format::Ldtk => ldtk::import(root, level, &mut self),
            Format::Asset(what) => refuse(format!("this is {what}")),
            Format::Other => refuse("this is neither a Tiled map nor an LDtk project".into()),
        };
        match self.keep(map) {
            Some(map) if self.problems.is_empty() => Ok(map),
            _ => Err(Error::from_problems(self.problems)),
        }
    }

    /// Notes a mistake and goes on, so that one run reports one for every layer and tileset.
    pub(super) fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    pub(super) fn report(&mut self, problem: Problem) {
        // Every layer that needs a broken tileset points at it, and the first is enough.
        let is_known = |known: &Problem| *known == problem || known.is_at_same_place(&problem);
        if !self.has_given_up() && !self.problems.iter().any(is_known) {
            self.problems.push(problem);
        }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.problems.len() >= MOST_MISTAKES
    }

    /// Counts quads, or empty cells, before they are made.
    pub(super) fn count(&mut self, quads: u64) -> Result<(), String> {
        self.quads = self.quads.saturating_add(quads);
        if self.quads <= QUADS {
            return Ok(());
        }
        Err(format!(
            "this makes {} quads a frame, empty cells included: past the limit of {}",
            thousands(self.quads),
            thousands(QUADS)
        ))
    }

    /// An empty layer above those so far. A hidden one takes a depth too, so that showing it
    /// changes no other layer's keys.
    pub(super) fn next_layer(&mut self, name: String, enabled: bool) -> Layer {
        let depth = self.next_depth;
        self.next_depth = (depth + 1).min(*LAYERS.end());
        empty_layer(name, depth, enabled)
    }

    pub(super) fn keying(&self, plane: &Plane, layer: &Layer) -> Keying {
        let axis = plane.projection.depth_axis(Fixed::from_f64(0.5));
        Keying { math: self.builder.scene.key_math, axis, layer: layer.depth }
    }
}

pub(super) fn empty_layer(name: String, depth: i32, enabled: bool) -> Layer {
    Layer {
        name,
        depth,
        sort: Sort::Declared,
        enabled,
        parallax: Parallax::default(),
        blend: Blend::Alpha,
        material: 0,
        tint: Color::WHITE,
        content: Content::Sprites(Vec::new()),
    }
}

/// The whole of a map at zoom 1, as its editor would export it.
pub(super) fn load(root: Element<'_>, options: &LoadOptions) -> Result<SceneModel> {
    let (mut builder, mut filter) =
        (Builder::new(root.file(), options)?, LayerFilter::new(options));
    let map = Import::new(&mut builder, &mut filter, None).run(root, options.level.as_deref())?;
    let [corner, size] = map.canvas;
    let center = map.plane.position(corner + (size / 2.0).floor());
    let (Ok(center), true) = (center, size.max_element() <= SIDE.into()) else {
        return Err(Error::in_file(root.file(), too_large(size)));
    };

    let scene = &mut builder.scene;
    scene.warnings.extend(filter.unmatched(root.file()));
    scene.view.size = size.as_uvec2().to_array().map(|side| side.max(1));
    scene.view.background = map.background.unwrap_or(Color([0; 4]));
    (scene.view.projection, scene.view.tile) = (map.plane.projection, map.plane.tile);
    scene.camera = Camera::fixed_at(center);
    let longest = scene.animations.iter().map(|of_sheet| of_sheet.animation.length()).max();
    scene.ticks = longest.unwrap_or(0).min(MAP_LOOP_TICKS.into()) as u32;
    scene.whole_map = Some(WholeMap::default());
    builder.finish()
}

fn too_large(size: DVec2) -> String {
    format!(
        "the whole map is {}×{} pixels, past the limit of {} pixels a side or of ±32,767 cells; to \
         look at a part of it, name it as the \"map\" of a scene, and keep the map itself out of \
         verify with --exclude",
        size.x,
        size.y,
        thousands(SIDE)
    )
}
