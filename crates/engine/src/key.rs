//! Depth keys: 10 bits of layer above 22 bits of depth, so that sorting by key draws back to front.

use std::fmt;
use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use super::fixed::{Fixed, WorldPos};

/// The layers that a key can hold.
pub const LAYERS: RangeInclusive<i32> = -512..=511;
const DEPTH_BITS: u32 = 22;
const DEPTH_BIAS: i64 = 1 << (DEPTH_BITS - 1);

/// The arithmetic that adds x to y in a key. The two differ on ties and far from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyMath {
    /// A saturating Q16.16 sum.
    #[default]
    Fixed,
    /// An f32 sum, held within ±65534.
    Float,
}

/// A quad's place in the draw order. It prints as `0x80200010`.
///
/// Making one never fails: the layer and the depth saturate.
///
/// ```
/// # use laige_engine::{DepthKey, WorldPos};
///
/// let key = DepthKey::fixed(WorldPos::new(3.0, 3.0), 0, -2);
/// assert_eq!(key.to_bits(), 0x7FA0_0060);
/// assert_eq!((key.layer(), key.depth()), (-2, 96));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct DepthKey(u32);

impl DepthKey {
    /// The key of an isometric position, in Q16.16 arithmetic.
    #[inline]
    pub fn fixed(position: WorldPos, height: i32, layer: i32) -> Self {
        let sum = position.x.saturating_add(position.y).to_bits();
        // Sixteenths of a cell, half away from zero.
        let sixteenths = (i64::from(sum) + 2048 - i64::from(sum < 0)) >> 12;
        Self::pack(sixteenths, height, layer)
    }

    /// The key of an isometric position, in f32 arithmetic. NaN takes the lower bound.
    #[inline]
    pub fn float([x, y]: [f32; 2], height: i32, layer: i32) -> Self {
        const BOUND: f32 = 65_534.0;
        let sum = x + y;
        let sum = if sum.is_nan() { -BOUND } else { sum.clamp(-BOUND, BOUND) };
        Self::pack((sum * 16.0).round() as i64, height, layer)
    }

    #[inline]
    fn pack(sixteenths: i64, height: i32, layer: i32) -> Self {
        let layer = layer.clamp(*LAYERS.start(), *LAYERS.end()) - LAYERS.start();
        let depth = (sixteenths - 16 * i64::from(height)).clamp(-DEPTH_BIAS, DEPTH_BIAS - 1);
        Self((layer as u32) << DEPTH_BITS | (depth + DEPTH_BIAS) as u32)
    }

    /// The key with these bits.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The bits, which sort as the keys do.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The layer, from −512 to 511.
    pub fn layer(self) -> i32 {
        (self.0 >> DEPTH_BITS) as i32 + LAYERS.start()
    }

    /// x + y − height, in sixteenths of a cell.
    pub fn depth(self) -> i32 {
        (self.0 & ((1 << DEPTH_BITS) - 1)) as i32 - DEPTH_BIAS as i32
    }
}

impl fmt::Display for DepthKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

/// Which coordinate of a position makes a quad nearer to the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthAxis {
    /// x + y.
    Diagonal,
    /// y, moved down by this much to where the quad stands.
    Down(Fixed),
}

/// How one layer turns positions into keys.
#[derive(Clone, Copy, Debug)]
pub struct Keying {
    pub math: KeyMath,
    pub axis: DepthAxis,
    pub layer: i32,
}

impl Keying {
    #[inline]
    pub fn key(self, position: WorldPos, height: i32) -> DepthKey {
        let position = match self.axis {
            DepthAxis::Diagonal => position,
            DepthAxis::Down(by) => {
                WorldPos { x: Fixed::default(), y: position.y.saturating_add(by) }
            }
        };
        match self.math {
            KeyMath::Fixed => DepthKey::fixed(position, height, self.layer),
            KeyMath::Float => {
                DepthKey::float(position.cells().as_vec2().into(), height, self.layer)
            }
        }
    }
}
