//! Going through the parts of a quad's box that are still open.

use std::ops::Range;

use fearless_simd::Simd;
use laige_core::alpha_mask::LANES;

use super::band::{Band, Span};
use super::bits::rows_of;
use crate::quad::PixelBox;

/// One of the band's columns that a quad's box reaches.
pub(super) struct Column {
    pub(super) index: usize,
    /// Its first lane, counted from the box's left edge.
    pub(super) x: isize,
    /// The lanes within the box, and the rows of the box in which one of them is open.
    pub(super) lanes: u16,
    pub(super) rows: u32,
}

/// Walks the columns of a box that have open pixels.
pub(super) struct Walk {
    pixels: Range<usize>,
    /// The columns that are left.
    pub(super) columns: Range<usize>,
    top: usize,
    /// A bit for each of the band's rows that is in the box.
    pub(super) rows: u32,
}

impl Walk {
    #[inline(always)]
    pub(super) fn new(area: PixelBox, band: &Band) -> Self {
        let (pixels, top) = (area.columns(), area.rows().start - band.rows.start);
        let columns = pixels.start / LANES..pixels.end.div_ceil(LANES);
        Self { pixels, columns, top, rows: (u32::MAX >> (32 - area.rows().len())) << top }
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.pixels.len()
    }

    /// A row of the band, counted from the box's top.
    #[inline(always)]
    pub(super) fn y(&self, row: usize) -> usize {
        row - self.top
    }

    /// A column's first lane, counted from the box's left edge.
    #[inline(always)]
    pub(super) fn x(&self, column: usize) -> isize {
        (column * LANES) as isize - self.pixels.start as isize
    }

    /// The part of the box that is left.
    #[inline(always)]
    pub(super) fn span(&self) -> Span {
        let before = self.pixels.start.saturating_sub(self.columns.start * LANES);
        let outer_lanes =
            [u16::MAX << (before % LANES), u16::MAX >> (self.pixels.end.wrapping_neg() % LANES)];
        Span { columns: self.columns.clone(), outer_lanes, rows: self.rows }
    }

    /// A column's lanes within the box.
    #[inline(always)]
    pub(super) fn lanes(&self, column: usize) -> u16 {
        let x = self.x(column);
        let (first, end) = ((-x).max(0), (self.width() as isize - x).min(LANES as isize));
        ((1_u32 << end) - (1 << first)) as u16
    }

    #[inline(always)]
    pub(super) fn next<S: Simd>(&mut self, simd: S, band: &Band) -> Option<Column> {
        loop {
            let index = self.columns.next()?;
            let lanes = self.lanes(index);
            let rows = self.rows & rows_of(simd, band.open(simd, index) & lanes);
            if rows != 0 {
                return Some(Column { index, x: self.x(index), lanes, rows });
            }
        }
    }

    /// Moves up to the first column with an open pixel, if there is one.
    #[inline(always)]
    pub(super) fn skip_hidden<S: Simd>(&mut self, simd: S, band: &Band) -> bool {
        self.next(simd, band).map(|column| self.columns.start = column.index).is_some()
    }
}
