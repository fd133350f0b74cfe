//! Holding two timelines against each other: where they differ, and what their labels say is behind it.

use super::facts;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::art::ArtDiff;
use super::check::Check;
use super::finding::{Change, Delta, Finding, Place, Remark, Subject};
use super::outcome::Ticks;
use super::parallax;
use crate::snapshot::timeline::Timeline;
use crate::snapshot::timeline::model::{Body, Hashes, MapHashes, RunHashes};
use laige_core::geometry::PixelRect;
use laige_frame::view::View;

/// The default knows nothing, as when no timeline is kept.
#[derive(Default)]
pub(crate) struct TimelineDiff {
    /// The old view and the new, if they differ.
    pub(crate) views: Option<[View; 2]>,
    pub(crate) art: ArtDiff,
    /// What no tick shows: the length of a run, or a map's background, parallax and tick rate.
    pub(crate) settings: Vec<Finding>,
    /// A run's spans that differ, in order.
    pub(crate) spans: Vec<SpanMismatch>,
    /// The spans that were compared hold the ticks below this.
    pub(crate) compared: u32,
    /// The last tick of each run.
    pub(crate) ends: Option<[u32; 2]>,
    /// Whether some part of a map differs, and the layers that are behind that.
    pub(crate) parts_differ: bool,
    pub(crate) layers_in_parts: Vec<Finding>,
    /// Whether the editor's id of a map is another.
    pub(crate) is_other_level: bool,
}

pub(crate) struct SpanMismatch {
    pub(crate) ticks: RangeInclusive<u32>,
    pub(crate) camera: bool,
    /// A recording has no layers.
    has_layers: bool,
    pub(crate) layers: Vec<Arc<str>>,
}

impl TimelineDiff {
    pub(crate) fn between(old: &Timeline, new: &Timeline, check: Check) -> Self {
        let views = Some([old.view, new.view]).filter(|_| old.view != new.view);
        let mut diff = Self { views, art: ArtDiff::between(old, new), ..Self::default() };
        let differ = |old: &Hashes, new: &Hashes| old.differ_from(new, check);
        match (&old.body, &new.body) {
            (Body::Run(a), Body::Run(b)) => diff.compare_runs([old, new], [a, b], differ),
            (Body::Map(a), Body::Map(b)) => diff.compare_maps([old, new], [a, b], differ),
            _ => {
                diff.settings.push(Finding::remark(Subject::Timeline, Remark::OtherKindOfTimeline))
            }
        }
        diff.is_other_level = matches!((&old.id, &new.id), (Some(old), Some(new)) if old != new);
        diff.settings.extend(facts::changes(&old.facts, &new.facts));
        diff
    }

    fn compare_runs(
        &mut self,
        timelines: [&Timeline; 2],
        [old, new]: [&RunHashes; 2],
        differ: impl Fn(&Hashes, &Hashes) -> bool,
    ) {
        self.ends = Some([old.end, new.end]);
        if old.end != new.end {
            self.settings.push(Finding::new(Subject::Timeline, Change::Ends([old.end, new.end])));
        }
        for (index, (before, now)) in old.spans.iter().zip(&new.spans).enumerate() {
            let ticks = old.ticks_of(index);
            if ticks != new.ticks_of(index) {
                break;
            }
            self.compared = ticks.end() + 1;
            if differ(&before.hashes, &now.hashes) {
                let layers = differing_layers(timelines, [&before.hashes, &now.hashes]);
                self.spans.push(SpanMismatch {
                    ticks,
                    camera: before.camera != now.camera,
                    has_layers: timelines.iter().any(|it| !it.layers.is_empty()),
                    layers,
                });
            }
        }
    }

    fn compare_maps(
        &mut self,
        timelines: [&Timeline; 2],
        maps: [&MapHashes; 2],
        differ: impl Fn(&Hashes, &Hashes) -> bool,
    ) {
        let ([old, new], [before, now]) = (timelines, maps);
        // An LDtk level's background is in its picture too, and is told with the view.
        if before.background != now.background && old.view.background == new.view.background {
            self.settings.push(Finding::new(
                Subject::View,
                Change::Background([before.background, now.background]),
            ));
        }

        let [old_parts, new_parts] = [0, 1]
            .map(|side| maps[side].grid(&timelines[side].view).squares().zip(&maps[side].parts));
        let mut old_parts: HashMap<_, _> =
            old_parts.map(|(rect, hashes)| (rect.corner, hashes)).collect();
        let (nothing, mut areas) =
            (Hashes { quads: 0, pixels: None, layers: Arc::default() }, HashMap::new());
        for (rect, hashes) in new_parts {
            let stored = old_parts.remove(&rect.corner).unwrap_or(&nothing);
            if differ(stored, hashes) {
                self.parts_differ = true;
                for layer in differing_layers(timelines, [stored, hashes]) {
                    areas
                        .entry(layer)
                        .and_modify(|area: &mut PixelRect| *area = area.union(rect))
                        .or_insert(rect);
                }
            }
        }
        if self.parts_differ && before.tick_rate != now.tick_rate {
            self.settings.push(Finding::new(
                Subject::View,
                Change::TickRate([before.tick_rate, now.tick_rate]),
            ));
        }
        self.settings.extend(parallax::changes(old, new, self.parts_differ));
        self.layers_in_parts = layer_findings(timelines, areas);
    }

    /// Which ticks differ, if two runs were compared.
    pub(crate) fn ticks(&self) -> Option<Ticks> {
        let precision = self.spans.first().map_or(1, |span| span.ticks.clone().count() as u32);
        let last = self.compared.checked_sub(1)?;
        let mut ticks = Ticks { last, differing: Vec::new(), precision };
        self.spans.iter().for_each(|span| ticks.add(span.ticks.clone()));
        Some(ticks)
    }

    /// Whether the timelines cover a tick, and match there.
    pub(crate) fn has_passed(&self, tick: u32) -> bool {
        tick < self.compared && self.span_at(tick).is_none()
    }

    /// The span that holds a tick, if it differs.
    pub(crate) fn span_at(&self, tick: u32) -> Option<&SpanMismatch> {
        let index = self.spans.partition_point(|span| *span.ticks.end() < tick);
        self.spans.get(index).filter(|span| span.ticks.contains(&tick))
    }

    /// The layers that differ in the first span that does, or anywhere in a map.
    pub(crate) fn layers_at_first(&self) -> impl Iterator<Item = &str> {
        let of_run =
            self.spans.first().into_iter().flat_map(|span| &span.layers).map(|name| &**name);
        of_run.chain(self.layers_in_parts.iter().filter_map(|finding| finding.subject.layer()))
    }

    /// What the labels say differs at a tick, if the timelines cover it.
    pub(crate) fn findings_at(&self, tick: u32) -> Option<Vec<Finding>> {
        if self.parts_differ {
            return Some(self.layers_in_parts.clone()).filter(|layers| !layers.is_empty());
        }
        let mismatch = self.span_at(tick);
        (tick < self.compared).then(|| mismatch.map(SpanMismatch::findings).unwrap_or_default())
    }
}

impl SpanMismatch {
    /// What its labels say. There is at least one finding.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let place = Place::Ticks(self.ticks.clone());
        if self.camera {
            vec![Finding::new(
                Subject::Camera,
                Change::CameraDiffers { place, layers: self.layers.clone() },
            )]
        } else if !self.has_layers {
            vec![Finding::new(Subject::Named("screen".into()), Change::Differs(place))]
        } else if self.layers.is_empty() {
            vec![Finding::new(Subject::Layers, Change::LayersReordered(place))]
        } else {
            let of_layer = |layer: &Arc<str>| {
                Finding::new(Subject::Layer(layer.clone()), Change::Differs(place.clone()))
            };
            self.layers.iter().map(of_layer).collect()
        }
    }
}

/// The layers of a span or a part whose labels differ. One that was only renamed is left out.
fn differing_layers(timelines: [&Timeline; 2], hashes: [&Hashes; 2]) -> Vec<Arc<str>> {
    let [old, new] = [0, 1].map(|side| Vec::from_iter(timelines[side].layers_in(hashes[side])));
    let [old_labels, new_labels] =
        [&old, &new].map(|layers| HashMap::<_, _>::from_iter(layers.iter().copied()));
    let (gone, fresh): (HashSet<_>, HashSet<_>) = (
        old.iter()
            .filter(|(name, _)| !new_labels.contains_key(name))
            .map(|&(_, label)| label)
            .collect(),
        new.iter()
            .filter(|(name, _)| !old_labels.contains_key(name))
            .map(|&(_, label)| label)
            .collect(),
    );
    let changed = new.iter().filter(|(name, label)| match old_labels.get(name) {
        Some(before) => before != label,
        None => !gone.contains(label),
    });
    let removed =
        old.iter().filter(|(name, label)| !new_labels.contains_key(name) && !fresh.contains(label));
    changed.chain(removed).map(|&(name, _)| name.clone()).collect()
}

/// One finding for each of a map's layers that differs within an area, from back to front.
fn layer_findings(
    [old, new]: [&Timeline; 2],
    mut areas: HashMap<Arc<str>, PixelRect>,
) -> Vec<Finding> {
    let [was_hidden, is_hidden] = [old, new].map(|side| {
        side.layers.iter().map(|layer| (&layer.name, layer.is_hidden)).collect::<HashMap<_, _>>()
    });
    let mut findings = Vec::new();
    for name in new.layers.iter().chain(&old.layers).map(|layer| &layer.name) {
        let Some(area) = areas.remove(name) else { continue };
        let change = match (was_hidden.get(name), is_hidden.get(name)) {
            (Some(false), Some(true)) => Change::Whole(Delta::Hidden),
            (Some(true), Some(false)) => Change::Whole(Delta::Shown),
            (None, _) => Change::Whole(Delta::Added),
            (_, None) => Change::Whole(Delta::Removed),
            _ => Change::Differs(Place::Area(area)),
        };
        findings.push(Finding::new(Subject::Layer(name.clone()), change));
    }
    findings
}
