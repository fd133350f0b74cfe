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
pub(super) type Label = u32;

/// A run of ticks, which is one tick unless the timeline is long.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) hash: u64,
    pub(super) camera: Label,
    /// The layers with a visible quad, by their index in the timeline's list, ascending.
    pub(super) layers: Arc<[(u32, Label)]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Timeline {
    pub(super) last: u32,
    /// Ticks in a span.
    pub(super) step: u32,
    /// The view's settings, by name, as text.
    pub(super) view: Vec<(String, String)>,
    /// The names of the layers that ever show.
    pub(super) layers: Vec<String>,
    /// The texels of each frame that ever shows, by sheet and frame.
    pub(super) art: BTreeMap<String, BTreeMap<u64, Label>>,
    pub(super) spans: Vec<Span>,
}

impl Timeline {
    /// The most ticks that each have a span of their own, after tick 0.
    const MOST_SPANS: u32 = 1_000;

    fn step_for(last: u32) -> u32 {
        last.div_ceil(Self::MOST_SPANS).max(1)
    }

    pub(super) fn ticks_of(&self, span: usize) -> RangeInclusive<u32> {
        let first = span as u32 * self.step;
        first..=(first + self.step - 1).min(self.last)
    }

    /// A span's layers by name.
    pub(super) fn layers_in(&self, span: usize) -> impl Iterator<Item = (&str, Label)> {
        self.spans[span]
            .layers
            .iter()
            .map(|&(layer, label)| (self.layers[layer as usize].as_str(), label))
    }
}
