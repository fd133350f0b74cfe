//! How recorded draws changed, as values. In every pair here, the old one comes first.

use std::sync::Arc;

use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::PixelRect;
use laige_core::texture::TexelRect;
use laige_engine::Blend;

use crate::kind::CauseKind;

#[derive(Clone, Debug)]
pub enum DrawChange {
    /// Some draws of one texture. The rest describes the one that changed the most pixels.
    Draws {
        count: usize,
        /// At least one, with the weightiest first.
        deltas: Vec<DrawDelta>,
        are_alike: bool,
        /// Its top left in its target, in subpixels: as it was, unless it is new.
        at: I64Vec2,
        id: Option<Arc<str>>,
    },
    /// Many draws moved together, most of them by this many subpixels.
    Scroll { by: I64Vec2, count: usize, others: usize, textures: Vec<Arc<str>> },
    /// The first notes that differ.
    Notes { tick: u32, notes: [Vec<Arc<str>>; 2] },
}

/// One way in which a draw changed. Places and sizes are in subpixels.
#[derive(Clone, Debug, PartialEq)]
pub enum DrawDelta {
    Added,
    Removed,
    /// It shows a texture of this other name.
    Replaced(Arc<str>),
    Src([TexelRect; 2]),
    Moved(I64Vec2),
    /// Its top and left edges.
    Edges([[I64Vec2; 2]; 2]),
    Tint([Color; 2]),
    Blend([Blend; 2]),
    Flip([Flip; 2]),
    Premultiplied(bool),
    Clip([PixelRect; 2]),
    /// Its texture is a target that is cleared to another colour.
    Cleared([Color; 2]),
    Art {
        /// How many texels differ, and the box around them, if the old ones are at hand.
        repaint: Option<(u64, [u32; 4])>,
        /// Whether the program draws nothing but this texture, which it composes itself.
        is_whole_picture: bool,
    },
    /// It has changed places in the order with a draw of this texture.
    Passed {
        other: Arc<str>,
        is_in_front: bool,
    },
}

impl DrawChange {
    pub fn kind(&self) -> CauseKind {
        match self {
            Self::Draws { deltas, .. } => deltas[0].kind(),
            Self::Scroll { .. } => CauseKind::Camera,
            Self::Notes { .. } => CauseKind::Other,
        }
    }
}

impl DrawDelta {
    pub(super) fn kind(&self) -> CauseKind {
        match self {
            Self::Added => CauseKind::Added,
            Self::Removed => CauseKind::Removed,
            Self::Replaced(_) | Self::Src(_) => CauseKind::Frame,
            Self::Moved(_) => CauseKind::Moved,
            Self::Art { .. } => CauseKind::Art,
            Self::Passed { .. } => CauseKind::Reordered,
            Self::Edges(_)
            | Self::Tint(_)
            | Self::Blend(_)
            | Self::Flip(_)
            | Self::Premultiplied(_)
            | Self::Clip(_)
            | Self::Cleared(_) => CauseKind::Restyled,
        }
    }
}
