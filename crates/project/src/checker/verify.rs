//! Verifying one scene. The stored timeline decides most verdicts. If it fails, the old scene is
//! sought in git, since that can be explained at any tick; the stored captures explain otherwise.

use crate::rules::Check;
use std::path::Path;

use super::recorded;
use super::stored::{Canvas, Capture, Goldens, Stored, Timelines};
use crate::case::Case;
use crate::evidence::{self, Exhibits};
use crate::history::{History, NoHistory};
use crate::playback;
use crate::sides::{compare_into, scene_renamed};
use crate::store::{self, Golden};
use laige_compare::finding::{Finding, Remark, Subject};
use laige_compare::outcome::{Evidence, Outcome};
use laige_compare::snapshot::state::Snapshot;
use laige_compare::snapshot::timeline::Timeline;
use laige_compare::{Comparer, Side, Still};
use laige_core::error::{Problem, Result};
use laige_frame::Frame;
use laige_frame::source::Source;

/// It names no file, so that a run can say it once for all its scenes.
fn outdated(stored: &Timeline) -> Problem {
    Problem::new(format!(
        "a timeline of version {} is checked as it was accepted, and a new one would guard more; \
         `laige-scene accept` upgrades it",
        stored.version
    ))
}

/// `evidence` is the folder for this case's pictures and dumps.
pub(super) fn run(
    case: &Case,
    goldens: Goldens<'_>,
    canvas: &mut Canvas,
    history: &mut History,
    evidence: Option<&Path>,
    outcome: &mut Outcome,
) -> Result<()> {
    let (source, stored) = (goldens.source, goldens.timeline()?);
    stored.note_if_unusable(outcome);
    let mut timelines = None;
    if let Stored::Read(stored, _) = stored {
        if stored.leaves_unguarded(source, goldens.plan.check == Check::Pixels) {
            outcome.warnings.push(outdated(&stored));
        }
        timelines = Some(Timelines::new(stored, source, goldens.plan.check)?);
    }
    let comparer = match &timelines {
        Some(timelines) => timelines.comparer(source),
        None => {
            if goldens.plan.keeps_timeline {
                Timeline::check_length(source)?;
            }
            Comparer::new(
                [Side::default(), Side { source: Some(source), timeline: None }],
                goldens.plan.check,
            )
        }
    };

    let mut no_history = None;
    if let (Some(timelines), true) = (&timelines, comparer.differs() && case.is_in_suite) {
        match explain_from_git(case, source, timelines, history, evidence) {
            Ok(explained) => {
                *outcome = Outcome { warnings: std::mem::take(&mut outcome.warnings), ..explained };
                note_unusable_captures(goldens, outcome)?;
            }
            Err(reason) => no_history = Some(reason),
        }
    }
    if outcome.causes.is_empty() && source.is_recording() {
        recorded::verify(goldens, timelines.as_ref(), canvas, evidence, outcome)?;
    } else if outcome.causes.is_empty() {
        let wants_old_scene = explain_from_files(comparer, goldens, canvas, evidence, outcome)?;
        outcome.advice = no_history.filter(|_| wants_old_scene).map(|reason| reason.to_string());
    }
    if let Some(former) = &case.former {
        outcome.causes.insert(0, scene_renamed(case.name(), &former.name));
        outcome.same_picture = false;
    }
    Ok(())
}

/// The outcome of holding the scene against its old self, which must give the stored timeline.
fn explain_from_git(
    case: &Case,
    source: &dyn Source,
    timelines: &Timelines,
    history: &mut History,
    evidence: Option<&Path>,
) -> Result<Outcome, NoHistory> {
    let (old, is_edited) = history.accepted_scene(case)?;
    let gives_timeline = Timelines::new(timelines.stored.clone(), &*old, timelines.check)
        .is_ok_and(|then| !then.comparer(&*old).differs());
    let mut outcome = Outcome { edited: Some(is_edited), ..Outcome::named(case.name()) };
    if gives_timeline {
        compare_into([&*old, source], timelines.check, evidence, &mut outcome);
    }
    if outcome.causes.is_empty() { Err(history.why_another(case)) } else { Ok(outcome) }
}

/// Gives the comparer each stored capture, and concludes. Tells whether the old scene would say more.
fn explain_from_files(
    mut comparer: Comparer<'_>,
    goldens: Goldens<'_>,
    canvas: &mut Canvas,
    evidence: Option<&Path>,
    outcome: &mut Outcome,
) -> Result<bool> {
    let mut cursor = goldens.source.cursor();
    for &tick in &goldens.plan.captures {
        let frame = cursor.seek(tick)?;
        let capture = goldens.capture(frame, canvas)?;
        capture.picture.note_if_unusable(outcome);
        capture.dump.note_if_unusable(outcome);
        let picture = Some(&canvas.picture).filter(|_| goldens.plan.keeps_pictures);
        let now = Still { frame: Some(frame), snapshot: None, picture };
        let differs = add_capture(&mut comparer, &capture, frame, now, goldens.plan.keeps_dumps)?;
        if let (Some(folder), true) =
            (evidence, differs || capture.picture.is_unusable() || capture.dump.is_unusable())
        {
            let exhibits = Exhibits {
                tick: Some(tick),
                expected: if capture.picture_fails() { capture.picture.value() } else { picture },
                actual: picture,
                expected_dump: match &capture.dump {
                    Stored::Read(_, bytes) if capture.dump_fails() => Some(bytes),
                    _ => None,
                },
                actual_dump: Some(&capture.json[..]).filter(|_| goldens.plan.keeps_dumps),
                ..Exhibits::default()
            };
            outcome.evidence.push(exhibits.save(&evidence::stem(folder, tick))?);
        }
    }
    comparer.conclude(outcome);
    outcome.is_new = !outcome.missing.is_empty() && store::list(goldens.folder)?.is_empty();
    let is_unseen = outcome.is_new && outcome.evidence.iter().all(|saved| saved.actual.is_none());
    if let (Some(folder), true) = (evidence, comparer.timelines_differ() || is_unseen) {
        // What is drawn now at the first tick that differs is shown, though nothing is stored of it.
        let tick = outcome.first_difference.as_ref().map_or(0, |ticks| *ticks.start());
        // A capture whose picture is not kept has no picture yet.
        let is_bare = |saved: &Evidence| saved.tick == Some(tick) && saved.actual.is_none();
        let bare = outcome.evidence.iter().position(is_bare).map(|at| outcome.evidence.remove(at));
        if !outcome.evidence.iter().any(|saved| saved.tick == Some(tick)) {
            let saved = evidence::of_sources([None, Some(goldens.source)], tick, folder)?;
            let Evidence { expected_dump, actual_dump, .. } = bare.unwrap_or_default();
            let actual_dump = saved.actual_dump.clone().or(actual_dump);
            outcome.evidence.push(Evidence { expected_dump, actual_dump, ..saved });
        }
        playback::save(None, goldens.source, folder, outcome)?;
    }
    Ok(comparer.wants_old_source())
}

/// Gives the comparer what is stored of one capture. Tells whether that counts as a difference.
fn add_capture(
    comparer: &mut Comparer<'_>,
    capture: &Capture,
    frame: &Frame,
    now: Still<'_>,
    keeps_dumps: bool,
) -> Result<bool> {
    let picture = match &capture.picture {
        Stored::Same => now.picture,
        other => other.value(),
    };
    let matching;
    let (old, new) = match (&capture.differing_snapshot, capture.dump.value().map(Vec::as_slice)) {
        (Some(new), Some([old])) if old.tick == frame.tick => (Some(old), Some(new)),
        (Some(_), _) => {
            let finding = Finding::remark(Subject::Golden, Remark::WrongDump(frame.tick));
            comparer.add_finding(frame.tick, capture.pixels, finding);
            return Ok(true);
        }
        (None, _) if keeps_dumps && !capture.dump.is_unusable() && capture.pixels.is_some() => {
            matching = Snapshot::of_visible(frame);
            (Some(&matching), Some(&matching))
        }
        (None, _) => (None, None),
    };
    comparer.add_tick(
        [Still { frame: None, snapshot: old, picture }, Still { snapshot: new, ..now }],
        capture.pixels,
        0,
    )
}

/// With the old scene at hand, the stored captures are read only to find those that are unusable.
fn note_unusable_captures(goldens: Goldens<'_>, outcome: &mut Outcome) -> Result<()> {
    recorded::stored_draws(goldens)?.note_if_unusable(outcome);
    for &tick in &goldens.plan.captures {
        if goldens.plan.keeps_pictures {
            goldens.read(Golden::Picture(tick), None, store::picture)?.note_if_unusable(outcome);
        }
        if goldens.plan.keeps_dumps {
            let parse = |path: &Path, bytes: &[u8]| store::dump(path, bytes, &[]);
            goldens.read(Golden::Quads(tick), None, parse)?.note_if_unusable(outcome);
        }
    }
    Ok(())
}
