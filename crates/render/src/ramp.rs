//! Which texel a pixel shows, as two linear functions that are cheap to step and still exact.

use std::ops::Range;

use glam::I64Vec2;
use laige_core::geometry::{Corners, PIXEL};

use crate::paint::Paint;
use crate::quad::PixelBox;

/// A texel's column or row in its frame, at (x, y) pixels from the corner of a box:
/// floor((start + dx·x + dy·y)/divisor). The quad covers the pixel if both are below their `count`.
///
/// The format's limits keep the divisor within 2^47, and the dividend within 2^63 all over the box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    pub start: i64,
    pub(crate) dx: i64,
    pub(crate) dy: i64,
    pub divisor: i64,
    pub count: u32,
}

impl Ramp {
    /// The ramps of the texel's column and row, with ties and flips folded in.
    #[inline(always)]
    pub(crate) fn pair(corners: Corners, paint: &Paint, area: PixelBox) -> [Self; 2] {
        let Corners { origin, a, b } = corners;
        let p = area.first_centre() - origin;
        let ramp = |gradient: I64Vec2, divisor: i64, count: u32, flipped: bool| {
            let gradient = gradient * i64::from(count);
            // A centre on a boundary lies a hair to the right, or else a hair below.
            let start = p.dot(gradient) - i64::from((gradient.x, gradient.y) < (0, 0));
            let (start, step) = match flipped {
                false => (start, gradient * PIXEL),
                true => (i64::from(count) * divisor - 1 - start, -gradient * PIXEL),
            };
            Self { start, dx: step.x, dy: step.y, divisor, count }
        };
        let ([n, m], flip) = (paint.flip.size(paint.frame.size()), paint.flip);
        let [along_a, along_b] = if corners.is_aligned() {
            // The other edge's length cancels, which leaves room for much longer edges.
            let length = |edge: I64Vec2| edge.element_sum().abs();
            [ramp(a.signum(), length(a), n, flip.x), ramp(b.signum(), length(b), m, flip.y)]
        } else {
            let (sign, det) = (a.perp_dot(b).signum(), a.perp_dot(b).abs());
            [ramp(-b.perp() * sign, det, n, flip.x), ramp(a.perp() * sign, det, m, flip.y)]
        };
        if flip.transpose { [along_b, along_a] } else { [along_a, along_b] }
    }

    /// The index at a pixel of the box, if it is within the frame.
    pub(crate) fn at(&self, x: usize, y: usize) -> Option<u32> {
        let moved = self.dx.wrapping_mul(x as i64).wrapping_add(self.dy.wrapping_mul(y as i64));
        let index = self.start.wrapping_add(moved).div_euclid(self.divisor);
        u32::try_from(index).ok().filter(|&index| index < self.count)
    }

    /// The pixels of a row of the box at which the index is within the frame.
    pub(crate) fn span(&self, y: usize, width: usize) -> Range<usize> {
        let first = i128::from(self.start) + i128::from(self.dy) * y as i128;
        let (last, dx) =
            (i128::from(self.count) * i128::from(self.divisor) - 1, i128::from(self.dx));
        // Mirror a falling dividend, so that it rises through the same range.
        let (first, step) = if dx < 0 { (last - first, -dx) } else { (first, dx) };
        let reaching = |value: i128| match step {
            _ if first >= value => 0,
            0 => width,
            _ => ((value - first + step - 1) / step).min(width as i128) as usize,
        };
        reaching(0)..reaching(last + 1)
    }

    /// The same function without a division, if 64 bits hold it exactly over the whole box. They do
    /// for all but enormous or hair-thin sheared quads.
    ///
    /// Each coefficient is rounded up to a multiple of 2^−shift, so the sum overshoots by less than
    /// (width + height)·2^−shift. The true value lies at least 1/divisor below the next whole
    /// number, so while the overshoot is no more than that, the floor is the same.
    #[inline(always)]
    pub(crate) fn fixed(&self, area: PixelBox) -> Option<FixedRamp> {
        let (width, height) = (area.columns().len() as u64, area.rows().len() as u64);
        let reach = (self.start.unsigned_abs())
            .saturating_add(self.dx.unsigned_abs().saturating_mul(width - 1))
            .saturating_add(self.dy.unsigned_abs().saturating_mul(height - 1));
        // Enough whole bits that no index in the box wraps around into the frame.
        let reach_bits = (u64::BITS - reach.leading_zeros()).saturating_sub(self.divisor.ilog2());
        let shift = 63_u32.saturating_sub(reach_bits.max(self.count.ilog2() + 1));
        if shift < 32 || self.divisor as u64 * (width + height) > 1 << shift {
            return None;
        }
        // A division of 128 bits is slow, so the three share one. The reciprocal is at most 1 too
        // small. `reach` keeps each quotient that is used below 2^63, so the same holds for `least`.
        let (divisor, bits) = (self.divisor as u64, 64 + self.divisor.ilog2());
        let reciprocal = (((1_u128 << bits) - 1) / u128::from(divisor)) as u64;
        let scale = |coefficient: i64| {
            let magnitude = coefficient.unsigned_abs();
            let least = ((u128::from(magnitude) * u128::from(reciprocal)) >> (bits - shift)) as u64;
            let rest = (magnitude << shift).wrapping_sub(least.wrapping_mul(divisor));
            match coefficient {
                0.. => least.wrapping_add(u64::from(rest > 0) + u64::from(rest > divisor)),
                _ => least.wrapping_add((rest >= divisor).into()).wrapping_neg(),
            }
        };
        Some(FixedRamp { start: scale(self.start), dx: scale(self.dx), dy: scale(self.dy), shift })
    }
}

/// A [`Ramp`] as (start + dx·x + dy·y) >> shift, in wrapping arithmetic. `shift` is 32 or more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FixedRamp {
    pub start: u64,
    pub(crate) dx: u64,
    pub(crate) dy: u64,
    pub shift: u32,
}

impl FixedRamp {
    /// The index at a pixel of the box.
    #[inline]
    pub(crate) fn at(&self, x: usize, y: usize) -> u32 {
        let moved = self.dx.wrapping_mul(x as u64).wrapping_add(self.dy.wrapping_mul(y as u64));
        (self.start.wrapping_add(moved) >> self.shift) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_coefficient_is_its_exact_quotient_rounded_up() {
        let (mut random, mut tried) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let mut number = |bits: u32| {
                let most = 1_i64 << random.u32(..=bits);
                [most, -most, 0, random.i64(-most..=most)][random.usize(..8).min(3)]
            };
            let (start, dx, dy, divisor) = (number(60), number(56), number(56), number(47));
            let ramp = Ramp { start, dx, dy, divisor: divisor.abs().max(1), count: 32 };
            let Some(fixed) = ramp.fixed(PixelBox { min: [0; 2], max: [2; 2] }) else { continue };
            let exact = |coefficient: i64| {
                -(-i128::from(coefficient) << fixed.shift).div_euclid(ramp.divisor.into()) as u64
            };
            assert_eq!([fixed.start, fixed.dx, fixed.dy], [start, dx, dy].map(exact), "{ramp:?}");
            tried += 1;
        }
        assert!(tried > 10_000);
    }
}
