//! Telling a PNG that this encoder wrote from anybody else's.
//!
//! Our files carry no label, but no other encoder cuts a strip into the same phrases and codes. So the
//! first strip is inflated and deflated again, and must come back to the byte.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::{Decompress, FlushDecompress};

use super::block::Block;
use super::matcher::Matcher;
use super::{STRIP_PIXELS, ZLIB_HEADER, write_header};
use crate::io::output::Output;

/// The signature and the `IHDR` chunk.
const HEADER_BYTES: usize = 33;
/// A file that claims a longer strip is not looked at further.
const MOST_STRIP_BYTES: usize = 64 << 20;

impl Output {
    /// A PNG whose name the program chose. It replaces only a PNG that this library encoded.
    pub fn picture(path: impl Into<PathBuf>) -> Self {
        Self::chosen(path, is_ours)
    }
}

/// Whether a file is a PNG that [`Image::write_png`](crate::Image::write_png) wrote.
pub fn is_ours(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|mut file| starts_as_ours(&mut file) == Some(true))
}

pub(super) fn starts_as_ours(file: &mut dyn Read) -> Option<bool> {
    let mut start = [0; HEADER_BYTES + 8];
    file.read_exact(&mut start).ok()?;
    let number = |at: usize| u32::from_be_bytes([0, 1, 2, 3].map(|byte| start[at + byte]));
    let size = [number(16), number(20)];
    let mut header = Vec::new();
    write_header(&mut header, size).ok()?;
    if !start.starts_with(&header) || !start.ends_with(b"IDAT") || size.contains(&0) {
        return Some(false);
    }

    let [width, height] = size.map(|side| side as usize);
    let rows = STRIP_PIXELS.div_ceil(width).min(height);
    let (chunk_bytes, strip_bytes) = (number(HEADER_BYTES) as usize, rows * (1 + 4 * width));
    if chunk_bytes.max(strip_bytes) > MOST_STRIP_BYTES {
        return Some(false);
    }
    let mut chunk = vec![0; chunk_bytes];
    file.read_exact(&mut chunk).ok()?;
    let deflated = chunk.strip_prefix(&ZLIB_HEADER)?;
    let mut filtered = vec![0; strip_bytes];
    Decompress::new(false).decompress(deflated, &mut filtered, FlushDecompress::Sync).ok()?;

    let mut matcher = Matcher::default();
    let again = Block::new(&filtered, matcher.phrases(&filtered, width)).write(rows == height);
    Some(deflated.starts_with(&again))
}
