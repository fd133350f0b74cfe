//! Writing animated PNG.

use std::io::{self, Write};

use super::patch::{Patch, remember};
use crate::picture::Image;
use crate::picture::png::{write_chunk, write_header, zlib_stream};

pub(super) struct Apng<W> {
    out: W,
    frames: u32,
    /// Counts the chunks of the animation.
    sequence: u32,
    shown: Option<Image>,
    pub(super) plays_slowly: bool,
}

impl<W: Write> Apng<W> {
    pub(super) fn new(out: W, frames: u32) -> Self {
        Self { out, frames, sequence: 0, shown: None, plays_slowly: false }
    }

    pub(super) fn write(&mut self, picture: &Image, seconds: f64) -> io::Result<()> {
        const FOR_EVER: [u8; 4] = [0; 4];
        const KEEP_AND_REPLACE: [u8; 2] = [0, 0];
        let is_first = self.shown.is_none();
        if is_first {
            write_header(&mut self.out, picture.size())?;
            write_chunk(&mut self.out, *b"acTL", &[&self.frames.to_be_bytes(), &FOR_EVER])?;
        }
        let patch @ Patch { corner: [x, y], size: [width, height] } =
            Patch::changed(self.shown.as_ref(), picture);
        let [numerator, denominator] = fraction(seconds);
        // Browsers round a delay down to whole milliseconds.
        let milliseconds = 1_000 * u32::from(numerator) / u32::from(denominator).max(1);
        self.plays_slowly |= self.frames > 1 && milliseconds <= 10;
        let place = [self.next(), width, height, x, y].map(u32::to_be_bytes);
        let delay = [numerator, denominator].map(u16::to_be_bytes);
        write_chunk(
            &mut self.out,
            *b"fcTL",
            &[place.as_flattened(), delay.as_flattened(), &KEEP_AND_REPLACE],
        )?;
        let pieces = match patch.size == picture.size() {
            true => zlib_stream(picture),
            false => zlib_stream(&patch.cut_from(picture)?),
        };
        for piece in pieces {
            if is_first {
                write_chunk(&mut self.out, *b"IDAT", &[&piece])?;
            } else {
                let sequence = self.next().to_be_bytes();
                write_chunk(&mut self.out, *b"fdAT", &[&sequence, &piece])?;
            }
        }
        remember(&mut self.shown, picture)
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        write_chunk(&mut self.out, *b"IEND", &[])?;
        self.out.flush()
    }

    fn next(&mut self) -> u32 {
        self.sequence += 1;
        self.sequence - 1
    }
}

/// The last convergent of a number's continued fraction whose two parts fit in 16 bits.
fn fraction(number: f64) -> [u16; 2] {
    let (mut rest, mut earlier, mut best) = (number.min(u16::MAX.into()), [0.0, 1.0], [1.0, 0.0]);
    loop {
        let next = [0, 1].map(|part| rest.floor() * best[part] + earlier[part]);
        if !next.iter().all(|&part| part <= u16::MAX.into()) {
            return best.map(|part| part as u16);
        }
        (rest, earlier, best) = (1.0 / rest.fract(), best, next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_are_exact_where_they_can_be() {
        for (seconds, expected) in
            [(1.0 / 60.0, [1, 60]), (7.0 / 24.0, [7, 24]), (1.0 / 59.94, [50, 2997]), (2.0, [2, 1])]
        {
            assert_eq!(fraction(seconds), expected);
        }
        assert_eq!([fraction(1e9), fraction(1e-9)], [[u16::MAX, 1], [0, 1]]);
    }
}
