//! One module for each command.

mod adapters;
mod check;
mod render;
mod simulate;

use clap::Subcommand;

use crate::status::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    Simulate(simulate::Simulate),
    Render(render::Render),
    Check(check::Check),
    Adapters(adapters::Adapters),
}

impl Command {
    pub(crate) fn run(&self) -> Outcome {
        match self {
            Self::Simulate(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Adapters(command) => command.run(),
        }
    }

    pub(crate) fn may_load_drivers(&self) -> bool {
        match self {
            Self::Render(command) => command.backend.may_load_drivers(),
            Self::Adapters(_) => true,
            _ => false,
        }
    }
}
