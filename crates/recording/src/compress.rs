//! Compressing a recording's text.
//!
//! One tick is much like the one before, which lies tens of kilobytes back. That is beyond gzip's
//! window, so goldens use Zstandard.

use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use laige_core::error::Result;
use laige_core::io::files::has_extension;

const ZSTD_LEVEL: i32 = 9;

/// Streams the text that `write` gives into `out`, as a file of this name holds it: compressed if the
/// name ends in `.gz` or `.zst`. The same text gives the same bytes on every machine.
pub fn write_compressed(
    name: &Path,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if has_extension(name, "zst") {
        let mut encoder = zstd::Encoder::new(out, ZSTD_LEVEL)?;
        encoder.include_checksum(true)?;
        write(&mut encoder)?;
        encoder.finish()?;
    } else if has_extension(name, "gz") {
        let mut encoder = GzEncoder::new(out, flate2::Compression::default());
        write(&mut encoder)?;
        encoder.finish()?;
    } else {
        write(out)?;
    }
    Ok(())
}
