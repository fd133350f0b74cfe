//! The results as JUnit XML.

use std::fs;
use std::io;
use std::path::Path;

use laige_core::io::output::Output;
use laige_scene::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Run, headline};
use crate::terminal::plain;

pub(crate) fn write(run: &Run, file: &Output) -> Result<()> {
    let cases = run.outcomes.iter().map(|outcome| {
        let mut status = match outcome.errors.is_empty() {
            _ if outcome.passed() => TestCaseStatus::success(),
            true => TestCaseStatus::non_success(NonSuccessKind::Failure),
            false => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let accept =
            run.accept_one(outcome).map(|command| format!("\nIf the change is right: {command}"));
        status
            .set_message(text(headline(outcome)))
            .set_description(text(format!("{outcome}{}", accept.unwrap_or_default())));
        TestCase::new(text(plain(outcome.title())), status)
    });
    save(cases.collect(), file)
}

/// Writes the results of a run that stopped before it had any: one test with an error.
pub(crate) fn write_stopped(reason: &str, file: &Output) -> Result<()> {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    let headline = reason.lines().next().unwrap_or_default();
    status.set_message(text(headline.into())).set_description(text(reason.into()));
    save(vec![TestCase::new("verify", status)], file)
}

/// Whether a file is an earlier run's results.
pub(crate) fn is_ours(file: &Path) -> bool {
    let is_results = |text: String| {
        text.starts_with("<?xml") && text.contains("<testsuites name=\"laige-scene\"")
    };
    file.is_file() && fs::read_to_string(file).is_ok_and(is_results)
}

/// XML cannot hold these two characters, even escaped.
fn text(text: String) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn save(cases: Vec<TestCase>, file: &Output) -> Result<()> {
    let mut suite = TestSuite::new("goldens");
    for mut case in cases {
        case.set_classname("laige-scene");
        suite.add_test_case(case);
    }
    let mut report = Report::new("laige-scene");
    report.add_test_suite(suite);
    let text = report.to_string().map_err(io::Error::other)?;
    file.write(|out| Ok(out.write_all(text.as_bytes())?))
}
