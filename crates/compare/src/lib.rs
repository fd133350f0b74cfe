//! Comparing an old side with a new one, and saying why they differ. Nothing here reads or writes
//! a file.
//!
//! 1. **Deciding.** Two [`Fingerprint`]s give the one [`Verdict`]. No later step can change it.
//! 2. **Finding.** At each tick that differs (`tick`), the quads are paired and their changes named
//!    (`quads`), and the frames whose art changed are looked up (`art`). Two whole maps are compared
//!    at every tick at once (`maps`). Each cause is a typed [`Finding`](finding::Finding).
//! 3. **Weighing.** The pixels that differ (`pixels`) are credited to the quads that show there
//!    (`effects`). Those that no finding reaches are a finding too (`residue`). The findings of a whole
//!    `run` are joined into one list, with the sides lined up in time. With both scenes at hand, each gets
//!    the fields that changed behind it (`fields`). The `explainer` drives all this.
//! 4. **Wording.** Only then does a finding become text (`words`): a [`Cause`](cause::Cause) in an
//!    [`Outcome`](outcome::Outcome). `summary` joins the causes of many outcomes, and an [`overview`] pictures a large map.
//!
//! There are two ways of pairing. A scene's quads have ids (`quads`), and most of a recording's draws
//! have none ([`draws`]). Both give `edit`s, which are ordered (`order`), weighed, joined into
//! findings and worded by the same code.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr, clippy::exit)]

pub mod alignment;
mod areas;
mod art;
mod blame;
mod cameras;
pub mod cause;
mod cells;
pub mod check;
pub mod draws;
mod edit;
mod effects;
mod explainer;
pub mod facts;
mod fields;
pub mod finding;
mod fingerprint;
pub mod kind;
mod maps;
mod matcher;
mod order;
pub mod outcome;
mod outcome_lines;
pub mod overview;
mod parallax;
pub mod pixels;
mod preflight;
mod quads;
mod repaints;
mod residue;
mod run;
mod sides;
pub mod snapshot;
mod spot;
mod stretches;
pub mod summary;
mod tick;
mod tick_findings;
mod timelines;
mod verdict;
pub mod words;

pub use areas::changed_regions;
pub use explainer::{StoredTick, Timelines, explain_recording, explain_sources, explain_stored};
pub use fingerprint::Fingerprint;
pub use preflight::preflight;
pub use repaints::add_repaints;
pub use sides::Side;
pub use spot::Spot;
pub use verdict::{Basis, Verdict, timelines_differ};
