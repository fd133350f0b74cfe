//! A quad's shape about its position, and where that puts its corners on the screen.

use glam::{DVec2, I64Vec2};
use laige_core::geometry::{Corners, PIXEL, Rotation};
use laige_engine::WorldPos;

use super::view::{Space, Viewport};

/// A quad's extent about its position, before rotation and zoom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// On the ground. Half sizes are Q16.16 cells.
    Flat { half: I64Vec2 },
    /// Facing the screen. The size and the top left corner are subpixels at zoom 1.
    Upright { size: I64Vec2, corner: I64Vec2 },
}

/// The top left, top right and bottom left corners of a turned [`Shape`], from its position.
#[derive(Clone, Copy, Debug)]
pub enum Outline {
    /// Q16.16 cells.
    Ground([I64Vec2; 3]),
    /// Subpixels.
    Screen([I64Vec2; 3]),
    /// Subpixels, from a position in screen space.
    Pinned([I64Vec2; 3]),
}

impl Outline {
    pub fn new(shape: Shape, turn: Rotation, zoom: i64) -> Self {
        match shape {
            Shape::Flat { half } => {
                let u = turn.apply(DVec2::new(half.x as f64, 0.0));
                let v = turn.apply(DVec2::new(0.0, half.y as f64));
                Self::Ground([-u - v, u - v, v - u])
            }
            Shape::Upright { size, corner } => {
                let zoom = zoom as f64 / PIXEL as f64;
                let corners = [corner, corner + size.with_y(0), corner + size.with_x(0)];
                Self::Screen(corners.map(|corner| turn.apply(corner.as_dvec2() * zoom)))
            }
        }
    }

    /// The same in either space. Screen space has only upright shapes, and no zoom.
    #[inline]
    pub fn in_space(space: Space, shape: Shape, turn: Rotation, zoom: i64) -> Self {
        let zoom = if space == Space::Screen { PIXEL } else { zoom };
        match Self::new(shape, turn, zoom) {
            Self::Screen(corners) if space == Space::Screen => Self::Pinned(corners),
            outline => outline,
        }
    }

    pub fn space(&self) -> Space {
        if let Self::Pinned(_) = self { Space::Screen } else { Space::World }
    }

    #[inline(always)]
    pub fn place(&self, viewport: &Viewport, position: WorldPos, height: i32) -> Corners {
        let position = position.wide();
        let [origin, right, down] = match *self {
            Self::Ground([origin, right, down]) => [
                viewport.screen(position + origin, height),
                viewport.screen(position + right, height),
                viewport.screen(position + down, height),
            ],
            Self::Screen([origin, right, down]) => {
                let foot = viewport.screen(position, height);
                [foot + origin, foot + right, foot + down]
            }
            Self::Pinned([origin, right, down]) => {
                let foot = viewport.pinned(position);
                [foot + origin, foot + right, foot + down]
            }
        };
        Corners { origin, a: right - origin, b: down - origin }
    }
}
