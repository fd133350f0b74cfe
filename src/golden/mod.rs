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

mod adopt;
mod assert;
mod case;
mod checker;
mod comparison;
mod config;
mod evidence;
mod folder_names;
mod history;
mod mode;
mod playback;
mod project;
mod renames;
mod review;
mod rules;
mod sides;
mod store;
mod suite;
mod threads;

pub use crate::compare::cause::{Cause, Polygon, Repaint};
pub use crate::compare::kind::CauseKind;
pub use crate::compare::outcome::{Capture, Evidence, Outcome, Ticks};
pub use crate::compare::pixels::PixelDifference;
pub use crate::compare::summary::SharedCause;
pub use adopt::Adoption;
pub use assert::{assert_recording, assert_scene};
pub use case::Case;
pub use checker::Checker;
pub use comparison::Comparison;
pub use config::{Found, Play, Recorder, Settings};
pub use mode::Mode;
pub use project::Project;
pub use review::{Findings, Review};
pub use rules::{Check, Keep};
pub use suite::{Selection, Suite};
