//! What a recorded game sees: clocks, threads, the display, events and seeds, under each SDL.

use std::path::Path;
use std::process::Command;

use crate::sdl::*;
use crate::support::*;

const SOURCE: &str = "cli/tests/games/desktop.c";

/// The folder of a package's libraries, if it has this one.
fn folder_of(package: &str, library: &str) -> Option<String> {
    let found = Command::new("pkg-config").args(["--variable=libdir", package]).output().ok();
    let folder = found.map(|found| String::from_utf8(found.stdout).unwrap().trim().to_owned());
    let folder = folder.filter(|folder| Path::new(folder).join(library).is_file());
    if folder.is_none() {
        skip("LAIGE_REQUIRE_TOOLS", &format!("{library} is not where pkg-config finds {package}"));
    }
    folder
}

/// Gives `check` a way to get the game's log, for SDL2, SDL3 and sdl2-compat in turn.
fn under_each_sdl(check: impl Fn(&dyn Fn(&str, u32, &str) -> String)) {
    let compat = folder_of("sdl3", "libSDL2-2.0.so.0")
        .map(|it| (Sdl::Two, format!("--env LD_LIBRARY_PATH={it}")));
    for (sdl, flags) in Sdl::BOTH.map(|sdl| (sdl, String::new())).into_iter().chain(compat) {
        let project = Project::new();
        if sdl.build(&project, &repository(SOURCE), "game") {
            println!("{sdl:?} {flags}");
            check(&|mode, ticks, script| {
                let record =
                    format!("record --out a.jsonl --ticks {ticks} --input keys --no-sandbox");
                project
                    .write("keys", script)
                    .run(&format!("{record} {flags} -- ./game {mode}"))
                    .exits(0);
                project.text("log")
            });
        }
    }
}

#[test]
fn every_thread_and_every_wait_is_on_the_virtual_clock() {
    under_each_sdl(|log| {
        assert_eq!(log("waits", 0, ""), "slept 30\ncondition 1 60\nsemaphore 0 110\njoined 110\n");
        assert_eq!(log("threads", 40, ""), "loaded at 500, seen at tick 30, after 5 beats\n");
        assert_eq!(log("asking", 1, ""), "0\n16\n");
    });
}

#[test]
fn the_display_and_the_devices_are_a_desktops() {
    under_each_sdl(|log| {
        let display = "cursor 1\n1 mode 1024x768 at 60, textures of 16384, relative 1\n";
        assert_eq!(log("display", 0, ""), display);
        let script = "1 down CapsLock\n2 up CapsLock\n2 down A\n3 wheel 0 -1\n4 down B";
        let events = "0 queued\n0 motion 20\n2 text A, modifiers 2000\n3 wheel 0 -1\n4 text b, modifiers 0\n";
        assert_eq!(log("events", 4, script), events);
        assert_eq!(log("pumping", 8, "5 down A"), "key\n");
    });
}

#[test]
fn a_seed_of_the_games_own_is_kept_and_others_are_fixed() {
    under_each_sdl(|log| {
        let first = log("seeds", 1, "");
        // This is glibc's first number after `srand(123456)`.
        assert!(first.ends_with("own seed 1303402199\n"), "{first}");
        assert_eq!(first, log("seeds", 1, ""));
    });
}

#[test]
fn a_game_keeps_its_sdl_when_the_other_is_loaded_too() {
    let Some(folder) = folder_of("sdl3", "libSDL3.so.0") else { return };
    let Some(sdl2) = folder_of("sdl2", "libSDL2-2.0.so.0") else { return };
    for (sdl, other) in [
        (Sdl::Two, format!("{folder}/libSDL3.so.0")),
        (Sdl::Three, format!("{sdl2}/libSDL2-2.0.so.0")),
    ] {
        let (project, source) = (Project::new(), repository("cli/tests/games/probe.c"));
        let rpath = format!("-Wl,--no-as-needed,--allow-shlib-undefined,-rpath,{sdl2}:{folder}");
        let extra = [&*rpath, &other];
        if sdl.build(&project, &source, "alone")
            && sdl.build_with(&project, &source, "both", &extra)
        {
            for game in ["alone", "both"] {
                project
                    .run(&format!("record --out {game}.jsonl --ticks 12 -- ./{game} pages"))
                    .exits(0);
            }
            project.run("diff alone.jsonl both.jsonl").exits(0);
        }
    }
}

#[test]
fn ticks_pass_while_main_callbacks_wait_for_an_event() {
    let project = Project::new();
    if Sdl::Three.build(&project, &repository("cli/tests/games/callbacks.c"), "game") {
        project
            .write("keys", "5 down A")
            .run("record --out a.jsonl --ticks 9 --input keys -- ./game")
            .exits(0);
        assert_eq!(
            [4, 5, 9].map(|tick| pixel(&project, "a.jsonl", tick, [0, 0])[0]),
            [0, 255, 255]
        );
    }
}
