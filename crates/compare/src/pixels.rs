//! Comparing two pictures.

use std::fmt;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use laige_core::error::{Error, Result};
use laige_core::geometry::PixelRect;
use laige_core::picture::Image;
use laige_core::text::counted;

const RED: [u8; 4] = [255, 0, 64, 255];
/// A pixel that differs, in a mask.
pub(crate) const MARK: u32 = u32::from_ne_bytes(RED);

/// How two pictures differ. It prints as `212 pixels in 14×24 at (301, 160)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PixelDifference {
    /// The pixels that differ. One that only one picture has counts.
    pub count: u64,
    /// The x, y, width and height of the box around them.
    pub bounds: [u32; 4],
    /// The largest difference in a channel.
    pub levels: u8,
    /// The size of the expected picture.
    pub expected_size: [u32; 2],
    /// The size of the actual one.
    pub actual_size: [u32; 2],
}

impl PixelDifference {
    pub(crate) fn area(&self) -> PixelRect {
        let [x, y, width, height] = self.bounds;
        PixelRect { corner: [x, y].into(), size: [width, height].into() }
    }

    /// This and another difference between the same two pictures, at other pixels.
    pub(crate) fn joined(self, other: Self) -> Self {
        let [[x, width], [y, height]] = [0, 1].map(|axis| {
            let [a, b] = [self.bounds, other.bounds].map(|at| (at[axis], at[axis] + at[axis + 2]));
            [a.0.min(b.0), a.1.max(b.1) - a.0.min(b.0)]
        });
        let (count, levels) = (self.count + other.count, self.levels.max(other.levels));
        Self { count, bounds: [x, y, width, height], levels, ..self }
    }
}

impl fmt::Display for PixelDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y, width, height], [w0, h0], [w1, h1]) =
            (self.bounds, self.expected_size, self.actual_size);
        if self.expected_size == self.actual_size {
            write!(f, "{} in {width}×{height} at ({x}, {y})", counted(self.count, "pixel"))
        } else {
            write!(f, "the size changed, {w0}×{h0} → {w1}×{h1}")
        }
    }
}

/// Two pictures, laid on each other at their top left corners.
#[derive(Clone, Copy)]
pub struct Pictures<'a> {
    pub expected: &'a Image,
    pub actual: &'a Image,
    /// The levels by which a channel may differ.
    pub tolerance: u8,
}

impl<'a> Pictures<'a> {
    pub fn exact(expected: &'a Image, actual: &'a Image) -> Self {
        Self { expected, actual, tolerance: 0 }
    }

    /// The size that holds both.
    pub fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.expected.size()[axis].max(self.actual.size()[axis]))
    }

    /// The column and the distance of each pixel in a row that differs.
    fn differing(&self, y: u32) -> impl DoubleEndedIterator<Item = (u32, u8)> {
        let (expected, actual) = (row(self.expected, y), row(self.actual, y));
        let width = if expected == actual { 0 } else { expected.len().max(actual.len()) };
        (0..width).filter_map(move |x| match (expected.get(x), actual.get(x)) {
            (Some(a), Some(b)) if a == b => None,
            (Some(&a), Some(&b)) => {
                Some((x as u32, distance(a, b))).filter(|&(_, levels)| levels > self.tolerance)
            }
            _ => Some((x as u32, 255)),
        })
    }

    /// The number of pixels in a row that differ, and the largest distance.
    fn count(&self, y: u32) -> (u64, u8) {
        let (expected, actual) = (row(self.expected, y), row(self.actual, y));
        let unmatched = expected.len().abs_diff(actual.len()) as u32;
        let (mut count, mut max) = (unmatched, if unmatched > 0 { 255 } else { 0 });
        dispatch!(Level::new(), _simd => for (&a, &b) in expected.iter().zip(actual) {
            let levels = u32::from(distance(a, b));
            (count, max) = (count + u32::from(levels > self.tolerance.into()), levels.max(max));
        });
        (count.into(), max as u8)
    }

    pub fn difference(&self) -> Option<PixelDifference> {
        // The fewest rows that one thread takes.
        const MIN_ROWS: usize = 32;
        let (expected_size, actual_size) = (self.expected.size(), self.actual.size());
        let of_row = |y| {
            let mut columns = self.differing(y).map(|(x, _)| x);
            let (first, (count, levels)) = (columns.next()?, self.count(y));
            let bounds = [first, y, columns.next_back().unwrap_or(first) - first + 1, 1];
            Some(PixelDifference { count, bounds, levels, expected_size, actual_size })
        };
        let rows = (0..self.size()[1]).into_par_iter().with_min_len(MIN_ROWS);
        rows.filter_map(of_row).reduce_with(PixelDifference::joined)
    }

    /// The pixels that differ, row by row.
    pub fn places(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.size()[1]).flat_map(|y| self.differing(y).map(move |(x, _)| [x, y]))
    }

    /// A picture that is red where they differ, and clear elsewhere.
    pub fn mask(&self) -> Result<Image> {
        let (size, mut mask) = (self.size(), Image::default());
        let pixels = mask.reshape(size).map_err(Error::machine)?;
        self.places().for_each(|[x, y]| pixels[y as usize * size[0] as usize + x as usize] = MARK);
        Ok(mask)
    }

    /// The pixels that differ in red, on a pale grey copy of the expected picture.
    pub fn marked(&self) -> Result<Image> {
        let (size, mut image) = (self.size(), Image::default());
        let rows = image.reshape(size).map_err(Error::machine)?.par_chunks_mut(size[0] as usize);
        rows.zip(0..size[1]).for_each(|(out, y)| {
            let out: &mut [[u8; 4]] = bytemuck::cast_slice_mut(out);
            let (expected, actual) = (row(self.expected, y), row(self.actual, y));
            out[expected.len().min(actual.len())..expected.len().max(actual.len())].fill(RED);
            dispatch!(Level::new(), _simd => for (pixel, (&a, &b)) in out.iter_mut().zip(expected.iter().zip(actual)) {
                let marked = if distance(a, b) > self.tolerance { u32::from_le_bytes(RED) } else { paled(a) };
                *pixel = marked.to_le_bytes();
            });
        });
        Ok(image)
    }
}

/// One row of pixels, or none below the picture.
fn row(image: &Image, y: u32) -> &[[u8; 4]] {
    let (width, pixels) = (image.size()[0] as usize, image.as_rgba().as_chunks().0);
    pixels.get(y as usize * width..(y as usize + 1) * width).unwrap_or_default()
}

/// Turns a pixel into one of sixteen pale greys, which keeps the file small.
#[inline(always)]
fn paled(pixel: [u8; 4]) -> u32 {
    let [r, g, b, a] = channels(u32::from_le_bytes(pixel));
    let grey = 255 - (((1020 - (r + 2 * g + b)) * a) >> 14) * 6;
    (grey * 0x01_0101) | 0xff00_0000
}

/// The largest difference in a channel. The colour of a clear pixel is ignored.
#[inline(always)]
fn distance(a: [u8; 4], b: [u8; 4]) -> u8 {
    let shown = |word: u32| channels(if word >> 24 == 0 { 0 } else { word });
    let (a, b) = (shown(u32::from_le_bytes(a)), shown(u32::from_le_bytes(b)));
    let apart = |channel: usize| a[channel].abs_diff(b[channel]);
    apart(0).max(apart(1)).max(apart(2).max(apart(3))) as u8
}

/// Splits a word into its channels by shifts, so that loops over pixels become SIMD.
#[inline(always)]
fn channels(word: u32) -> [u32; 4] {
    [word & 255, (word >> 8) & 255, (word >> 16) & 255, word >> 24]
}
