//! `laige-scene adopt`.

use std::path::{Path, PathBuf};

use clap::Args;
use laige_scene::golden::{Adoption, Case, Mode, Outcome, Project};
use laige_scene::{Backend, ErrorKind, Output};

use super::runner;
use crate::repository::RepositoryRoot;
use crate::status::{CommandResult, Failure, Status};
use crate::terminal::{self, counted, plain, say_anyway, shown};

const PROJECT_FILE: &str = "laige-scene.toml";
const WORKFLOW: &str = include_str!("../../../templates/adopt/workflow.yml");

/// Set up a game that exists: find its maps and scenes, write laige-scene.toml, and accept
///
/// It also adds lines to .gitattributes, and a GitHub workflow, at the repository's root. No file is
/// ever overwritten.
#[derive(Args)]
#[command(after_help = "Example:\n  laige-scene adopt && laige-scene verify")]
pub(crate) struct Adopt {
    /// The game's folder, where the project file goes [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,

    /// Show the project file and what else would be written, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Adopt {
    pub(crate) fn run(&self) -> CommandResult {
        let mut file = self.folder.clone().unwrap_or_default().join(PROJECT_FILE);
        if self.folder.is_none()
            && let Some(above) = Project::find(&[] as &[&Path])?.file()
        {
            file = above.into();
        }
        let root = file.parent().unwrap_or(Path::new(""));
        if file.symlink_metadata().is_ok() {
            return self.complete(&file, root);
        }

        let mut adoption = Adoption::plan(root)?;
        if adoption.scene_count() == 0 {
            adoption.left_out().iter().for_each(|(_, error)| terminal::errors(error));
            return Err(Failure::Usage(format!(
                "there is nothing to adopt in {}: no Tiled map, LDtk project or scene that loads; \
                 `laige-scene init` starts a new project",
                self.folder.as_deref().map_or("this folder".into(), shown)
            )));
        }
        self.create(&file, adoption.project_file().as_bytes())?;
        let mut status = Status::Done;
        if self.dry_run {
            for line in adoption.project_file().lines() {
                say_anyway(format!("  {line}").trim_end())?;
            }
        } else {
            status = accept_or_leave_out(&file, &mut adoption)?;
        }
        for folder in adoption.golden_folders() {
            let verb = if self.dry_run { "would write" } else { "wrote" };
            say_anyway(format_args!("{verb} {}/", shown(&folder)))?;
        }
        self.add_repository_files(root, &adoption.golden_folders())?;
        self.summarise(&adoption)?;
        Ok(status)
    }

    /// In a project that has its file, adds only what is missing.
    fn complete(&self, file: &Path, root: &Path) -> CommandResult {
        say_anyway(format_args!("kept  {}, which was already there", shown(file)))?;
        let project = Project::open(file)?;
        let (mode, verb) =
            if self.dry_run { (Mode::DryRun, "would write") } else { (Mode::Accept, "wrote") };
        let mut status = Status::Done;
        for (case, outcome) in accept_new(&project, mode)? {
            outcome.errors.iter().for_each(terminal::errors);
            if !outcome.written.is_empty() {
                say_anyway(format_args!("{verb} {}/", shown(case.goldens())))?;
            }
            status = status.max(Status::of_outcome(&outcome));
        }
        self.add_repository_files(root, &project.golden_folders()?)?;
        Ok(status)
    }

    fn add_repository_files(&self, project: &Path, goldens: &[PathBuf]) -> CommandResult<()> {
        let root = RepositoryRoot::of(project);
        match root.attributes(goldens)? {
            (path, Some(bytes)) if path.exists() => self.add_to(&path, &bytes)?,
            (path, Some(bytes)) => self.create(&path, &bytes)?,
            (path, None) => {
                say_anyway(format_args!("kept  {}, which has the lines", shown(&path)))?
            }
        }
        let (path, text) = root.workflow(WORKFLOW);
        if path.symlink_metadata().is_ok() {
            return Ok(say_anyway(format_args!(
                "kept  {}, which was already there",
                shown(&path)
            ))?);
        }
        self.create(&path, text.as_bytes())
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> CommandResult<()> {
        if self.dry_run {
            return Ok(say_anyway(format_args!("would write {}", shown(path)))?);
        }
        Output::chosen(path, |_| false).write(|out| Ok(out.write_all(bytes)?))?;
        Ok(say_anyway(format_args!("wrote {}", shown(path)))?)
    }

    /// `bytes` begin with all that the file holds now.
    fn add_to(&self, path: &Path, bytes: &[u8]) -> CommandResult<()> {
        if self.dry_run {
            return Ok(say_anyway(format_args!("would add to {}", shown(path)))?);
        }
        Output::updated(path).write(|out| Ok(out.write_all(bytes)?))?;
        Ok(say_anyway(format_args!("added to {}", shown(path)))?)
    }

    fn summarise(&self, adoption: &Adoption) -> CommandResult<()> {
        let verb = if self.dry_run { "Would guard" } else { "Guarding" };
        say_anyway(format_args!("\n{verb} {}.", counted(adoption.scene_count(), "scene")))?;
        if !adoption.left_out().is_empty() {
            let count = counted(adoption.left_out().len(), "other");
            say_anyway(format_args!("Left out {count} that cannot be checked:"))?;
        }
        for (name, error) in adoption.left_out() {
            say_anyway(format_args!(
                "  {}  {}",
                plain(name),
                plain(error.problems()[0].message())
            ))?;
        }
        if !self.dry_run {
            let place = self.folder.as_deref().filter(|folder| *folder != Path::new("."));
            let place = place.map(|folder| format!(" in {}", shown(folder))).unwrap_or_default();
            say_anyway(format_args!(
                "Commit these files. Then{place}, `laige-scene verify` checks every scene, and \
                 `laige-scene review` shows what an edit changes."
            ))?;
        }
        Ok(())
    }
}

/// Accepts a new project. A scene that loads and still cannot be accepted is excluded after all.
fn accept_or_leave_out(file: &Path, adoption: &mut Adoption) -> CommandResult {
    let (mut status, drafted) = (Status::Done, adoption.project_file());
    for (case, outcome) in accept_new(&Project::open(file)?, Mode::Accept)? {
        match outcome.errors.into_iter().next() {
            Some(error) if error.kind() == ErrorKind::Input => adoption.leave_out(&case, error),
            Some(error) => {
                terminal::errors(&error);
                status = status.max(Status::of(&error));
            }
            None => {}
        }
    }
    if adoption.project_file() != drafted {
        // This run wrote the file a moment ago.
        Output::updated(file)
            .write(|out| Ok(out.write_all(adoption.project_file().as_bytes())?))?;
    }
    Ok(status)
}

/// Accepts the cases that have no goldens yet.
fn accept_new(project: &Project, mode: Mode) -> CommandResult<Vec<(Case, Outcome)>> {
    let mut cases = project.select()?.cases().to_vec();
    cases.retain(|case| case.goldens().symlink_metadata().is_err());
    let print = |outcome: &Outcome| {
        terminal::warnings(&outcome.warnings);
        Ok(())
    };
    let run = runner::check_cases(&cases, mode, &Backend::Cpu, None, &print)?;
    Ok(cases.into_iter().zip(run.outcomes).collect())
}
