//! Goldens: checking scenes against what they drew before, and saying why they differ.
//!
//! In a Rust test, one call does it:
//!
//! ```no_run
//! laige_scene::golden::assert_scene("scenes/island.json");
//! ```
//!
//! A tool lists the [`Case`]s of a [`Suite`], and gives each to a [`Checker`] for its [`Outcome`]:
//!
//! ```
//! use laige_scene::Renderer;
//! use laige_scene::golden::{Checker, Mode, Suite};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (scenes, goldens) = (folder.path().join("scenes"), folder.path().join("goldens"));
//! # std::fs::create_dir(&scenes)?;
//! std::fs::write(scenes.join("sky.json"), r##"{ "view": { "background": "#8bd" } }"##)?;
//! let cases = Suite::new(&scenes, &goldens).cases()?;
//! assert!(Checker::new(Mode::Accept, Renderer::cpu()).check(&cases[0]).passed());
//!
//! std::fs::write(scenes.join("sky.json"), r##"{ "view": { "background": "#8be" } }"##)?;
//! let outcome = Checker::new(Mode::Verify, Renderer::cpu()).check(&cases[0]);
//! assert_eq!(outcome.causes[0].detail, "background #88bbddff → #88bbeeff");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;

pub use laige_project::*;

use crate::Recording;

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
