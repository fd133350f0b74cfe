//! How texels are stored in the pixels of an image.

use serde::{Deserialize, Serialize};

/// What the bytes of an image mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// Red, green, blue and alpha, from 0 to 255.
    #[default]
    Bytes,
    /// The same, with the colours on the sRGB curve.
    Srgb,
    /// A texel takes four pixels of its row, and each of those is a little-endian float.
    Float,
    /// The same with integers, which are never filtered or blended.
    Integer,
    /// Each pixel is one little-endian float, as in a depth buffer. It reads as (d, 0, 0, 1).
    Depth,
}

impl Encoding {
    /// The pixels of an image's row that one texel takes.
    pub fn stride(self) -> u32 {
        if matches!(self, Self::Float | Self::Integer) { 4 } else { 1 }
    }
}
