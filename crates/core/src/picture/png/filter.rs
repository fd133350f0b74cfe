//! PNG's row filters, which turn smooth shading into small differences.

use std::ops::Range;

use crate::picture::Image;

/// The filters that are tried, with their codes. The other two are slow to decode, and mix more of
/// a tile's neighbours into it, which breaks up its repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filter {
    None = 0,
    /// The difference from the pixel to the left.
    Sub = 1,
    /// The difference from the pixel above.
    Up = 2,
}

impl Filter {
    pub(super) const ALL: [Self; 3] = [Self::None, Self::Sub, Self::Up];
}

/// Some rows of a picture.
pub(super) struct Rows<'a> {
    pub(super) image: &'a Image,
    pub(super) range: Range<usize>,
}

impl Rows<'_> {
    /// About this many pixels from the middle, starting with a row that differs from the one above.
    pub(super) fn sample(&self, pixels: usize) -> Self {
        let Range { start, end } = self.range;
        let count = pixels.div_ceil(self.image.size[0] as usize);
        let middle = start + (end - start).saturating_sub(count) / 2;
        let first = (middle..end).chain(start..middle).find(|&y| !self.is_repeat(y));
        let first = first.unwrap_or(middle);
        Self { image: self.image, range: first..end.min(first + count) }
    }

    /// Makes `out` these rows as PNG compresses them: each a filter's code and the filtered bytes.
    pub(super) fn filter(&self, filter: Filter, out: &mut Vec<u8>) {
        out.clear();
        for y in self.range.clone() {
            let filter = match filter {
                _ if self.is_repeat(y) => Filter::Up,
                Filter::Up if y == 0 => Filter::None,
                other => other,
            };
            let row = self.row(y);
            let (kept, others) = match filter {
                Filter::None => (row.len(), &[][..]),
                Filter::Sub => (4, row),
                Filter::Up => (0, self.row(y - 1)),
            };
            out.push(filter as u8);
            out.extend_from_slice(&row[..kept]);
            out.extend(row[kept..].iter().zip(others).map(|(own, other)| own.wrapping_sub(*other)));
        }
    }

    fn row(&self, y: usize) -> &[u8] {
        let length = 4 * self.image.size[0] as usize;
        &self.image.as_rgba()[y * length..][..length]
    }

    fn is_repeat(&self, y: usize) -> bool {
        y > 0 && self.row(y) == self.row(y - 1)
    }
}
