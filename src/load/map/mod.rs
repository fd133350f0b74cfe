//! What the importers of editors' maps share.
//!
//! An importer works in the editor's pixels. Its [`MapTransform`] turns those into cells and
//! shapes.

mod filter;
mod label;
pub(super) mod shapes;
mod transform;

use glam::DVec2;

pub(super) use filter::{LayerFilter, Visibility};
pub(super) use label::label;
pub(super) use transform::{HostScene, MapTransform};

use shapes::{Line, Pen};

use super::builder::Builder;
use super::unique_names::UniqueNames;
use crate::base::color::Color;
use crate::base::error::{Error, Problem, Result};
use crate::base::limits::QUADS;
use crate::base::text::thousands;
use crate::engine::key::{Keying, LAYERS};
use crate::engine::parallax::Parallax;
use crate::engine::{Blend, Fixed};
use crate::frame::hints::MapParallax;
use crate::frame::view::Space;
use crate::scene::layer::{Content, Layer, Sort};
use crate::scene::sprite::Sprite;

/// The most mistakes that one map reports, and the most warnings.
const MOST_MISTAKES: usize = 100;

/// What a map brings, besides its sheets and layers.
pub(super) struct Map {
    pub(super) transform: MapTransform,
    /// The top left corner and the size of the editor's picture, in whole pixels.
    pub(super) canvas: [DVec2; 2],
    /// The least and the greatest corner of the ground that its grid covers, in cells.
    pub(super) bounds: [DVec2; 2],
    pub(super) background: Option<Color>,
    /// Whether the editor's picture shows the background. LDtk's does, and Tiled's is clear.
    pub(super) exports_background: bool,
    /// By name, for each layer that draws something and is not fixed in the world.
    pub(super) parallax: Vec<(String, MapParallax)>,
    /// Each group's path, and the number of layers up to its end.
    pub(super) groups: Vec<(String, usize)>,
}

/// The state of importing one map into a scene.
pub(super) struct Import<'a> {
    pub(super) builder: &'a mut Builder,
    pub(super) filter: &'a mut LayerFilter,
    /// Absent for a map that is given directly, which has no parallax.
    pub(super) host: Option<HostScene>,
    pub(super) sheet_names: UniqueNames,
    pen: Pen,
    problems: Vec<Problem>,
    next_depth: i32,
    quads: u64,
}

impl<'a> Import<'a> {
    pub(super) fn new(
        builder: &'a mut Builder,
        filter: &'a mut LayerFilter,
        host: Option<HostScene>,
    ) -> Self {
        let (sheet_names, pen, problems) = Default::default();
        Self { builder, filter, host, sheet_names, pen, problems, next_depth: 0, quads: 0 }
    }

    /// The map, or all the mistakes that were found in it.
    pub(super) fn finish(mut self, map: Result<Map, Problem>) -> Result<Map> {
        match self.keep(map) {
            Some(map) if self.problems.is_empty() => Ok(map),
            _ => Err(Error::from_problems(self.problems)),
        }
    }

    /// Gives a result's value, or notes its mistake. Going on after one lets a run report a mistake
    /// for every layer and tileset.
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

    /// Notes a missing file or a stale id that nothing drawn needs.
    pub(super) fn warn_unneeded(&mut self, problem: Problem) {
        let message = format!("{} (nothing that is drawn needs it)", problem.message());
        self.warn(problem.saying(message));
    }

    pub(super) fn warn(&mut self, problem: Problem) {
        let warnings = &mut self.builder.scene.warnings;
        let is_known = |known: &Problem| *known == problem || known.is_at_same_place(&problem);
        if warnings.len() < MOST_MISTAKES && !warnings.iter().any(is_known) {
            warnings.push(problem);
        }
    }

    /// Whether there are too many mistakes to look for more.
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

    /// The sprites that draw the outline of an object that stands on `pixel`.
    pub(super) fn outline(
        &mut self,
        name: &str,
        lines: &[Line],
        pixel: DVec2,
        transform: &MapTransform,
    ) -> Result<Vec<Sprite>, String> {
        self.pen.draw(name, lines, pixel, transform, self.builder, &mut self.sheet_names)
    }

    /// How the depth keys of a layer's tiles are made.
    pub(super) fn keying(&self, transform: &MapTransform, layer: &Layer) -> Keying {
        let axis = transform.projection.depth_axis(Fixed::from_f64(0.5));
        Keying { math: self.builder.scene.key_math, axis, layer: layer.depth }
    }
}

pub(super) fn empty_layer(name: String, depth: i32, enabled: bool) -> Layer {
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
