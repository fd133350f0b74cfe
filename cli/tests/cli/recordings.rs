//! Every command that takes a scene takes a recording.

use crate::game::{self, ART};
use crate::support::*;

/// A sprite that walks to the right, on a screen that is never cleared.
fn walk(image: &str, ticks: u32) -> String {
    let mut text = format!(
        "{{\"recording\": 1, \"size\": [64, 48]}}\n\
         {{\"texture\": 1, \"name\": \"hero.png\", \"image\": \"{image}\"}}\n"
    );
    for tick in 0..ticks {
        let x = tick % 50;
        text += "{\"fill\": \"#20406080\", \"dst\": [0, 0, 64, 48]}\n";
        text += &format!("{{\"draw\": 1, \"dst\": [{x}, 4, 8, 8], \"id\": \"hero\"}}\n");
        text += "{\"present\": true}\n";
    }
    text
}

fn project() -> Project {
    let project = Project::new();
    project.copy("scenes/art/forest-gem.png", "scenes/hero.png");
    project.write("scenes/walk.jsonl", walk("hero.png", 6));
    project
}

#[test]
fn it_is_checked_drawn_listed_and_inspected() {
    let project = project();
    project.run("check scenes/walk.jsonl").exits(0);
    project.run("render scenes/walk.jsonl --out walk.gif").exits(0).says("6 ticks, 64×48");
    project.run("render scenes/walk.jsonl --at 5,0 --overlay outlines --out frames/").exits(0);
    project.run("render scenes/walk.jsonl --ticks 6 --out a.png").exits(2).says("the last is 5");
    let dump = project.run("simulate scenes/walk.jsonl --ticks 3").exits(0).json();
    let hero = &dump["frames"][0]["quads"][2];
    assert_eq!((&hero["id"], &hero["screen"]["o"][0]), (&"screen/hero".into(), &3.into()));
    project
        .run("inspect scenes/walk.jsonl --pixel 8,8")
        .exits(0)
        .says("earlier ticks")
        .says("hero.png");

    project.edit(
        "scenes/walk.jsonl",
        "{\"present\"",
        "{\"unsupported\": \"a circle\"}\n{\"present\"",
    );
    project.run("check scenes/walk.jsonl").exits(2).says("walk.jsonl:5:").says("a circle");
    project.run("check scenes/walk.jsonl --allow-unsupported").exits(0).says("a circle");
}

#[test]
fn it_is_accepted_verified_and_diffed() {
    let project = project();
    project.run("verify").exits(1).says("draws.jsonl.zst");
    project.run("accept").exits(0);
    project.run("verify").exits(0);
    project.edit("scenes/walk.jsonl", "[3, 4, 8, 8]", "[3, 6, 8, 8]");
    let line = "hero.png  moved by (0, 2), drawn \"hero\" at (3, 4)";
    project.run("verify --report report").exits(1).says("first differs at tick 3").says(line);
    assert!(project.path("report/files/walk.jsonl/000003.expected.png").exists());
    project.write("scenes/old.jsonl", walk("hero.png", 6));
    project.run("diff scenes/old.jsonl scenes/walk.jsonl").exits(1).says(line);

    project.remove("scenes/walk.jsonl").remove("scenes/old.jsonl");
    project.write("scenes/empty.json", "{}");
    project.run("accept").exits(0);
    assert!(!project.path("goldens/walk.jsonl").exists());
}

#[test]
fn git_gives_the_old_art_of_a_recording() {
    let Some(game) = game::guarded() else { return };
    game.write("assets/maps/walk.jsonl", walk("../art/tiles.png", 2));
    game.write("laige-scene.toml", "version = 1\n[[suite]]\nscenes = \"assets/maps\"\ngoldens = \"kept\"\ninclude = [\"*.jsonl\"]\n");
    game.run("accept").exits(0);
    game.commit().paint(ART, 200);
    game.run("verify").exits(1).says("hero.png  art changed: ");
    game.run("review").exits(1).says("hero.png  art changed: ");
}

#[test]
fn memory_does_not_follow_the_length_of_the_run() {
    let project = project();
    // Draws off the screen take no time to draw, and as much memory to keep as any.
    let idle = "{\"draw\": 1, \"dst\": [-9, 0, 8, 8]}\n".repeat(12) + "{\"present\"";
    let peak = |ticks: u32| {
        let text = walk("hero.png", ticks).replace("64, 48", "8, 8").replace("{\"present\"", &idle);
        project.write("scenes/walk.jsonl", text);
        project.peak_memory("render scenes/walk.jsonl --backend cpu --out last.png")
    };
    let (Some(short), Some(long)) = (peak(500), peak(5_000)) else { return };
    assert!(10 * long < 12 * short, "{long} KiB, against {short}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_line_or_a_tick_past_its_limit_is_refused_in_little_memory() {
    let packed = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    let header = packed("{\"recording\": 1, \"size\": [1, 1]}\n");
    let letters = packed(&"a".repeat(1 << 24));
    let fills = packed(&"{\"fill\":\"#fff\",\"dst\":[0,0,1,1]}\n".repeat(1 << 16));
    for (rest, limit) in
        [(letters.repeat(128), "limit of 1400 MiB"), (fills.repeat(257), "16,777,216")]
    {
        let project = Project::new();
        project.write("a.jsonl.zst", [&header[..], &rest].concat());
        project.run_capped("check a.jsonl.zst", 60).exits(2).says(limit);
    }
}
