//! `laige-scene adapters`.

use std::io;

use clap::Args;
use laige_render::Adapter;
use laige_scene::{Backend, Renderer};

use crate::status::{CommandResult, Status};
use crate::terminal::{self, plain, say, table};

/// List the adapters that wgpu can draw on, and whether each gives the right bytes
///
/// Each draws a built-in probe, which is held against the built-in renderer. If one differs or
/// fails, the exit code is 3.
#[derive(Args)]
#[command(after_help = "Example:\n  laige-scene adapters")]
pub(crate) struct Adapters {}

impl Adapters {
    pub(crate) fn run(&self) -> CommandResult {
        let mut status = Status::Done;
        let row = |adapter: &Adapter| {
            let probe = adapter.probe().inspect_err(terminal::errors);
            if !matches!(probe, Ok(true)) {
                status = Status::MachineFailed;
            }
            let verdict =
                probe.map_or("FAILED", |matches| if matches { "matches" } else { "DIFFERS" });
            let kind = if adapter.is_hardware() { "hardware" } else { "software" };
            [adapter.api(), kind, verdict, adapter.name(), adapter.driver()].map(plain)
        };
        let rows: Vec<_> = Adapter::all().iter().map(row).collect();
        if rows.is_empty() {
            say(
                "No wgpu adapter was found. On Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 give one.",
            )?;
        } else {
            table(&mut io::stdout(), ["API", "KIND", "PROBE", "NAME", "DRIVER"], rows.into_iter())?;
        }
        let auto = Renderer::new(&Backend::Auto)?;
        terminal::warnings(auto.warnings());
        say(format_args!("--backend auto uses {}.", plain(auto)))?;
        Ok(status)
    }
}
