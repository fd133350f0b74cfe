//! The results on a terminal, or in a log.

use std::io;

use laige_scene::golden::Outcome;

use super::Run;
use crate::terminal::{self, BAD, GOOD, plain, say_anyway};

pub(crate) fn verdict(outcome: &Outcome) -> io::Result<()> {
    let (name, summary) = (plain(&outcome.name), outcome.summary());
    terminal::warnings(&outcome.warnings);
    if outcome.passed() {
        return say_anyway(format_args!("{GOOD}ok{GOOD:#}   {name}"));
    }
    let label = if outcome.errors.is_empty() { "FAIL" } else { "ERROR" };
    say_anyway(inert(format!("{BAD}{label}{BAD:#} {name}   {summary}").trim_end()))?;
    outcome
        .explanation()
        .iter()
        .try_for_each(|line| say_anyway(format_args!("  {}", inert(line))))?;
    outcome.errors.iter().for_each(terminal::errors);
    Ok(())
}

pub(crate) fn totals(run: &Run) -> io::Result<()> {
    say_anyway(run.totals())?;
    run.accept_all()
        .map_or(Ok(()), |command| say_anyway(format_args!("If the changes are right: {command}")))
}

/// GitHub's runner obeys a line of a log that starts with `::`, even after spaces, or that holds `##[`.
fn inert(line: &str) -> String {
    let line = line.replace("##[", r"##\[");
    if line.trim_start().starts_with("::") { format!("\\{line}") } else { line }
}
