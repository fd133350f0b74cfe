//! A PNG file's chunks.

use std::io::{self, Write};

/// Deflate with a window of 32 KiB, at a fast level.
pub(super) const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];

/// Writes the signature, and the header of an 8-bit RGBA picture that is not interlaced.
pub(crate) fn write_header(out: &mut dyn Write, size: [u32; 2]) -> io::Result<()> {
    out.write_all(b"\x89PNG\r\n\x1a\n")?;
    write_chunk(out, *b"IHDR", &[size.map(u32::to_be_bytes).as_flattened(), &[8, 6, 0, 0, 0]])
}

/// Writes one chunk, whose data is these parts in turn.
pub(crate) fn write_chunk(out: &mut dyn Write, kind: [u8; 4], parts: &[&[u8]]) -> io::Result<()> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    out.write_all(&u32::try_from(length).map_err(io::Error::other)?.to_be_bytes())?;
    let mut crc = crc32fast::Hasher::new();
    for part in [&kind[..]].iter().chain(parts) {
        crc.update(part);
        out.write_all(part)?;
    }
    out.write_all(&crc.finalize().to_be_bytes())
}
