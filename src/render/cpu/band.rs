//! A band of the picture while it is drawn.
//!
//! Quads come front to back. An opaque texel is written at once, and closes its pixel to all that
//! lies behind. A translucent one is put aside, and those are blended last, back to front.
//!
//! The band is stored as columns of [`LANES`] × [`ROWS`] pixels. One column's open pixels are then
//! a single vector, so a hidden quad is dismissed in a few instructions.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u16x32, u32x16};

use super::blend::{blended, tinted};
use crate::engine::Blend;
use crate::picture::develop;
use crate::render::draw_list::{DrawList, Paint};

pub(super) const LANES: usize = 16;
pub(super) const ROWS: usize = 32;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Column {
    /// A bit for each pixel that no opaque texel has covered, by row.
    open: [u16; ROWS],
    pixels: [[u32; LANES]; ROWS],
}

/// Translucent texels that wait for what lies behind them.
struct Fragment {
    texels: [u32; LANES],
    column: u16,
    row: u8,
    blend: Blend,
}

#[derive(Default)]
pub(super) struct Band {
    /// Its first row in the picture.
    pub(super) top: usize,
    columns: Vec<Column>,
    waiting: Vec<Fragment>,
}

impl Band {
    #[inline(always)]
    pub(super) fn begin(&mut self, list: &DrawList, rows: Range<usize>) {
        let empty = Column { open: [!0; ROWS], pixels: [[list.background.to_bits(); LANES]; ROWS] };
        self.top = rows.start;
        self.columns.clear();
        self.columns.resize((list.size[0] as usize).div_ceil(LANES), empty);
        self.waiting.clear();
    }

    /// Whether so many fragments wait that putting more aside would cost more than it saves.
    #[inline(always)]
    pub(super) fn is_crowded(&self) -> bool {
        self.waiting.len() > 8 * ROWS * self.columns.len()
    }

    /// A bit for each row in which one of these lanes of a column is open.
    #[inline(always)]
    pub(super) fn open_rows<S: Simd>(&self, simd: S, column: usize, lanes: u16) -> u32 {
        let open = u16x32::load_array_ref(simd, &self.columns[column].open);
        !(open & lanes).simd_eq(0).to_bitmask() as u32
    }

    #[inline(always)]
    pub(super) fn open_lanes(&self, column: usize, row: usize) -> u16 {
        self.columns[column].open[row % ROWS]
    }

    /// Draws texels on these lanes, which are open. Unless `FRONT_FIRST`, they are blended at once.
    #[inline(always)]
    pub(super) fn put<S: Simd, const FRONT_FIRST: bool>(
        &mut self,
        simd: S,
        [column, row]: [usize; 2],
        lanes: u16,
        texels: u32x16<S>,
        paint: &Paint,
    ) {
        let (clear, tint) = (u32x16::splat(simd, 0), paint.tint.to_bits());
        let texels = if tint == !0 { texels } else { tinted(simd, texels, tint) };
        let mut texels = mask32x16::from_bitmask(simd, lanes.into()).select(texels, clear);

        let Column { open, pixels } = &mut self.columns[column];
        let (open, pixels) = (&mut open[row % ROWS], &mut pixels[row % ROWS]);
        let below = u32x16::load_array_ref(simd, pixels);
        if !FRONT_FIRST {
            return blended(texels, below, paint.blend).store_array(pixels);
        }
        if paint.blend == Blend::Alpha {
            let opaque = texels.simd_ge(0xff00_0000);
            opaque.select(texels, below).store_array(pixels);
            *open &= !opaque.to_bitmask() as u16;
            texels = opaque.select(clear, texels);
        }
        if texels.simd_eq(0).any_false() {
            let (column, row) = (column as u16, row as u8);
            self.waiting.push(Fragment {
                texels: texels.to_array(),
                column,
                row,
                blend: paint.blend,
            });
        }
    }

    /// Blends what waits, and writes the band's rows of the picture.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(&mut self, simd: S, list: &DrawList, out: &mut [u32]) {
        for fragment in self.waiting.iter().rev() {
            let pixels = &mut self.columns[usize::from(fragment.column)].pixels
                [usize::from(fragment.row) % ROWS];
            let (source, below) = (
                u32x16::load_array_ref(simd, &fragment.texels),
                u32x16::load_array_ref(simd, pixels),
            );
            blended(source, below, fragment.blend).store_array(pixels);
        }
        for (row, line) in out.chunks_exact_mut(list.size[0] as usize).enumerate().take(ROWS) {
            let (whole, rest) = line.as_chunks_mut::<LANES>();
            for (pixels, column) in whole.iter_mut().zip(&self.columns) {
                *pixels = column.pixels[row];
            }
            if let Some(last) = self.columns.get(whole.len()) {
                rest.copy_from_slice(&last.pixels[row][..rest.len()]);
            }
            develop(line, list.background);
        }
    }
}
