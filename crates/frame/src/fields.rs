//! The fields of a scene that its quads do not give away.
//!
//! A quad that has moved does not tell that it has another parent, nor a frame's texels that they
//! come from another file. With both sides' fields at hand, a difference is told in the scene's own
//! words.

use std::sync::Arc;

use super::id::QuadId;

#[derive(Clone, Debug)]
pub struct Field {
    pub owner: FieldOwner,
    pub name: FieldName,
    /// Spelt in one way, so that equal values are equal text.
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FieldOwner {
    Camera,
    Layer(Arc<str>),
    Sprite(QuadId),
    Sheet(Arc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldName {
    Space,
    Repeat,
    Parent,
    ScatterPhase,
    Color,
    Size,
    /// The entry of a sheet's `images` for this frame.
    Image(u64),
    Bounds,
    /// What a path's key at this tick sets.
    Key(Keyed, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyed {
    Tint,
    Scale,
    Offset,
    Height,
    Follow,
}
