//! The results as JSON. Fields may be added, and never removed.

use std::io;
use std::path::PathBuf;

use laige_scene::golden::{Capture, Cause, Outcome, PixelDifference};
use serde_json::{Value, json};

use super::Run;
use crate::json::{ProblemJson, print_json};
use crate::status::Status;
use crate::terminal::slashed;

pub(crate) fn print(run: &Run) -> io::Result<()> {
    /// Each result is made as it is written, so that a large run is not held twice.
    struct Results<'a>(&'a Run);

    impl serde::Serialize for Results<'_> {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.outcomes.iter().map(|outcome| result(self.0, outcome)))
        }
    }

    #[derive(serde::Serialize)]
    struct Document<'a> {
        ok: bool,
        passed: usize,
        failed: usize,
        errors: usize,
        renderer: Option<&'a str>,
        results: Results<'a>,
    }

    let [passed, failed, errors] = ["pass", "fail", "error"].map(|word| run.count(word));
    print_json(&Document {
        ok: failed + errors == 0,
        passed,
        failed,
        errors,
        renderer: run.renderer.as_deref(),
        results: Results(run),
    })
}

fn result(run: &Run, outcome: &Outcome) -> Value {
    let paths = |paths: &[PathBuf]| Value::from_iter(paths.iter().map(|path| slashed(path)));
    let errors: Vec<_> =
        outcome.errors.iter().flat_map(|error| ProblemJson::all(error.problems())).collect();
    let first = outcome.first_difference.as_ref();
    json!({
        "name": outcome.name,
        "status": Status::of_outcome(outcome).word(),
        "summary": outcome.summary(),
        "first_difference": first.map(|ticks| json!({ "tick": ticks.start(), "last_tick": ticks.end(), "layers": outcome.layers })),
        "causes": causes(&outcome.causes),
        "captures": Value::from_iter(outcome.captures.iter().map(capture)),
        "missing": paths(&outcome.missing),
        "orphans": paths(&outcome.orphans),
        "errors": errors,
        "warnings": ProblemJson::all(&outcome.warnings),
        "accept": run.accept_one(outcome),
    })
}

fn capture(capture: &Capture) -> Value {
    let pixels = |PixelDifference { count, bounds, levels, expected_size, actual_size, .. }| json!({ "count": count, "bounds": bounds, "levels": levels, "expected_size": expected_size, "actual_size": actual_size });
    json!({ "tick": capture.tick, "pixels": capture.pixels.map(pixels), "causes": causes(&capture.causes) })
}

fn causes(causes: &[Cause]) -> Value {
    causes.iter().map(|cause| json!({ "kind": cause.kind.to_string(), "subject": cause.subject, "detail": cause.detail })).collect()
}
