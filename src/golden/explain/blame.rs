//! Guessing a cause from the pixels alone, for a tick that no timeline covers.

use std::collections::BTreeMap;

use super::stage::polygon;
use crate::base::error::Result;
use crate::frame::PlainFrame;
use crate::golden::outcome::{Cause, CauseKind};
use crate::golden::pixels::Pictures;

/// Each sample walks the whole frame.
const SAMPLES: u64 = 48;

/// Names the frame that shows at most of the pixels that differ. If the quads match, only its art
/// can have changed.
pub(super) fn by_pixels(
    frame: &PlainFrame,
    pictures: Pictures<'_>,
    count: u64,
    quads_match: bool,
) -> Result<Vec<Cause>> {
    // A frame earns most where it gives the pixel its colour, and a little where it is clear, as
    // it may have been erased there.
    let (mut suspects, mut background) = (BTreeMap::new(), 0);
    for pixel in pictures.places().step_by(count.div_ceil(SAMPLES) as usize) {
        let hits = crate::render::inspect::quads_at(frame, pixel)?;
        let bottom =
            hits.iter().rposition(|hit| hit.source.0[3] == 255 && hit.quad.style.tint.0[3] == 255);
        background += if bottom.is_none() { 4 } else { 0 };
        for hit in &hits[bottom.unwrap_or(0)..] {
            suspects
                .entry((&*hit.quad.sheet().name, hit.quad.style.frame))
                .or_insert((0, hit.quad))
                .0 += if hit.source.0[3] > 0 { 5 } else { 4 };
        }
    }
    let likeliest = suspects
        .into_values()
        .max_by_key(|&(score, quad)| (score, quad.instance.key))
        .filter(|&(score, _)| score >= background);
    let Some((_, quad)) = likeliest else {
        let detail = if quads_match {
            "the background changed"
        } else {
            "the background shows where the pixels differ"
        };
        return Ok(vec![Cause::new(CauseKind::View, "view", detail)]);
    };
    let (sheet, shown, id) = (&*quad.sheet().name, quad.style.frame, quad.id());
    let cause = match quads_match {
        true => Cause::new(
            CauseKind::Art,
            format!("sheet {sheet}"),
            format!("art changed, most likely in frame {shown}, shown by {id}"),
        ),
        false => Cause::new(
            CauseKind::Other,
            id.to_string(),
            format!("shows {sheet} frame {shown} where the pixels differ"),
        ),
    };
    Ok(vec![Cause { after: vec![polygon(quad.corners())], ..cause }])
}
