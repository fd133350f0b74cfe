//! From differences to their causes: one line for each, the most likely first.
//!
//! Quads are paired (`pairing`, `shifts`), each pair's changes are named (`changes`), and like changes are
//! folded into one (`folding`). What no dump shows comes from the timeline (`labels`), or failing
//! that from the pixels (`blame`).

mod blame;
mod changes;
mod folding;
mod ids;
mod labels;
mod motion;
mod order;
mod pairing;
mod quads;
mod shifts;
mod stage;
mod words;

use std::collections::HashSet;

pub(super) use labels::Labels;

use super::outcome::{Cause, CauseKind};
use super::pixels::{Pictures, PixelDifference};
use crate::base::error::Result;
use crate::frame::PlainFrame;
use crate::frame::view::View;
use crate::snapshot::dump;
use crate::snapshot::dump::read::DumpedFrame;
use stage::Stage;

/// A capture that differs.
pub(super) struct Moment<'a> {
    pub(super) frame: &'a PlainFrame,
    pub(super) hints: &'a crate::frame::hints::Hints,
    /// The stored frames and the actual one, if they differ.
    pub(super) dumps: Option<(&'a Vec<DumpedFrame>, &'a DumpedFrame)>,
    /// The pictures, if they differ.
    pub(super) pictures: Option<(Pictures<'a>, PixelDifference)>,
    /// Whether the quads are stored, and the same.
    pub(super) quads_match: bool,
}

pub(super) fn capture(moment: &Moment<'_>, labels: &Labels) -> Result<Vec<Cause>> {
    let (frame, tick) = (moment.frame, moment.frame.tick);
    let mut causes = labels.view_causes();
    let mut view_before = labels.view_before(frame.view);
    if let Some((_, pixels)) = moment
        .pictures
        .filter(|(_, pixels)| pixels.expected_size != pixels.actual_size && causes.is_empty())
    {
        let ([w0, h0], [w1, h1]) = (pixels.expected_size, pixels.actual_size);
        causes.push(Cause::new(CauseKind::View, "view", format!("size {w0}x{h0} → {w1}x{h1}")));
        view_before.size = pixels.expected_size;
    }

    match moment.dumps.map(|(stored, actual)| (&stored[..], actual)) {
        Some(([expected], actual)) if expected.tick == tick => {
            // A quad that has left the view is still declared, and can tell where it went.
            let shown: HashSet<&str> = actual.quads.iter().map(|quad| quad.id.as_str()).collect();
            let gone: HashSet<&str> = expected
                .quads
                .iter()
                .map(|quad| quad.id.as_str())
                .filter(|id| !shown.contains(id))
                .collect();
            let hidden = dump::values_of(frame, &|quad| {
                !gone.is_empty() && gone.contains(quad.id().to_string().as_str())
            })?;
            let stage = Stage::new(frame, moment.hints, view_before, expected);
            causes.extend(quads::explain(
                expected,
                actual,
                &hidden.quads,
                Some(&stage),
                !causes.is_empty(),
            ));
        }
        Some(_) => causes.push(Cause::new(
            CauseKind::Other,
            "golden",
            format!("the stored dump is not that of tick {tick} alone"),
        )),
        None => {}
    }

    let art = labels.art_causes(Some(frame));
    let named: HashSet<String> = causes
        .iter()
        .filter(|cause| cause.kind == CauseKind::Art)
        .map(|cause| cause.subject.clone())
        .collect();
    let place = causes.iter().take_while(|cause| cause.kind == CauseKind::View).count();
    causes.splice(place..place, art.into_iter().filter(|cause| !named.contains(&cause.subject)));

    if moment.hints.whole_map.is_some() {
        put_framing_last(&mut causes, view_before, frame.view);
    }
    if causes.is_empty() {
        causes = match (labels.causes_at(tick), moment.pictures) {
            (Some(causes), _) if !causes.is_empty() => causes,
            (Some(_), _) => {
                let detail = "the quads and their art are as they were: the stored picture was edited, or not accepted with the rest";
                vec![Cause::new(CauseKind::Other, "golden", detail)]
            }
            (None, Some((pictures, pixels))) => {
                blame::by_pixels(frame, pictures, pixels.count, moment.quads_match)?
            }
            (None, None) => Vec::new(),
        };
    }
    Ok(causes)
}

/// A whole map's picture has the size and the centre of what is in it, so those are effects.
fn put_framing_last(causes: &mut Vec<Cause>, before: View, after: View) {
    if causes.iter().any(|cause| cause.kind != CauseKind::Camera) {
        causes.retain(|cause| cause.kind != CauseKind::Camera);
    }
    if before.size != after.size
        && (before.tile, before.projection) == (after.tile, after.projection)
    {
        causes.sort_by_key(|cause| cause.kind == CauseKind::View);
    }
}

/// Why two frames differ, when there is no scene to ask.
pub(super) fn dumps(expected: &DumpedFrame, actual: &DumpedFrame) -> Vec<Cause> {
    let fields = |frame: &DumpedFrame| frame.quads.first().map(|quad| quad.state.optional_fields());
    let lopsided =
        fields(expected).zip(fields(actual)).into_iter().flat_map(|(a, b)| a.into_iter().zip(b));
    let lacking: Vec<&str> = lopsided.filter(|(a, b)| a != b).map(|((name, _), _)| name).collect();
    if lacking.is_empty() {
        return quads::explain(expected, actual, &[], None, false);
    }
    let detail = format!(
        "only one dump has {}; to compare the rest, use --ignore {}",
        words::listed(&lacking),
        lacking.join(",")
    );
    vec![Cause::new(CauseKind::Other, "fields", detail)]
}
