//! Projects and their suites, stored goldens and git: `verify`, `accept`, `adopt`, `review` and `diff`.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

mod adopt;
mod assert;
mod case;
mod checker;
mod comparison;
mod config;
mod evidence;
mod folder_names;
mod git;
mod history;
mod ignores;
mod inputs;
mod inventory;
mod mode;
mod owner;
mod playback;
mod presence;
mod project;
mod renames;
mod review;
mod rules;
mod runs;
mod sides;
mod standing;
mod store;
mod suite;
mod threads;
mod worlds;

pub use adopt::Adoption;
pub use assert::{assert_recorded, assert_scene};
pub use case::Case;
pub use checker::Checker;
pub use comparison::Comparison;
pub use config::{Found, Play, Recorder, Settings};
pub use ignores::{IgnoredFolder, keep_in_git};
pub use laige_compare::cause::{Cause, Polygon, Repaint};
pub use laige_compare::kind::CauseKind;
pub use laige_compare::outcome::{Capture, Evidence, Outcome, Ticks};
pub use laige_compare::pixels::PixelDifference;
pub use laige_compare::summary::SharedCause;
pub use mode::Mode;
pub use project::Project;
pub use review::{Findings, Review};
pub use rules::{Check, Keep};
pub use suite::unmatched::UnmatchedGlobs;
pub use suite::{Selection, Suite};
