//! The lines of a recording, as values.

use std::sync::Arc;

use glam::{DVec2, I64Vec2};

use crate::base::color::Color;
use crate::base::flip::Flip;
use crate::base::geometry::{Corners, sub};
use crate::base::texture::TexelRect;
use crate::engine::Blend;
use crate::frame::surface::Surface;

/// Pixels beyond which a place is not worked with exactly. It leaves room to add a few.
pub(super) const FAR: f64 = (1_u64 << 50) as f64;

/// The first line.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) size: [u32; 2],
    pub(crate) tick_rate: Option<f64>,
    pub(crate) captures: Option<Vec<u32>>,
}

/// Any later line.
#[derive(Clone, Debug)]
pub(crate) enum Line {
    Texture {
        key: Key,
        name: Option<Arc<str>>,
        texels: Texels,
    },
    Update {
        key: Key,
        rect: TexelRect,
        texels: Texels,
    },
    Free(Key),
    Target(Option<Key>),
    /// The least corner and the size.
    Clip(Option<[I64Vec2; 2]>),
    Clear(Color),
    Quad(QuadLine),
    Layer(Option<Arc<str>>),
    Note(Arc<str>),
    Screen([u32; 2]),
    Present,
    Unsupported(Arc<str>),
}

/// What a file calls a texture. It never reaches a hash or a message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Number(i128),
    Text(Box<str>),
}

#[derive(Clone, Debug)]
pub(crate) enum Texels {
    /// Every byte is 0.
    Blank([u32; 2]),
    /// A path from the recording's folder. The player reads it, and hands the line on as `Given`.
    Image(String),
    /// Bytes, or in a golden only their hash.
    Given(Arc<Surface>),
}

/// A `draw`, or with no texture a `fill`.
#[derive(Clone, Debug)]
pub(crate) struct QuadLine {
    pub(crate) texture: Option<Key>,
    pub(crate) src: Option<TexelRect>,
    pub(crate) corners: Corners,
    pub(crate) flip: Flip,
    pub(crate) tint: Color,
    pub(crate) blend: Blend,
    pub(crate) is_premultiplied: bool,
    pub(crate) id: Option<Arc<str>>,
}

/// A place's `o`, `a` and `b` in subpixels.
pub(crate) fn snapped([origin, a, b]: [DVec2; 3]) -> Corners {
    // A game may draw garbage very far off the screen. Shrinking a whole axis keeps it there, and a
    // quad that reaches the screen from so far is still past the limit on edges.
    let scale = FAR / origin.abs().max(a.abs()).max(b.abs()).max(DVec2::splat(FAR));
    let [origin, a, b] = [origin, a, b].map(|vector| sub(vector * scale));
    Corners { origin, a, b }
}
