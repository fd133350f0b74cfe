//! What a quad shows, and how its frame is placed.

use glam::{DVec2, Vec2Swizzles};

use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::sub;
use laige_engine::animation::Animation;
use laige_engine::fixed::world;
use laige_frame::shape::Shape;

/// An animation whose frames are those of one sheet.
#[derive(Debug)]
pub struct SheetAnimation {
    pub sheet: u32,
    /// The tile that plays it, in an editor's tileset.
    pub tile: Option<u64>,
    pub animation: Animation,
}

/// A still frame or an animation, by its indices in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Art {
    Still {
        sheet: u32,
        frame: u64,
    },
    /// It shows the animation's frame for max(0, clock + phase).
    Animated {
        animation: u32,
        phase: i32,
    },
}

impl Art {
    pub fn animation(self) -> Option<u32> {
        match self {
            Self::Still { .. } => None,
            Self::Animated { animation, .. } => Some(animation),
        }
    }

    /// The sheet and the frame that show at this clock.
    pub fn shown(self, animations: &[SheetAnimation], clock: u32) -> (u32, u64) {
        match self {
            Self::Still { sheet, frame } => (sheet, frame),
            Self::Animated { animation, phase } => {
                let SheetAnimation { sheet, animation, .. } = &animations[animation as usize];
                (*sheet, animation.frame_at(clock.saturating_add_signed(phase).into()))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Appearance {
    pub art: Art,
    pub flip: Flip,
    pub tint: Color,
}

/// The point of an upright frame that stands on the quad's position.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// Fractions of the frame, by default its bottom centre. It goes where a flip takes it.
    Sprite(Option<DVec2>),
    /// Fractions of the frame as it is drawn.
    Image(DVec2),
    /// The frame's bottom centre lies on that of a cell, of this size in pixels.
    Tile(DVec2),
}

/// The rule that gives a frame its [`Shape`].
#[derive(Clone, Copy, Debug)]
pub enum Placement {
    /// The same shape whatever the frame's size.
    Fixed(Shape),
    /// The frame's own size times `scale`, moved by `offset` pixels.
    Upright { scale: DVec2, anchor: Anchor, offset: DVec2 },
}

impl Placement {
    /// Lying on the ground, `size` cells large.
    pub fn flat(size: DVec2) -> Self {
        Self::Fixed(Shape::Flat { half: world(size / 2.0) })
    }

    pub fn shape(&self, frame: [u32; 2], flip: Flip) -> Shape {
        let (scale, anchor, offset) = match *self {
            Self::Fixed(shape) => return shape,
            Self::Upright { scale, anchor, offset } => (scale, anchor, offset),
        };
        let stored = DVec2::from(frame.map(f64::from));
        let drawn = DVec2::from(flip.size(stored.into()));
        let pivot = match anchor {
            Anchor::Sprite(fractions) => {
                let pivot = fractions.map_or(stored.with_x((frame[0] / 2).into()), |f| f * stored);
                let pivot = if flip.transpose { pivot.yx() } else { pivot };
                DVec2::select([flip.x, flip.y].into(), drawn - pivot, pivot)
            }
            Anchor::Image(fractions) => fractions * drawn,
            Anchor::Tile(cell) => DVec2::new(
                cell.x / 2.0 - ((cell.x - drawn.x) / 2.0).floor(),
                drawn.y - cell.y / 2.0,
            ),
        };
        Shape::Upright { size: sub(drawn * scale), corner: sub(offset - pivot * scale) }
    }
}
