//! `laige-scene accept`.

use std::io;

use clap::Args;
use laige_project::{IgnoredFolder, Mode, Outcome, keep_in_git};

use super::runner;
use super::suite_args::{ScopeArgs, SuiteArgs};
use crate::args::BackendArgs;
use crate::status::{CommandResult, Status};
use crate::terminal::{self, counted, plain, say_anyway, shown};

/// Store what the scenes draw now as their goldens
///
/// Only goldens that are different, damaged or missing are written, and orphans are removed.
#[derive(Args)]
#[command(after_help = "Example:\n  laige-scene accept scenes/island.json")]
pub(crate) struct Accept {
    #[command(flatten)]
    scope: ScopeArgs,

    #[command(flatten)]
    suite: SuiteArgs,

    #[command(flatten)]
    pub(in crate::commands) backend: BackendArgs,

    /// List what would be written and removed, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Accept {
    pub(crate) fn run(&self) -> CommandResult {
        let (mode, [wrote, removed]) = match self.dry_run {
            true => (Mode::DryRun, ["would write", "would remove"]),
            false => (Mode::Accept, ["wrote", "removed"]),
        };
        let print = |outcome: &Outcome| -> io::Result<()> {
            terminal::warnings(&outcome.warnings);
            for path in &outcome.written {
                say_anyway(format_args!("{wrote} {}", shown(path)))?;
            }
            for path in &outcome.removed {
                say_anyway(format_args!("{removed} {}", shown(path)))?;
            }
            outcome.errors.iter().for_each(terminal::errors);
            Ok(())
        };
        let backend = self.backend.backend()?;
        let project = self.scope.project(&self.suite)?;
        let selection = project.select()?;
        let run = runner::run(&selection, mode, &backend, None, print)?;

        let written =
            Vec::from_iter(run.outcomes.iter().flat_map(|outcome| outcome.written.clone()));
        for folder in project.golden_folders()?.iter().filter(|_| !self.dry_run) {
            for path in keep_in_git(folder, &written, IgnoredFolder::Leave)? {
                say_anyway(format_args!("wrote {}, as git ignored the goldens", shown(&path)))?;
            }
        }
        let orphans: usize = run.outcomes.iter().map(|outcome| outcome.removed.len()).sum();
        let broken = run.outcomes.iter().filter(|outcome| !outcome.errors.is_empty()).count();
        say_anyway(format_args!(
            "{}: {wrote} {}, {removed} {}{}; drawn by {}",
            counted(run.cases(), "scene"),
            counted(written.len(), "golden"),
            counted(orphans, "orphan"),
            if broken > 0 { format!(", {broken} with errors") } else { String::new() },
            plain(run.renderer.as_deref().unwrap_or_default()),
        ))?;
        Ok(Status::of_all(&run.outcomes))
    }
}
