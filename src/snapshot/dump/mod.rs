//! The dump: a frame's quads as JSON, one quad a line, so that both `jq` and `git diff` read it.

pub(crate) mod read;
mod write;

pub(crate) use write::Quoted;
pub use write::{DumpOptions, DumpWriter};

use crate::base::error::Result;
use crate::frame::PlainFrame;
use crate::frame::quad::PlainQuad;
use crate::io::text_file::TextFile;
use read::DumpedFrame;

/// The dump of a frame's visible quads, as a golden stores it.
pub(crate) fn of_visible(frame: &PlainFrame) -> Result<Vec<u8>> {
    of_some(frame, &|quad| quad.is_visible())
}

/// Some of a frame's quads, as the values that reading their dump gives.
pub(crate) fn values_of(
    frame: &PlainFrame,
    keep: &dyn Fn(&PlainQuad<'_>) -> bool,
) -> Result<DumpedFrame> {
    let source = TextFile::from_bytes(&frame.names.path, of_some(frame, keep)?)?;
    Ok(read::read(source, &[])?.swap_remove(0))
}

fn of_some(frame: &PlainFrame, keep: &dyn Fn(&PlainQuad<'_>) -> bool) -> Result<Vec<u8>> {
    let mut dump = DumpWriter::new(Vec::new(), DumpOptions::default());
    dump.write_some(frame, keep)?;
    dump.finish()
}
