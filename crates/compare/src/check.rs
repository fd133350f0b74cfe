//! The two rules by which two sides are judged: by their quads, or by their pixels alone.

/// What makes a scene fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Check {
    /// Any change to the visible quads or their keys. This suits the authors of engines.
    #[default]
    Quads,
    /// Some pixel of some tick differs. This suits game teams.
    Pixels,
}
