//! A scene's goldens and the scene itself, as the two sides of `verify`.
//!
//! The goldens give the verdict. If the timeline differs, the old scene is sought in git, since that
//! can be explained at any tick. Otherwise the stored captures explain.

use std::path::Path;

use laige_compare::check::Check;
use laige_compare::finding::{Change, Finding, Remark, Subject};
use laige_compare::outcome::{Evidence, Outcome};
use laige_compare::snapshot::state::Snapshot;
use laige_compare::snapshot::timeline::{Timeline, picture_hash};
use laige_compare::{Fingerprint, Side, StoredTick, Timelines, explain_stored, timelines_differ};
use laige_core::error::Result;
use laige_frame::source::Cursor;
use xxhash_rust::xxh3::xxh3_64;

use super::stored::{Canvas, Goldens, Stored};
use super::{named, recording};
use crate::case::Case;
use crate::evidence::{self, Artifacts};
use crate::history::{History, NoHistory};
use crate::playback;
use crate::runs::{Run, Runs};
use crate::sides::{Sides, cause_of_whole};
use crate::store::Golden;

pub(super) struct Verification<'a> {
    pub(super) case: &'a Case,
    pub(super) goldens: &'a Goldens<'a>,
    pub(super) canvas: &'a mut Canvas,
    pub(super) history: &'a mut History,
}

impl Sides for Verification<'_> {
    fn check(&self) -> Check {
        self.goldens.check()
    }

    fn fingerprints(&mut self) -> Result<[Fingerprint; 2]> {
        let Goldens { source, plan, .. } = self.goldens;
        let [mut old, mut new] = <[Fingerprint; 2]>::default();
        match &self.goldens.timeline {
            Stored::Read(stored, _) => {
                new = Fingerprint::like(*source, stored, self.check())?;
                old.timeline = Some(stored.clone());
            }
            Stored::Same => {}
            Stored::Missing | Stored::Damaged(_) => Timeline::check_length(*source)?,
        }
        old.errors.extend(self.goldens.timeline.damage());
        old.files = self.goldens.files.iter().map(|(_, path)| path.clone()).collect();
        new.files =
            plan.goldens().map(|golden| self.case.goldens.join(golden.file_name())).collect();

        let mut cursor = source.capture_cursor();
        for tick in plan.captures() {
            if let Some(hash) = self.goldens.proven_capture(tick, self.canvas) {
                old.pictures.insert(tick, hash);
                new.pictures.insert(tick, hash);
                continue;
            }
            let capture = self.goldens.capture(cursor.seek(tick)?, self.canvas)?;
            old.errors
                .extend([capture.picture.damage(), capture.dump.damage()].into_iter().flatten());
            // A golden that differs only in how it is written gets the new side's hash.
            if plan.keeps(Golden::Picture(tick)) && !capture.picture.is_unusable() {
                let now = picture_hash(&self.canvas.picture);
                let stored = capture.picture.value().filter(|_| capture.pixels.is_some());
                old.pictures.insert(tick, stored.map_or(now, picture_hash));
                new.pictures.insert(tick, now);
            }
            if plan.keeps(Golden::Quads(tick)) && !capture.dump.is_unusable() {
                let stored = capture.differing_dump().unwrap_or(&capture.json);
                old.quads.insert(tick, xxh3_64(stored));
                new.quads.insert(tick, xxh3_64(&capture.json));
            }
        }
        drop(cursor);
        named::add_to_fingerprints(self.goldens, [&mut old, &mut new])?;
        old.errors.extend(self.goldens.draws()?.damage());
        Ok([old, new])
    }

    fn explain(
        &mut self,
        fingerprints: &[Fingerprint; 2],
        evidence: Option<&Path>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        self.list_files(outcome);
        let [old, new] = fingerprints;
        let (mut is_explained, mut no_history) = (false, None);
        if let Some(stored) = &old.timeline
            && self.case.is_in_suite
            && old.timeline_unlike(new, self.check())
        {
            no_history = self.explain_from_git(stored, evidence, outcome).err();
            is_explained = no_history.is_none();
        }
        if !is_explained && self.goldens.source.is_recording() {
            recording::explain(self.goldens, fingerprints, evidence, outcome)?;
            named::explain(self.goldens, evidence, outcome)?;
        } else if !is_explained && self.explain_from_captures(fingerprints, evidence, outcome)? {
            outcome.advice = no_history.map(|reason| reason.to_string());
        }
        if let Some(former) = &self.case.former {
            let change = Change::Remark(Remark::RenamedFrom(former.name.clone()));
            outcome.causes.insert(0, cause_of_whole(self.case.name(), change));
        }
        Ok(())
    }
}

impl Verification<'_> {
    fn list_files(&self, outcome: &mut Outcome) {
        let Goldens { folder, plan, files, .. } = self.goldens;
        let is_missing = |golden: &Golden| !files.iter().any(|(stored, _)| stored == golden);
        let missing = plan.goldens().filter(is_missing);
        outcome.missing = missing.map(|golden| folder.join(golden.file_name())).collect();
        outcome.is_new = files.is_empty() && !outcome.missing.is_empty();
        for (golden, path) in files {
            if self.case.former.is_some() {
                outcome.removed.push(path.clone());
            } else if !plan.keeps(golden.clone()) {
                outcome.orphans.push(path.clone());
            }
        }
    }

    /// Holds the scene against its old self, which must give the stored timeline.
    fn explain_from_git(
        &mut self,
        stored: &Timeline,
        evidence: Option<&Path>,
        outcome: &mut Outcome,
    ) -> Result<(), NoHistory> {
        let (old, is_edited) = self.history.accepted_scene(self.case)?;
        let then = Fingerprint::like(&*old, stored, self.check()).ok().and_then(|it| it.timeline);
        let mut explained = outcome.clone();
        if then.is_some_and(|then| !timelines_differ(stored, &then, self.check())) {
            let sources = [&*old, self.goldens.source];
            let mut runs = Runs::new(sources.map(Run::Source), self.check());
            let result =
                runs.fingerprints().and_then(|it| runs.explain(&it, evidence, &mut explained));
            explained.errors.extend(result.err());
        }
        if explained.causes.is_empty() {
            return Err(self.history.why_another(self.case));
        }
        explained.edited = Some(is_edited);
        *outcome = explained;
        Ok(())
    }

    /// Returns whether the old scene would say more.
    fn explain_from_captures(
        &mut self,
        fingerprints: &[Fingerprint; 2],
        evidence: Option<&Path>,
        outcome: &mut Outcome,
    ) -> Result<bool> {
        let ([old, new], source, check) = (fingerprints, self.goldens.source, self.check());
        let (mut cursor, mut saved) = (source.cursor(), Vec::new());
        let sides = [
            Side { source: None, timeline: old.timeline.as_ref() },
            Side { source: Some(source), timeline: new.timeline.as_ref() },
        ];
        let mut ticks = self.goldens.plan.captures().filter_map(|tick| {
            let differs = old.pictures.get(&tick) != new.pictures.get(&tick)
                || (check == Check::Quads && old.quads.get(&tick) != new.quads.get(&tick));
            let evidence = evidence.map(|folder| (folder, &mut saved));
            stored_tick(self.goldens, self.canvas, &mut *cursor, tick, differs, evidence)
                .transpose()
        });
        let mut wants_old_scene = false;
        if old.draws_unlike(new, check) {
            wants_old_scene = explain_stored(sides, check, Timelines::Compared, ticks, outcome)?;
        } else {
            ticks.try_for_each(|tick| tick.map(drop))?;
        }
        outcome.evidence = saved;

        let is_unseen = outcome.is_new && outcome.evidence.iter().all(|it| it.actual.is_none());
        if let Some(folder) = evidence.filter(|_| is_unseen || old.timeline_unlike(new, check)) {
            // Show what is drawn now at the first tick that differs, though nothing is stored of it.
            let tick = outcome.first_difference.as_ref().map_or(0, |ticks| *ticks.start());
            let is_bare = |saved: &Evidence| saved.tick == Some(tick) && saved.actual.is_none();
            let bare =
                outcome.evidence.iter().position(is_bare).map(|at| outcome.evidence.remove(at));
            if !outcome.evidence.iter().any(|saved| saved.tick == Some(tick)) {
                let saved = evidence::of_sources([None, Some(source)], tick, folder)?;
                let Evidence { expected_dump, actual_dump, .. } = bare.unwrap_or_default();
                let actual_dump = saved.actual_dump.clone().or(actual_dump);
                outcome.evidence.push(Evidence { expected_dump, actual_dump, ..saved });
            }
            for tick in outcome.telling_ticks() {
                if !outcome.evidence.iter().any(|saved| saved.tick == Some(tick)) {
                    outcome.evidence.push(evidence::of_sources(
                        [None, Some(source)],
                        tick,
                        folder,
                    )?);
                }
            }
            playback::save(None, source, folder, outcome)?;
        }
        Ok(wants_old_scene)
    }
}

/// Reads one capture again, and saves its evidence if it differs or is unusable. Returns what is
/// stored of it if it differs.
fn stored_tick(
    goldens: &Goldens<'_>,
    canvas: &mut Canvas,
    cursor: &mut dyn Cursor,
    tick: u32,
    differs: bool,
    evidence: Option<(&Path, &mut Vec<Evidence>)>,
) -> Result<Option<StoredTick>> {
    if !differs && evidence.is_none() {
        return Ok(None);
    }
    let frame = cursor.seek(tick)?;
    let capture = goldens.capture(frame, canvas)?;
    let actual = Some(&canvas.picture).filter(|_| goldens.plan.keeps(Golden::Picture(tick)));
    let expected = if capture.picture_fails() { capture.picture.value() } else { actual };
    let keeps_dump = goldens.plan.keeps(Golden::Quads(tick));
    if let Some((folder, saved)) = evidence
        && (differs || capture.picture.is_unusable() || capture.dump.is_unusable())
    {
        let artifacts = Artifacts {
            tick: Some(tick),
            expected,
            actual,
            expected_dump: capture.differing_dump(),
            actual_dump: Some(&capture.json[..]).filter(|_| keeps_dump),
            ..Artifacts::default()
        };
        saved.push(artifacts.save(&evidence::stem(folder, tick))?);
    }
    if !differs {
        return Ok(None);
    }
    let pictures = [expected.cloned(), actual.cloned()];
    let mut stored = StoredTick { tick: Some(tick), pictures, ..StoredTick::default() };
    match (capture.differing_snapshot, capture.dump.value().map(Vec::as_slice)) {
        (Some(new), Some([old])) if old.tick == tick => {
            stored.snapshots = [Some(old.clone()), Some(new)]
        }
        (Some(_), _) => {
            stored.finding = Some(Finding::remark(Subject::Golden, Remark::WrongDump(tick)))
        }
        (None, _) if keeps_dump && !capture.dump.is_unusable() => {
            stored.snapshots = [(); 2].map(|()| Some(Snapshot::of_visible(frame)));
        }
        (None, _) => {}
    }
    Ok(Some(stored))
}
