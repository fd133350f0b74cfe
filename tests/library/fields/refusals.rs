//! Each mistake is one problem, with its place and a guess at the fix.

use serde_json::{Value, json};

use super::try_load;

fn sprites(space: &str, list: Value) -> Value {
    let others = json!([{ "name": "hero", "sheet": "s" }, { "name": "bat", "sheet": "s", "scatter": { "count": 2, "area": [0, 0, 1, 1] } }]);
    json!({ "layers": [{ "name": "l", "space": space, "sprites": list }, { "name": "folk", "sprites": others }] })
}

fn sprite(space: &str, mut fields: Value) -> Value {
    fields["sheet"] = "s".into();
    sprites(space, json!([fields]))
}

fn camera(fields: Value) -> Value {
    let mut scene = sprite("screen", json!({}));
    scene["camera"] = fields;
    scene
}

#[test]
fn each_says_where_it_is_and_what_to_do() {
    let sheet = |fields: Value| json!({ "sheets": { "t": fields } });
    let layer = |fields: Value| json!({ "layers": [fields] });
    let tiles = |fields: Value| layer(json!({ "name": "l", "tiles": fields }));
    let child = |name: &str, parent: &str| json!({ "name": name, "sheet": "s", "parent": parent });
    let key = |space, mut fields: Value| {
        fields["tick"] = 0.into();
        sprite(space, json!({ "path": [fields] }))
    };
    let mistakes = [
        layer(json!({ "name": "l", "space": "sceen", "sprites": [] })),
        layer(json!({ "name": "l", "space": "screen", "tiles": { "rows": [] } })),
        layer(
            json!({ "name": "l", "space": "screen", "parallax": { "factor": 1 }, "sprites": [] }),
        ),
        sprite("screen", json!({ "placement": "flat" })),
        sprite("screen", json!({ "height": 2 })),
        key("screen", json!({ "height": 2 })),
        key("world", json!({ "tint": "ff0000" })),
        key("world", json!({ "scale": 0 })),
        key("world", json!({ "height": "hill" })),
        key("world", json!({ "height": 0.5 })),
        sprite("world", json!({ "placement": "flat", "path": [{ "tick": 0, "offset": [1, 1] }] })),
        sprite("world", json!({ "parent": "hero" })),
        sprite("world", json!({ "parent": "folk/heor" })),
        sprite("world", json!({ "parent": "flok/hero" })),
        sprite("world", json!({ "parent": "folk/bat" })),
        sprite("world", json!({ "parent": "l/0" })),
        sprite("screen", json!({ "parent": "folk/hero" })),
        sprites(
            "world",
            json!([
                child("tail", "l/a"),
                child("a", "l/b"),
                child("b", "l/a"),
                child("late", "l/b")
            ]),
        ),
        sprite("world", json!({ "scatter": { "count": 1, "area": [0, 0, 1, 1], "phase": -1 } })),
        sheet(json!({ "images": [] })),
        sheet(json!({ "images": ["art/glow.png", "art/hill.png"] })),
        sheet(json!({ "images": ["art/glow.png"], "image": "art/glow.png" })),
        sheet(json!({ "images": ["art/glow.png"], "frame": 4 })),
        sheet(json!({ "color": "#000" })),
        sheet(json!({ "color": "#000", "image": "art/glow.png" })),
        sheet(json!({ "color": "#000", "size": [4, 4], "columns": 2 })),
        sheet(json!({ "color": "#000", "size": [4, 20_000] })),
        sheet(json!({ "colour": "#000", "size": [4, 4] })),
        tiles(json!({ "sheet": "s", "rows": [[0]], "repeat": "xy" })),
        tiles(json!({ "rows": [], "repeat": "x" })),
        tiles(
            json!({ "sheet": "s", "rows": [[0]], "repeat": "x", "edits": [{ "tick": 0, "at": [5, 1], "cell": 1 }] }),
        ),
        camera(json!({ "path": [{ "tick": 0, "follow": "folk/her" }] })),
        camera(json!({ "path": [{ "tick": 0, "follow": "l/0" }] })),
        camera(json!({ "path": [{ "tick": 0, "follow": "folk/hero", "position": [0, 0] }] })),
        camera(json!({ "follow": "folk/hero", "path": [{ "tick": 9, "position": [0, 0] }] })),
        camera(json!({ "path_mode": "ping_pong", "path": [{ "tick": 9, "follow": null }] })),
        camera(json!({ "bounds": "map" })),
        camera(json!({ "bounds": "mpa" })),
    ];
    let mut transcript = String::new();
    for scene in mistakes {
        let error = try_load(&scene).err().unwrap_or_else(|| panic!("{scene} loads"));
        assert_eq!(error.problems().len(), 1, "{error}");
        let text = error.to_string();
        let (_, from_line) = text.lines().next().unwrap().split_once("made.json:").unwrap();
        let folder = crate::support::repository("tests/conformance/scenes/");
        transcript += &from_line.replace(&folder.to_string_lossy().replace('\\', "/"), "");
        transcript.push('\n');
    }
    insta::assert_snapshot!(transcript);
}
