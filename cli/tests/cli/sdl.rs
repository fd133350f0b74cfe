//! Building the C programs that the recorder's tests run, and judging their pictures.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use laige_scene::Image;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sdl {
    Two,
    Three,
}

const WARNINGS: [&str; 7] =
    ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"];

/// Runs the C compiler in a project, and says whether there is one.
pub(crate) fn compile(project: &Project, source: &Path, out: &str, flags: &[&str]) -> bool {
    let Some(compiler) = program("cc") else { return false };
    let mut command = project.program(compiler.to_str().unwrap());
    Run::of(command.args(WARNINGS).arg(source).args(["-o", out]).args(flags)).exits(0);
    true
}

impl Sdl {
    pub(crate) const BOTH: [Self; 2] = [Self::Two, Self::Three];

    /// Builds a program against this SDL, and says whether that is installed.
    pub(crate) fn build(self, project: &Project, source: &Path, out: &str) -> bool {
        self.build_with(project, source, out, &[])
    }

    /// The same, with more flags after SDL's.
    pub(crate) fn build_with(
        self,
        project: &Project,
        source: &Path,
        out: &str,
        more: &[&str],
    ) -> bool {
        let (packages, define) = match self {
            Self::Two => ("SDL2_image SDL2_ttf", "-DSDL2"),
            Self::Three => ("sdl3 >= 3.4", "-DSDL3"),
        };
        let found = Command::new("pkg-config").args(["--cflags", "--libs", packages]).output();
        let Some(found) = found.ok().filter(|found| found.status.success()) else {
            skip("LAIGE_REQUIRE_TOOLS", &format!("pkg-config does not find {packages}"));
            return false;
        };
        let flags = String::from_utf8(found.stdout).unwrap();
        compile(
            project,
            source,
            out,
            &[&Vec::from_iter(flags.split_whitespace()), &[define][..], more].concat(),
        )
    }

    /// A project with `./probe`, built from `tests/games/probe.c`.
    pub(crate) fn probe(self) -> Option<Project> {
        let project = Project::new();
        self.build(&project, &repository("cli/tests/games/probe.c"), "probe").then_some(project)
    }
}

/// A pixel of a recording's tick.
pub(crate) fn pixel(project: &Project, recording: &str, tick: u32, [x, y]: [u32; 2]) -> [u8; 4] {
    project.run(&format!("render {recording} --ticks {tick} --out tick.png")).exits(0);
    Image::open(project.path("tick.png")).unwrap().pixel(x, y).unwrap()
}

/// The share of the pixels of two pictures that are within 3 levels of each other.
pub(crate) fn agreement(ours: &Path, theirs: &Path) -> f64 {
    let [ours, theirs] = [ours, theirs].map(|path| Image::open(path).unwrap());
    assert_eq!(ours.size(), theirs.size());
    let pairs = ours.as_rgba().chunks(4).zip(theirs.as_rgba().chunks(4));
    let near = pairs.clone().filter(|(a, b)| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= 3));
    near.count() as f64 / pairs.count() as f64
}

/// Waits for something that another process does.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Whether a process is running. One that has ended may wait a moment to be reaped.
pub(crate) fn is_running(id: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    status.rsplit_once(") ").is_some_and(|(_, rest)| !rest.starts_with(['Z', 'X']))
}

/// Sends a signal to a process that the test started.
pub(crate) fn kill(project: &Project, signal: &str, id: u32) {
    Run::of(project.program("sh").args(["-c", &format!("kill -s {signal} {id}")])).exits(0);
}
