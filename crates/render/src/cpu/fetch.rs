//! Fetching a quad's texels for the open pixels of a band.
//!
//! There are four ways, from the cheapest: frames at their own size (`blit`), which a repeated quad
//! may become (`resampled`), other quads along the screen's axes, sheared ones, and a plain division for each pixel of the few that are too
//! large or too thin for fixed point.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16, u64x8};
use glam::IVec2;
use laige_core::alpha_mask::{LANES, ROWS};

use super::band::Band;
use super::bits::Bits;
use super::blit::{self, Blit};
use super::resampled::Resampled;
use super::sampler::{Nearby, Sampler};
use super::walk::Walk;
use crate::quad::{DrawQuad, PixelBox};
use crate::ramp::{FixedRamp, Ramp};

/// Draws the quads that `chosen` has a bit for, from the last, as far as they reach the band.
///
/// If the band gets crowded, it stops and gives the index of the last that it drew. Without
/// `resampled`, no quad is resampled.
#[inline(never)]
pub(super) fn draw<S: Simd>(
    simd: S,
    samplers: &[Sampler<'_>],
    mut resampled: Option<&mut Resampled>,
    quads: &[DrawQuad],
    chosen: u32,
    band: &mut Band,
) -> Option<usize> {
    simd.vectorize(
        #[inline(always)]
        move || {
            for index in Bits(chosen.reverse_bits()).map(|back| 31 - back) {
                let quad = &quads[index];
                let Some(area) = quad.pixels.within(&band.rows) else { continue };
                let walk = Walk::new(area, band);
                if band.is_closed(walk.columns.clone(), walk.rows) {
                    continue;
                }
                let (sampler, image) = (&samplers[quad.paint as usize], &mut None);
                let blit = match quad.corner_with_edges(sampler.own_edges) {
                    Some(corner) => Some((sampler, Blit { sampler: quad.paint, corner })),
                    None => match (
                        draw_scaled(simd, sampler, resampled.as_deref_mut(), quad, area, band),
                        &resampled,
                    ) {
                        (Some((index, corner)), Some(resampled)) => {
                            let blit = Blit { sampler: samplers.len() as u32 + index, corner };
                            Some((&*image.insert(resampled.sampler(index)), blit))
                        }
                        _ => None,
                    },
                };
                if let Some((sampler, blit)) = blit {
                    blit::draw(simd, sampler, blit, &walk, band);
                }
                if band.is_crowded() {
                    return Some(index);
                }
            }
            None
        },
    )
}

/// Draws the part `area` of a quad that is not its frame's own size. If the quad has been resampled,
/// it gives its image and that image's corner instead.
#[inline(never)]
fn draw_scaled<S: Simd>(
    simd: S,
    sampler: &Sampler<'_>,
    resampled: Option<&mut Resampled>,
    quad: &DrawQuad,
    area: PixelBox,
    band: &mut Band,
) -> Option<(u32, IVec2)> {
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut walk = Walk::new(area, band);
            if !walk.skip_hidden(simd, band) {
                return None;
            }
            if let Some(image) = resampled.and_then(|resampled| resampled.find(quad, sampler)) {
                return Some(image);
            }
            let (sampler, corners) = (*sampler, quad.corners());
            let ramps = Ramp::pair(corners, &sampler.paint, area);
            match (ramps[0].fixed(area), ramps[1].fixed(area)) {
                (Some(u), Some(v)) if corners.is_aligned() => {
                    aligned(simd, sampler, [u, v], ramps[0].dy == 0, walk, band);
                }
                (Some(u), Some(v)) => sheared(simd, sampler, [u, v], walk, band),
                _ => divided(simd, sampler, ramps, walk, band),
            }
            None
        },
    )
}

/// A quad along the screen's axes: a texel's offset is a part from its column plus one from its row.
#[inline(always)]
fn aligned<S: Simd>(
    simd: S,
    sampler: Sampler<'_>,
    [u, v]: [FixedRamp; 2],
    upright: bool,
    mut walk: Walk,
    band: &mut Band,
) {
    let ((across, across_stride), (down, down_stride)) =
        if upright { ((u, 1), (v, sampler.stride)) } else { ((v, sampler.stride), (u, 1)) };
    let is_magnified = upright && (across.dx as i64).unsigned_abs() <= 1 << across.shift;
    let [left, right] = [0, walk.width() - 1].map(|x| across.at(x, 0));
    let across = Lanes::new(simd, across);

    // Rows that show the same texels are one run: its row's offset, and a bit for each of its rows.
    let (mut runs, mut count, mut last) = ([(0, 0); ROWS], 0, u32::MAX);
    for row in Bits(walk.rows) {
        let start = down.at(0, walk.y(row)) * down_stride;
        if start != last {
            (count, last) = (count + 1, start);
        }
        runs[count - 1] = (start, runs[count - 1].1 | 1 << row);
    }

    while let Some(column) = walk.next(simd, band) {
        // Lanes outside the box repeat the texel at its nearer edge.
        let before = mask32x16::from_bitmask(simd, (1 << column.lanes.trailing_zeros()) - 1);
        let edges = before.select(u32x16::splat(simd, left), u32x16::splat(simd, right));
        let inside = mask32x16::from_bitmask(simd, column.lanes.into());
        let offsets = inside.select(across.at(column.x, 0), edges) * across_stride;
        let nearby = Nearby::new(simd, offsets);
        let mut pen = band.pen(column.index, column.lanes, &sampler.paint);
        for &(start, rows) in &runs[..count] {
            if rows & column.rows != 0 {
                let texels = match is_magnified {
                    true => sampler.pick(simd, start, &nearby),
                    false => sampler.gather(simd, offsets + start),
                };
                pen.put_rows(simd, rows & column.rows, texels);
            }
        }
    }
}

#[inline(always)]
fn sheared<S: Simd>(
    simd: S,
    sampler: Sampler<'_>,
    [u, v]: [FixedRamp; 2],
    mut walk: Walk,
    band: &mut Band,
) {
    let (u, v, frame) = (Lanes::new(simd, u), Lanes::new(simd, v), sampler.paint.frame);
    let clear = u32x16::splat(simd, 0);
    let (mut offsets, mut lanes) = ([[0; LANES]; ROWS], [0; ROWS]);
    while let Some(column) = walk.next(simd, band) {
        let mut pen = band.pen(column.index, column.lanes, &sampler.paint);
        // Find all the rows that show before fetching any, to avoid a mispredicted branch for each.
        let mut rows = 0;
        for row in Bits(column.rows) {
            let (x, y) = (u.at(column.x, walk.y(row)), v.at(column.x, walk.y(row)));
            let covered = x.simd_lt(frame.width) & y.simd_lt(frame.height);
            covered.select(y * sampler.stride + x, clear).store_array(&mut offsets[row % ROWS]);
            lanes[row % ROWS] = covered.to_bitmask() as u16;
            rows |= u32::from(pen.open_lanes(row) & lanes[row % ROWS] != 0) << row;
        }
        for row in Bits(rows) {
            let texels = sampler.gather(simd, u32x16::load_array_ref(simd, &offsets[row % ROWS]));
            pen.put(simd, row, texels, lanes[row % ROWS]);
        }
    }
}

#[inline(always)]
fn divided<S: Simd>(
    simd: S,
    sampler: Sampler<'_>,
    [u, v]: [Ramp; 2],
    mut walk: Walk,
    band: &mut Band,
) {
    while let Some(column) = walk.next(simd, band) {
        let mut pen = band.pen(column.index, column.lanes, &sampler.paint);
        for row in Bits(column.rows) {
            let (mut texels, mut covered) = ([0; LANES], 0);
            for lane in Bits(pen.open_lanes(row).into()) {
                let (x, y) = (lane.wrapping_add_signed(column.x), walk.y(row));
                if let (Some(x), Some(y)) = (u.at(x, y), v.at(x, y)) {
                    texels[lane] = sampler.texel(y * sampler.stride + x);
                    covered |= 1 << lane;
                }
            }
            pen.put(simd, row, u32x16::load_array(simd, texels), covered);
        }
    }
}

/// A ramp over sixteen pixels of a row.
struct Lanes<S: Simd> {
    ramp: FixedRamp,
    /// Of the even lanes, and of the odd ones.
    steps: [u64x8<S>; 2],
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new(simd: S, ramp: FixedRamp) -> Self {
        let even = u64x8::load_array(simd, [0, 2, 4, 6, 8, 10, 12, 14]) * ramp.dx;
        Self { ramp, steps: [even, even + ramp.dx] }
    }

    /// The indices from (x, y) rightwards. They mean nothing outside the ramp's box.
    #[inline(always)]
    fn at(&self, x: isize, y: usize) -> u32x16<S> {
        let FixedRamp { start, dx, dy, shift } = self.ramp;
        let first =
            start.wrapping_add(dx.wrapping_mul(x as u64)).wrapping_add(dy.wrapping_mul(y as u64));
        let [even, odd] = [self.steps[0] + first, self.steps[1] + first];
        ((even >> 32) | (odd & (!0 << 32))).bitcast::<u32x16<S>>() >> (shift - 32)
    }
}
