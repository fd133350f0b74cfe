//! The timeline: a hash of every tick's visible quads, which catches a change between captures
//! without rendering. `docs/stored-formats.md` defines its text and its hashes, byte for byte.
//!
//! Two timelines match if their length, their view and each span's own hash do. The rest are
//! *labels*, which say what is behind a mismatch.

mod hash;
mod text;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The low 24 bits of a hash: enough to tell which of a few things changed.
pub(crate) type Label = u32;

/// A run of ticks, which is one tick unless the timeline is long.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) hash: u64,
    pub(crate) camera: Label,
    /// The layers with a visible quad, by their index in the timeline's list, ascending.
    pub(crate) layers: Arc<[(u32, Label)]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Timeline {
    pub(crate) last: u32,
    /// Ticks in a span.
    pub(crate) step: u32,
    /// The view's settings, by name, as text.
    pub(crate) view: Vec<(String, String)>,
    /// The names of the layers that ever show.
    pub(crate) layers: Vec<String>,
    /// The texels of each frame that ever shows, by sheet and frame.
    pub(crate) art: BTreeMap<String, BTreeMap<u64, Label>>,
    pub(crate) spans: Vec<Span>,
}

impl Timeline {
    /// The most ticks that each have a span of their own, after tick 0.
    const MOST_SPANS: u32 = 1_000;

    fn step_for(last: u32) -> u32 {
        last.div_ceil(Self::MOST_SPANS).max(1)
    }

    pub(crate) fn ticks_of(&self, span: usize) -> RangeInclusive<u32> {
        let first = span as u32 * self.step;
        first..=(first + self.step - 1).min(self.last)
    }

    /// A span's layers by name.
    pub(crate) fn layers_in(&self, span: usize) -> impl Iterator<Item = (&str, Label)> {
        self.spans[span]
            .layers
            .iter()
            .map(|&(layer, label)| (self.layers[layer as usize].as_str(), label))
    }
}
