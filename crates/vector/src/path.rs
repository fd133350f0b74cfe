//! Lines and curves, and flattening them.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::{DAffine2, DVec2};
use regex_lite::{Captures, Regex};
use zeno::{Command, PathData, Point};

use crate::polygons::Polygons;

/// How far a flattened curve may stray, in pixels.
const TOLERANCE: f64 = 0.04;

/// The most lines that one curve becomes.
const MAX_STEPS: f64 = 256.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Segment {
    Move(DVec2),
    Line(DVec2),
    Cubic([DVec2; 3]),
    Close,
}

#[derive(Clone, Debug, Default)]
pub struct Path {
    pub(crate) segments: Vec<Segment>,
    /// The start of the last subpath, and its end.
    ends: Option<[DVec2; 2]>,
}

impl Path {
    /// Reads SVG's path data, as far as its first mistake.
    pub fn of_svg(data: &str) -> Self {
        let (mut path, wide) = (Self::default(), |it: Point| DVec2::new(it.x.into(), it.y.into()));
        for command in (&*without_exponents(data)).commands() {
            match command {
                Command::MoveTo(to) => path.push(Segment::Move(wide(to))),
                Command::LineTo(to) => path.push(Segment::Line(wide(to))),
                Command::QuadTo(control, to) => path.push_quadratic(wide(control), wide(to)),
                Command::CurveTo(a, b, to) => path.push(Segment::Cubic([a, b, to].map(wide))),
                Command::Close => path.push(Segment::Close),
            }
        }
        path
    }

    pub fn clear(&mut self) {
        self.segments.clear();
        self.ends = None;
    }

    /// How many lines, curves and moves it has.
    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    pub(crate) fn current(&self) -> Option<DVec2> {
        self.ends.map(|[_, current]| current)
    }

    /// A line or a curve with nothing before it starts at its own first point. One that follows a closed
    /// subpath starts where that did.
    pub(crate) fn push(&mut self, segment: Segment) {
        let (first, last) = match (segment, self.ends) {
            (Segment::Move(to), _) | (Segment::Line(to), None) => {
                self.ends = Some([to; 2]);
                return self.segments.push(Segment::Move(to));
            }
            (Segment::Close, None) => return,
            (Segment::Close, Some([start, _])) => (start, start),
            (Segment::Line(to), _) => (to, to),
            (Segment::Cubic([a, _, to]), _) => (a, to),
        };
        let start = self.ends.map_or(first, |[start, _]| start);
        if matches!(self.segments.last(), None | Some(Segment::Close)) {
            self.segments.push(Segment::Move(start));
        }
        self.segments.push(segment);
        self.ends = Some([start, last]);
    }

    pub(crate) fn push_quadratic(&mut self, control: DVec2, to: DVec2) {
        let from = self.current().unwrap_or(control);
        let [a, b] = [from, to].map(|end| end + (control - end) * (2.0 / 3.0));
        self.push(Segment::Cubic([a, b, to]));
    }

    /// Adds another path's subpaths, moved by a transform.
    pub fn append(&mut self, other: &Self, transform: DAffine2) {
        let moved = |point| transform.transform_point2(point);
        for segment in &other.segments {
            self.push(match *segment {
                Segment::Move(to) => Segment::Move(moved(to)),
                Segment::Line(to) => Segment::Line(moved(to)),
                Segment::Cubic(points) => Segment::Cubic(points.map(moved)),
                Segment::Close => Segment::Close,
            });
        }
    }

    pub fn transformed(&self, transform: DAffine2) -> Self {
        let mut path = Self::default();
        path.append(self, transform);
        path
    }

    /// Each subpath as a closed polygon. The transform leads from the path's own units to pixels.
    pub fn flatten(&self, to_pixels: DAffine2) -> Polygons {
        let moved = |point| to_pixels.transform_point2(point);
        let subpaths = self.segments.chunk_by(|_, next| !matches!(next, Segment::Move(_)));
        let polygons = subpaths.map(|segments| {
            let mut corners = Vec::with_capacity(segments.len());
            for segment in segments {
                match *segment {
                    Segment::Move(to) | Segment::Line(to) => corners.push(moved(to)),
                    Segment::Cubic(points) => flatten_cubic(points.map(moved), &mut corners),
                    Segment::Close => {}
                }
            }
            corners
        });
        Polygons::new(polygons.collect())
    }
}

/// Adds equal steps of a curve that starts at the last point. Wang's formula gives their number.
fn flatten_cubic([a, b, to]: [DVec2; 3], points: &mut Vec<DVec2>) {
    let from = points.last().copied().unwrap_or(a);
    let bend = (from - a * 2.0 + b).length().max((a - b * 2.0 + to).length());
    let steps = (0.75 * bend / TOLERANCE).sqrt().ceil().min(MAX_STEPS);
    for step in 1..steps as u32 {
        let t = f64::from(step) / steps;
        let s = 1.0 - t;
        points.push(
            from * (s * s * s) + a * (3.0 * s * s * t) + b * (3.0 * s * t * t) + to * (t * t * t),
        );
    }
    points.push(to);
}

/// Writes out numbers such as `1e-5`, which Inkscape saves and `zeno` cannot read.
fn without_exponents(data: &str) -> Cow<'_, str> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:\d*\.\d+|\d+)([eE][+-]?\d+)?").expect("the pattern is valid")
    });
    NUMBER.replace_all(data, |number: &Captures<'_>| {
        match (number.get(1), number[0].parse::<f32>()) {
            (Some(_), Ok(value)) => format!("{value:.9} "),
            _ => format!("{} ", &number[0]),
        }
    })
}
