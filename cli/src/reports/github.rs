//! Annotations and a job summary, under GitHub Actions.

use std::env;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use laige_scene::Result;
use laige_scene::golden::Outcome;

use super::{Run, headline};
use crate::terminal::{counted, plain, say_anyway, slashed};

/// A summary may hold 1 MiB.
const MOST_SUMMARY_BYTES: usize = 500_000;

/// If standard output is not free, since it holds JSON, annotations go to standard error.
pub(crate) fn write(run: &Run, stdout_is_free: bool) -> Result<()> {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return Ok(());
    }
    for line in run.outcomes.iter().flat_map(|outcome| annotations(run, outcome)) {
        if stdout_is_free { say_anyway(line) } else { writeln!(io::stderr(), "{line}") }?;
    }
    match env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        Some(path) => Ok(File::options()
            .create(true)
            .append(true)
            .open(path)?
            .write_all(summary(run).as_bytes())?),
        None => Ok(()),
    }
}

fn annotations(run: &Run, outcome: &Outcome) -> Vec<String> {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(&plain(text)).replace(':', "%3A").replace(',', "%2C");
    let mut lines = Vec::new();
    if outcome.differs() {
        // A level's name follows its project's path.
        let file = Path::new(&outcome.name)
            .ancestors()
            .find(|path| path.exists())
            .map_or(outcome.name.clone(), slashed);
        let message: Vec<String> = [outcome.summary()]
            .into_iter()
            .chain(outcome.explanation())
            .chain(run.accept_one(outcome))
            .collect();
        let title = property(&format!("{} differs from its goldens", outcome.name));
        lines.push(format!(
            "::error file={},title={title}::{}",
            property(&file),
            data(message.join("\n").trim())
        ));
    }
    for problem in outcome.errors.iter().flat_map(|error| error.problems()) {
        let file = property(&problem.file().map_or(outcome.name.clone(), slashed));
        let place = problem
            .line()
            .zip(problem.column())
            .map(|(line, column)| format!(",line={line},col={column}"));
        lines.push(format!(
            "::error file={file}{}::{}",
            place.unwrap_or_default(),
            data(&problem.to_string())
        ));
    }
    lines
}

fn summary(run: &Run) -> String {
    let mut text = format!("## laige-scene\n\n{}\n\n", markdown(&run.totals()));
    let mut failures = run.outcomes.iter().filter(|outcome| !outcome.passed());
    while let Some(outcome) = failures.next() {
        let _ = writeln!(
            text,
            "- **{}**: {}",
            markdown(&plain(&outcome.name)),
            markdown(&headline(outcome))
        );
        outcome.explanation().iter().for_each(|line| _ = writeln!(text, "  - {}", markdown(line)));
        if text.len() > MOST_SUMMARY_BYTES {
            let _ = writeln!(text, "- and {}", counted(failures.by_ref().count(), "other"));
        }
    }
    if let Some(command) = run.accept_all() {
        let _ = writeln!(
            text,
            "\nIf the changes are right, run:\n\n<pre>{}</pre>\n",
            entities(&command)
        );
    }
    text
}

/// Text in which Markdown finds no markup, link or mention.
fn markdown(text: &str) -> String {
    let escaped = entities(text.trim_start()).replace("://", "&#58;//").replace("www.", "www&#46;");
    // A line that starts like a list or a heading would become one.
    match escaped.split_at_checked(escaped.find(|c: char| !c.is_ascii_digit()).unwrap_or(0)) {
        Some((digits, rest)) if rest.starts_with(['.', ')', '-', '+', '#', '=']) => {
            format!("{digits}\\{rest}")
        }
        _ => escaped,
    }
}

fn entities(text: &str) -> String {
    let escape = |c: char| {
        if r"\`*_[]<>&|~$@".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() }
    };
    text.chars().map(escape).collect()
}
