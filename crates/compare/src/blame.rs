//! Guessing a cause from the pixels alone, for a tick that no timeline covers.

use std::collections::BTreeMap;

use super::effects::Effects;
use super::finding::{Change, Finding, Guess, Subject};
use super::pixels::Pictures;
use laige_core::error::Result;
use laige_frame::Frame;
use laige_render::inspect::quads_at;

/// How many differing pixels are sampled. It is small, since each sample walks the whole frame.
const SAMPLES: u64 = 48;
/// What a frame of a sheet scores at a sample: most where it gives the pixel its colour, and a
/// little less where it is clear, since it may have been erased there.
const PAINTED: u32 = 5;
const CLEAR: u32 = 4;

/// Names the frame that shows at most of the pixels that differ. If the quads are known to match,
/// only its art can have changed.
pub(crate) fn by_pixels(
    frame: &Frame,
    pictures: Pictures<'_>,
    effects: &Effects,
    quads_match: bool,
) -> Result<Finding> {
    let (mut scores, mut background) = (BTreeMap::new(), 0);
    for pixel in pictures.places().step_by(effects.total.div_ceil(SAMPLES) as usize) {
        let hits = quads_at(frame, pixel)?;
        let opaque =
            hits.iter().rposition(|hit| hit.source.0[3] == 255 && hit.quad.style.tint.0[3] == 255);
        if opaque.is_none() {
            background += CLEAR;
        }
        for hit in &hits[opaque.unwrap_or(0)..] {
            let shown = (&hit.quad.sheet().name, hit.quad.style.frame);
            let (score, _) = scores.entry(shown).or_insert((0, hit.quad));
            *score += if hit.source.0[3] > 0 { PAINTED } else { CLEAR };
        }
    }
    let likeliest = scores.into_values().max_by_key(|&(score, quad)| (score, quad.instance.key));
    let Some((_, quad)) = likeliest.filter(|&(score, _)| score >= background) else {
        let guess = if quads_match { Guess::Background } else { Guess::BackgroundShows };
        return Ok(Finding::new(Subject::View, Change::Guess(guess)));
    };
    let (sheet, frame) = (quad.sheet().name.clone(), quad.style.frame);
    let (subject, guess) = if quads_match {
        (Subject::Sheet(sheet), Guess::Art { frame, shown_by: quad.id() })
    } else {
        (Subject::Quad(quad.id()), Guess::Shows { sheet, frame })
    };
    let outlines = [Vec::new(), vec![quad.corners()]];
    Ok(Finding { outlines, ..Finding::new(subject, Change::Guess(guess)) })
}
