//! Running a project's plays, and checking what they record.

use std::path::Path;
use std::time::Duration;

use laige_project::{Checker, Mode, Outcome, Play, Recorder};
use laige_scene::{Backend, ErrorKind, Renderer};

use crate::record::{Fault, Launch, Recording, TIMEOUT_SECONDS, Take};
use crate::status::CommandResult;
use crate::terminal;

/// Runs a play and holds it against its goldens. Whatever goes wrong with the game is in the outcome.
pub(super) fn check(
    play: &Play,
    mode: Mode,
    backend: &Backend,
    evidence: Option<&Path>,
) -> CommandResult<Outcome> {
    let recording = match record(play) {
        Ok(recording) => recording,
        Err(fault) => return Ok(failure(play, &fault)),
    };
    if mode != Mode::Verify {
        match record(play).and_then(|again| unsteadiness(play, &recording, &again)) {
            Ok(None) => {}
            Ok(Some(refusal)) => return Ok(refusal),
            Err(fault) => return Ok(failure(play, &fault)),
        }
    }
    let mut checker = Checker::new(mode, Renderer::new(backend)?);
    if let Some(folder) = evidence {
        checker = checker.save_evidence(folder);
    }
    let outcome = checker.check(&play.case(recording.path()));
    terminal::warnings(checker.renderer().warnings());
    if let Some(caveat) = recording.caveat().filter(|_| mode != Mode::Verify || outcome.differs()) {
        terminal::warning(format_args!("{}: {caveat}", terminal::plain(&play.name)));
    }
    Ok(outcome)
}

fn record(play: &Play) -> Result<Recording, Fault> {
    let launch = Launch {
        command: play.command.iter().map(Into::into).collect(),
        folder: Some(play.folder.clone()).filter(|folder| !folder.as_os_str().is_empty()),
        home: play.home.clone(),
        is_hooked: play.recorder == Recorder::Sdl,
    };
    launch.note_inputs();
    launch.record(&Take {
        last_tick: play.ticks,
        input: play.input.clone(),
        own_ticks: Vec::new(),
        timeout: play.timeout.unwrap_or(Duration::from_secs(TIMEOUT_SECONDS.into())),
    })
}

fn failure(play: &Play, fault: &Fault) -> Outcome {
    let output: Vec<String> = fault.output().iter().map(|line| format!("  | {line}")).collect();
    play.failure(fault.kind(), &fault.to_string(), &output)
}

/// The refusal of a play whose two runs differ in some pixel, since its goldens would fail at random.
fn unsteadiness(
    play: &Play,
    first: &Recording,
    second: &Recording,
) -> Result<Option<Outcome>, Fault> {
    if first.has_same_bytes(second)? {
        return Ok(None);
    }
    // The first run becomes goldens in its own temporary folder, and the second is held against them.
    let mut trial = play.clone();
    trial.goldens = first.path().with_file_name("goldens");
    let accepted = Checker::new(Mode::Accept, Renderer::cpu()).check(&trial.case(first.path()));
    if !accepted.errors.is_empty() {
        return Ok(Some(without_files(accepted)));
    }
    let checked = Checker::new(Mode::Verify, Renderer::cpu()).check(&trial.case(second.path()));
    if !checked.errors.is_empty() {
        return Ok(Some(without_files(checked)));
    }
    if !checked.differs() {
        return Ok(None);
    }
    let message =
        format!("two runs drew different pictures, so nothing is accepted; {}", checked.summary());
    let mut details: Vec<String> =
        checked.explanation().iter().map(|line| format!("  {line}")).collect();
    details.push("  look for threads, sound, the network, or files outside the home".into());
    Ok(Some(play.failure(ErrorKind::Input, &message, &details)))
}

/// An outcome of the trial, less the temporary goldens that it tells of.
fn without_files(mut outcome: Outcome) -> Outcome {
    outcome.written.clear();
    outcome.missing.clear();
    outcome
}
