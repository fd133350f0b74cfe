//! Joining the findings of the ticks that differ, and what the timelines add, into one list.

use std::collections::{HashMap, HashSet};

use laige_frame::id::QuadId;

use super::finding::{Change, Finding, Place, Subject};
use super::kind::CauseKind;
use super::pixels::PixelDifference;
use super::timelines::{SpanMismatch, TimelineDiff};

/// A tick that differs, and why.
#[derive(Default)]
pub(crate) struct TickFindings {
    /// `None` for two bare images.
    pub(crate) tick: Option<u32>,
    pub(crate) is_capture: bool,
    /// Whether the quads of both sides were at hand.
    pub(crate) has_quads: bool,
    pub(crate) pixels: Option<PixelDifference>,
    pub(crate) findings: Vec<Finding>,
}

/// A finding, and the later capture at which it first came up, if it did not at the first tick.
pub(crate) type Dated = (Finding, Option<u32>);

/// Each tick's findings in turn, without those that an earlier tick had.
pub(crate) fn of_ticks(ticks: &[TickFindings]) -> Vec<Dated> {
    let (mut dated, mut earlier) = (Vec::<Dated>::new(), HashMap::<_, usize>::new());
    for (index, tick) in ticks.iter().enumerate() {
        let mut fresh = HashMap::new();
        for finding in &tick.findings {
            let date = tick.tick.filter(|_| index > 0);
            match earlier.get(&finding.identity()) {
                // What changed no pixel at first may do so later.
                Some(&place) if dated[place].0.is_harmless() && !finding.is_harmless() => {
                    dated[place].0.pixels = finding.pixels;
                }
                Some(_) => {}
                None => {
                    fresh.entry(finding.identity()).or_insert(dated.len());
                    dated.push((finding.clone(), date));
                }
            }
        }
        earlier.extend(fresh);
    }
    dated
}

/// Adds a recording's notes after the causes that changed pixels, but early enough to be shown.
pub(crate) fn add_notes(dated: &mut Vec<Dated>, notes: Finding) {
    const LATEST_PLACE: usize = 4;
    let leading = dated.iter().take_while(|(finding, _)| !finding.is_harmless()).count();
    dated.insert(leading.clamp(dated.len().min(1), LATEST_PLACE), (notes, None));
}

/// Adds what the timelines know and the ticks have not shown. `is_complete` says that the ticks
/// stand for all time, as those of two live maps do.
pub(crate) fn add_labels(
    dated: &mut Vec<Dated>,
    ticks: &[TickFindings],
    timelines: &TimelineDiff,
    followed: &[QuadId],
    is_complete: bool,
) {
    let mut more = Vec::from_iter(
        timelines.views.map(|views| Finding::new(Subject::View, Change::View(views))),
    );
    let has_mismatch =
        timelines.parts_differ || timelines.art.fails_a_map() || !timelines.spans.is_empty();
    if has_mismatch && !is_complete {
        more.extend(timelines.art.findings());
    }
    let first_span = timelines.spans.first().filter(|_| !timelines.is_first_span_explained);
    if let Some(first) = first_span.filter(|first| !is_explained(first, ticks)) {
        more.extend(first.findings(more.is_empty()));
    }
    if !ticks.iter().any(|tick| tick.has_quads) {
        more.extend(timelines.layers_in_parts.iter().cloned());
    }
    more.retain(|finding| !dated.iter().any(|(told, _)| is_same_cause(told, finding)));
    dated.extend(
        more.into_iter().chain(timelines.settings.iter().cloned()).map(|finding| (finding, None)),
    );

    if timelines.parts_differ
        && dated.iter().all(|(finding, _)| finding.is_harmless())
        && ticks.is_empty()
    {
        // The same tiles lie in every layer. If they play as they did, then their order, or the
        // keys, must have changed.
        let mut causes = timelines.art.started_or_stopped();
        if causes.is_empty() {
            causes
                .push(Finding::new(Subject::Layers, Change::LayersReordered(Place::Ticks(0..=0))));
        }
        dated.extend(causes.into_iter().map(|finding| (finding, None)));
    }
    dated.sort_by_key(|(finding, _)| finding.is_harmless());
    let leader = first_span.and_then(|first| {
        followed.iter().find_map(|followed| followed_layer(first, followed, dated, ticks))
    });
    dated.splice(..0, leader.map(|finding| (finding, None)));
}

fn is_same_cause(a: &Finding, b: &Finding) -> bool {
    let same_edit = match (&a.change, &b.change) {
        (Change::Art(a), Change::Art(b)) => a.edit == b.edit,
        (Change::Art(_), _) | (_, Change::Art(_)) => false,
        _ => true,
    };
    a.identity() == b.identity() && same_edit
}

/// Whether a tick that was compared lies in a span.
fn holds_a_tick(span: &SpanMismatch, ticks: &[TickFindings]) -> bool {
    ticks.iter().any(|compared| compared.tick.is_some_and(|tick| span.ticks.contains(&tick)))
}

/// Whether a span was compared, or other ticks' findings speak of each of its layers or of the whole view.
pub(crate) fn is_explained(span: &SpanMismatch, ticks: &[TickFindings]) -> bool {
    let findings = || ticks.iter().flat_map(|tick| &tick.findings);
    let named: HashSet<&str> = findings().filter_map(|finding| finding.subject.layer()).collect();
    holds_a_tick(span, ticks)
        || findings().any(|finding| finding.kind() <= CauseKind::Art)
        || (!ticks.is_empty() && span.layers.iter().all(|layer| named.contains(&**layer)))
}

/// Names the followed sprite's layer when a pan of the camera is the first cause found. The sprite
/// may have moved between captures, where no quads are stored.
fn followed_layer(
    first: &SpanMismatch,
    followed: &QuadId,
    dated: &[Dated],
    ticks: &[TickFindings],
) -> Option<Finding> {
    // Following a sprite never zooms the camera.
    let is_pan = matches!(dated.first()?.0.change, Change::Camera([Some(old), Some(new)]) if old.zoom == new.zoom);
    let layer = first.layers.iter().find(|layer| ***layer == *followed.layer())?;
    let is_named = dated.iter().any(|(finding, _)| finding.subject.layer() == Some(layer));
    if !is_pan || is_named || holds_a_tick(first, ticks) {
        return None;
    }
    let change = Change::FollowedDiffers {
        place: Place::Ticks(first.ticks.clone()),
        followed: followed.clone(),
    };
    Some(Finding::new(Subject::Layer(layer.clone()), change))
}
