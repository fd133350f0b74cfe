//! Comparing an old side with a new one, and saying why they differ. Nothing here reads or writes
//! a file. `verify`, `review` and `diff` all come through the one [`Comparer`].
//!
//! 1. **Deciding.** Two timelines tell whether, and about where, the sides differ (`timelines`).
//! 2. **Finding.** At each tick that differs (`tick`), the quads are paired and their changes named
//!    (`quads`), and the frames whose art changed are looked up (`art`). Two whole maps are compared
//!    at every tick at once (`maps`). Each cause is a typed [`Finding`](finding::Finding).
//! 3. **Weighing.** The pixels that differ (`pixels`) are credited to the quads that show there
//!    (`effects`). Findings are ranked by that, and joined into one list (`conclusion`). With both
//!    scenes at hand, each gets the fields that changed behind it (`fields`).
//! 4. **Wording.** Only then does a finding become text (`words`): a [`Cause`](cause::Cause) in an
//!    [`Outcome`](outcome::Outcome). `summary` joins the causes of many outcomes.
//!
//! Most of a recording's draws have no id, so [`draws`] does the finding and the weighing for those.

mod areas;
mod art;
mod blame;
mod cameras;
pub(crate) mod cause;
pub(crate) mod check;
mod comparer;
mod conclusion;
pub(crate) mod draws;
mod effects;
mod fields;
pub(crate) mod finding;
pub(crate) mod kind;
mod live;
mod maps;
pub(crate) mod outcome;
mod parallax;
pub(crate) mod pixels;
mod quads;
mod repaints;
mod sides;
pub(crate) mod summary;
mod tick;
mod timelines;
pub(crate) mod words;

pub(crate) use areas::changed_regions;
pub(crate) use comparer::Comparer;
pub(crate) use live::compare_sources;
pub(crate) use repaints::add_repaints;
pub(crate) use sides::{Side, Still};
