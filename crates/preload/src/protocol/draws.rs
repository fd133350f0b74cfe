//! What a game draws. Each command becomes the line of the same name in a recording.

use serde::{Deserialize, Serialize};

use super::blend::Blend;

/// A texture's key.
pub type Key = u64;

/// One finished tick.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Tick {
    /// What was drawn, in order.
    pub commands: Vec<Command>,
    /// When it ended, in nanoseconds on the game's clock.
    pub time: u64,
    /// Whether it did little but show pixels that the game had just uploaded.
    pub is_upload: bool,
}

/// One step of drawing. A rectangle is `[x, y, width, height]`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "docs/recording-format.md defines each line and its fields")]
pub enum Command {
    /// With no `rgba`, every byte is 0.
    Texture {
        key: Key,
        name: Option<String>,
        size: [u32; 2],
        #[serde(with = "serde_bytes")]
        rgba: Vec<u8>,
    },
    Update {
        key: Key,
        rect: [u32; 4],
        #[serde(with = "serde_bytes")]
        rgba: Vec<u8>,
    },
    Free(Key),
    Target(Option<Key>),
    Clip(Option<[i32; 4]>),
    /// The first one gives the size in the recording's header.
    Screen([u32; 2]),
    Clear([u8; 4]),
    Quad(Quad),
    Mesh(Mesh),
    Note(String),
    /// `inputs` are the numbers that the call was given, and `source` is the texture that it reads.
    Unsupported {
        what: String,
        inputs: Vec<f32>,
        source: Option<Key>,
    },
}

/// A `draw`, or with no texture a `fill`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Quad {
    /// The texture, and the rectangle of it that is shown.
    pub source: Option<(Key, [u32; 4])>,
    /// The top left corner, the top edge and the left edge.
    pub place: [[f32; 2]; 3],
    /// Whether it is mirrored in x, and in y.
    pub flip: [bool; 2],
    /// How it is coloured.
    pub paint: Paint,
}

/// Triangles as SDL's renderer draws them: a texture times a colour at each corner.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// The texture, if there is one.
    pub source: Option<Key>,
    /// Three for each triangle.
    pub vertices: Vec<Vertex>,
    /// The size of the target.
    pub size: [u32; 2],
    /// Whether the texture is filtered.
    pub is_linear: bool,
    /// Whether it repeats across, and down. If not, its edge goes on.
    pub repeats: [bool; 2],
    /// The result of `SDL_ComposeCustomBlendMode`. With none, the colour replaces what lies below.
    pub blend: Option<u32>,
    /// Whether the target's alpha is written.
    pub writes_alpha: bool,
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    /// In the target's pixels.
    pub position: [f32; 2],
    /// RGBA, where 1 is full.
    pub color: [f32; 4],
    /// In fractions of the texture's size.
    pub uv: [f32; 2],
}

/// How a quad is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paint {
    /// RGBA, not premultiplied.
    pub tint: [u8; 4],
    /// How it meets what lies below.
    pub blend: Blend,
    /// Whether the texture's colours are multiplied by their alpha already.
    pub premultiplied: bool,
}

impl Paint {
    /// The source's bytes, in place of those below.
    pub const COPY: Self = Self { tint: [255; 4], blend: Blend::Replace, premultiplied: false };
}
