//! Recordings of version 2: the frozen set, and what is said of its meshes when they change.

use crate::game;
use crate::support::*;

const SPRITES: &str = "tests/recordings-2/sprites.jsonl";

/// What `diff` says of the sprites once each `old` in them is `new`.
fn diff(old: &str, new: &str) -> Run {
    let project = Project::new();
    let text = project.copy(SPRITES, "a.jsonl").text("a.jsonl");
    assert!(text.contains(old), "{old}");
    project.write("b.jsonl", text.replace(old, new)).run("diff a.jsonl b.jsonl")
}

#[test]
fn the_frozen_set_passes_and_its_stored_draws_open() {
    let project = Project::new();
    project.copy("tests/recordings-2", ".").run("verify").exits(0);
    project.edit("stages.jsonl", r#""line_width": 2"#, r#""line_width": 3"#);
    project.run("verify --report report --exclude report/**").exits(1).says("line_width 2.0 → 3.0");
    assert!(project.path("report/files/stages.jsonl/000000.expected.png").exists());
}

#[test]
fn each_kind_of_change_is_named() {
    let (from, to) = ("[4, 6, 12, 6, 4, 14, 12, 14,", "[4, 7, 12, 7, 4, 15, 12, 15,");
    diff(from, to).exits(1).says("hero.png  moved by (0, 1), drawn at (4, 6)");
    diff("0.25", "0.5").exits(1).says("shader  uniform flash 0.25 → 0.5, in 2 draws");
    diff("* 0.9", "* 0.7").exits(1).says("shader  the fragment shader changed, in 2 draws");
    diff("[1, 1, 1, 1]", "[1, 0, 1, 1]").exits(1).says("hero.png  tint");
    let linear = r#"{"texture": 1, "sampler": {"mag": "linear", "min": "linear"}}"#;
    diff(r#"{"texture": 1}"#, linear).exits(1).says("atlas  sampling mag nearest → linear");
    diff(r#""value": "4""#, r#""value": "8""#).exits(1).says("samples 4 → 8");
    diff("tint", "/* renamed */ shade").exits(0);
}

#[test]
fn inspect_and_overlays_look_through_the_window() {
    let project = Project::new();
    project.copy(SPRITES, "a.jsonl");
    // The texel is (36, 0, 200), and the shader takes nine tenths of it and of its alpha.
    project.run("inspect a.jsonl --ticks 0 --pixel 6,6").exits(0).says("hero.png").says("#2007ac");
    project.run("render a.jsonl --overlay outlines --out a.png").exits(0);
}

#[test]
fn the_old_side_is_drawn_with_the_art_of_its_commit() {
    let Some(game) = game::guarded() else { return };
    let text = game.copy(SPRITES, "out/walk.jsonl").text("out/walk.jsonl");
    let atlas = text.lines().find(|line| line.contains("rgba")).unwrap();
    let from_file = r#"{"texture": 1, "image": "../assets/art/tiles.png"}"#;
    game.write(
        "out/walk.jsonl",
        text.replace(atlas, from_file).replace("[0, 0, 4, 8]", "[0, 0, 4, 4]"),
    )
    .write(".gitignore", "out\n");
    game.write("laige-scene.toml", "version = 1\n[[suite]]\nscenes = \"out\"\ngoldens = \"kept\"\nkeep = [\"timeline\", \"quads\"]\n");
    game.run("accept").exits(0);
    game.commit().paint(game::ART, 200);
    // Texels are counted only where the old ones are at hand.
    game.run("verify").exits(1).says("art changed: ");
}
