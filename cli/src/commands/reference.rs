//! `laige-scene schema` and `laige-scene completions`: what editors and shells read.

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use laige_scene::Scene;

use crate::status::{CommandResult, Status};

/// Print the JSON Schema of scenes, by which editors complete and check them
#[derive(Args)]
#[command(after_help = "Example:\n  laige-scene schema > scene.schema.json")]
pub(crate) struct Schema {}

impl Schema {
    pub(crate) fn run(&self) -> CommandResult {
        io::stdout().write_all(Scene::json_schema().as_bytes())?;
        Ok(Status::Done)
    }
}

/// Print a script that completes this command in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(laige-scene completions bash)")]
pub(crate) struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(&self) -> CommandResult {
        // The generator panics if a write fails, so it does not get to write to a pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "laige-scene", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Status::Done)
    }
}
