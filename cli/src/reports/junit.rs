//! The results as JUnit XML.

use std::io;
use std::path::Path;

use laige_scene::{Result, write_file};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Run, headline};
use crate::terminal::plain;

pub(crate) fn write(run: &Run, file: &Path) -> Result<()> {
    // XML cannot hold these two, even escaped.
    let text = |text: String| text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let mut suite = TestSuite::new("goldens");
    suite.add_test_cases(run.outcomes.iter().map(|outcome| {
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
        let mut case = TestCase::new(text(plain(&outcome.name)), status);
        case.set_classname("laige-scene");
        case
    }));
    let mut report = Report::new("laige-scene");
    report.add_test_suite(suite);
    write_file(file, |out| {
        Ok(out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())?)
    })
}
