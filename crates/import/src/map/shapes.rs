//! An editor's marks, such as walls, doors and spawn points, drawn as outlines.
//!
//! An outline is a list of lines, and each line is one thin quad. Lines run through pixel centres,
//! so a box on whole pixels has sharp edges. All trigonometry is `libm`'s, which gives the same
//! bits on every machine.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::DVec2;
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::{Rotation, sub};
use laige_core::limits::PIECES;
use laige_core::text::thousands;
use laige_frame::shape::Shape;
use laige_model::appearance::{Appearance, Art, Placement};
use laige_model::sheet::SheetFrames;
use laige_model::sprite::Sprite;

use super::transform::MapTransform;
use crate::builder::Builder;
use crate::unique_names::UniqueNames;

/// Every outline has this colour. An editor's own could match the art under it, and hide a move.
const MAGENTA: Color = Color([255, 0, 255, 255]);
const SHEET: &str = "(shapes)";

/// A line from one point to another, in pixels from its object's position.
pub(crate) type Line = [DVec2; 2];

/// The shape of a mark.
#[derive(Clone, Debug, Default)]
pub(crate) enum MarkShape {
    #[default]
    Rectangle,
    Ellipse,
    /// A rectangle whose shorter sides are half circles.
    Capsule,
    Point,
    Polygon(Arc<[DVec2]>),
    Polyline(Arc<[DVec2]>),
}

impl MarkShape {
    /// Its outline. A rectangle, an ellipse or a capsule has one corner of its box at 0,0, and the
    /// opposite one at `size`. `project` takes each point to the screen.
    pub(crate) fn lines(&self, size: DVec2, project: impl Fn(DVec2) -> DVec2) -> Vec<Line> {
        // The outline of a box lies just within it, so that a wall at the map's edge is seen whole.
        let inset = (size.abs() / 2.0).min(DVec2::splat(0.5));
        let (near, far) = (size.min(DVec2::ZERO) + inset, size.max(DVec2::ZERO) - inset);
        let half = (far - near) / 2.0;
        let boxed = |radii| rounded_box(near, far, radii).into_iter().map(&project).collect();
        let on_pixel_centers =
            |points: &[DVec2]| points.iter().map(|&p| project(p) + 0.5).collect();
        let (mut points, is_closed): (Vec<DVec2>, _) = match self {
            Self::Polygon(points) => (on_pixel_centers(points), points.len() > 2),
            Self::Polyline(points) => (on_pixel_centers(points), false),
            _ if size == DVec2::ZERO => return cross(DVec2::splat(0.5)),
            Self::Point => return cross(DVec2::splat(0.5)),
            Self::Rectangle => (boxed(DVec2::ZERO), true),
            Self::Ellipse => (boxed(half), true),
            Self::Capsule => (boxed(DVec2::splat(half.min_element())), true),
        };
        if is_closed {
            points.push(points[0]);
        }
        points.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-6));
        match points[..] {
            [] => cross(DVec2::splat(0.5)),
            [only] => cross(only),
            _ => points.windows(2).map(|pair| [pair[0], pair[1]]).collect(),
        }
    }
}

/// What marks a point, or a shape that has no size.
fn cross(center: DVec2) -> Vec<Line> {
    const REACH: f64 = 3.0;
    [DVec2::X, DVec2::Y].map(|axis| [center - REACH * axis, center + REACH * axis]).into()
}

/// The points around a box whose corners are quarters of an ellipse, clockwise from the top left.
fn rounded_box(near: DVec2, far: DVec2, radii: DVec2) -> Vec<DVec2> {
    const LINES_A_CORNER: u32 = 8;
    let (near, far) = (near + radii, far - radii);
    let centers = [near, near.with_x(far.x), far, near.with_y(far.y)];
    let mut points = Vec::new();
    for (center, quarter) in centers.into_iter().zip(2_u32..) {
        for step in 0..=LINES_A_CORNER {
            let quarters = f64::from(quarter) + f64::from(step) / f64::from(LINES_A_CORNER);
            points.push(center + radii * rotated(DVec2::X, 90.0 * quarters));
        }
    }
    points
}

/// A point, rotated clockwise about 0,0.
pub(crate) fn rotated(point: DVec2, degrees: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(degrees * (PI / 180.0));
    DVec2::new(point.x * cos - point.y * sin, point.x * sin + point.y * cos)
}

/// Makes the sprites of a map's outlines.
#[derive(Default)]
pub(crate) struct Pen {
    /// A sheet of one white texel, once there has been a line to draw.
    sheet: Option<u32>,
    /// The quads so far.
    pieces: u64,
}

impl Pen {
    /// The sprites of an object that stands on `pixel`. They are all called `name`, until
    /// [`number_pieces`] has been through them.
    pub(crate) fn draw(
        &mut self,
        name: &str,
        lines: &[Line],
        pixel: DVec2,
        transform: &MapTransform,
        builder: &mut Builder,
        sheet_names: &mut UniqueNames,
    ) -> Result<Vec<Sprite>, String> {
        // A longer line is cut, to keep well within the limit on a slanted quad's edge.
        const MAX_LENGTH: f64 = 4_096.0;
        let art = Art::Still { sheet: self.sheet(builder, sheet_names)?, frame: 0 };
        let appearance = Appearance { art, flip: Flip::default(), tint: MAGENTA };
        let mut sprites = Vec::new();
        for line in lines {
            let [start, end] = line.map(|point| transform.in_view_pixels(point));
            let count = (start.distance(end) / MAX_LENGTH).ceil().max(1.0);
            self.pieces = self.pieces.saturating_add(count as u64);
            if self.pieces > PIECES {
                let limit = thousands(PIECES);
                return Err(format!("the map's outlines are past the limit of {limit} lines"));
            }
            let step = (end - start) / count;
            for piece in 0..count as u32 {
                let (placement, rotation) = stroke(start + step * f64::from(piece), step);
                sprites.push(transform.sprite(
                    name.into(),
                    appearance,
                    pixel,
                    placement,
                    rotation,
                )?);
            }
        }
        Ok(sprites)
    }

    fn sheet(&mut self, builder: &mut Builder, names: &mut UniqueNames) -> Result<u32, String> {
        if let Some(sheet) = self.sheet {
            return Ok(sheet);
        }
        let white = builder.images.add_white(&builder.scene.path)?;
        let (name, frames) = (names.claim(SHEET, 2), SheetFrames::List(vec![Some(white.whole())]));
        Ok(*self.sheet.insert(builder.add_sheet(&name, &name, frames, true)))
    }
}

/// The quad of a line that goes by `along` from `start`. It is one pixel wide, and reaches half a
/// pixel past each end, which fills the corners.
fn stroke(start: DVec2, along: DVec2) -> (Placement, Rotation) {
    // A line along an axis needs no rotation.
    let (corner, size, degrees) = if along.abs().min_element() < 1e-6 {
        (start.min(start + along), along.abs(), 0.0)
    } else {
        let degrees = libm::atan2(along.y, along.x) * (180.0 / PI);
        (rotated(start, -degrees), DVec2::X * along.length(), degrees)
    };
    let shape = Shape::Upright { size: sub(size + 1.0), corner: sub(corner - 0.5) };
    (Placement::Fixed(shape), Rotation::new(degrees))
}

/// Calls the further pieces of one object `NAME#2`, `NAME#3` and so on.
pub(crate) fn number_pieces(pieces: &mut [Sprite], names: &mut UniqueNames) {
    for (piece, number) in pieces.iter_mut().zip(1_u32..).skip(1) {
        piece.name = names.claim(&format!("{}#{number}", piece.name), number);
    }
}
