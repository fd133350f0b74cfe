//! The text chunk by which a PNG that this library wrote is told from anybody else's.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::chunks::{ZLIB_HEADER, write_chunk};
use crate::io::output::Output;

/// The chunk's keyword and its text.
const MARK: &[u8] = b"Software\0laige-scene";
/// The signature, the `IHDR` chunk, and the length of the chunk that follows it.
const BYTES_BEFORE: usize = 8 + 25 + 4;

impl Output {
    /// A PNG whose name the program chose. It replaces only a PNG that this library wrote.
    pub fn picture(path: impl Into<PathBuf>) -> Self {
        Self::chosen(path, is_ours)
    }
}

/// Writes the mark, which comes straight after the header.
pub(super) fn write(out: &mut dyn Write) -> io::Result<()> {
    write_chunk(out, *b"tEXt", &[MARK])
}

/// Whether a file is a PNG with the mark.
pub fn is_ours(path: &Path) -> bool {
    start_of(path).is_some_and(|start| start[BYTES_BEFORE..].strip_prefix(b"tEXt") == Some(MARK))
}

/// Whether a file begins as the PNGs in older goldens do, which have no mark. Another encoder's may too.
pub fn is_unmarked(path: &Path) -> bool {
    start_of(path).is_some_and(|start| {
        start[BYTES_BEFORE..].starts_with(&[&b"IDAT"[..], &ZLIB_HEADER].concat())
    })
}

fn start_of(path: &Path) -> Option<[u8; BYTES_BEFORE + 4 + MARK.len()]> {
    let mut start = [0; _];
    // Opening a pipe would block.
    File::open(Some(path).filter(|path| path.is_file())?).ok()?.read_exact(&mut start).ok()?;
    start.starts_with(b"\x89PNG").then_some(start)
}
