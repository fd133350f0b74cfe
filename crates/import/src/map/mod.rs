//! What the importers of editors' maps share.
//!
//! An importer works in the editor's pixels. Its [`MapTransform`] turns those into cells and
//! shapes.

pub(crate) mod filter;
mod label;
pub(crate) mod shapes;
mod transform;

use glam::DVec2;
use laige_core::color::Color;
use laige_core::error::{Error, Problem, Result};
use laige_core::limits::QUADS;
use laige_core::text::thousands;
use laige_engine::key::{Keying, LAYERS};
use laige_engine::parallax::Parallax;
use laige_engine::{Blend, Fixed};
use laige_frame::hints::MapParallax;
use laige_frame::view::Space;
use laige_model::layer::{Content, Layer, Sort};
use laige_model::sprite::Sprite;

use super::builder::Builder;
use super::unique_names::UniqueNames;
pub(crate) use filter::{LayerFilter, Visibility};
pub(crate) use label::label;
use shapes::{Line, Pen};
pub(crate) use transform::{HostScene, MapTransform};

/// The maximum number of errors that one map reports, and of warnings.
const MAX_PROBLEMS: usize = 100;

/// A map's settings. Its sheets and layers are added to the scene directly.
pub(crate) struct Map {
    pub(crate) transform: MapTransform,
    /// The top left corner and the size of the editor's picture, in whole pixels.
    pub(crate) canvas: [DVec2; 2],
    /// The least and the greatest corner of the ground that its grid covers, in cells.
    pub(crate) bounds: [DVec2; 2],
    pub(crate) background: Option<Color>,
    /// Whether the editor's picture shows the background. LDtk's does, and Tiled's is clear.
    pub(crate) exports_background: bool,
    /// Whether the editor cuts tiles off at the map's edges.
    pub(crate) clips_tiles: bool,
    /// The editor's id for the map, if it gives one.
    pub(crate) id: Option<String>,
    /// By name, for each layer that draws something and is not fixed in the world.
    pub(crate) parallax: Vec<(String, MapParallax)>,
    /// Each group's path, and the number of layers up to its end.
    pub(crate) groups: Vec<(String, usize)>,
}

/// The state of importing one map into a scene.
pub(crate) struct Import<'a> {
    pub(crate) builder: &'a mut Builder,
    pub(crate) filter: &'a mut LayerFilter,
    /// Absent for a map that is given directly, which has no parallax.
    pub(crate) host: Option<HostScene>,
    pub(crate) sheet_names: UniqueNames,
    pen: Pen,
    problems: Vec<Problem>,
    next_depth: i32,
    quads: u64,
}

impl<'a> Import<'a> {
    pub(crate) fn new(
        builder: &'a mut Builder,
        filter: &'a mut LayerFilter,
        host: Option<HostScene>,
    ) -> Self {
        let (sheet_names, pen, problems) = Default::default();
        Self { builder, filter, host, sheet_names, pen, problems, next_depth: 0, quads: 0 }
    }

    /// The map, or all the mistakes that were found in it.
    pub(crate) fn finish(mut self, map: Result<Map, Problem>) -> Result<Map> {
        match self.keep(map) {
            Some(map) if self.problems.is_empty() => Ok(map),
            _ => Err(Error::from_problems(self.problems)),
        }
    }

    /// Returns the value, or records the error and returns `None`. Loading goes on, so that one run
    /// reports an error for every layer and tileset.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    pub(crate) fn report(&mut self, problem: Problem) {
        // Skip repeats: every layer that uses a broken tileset reports the same place.
        let is_known = |known: &Problem| *known == problem || known.is_at_same_place(&problem);
        if !self.has_given_up() && !self.problems.iter().any(is_known) {
            self.problems.push(problem);
        }
    }

    /// Notes a missing file or a stale id that nothing drawn needs.
    pub(crate) fn warn_unneeded(&mut self, problem: Problem) {
        let message = format!("{} (nothing that is drawn needs it)", problem.message());
        self.warn(problem.saying(message));
    }

    pub(crate) fn warn(&mut self, problem: Problem) {
        let warnings = &mut self.builder.scene.warnings;
        let is_known = |known: &Problem| *known == problem || known.is_at_same_place(&problem);
        if warnings.len() < MAX_PROBLEMS && !warnings.iter().any(is_known) {
            warnings.push(problem);
        }
    }

    /// Whether there are too many mistakes to look for more.
    pub(crate) fn has_given_up(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    /// Adds to the count of quads and empty cells before they are made, and fails past the limit.
    pub(crate) fn count(&mut self, quads: u64) -> Result<(), String> {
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
    pub(crate) fn next_layer(&mut self, name: String, enabled: bool) -> Layer {
        let depth = self.next_depth;
        self.next_depth = (depth + 1).min(*LAYERS.end());
        empty_layer(name, depth, enabled)
    }

    /// The sprites that draw the outline of an object that stands on `pixel`.
    pub(crate) fn outline(
        &mut self,
        name: &str,
        lines: &[Line],
        pixel: DVec2,
        transform: &MapTransform,
    ) -> Result<Vec<Sprite>, String> {
        self.pen.draw(name, lines, pixel, transform, self.builder, &mut self.sheet_names)
    }

    /// How the depth keys of a layer's tiles are made.
    pub(crate) fn keying(&self, transform: &MapTransform, layer: &Layer) -> Keying {
        let axis = transform.projection.depth_axis(Fixed::from_f64(0.5));
        Keying { math: self.builder.scene.key_math, axis, layer: layer.depth }
    }
}

pub(crate) fn empty_layer(name: String, depth: i32, enabled: bool) -> Layer {
    Layer {
        name,
        depth,
        sort: Sort::Declared,
        enabled,
        space: Space::World,
        parallax: Parallax::default(),
        blend: Blend::Alpha,
        material: 0,
        tint: Color::WHITE,
        content: Content::Sprites(Vec::new()),
    }
}
