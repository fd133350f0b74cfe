//! What a budget can limit.

use std::fmt;

/// What is measured over a scene's run. It prints as its name in a budgets file.
///
/// A count is the worst tick's, and the same on every machine. A time is the median tick's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The quads that are declared.
    Quads,
    /// Those whose bounding boxes overlap the view.
    VisibleQuads,
    /// The runs of one group among the declared quads, in draw order.
    DrawCalls,
    /// The mean number of quads that cover a pixel, whatever their texels' alpha.
    Overdraw,
    /// The heap allocations of [`Frame::seek`](crate::Frame::seek), once it has been through the run.
    Allocations,
    /// Milliseconds to advance, declare and sort every quad.
    DeclareMs,
    /// Milliseconds from those quads to RGBA in memory.
    RenderMs,
}

impl Metric {
    /// Whether it is a count, and not a time.
    pub fn is_count(self) -> bool {
        !matches!(self, Self::DeclareMs | Self::RenderMs)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Quads => "quads",
            Self::VisibleQuads => "visible_quads",
            Self::DrawCalls => "draw_calls",
            Self::Overdraw => "overdraw",
            Self::Allocations => "allocations",
            Self::DeclareMs => "declare_ms",
            Self::RenderMs => "render_ms",
        })
    }
}
