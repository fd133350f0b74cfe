//! The internal formats of textures, and how a recording stores each.
//!
//! A channel of up to 10 bits takes a byte. A wider one takes a float or a 32-bit integer.

use laige_raster::{Encoding, Swizzle};

use crate::gl;
use crate::number::{Number, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channels {
    R,
    Rg,
    Rgb,
    Rgba,
    Alpha,
    Luminance,
    LuminanceAlpha,
    Intensity,
    Depth,
    Stencil,
    DepthStencil,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub(crate) channels: Channels,
    pub(crate) encoding: Encoding,
    /// Whether it is stored as floats although OpenGL holds its values to a range.
    pub(crate) is_wide_normalized: bool,
    /// Whether an integer channel has a sign.
    pub(crate) is_signed: bool,
}

impl Channels {
    /// Where each stored channel comes from, given a colour.
    pub(crate) fn swizzle(self) -> [Swizzle; 4] {
        use Swizzle::{A, B, G, One, R, Zero};
        match self {
            Self::R | Self::Depth | Self::Stencil | Self::DepthStencil => [R, Zero, Zero, One],
            Self::Rg => [R, G, Zero, One],
            Self::Rgb => [R, G, B, One],
            Self::Rgba => [R, G, B, A],
            Self::Alpha => [Zero, Zero, Zero, A],
            Self::Luminance => [R, R, R, One],
            Self::LuminanceAlpha => [R, R, R, A],
            Self::Intensity => [R; 4],
        }
    }

    /// Which of the stored channels can change.
    pub(crate) fn mask(self) -> [bool; 4] {
        self.swizzle().map(|source| !matches!(source, Swizzle::Zero | Swizzle::One))
    }
}

impl Format {
    pub(crate) const fn new(channels: Channels, encoding: Encoding) -> Self {
        Self { channels, encoding, is_wide_normalized: false, is_signed: false }
    }

    /// It is `None` for the formats of compressed data.
    pub(crate) fn of(internal: u32) -> Option<Self> {
        use Channels::*;
        let find = |table: &[(Channels, &[u32])]| {
            table.iter().find(|(_, names)| names.contains(&internal)).map(|&(found, _)| found)
        };
        #[rustfmt::skip]
        let bytes = find(&[
            (R, &[gl::RED, gl::R8, gl::COMPRESSED_RED]),
            (Rg, &[gl::RG, gl::RG8, gl::COMPRESSED_RG]),
            (Rgb, &[3, gl::RGB, gl::R3_G3_B2, gl::RGB4, gl::RGB5, gl::RGB565, gl::RGB8, gl::RGB10,
                gl::COMPRESSED_RGB]),
            (Rgba, &[4, gl::RGBA, gl::BGRA, gl::BGRA8_EXT, gl::RGBA2, gl::RGBA4, gl::RGB5_A1,
                gl::RGBA8, gl::RGB10_A2, gl::COMPRESSED_RGBA]),
            (Alpha, &[gl::ALPHA, gl::ALPHA4, gl::ALPHA8]),
            (Luminance, &[1, gl::LUMINANCE, gl::LUMINANCE4, gl::LUMINANCE8]),
            (LuminanceAlpha, &[2, gl::LUMINANCE_ALPHA, gl::LUMINANCE4_ALPHA4, gl::LUMINANCE8_ALPHA8]),
            (Intensity, &[gl::INTENSITY, gl::INTENSITY4, gl::INTENSITY8]),
            (Stencil, &[gl::STENCIL_INDEX, gl::STENCIL_INDEX1, gl::STENCIL_INDEX4, gl::STENCIL_INDEX8]),
        ]);
        let srgb =
            find(&[(Rgb, &[gl::SRGB, gl::SRGB8]), (Rgba, &[gl::SRGB_ALPHA, gl::SRGB8_ALPHA8])]);
        let float = find(&[
            (R, &[gl::R16F, gl::R32F]),
            (Rg, &[gl::RG16F, gl::RG32F]),
            (Rgb, &[gl::RGB16F, gl::RGB32F, gl::R11F_G11F_B10F, gl::RGB9_E5]),
            (Rgba, &[gl::RGBA16F, gl::RGBA32F]),
            (Alpha, &[gl::ALPHA16F_ARB, gl::ALPHA32F_ARB]),
            (Luminance, &[gl::LUMINANCE16F_ARB, gl::LUMINANCE32F_ARB]),
            (LuminanceAlpha, &[gl::LUMINANCE_ALPHA16F_ARB, gl::LUMINANCE_ALPHA32F_ARB]),
        ]);
        let wide = find(&[
            (R, &[gl::R16, gl::R8_SNORM, gl::R16_SNORM]),
            (Rg, &[gl::RG16, gl::RG8_SNORM, gl::RG16_SNORM]),
            (Rgb, &[gl::RGB12, gl::RGB16, gl::RGB8_SNORM, gl::RGB16_SNORM]),
            (Rgba, &[gl::RGBA12, gl::RGBA16, gl::RGBA8_SNORM, gl::RGBA16_SNORM]),
            (Alpha, &[gl::ALPHA16]),
            (Luminance, &[gl::LUMINANCE16]),
            (LuminanceAlpha, &[gl::LUMINANCE16_ALPHA16]),
        ]);
        let unsigned = find(&[
            (R, &[gl::R8UI, gl::R16UI, gl::R32UI]),
            (Rg, &[gl::RG8UI, gl::RG16UI, gl::RG32UI]),
            (Rgb, &[gl::RGB8UI, gl::RGB16UI, gl::RGB32UI]),
            (Rgba, &[gl::RGBA8UI, gl::RGBA16UI, gl::RGBA32UI, gl::RGB10_A2UI]),
        ]);
        let signed = find(&[
            (R, &[gl::R8I, gl::R16I, gl::R32I]),
            (Rg, &[gl::RG8I, gl::RG16I, gl::RG32I]),
            (Rgb, &[gl::RGB8I, gl::RGB16I, gl::RGB32I]),
            (Rgba, &[gl::RGBA8I, gl::RGBA16I, gl::RGBA32I]),
        ]);
        #[rustfmt::skip]
        let depth = find(&[
            (Depth, &[gl::DEPTH_COMPONENT, gl::DEPTH_COMPONENT16, gl::DEPTH_COMPONENT24,
                gl::DEPTH_COMPONENT32, gl::DEPTH_COMPONENT32F]),
            (DepthStencil, &[gl::DEPTH_STENCIL, gl::DEPTH24_STENCIL8, gl::DEPTH32F_STENCIL8]),
        ]);
        let kinds = [
            (bytes, Encoding::Bytes),
            (srgb, Encoding::Srgb),
            (float.or(wide), Encoding::Float),
            (unsigned.or(signed), Encoding::Integer),
            (depth, Encoding::Depth),
        ];
        let (channels, encoding) = kinds.into_iter().find_map(|(found, it)| Some((found?, it)))?;
        let (is_wide_normalized, is_signed) = (wide.is_some(), signed.is_some());
        Some(Self { channels, encoding, is_wide_normalized, is_signed })
    }

    /// Whether its texels are four bytes of colour, as those of a PNG are.
    pub(crate) fn is_picture(self) -> bool {
        matches!(self.encoding, Encoding::Bytes | Encoding::Srgb)
            && self.channels != Channels::Stencil
    }

    /// The bytes of one stored texel.
    pub(crate) fn bytes(self) -> usize {
        4 * self.encoding.stride() as usize
    }

    /// A colour, with the channels that this format lacks at their fixed values.
    pub(crate) fn held(self, color: [f64; 4]) -> [f64; 4] {
        self.channels.swizzle().map(|source| match source {
            Swizzle::Zero => 0.0,
            Swizzle::One => 1.0,
            channel => color[channel as usize],
        })
    }

    /// Adds the stored bytes of a colour. A depth or a stencil value is its first channel.
    pub(crate) fn store(self, color: [f64; 4], out: &mut Vec<u8>) {
        let held = self.held(color);
        match self.encoding {
            Encoding::Depth => Number::Float.write(color[0], false, out),
            _ if self.channels == Channels::Stencil => out.extend([color[0] as i64 as u8, 0, 0, 0]),
            Encoding::Bytes | Encoding::Srgb => {
                held.iter().for_each(|&value| Number::Unsigned(1).write(value, true, out));
            }
            Encoding::Float | Encoding::Integer => {
                let is_integer = self.encoding == Encoding::Integer;
                out.extend(held.into_iter().flat_map(|it| word(it, is_integer).to_le_bytes()));
            }
        }
    }

    /// The colour of one stored texel.
    pub(crate) fn load(self, texel: &[u8]) -> [f64; 4] {
        let wide = |number: Number| std::array::from_fn(|at| number.read(&texel[4 * at..][..4]));
        match self.encoding {
            Encoding::Depth => [Number::Float.read(texel), 0.0, 0.0, 1.0],
            _ if self.channels == Channels::Stencil => [texel[0].into(), 0.0, 0.0, 1.0],
            Encoding::Bytes | Encoding::Srgb => {
                std::array::from_fn(|channel| f64::from(texel[channel]) / 255.0)
            }
            Encoding::Float => wide(Number::Float),
            Encoding::Integer if self.is_signed => wide(Number::Signed(4)),
            Encoding::Integer => wide(Number::Unsigned(4)),
        }
    }
}
