//! `laige-scene accept`.

use std::io;

use clap::Args;
use laige_scene::golden::{self, Mode};

use super::{SuiteArgs, runner};
use crate::status::{Outcome, Status};
use crate::terminal::{self, counted, plain, say_anyway, shown};

/// Store what the scenes draw now as their goldens
///
/// Only goldens that are different, damaged or missing are written, and orphans are removed.
#[derive(Args)]
#[command(after_help = "Example:\n  laige-scene accept scenes/island.json")]
pub(crate) struct Accept {
    #[command(flatten)]
    pub(in crate::commands) suite: SuiteArgs,

    /// List what would be written and removed, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Accept {
    pub(crate) fn run(&self) -> Outcome {
        let (mode, [wrote, removed]) = match self.dry_run {
            true => (Mode::DryRun, ["would write", "would remove"]),
            false => (Mode::Accept, ["wrote", "removed"]),
        };
        let tell = |outcome: &golden::Outcome| -> io::Result<()> {
            terminal::warnings(&outcome.warnings);
            outcome
                .written
                .iter()
                .try_for_each(|path| say_anyway(format_args!("{wrote} {}", shown(path))))?;
            outcome
                .removed
                .iter()
                .try_for_each(|path| say_anyway(format_args!("{removed} {}", shown(path))))?;
            outcome.errors.iter().for_each(terminal::errors);
            Ok(())
        };
        let run =
            runner::run(&self.suite.suite(), mode, &self.suite.backend.backend()?, None, tell)?;

        let total =
            |count: fn(&golden::Outcome) -> usize| run.outcomes.iter().map(count).sum::<usize>();
        let (files, orphans) =
            (total(|outcome| outcome.written.len()), total(|outcome| outcome.removed.len()));
        let broken = total(|outcome| (!outcome.errors.is_empty()).into());
        say_anyway(format_args!(
            "{}: {wrote} {}, {removed} {}{}; drawn by {}",
            counted(run.cases(), "scene"),
            counted(files, "golden"),
            counted(orphans, "orphan"),
            if broken > 0 { format!(", {broken} with errors") } else { String::new() },
            plain(run.renderer.as_deref().unwrap_or_default()),
        ))?;
        Ok(Status::of_all(&run.outcomes))
    }
}
