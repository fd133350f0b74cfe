//! Encoding PNG, quickly and to bytes that depend on nothing but the pixels.
//!
//! The picture is cut into strips by its size alone, and threads compress them on their own. A
//! strip's rows are filtered (`filter`), searched for repeats (`matcher`), and written as one
//! deflate block (`block`, `huffman`). All of it is integer arithmetic, the same on every CPU.
//!
//! A general deflate looks for repeats at every byte. This one looks at whole pixels only, and
//! knows that a row of tiles repeats where the row above it did. That is why it exists: zlib-rs at
//! its two fastest levels, 1 and 2, gave files up to 4.2 and 2.2 times the size of Tiled's.

mod block;
mod chunks;
mod filter;
mod huffman;
mod mark;
mod matcher;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::Image;
use crate::error::Result;
use crate::io::output::write_file;
use chunks::ZLIB_HEADER;
pub(crate) use chunks::{write_chunk, write_header};
use filter::{Filter, Rows};
pub use mark::{is_ours, is_unmarked};
use matcher::Matcher;

/// Small enough to stay in cache, and large enough that starting afresh costs little.
const STRIP_PIXELS: usize = 1 << 17;
/// How much of a strip each filter is tried on.
const SAMPLE_PIXELS: usize = STRIP_PIXELS / 32;

impl Image {
    /// Encodes it as a PNG, whose bytes depend on nothing but the pixels.
    pub fn write_png(&self, mut out: impl Write) -> Result<()> {
        Ok(encode(self, &mut out)?)
    }

    /// Writes a PNG file, whole or not at all.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path, |out| self.write_png(out))
    }
}

fn encode(image: &Image, out: &mut dyn Write) -> io::Result<()> {
    if image.pixels.is_empty() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "a PNG needs at least one pixel"));
    }
    write_header(out, image.size)?;
    mark::write(out)?;
    zlib_stream(image).iter().try_for_each(|piece| write_chunk(out, *b"IDAT", &[piece]))?;
    write_chunk(out, *b"IEND", &[])
}

/// The zlib stream of a picture that has pixels, in pieces that each suit one chunk.
pub(crate) fn zlib_stream(image: &Image) -> Vec<Vec<u8>> {
    let [width, height] = image.size.map(|side| side as usize);
    let rows = STRIP_PIXELS.div_ceil(width);
    let strips: Vec<Strip> = (0..height.div_ceil(rows))
        .into_par_iter()
        .map_init(Compressor::default, |compressor, index| {
            compressor.compress(Rows { image, range: index * rows..height.min((index + 1) * rows) })
        })
        .collect();
    let checksum = strips.iter().fold(1, |before, strip| strip.checksum_after(before));
    let mut pieces: Vec<Vec<u8>> = strips.into_iter().map(|strip| strip.deflated).collect();
    pieces[0].splice(..0, ZLIB_HEADER);
    pieces.last_mut().expect("it has pixels").extend(checksum.to_be_bytes());
    pieces
}

struct Strip {
    deflated: Vec<u8>,
    /// The Adler-32 and the length of the bytes that were deflated.
    checksum: u32,
    length: usize,
}

impl Strip {
    /// The Adler-32 of some bytes and then this strip's, from that of those bytes.
    fn checksum_after(&self, before: u32) -> u32 {
        const MODULUS: u64 = 65_521;
        let halves = |checksum: u32| [checksum & 0xffff, checksum >> 16].map(u64::from);
        let ([sum, sums], [own_sum, own_sums]) = (halves(before), halves(self.checksum));
        // A sum starts from 1, so this is what the bytes before add to each of this strip's.
        let carried = sum + MODULUS - 1;
        let sums = sums + own_sums + carried * (self.length as u64 % MODULUS);
        ((sums % MODULUS) << 16 | ((own_sum + carried) % MODULUS)) as u32
    }
}

/// A thread's buffers. Nothing in them outlasts a strip.
#[derive(Default)]
struct Compressor {
    filtered: Vec<u8>,
    matcher: Matcher,
}

impl Compressor {
    fn compress(&mut self, rows: Rows<'_>) -> Strip {
        // Pixel art is smallest unfiltered and shaded art filtered, and only a trial tells which.
        let sample = rows.sample(SAMPLE_PIXELS);
        let filter =
            Filter::ALL.into_iter().min_by_key(|&filter| self.block(&sample, filter).bits());
        let is_last = rows.range.end == rows.image.size[1] as usize;
        Strip {
            deflated: self.block(&rows, filter.unwrap_or(Filter::None)).write(is_last),
            checksum: simd_adler32::adler32(&&self.filtered[..]),
            length: self.filtered.len(),
        }
    }

    fn block(&mut self, rows: &Rows<'_>, filter: Filter) -> block::Block<'_> {
        rows.filter(filter, &mut self.filtered);
        let sequences = self.matcher.sequences(&self.filtered, rows.image.size[0] as usize);
        block::Block::new(&self.filtered, sequences)
    }
}
