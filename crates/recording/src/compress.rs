//! Compressing a recording's text.
//!
//! One tick is much like the one before, which lies tens of kilobytes back. That is beyond gzip's
//! reach, and often beyond that of the Zstandard library's own search, which stays within a block
//! of 128 KiB. So goldens are Zstandard with the [`Repeats`] search in its place.

use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::GzEncoder;
use ruzstd::encoding::{CompressionLevel, FrameCompressor, Matcher, Sequence};
use xxhash_rust::xxh3::xxh3_64;

use laige_core::error::{Error, Result};
use laige_core::io::files::has_extension;

/// The bytes of a file of this name that holds these pieces of text.
pub fn compress(name: &Path, pieces: impl Iterator<Item = Result<String>>) -> Result<Vec<u8>> {
    let (mut text, mut bytes) =
        (Text { pieces, piece: Cursor::default(), error: None }, Vec::new());
    if has_extension(name, "zst") {
        let mut compressor =
            FrameCompressor::new_with_matcher(Repeats::new(), CompressionLevel::Fastest);
        compressor.set_source(&mut text);
        compressor.set_drain(&mut bytes);
        compressor.compress();
    } else if has_extension(name, "gz") {
        GzEncoder::new(&mut text, flate2::Compression::default()).read_to_end(&mut bytes)?;
    } else {
        text.read_to_end(&mut bytes)?;
    }
    text.error.map_or(Ok(bytes), Err)
}

/// Pieces of text as one stream. It ends at the first error, and keeps that.
struct Text<I> {
    pieces: I,
    piece: Cursor<String>,
    error: Option<Error>,
}

impl<I: Iterator<Item = Result<String>>> Read for Text<I> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.piece.position() == self.piece.get_ref().len() as u64 && self.error.is_none() {
            match self.pieces.next() {
                Some(Ok(piece)) => self.piece = Cursor::new(piece),
                Some(Err(error)) => self.error = Some(error),
                None => break,
            }
        }
        self.piece.read(out)
    }
}

/// How far back a repeat may lie.
const WINDOW: usize = 1 << 20;
const BLOCK: usize = 128 << 10;
/// A repeat is looked up by this many of its first bytes: a few numbers, a line, or several lines.
const KEY_LENGTHS: [usize; 5] = [8, 16, 32, 64, 256];
const TABLE_SIZE: usize = 1 << 16;
/// Longer repeats are cut, which costs a few bytes and bounds the time of each guess.
const LONGEST: usize = 1 << 15;

/// Finds repeats that start at a line, a list or a number.
struct Repeats {
    /// The window, and then the block that is being compressed.
    text: Vec<u8>,
    block_start: usize,
    /// How many bytes have left the front of `text`, wrapping around.
    dropped: u32,
    /// For each length of key, where it was last seen.
    tables: [Vec<u32>; KEY_LENGTHS.len()],
}

impl Repeats {
    fn new() -> Self {
        let tables = KEY_LENGTHS.map(|_| vec![0; TABLE_SIZE]);
        Self { text: Vec::new(), block_start: 0, dropped: 0, tables }
    }

    /// Notes the keys that start here, and guesses how far back each was last seen.
    fn note(&mut self, at: usize) -> [usize; KEY_LENGTHS.len()] {
        let place = self.dropped.wrapping_add(at as u32);
        std::array::from_fn(|index| {
            let Some(key) = self.text.get(at..at + KEY_LENGTHS[index]) else { return 0 };
            let slot = &mut self.tables[index][xxh3_64(key) as usize % TABLE_SIZE];
            place.wrapping_sub(std::mem::replace(slot, place)) as usize
        })
    }

    /// The start and the end of the text around `at` that also lies `distance` before it. It starts
    /// no earlier than `least`.
    fn repeat(&self, at: usize, distance: usize, least: usize) -> (usize, usize) {
        if distance == 0 || distance > at.min(WINDOW) {
            return (at, at);
        }
        let repeats = |index: &usize| self.text[*index] == self.text[index - distance];
        let before = (least.max(distance)..at).rev().take(LONGEST).take_while(repeats).count();
        let after = (at..self.text.len()).take(LONGEST - before).take_while(repeats).count();
        (at - before, at + after)
    }
}

impl Matcher for Repeats {
    fn get_next_space(&mut self) -> Vec<u8> {
        vec![0; BLOCK]
    }

    fn get_last_space(&mut self) -> &[u8] {
        &self.text[self.block_start..]
    }

    fn commit_space(&mut self, block: Vec<u8>) {
        let spare = self.text.len().saturating_sub(WINDOW);
        self.text.drain(..spare);
        self.dropped = self.dropped.wrapping_add(spare as u32);
        self.block_start = self.text.len();
        self.text.extend(block);
    }

    fn skip_matching(&mut self) {}

    fn start_matching(&mut self, mut emit: impl for<'a> FnMut(Sequence<'a>)) {
        let (mut done, mut last_distance) = (self.block_start, 0);
        // The library panics on a block whose literals are not of two kinds, so the first repeat
        // starts only after two different bytes.
        let block = &self.text[self.block_start..];
        let earliest = done + block.iter().take_while(|&&byte| byte == block[0]).count() + 1;
        for at in self.block_start.max(1)..self.text.len() {
            if !matches!(self.text[at - 1], b'\n' | b'[' | b',' | b']') {
                continue;
            }
            let guesses = self.note(at);
            if at < done.max(earliest) {
                continue;
            }
            let found = guesses.into_iter().chain([last_distance]).map(|distance| {
                let (start, end) = self.repeat(at, distance, done.max(earliest));
                (end - start, start, distance)
            });
            if let Some((length, start, distance)) =
                found.max().filter(|found| found.0 >= KEY_LENGTHS[0])
            {
                let literals = &self.text[done..start];
                emit(Sequence::Triple { literals, offset: distance, match_len: length });
                (done, last_distance) = (start + length, distance);
            }
        }
        emit(Sequence::Literals { literals: &self.text[done..] });
    }

    fn reset(&mut self, _: CompressionLevel) {}

    fn window_size(&self) -> u64 {
        WINDOW as u64
    }
}
