//! What a suite stores, and what makes a scene fail.

pub use laige_compare::check::Check;

/// A kind of golden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// `timeline.txt`: hashes of every tick.
    Timeline,
    /// A PNG of each capture.
    Pixels,
    /// A dump of each capture's visible quads.
    Quads,
}

impl Keep {
    /// What a suite keeps unless it says otherwise.
    pub(crate) const ALL: [Self; 3] = [Self::Timeline, Self::Pixels, Self::Quads];
}
