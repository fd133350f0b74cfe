//! The dump: a frame's quads as JSON, one quad a line, so that both `jq` and `git diff` read it.

pub mod read;
mod write;

pub use write::{DumpOptions, DumpWriter, Quoted, of_visible};
