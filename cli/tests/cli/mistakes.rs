//! The likeliest mistakes, as a new user reads them.

use insta::assert_snapshot;

use crate::cave::{PATH, SCENE};
use crate::support::*;

const MISTAKES: &[(&str, &str)] = &[
    // Syntax.
    ("\"ticks\": 30,", "\"ticks\": 30"),
    ("\"ticks\"", "ticks"),
    ("\"ticks\"", "“ticks”"),
    ("\"flat\"", "'flat'"),
    ("\"flat\"", "flat"),
    ("\"#123\"", "#123"),
    ("\"factor\": 0.5", "\"factor\": 0,5"),
    ("\"factor\": 0.5", "\"factor\": .5"),
    ("art/hills", "art\\hills"),
    ("\"walk\", \"path\"", "\"walk, \"path\""),
    ("  ]\n}", "  ]\n"),
    ("\"edits\": []", "\"edits\": [}"),
    ("\"depth\": 5,", "\"depth\": 5, \"enabled\": False,"),
    // Fields and values.
    ("\"position\": [3, 3]", "\"postion\": [3, 3]"),
    ("\"position\": [3, 3]", "\"x\": 3"),
    ("\"position\": [3, 3]", "\"position\": { \"x\": 3, \"y\": 3 }"),
    ("\"position\": [3, 3]", "\"position\": [3,5, 3]"),
    ("\"ticks\": 30", "\"ticks\": \"30\""),
    ("\"ticks\": 30", "\"ticks\": 30, \"ticks\": 40"),
    ("\"ticks\": 30", "\"version\": 2, \"tocks\": 30"),
    ("\"frame_ticks\": 4", "\"frame_ticks\": 0.25"),
    (", \"frame_ticks\": 4", ""),
    ("\"frame_ticks\": 4", "\"frame_ticks\": 4, \"mode\": \"pingpong\""),
    ("\"frame_ticks\": 4", "\"frame_ticks\": [4, 4, 4]"),
    ("#123", "112233"),
    ("\"position\": [3, 3]", "\"zoom\": 0"),
    ("\"frame\": 5", "\"frame\": 5, \"scale\": [-1, 1]"),
    ("\"frame\": 5", "\"frame\": 5, \"flip\": \"horizontal\""),
    // Names and files.
    ("\"sheet\": \"terrain\"", "\"sheet\": \"terain\""),
    ("\"animation\": \"walk\"", "\"animation\": \"run\""),
    ("\"position\": [3, 3]", "\"follow\": \"hero\""),
    ("\"frame\": 5", "\"frame\": 5, \"height\": \"grond\""),
    ("art/hills.png", "art/hill.png"),
    ("art/hills.png", "Art/Hills.png"),
    ("art/hills.png", "cave.json"),
    ("\"name\": \"sign\"", "\"name\": \"lamp\""),
    ("\"name\": \"props\"", "\"name\": \"actors\""),
    // What does not fit together.
    ("\"frame\": 5", "\"frame\": 8"),
    (", \"frame\": [12, 20]", ""),
    ("[70, 37]", "[700, 37]"),
    ("[[0, 1], [1, 0]]", "[\"01\", \"1.\"]"),
    ("\"edits\": []", "\"edits\": [{ \"tick\": 1, \"at\": [20, 0], \"cell\": 1 }]"),
    ("\"tick\": 30", "\"tick\": 10"),
    ("\"animation\": \"walk\"", "\"animation\": \"walk\", \"frame\": 1"),
    ("\"name\": \"actors\",", "\"name\": \"actors\", \"sort\": \"cell\","),
    ("\"name\": \"lamp\", \"sheet\": \"actors\", \"frame\": 5", "\"name\": \"lamp\""),
];

#[cfg(target_os = "linux")]
#[test]
fn each_says_where_it_is_and_what_to_do() {
    let (project, mut transcript) = (Project::with_art(), String::new());
    for (old, new) in MISTAKES {
        transcript += &project
            .write(PATH, SCENE)
            .edit(PATH, old, new)
            .run("check scenes/cave.json")
            .exits(2)
            .stderr;
        transcript.push('\n');
    }
    let latin_1: Vec<u8> = SCENE.replace("sky", "été").chars().map(|c| c as u8).collect();
    transcript += &project.write(PATH, latin_1).run("check scenes/cave.json").exits(2).stderr;
    assert_snapshot!(transcript);
}

#[test]
fn what_the_format_refuses_is_refused_and_what_it_allows_is_not() {
    let project = Project::with_art();
    let sprite = |fields: &str| {
        format!(r#""layers": [{{ "name": "l", "sprites": [{{ "sheet": "s", {fields} }}] }}]"#)
    };
    let tiles = |fields: &str| {
        format!(r#""layers": [{{ "name": "l", "tiles": {{ "sheet": "s", {fields} }} }}]"#)
    };
    let sheet = |fields: &str| {
        format!(r#""sheets": {{ "s": {{ "frame": 8, "columns": 4 }}, "t": {{ {fields} }} }}"#)
    };
    for (fields, refusal) in [
        (sprite(r#""name": "a/b""#), "cannot hold"),
        (sprite(r#""name": "1" }, { "sheet": "s""#), "already has a quad"),
        (sprite(r#""name": "a.1" }, { "sheet": "s", "name": "a", "scatter": { "count": 2, "area": [0, 0, 1, 1] }"#), "already has a quad"),
        (sprite(r#""name": "a.2" }, { "sheet": "s", "name": "a", "scatter": { "count": 2, "area": [0, 0, 1, 1] }"#), ""),
        (sprite(r#""placement": "flat", "anchor": [0, 0]"#), "has no \"anchor\""),
        (sprite(r#""placement": "flat", "offset": [0, 0]"#), "has no \"offset\""),
        (sprite(r#""scatter": { "count": 2, "area": [1, 0, 0, 1] }"#), "x0 ≤ x1"),
        (sprite(r#""path": [{ "tick": 3, "frame": 4 }]"#), "past the end"),
        (sprite(r#""phase": -5, "scale": 1e-9, "position": [1, 1], "path": [{ "tick": 3, "position": [0, 0], "ease": "in" }]"#), ""),
        (tiles(r#""rows": [], "size": [1, 1]"#), "no cells"),
        (tiles(r#""rows": []"#), ""),
        (tiles(r#""rows": [[0]], "heights": [[0, 0]]"#), "larger than"),
        (tiles(r#""rows": [[0]], "heights": [[0], []]"#), "larger than"),
        (tiles(r#""rows": [[0]], "placement": "flat", "offset": [0, 0]"#), "have no \"offset\""),
        (sheet(""), "needs an \"image\""),
        (sheet(r#""size": [8, 8], "rects": []"#), "no frame"),
        (sheet(r#""size": [8, 8], "rects": [[0, 0, 1, 1]], "border": 0"#), "together"),
        (sheet(r#""rects": [[0, 0, 1, 1]]"#), "needs the sheet's"),
        (sheet(r#""image": "art/glow.png", "size": [1, 1]"#), "but the image is"),
        (sheet(r#""image": "art/glow.png" }, "u": { "image": "art/hills.png", "atlas": "t""#), "share one image"),
        (sheet(r#""size": [19, 19], "frame": 8, "border": 3, "comment": [], "$schema": 1"#), ""),
        (r#""animations": { "a": { "sheet": "s", "frames": [0], "first": 0, "frame_ticks": 1 } }"#.into(), "together"),
        (r#""layers": [{ "name": "l", "sprites": [], "parallax": { "factor": 1, "scroll": 0 } }]"#.into(), "together"),
        (r#""layers": [{ "name": "l" }]"#.into(), "needs one of"),
        (format!(r#""camera": {{ "follow": "l/0", "path": [{{ "tick": 0, "position": [0, 0] }}] }}, {}"#, sprite(r#""frame": 0"#)), "together"),
        (r#""captures": [99]"#.into(), ""),
    ] {
        let sheets = if fields.starts_with("\"sheets\"") { "" } else { r#""sheets": { "s": { "frame": 8, "columns": 4 } },"# };
        let run = project.write(PATH, format!("{{ {sheets} {fields} }}")).run("check scenes/cave.json");
        run.exits(if refusal.is_empty() { 0 } else { 2 }).says(refusal);
    }
}
