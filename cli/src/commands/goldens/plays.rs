//! Running a project's plays, and checking what they record.

use std::path::{Path, PathBuf};

use laige_core::io::output::write_file;
use laige_play::{Builds, Failure, Recording};
use laige_project::{Checker, Mode, Outcome, Play};
use laige_scene::{Backend, Error, ErrorKind, Problem, Renderer};

use crate::plays;
use crate::status::CommandResult;
use crate::terminal;

/// Runs a play and holds it against its goldens. Whatever goes wrong with the game is in the outcome.
pub(super) fn check(
    play: &Play,
    builds: &mut Builds,
    mode: Mode,
    backend: &Backend,
    evidence: Option<&Path>,
) -> CommandResult<Outcome> {
    let recording = match record(play, builds, mode) {
        Ok(Ok(recording)) => recording,
        Ok(Err(refusal)) => return Ok(refusal),
        Err(failure) => return Ok(failed(play, failure)),
    };
    // The picture of an earlier failure would now mislead.
    let _ = plays::picture_file(&picture_path(play)).remove();
    let mut checker = Checker::new(mode, Renderer::new(backend)?);
    if let Some(folder) = evidence {
        checker = checker.save_evidence(folder);
    }
    let outcome = without_scratch(
        checker.check(&play.case(recording.path(), &recording.captures)),
        &recording,
    );
    terminal::warnings(checker.renderer().warnings());
    if let Some(caveat) = recording.caveat().filter(|_| mode != Mode::Verify || outcome.differs()) {
        terminal::warning(format_args!("{}: {caveat}", terminal::plain(&play.name)));
    }
    Ok(outcome)
}

/// Records a play. Unless it is only verified, it runs twice, and the two runs must agree.
fn record(
    play: &Play,
    builds: &mut Builds,
    mode: Mode,
) -> Result<Result<Recording, Outcome>, Failure> {
    let take = plays::take(play)?;
    let launch = plays::prepare(play, builds)?;
    let recording = laige_play::record(&launch, &take)?;
    if let Some(late) = play.captures.iter().flatten().find(|&&tick| tick > recording.last_tick) {
        let message = format!(
            "captures: the script ends after tick {}, and never reaches {late}",
            recording.last_tick
        );
        return Err(Problem::new(message).into());
    }
    if mode != Mode::Verify
        && let Some(refusal) = unsteadiness(play, &recording, &laige_play::record(&launch, &take)?)?
    {
        return Ok(Err(refusal));
    }
    Ok(Ok(recording))
}

fn failed(play: &Play, mut failure: Failure) -> Outcome {
    let path = picture_path(play);
    plays::save_picture(&mut failure, &path);
    let ignored = path.with_file_name(".gitignore");
    if path.is_file() && !ignored.exists() {
        let _ = write_file(ignored, |out| Ok(out.write_all(b"*\n")?));
    }
    let details = Vec::from_iter(failure.details.iter().map(|line| format!("  {line}")));
    play.failure(failure.error.kind(), &failure.error.problems()[0].to_string(), &details)
}

/// Where the screen of a failed wait is saved.
fn picture_path(play: &Play) -> PathBuf {
    play.folder.join(".laige-scene").join(format!("{}.png", play.name))
}

/// The refusal of a play whose two runs differ in some pixel, since its goldens would fail at random.
fn unsteadiness(
    play: &Play,
    first: &Recording,
    second: &Recording,
) -> Result<Option<Outcome>, Failure> {
    if first.has_same_bytes(second)? {
        return Ok(None);
    }
    // The first run becomes goldens in its own temporary folder, and the second is held against them.
    let mut trial = play.clone();
    trial.goldens = first.path().with_file_name("goldens");
    let accepted = Checker::new(Mode::Accept, Renderer::cpu())
        .check(&trial.case(first.path(), &first.captures));
    if !accepted.errors.is_empty() {
        return Ok(Some(without_scratch(without_files(accepted), first)));
    }
    let checked = Checker::new(Mode::Verify, Renderer::cpu())
        .check(&trial.case(second.path(), &second.captures));
    if !checked.errors.is_empty() {
        return Ok(Some(without_scratch(without_files(checked), second)));
    }
    if !checked.differs() {
        return Ok(None);
    }
    let message =
        format!("two runs drew different pictures, so nothing is accepted; {}", checked.summary());
    let mut details: Vec<String> =
        checked.explanation().iter().map(|line| format!("  {line}")).collect();
    details.push("  look for threads that never rest, sound, the network, or a real clock".into());
    Ok(Some(play.failure(ErrorKind::Input, &message, &details)))
}

/// An outcome of the trial, less the temporary goldens that it tells of.
fn without_files(mut outcome: Outcome) -> Outcome {
    outcome.written.clear();
    outcome.missing.clear();
    outcome
}

/// An outcome whose problems call the recording by its play's name, and not by its temporary file.
fn without_scratch(mut outcome: Outcome, recording: &Recording) -> Outcome {
    let (file, name) = (recording.path(), PathBuf::from(format!("{}'s recording", outcome.name)));
    let is_in_it = |problem: &Problem| problem.file() == Some(&file);
    let rename = |it: &Problem| if is_in_it(it) { it.clone().in_file(&name) } else { it.clone() };
    for error in outcome.errors.iter_mut().filter(|error| error.problems().iter().any(is_in_it)) {
        let problems = error.problems().iter().map(rename).collect();
        *error = Error::from_problems(problems).of_kind(error.kind());
    }
    outcome.warnings = outcome.warnings.iter().map(rename).collect();
    outcome
}
