//! `record`: SDL's API, the clock, the input, and games that misbehave.
//!
//! A test that reads the probe's `log` runs it with no sandbox.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;

use crate::sdl::*;
use crate::support::*;

fn probes() -> impl Iterator<Item = (Sdl, Project)> {
    Sdl::BOTH.into_iter().filter_map(|sdl| Some((sdl, sdl.probe()?)))
}

fn first_pixel(project: &Project, recording: &str, tick: u32) -> [u8; 4] {
    pixel(project, recording, tick, [0, 0])
}

#[test]
fn each_page_of_the_render_api_gives_sdls_own_pixels() {
    const TURNED: u32 = 11;
    for (sdl, project) in probes() {
        project
            .run("record --out all.jsonl --ticks 12 --own-pixels own --at 0..12 -- ./probe pages")
            .exits(0);
        project.run("render all.jsonl --at 0..12 --out ours/").exits(0);
        for page in 0..=12 {
            let [ours, own] =
                ["ours", "own"].map(|side| project.path(&format!("{side}/{page:06}.png")));
            let least = if page == TURNED { 0.998 } else { 1.0 };
            assert!(agreement(&ours, &own) >= least, "{sdl:?}, page {page}");
        }
        assert!(project.text("all.jsonl").contains(r#""name":"art.bmp""#));

        // Without SDL's own drawing, and compressed, it is the same recording.
        for name in ["fast.jsonl", "fast.jsonl.gz", "fast.jsonl.zst"] {
            project.run(&format!("record --out {name} --ticks 12 -- ./probe pages")).exits(0);
            project.run(&format!("render {name} --at 0..12 --out again/")).exits(0);
            assert!(project.tree("again") == project.tree("ours"), "{sdl:?}, {name}");
        }
        assert!(project.read("fast.jsonl") == project.read("all.jsonl"));
    }
}

#[test]
fn input_arrives_before_its_tick_as_events_and_as_state() {
    let input = "\u{feff}3 up Right Shift\r\n1 down right shift # held\r\n\r\n1 move 30 20\r\n\
                 2 down A\r\n2 press 3\r\n3 release 3\r\n3 wheel 0 -1";
    for (sdl, project) in probes() {
        project
            .write("keys", input)
            .run("record --out a.jsonl --ticks 3 --input keys --no-sandbox -- ./probe input")
            .exits(0);
        let expected = "0 state 0 0 0 0 0\n1 key Right Shift\n1 state 30 20 0 1 2\n2 key A\n2 text A\n\
                        2 button 3 at 30 20\n2 state 30 20 4 1 2\n3 wheel -1\n3 state 30 20 0 0 0\n";
        assert_eq!(project.text("log"), expected, "{sdl:?}");

        let refusal = "record --out b.jsonl --ticks 3 --input keys --no-sandbox -- ./probe input";
        project
            .write("keys", "\n900 down Spacebar")
            .run(refusal)
            .exits(2)
            .says("keys:2:1: SDL has no key named \"Spacebar\"");
        project
            .write("keys", "1 up A\n2 move 3")
            .run(refusal)
            .exits(2)
            .says("keys:2:1: expected two whole numbers");
        assert!(!project.path("b.jsonl").exists());
    }
}

#[test]
fn the_clock_moves_by_a_tick_at_each_present_and_further_when_the_game_waits() {
    for (sdl, project) in probes() {
        project.run("record --out a.jsonl --ticks 5 --no-sandbox -- ./probe clocks").exits(0);
        let expected =
            "0: 0 0\n1: 16 16\n2: 33 33\ntimer 150\n3: 150 150\n4: 210 210\n5: 226 226\n";
        assert_eq!(project.text("log"), expected, "{sdl:?}");
    }
}

#[test]
fn seeds_user_and_home_are_the_same_on_each_run() {
    for (_, project) in probes() {
        project.write("home/save", "1234");
        let logs = [(); 2].map(|()| {
            project
                .write("log", "")
                .run("record --out a.jsonl --ticks 0 --home home --no-sandbox -- ./probe world")
                .exits(0);
            project.text("log")
        });
        assert_eq!(logs[0], logs[1]);
        assert!(
            logs[0].ends_with("1709294400000\nplayer player UTC C.UTF-8\nsave of 5 bytes\n"),
            "{}",
            logs[0]
        );
        assert_eq!(project.text("home/save"), "1234");
        assert!(project.text("a.jsonl").contains(r#"{"note":"calls to rand: 2"}"#));
    }
}

#[test]
fn games_that_read_back_wait_for_events_or_paint_the_window_are_recorded() {
    for (_, project) in probes() {
        project.run("record --out back.jsonl --ticks 4 -- ./probe read-back").exits(0);
        assert_eq!(first_pixel(&project, "back.jsonl", 4), [50, 0, 0, 255]);

        project
            .write("keys", "5 down A")
            .run("record --out wait.jsonl --ticks 9 --input keys -- ./probe wait")
            .exits(0);
        assert_eq!(
            [4, 5, 9].map(|tick| first_pixel(&project, "wait.jsonl", tick)[0]),
            [0, 255, 255]
        );

        project
            .run("record --out surface.jsonl --ticks 4 -- ./probe surface")
            .exits(0)
            .says("writes its pixels itself");
        assert_eq!(first_pixel(&project, "surface.jsonl", 4), [0x40, 0x80, 0xc0, 255]);
    }
}

#[test]
fn a_game_is_found_behind_a_launcher_and_behind_dlsym() {
    let Some(project) = Sdl::Two.probe() else { return };
    compile(&project, &repository("cli/tests/games/late.c"), "late", &["-ldl"]);
    project.write("launch", "./late &").run("record --out a.jsonl --ticks 3 -- sh launch").exits(0);
    assert_eq!(first_pixel(&project, "a.jsonl", 3), [50, 0, 0, 255]);
}

#[test]
fn what_the_format_cannot_say_is_named_with_its_tick() {
    for (_, project) in probes() {
        let what = "drawing in a second window";
        project
            .run("record --out a.jsonl --ticks 3 -- ./probe windows")
            .exits(0)
            .says("at tick 2")
            .says(what);
        project.run("render a.jsonl --out a.png").exits(2).says("tick 2").says(what);
        project.run("render a.jsonl --out a.png --allow-unsupported").exits(0).says(what);
    }
}

#[test]
fn what_a_quad_cannot_say_is_drawn_as_a_gpu_would() {
    for sdl in Sdl::BOTH {
        let project = Project::new();
        if !sdl.build(&project, &repository("cli/tests/games/triangles.c"), "game") {
            continue;
        }
        project.write("script", "wait strip.bmp");
        project
            .run("record --out a.jsonl --ticks 6 --input script --own-pixels own --at 0 -- ./game")
            .exits(0);
        // Each is worked out from SDL's formula, at the centre of a pixel in row 0.
        for (tick, x, expected) in [
            (0, 14, [151, 104, 0]), // Filtered, at 0.406 of the way from red to green.
            (1, 7, [195, 0, 60]),   // A gradient.
            (2, 0, [0, 0, 40]),     // A custom blend that subtracts.
            (3, 0, [204, 0, 20]),   // A faded target with no alpha.
            (4, 3, [0, 0, 100]),    // A flipped copy that starts at half a unit of 8 pixels.
            (4, 4, [0, 255, 0]),
            (5, 0, [255, 0, 0]), // A vertex's colour does not stay on its texture.
        ] {
            let [r, g, b, _] = pixel(&project, "a.jsonl", tick, [x, 0]);
            let is_near = [r, g, b].iter().zip(expected).all(|(ours, own)| ours.abs_diff(own) <= 1);
            assert!(is_near, "{sdl:?}, tick {tick}: {:?}", [r, g, b]);
        }
    }
}

#[test]
fn a_game_that_misbehaves_is_refused_with_its_tick_and_leaves_nothing() {
    let Some(project) = Sdl::Two.probe() else { return };
    std::fs::create_dir(project.path("tmp")).unwrap();
    for (mode, words) in [
        ("crash", "crashed at tick 3 (signal: 11 (SIGSEGV)"),
        ("quit", "quit early at tick 3"),
        ("hang", "hung at tick 3"),
        ("stall", "hung at tick 0: no tick ended in 3 s; it never presented"),
    ] {
        project.write("log", "").write("a.jsonl", "old");
        let mut command = project.command(&format!(
            "record --out a.jsonl --ticks 9 --timeout 3 --no-sandbox -- ./probe {mode}"
        ));
        Run::of(command.env("TMPDIR", project.path("tmp")))
            .exits(2)
            .says(words)
            .says(&format!("| about to {mode}"));
        assert_eq!(
            project.text("log").split_whitespace().map(is_running).collect::<Vec<_>>(),
            [false; 2]
        );
        // The ticks that had ended are kept.
        assert_eq!(
            project.text("a.jsonl").matches("present").count(),
            if mode == "stall" { 0 } else { 3 }
        );
        assert_eq!(std::fs::read_dir(project.path("tmp")).unwrap().count(), 0);
    }
}

#[test]
fn the_game_ends_with_the_command_however_that_is_ended() {
    let Some(project) = Sdl::Two.probe() else { return };
    for signal in ["INT", "TERM", "KILL"] {
        let mut command = project
            .write("log", "")
            .command("record --out a.jsonl --ticks 9 --no-sandbox -- ./probe hang");
        let mut child =
            command.env("TMPDIR", project.path("")).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the game hangs", || project.text("log").ends_with('\n'));
        kill(&project, signal, child.id());
        let status = child.wait().unwrap();
        assert!(signal != "INT" || status.code() == Some(130));
        wait_until("the game ends", || !project.text("log").split_whitespace().any(is_running));
        assert!(!project.path("a.jsonl").exists());
    }
}

#[test]
fn a_game_that_cannot_be_hooked_is_told_why() {
    let project = Project::new();
    project.write("plain.c", "int main(void) { return 0; }\n");
    if !compile(&project, Path::new("plain.c"), "static", &["-static"]) {
        return;
    }
    compile(&project, Path::new("plain.c"), "plain", &[]);
    let record =
        |name: &str| project.run(&format!("record --out a.jsonl --ticks 1 -- {name}")).exits(2);
    record("./static").says("it is statically linked");
    record("./plain").says("no call to SDL, EGL or Xlib was seen");
    record("plain").says("write ./plain");
    record("./plain.c").says("cannot start");
    project.write("plain.c", "int main(void) { return 1; }\n");
    compile(&project, Path::new("plain.c"), "plain", &[]);
    assert!(!record("./plain").stderr.contains("cannot be hooked"));
}

#[test]
fn a_setgid_game_runs_as_a_plain_one() {
    let Some(project) = Sdl::Two.probe() else { return };
    // Only root may give a file to any group.
    let _ = std::os::unix::fs::chown(project.path("probe"), None, Some(60));
    std::fs::set_permissions(project.path("probe"), PermissionsExt::from_mode(0o2755)).unwrap();
    project.run("record --out a.jsonl --ticks 1 -- ./probe").exits(0);
}

#[test]
fn a_recording_has_the_games_own_pace() {
    let Some(project) = Sdl::Two.probe() else { return };
    for (mode, rate) in [("slow", r#""tick_rate":20}"#), ("pages", r#""tick_rate":60}"#)] {
        project.run(&format!("record --out a.jsonl --ticks 9 -- ./probe {mode}")).exits(0);
        assert!(project.text("a.jsonl").contains(rate), "{mode}");
    }
}

#[test]
fn wrong_flags_are_refused_before_the_game_starts() {
    let project = Project::new();
    for (flags, words) in [
        ("--out a.json --ticks 1", "ends in .jsonl"),
        ("--out a.jsonl --ticks 1 --own-pixels own --at 2", "the game ends after tick 1"),
        ("--out a.jsonl --ticks 1 --input gone", "gone"),
        ("--out a.jsonl --ticks 1 --home gone", "cannot copy this as the game's home"),
        ("--out a.jsonl", "--ticks"),
        ("--play", "--input"),
    ] {
        project.run(&format!("record {flags} -- touch started")).exits(2).says(words);
    }
    assert!(project.tree("").is_empty());
}
