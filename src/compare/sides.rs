//! What is at hand of the old side and of the new. Each may be live, or stored, or some of both.

use std::collections::HashSet;

use crate::frame::PlainFrame;
use crate::frame::id::QuadId;
use crate::frame::source::Source;
use crate::frame::view::View;
use crate::picture::Image;
use crate::snapshot::state::Snapshot;
use crate::snapshot::timeline::Timeline;
use crate::snapshot::timeline::model::Body;

/// One side's whole run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Side<'a> {
    pub(crate) source: Option<&'a dyn Source>,
    pub(crate) timeline: Option<&'a Timeline>,
}

/// One side at one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Still<'a> {
    pub(crate) frame: Option<&'a PlainFrame>,
    /// Its visible quads.
    pub(crate) snapshot: Option<&'a Snapshot>,
    pub(crate) picture: Option<&'a Image>,
}

impl<'a> Side<'a> {
    pub(super) fn view(&self) -> Option<View> {
        self.source.map(|source| source.run().view).or(self.timeline.map(|timeline| timeline.view))
    }

    pub(super) fn is_whole_map(&self) -> bool {
        match (self.source, self.timeline) {
            (Some(source), _) => source.hints().whole_map.is_some(),
            (None, timeline) => {
                timeline.is_some_and(|timeline| matches!(timeline.body, Body::Map(_)))
            }
        }
    }

    /// The sprites that lead the camera at a tick, if that and the source are at hand.
    pub(super) fn followed_at(&self, tick: Option<u32>) -> Vec<QuadId> {
        match (self.source, tick) {
            (Some(source), Some(tick)) => source.followed_at(tick),
            _ => Vec::new(),
        }
    }

    pub(super) fn hidden_layers(&self) -> HashSet<&'a str> {
        if let Some(source) = self.source {
            let layers = source.run().names.layers.iter();
            return layers.filter(|layer| layer.is_hidden).map(|layer| &*layer.name).collect();
        }
        let layers = self.timeline.into_iter().flat_map(|timeline| &timeline.layers);
        layers.filter(|layer| layer.is_hidden).map(|layer| &*layer.name).collect()
    }
}

impl Still<'_> {
    pub(super) fn tick(&self) -> Option<u32> {
        self.frame.map(|frame| frame.tick).or(self.snapshot.map(|snapshot| snapshot.tick))
    }
}
