//! Being killed, a full disk, a read-only folder, a rival and a closed pipe.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::cave::{self, PATH};
use crate::support::*;

type Tree = BTreeMap<String, Vec<u8>>;

const ACCEPT: &str = "accept --goldens out --backend cpu";
const RENDER: &str = "render scenes/cave.json --at 0..12 --out out/ --backend cpu";

/// A project whose scene has changed, with what a command wrote before and what it writes now.
fn changed(command: &str) -> (Project, Tree, Tree) {
    let project = cave::accepted();
    let with_captures = |last: u32| format!("\"captures\": [0, 2, 4, 6, {last}], \"view\"");
    project.edit(PATH, "\"view\"", &with_captures(8)).run(command).exits(0);
    let old = project.tree("out");
    project
        .edit(PATH, "[3, 3]", "[4, 3]")
        .edit(PATH, &with_captures(8), &with_captures(9))
        .run(command)
        .exits(0);
    let new = project.tree("out");
    restore(&project, &old);
    (project, old, new)
}

fn restore(project: &Project, files: &Tree) {
    fs::remove_dir_all(project.path("out")).unwrap();
    files.iter().for_each(|(name, bytes)| _ = project.write(&format!("out/{name}"), bytes));
}

fn start(project: &Project, arguments: &str) -> Child {
    project.command(arguments).stdout(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_run_killed_at_any_moment_leaves_whole_files_and_the_next_finishes_the_job() {
    let mut random = fastrand::Rng::with_seed(6);
    for command in [ACCEPT, RENDER] {
        let (project, old, new) = changed(command);
        let (mut whole_run, mut halfway) = (Duration::from_millis(20), 0);
        for _ in 0..200 {
            restore(&project, &old);
            let mut child = start(&project, command);
            std::thread::sleep(whole_run.mul_f64(random.f64()));
            child.kill().and_then(|()| child.wait()).unwrap();

            let left = project.tree("out");
            for (name, bytes) in left.iter().filter(|(name, _)| !name.ends_with(".tmp")) {
                assert!(
                    old.get(name) == Some(bytes) || new.get(name) == Some(bytes),
                    "{name} is neither old nor new"
                );
            }
            assert!(
                old.keys().all(|name| left.contains_key(name) || !new.contains_key(name)),
                "a file was lost"
            );
            halfway += usize::from(left != old && left != new);

            let started = Instant::now();
            project.run(command).exits(0);
            whole_run = (3 * whole_run + started.elapsed()) / 4;
            assert!(project.tree("out") == new, "{:?}", project.tree("out").keys());
        }
        assert!(halfway > 0, "no kill of `{command}` came while it was writing");
    }
}

#[test]
fn ctrl_c_leaves_nothing_half_written() {
    let project = cave::accepted();
    let mut child = start(
        project.write("out/run.apng", "old"),
        "render scenes/cave.json --ticks 99999999 --out out/run.apng",
    );
    while project.tree("out").len() < 2 {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    Run::of(project.program("bash").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(project.tree("out"), [("run.apng".into(), b"old".into())].into());
}

#[test]
fn a_full_disk_exits_3_and_harms_nothing() {
    for command in [ACCEPT, RENDER] {
        let (project, old, _) = changed(command);
        Run::of(project.program("bash").args([
            "-c",
            &format!("ulimit -f 1; exec \"$0\" {command}"),
            BINARY,
        ]))
        .exits(3)
        .says("cannot write");
        assert!(project.tree("out") == old);
    }
    let project = cave::accepted();
    project
        .run("simulate scenes/cave.json --out /dev/full")
        .exits(3)
        .says("/dev/full: cannot write");
    for command in [
        "simulate scenes/cave.json",
        "verify",
        "schema",
        "completions bash",
        "check scenes/cave.json",
    ] {
        Run::of(project.command(command).stdout(fs::File::create("/dev/full").unwrap()))
            .exits(3)
            .says("cannot write");
    }
}

#[test]
fn a_read_only_folder_exits_3_and_harms_nothing() {
    for (command, folder) in [(ACCEPT, "out/cave"), (RENDER, "out")] {
        let (project, old, _) = changed(command);
        let allow = |name: &str, mode| {
            fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap()
        };
        let mut run = project.command(command);
        // Nothing is read-only for root, and the user nobody may not reach the build's folder.
        if Run::of(project.program("id").arg("-u")).stdout.trim() == "0" {
            Run::of(project.program("cp").args([BINARY, "binary"])).exits(0);
            run = project.program(project.path("binary").to_str().unwrap());
            run.args(command.split(' ')).uid(65_534);
        }
        allow("", 0o755);
        allow(folder, 0o555);
        Run::of(&mut run).exits(3).says("cannot write: Permission denied");
        allow(folder, 0o755);
        assert!(project.tree("out") == old);
    }
}

#[test]
fn runs_of_accept_at_once_corrupt_nothing() {
    let (project, old, new) = changed(ACCEPT);
    let timeline = String::from_utf8_lossy(&old["cave/timeline.txt"]);
    let orphan = timeline.replace("../scenes/cave.json", "../../scenes/gone/deep.json");
    for _ in 0..25 {
        restore(&project, &old);
        project.write("out/gone/deep/timeline.txt", &orphan);
        let rivals = [(); 3].map(|()| start(&project, ACCEPT));
        assert_eq!(rivals.map(|mut rival| rival.wait().unwrap().code()), [Some(0); 3]);
        assert!(project.tree("out") == new);
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_never_turns_a_failure_into_a_pass() {
    let project = cave::accepted();
    project.edit(PATH, "[3, 3]", "[4, 3]");
    for (command, code) in [
        ("simulate scenes/cave.json --at 0..99999999", 0),
        ("simulate scenes/cave.json --format table", 0),
        ("inspect scenes/cave.json --pixel 1,1", 0),
        ("render scenes/cave.json --out x.png", 0),
        ("schema", 0),
        ("completions zsh", 0),
        ("--help", 0),
        ("verify", 1),
        ("verify --format json", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Run::of(project.command(command).stdout(writer)).exits(code).stderr,
            "",
            "{command}"
        );
    }
}

#[test]
fn progress_shows_on_a_terminal_only() {
    let Some(script) = program("script") else { return };
    let project = cave::accepted();
    let long = format!(
        "timeout -s INT 2 '{BINARY}' render scenes/cave.json --ticks 99999999 --out run.apng"
    );
    Run::of(
        project
            .program(script.to_str().unwrap())
            .args(["-qc", &long, "/dev/null"])
            .env("TERM", "xterm"),
    )
    .says("/100000000 ticks, about ");
    assert_eq!(Run::of(project.program("bash").args(["-c", &long])).stderr, "");
}
