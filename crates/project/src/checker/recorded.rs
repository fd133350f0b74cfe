//! What is particular to a recording's goldens: its draws are kept for every tick, in one
//! compressed file, and take the place of dumps.

use std::path::Path;

use super::stored::{Canvas, Goldens, Stored, Timelines};
use crate::evidence::{self, Exhibits};
use crate::playback;
use crate::store::{self, Golden};
use laige_compare::draws::{OldSide, RunComparison};
use laige_compare::outcome::Outcome;
use laige_core::error::Result;
use laige_core::picture::Image;
use laige_recording::hashed::{self, StoredDraws};

pub(super) fn stored_draws(goldens: Goldens<'_>) -> Result<Stored<StoredDraws>> {
    if !goldens.plan.keeps_draws {
        return Ok(Stored::Same);
    }
    goldens.read(Golden::Draws, None, StoredDraws::open)
}

/// Holds a recording against its timeline and captures, and explains with the stored draws.
pub(super) fn verify(
    goldens: Goldens<'_>,
    timelines: Option<&Timelines>,
    canvas: &mut Canvas,
    evidence: Option<&Path>,
    outcome: &mut Outcome,
) -> Result<()> {
    let mut saved = Vec::new();
    let mut save = |tick: u32, expected: Option<&Image>, actual: &Image| {
        if let Some(folder) = evidence {
            let exhibits = Exhibits {
                tick: Some(tick),
                expected,
                actual: Some(actual),
                ..Exhibits::default()
            };
            saved.push(exhibits.save(&evidence::stem(folder, tick))?);
        }
        Ok(())
    };
    let (mut cursor, mut failed_captures) = (goldens.source.cursor(), Vec::new());
    for &tick in &goldens.plan.captures {
        let capture = goldens.capture(cursor.seek(tick)?, canvas)?;
        capture.picture.note_if_unusable(outcome);
        if capture.pixels.is_some() {
            failed_captures.push(tick);
        } else if capture.picture.is_unusable() {
            save(tick, None, &canvas.picture)?;
        }
    }
    drop(cursor);

    let draws = stored_draws(goldens)?;
    draws.note_if_unusable(outcome);
    let stored_picture = |tick| match goldens.read(Golden::Picture(tick), None, store::picture) {
        Ok(Stored::Read(picture, _)) if goldens.plan.keeps_pictures => Some(picture),
        _ => None,
    };
    let comparison = RunComparison {
        old: draws.value().map_or(OldSide::Unknown, |draws| OldSide::Golden(&draws.tape)),
        new: goldens.source,
        timelines: timelines.map(|timelines| [&timelines.stored, &timelines.now]),
        failed_captures: &failed_captures,
        stored_picture: &stored_picture,
    };
    comparison.conclude(outcome, &mut save)?;
    // A capture with no stored picture may have been saved twice, the second time with more.
    saved.reverse();
    saved.sort_by_key(|evidence| evidence.tick);
    saved.dedup_by_key(|evidence| evidence.tick);
    outcome.evidence.extend(saved);
    outcome.is_new = !outcome.missing.is_empty() && store::list(goldens.folder)?.is_empty();
    if let Some(folder) = evidence {
        if outcome.is_new && outcome.evidence.is_empty() {
            let (sources, last) = ([None, Some(goldens.source)], goldens.source.run().ticks);
            outcome.evidence.push(evidence::of_sources(sources, last, folder)?);
        }
        playback::save(None, goldens.source, folder, outcome)?;
    }
    if outcome.first_difference.is_some() && !goldens.plan.keeps_draws {
        outcome.advice =
            Some("to have the draws named, add \"quads\" to the goldens to keep".into());
    }
    Ok(())
}

/// The bytes to store as a recording's draws, unless the stored ones say the same.
pub(super) fn draws_to_store(goldens: Goldens<'_>) -> Result<Option<Vec<u8>>> {
    match stored_draws(goldens)? {
        Stored::Same => Ok(None),
        Stored::Read(stored, _) if stored.is_of(goldens.source)? => Ok(None),
        _ => hashed::to_store(Path::new(&Golden::Draws.file_name()), goldens.source).map(Some),
    }
}
