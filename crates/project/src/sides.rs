//! Holding two loaded scenes against each other, with no goldens: what `review` and `diff` do, and
//! `verify` once it has the old scene from git.

use std::collections::BTreeSet;
use std::path::Path;

use super::rules::Check;
use super::{evidence, playback};
use laige_compare::finding::{Change, Delta, Finding, Remark, Subject};
use laige_compare::outcome::Outcome;
use laige_compare::{add_repaints, cause::Cause, compare_sources, words};
use laige_frame::source::Source;

/// The outcome for a scene as it was and as it is. `evidence` is a folder of its own for its pictures.
pub(crate) fn compare_scenes(
    name: &str,
    old: &dyn Source,
    new: &dyn Source,
    check: Check,
    evidence: Option<&Path>,
) -> Outcome {
    let mut outcome = Outcome { warnings: new.run().warnings.clone(), ..Outcome::named(name) };
    compare_into([old, new], check, evidence, &mut outcome);
    outcome
}

pub(crate) fn compare_into(
    sources: [&dyn Source; 2],
    check: Check,
    evidence: Option<&Path>,
    outcome: &mut Outcome,
) {
    let compared = compare_sources(sources, check, outcome).and_then(|()| {
        let Some(folder) = evidence else { return Ok(()) };
        let first = outcome.first_difference.as_ref().map(|ticks| *ticks.start());
        let ticks: BTreeSet<u32> =
            outcome.captures.iter().filter_map(|capture| capture.tick).chain(first).collect();
        for &tick in &ticks {
            outcome.evidence.push(evidence::of_sources(sources.map(Some), tick, folder)?);
        }
        add_repaints(&mut outcome.causes, sources, &Vec::from_iter(ticks))?;
        playback::narrow(sources, outcome)?;
        playback::save(Some(sources[0]), sources[1], folder, outcome)
    });
    outcome.errors.extend(compared.err());
}

/// The cause for a scene that only the new side has.
pub(crate) fn scene_added(name: &str) -> Cause {
    of_scene(name, Change::Whole(Delta::Added))
}

/// The cause for a scene that only the old side has.
pub(crate) fn scene_removed(name: &str) -> Cause {
    of_scene(name, Change::Whole(Delta::Removed))
}

pub(crate) fn scene_renamed(name: &str, old_name: &str) -> Cause {
    of_scene(name, Change::Remark(Remark::RenamedFrom(old_name.into())))
}

fn of_scene(name: &str, change: Change) -> Cause {
    words::cause(&Finding::new(Subject::Named(name.into()), change), None)
}
