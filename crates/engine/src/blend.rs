//! Blend modes, by name and by the number that timelines hash.

use std::fmt;

/// How a quad's colour meets what lies below it. It prints as its name in a scene or a dump.
///
/// From `Plus` to `Exclusion` they are the modes of Tiled's layers, which only a map has. The rest
/// round as software blitters do, and only a recording has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Blend {
    /// Source over destination.
    #[default]
    Alpha = 0,
    /// The sum, held at 255.
    Additive = 1,
    /// The product of the two colours. Only a recording has it.
    Modulate = 2,
    /// The source's bytes in place of the destination's. Only a recording has it.
    Replace = 3,
    /// The sum, held at 255, and only then faded by the tint's alpha. This is Tiled's `add`.
    Plus = 4,
    /// The W3C's `multiply`.
    Multiply = 5,
    /// The W3C's `screen`.
    Screen = 6,
    /// The W3C's `overlay`.
    Overlay = 7,
    /// The W3C's `darken`.
    Darken = 8,
    /// The W3C's `lighten`.
    Lighten = 9,
    /// The W3C's `color-dodge`.
    ColorDodge = 10,
    /// The W3C's `color-burn`.
    ColorBurn = 11,
    /// The W3C's `hard-light`.
    HardLight = 12,
    /// The W3C's `soft-light`.
    SoftLight = 13,
    /// The W3C's `difference`.
    Difference = 14,
    /// The W3C's `exclusion`.
    Exclusion = 15,
    /// pygame's blend of a translucent texel.
    BlitPygame = 16,
    /// SDL2's, with MMX.
    BlitMmx = 17,
    /// SDL2's for a surface's own alpha.
    BlitShift = 18,
    /// SDL3's.
    BlitFloor = 19,
    /// SDL2's between unlike formats.
    BlitTruncate = 20,
    /// SDL's for a tinted or scaled blit.
    BlitSplit = 21,
    /// pygame's `BLEND_ADD`.
    BlitAdd = 22,
    /// pygame's `BLEND_SUB`.
    BlitSubtract = 23,
    /// pygame's `BLEND_MULT`.
    BlitMultiply = 24,
}

impl Blend {
    /// The modes that only a layer of a Tiled map has.
    pub const LAYER_MODES: [Self; 12] = [
        Self::Plus,
        Self::Multiply,
        Self::Screen,
        Self::Overlay,
        Self::Darken,
        Self::Lighten,
        Self::ColorDodge,
        Self::ColorBurn,
        Self::HardLight,
        Self::SoftLight,
        Self::Difference,
        Self::Exclusion,
    ];

    /// The blends of software blitters.
    pub const BLITS: [Self; 9] = [
        Self::BlitPygame,
        Self::BlitMmx,
        Self::BlitShift,
        Self::BlitFloor,
        Self::BlitTruncate,
        Self::BlitSplit,
        Self::BlitAdd,
        Self::BlitSubtract,
        Self::BlitMultiply,
    ];

    /// Its name in a scene, a map or a dump.
    pub fn name(self) -> &'static str {
        match self {
            Self::Alpha => "alpha",
            Self::Additive => "additive",
            Self::Modulate => "modulate",
            Self::Replace => "replace",
            Self::Plus => "plus",
            Self::Multiply => "multiply",
            Self::Screen => "screen",
            Self::Overlay => "overlay",
            Self::Darken => "darken",
            Self::Lighten => "lighten",
            Self::ColorDodge => "color-dodge",
            Self::ColorBurn => "color-burn",
            Self::HardLight => "hard-light",
            Self::SoftLight => "soft-light",
            Self::Difference => "difference",
            Self::Exclusion => "exclusion",
            Self::BlitPygame => "blit-pygame",
            Self::BlitMmx => "blit-mmx",
            Self::BlitShift => "blit-shift",
            Self::BlitFloor => "blit-floor",
            Self::BlitTruncate => "blit-truncate",
            Self::BlitSplit => "blit-split",
            Self::BlitAdd => "blit-add",
            Self::BlitSubtract => "blit-subtract",
            Self::BlitMultiply => "blit-multiply",
        }
    }

    /// Whether it is one of [`Self::LAYER_MODES`].
    pub fn is_layer_mode(self) -> bool {
        (Self::Plus..=Self::Exclusion).contains(&self)
    }

    /// Whether an opaque texel hides what lies below it, and a clear one does not.
    pub fn is_over(self) -> bool {
        self == Self::Alpha || (Self::BlitPygame..=Self::BlitSplit).contains(&self)
    }

    /// Whether it is one of [`Self::BLITS`].
    pub fn is_blit(self) -> bool {
        self >= Self::BlitPygame
    }
}

impl fmt::Display for Blend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
