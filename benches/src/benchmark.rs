//! Times laige-scene beside its peers, and prints the table of `docs/performance.md`.
//!
//! Arguments name the parts to run; with none, all do. It exits with 1 if a target is missed.

mod commands;
mod frames;
mod peers;
mod recorded;
mod table;
mod timing;
mod workloads;

use std::process::ExitCode;

use anyhow::{Result, bail};

use table::Table;

const THREADS: usize = 2;

type Part = fn(&mut Table) -> Result<()>;

const PARTS: [(&str, Part); 11] = [
    ("pixman", frames::beside_pixman),
    ("peers", frames::beside_the_others),
    ("wgpu", frames::on_lavapipe),
    ("sdl", recorded::beside_sdl),
    ("declare", frames::declare),
    ("tiled", commands::tiled),
    ("diff", commands::diff),
    ("verify", commands::verify),
    ("timeline", commands::timeline),
    ("scale", commands::scale),
    ("load", commands::load),
];

fn main() -> Result<ExitCode> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("no part is named {unknown:?}; choose from {}", names.join(", "));
    }
    if std::thread::available_parallelism()?.get() != THREADS {
        // Software drivers and other programs take a thread for each core that they can see.
        eprintln!("warning: the targets are for two cores; run this under `taskset -c 0,1`");
    }
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).use_current_thread().build_global()?;

    let mut table = Table::begin();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            part(&mut table)?;
        }
    }
    Ok(u8::from(table.missed > 0).into())
}
