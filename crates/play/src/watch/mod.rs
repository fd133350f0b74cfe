//! Looking at a game's screen while it runs.
//!
//! The lines are applied as they come, which draws nothing. A tick is drawn only when the script asks
//! about it.

mod canvas;
mod like;
mod mask;
mod recolored;
mod watcher;

pub(crate) use watcher::Watcher;
