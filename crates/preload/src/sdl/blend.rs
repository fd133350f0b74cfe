//! SDL's blend modes in the terms of a recording.

use crate::protocol::{Blend, Paint};

pub(crate) const NONE: u32 = 0;
pub(crate) const BLEND: u32 = 1;
pub(crate) const ADD: u32 = 2;
pub(crate) const MOD: u32 = 4;
pub(crate) const MUL: u32 = 8;
const BLEND_PREMULTIPLIED: u32 = 0x10;
const ADD_PREMULTIPLIED: u32 = 0x20;
/// The same two, as SDL2's games compose them with `SDL_ComposeCustomBlendMode`.
const COMPOSED_BLEND_PREMULTIPLIED: u32 = 0x0621_0621;
const COMPOSED_ADD_PREMULTIPLIED: u32 = 0x0211_0221;

/// A mode as `SDL_ComposeCustomBlendMode` gives it, unless it does not blend.
pub(crate) fn composed(mode: u32) -> Option<u32> {
    Some(match mode {
        NONE => return None,
        BLEND => 0x0621_0651,
        ADD => 0x0211_0251,
        MOD => 0x0211_0311,
        MUL => 0x0211_0671,
        BLEND_PREMULTIPLIED => COMPOSED_BLEND_PREMULTIPLIED,
        ADD_PREMULTIPLIED => COMPOSED_ADD_PREMULTIPLIED,
        custom => custom,
    })
}

/// The paint for SDL's `mode`, if a quad can have it.
pub(crate) fn paint(
    mode: u32,
    mut tint: [u8; 4],
    is_opaque: impl FnOnce() -> bool,
) -> Option<Paint> {
    let (blend, premultiplied) = match mode {
        NONE => (Blend::Replace, false),
        BLEND => (Blend::Alpha, false),
        ADD => (Blend::Additive, false),
        MOD => (Blend::Modulate, false),
        MUL if tint[3] == 255 && is_opaque() => (Blend::Modulate, false),
        BLEND_PREMULTIPLIED | COMPOSED_BLEND_PREMULTIPLIED => (Blend::Alpha, true),
        ADD_PREMULTIPLIED | COMPOSED_ADD_PREMULTIPLIED => (Blend::Additive, true),
        _ => return None,
    };
    if premultiplied && blend == Blend::Additive {
        tint[3] = 255;
    } else if premultiplied {
        // SDL takes this tint as premultiplied already, and a recording's tint never is.
        let [colors @ .., alpha] = &mut tint;
        if colors.iter().any(|color| color > alpha) {
            return None;
        }
        let alpha = u32::from(*alpha).max(1);
        *colors = colors.map(|color| ((u32::from(color) * 255 + alpha / 2) / alpha) as u8);
    }
    Some(Paint { tint, blend, premultiplied })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_premultiplied_tint_is_divided_by_its_alpha() {
        let found = paint(BLEND_PREMULTIPLIED, [128, 64, 0, 128], || false).unwrap();
        assert_eq!((found.tint, found.premultiplied), ([255, 128, 0, 128], true));
        assert!(paint(BLEND_PREMULTIPLIED, [255, 0, 0, 128], || false).is_none());
    }

    #[test]
    fn multiplying_is_modulating_only_when_opaque() {
        assert_eq!(paint(MUL, [255; 4], || true).unwrap().blend, Blend::Modulate);
        assert!(paint(MUL, [255; 4], || false).is_none());
    }
}
