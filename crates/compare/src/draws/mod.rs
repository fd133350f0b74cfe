//! Comparing recordings, which are always judged by their pixels. Most of their draws have no id.
//!
//! The timelines say where they differ (`run`). Both sides are played (`players`) up to the first
//! tick that differs, and to the captures that do. At each of those (`tick`) the draws are paired
//! (`pairing`), their changes named (`deltas`), weighed by the pixels that differ where
//! they show, and joined (`folding`). A golden has no texels, so `old_art` finds what it can.

mod deltas;
mod entry;
mod folding;
mod old_art;
mod pairing;
mod players;
mod run;
mod settings;
mod tick;

pub use players::OldSide;
pub(crate) use players::OnDifference;
pub use run::RunComparison;
