//! Limits on what a scene may cost, and measuring scenes against them.
//!
//! ```no_run
//! use laige_scene::Renderer;
//! use laige_scene::budget::{Budget, Meter};
//!
//! let mut meter = Meter::new().with_renderer(Renderer::cpu());
//! for budget in Budget::load_all("budgets.json")? {
//!     let reading = meter.measure(&budget.load_scene()?, budget.metric())?;
//!     assert!(reading.value() <= budget.max(), "{} at tick {}", budget.name(), reading.tick());
//! }
//! # Ok::<(), laige_scene::Error>(())
//! ```

mod file;
mod meter;

use std::fmt;
use std::path::{Path, PathBuf};

pub use meter::{Meter, Reading};

use crate::api::Scene;
use crate::base::error::{Problem, Result};
use crate::base::text::slashed;
use crate::io::files;
use crate::io::json::Document;
use crate::io::text_file::TextFile;
use crate::load::LoadOptions;

/// What is measured over a scene's run. It prints as its name in a budgets file.
///
/// A count is the worst tick's, and the same on every machine. A time is the median tick's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The quads that are declared.
    Quads,
    /// Those whose bounding boxes overlap the view.
    VisibleQuads,
    /// The runs of one group among the declared quads, in draw order.
    DrawCalls,
    /// The mean number of quads that cover a pixel, whatever their texels' alpha.
    Overdraw,
    /// The heap allocations of [`Frame::seek`](crate::Frame::seek), once it has been through the run.
    Allocations,
    /// Milliseconds to advance, declare and sort every quad.
    DeclareMs,
    /// Milliseconds from those quads to RGBA in memory.
    RenderMs,
}

impl Metric {
    /// Whether it is a count, and not a time.
    pub fn is_count(self) -> bool {
        !matches!(self, Self::DeclareMs | Self::RenderMs)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Quads => "quads",
            Self::VisibleQuads => "visible_quads",
            Self::DrawCalls => "draw_calls",
            Self::Overdraw => "overdraw",
            Self::Allocations => "allocations",
            Self::DeclareMs => "declare_ms",
            Self::RenderMs => "render_ms",
        })
    }
}

/// A named limit on one metric of one scene.
#[derive(Clone, Debug)]
pub struct Budget {
    name: String,
    scene: PathBuf,
    options: LoadOptions,
    /// Where the scene is named.
    place: Problem,
    metric: Metric,
    max: f64,
}

impl Budget {
    /// Reads a budgets file, which has at least one. The error lists every mistake in it.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        file::read(&Document::parse(TextFile::read(path.as_ref())?)?)
    }

    /// Its name, which is unique in its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it limits.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The greatest value that keeps within it.
    pub fn max(&self) -> f64 {
        self.max
    }

    /// Loads the scene that it is about.
    pub fn load_scene(&self) -> Result<Scene> {
        // A wrong path is a mistake in the budgets file, so it is reported there.
        if let Err(why) = files::open(&self.scene) {
            let message = format!("cannot load {:?}: {why}", slashed(&self.scene));
            return Err(self.place.clone().saying(message).into());
        }
        Scene::load_with(&self.scene, &self.options)
    }
}
