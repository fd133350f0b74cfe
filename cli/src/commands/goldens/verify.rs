//! `laige-scene verify`.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory};
use laige_scene::golden::{self, Mode};

use super::{GOLDENS, SCENES, SuiteArgs, runner};
use crate::args::{LoadArgs, TextOrJson};
use crate::paths::lies_within;
use crate::reports::{Accepting, Run, github, html, json, junit, text};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::{self, say_anyway, shown, slashed};

/// Check scenes against their goldens, and say what changed
///
/// Under GitHub Actions it also writes annotations and a job summary.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  laige-scene verify\n  laige-scene verify 'scenes/caves/*' --report report/"
)]
pub(crate) struct Verify {
    #[command(flatten)]
    pub(in crate::commands) suite: SuiteArgs,

    /// Write an HTML report, with the actual pictures and dumps, into this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: TextOrJson,

    /// Take only part I of N, counted from 1, for a matrix of jobs
    #[arg(long, value_name = "I/N", value_parser = parse_shard, default_value = "1/1", hide_default_value = true)]
    shard: (u32, u32),
}

fn parse_shard(text: &str) -> Result<(u32, u32), &'static str> {
    let shard =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    shard
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("expected I/N with I from 1 to N, as in 2/4")
}

impl Verify {
    pub(crate) fn run(&self) -> Outcome {
        let evidence = self.report.as_deref().map(html::evidence_folder);
        if let Some(path) = self
            .report
            .iter()
            .chain(&evidence)
            .chain(&self.junit)
            .find(|path| lies_within(path, &self.suite.goldens))
        {
            return Err(Failure::Usage(format!(
                "{} is under the goldens, where verify never writes",
                shown(path)
            )));
        }
        if let Some(folder) = self.report.as_ref().filter(|folder| {
            lies_within(folder, &self.suite.scenes) && self.suite.exclude.is_empty()
        }) {
            return Err(Failure::Usage(format!(
                "--report {}: among the scenes, its dumps would be taken for scenes; choose another folder, or --exclude it",
                shown(folder)
            )));
        }
        if let Some(file) = self.junit.as_ref().filter(|file| {
            file.exists() && lies_within(file, &self.suite.scenes) && !is_junit(file)
        }) {
            return Err(Failure::Usage(format!(
                "--junit {}: this file is among the scenes; choose another",
                shown(file)
            )));
        }
        evidence.iter().for_each(|folder| html::clear_evidence(folder));
        let is_text = self.format == TextOrJson::Text;
        let tell =
            |outcome: &golden::Outcome| if is_text { text::verdict(outcome) } else { Ok(()) };
        let suite = self.suite.suite().shard(self.shard.0, self.shard.1);
        let run = runner::run(
            &suite,
            Mode::Verify,
            &self.suite.backend.backend()?,
            evidence.as_deref(),
            tell,
        )?;
        let run = Run { accepting: Some(self.accepting()), ..run };

        if is_text { text::totals(&run) } else { json::print(&run) }?;
        // One report that cannot be written does not keep the others from being.
        let written = [
            self.report.iter().try_for_each(|folder| html::write(&run, folder)),
            self.junit.iter().try_for_each(|file| junit::write(&run, file)),
            github::write(&run, is_text),
        ];
        let status = Status::of_all(&run.outcomes);
        if let (Some(folder), Ok(()), true) = (&self.report, &written[0], is_text) {
            say_anyway(format_args!("Report: {}", shown(&folder.join(html::PAGE))))?;
        }
        Ok(written
            .iter()
            .filter_map(|result| result.as_ref().err())
            .inspect(|error| terminal::errors(error))
            .map(Status::of)
            .fold(status, Status::max))
    }

    /// The flags that `accept` needs to see the scenes as this run did.
    fn accepting(&self) -> Accepting {
        let SuiteArgs { scenes, goldens, exclude, filters, .. } = &self.suite;
        let folders = [("scenes", scenes, SCENES), ("goldens", goldens, GOLDENS)];
        let mut flags: Vec<_> = (folders.into_iter())
            .filter(|(_, given, default)| *given != Path::new(default))
            .map(|(flag, given, _)| (flag.to_owned(), Some(slashed(given))))
            .chain(exclude.iter().map(|glob| ("exclude".into(), Some(glob.clone()))))
            .collect();

        let matches = crate::Cli::command().get_matches();
        let loading = LoadArgs::augment_args(clap::Command::new("loading"));
        for (argument, given) in loading
            .get_arguments()
            .zip(std::iter::repeat(matches.subcommand_matches("verify")).flatten())
        {
            let (id, flag) = (argument.get_id().as_str(), argument.get_long().unwrap_or_default());
            if given.value_source(id) == Some(clap::parser::ValueSource::CommandLine) {
                let values = given.get_raw(id).into_iter().flatten();
                flags.extend(values.map(|value| {
                    (
                        flag.into(),
                        argument
                            .get_action()
                            .takes_values()
                            .then(|| value.to_string_lossy().into()),
                    )
                }));
            }
        }
        Accepting { flags, filters: filters.clone() }
    }
}

/// Whether a file is an earlier run's results.
fn is_junit(file: &Path) -> bool {
    file.is_file() && std::fs::read_to_string(file).is_ok_and(|text| text.contains("<testsuites"))
}
