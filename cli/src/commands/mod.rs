//! One module for each command.

mod adapters;
mod bench;
mod check;
mod diff;
mod goldens;
mod inspect;
mod render;
mod simulate;

use clap::Subcommand;

use crate::status::Outcome;

#[derive(Subcommand)]
pub(crate) enum Command {
    Simulate(simulate::Simulate),
    Render(render::Render),
    Inspect(inspect::Inspect),
    Check(check::Check),
    Verify(goldens::Verify),
    Accept(goldens::Accept),
    Diff(diff::Diff),
    Bench(bench::Bench),
    Adapters(adapters::Adapters),
}

impl Command {
    pub(crate) fn run(&self) -> Outcome {
        match self {
            Self::Simulate(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Accept(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Adapters(command) => command.run(),
        }
    }

    pub(crate) fn may_load_drivers(&self) -> bool {
        match self {
            Self::Verify(command) => command.suite.backend.may_load_drivers(),
            Self::Accept(command) => command.suite.backend.may_load_drivers(),
            Self::Render(command) => command.backend.may_load_drivers(),
            Self::Bench(command) => command.backend.may_load_drivers(),
            Self::Adapters(_) => true,
            _ => false,
        }
    }
}
