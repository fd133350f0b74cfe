//! The commands that build games. They run outside the sandbox, with the caller's environment.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::failure::Failure;
use crate::output::Output;
use crate::program;

/// The builds that have run, so that plays which give the same one share it.
#[derive(Default)]
pub struct Builds(Vec<Build>);

struct Build {
    command: Vec<String>,
    project: PathBuf,
    /// What to say if it failed, and the end of its output.
    failure: Option<(String, Vec<String>)>,
}

impl Builds {
    /// Runs a command in a project's folder, unless it has run there already. It must not be empty.
    pub fn run(&mut self, command: &[String], project: &Path) -> Result<(), Failure> {
        let is_same = |build: &Build| build.command == command && build.project == project;
        let index = self.0.iter().position(is_same).unwrap_or(self.0.len());
        if index == self.0.len() {
            let failure = build(command, project)?;
            self.0.push(Build { command: command.into(), project: project.into(), failure });
        }
        match &self.0[index].failure {
            Some((message, output)) => Err(Failure::with_output(message.clone(), output)),
            None => Ok(()),
        }
    }
}

fn build(words: &[String], project: &Path) -> Result<Option<(String, Vec<String>)>, Failure> {
    let folder = std::path::absolute(Path::new(".").join(project))?;
    let name = Path::new(&words[0]);
    let mut command = Command::new(program::find(name, &[&folder], std::env::var_os("PATH"))?);
    let (reader, writer) = io::pipe()?;
    command.args(&words[1..]).current_dir(&folder).stdin(Stdio::null());
    let started = command.stdout(writer.try_clone()?).stderr(writer).spawn();
    // The pipe ends only once this copy of its writing end is closed too.
    drop(command);
    let output = Output::follow(reader, &[(&folder, ".")]);
    let status = started.map_err(|cause| program::cannot_start(name, &cause))?.wait()?;
    Ok((!status.success()).then(|| (format!("the build failed ({status})"), output.last_lines())))
}
