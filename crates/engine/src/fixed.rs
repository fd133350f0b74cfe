//! Q16.16 numbers, the unit of every world position.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, I64Vec2};

/// One cell, in Q16.16.
pub const ONE: i64 = 1 << 16;

/// Snaps to Q16.16, half to even, without the 32-bit bound.
pub fn world(cells: DVec2) -> I64Vec2 {
    (cells * ONE as f64).map(f64::round_ties_even).as_i64vec2()
}

/// A Q16.16 number of world cells. It prints as the shortest decimal that snaps back to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fixed(i32);

impl Fixed {
    /// The number that is `bits`/65536.
    pub const fn from_bits(bits: i32) -> Self {
        Self(bits)
    }

    /// The number times 65536.
    pub const fn to_bits(self) -> i32 {
        self.0
    }

    /// The nearest number, with ties to even. It saturates, and NaN becomes 0.
    pub fn from_f64(value: f64) -> Self {
        Self((value * ONE as f64).round_ties_even() as i32)
    }

    /// The exact value.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / ONE as f64
    }

    /// The sum, held within the range.
    pub const fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Decimal(self.0.into()).fmt(f)
    }
}

/// Prints a Q16.16 value as the shortest decimal that snaps back to it: the nearest, ties to even.
pub struct Decimal(pub i64);

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (whole, fraction) = (self.0.abs() / ONE, self.0.abs() % ONE);
        if fraction == 0 {
            return write!(f, "{sign}{whole}");
        }
        // The loop ends within five places, which are finer than 1/65536.
        let mut places = 1;
        loop {
            let unit = 10_i64.pow(places as u32);
            let (floor, rest) = (fraction * unit / ONE, fraction * unit % ONE);
            let digits = floor + i64::from(rest + (floor & 1) > ONE / 2);
            if 2 * (digits * ONE - fraction * unit).abs() < unit {
                return write!(f, "{sign}{whole}.{digits:0places$}");
            }
            places += 1;
        }
    }
}

/// A point on the ground, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct WorldPos {
    /// Towards the lower right of an isometric view, and the right of an orthogonal one.
    pub x: Fixed,
    /// Towards the lower left of an isometric view, and the bottom of an orthogonal one.
    pub y: Fixed,
}

impl WorldPos {
    /// Snaps each coordinate with [`Fixed::from_f64`].
    pub fn new(x: f64, y: f64) -> Self {
        Self { x: Fixed::from_f64(x), y: Fixed::from_f64(y) }
    }

    /// The centre of a cell, which must lie within the range.
    pub fn cell_center(cell: [i32; 2]) -> Self {
        let [x, y] = cell.map(|index| Fixed((index << 16) + (1 << 15)));
        Self { x, y }
    }

    /// Brings a 64-bit sum of Q16.16 values back into the range.
    #[inline]
    pub fn saturating(sum: I64Vec2) -> Self {
        let narrow = |bits: i64| Fixed(bits.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        Self { x: narrow(sum.x), y: narrow(sum.y) }
    }

    #[inline]
    pub fn wide(self) -> I64Vec2 {
        I64Vec2::new(self.x.0.into(), self.y.0.into())
    }

    pub fn cells(self) -> DVec2 {
        DVec2::new(self.x.to_f64(), self.y.to_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fraction_prints_as_the_shortest_decimal_that_snaps_back() {
        for bits in -70_000..70_000 {
            let (number, text) = (Fixed(bits), Fixed(bits).to_string());
            assert_eq!(Fixed::from_f64(text.parse().unwrap()), number, "{text}");
            if let Some((_, places)) = text.split_once('.') {
                let shorter = format!("{:.*}", places.len() - 1, number.to_f64());
                assert_ne!(Fixed::from_f64(shorter.parse().unwrap()), number, "{text}");
            }
        }
    }

    #[test]
    fn a_tie_between_two_decimals_takes_the_even_one() {
        assert_eq!(Fixed(1024).to_string(), "0.01562");
        assert_eq!(Fixed(3072).to_string(), "0.04688");
    }
}
