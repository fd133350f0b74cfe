//! The lines of a recording, as values.

use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::{Corners, PIXEL, sub};
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_frame::surface::{Content, Surface};
use laige_raster::{Binding, Call};

/// The largest coordinate that is kept exactly, in pixels. Adding a few such values cannot
/// overflow.
pub(crate) const FAR: f64 = (1_u64 << 50) as f64;

/// The blends that a quad may have, besides those of software blitters.
pub(crate) const BLENDS: [Blend; 4] =
    [Blend::Alpha, Blend::Additive, Blend::Modulate, Blend::Replace];

/// The first line.
#[derive(Clone, Debug)]
pub struct Header {
    /// It is at least the [version](Line::version) of each line.
    pub version: u32,
    pub size: [u32; 2],
    pub tick_rate: Option<f64>,
    pub captures: Option<Vec<u32>>,
}

/// Any later line.
#[derive(Clone, Debug)]
pub enum Line {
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
    Mesh(Box<MeshLine>),
    /// Names a part of an atlas.
    Region {
        key: Key,
        rect: TexelRect,
        name: Arc<str>,
    },
    /// A setting that is guarded, though it changes none of our pixels.
    Fact {
        name: Arc<str>,
        value: Arc<str>,
    },
    Layer(Option<Arc<str>>),
    Note(Arc<str>),
    Screen([u32; 2]),
    Present,
    Unsupported(Unsupported),
}

/// A draw or a setting that the format cannot express.
#[derive(Clone, Debug)]
pub struct Unsupported {
    /// What kind of thing it is, in words.
    pub what: Arc<str>,
    /// Any text that changes whenever its arguments do, such as a hash of its vertices.
    pub inputs: Option<Arc<str>>,
    /// The texture that it reads.
    pub source: Option<Key>,
}

/// What a file calls a texture. It never reaches a hash or a message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Number(i128),
    Text(Box<str>),
}

#[derive(Clone, Debug)]
pub enum Texels {
    /// Every byte is 0.
    Blank([u32; 2]),
    /// A path from the recording's folder. The player reads it, and hands the line on as `Given`.
    Image(String),
    /// Bytes or a path, or in a golden only the hash of bytes.
    Given(Arc<Surface>),
}

/// A `draw`, or with no texture a `fill`.
#[derive(Clone, Debug)]
pub struct QuadLine {
    pub texture: Option<Key>,
    pub src: Option<TexelRect>,
    pub corners: Corners,
    pub flip: Flip,
    pub tint: Color,
    pub blend: Blend,
    pub is_premultiplied: bool,
    pub id: Option<Arc<str>>,
}

/// A `mesh`, with all that it takes over from earlier lines.
#[derive(Clone, Debug)]
pub struct MeshLine {
    pub call: Call,
    /// One for each of the program's samplers.
    pub textures: Vec<Binding<Key>>,
    /// The textures that it is tested against.
    pub depth: Option<Key>,
    pub stencil: Option<Key>,
    pub id: Option<Arc<str>>,
}

impl Line {
    pub fn is_draw(&self) -> bool {
        matches!(self, Self::Quad(_) | Self::Mesh(_))
    }

    /// The first version of the format that has it.
    #[inline]
    pub fn version(&self) -> u32 {
        match self {
            Self::Texture { texels: Texels::Given(surface), .. }
                if matches!(surface.content, Content::Path(_)) =>
            {
                3
            }
            Self::Mesh(_) | Self::Region { .. } | Self::Fact { .. } => 2,
            Self::Quad(quad) if quad.blend.is_blit() => 2,
            _ => 1,
        }
    }
}

/// A place's `o`, `a` and `b` in subpixels.
#[inline]
pub fn snapped([origin, a, b]: [DVec2; 3]) -> Corners {
    // Most places are whole subpixels already, and rounding is a slow call on plain x86-64.
    let exact = [origin, a, b].map(|vector| vector * PIXEL as f64);
    let whole = exact.map(|vector| vector.as_ivec2());
    if whole.map(|vector| vector.as_dvec2()) == exact {
        let [origin, a, b] = whole.map(I64Vec2::from);
        return Corners { origin, a, b };
    }
    // A game may draw garbage very far off the screen. Shrinking a whole axis keeps it there, and a
    // quad that reaches the screen from so far is still past the limit on edges.
    let scale = FAR / origin.abs().max(a.abs()).max(b.abs()).max(DVec2::splat(FAR));
    let [origin, a, b] = [origin, a, b].map(|vector| sub(vector * scale));
    Corners { origin, a, b }
}
