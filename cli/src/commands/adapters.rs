//! `laige-scene adapters`.

use std::io;

use clap::Args;
use laige_scene::{Adapter, Backend, Renderer};

use crate::status::{Outcome, Status};
use crate::terminal::{plain, say, table};

/// List the adapters that wgpu can draw on
#[derive(Args)]
#[command(after_help = "Example:\n  laige-scene adapters")]
pub(crate) struct Adapters {}

impl Adapters {
    pub(crate) fn run(&self) -> Outcome {
        let adapters = Adapter::all();
        let row = |adapter: &Adapter| {
            let kind = if adapter.is_hardware() { "hardware" } else { "software" };
            [adapter.api(), kind, adapter.name(), adapter.driver()].map(plain)
        };
        if adapters.is_empty() {
            say(
                "No wgpu adapter was found. On Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 give one.",
            )?;
        } else {
            table(&mut io::stdout(), ["API", "KIND", "NAME", "DRIVER"], adapters.iter().map(row))?;
        }
        say(format_args!("--backend auto uses {}.", plain(Renderer::new(&Backend::Auto)?)))?;
        Ok(Status::Done)
    }
}
