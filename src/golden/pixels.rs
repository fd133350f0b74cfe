//! Comparing two pictures.

use std::fmt;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::picture::Image;
use crate::text::counted;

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
pub(super) struct Pictures<'a> {
    pub(super) expected: &'a Image,
    pub(super) actual: &'a Image,
    /// The levels by which a channel may differ.
    pub(super) tolerance: u8,
}

impl Pictures<'_> {
    /// The size that holds both.
    fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.expected.size()[axis].max(self.actual.size()[axis]))
    }

    /// The column and the distance of each pixel in a row that differs.
    fn differing(&self, y: u32) -> impl Iterator<Item = (u32, u8)> {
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

    pub(super) fn difference(&self) -> Option<PixelDifference> {
        type Tally = (u64, [u32; 4], u8);
        let merge = |(n, a, p): Tally, (m, b, q): Tally| {
            (n + m, [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])], p.max(q))
        };
        let of_row =
            |y| self.differing(y).map(|(x, levels)| (1, [x, y, x, y], levels)).reduce(merge);
        let (count, [x0, y0, x1, y1], levels) =
            (0..self.size()[1]).into_par_iter().filter_map(of_row).reduce_with(merge)?;
        let (expected_size, actual_size) = (self.expected.size(), self.actual.size());
        Some(PixelDifference {
            count,
            bounds: [x0, y0, x1 - x0 + 1, y1 - y0 + 1],
            levels,
            expected_size,
            actual_size,
        })
    }

    /// The pixels that differ, row by row.
    pub(super) fn places(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.size()[1]).flat_map(|y| self.differing(y).map(move |(x, _)| [x, y]))
    }

    /// The pixels that differ in red, on a pale grey copy of the expected picture.
    pub(super) fn marked(&self) -> Result<Image> {
        let (size, mut image) = (self.size(), Image::default());
        let rows = image.reshape(size).map_err(Error::machine)?.par_chunks_mut(size[0] as usize);
        rows.zip(0..size[1]).for_each(|(out, y)| {
            let out: &mut [[u8; 4]] = bytemuck::cast_slice_mut(out);
            for (pixel, &[r, g, b, a]) in out.iter_mut().zip(row(self.expected, y)) {
                let darkness = 1020 - (u32::from(r) + 2 * u32::from(g) + u32::from(b));
                // Sixteen shades are enough to find one's way, and keep the file small.
                let grey = 255 - (((darkness * u32::from(a)) >> 14) * 6) as u8;
                *pixel = [grey, grey, grey, 255];
            }
            self.differing(y).for_each(|(x, _)| out[x as usize] = [255, 0, 64, 255]);
        });
        Ok(image)
    }
}

/// Empty below the picture.
fn row(image: &Image, y: u32) -> &[[u8; 4]] {
    let (width, pixels) = (image.size()[0] as usize, image.as_rgba().as_chunks().0);
    pixels.get(y as usize * width..(y as usize + 1) * width).unwrap_or_default()
}

/// A clear pixel has no colour, whatever a file hides in it.
fn distance(a: [u8; 4], b: [u8; 4]) -> u8 {
    let [a, b] = [a, b].map(|pixel| if pixel[3] == 0 { [0; 4] } else { pixel });
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}
