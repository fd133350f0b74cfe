//! The rows beside the last release: the time to install, to declare, to draw and to verify.
//!
//! They build both from nothing, which takes about a quarter of an hour on two cores.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::THREADS;
use crate::desk::{Desk, exits, run};
use crate::generated;
use crate::table::{Table, Target};
use crate::timing::race;
use crate::workloads::{self, repository};

const COMMIT: &str = "441344d";
const TREES: [&str; 2] = ["now", "then"];

pub fn beside_last_release(table: &mut Table) -> Result<()> {
    let desk = both_trees()?;
    let [now, then] = TREES.map(|tree| {
        let line = format!("install --locked --path {tree}/cli --root {tree}-built --target-dir {tree}-built/target");
        processor_seconds(&desk, &line)
    });
    table.row("cold `cargo install`", COMMIT, [now?, then?], "s", Target::AtMost(1.3));

    for name in workloads::NAMES {
        for metric in ["declare_ms", "render_ms"] {
            let budget = json!({ "name": name, "scene": workloads::path(name), "metric": metric, "max": 1e6 });
            desk.write("budgets.json", json!({ "version": 1, "budgets": [budget] }))?;
            let mut times = [Vec::new(), Vec::new()];
            for _ in 0..15 {
                for (times, tree) in times.iter_mut().zip(TREES) {
                    times.push(bench(&desk, tree)?);
                }
            }
            let medians = times.map(|mut times| {
                times.sort_by(f64::total_cmp);
                times[times.len() / 2]
            });
            table.times(&format!("`{metric}`, {name}"), COMMIT, medians, Target::AtMost(1.1));
        }
    }

    generated::game(&desk)?;
    let of_game = |tree: &str, verb: &str| {
        let flags = "--scenes maps --include *.tmx --check pixels --keep timeline";
        command(&desk, tree, &format!("{verb} {flags} --goldens {tree}-goldens"))
    };
    TREES.into_iter().try_for_each(|tree| run(of_game(tree, "accept")))?;
    let times = race(TREES.map(|tree| exits(0, of_game(tree, "verify"))))?;
    table.times("`verify`, the generated game", COMMIT, times, Target::AtMost(1.1));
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
    run(timed)?;
    let text = fs::read_to_string(desk.path("time.txt"))?;
    let (user, system) = text.trim().split_once('+').context("`time` is not GNU time")?;
    Ok(user.parse::<f64>()? + system.parse::<f64>()?)
}

fn command(desk: &Desk, tree: &str, line: &str) -> Command {
    desk.program(
        desk.path(format!("{tree}-built/bin/laige-scene")),
        &format!("{line} --threads {THREADS}"),
    )
}

/// The time that `bench` gives for the one budget.
fn bench(desk: &Desk, tree: &str) -> Result<f64> {
    let mut bench = command(desk, tree, "bench --backend cpu --format json");
    let output = bench.stdout(Stdio::piped()).output()?;
    ensure!(output.status.success(), "{bench:?} failed");
    let report: Value = serde_json::from_slice(&output.stdout)?;
    report["results"][0]["value"].as_f64().context("`bench` gave no time")
}
