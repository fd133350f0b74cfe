//! The types in which vertices, indices and pixels are stored.

use half::f16;

use crate::gl;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    /// An integer of so many bytes.
    Unsigned(u8),
    Signed(u8),
    Half,
    Float,
    Double,
    /// 16.16 fixed point.
    Fixed,
}

impl Number {
    pub(crate) fn of(kind: u32) -> Option<Self> {
        Some(match kind {
            gl::UNSIGNED_BYTE => Self::Unsigned(1),
            gl::UNSIGNED_SHORT => Self::Unsigned(2),
            gl::UNSIGNED_INT => Self::Unsigned(4),
            gl::BYTE => Self::Signed(1),
            gl::SHORT => Self::Signed(2),
            gl::INT => Self::Signed(4),
            gl::HALF_FLOAT | gl::HALF_FLOAT_OES => Self::Half,
            gl::FLOAT => Self::Float,
            gl::DOUBLE => Self::Double,
            gl::FIXED => Self::Fixed,
            _ => return None,
        })
    }

    /// The type that a suffix such as the `ub` of `glColor4ub` stands for.
    pub(crate) fn of_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix {
            "ub" => Self::Unsigned(1),
            "us" => Self::Unsigned(2),
            "ui" => Self::Unsigned(4),
            "b" => Self::Signed(1),
            "s" => Self::Signed(2),
            "i" => Self::Signed(4),
            "f" => Self::Float,
            "d" => Self::Double,
            _ => return None,
        })
    }

    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Unsigned(bytes) | Self::Signed(bytes) => bytes.into(),
            Self::Half => 2,
            Self::Float | Self::Fixed => 4,
            Self::Double => 8,
        }
    }

    /// The value that stands for 1 when it is normalised.
    fn one(self) -> f64 {
        match self {
            Self::Unsigned(bytes) => ((1_u64 << (8 * bytes)) - 1) as f64,
            Self::Signed(bytes) => ((1_u64 << (8 * bytes - 1)) - 1) as f64,
            _ => 1.0,
        }
    }

    /// Brings an integer into the range from 0, or from -1, to 1.
    pub(crate) fn normalized(self, value: f64) -> f64 {
        match self {
            Self::Signed(_) => (value / self.one()).max(-1.0),
            _ => value / self.one(),
        }
    }

    /// Reads one from exactly its bytes.
    pub(crate) fn read(self, bytes: &[u8]) -> f64 {
        let bits = little_endian(bytes);
        match self {
            Self::Unsigned(_) => bits as f64,
            Self::Signed(bytes) => sign_extended(bits, 8 * u32::from(bytes)) as f64,
            Self::Half => f16::from_bits(bits as u16).to_f64_const(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
            Self::Fixed => f64::from(bits as i32) / 65_536.0,
        }
    }

    pub(crate) fn write(self, value: f64, is_normalized: bool, out: &mut Vec<u8>) {
        let whole = if is_normalized { (value * self.one()).round() } else { value };
        let bits = match self {
            Self::Unsigned(_) => whole.clamp(0.0, self.one()) as u64,
            Self::Signed(_) => whole.clamp(-self.one() - 1.0, self.one()) as i64 as u64,
            Self::Half => f16::from_f64_const(value).to_bits().into(),
            Self::Float => (value as f32).to_bits().into(),
            Self::Double => value.to_bits(),
            Self::Fixed => (value * 65_536.0) as i64 as u64,
        };
        out.extend(&bits.to_le_bytes()[..self.bytes()]);
    }
}

/// Up to eight bytes as one number.
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// The lowest so many bits, as a signed number.
pub(crate) fn sign_extended(bits: u64, count: u32) -> i64 {
    (bits << (64 - count)).cast_signed() >> (64 - count)
}

/// The word that a shader reads for a value: an integer, or a float's bits.
pub(crate) fn word(value: f64, is_integer: bool) -> u32 {
    if is_integer { value as i64 as u32 } else { (value as f32).to_bits() }
}

/// Makes each −0 a 0, and tells whether all are finite. A recording leaves out a setting that equals the
/// last, so settings that are equal must also hash alike. LÖVE gives each texture a bias of −0.
pub(crate) fn normalise<'a>(floats: impl Iterator<Item = &'a mut f32>) -> bool {
    floats.fold(true, |are_finite, float| {
        *float += 0.0;
        are_finite && float.is_finite()
    })
}
