//! `laige-scene check`.

use std::path::{Path, PathBuf};

use clap::Args;
use laige_scene::{Problem, Result, Scene};
use serde::Serialize;

use crate::args::{LoadArgs, TextOrJson};
use crate::json::{ProblemJson, print_json};
use crate::status::{Outcome, Status};
use crate::terminal::{self, GOOD, say_anyway, shown, slashed};

/// Validate scenes without rendering them, and list every problem
#[derive(Args)]
#[command(after_help = "Example:\n  laige-scene check scenes/*.json")]
pub(crate) struct Check {
    /// The files to check
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,

    #[command(flatten)]
    loading: LoadArgs,

    /// How to print the result
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Checked {
    scene: String,
    ok: bool,
    problems: Vec<ProblemJson>,
    warnings: Vec<ProblemJson>,
}

impl Check {
    pub(crate) fn run(&self) -> Outcome {
        let (mut status, mut results) = (Status::Done, Vec::new());
        for path in &self.scenes {
            let checked = self.check(path);
            status = status.max(checked.as_ref().map_or_else(Status::of, |_| Status::Done));
            match (self.format, &checked) {
                (TextOrJson::Text, Ok(warnings)) => {
                    terminal::warnings(warnings);
                    say_anyway(format_args!("{GOOD}ok{GOOD:#} {}", shown(path)))?;
                }
                (TextOrJson::Text, Err(error)) => terminal::errors(error),
                (TextOrJson::Json, _) => results.push(Checked {
                    scene: slashed(path),
                    ok: checked.is_ok(),
                    problems: ProblemJson::all(
                        checked.as_ref().err().map_or(&[], |error| error.problems()),
                    ),
                    warnings: ProblemJson::all(checked.as_deref().unwrap_or_default()),
                }),
            }
        }
        if self.format == TextOrJson::Json {
            print_json(&serde_json::json!({ "ok": status == Status::Done, "results": results }))?;
        }
        Ok(status)
    }

    /// Some limits depend on the tick, so the ticks that a scene names are simulated too.
    fn check(&self, path: &Path) -> Result<Vec<Problem>> {
        let scene = Scene::load_with(path, &self.loading.options())?;
        let mut frame = scene.simulate(scene.default_tick())?;
        frame.check()?;
        for &tick in scene.captures().iter().filter(|&&tick| tick != scene.default_tick()) {
            frame.seek(tick)?;
            frame.check()?;
        }
        Ok(scene.warnings().to_vec())
    }
}
