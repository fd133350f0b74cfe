//! A temporary folder, and running programs in it against the clock.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::THREADS;
use crate::timing::Work;
use crate::workloads::repository;

/// A temporary folder to run programs in.
pub struct Desk(TempDir);

impl Desk {
    /// It builds the command too, so that a stale one is never timed.
    pub fn new() -> Result<Self> {
        let mut build = Command::new(env!("CARGO"));
        build.args("build --quiet --release --workspace --target-dir target".split(' '));
        ensure!(
            build.current_dir(repository(".")).status()?.success(),
            "the command does not build"
        );
        Self::empty()
    }

    /// For programs other than our own build.
    pub fn empty() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl ToString) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, text.to_string())?)
    }

    /// A program, with arguments that are split at spaces.
    pub fn program(&self, program: impl Into<PathBuf>, arguments: &str) -> Command {
        let mut command = Command::new(program.into());
        command.args(arguments.split_whitespace()).current_dir(&self.0).stdout(Stdio::null());
        command
    }

    pub fn ours(&self, arguments: &str) -> Command {
        self.program(
            repository("target/release/laige-scene"),
            &format!("{arguments} --threads {THREADS}"),
        )
    }
}

/// Runs a command now, which must succeed.
pub fn run(command: Command) -> Result<()> {
    exits(0, command)(0)
}

/// The work of running a command, which must end with this exit code.
pub fn exits(code: i32, mut command: Command) -> Work<'static> {
    Box::new(move |_| {
        let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.code() == Some(code),
            "{command:?} ended with {}: {said}",
            output.status
        );
        Ok(())
    })
}
