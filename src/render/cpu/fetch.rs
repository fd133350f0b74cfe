//! Fetching a quad's texels for the open pixels of a band.
//!
//! There are three ways, from the cheapest: quads along the screen's axes, sheared ones, and a plain
//! division for each pixel of the few that are too large or too thin for fixed point.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u8x64, u32x16, u64x8};

use super::band::{Band, LANES};
use crate::render::draw_list::{DrawList, DrawQuad, Paint, PixelBox};
use crate::render::ramp::{FixedRamp, Ramp};
use crate::texture::Texture;

/// Draws the part `area` of a quad.
#[inline(always)]
pub(super) fn draw<S: Simd, const FRONT_FIRST: bool>(
    simd: S,
    list: &DrawList,
    quad: &DrawQuad,
    area: PixelBox,
    band: &mut Band,
) {
    let mut walk = Walk::new(area, band);
    if !walk.skip_hidden(simd, band) {
        return;
    }
    // A function of its own, so that the test above stays in a small loop.
    simd.vectorize(
        #[inline(always)]
        || {
            let paint = &list.paints[quad.paint as usize];
            let source = Source::new(&list.textures[paint.texture as usize], paint);
            let corners = quad.corners();
            let ramps = Ramp::pair(corners, paint, area);
            match (ramps[0].fixed(area), ramps[1].fixed(area)) {
                (Some(u), Some(v)) if corners.is_aligned() => {
                    aligned::<S, FRONT_FIRST>(simd, &source, [u, v], ramps[0].dy == 0, walk, band);
                }
                (Some(u), Some(v)) => sheared::<S, FRONT_FIRST>(simd, &source, [u, v], walk, band),
                _ => divided::<S, FRONT_FIRST>(simd, &source, ramps, walk, band),
            }
        },
    );
}

/// A quad along the screen's axes: a texel's index is a part from its column plus one from its row.
#[inline(always)]
fn aligned<S: Simd, const FRONT_FIRST: bool>(
    simd: S,
    source: &Source<'_>,
    [u, v]: [FixedRamp; 2],
    upright: bool,
    mut walk: Walk,
    band: &mut Band,
) {
    let ((across, across_stride), (down, down_stride)) =
        if upright { ((u, 1), (v, source.stride)) } else { ((v, source.stride), (u, 1)) };
    let across = Lanes::new(simd, across);
    // Unless the frame shrinks or is turned, sixteen pixels come from sixteen texels in a row.
    let adjacent = upright && (across.ramp.dx as i64).unsigned_abs() <= 1 << across.ramp.shift;
    let one_to_one = upright && across.ramp.dx == 1 << across.ramp.shift;

    while let Some(column) = walk.next(simd, band) {
        let inside = mask32x16::from_bitmask(simd, column.lanes.into());
        let offsets = across.at(column.x, 0) * across_stride;
        let offsets = inside
            .select(offsets, u32x16::splat(simd, offsets[column.lanes.trailing_zeros() as usize]));
        let least = offsets.reduce_min();
        let shuffle: u8x64<S> = ((offsets - least) * 0x0404_0404 + 0x0302_0100).bitcast();

        // Under magnification, several rows show the same texels.
        let (mut fetched, mut texels) = (usize::MAX, u32x16::splat(simd, 0));
        for row in Bits(column.rows) {
            let along =
                down.start.wrapping_add(down.dy.wrapping_mul(walk.y(row) as u64)) >> down.shift;
            let start = source.first + along as usize * down_stride as usize;
            if start != fetched {
                fetched = start;
                texels = if one_to_one {
                    source
                        .load(simd, start + least as usize - column.lanes.trailing_zeros() as usize)
                } else if adjacent {
                    source.load(simd, start + least as usize).swizzle_dyn(shuffle)
                } else {
                    source.gather(simd, offsets + start as u32)
                };
            }
            let lanes = column.lanes & band.open_lanes(column.index, row);
            band.put::<S, FRONT_FIRST>(simd, [column.index, row], lanes, texels, source.paint);
        }
    }
}

#[inline(always)]
fn sheared<S: Simd, const FRONT_FIRST: bool>(
    simd: S,
    source: &Source<'_>,
    [u, v]: [FixedRamp; 2],
    mut walk: Walk,
    band: &mut Band,
) {
    let (u, v, frame) = (Lanes::new(simd, u), Lanes::new(simd, v), source.paint.frame);
    while let Some(column) = walk.next(simd, band) {
        for row in Bits(column.rows) {
            let (x, y) = (u.at(column.x, walk.y(row)), v.at(column.x, walk.y(row)));
            let covered = x.simd_lt(frame.width) & y.simd_lt(frame.height);
            let lanes =
                column.lanes & band.open_lanes(column.index, row) & covered.to_bitmask() as u16;
            if lanes != 0 {
                let offsets = covered.select(y * source.stride + x, u32x16::splat(simd, 0));
                let texels = source.gather(simd, offsets + source.first as u32);
                band.put::<S, FRONT_FIRST>(simd, [column.index, row], lanes, texels, source.paint);
            }
        }
    }
}

#[inline(always)]
fn divided<S: Simd, const FRONT_FIRST: bool>(
    simd: S,
    source: &Source<'_>,
    [u, v]: [Ramp; 2],
    mut walk: Walk,
    band: &mut Band,
) {
    while let Some(column) = walk.next(simd, band) {
        for row in Bits(column.rows) {
            let lanes = column.lanes & band.open_lanes(column.index, row);
            let mut texels = [0; LANES];
            for lane in Bits(lanes.into()) {
                let (x, y) = (lane.wrapping_add_signed(column.x), walk.y(row));
                if let (Some(x), Some(y)) = (u.at(x, y), v.at(x, y)) {
                    texels[lane] = source.padded[source.first + (y * source.stride + x) as usize];
                }
            }
            let texels = u32x16::load_array(simd, texels);
            band.put::<S, FRONT_FIRST>(simd, [column.index, row], lanes, texels, source.paint);
        }
    }
}

/// A quad's frame in its texture.
struct Source<'a> {
    paint: &'a Paint,
    padded: &'a [u32],
    /// The index of the frame's first texel.
    first: usize,
    stride: u32,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn new(texture: &'a Texture, paint: &'a Paint) -> Self {
        let stride = texture.size()[0];
        let first = Texture::PADDING + (paint.frame.y * stride + paint.frame.x) as usize;
        Self { paint, padded: texture.padded(), first, stride }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, start: usize) -> u32x16<S> {
        u32x16::from_slice(simd, &self.padded[start..start + LANES])
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, indices: u32x16<S>) -> u32x16<S> {
        let mut texels = [0; LANES];
        for (texel, &index) in texels.iter_mut().zip(indices.as_array()) {
            *texel = self.padded[index as usize];
        }
        u32x16::load_array(simd, texels)
    }
}

/// A ramp over sixteen pixels of a row.
struct Lanes<S: Simd> {
    ramp: FixedRamp,
    steps: [u64x8<S>; 2],
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new(simd: S, ramp: FixedRamp) -> Self {
        let low = u64x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) * ramp.dx;
        Self { ramp, steps: [low, low + ramp.dx.wrapping_mul(8)] }
    }

    /// The indices from (x, y) rightwards. They mean nothing outside the ramp's box.
    #[inline(always)]
    fn at(&self, x: isize, y: usize) -> u32x16<S> {
        let FixedRamp { start, dx, dy, shift } = self.ramp;
        let first =
            start.wrapping_add(dx.wrapping_mul(x as u64)).wrapping_add(dy.wrapping_mul(y as u64));
        let low: u32x16<S> = (self.steps[0] + first).bitcast();
        let high: u32x16<S> = (self.steps[1] + first).bitcast();
        low.unzip_high(high) >> (shift - 32)
    }
}

/// One of the band's columns that a quad's box reaches.
struct Column {
    index: usize,
    /// Its first lane, counted from the box's left edge.
    x: isize,
    /// The lanes within the box, and the rows of the box in which one of them is open.
    lanes: u16,
    rows: u32,
}

/// Walks the columns of a box that have open pixels.
struct Walk {
    pixels: Range<usize>,
    columns: Range<usize>,
    top: usize,
    rows: u32,
}

impl Walk {
    #[inline(always)]
    fn new(area: PixelBox, band: &Band) -> Self {
        let (pixels, top) = (area.columns(), area.rows().start - band.top);
        let columns = pixels.start / LANES..pixels.end.div_ceil(LANES);
        Self { pixels, columns, top, rows: (u32::MAX >> (32 - area.rows().len())) << top }
    }

    /// A row of the band, counted from the box's top.
    #[inline(always)]
    fn y(&self, row: usize) -> usize {
        row - self.top
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, band: &Band) -> Option<Column> {
        loop {
            let index = self.columns.next()?;
            let left = index * LANES;
            let (first, end) =
                (self.pixels.start.saturating_sub(left), (self.pixels.end - left).min(LANES));
            let lanes = ((1_u32 << end) - (1 << first)) as u16;
            let rows = self.rows & band.open_rows(simd, index, lanes);
            if rows != 0 {
                return Some(Column {
                    index,
                    x: left as isize - self.pixels.start as isize,
                    lanes,
                    rows,
                });
            }
        }
    }

    /// Moves up to the first column with an open pixel, if there is one.
    #[inline(always)]
    fn skip_hidden<S: Simd>(&mut self, simd: S, band: &Band) -> bool {
        self.next(simd, band).map(|column| self.columns.start = column.index).is_some()
    }
}

/// The places of a word's set bits, lowest first.
struct Bits(u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}
