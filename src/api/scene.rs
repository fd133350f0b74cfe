//! The public handle on a source of frames.

use std::path::Path;

use laige_core::error::{Problem, Result};
use laige_core::limits;
use laige_frame::source::Source;
use laige_import::LoadOptions;
use laige_recording::source::RecordingSource;

/// A loaded scene. It never changes, so any tick can be asked for, in any order, from any thread.
#[derive(Debug)]
pub struct Scene(Box<dyn Source>);

impl Scene {
    /// The last tick that can be asked for.
    pub const LAST_TICK: u32 = limits::TICK;

    /// Loads a JSON scene, a Tiled map, the first level of an LDtk project or a recording, with its
    /// images. The error lists every problem that could be found, or a recording's first.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Loads a file with options.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        laige_import::load(path.as_ref(), options).map(Self)
    }

    /// Loads each scene in a file in turn, and parses the file once: every level of an LDtk project
    /// unless the options pick one, and the one scene of any other file.
    pub fn load_each(
        path: &Path,
        options: &LoadOptions,
    ) -> Result<impl Iterator<Item = Result<Self>> + use<>> {
        Ok(laige_import::load_each(path, options)?.map(|source| source.map(Self)))
    }

    /// Loads a JSON scene as if it were the file at `path`, which need not exist: errors name it,
    /// and images are found from its folder.
    pub fn from_json(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        laige_import::json_text(text, path.as_ref()).map(Self)
    }

    /// A JSON Schema of the scene format, with descriptions, for editors to complete and check by.
    pub fn json_schema() -> String {
        laige_import::json_schema()
    }

    /// The file that it was loaded from.
    pub fn path(&self) -> &Path {
        &self.0.run().names.path
    }

    /// The last tick of its run. Later ticks may still be asked for, except of a recording.
    pub fn ticks(&self) -> u32 {
        self.0.run().ticks
    }

    /// The tick to show when none is asked for: the last of its run, or 0 for an editor's map.
    pub fn default_tick(&self) -> u32 {
        self.0.default_tick()
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f64 {
        self.0.run().tick_rate
    }

    /// The ticks that are kept as goldens, ascending.
    pub fn captures(&self) -> &[u32] {
        &self.0.run().captures
    }

    /// The view's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.0.run().view.size
    }

    /// What was wrong with its files, but not wrong enough to refuse them.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.run().warnings
    }

    /// Checks the limits that depend on the tick, at its captures and its default tick, and gives
    /// its warnings. A timeline that would be too long is one of those, since the scene still draws.
    pub fn check(&self) -> Result<Vec<Problem>> {
        laige_compare::preflight(&*self.0)
    }

    /// Whether every sheet has an image. If not, it simulates but does not render.
    pub fn can_render(&self) -> bool {
        self.0.run().can_render()
    }

    pub(crate) fn of_recording(recording: RecordingSource) -> Self {
        Self(Box::new(recording))
    }

    #[doc(hidden)]
    pub fn source(&self) -> &dyn Source {
        &*self.0
    }
}
