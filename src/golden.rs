//! Goldens in a Rust test: checking scenes against what they drew before.
//!
//! ```no_run
//! laige_scene::golden::assert_scene("scenes/island.json");
//! ```
//!
//! Each check uses the built-in renderer, and accepts instead if the environment variable
//! `LAIGE_SCENE_ACCEPT` is `1`. None starts a program, so only the command checks plays.

use std::path::Path;

pub use laige_project::assert_scene;

use crate::{Recording, Result};

/// A folder of scenes, and the folder of their goldens.
///
/// If a `laige-scene.toml` at or above the scenes has a `[[suite]]` with the same two folders, its
/// settings apply. Each method here wins over the key that it stands for.
#[derive(Clone, Debug)]
pub struct Suite(laige_project::Suite);

impl Suite {
    /// Every scene and map under `scenes`. `scenes/a/b.json` keeps its goldens in `goldens/a/b/`.
    pub fn new(scenes: impl AsRef<Path>, goldens: impl AsRef<Path>) -> Self {
        Self(laige_project::Suite::new(scenes.as_ref(), goldens.as_ref()))
    }

    /// Opens only the files that some such glob matches. The goldens of the others are kept.
    #[must_use]
    pub fn include(self, glob: impl Into<String>) -> Self {
        Self(self.0.include(glob))
    }

    /// Leaves out the files that a glob matches. Their goldens are kept.
    #[must_use]
    pub fn exclude(self, glob: impl Into<String>) -> Self {
        Self(self.0.exclude(glob))
    }

    /// Checks every scene.
    ///
    /// # Panics
    ///
    /// With the explanation, if a scene is broken or anything differs.
    #[track_caller]
    pub fn assert(&self) {
        self.0.assert();
    }
}

/// All the suites of a game.
#[derive(Clone, Debug)]
pub struct Project(laige_project::Project);

impl Project {
    /// Reads this project file.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        laige_project::Project::open(file).map(Self)
    }

    /// Finds the project as the command does: from the working folder upwards, and from each of the
    /// paths that lies outside that project.
    pub fn find(paths: &[impl AsRef<Path>]) -> Result<Self> {
        laige_project::Project::find(paths).map(Self)
    }

    /// Checks every suite.
    ///
    /// # Panics
    ///
    /// With the explanation, if a scene is broken or anything differs.
    #[track_caller]
    pub fn assert(&self) {
        self.0.assert();
    }
}

/// Checks a [`Recording`] against the goldens in a folder of its own, or accepts it if the
/// environment variable `LAIGE_SCENE_ACCEPT` is `1`. It fails if any pixel of any tick differs.
///
/// # Panics
///
/// With the explanation, if the recording has a mistake or anything differs.
#[track_caller]
pub fn assert_recording(recording: &Recording, goldens: impl AsRef<Path>) {
    match recording.to_bytes() {
        Ok(bytes) => laige_project::assert_recorded(bytes, goldens.as_ref()),
        Err(error) => panic!("{error}"),
    }
}
