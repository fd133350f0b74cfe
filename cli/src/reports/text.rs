//! The results on a terminal, or in a log.

use std::io;

use laige_project::Outcome;

use super::Run;
use super::causes::{Room, Summary, noun_for};
use crate::terminal::{self, BAD, GOOD, counted, plain, say_anyway};

pub(crate) fn verdict(outcome: &Outcome) -> io::Result<()> {
    let (name, summary) = (plain(outcome.title()), outcome.summary());
    terminal::warnings(&outcome.warnings);
    if outcome.passed() {
        let note = if outcome.same_picture { "   changed, with the same picture" } else { "" };
        return say_anyway(format_args!("{GOOD}ok{GOOD:#}   {name}{note}"));
    }
    let label = if outcome.errors.is_empty() { "FAIL" } else { "ERROR" };
    say_anyway(format!("{BAD}{label}{BAD:#} {name}   {summary}").trim_end())?;
    for line in outcome.explanation() {
        say_anyway(format_args!("  {line}"))?;
    }
    outcome.errors.iter().for_each(terminal::errors);
    Ok(())
}

/// What follows the verdicts: the summary by cause, what would tell more, and the totals.
pub(crate) fn totals(run: &Run) -> io::Result<()> {
    // The lines of a single failure are their own summary.
    if run.outcomes.iter().filter(|outcome| !outcome.causes.is_empty()).count() > 1 {
        let noun = if run.noun == "scene" { noun_for(&run.outcomes) } else { run.noun };
        let summary = Summary::of(&run.outcomes, noun, Room { rows: 20, names: 3 });
        say_anyway("By cause:")?;
        summary.lines().iter().try_for_each(say_anyway)?;
        if summary.left_out > 0 {
            say_anyway(format_args!("  and {}", counted(summary.left_out, "more cause")))?;
        }
    }
    for advice in run.advice() {
        say_anyway(advice)?;
    }
    say_anyway(run.totals())?;
    if let Some(command) = run.accept_all() {
        say_anyway(format_args!("If the changes are right: {command}"))?;
    }
    Ok(())
}
