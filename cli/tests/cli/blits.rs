//! Games that compose on the CPU: their pictures are exact, and their sprites have names.

use std::process::Command;

use crate::sdl::*;
use crate::support::*;

/// A sprite with every kind of alpha. `shade` colours one opaque texel.
fn hero_texel(x: u32, y: u32, shade: u8) -> [u8; 4] {
    let alpha = [255, 0, 77, 200][(x / 2) as usize];
    [x as u8 * 30, y as u8 * 31, if (x, y) == (0, 0) { shade } else { 99 }, alpha]
}

/// The same as a BMP file with alpha.
fn hero_bmp() -> Vec<u8> {
    let header: [u32; 17] = [
        378,
        0,
        122,
        108,
        8,
        -8_i32 as u32,
        0x20_0001,
        3,
        256,
        0,
        0,
        0,
        0,
        0xff_0000,
        0xff00,
        0xff,
        0xff00_0000,
    ];
    let mut bytes = [&b"BM"[..], header.map(u32::to_le_bytes).as_flattened(), &[0; 52]].concat();
    for index in 0..64 {
        let [r, g, b, a] = hero_texel(index % 8, index / 8, 0);
        bytes.extend([b, g, r, a]);
    }
    bytes
}

/// Records a game, and checks that each tick has the very pixels of its window.
#[track_caller]
fn record_exactly(project: &Project, out: &str, command: &str) {
    project
        .run(&format!("record --out {out} --ticks 5 --own-pixels own --at 0..5 -- {command}"))
        .exits(0);
    project.run(&format!("render {out} --at 0..5 --out ours/")).exits(0);
    project.run("diff own ours").exits(0);
}

#[test]
fn sdls_blits_are_named_in_a_window_and_through_a_texture() {
    for sdl in Sdl::BOTH {
        let project = Project::new();
        if !sdl.build(
            project.write("hero.bmp", hero_bmp()),
            &repository("cli/tests/games/blits.c"),
            "game",
        ) {
            continue;
        }
        for way in ["texture", "window"] {
            record_exactly(&project, "new.jsonl", &format!("./game {way} 21"));
            record_exactly(&project, "old.jsonl", &format!("./game {way} 20"));
            project.run("diff old.jsonl new.jsonl").exits(1).says("hero.bmp  moved by (1, 0)");
        }

        // A star moves by a pixel a tick, and leaves the one rectangle that is updated.
        project.run("record --out dirty.jsonl --ticks 5 -- ./game dirty 20").exits(0);
        let star = |file, tick| pixel(&project, file, tick, [tick, 1]) == [255; 4];
        assert_eq!(
            [star("dirty.jsonl", 2), star("dirty.jsonl", 3), star("old.jsonl", 3)],
            [true, false, true]
        );
    }
}

fn pygame_project() -> Option<Project> {
    let found = Command::new("python3").args(["-c", "import pygame"]).output();
    if !found.is_ok_and(|found| found.status.success()) {
        skip("LAIGE_REQUIRE_TOOLS", "python3 has no pygame");
        return None;
    }
    let project = Project::new();
    project.write("game.py", std::fs::read(repository("cli/tests/games/pygame_game.py")).unwrap());
    picture([8, 8], |x, y| hero_texel(x, y, 0)).save_png(project.path("hero.png")).unwrap();
    let sheet = picture([16, 8], |x, y| [x as u8 / 3 * 40, y as u8 / 2 * 50, 10, 255]);
    sheet.save_png(project.path("sheet.png")).unwrap();
    Some(project)
}

#[test]
fn each_change_to_a_pygame_game_is_named_and_nothing_else_is() {
    let Some(project) = pygame_project() else { return };
    record_exactly(&project, "old.jsonl", "python3 game.py");
    let cause = |expected: &str| {
        project.run("record --out new.jsonl --ticks 5 -- python3 game.py").exits(0);
        let run = project.run("diff old.jsonl new.jsonl").exits(1).says(expected);
        assert_eq!(run.stdout.lines().filter(|line| line.starts_with("  ")).count(), 1, "{run}");
    };
    for (old, new, expected) in [
        ("20.5 + tick", "21.5 + tick", "hero.png  moved by (1, 0)"),
        ("4 + tick, 30", "4 + tick, 29", "sheet.png  moved by (0, -1)"),
        ("(2, 1))", "(3, 1))", "sheet.png  moved by (1, 0)"),
        ("(130, 20)", "(130, 22)", "draw.circle  moved by (0, 2)"),
        ("GEMS 10", "GEMS 70", r#""GEMS 70""#),
        ("GO EAST", "GO WEST", r#""GO WEST""#),
        ("LIVES", "LIFE", r#""LIFE""#),
        ("(9, 9, 9)", "(9, 9, 11)", "fill #090909"),
    ] {
        project.edit("game.py", old, new);
        cause(expected);
        project.edit("game.py", new, old);
    }
    picture([8, 8], |x, y| hero_texel(x, y, 200)).save_png(project.path("hero.png")).unwrap();
    cause("hero.png  art changed");
}

#[test]
fn a_pygame_script_finds_names_and_no_tick_holds_a_picture() {
    let Some(project) = pygame_project() else { return };
    project
        .write("script", "wait hero.png\nexpect \"GO EAST\"\nexpect gone \"WEST\"\nwait \"LIVES\"");
    project.run("record --out a.jsonl --ticks 20 --input script -- python3 game.py").exits(0);
    let text = project.text("a.jsonl");
    assert!(!text.contains("blending"), "a blit's rounding was not foreseen");
    let picture = 160 * 120 * 4;
    assert!(text.len() < 21 * picture / 4, "{} bytes", text.len());
}

#[test]
fn a_python_thread_finishes_its_loading_within_a_tick() {
    let Some(project) = pygame_project() else { return };
    let game = "import threading, pygame\n\
        screen, loaded = pygame.display.set_mode((8, 8)), []\n\
        threading.Thread(target=lambda: loaded.append(sum(n * n for n in range(3_000_000)))).start()\n\
        while True: screen.fill('red' if loaded else 'blue'); pygame.display.update([(0, 0, 8, 8)])";
    project
        .write("game.py", game)
        .run("record --out a.jsonl --ticks 2 -- python3 game.py")
        .exits(0);
    // `set_mode` presents tick 0, and the thread starts within tick 1.
    assert_eq!(pixel(&project, "a.jsonl", 2, [0, 0]), [255, 0, 0, 255]);
}
