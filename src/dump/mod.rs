//! The dump: a frame's quads as JSON, one quad a line, so that both `jq` and `git diff` read it.

pub(crate) mod read;
mod write;

pub(crate) use write::Quoted;
pub use write::{DumpOptions, DumpWriter};

use crate::error::Result;
use crate::read::source::Source;
use crate::scene::frame::Frame;
use crate::scene::quad::Quad;
use read::DumpedFrame;

/// The dump of a frame's visible quads, as a golden stores it.
pub(crate) fn of_visible(frame: &Frame<'_>) -> Result<Vec<u8>> {
    of_some(frame, &|quad| quad.is_visible())
}

/// Some of a frame's quads, as the values that reading their dump gives.
pub(crate) fn values_of(
    frame: &Frame<'_>,
    keep: &dyn Fn(&Quad<'_>) -> bool,
) -> Result<DumpedFrame> {
    let source = Source::from_bytes(frame.scene.path(), of_some(frame, keep)?)?;
    Ok(read::read(source, &[])?.swap_remove(0))
}

fn of_some(frame: &Frame<'_>, keep: &dyn Fn(&Quad<'_>) -> bool) -> Result<Vec<u8>> {
    let mut dump = DumpWriter::new(Vec::new(), DumpOptions::default());
    dump.write_some(frame, keep)?;
    dump.finish()
}
