//! Choosing the squares of a large picture that are shown at full size, and cutting them out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use laige_core::error::Result;
use laige_core::geometry::PixelRect;
use laige_core::picture::Image;

use super::parts::{Parts, clear_picture, row_mut};
use crate::cause::Cause;
use crate::kind::CauseKind;

/// The side of a square, in pixels.
pub(super) const SIDE: u32 = 128;
/// The most squares of one picture.
const MAX_SQUARES: usize = 256;
/// Squares along a row of a sheet.
const COLUMNS: usize = 16;
/// How many places stand for a change that is all over a picture.
const SAMPLES: usize = 3;
/// The most places of any other cause beside such a change.
const MAX_PLACES: usize = 16;
/// Places that are picked are more than this many squares apart, so their surroundings do not touch.
const SPACING: u32 = 3;

/// A square's row and column.
type Square = (u32, u32);

/// Where two pictures differ.
pub(super) struct Changes {
    size: [u32; 2],
    /// A measure of how much of each square differs, if any does.
    weights: BTreeMap<Square, u32>,
}

impl Changes {
    pub(super) fn new(size: [u32; 2]) -> Self {
        Self { size, weights: BTreeMap::new() }
    }

    /// Adds to the weight of the square that holds a pixel.
    pub(super) fn add(&mut self, [x, y]: [u32; 2], weight: u32) {
        if weight > 0 {
            *self.weights.entry((y / SIDE, x / SIDE)).or_default() += weight;
        }
    }

    pub(super) fn lie_within(&self, squares: &[PixelRect]) -> bool {
        let key = |square: &PixelRect| (square.corner.y / SIDE, square.corner.x / SIDE);
        let squares = BTreeSet::from_iter(squares.iter().map(key));
        self.weights.keys().all(|square| squares.contains(square))
    }

    /// The squares to show, row by row: those that differ, and then those around them.
    ///
    /// Changed art, which many maps share, and a change that is all over the picture get only a few
    /// places. Each other cause still gets its own.
    pub(super) fn choose(&self, causes: &[Cause]) -> Vec<PixelRect> {
        let all = Vec::from_iter(self.weights.keys().copied());
        let causes = || causes.iter().filter(|cause| cause.changed_pixels() != Some(false));
        let is_art = |cause: &Cause| cause.kind == CauseKind::Art;
        let (mut places, mut reach) = (Vec::new(), 1);
        if all.len() <= MAX_SQUARES / 2 && !causes().any(is_art) {
            (places, reach) = (all, 2);
        } else {
            // Only a cause's first quads have outlines, so a lone cause is better sampled from all over.
            let has_several = causes().count() > 1;
            for cause in causes().filter(|_| has_several) {
                let count = if is_art(cause) { 1 } else { MAX_PLACES };
                places.extend(self.heaviest(self.under(cause), count, &[]));
            }
            places.extend(self.heaviest(all, SAMPLES.saturating_sub(places.len()), &places));
        }

        let [columns, rows] = self.size.map(|side| side.div_ceil(SIDE));
        let mut chosen = BTreeSet::new();
        for distance in 0..=reach {
            let near = |at: u32, end: u32| at.saturating_sub(distance)..end.min(at + distance + 1);
            for &(row, column) in &places {
                for square in
                    near(row, rows).flat_map(|y| near(column, columns).map(move |x| (y, x)))
                {
                    if chosen.len() < MAX_SQUARES {
                        chosen.insert(square);
                    }
                }
            }
        }
        let rect = |(row, column): Square| PixelRect {
            corner: [column * SIDE, row * SIDE].into(),
            size: [SIDE; 2].into(),
        };
        chosen.into_iter().map(rect).collect()
    }

    /// The squares that differ under a cause's outlines.
    fn under(&self, cause: &Cause) -> Vec<Square> {
        let mut squares = BTreeSet::new();
        for corners in cause.before.iter().chain(&cause.after) {
            let span = |axis: usize| {
                let along = corners.map(|corner| corner[axis].max(0.0) as u32 / SIDE);
                along.into_iter().min().unwrap_or(0)..=along.into_iter().max().unwrap_or(0)
            };
            let (columns, rows) = (span(0), span(1));
            let in_rows = self.weights.range((*rows.start(), 0)..=(*rows.end(), u32::MAX));
            squares.extend(in_rows.map(|(&square, _)| square).filter(|it| columns.contains(&it.1)));
        }
        squares.into_iter().collect()
    }

    /// Up to `count` of the squares that differ most, apart from each other and from those `taken`.
    /// Of equals, those nearer to the middle come first, since a map's edges are mostly filler.
    fn heaviest(&self, mut squares: Vec<Square>, count: usize, taken: &[Square]) -> Vec<Square> {
        let [x, y] = self.size.map(|side| side / SIDE / 2);
        squares.sort_by_cached_key(|it| {
            (Reverse(self.weights[it]), it.0.abs_diff(y) + it.1.abs_diff(x))
        });
        let mut picked = Vec::new();
        for square in squares {
            let is_apart = |other: &Square| {
                other.0.abs_diff(square.0).max(other.1.abs_diff(square.1)) > SPACING
            };
            if picked.len() < count && picked.iter().chain(taken).all(is_apart) {
                picked.push(square);
            }
        }
        picked
    }
}

/// These squares of one side, packed row by row.
pub(super) fn sheet(side: &mut Parts<'_>, squares: &[PixelRect]) -> Result<Image> {
    let shape = [squares.len().min(COLUMNS), squares.len().div_ceil(COLUMNS)];
    let mut sheet = clear_picture(shape.map(|count| count as u32 * SIDE))?;
    for (&square, place) in squares.iter().zip(PixelRect::of_size(sheet.size()).squares(SIDE)) {
        for (row, y) in side.read(square)?.into_iter().zip(place.corner.y..) {
            for (out, &pixel) in row_mut(&mut sheet, [place.corner.x, y])?.iter_mut().zip(row) {
                *out = u32::from_ne_bytes(pixel);
            }
        }
    }
    Ok(sheet)
}
