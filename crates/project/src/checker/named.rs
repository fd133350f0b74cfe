//! The captures that a play's script names. Each is held against its namesake, whatever tick that was.

use std::path::Path;

use laige_compare::Fingerprint;
use laige_compare::finding::{Change, Remark};
use laige_compare::outcome::Outcome;
use laige_compare::pixels::Pictures;
use laige_compare::snapshot::timeline::picture_hash;
use laige_core::error::Result;
use laige_core::picture::Image;
use laige_render::Renderer;

use super::stored::{Goldens, Stored};
use crate::evidence::{self, Artifacts};
use crate::sides::cause_of_whole;
use crate::store::{self, Golden};

/// One named capture as it is now, and as it is stored.
pub(super) struct NamedCapture {
    pub(super) golden: Golden,
    tick: u32,
    picture: Image,
    pub(super) png: Vec<u8>,
    stored: Stored<Image>,
}

impl NamedCapture {
    /// The stored picture, if it has other pixels.
    fn differing(&self) -> Option<&Image> {
        self.stored.value().filter(|&stored| *stored != self.picture)
    }

    pub(super) fn fails(&self) -> bool {
        self.stored.is_unusable() || self.differing().is_some()
    }
}

/// Draws each in turn, unless the timeline proves that it passes.
pub(super) fn captures(goldens: &Goldens<'_>) -> impl Iterator<Item = Result<NamedCapture>> {
    let (mut cursor, mut renderer) = (goldens.source.capture_cursor(), Renderer::cpu());
    let is_unproven =
        |(golden, tick): &&(Golden, u32)| goldens.proven_picture(golden.clone(), *tick).is_none();
    goldens.plan.named.iter().filter(is_unproven).map(move |(golden, tick)| {
        let (picture, mut png) = (renderer.picture_of(cursor.seek(*tick)?)?, Vec::new());
        picture.write_png(&mut png)?;
        let stored = goldens.read(golden.clone(), Some(&png), store::picture)?;
        Ok(NamedCapture { golden: golden.clone(), tick: *tick, picture, png, stored })
    })
}

pub(super) fn add_to_fingerprints(
    goldens: &Goldens<'_>,
    [old, new]: [&mut Fingerprint; 2],
) -> Result<()> {
    for capture in captures(goldens) {
        let capture = capture?;
        old.errors.extend(capture.stored.damage());
        if !capture.stored.is_unusable() {
            let stored = capture.differing().unwrap_or(&capture.picture);
            old.named.insert(capture.golden.file_name(), picture_hash(stored));
            new.named.insert(capture.golden.file_name(), picture_hash(&capture.picture));
        }
    }
    Ok(())
}

/// Adds one cause for all that differ, and saves their pictures under `evidence`.
pub(super) fn explain(
    goldens: &Goldens<'_>,
    evidence: Option<&Path>,
    outcome: &mut Outcome,
) -> Result<()> {
    let (mut differing, mut all_pass) = (Vec::new(), !goldens.plan.named.is_empty());
    for capture in captures(goldens) {
        let capture = capture?;
        if !capture.fails() {
            continue;
        }
        all_pass = false;
        let (tick, expected, actual) = (capture.tick, capture.differing(), &capture.picture);
        let pixels = expected.and_then(|stored| Pictures::exact(stored, actual).difference());
        differing.extend(pixels.map(|pixels| (capture.golden.file_name(), tick, pixels)));
        if let Some(folder) = evidence
            && outcome.evidence.iter().all(|saved| saved.tick != Some(tick))
        {
            let artifacts = Artifacts {
                tick: Some(tick),
                expected,
                actual: Some(actual),
                ..Artifacts::default()
            };
            outcome.evidence.push(artifacts.save(&evidence::stem(folder, tick))?);
            outcome.playback.retain(|saved| saved.tick != Some(tick));
        }
    }
    outcome.evidence.sort_by_key(|saved| saved.tick);
    if let [(name, tick, pixels), others @ ..] = &differing[..] {
        let remark = Remark::NamedCapture { tick: *tick, pixels: *pixels, others: others.len() };
        outcome.causes.push(cause_of_whole(name, Change::Remark(remark)));
    } else if all_pass && outcome.first_difference.is_some() {
        outcome.advice.get_or_insert("every capture that the script names is the same".into());
    }
    Ok(())
}
