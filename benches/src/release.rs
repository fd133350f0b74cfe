//! The rows beside the first release: the time to build, to test, and to draw.
//!
//! They build both from nothing, which takes about a quarter of an hour on two cores.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::THREADS;
use crate::desk::{Desk, run};
use crate::table::{Table, Target};
use crate::workloads::{self, repository};

const COMMIT: &str = "b811e72";

pub fn install(table: &mut Table) -> Result<()> {
    let desk = both_trees()?;
    let install = |tree: &str, root: &str, flags: &str| {
        let line = format!(
            "install --locked --path {tree}/cli --root {root} --target-dir {root}/target {flags}"
        );
        processor_seconds(&desk, &line)
    };
    let then = install("then", "then-built", "")?;
    let now = install("now", "now-built", "")?;
    table.row("cold `cargo install`", COMMIT, [now, then], "s", Target::AtMost(0.6));
    let small = install("now", "small-built", "--no-default-features")?;
    table.row("the same without wgpu", COMMIT, [small, then], "s", Target::AtMost(0.35));

    for name in ["platformer", "sheared"] {
        let budget = json!({ "name": name, "scene": workloads::path(name), "metric": "render_ms", "max": 1e6 });
        desk.write("budgets.json", json!({ "version": 1, "budgets": [budget] }))?;
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..15 {
            times[0].push(render_ms(&desk, "now-built")?);
            times[1].push(render_ms(&desk, "then-built")?);
        }
        let medians = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        });
        table.times(&format!("`render_ms`, {name}"), COMMIT, medians, Target::AtMost(1.0));
    }
    Ok(())
}

pub fn test(table: &mut Table) -> Result<()> {
    let desk = both_trees()?;
    let test = |tree: &str| {
        processor_seconds(
            &desk,
            &format!("test --locked --workspace --manifest-path {tree}/Cargo.toml"),
        )
    };
    let seconds = [test("now")?, test("then")?];
    table.row("cold `cargo test --workspace`", COMMIT, seconds, "s", Target::AtMost(0.5));
    Ok(())
}

/// A folder with the last commit in `now`, and the release in `then`. Their crates are downloaded.
fn both_trees() -> Result<Desk> {
    let desk = Desk::empty()?;
    for (tree, commit) in [("now", "HEAD"), ("then", COMMIT)] {
        let mut archive = desk.program("git", "-C");
        archive.arg(repository(".")).args([
            "archive",
            "--prefix",
            &format!("{tree}/"),
            commit,
            "--output",
        ]);
        archive.arg(desk.path("tree.tar"));
        run(archive)?;
        run(desk.program("tar", "-xf tree.tar"))?;
        run(desk
            .program(env!("CARGO"), &format!("fetch --locked --manifest-path {tree}/Cargo.toml")))?;
    }
    Ok(desk)
}

/// The user and system time of a Cargo command, with all that it starts.
fn processor_seconds(desk: &Desk, arguments: &str) -> Result<f64> {
    let mut timed = desk.program("time", "-o time.txt -f %U+%S");
    timed.arg(env!("CARGO")).args(arguments.split_whitespace()).env_remove("CARGO_TARGET_DIR");
    // The trees have none of the tools that `.ci/run` installs into a checkout.
    timed.env_remove("LAIGE_REQUIRE_TOOLS");
    run(timed)?;
    let text = fs::read_to_string(desk.path("time.txt"))?;
    let (user, system) = text.trim().split_once('+').context("`time` is not GNU time")?;
    Ok(user.parse::<f64>()? + system.parse::<f64>()?)
}

fn render_ms(desk: &Desk, root: &str) -> Result<f64> {
    let line = format!("bench --backend cpu --format json --threads {THREADS}");
    let mut bench: Command = desk.program(desk.path(root).join("bin/laige-scene"), &line);
    let output = bench.stdout(Stdio::piped()).output()?;
    ensure!(output.status.success(), "{bench:?} failed");
    let report: Value = serde_json::from_slice(&output.stdout)?;
    report["results"][0]["value"].as_f64().context("`bench` gave no time")
}
