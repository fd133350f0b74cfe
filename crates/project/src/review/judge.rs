//! The verdict on one pair of scenes.

use std::path::{Path, PathBuf};

use super::changes::Changes;
use super::pairs::Pair;
use super::side::Side;
use crate::case::Case;
use crate::config::SCENES;
use crate::evidence;
use crate::rules::Check;
use crate::sides::{compare_scenes, scene_added, scene_removed, scene_renamed};
use laige_compare::outcome::Outcome;
use laige_compare::preflight;
use laige_core::error::{Error, ErrorKind, Problem};
use laige_frame::source::Source;
use laige_import::{FileKind, detect};

pub(super) struct Judge<'a> {
    pub(super) old: &'a Side,
    pub(super) new: &'a Side,
    pub(super) changes: &'a Changes,
    /// What messages call the old side.
    pub(super) old_label: &'a str,
}

pub(super) struct Verdict {
    pub(super) outcome: Outcome,
    /// What a reviewer should know of it, and that fails nothing.
    pub(super) note: Option<Problem>,
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, note: None }
    }
}

impl Judge<'_> {
    /// `evidence` is a folder for this pair's pictures alone.
    pub(super) fn verdict(&self, pair: Pair<'_>, evidence: Option<&Path>) -> Verdict {
        let (mut verdict, edited) = match pair {
            Pair::Kept { old, new } if !self.may_differ(old, new) => {
                (Outcome::named(new.name()).into(), false)
            }
            Pair::Kept { old, new } => (self.both(old, new, evidence), self.changes.edited(new)),
            Pair::Renamed { old, new } => {
                let mut verdict = self.both(old, new, evidence);
                if verdict.outcome.differs() {
                    verdict.outcome.causes.insert(0, scene_renamed(new.name(), old.name()));
                }
                (verdict, true)
            }
            Pair::Added(new) => (self.added(new, evidence), true),
            Pair::Removed(old) => (self.removed(old, evidence), true),
        };
        verdict.outcome.edited = Some(edited);
        // Saving one level changes the file of them all, so that says nothing of the others.
        let is_edited_file =
            edited && matches!(pair, Pair::Kept { new, .. } if new.place.level.is_none());
        if is_edited_file && verdict.outcome.passed() && verdict.note.is_none() {
            verdict.outcome.same_picture = true;
        }
        verdict
    }

    fn may_differ(&self, old: &Case, new: &Case) -> bool {
        old.suite.settings().of_loading() != new.suite.settings().of_loading()
            || self.changes.reach(new, self.new.is_adopted())
    }

    fn both(&self, old: &Case, new: &Case, evidence: Option<&Path>) -> Verdict {
        match (self.old.load(old), self.new.load(new)) {
            (Ok(was), Ok(is)) => {
                let check = new.suite.settings().check.unwrap_or(Check::Pixels);
                let mut outcome = compare_scenes(new.name(), &*was, &*is, check, evidence);
                // Some scenes load, and pass a limit only when they are run.
                if outcome.errors.iter().any(|error| error.kind() == ErrorKind::Input)
                    && let Err(before) = preflight(&*was)
                {
                    if preflight(&*is).is_ok() {
                        return self.mended(new, &*is, &before, evidence);
                    }
                    return self.already_broken(new, &outcome.errors.remove(0));
                }
                outcome.into()
            }
            (Ok(_), Err(error)) => broken(new, error),
            (Err(before), Ok(is)) => self.mended(new, &*is, &before, evidence),
            (Err(before), Err(_)) => self.already_broken(new, &before),
        }
    }

    fn added(&self, new: &Case, evidence: Option<&Path>) -> Verdict {
        match self.new.load(new).and_then(runnable) {
            Ok(scene) => alone(new, &*scene, true, evidence).into(),
            Err(error) if self.may_be_foreign(new) => noted(new, "it was passed over", &error),
            Err(error) if !self.changes.reach(new, self.new.is_adopted()) => {
                self.already_broken(new, &error)
            }
            Err(error) => broken(new, error),
        }
    }

    fn removed(&self, old: &Case, evidence: Option<&Path>) -> Verdict {
        match self.old.load(old).and_then(runnable) {
            Ok(scene) => alone(old, &*scene, false, evidence).into(),
            Err(error) => {
                noted(old, &format!("it is gone, and did not load at {}", self.old_label), &error)
            }
        }
    }

    /// With nothing to hold it against, a scene that loads again counts as new.
    fn mended(
        &self,
        new: &Case,
        scene: &dyn Source,
        before: &Error,
        evidence: Option<&Path>,
    ) -> Verdict {
        let mut outcome = alone(new, scene, true, evidence);
        outcome.causes[0].detail = format!("counts as new: it does not load at {}", self.old_label);
        let verdict = noted(new, "its old side cannot be drawn", before);
        outcome.warnings = verdict.outcome.warnings;
        Verdict { outcome, note: verdict.note }
    }

    fn already_broken(&self, new: &Case, error: &Error) -> Verdict {
        noted(new, &format!("it was already broken at {}", self.old_label), error)
    }

    /// Without a project file, JSON that does not load may be anyone's, unless it is among `scenes/`.
    fn may_be_foreign(&self, case: &Case) -> bool {
        self.new.is_adopted()
            && detect(&case.scene, &case.options) == FileKind::Scene
            && !case.place.file.iter().any(|name| name == SCENES)
    }
}

fn runnable(scene: Box<dyn Source>) -> laige_core::error::Result<Box<dyn Source>> {
    if scene.hints().whole_map.is_none() {
        preflight(&*scene)?;
    }
    Ok(scene)
}

fn broken(case: &Case, error: Error) -> Verdict {
    Outcome { errors: vec![error], ..Outcome::named(case.name()) }.into()
}

/// A verdict that passes, with a note that gives the first problem of an error.
fn noted(case: &Case, what: &str, error: &Error) -> Verdict {
    let problem = &error.problems()[0];
    let is_own = problem.file() == Some(case.scene());
    let why = if is_own { problem.message().to_owned() } else { problem.to_string() };
    let note = Problem::new(format!("{what}: {why}")).in_file(&PathBuf::from(case.name()));
    let outcome = Outcome { warnings: vec![note.clone()], ..Outcome::named(case.name()) };
    Verdict { outcome, note: Some(note) }
}

/// The outcome for a scene that only one side has.
fn alone(case: &Case, scene: &dyn Source, is_new: bool, evidence: Option<&Path>) -> Outcome {
    let mut outcome = Outcome::named(case.name());
    let mut sources = [None, None];
    sources[usize::from(is_new)] = Some(scene);
    outcome.causes.push(if is_new { scene_added(case.name()) } else { scene_removed(case.name()) });
    if let Some(folder) = evidence {
        match evidence::of_sources(sources, scene.default_tick(), folder) {
            Ok(saved) => outcome.evidence.push(saved),
            Err(error) => outcome.errors.push(error),
        }
    }
    outcome
}
