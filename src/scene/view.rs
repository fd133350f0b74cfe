//! The view, and the way from the world to the screen.
//!
//! The screen is measured in *subpixels*, 256 to a pixel. The axes are snapped to them once a frame,
//! which puts all cells on one integer lattice: no seam opens at any zoom.

use glam::{DVec2, I64Vec2};

use crate::color::Color;
use crate::engine::key::DepthAxis;
use crate::engine::{Fixed, WorldPos};

/// Subpixels in a pixel.
pub(crate) const PIXEL: i64 = 256;

/// Pixels to subpixels, half to even.
pub(crate) fn sub(pixels: DVec2) -> I64Vec2 {
    (pixels * PIXEL as f64).map(f64::round_ties_even).as_i64vec2()
}

/// The format's R: halves round up.
pub(crate) fn round(value: f64) -> i64 {
    (value + 0.5).floor() as i64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Projection {
    Isometric,
    Orthogonal,
}

impl Projection {
    /// The way into the picture, for a quad that stands `below` its position.
    pub(crate) fn depth_axis(self, below: Fixed) -> DepthAxis {
        match self {
            Self::Isometric => DepthAxis::Diagonal,
            Self::Orthogonal => DepthAxis::Down(below),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawOrder {
    Depth,
    Groups,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) size: [u32; 2],
    pub(crate) background: Color,
    pub(crate) projection: Projection,
    /// Pixels across a cell at zoom 1.
    pub(crate) tile: DVec2,
    pub(crate) draw_order: DrawOrder,
}

impl View {
    /// The screen's image of the world's x axis and y axis at `zoom`/256.
    pub(crate) fn axes(&self, zoom: i64) -> [I64Vec2; 2] {
        let cell = self.tile * zoom as f64;
        match self.projection {
            Projection::Isometric => {
                let (x, y) = (round(cell.x / 2.0), round(cell.y / 2.0));
                [I64Vec2::new(x, y), I64Vec2::new(-x, y)]
            }
            Projection::Orthogonal => [I64Vec2::X * round(cell.x), I64Vec2::Y * round(cell.y)],
        }
    }
}

/// A view with its camera, for one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub(crate) camera: WorldPos,
    /// 256 is zoom 1.
    pub(crate) zoom: i64,
    /// The view's size, in subpixels.
    pub(crate) extent: I64Vec2,
    center: I64Vec2,
    axes: [I64Vec2; 2],
}

impl Lens {
    pub(crate) fn new(view: &View, camera: WorldPos, zoom: i64) -> Self {
        let size = I64Vec2::from(view.size.map(i64::from));
        Self { camera, zoom, extent: size * PIXEL, center: size / 2 * PIXEL, axes: view.axes(zoom) }
    }

    /// Where a Q16.16 point at a height lands, in subpixels.
    #[inline]
    pub(crate) fn screen(&self, point: I64Vec2, height: i32) -> I64Vec2 {
        let (from_camera, [ex, ey]) = (point - self.camera.wide(), self.axes);
        let along = |axis: I64Vec2, distance: i64| (axis * distance + (1 << 15)) >> 16_i64;
        let up = I64Vec2::new(0, ey.y * i64::from(height));
        self.center + along(ex, from_camera.x) + along(ey, from_camera.y) - up
    }
}
