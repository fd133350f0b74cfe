//! The outline of a line along a path.

use glam::{DAffine2, DVec2};
use tiny_skia_path::{
    LineCap as Cap, LineJoin as Join, PathBuilder, PathSegment, Point, StrokeDash,
};

use crate::path::{Path, Segment};
use crate::polygons::Polygons;

/// A line with more dashes than this is drawn whole.
const MAX_DASHES: f64 = 100_000.0;

/// The stroker works in single floats, which lose whole pixels beyond this.
const MAX_COORDINATE: f64 = 1e8;

/// The stroker strays by at most a quarter of a pixel, divided by this.
const PRECISION: f32 = 4.0;

#[derive(Clone, Debug)]
pub struct Stroke {
    pub width: f64,
    pub cap: Cap,
    pub join: Join,
    pub miter_limit: f64,
    /// The lengths of dashes and gaps, in turn.
    pub dashes: Vec<f64>,
    pub dash_offset: f64,
}

/// That of a new canvas.
impl Default for Stroke {
    fn default() -> Self {
        let (cap, join) = (Cap::Butt, Join::Miter);
        Self { width: 1.0, cap, join, miter_limit: 10.0, dashes: Vec::new(), dash_offset: 0.0 }
    }
}

impl Stroke {
    /// Strokes a path in its own units, and then moves the outline into pixels.
    pub fn outline(&self, path: &Path, transform: DAffine2) -> Polygons {
        // The stroker's tolerances are fixed, so it is given units of about a pixel. They count from the
        // path's start, so that a path has one outline wherever it lies.
        let scale = transform.matrix2.x_axis.length().max(transform.matrix2.y_axis.length());
        let Some(&Segment::Move(start)) = path.segments.first() else { return Polygons::default() };
        let to_local =
            DAffine2::from_scale(DVec2::splat(scale)) * DAffine2::from_translation(-start);
        let path = path.transformed(to_local);
        let (length, reach) = extent(&path);
        if !(scale > 0.0 && reach < MAX_COORDINATE && self.width * scale < MAX_COORDINATE) {
            return Polygons::default();
        }
        let narrow = |length: f64| (length * scale) as f32;
        let period = self.dashes.iter().sum::<f64>() * scale;
        let is_dashed = length * (self.dashes.len() as f64) < period * MAX_DASHES;
        let dashes = Vec::from_iter(self.dashes.iter().filter(|_| is_dashed).map(|&it| narrow(it)));
        let offset = (self.dash_offset * scale).rem_euclid(period) as f32;
        let style = tiny_skia_path::Stroke {
            width: narrow(self.width),
            miter_limit: self.miter_limit as f32,
            line_cap: self.cap,
            line_join: self.join,
            dash: None,
        };
        let line = narrowed(&path).and_then(|line| match StrokeDash::new(dashes, offset) {
            Some(dashes) => line.dash(&dashes, PRECISION),
            None => Some(line),
        });
        let outline = line.and_then(|line| line.stroke(&style, PRECISION)).map(widened);
        outline.unwrap_or_default().flatten(transform * to_local.inverse())
    }
}

/// The stroker's form of a path, unless it has no line.
fn narrowed(path: &Path) -> Option<tiny_skia_path::Path> {
    let mut builder = PathBuilder::new();
    for segment in &path.segments {
        match *segment {
            Segment::Move(to) => builder.move_to(to.x as f32, to.y as f32),
            Segment::Line(to) => builder.line_to(to.x as f32, to.y as f32),
            Segment::Cubic(points) => {
                let [a, b, to] = points.map(|point| point.as_vec2());
                builder.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
            }
            Segment::Close => builder.close(),
        }
    }
    builder.finish()
}

fn widened(outline: tiny_skia_path::Path) -> Path {
    let (mut path, wide) = (Path::default(), |it: Point| DVec2::new(it.x.into(), it.y.into()));
    for segment in outline.segments() {
        match segment {
            PathSegment::MoveTo(to) => path.push(Segment::Move(wide(to))),
            PathSegment::LineTo(to) => path.push(Segment::Line(wide(to))),
            PathSegment::QuadTo(control, to) => path.push_quadratic(wide(control), wide(to)),
            PathSegment::CubicTo(a, b, to) => path.push(Segment::Cubic([a, b, to].map(wide))),
            PathSegment::Close => path.push(Segment::Close),
        }
    }
    path
}

/// An upper bound on a path's length, and the largest of its coordinates.
fn extent(path: &Path) -> (f64, f64) {
    let (mut length, mut reach, mut last) = (0.0, 0.0_f64, DVec2::ZERO);
    for segment in &path.segments {
        let points = match segment {
            Segment::Move(to) | Segment::Line(to) => std::slice::from_ref(to),
            Segment::Cubic(points) => points,
            Segment::Close => &[],
        };
        for &point in points {
            // Each step counts twice, for the line that may close its subpath.
            length += 2.0 * point.distance(last);
            reach = if point.is_finite() {
                reach.max(point.abs().max_element())
            } else {
                f64::INFINITY
            };
            last = point;
        }
    }
    (length, reach)
}
