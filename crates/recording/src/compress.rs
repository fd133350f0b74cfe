//! Compressing a recording's text.
//!
//! One tick is much like the one before, which lies tens of kilobytes back. That is beyond gzip's
//! window, so goldens use Zstandard.

use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use laige_core::error::Result;
use laige_core::io::files::has_extension;
use zstd::zstd_safe::CParameter;

const ZSTD_LEVEL: i32 = 9;
/// On the draws of seven games these took a sixth less time than the level's own, for much the same size.
const ZSTD_SEARCH: [CParameter; 3] =
    [CParameter::SearchLog(3), CParameter::MinMatch(6), CParameter::HashLog(19)];

/// Streams the text that `write` gives into `out`, as a file of this name holds it: compressed if the
/// name ends in `.gz` or `.zst`. The same text gives the same bytes on every machine.
pub fn write_compressed(
    name: &Path,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if has_extension(name, "zst") {
        let mut encoder = zstd::Encoder::new(out, ZSTD_LEVEL)?;
        ZSTD_SEARCH.into_iter().try_for_each(|parameter| encoder.set_parameter(parameter))?;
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

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    /// `scripts/elsewhere` runs this on another processor too. A new release of zstd may change the
    /// hash. That does no harm, since a golden is rewritten only if its text has changed.
    #[test]
    fn the_same_text_gives_the_same_bytes_however_it_is_written() {
        let line =
            |n: u32| format!("{{\"draw\":{},\"dst\":[{},{},8,8]}}\n", n % 7, n % 640, n / 999);
        let text = String::from_iter((0..40_000).map(line));
        for piece in [text.len(), 37] {
            let mut bytes = Vec::new();
            let write = |out: &mut dyn Write| {
                text.as_bytes().chunks(piece).try_for_each(|part| Ok(out.write_all(part)?))
            };
            write_compressed(Path::new("draws.jsonl.zst"), &mut bytes, write).unwrap();
            assert_eq!(zstd::decode_all(&bytes[..]).unwrap(), text.as_bytes());
            assert_eq!(xxh3_64(&bytes), 4_061_091_965_319_469_073);
        }
    }
}
