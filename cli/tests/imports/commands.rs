//! Each command takes maps and projects.

use serde_json::json;

use crate::support::Project;
use crate::{map, project};

/// With no git, only stored dumps and pictures can name a single tile.
const ACCEPT_ALL: &str = "accept --backend cpu --keep timeline --keep pixels --keep quads";

fn with_map() -> Project {
    let project = project();
    let data = r#"<data encoding="csv">1,2,3,4</data>"#;
    project.write("scenes/cave.tmx", map([2, 2], &["Floor &amp; walls"], data));
    project
}

/// Adds a project with the levels `East` and `West`, which show the tiles at these x.
fn write_levels(project: &Project, east: u32, west: u32) {
    let level = |name, x| {
        let tiles = json!([{ "px": [16, 0], "src": [x, 0] }]);
        json!({ "identifier": name, "pxWid": 32, "pxHei": 16, "layerInstances": [{
            "__identifier": "Walls", "__type": "Tiles", "layerDefUid": 1, "__gridSize": 16,
            "__tilesetDefUid": 2, "gridTiles": tiles,
        }] })
    };
    let tileset =
        json!({ "uid": 2, "identifier": "Rock", "relPath": "tiles.png", "tileGridSize": 16 });
    let world = json!({
        "defs": { "layers": [{ "uid": 1 }], "tilesets": [tileset] },
        "levels": [level("East", east), level("West", west)],
    });
    project.write("scenes/world.ldtk", world.to_string());
}

#[test]
fn a_map_is_simulated_rendered_and_inspected() {
    let project = with_map();
    let dump = project.run("simulate scenes/cave.tmx --format json").exits(0).json();
    assert_eq!(dump["frames"][0]["quads"][1]["id"], "Floor & walls/1,0");
    project.run("render scenes/cave.tmx --backend cpu --out a.png").exits(0).says("tick 0, 32×32");
    project.run("inspect scenes/cave.tmx --pixel 3,20").exits(0).says("Floor & walls/0,1");
    let hidden = project.run("simulate scenes/cave.tmx --format json --hide-layer Floor*");
    assert_eq!(hidden.exits(0).json()["frames"][0]["quads"], json!([]));
    project
        .run("check scenes/cave.tmx --level East")
        .exits(2)
        .says("only an LDtk project has levels");
    project.run("check scenes/cave.tmx --tick-rate 0").exits(2).says("from 0.001 to 1,000,000");
}

#[test]
fn verify_names_the_layer_and_cell_of_a_changed_tile() {
    let project = with_map();
    project.run(ACCEPT_ALL).exits(0);
    project.edit("scenes/cave.tmx", "1,2,3,4", "1,2,1,4");
    let run = project.run("verify --backend cpu").exits(1).says("Floor & walls/0,1");
    assert!(!run.stdout.contains("walls/1,"), "{run}");
}

#[test]
fn a_maps_new_size_comes_after_what_changed_in_it() {
    let project = project();
    let write = |width, cells: &str| {
        let data = format!(r#"<data encoding="csv">{cells}</data>"#);
        project.write("scenes/cave.tmx", map([width, 2], &["a", "b"], &data))
    };
    write(2, "1,2,3,4").run(ACCEPT_ALL).exits(0);
    assert_eq!(write(3, "1,2,0,3,4,0").causes(), ["view view"]);
    // Layer b covers layer a, so the edits to a change no pixel, and come last.
    assert_eq!(write(3, "1,2,1,3,4,0").causes(), ["added b/2,0", "view view", "added a/2,0"]);
    assert_eq!(write(1, "1,0").causes(), ["removed layer a", "removed layer b", "view view"]);
    project.run("verify").says("3 tiles removed in 2×2 at (0, 0)");
    assert_eq!(write(3, "0,1,2,0,3,4").causes(), ["moved layer a", "view view"]);
    project.run("verify").says("moved by (1, 0) cells, and layer b with it");
    write(2, "1,2,3,4").edit("scenes/cave.tmx", r#"name="b""#, r#"name="b" offsetx="4""#);
    assert_eq!(project.causes(), ["moved layer b", "view view"]);
}

#[test]
fn a_resized_object_is_not_said_to_have_moved() {
    let project = with_map();
    let object = r#"<objectgroup name="o"><object id="7" gid="1" y="16" width="16" height="16"/></objectgroup></map>"#;
    project.edit("scenes/cave.tmx", "</map>", object).run(ACCEPT_ALL).exits(0);
    project.edit("scenes/cave.tmx", r#"y="16" width="16""#, r#"y="16" width="8""#);
    assert_eq!(project.causes(), ["restyled o/7"]);
}

#[test]
fn a_tile_taken_from_under_others_is_one_cause() {
    let project = project();
    write_levels(&project, 0, 0);
    let lowest = r#"{"px":[16,0],"src":[0,0]}"#;
    let others = r#"{"px":[16,0],"src":[16,0]},{"px":[16,0],"src":[32,0]}"#;
    project
        .edit("scenes/world.ldtk", lowest, &format!("{lowest},{others}"))
        .run(ACCEPT_ALL)
        .exits(0);
    project.edit("scenes/world.ldtk", &format!("{lowest},"), "");
    assert_eq!(project.causes(), ["removed Walls/1,0"]);
}

#[test]
fn verify_passes_a_map_that_is_saved_in_another_encoding() {
    let project = with_map();
    project.run("accept --backend cpu").exits(0);
    project.edit("scenes/cave.tmx", r#""csv">1,2,3,4"#, r#""base64">AQAAAAIAAAADAAAABAAAAA=="#);
    project.run("verify --backend cpu").exits(0);
}

#[test]
fn each_level_is_a_case_and_assets_are_not() {
    let project = with_map();
    write_levels(&project, 0, 16);
    let assets = [
        ("a.tsx", "<tileset/>"),
        ("a.xml", "<objecttypes/>"),
        ("a.ldtkl", "{}"),
        ("tileset.json", r#"{ "type": "tileset" }"#),
        ("template.json", r#"{ "type": "template" }"#),
        ("propertytypes.json", r#"[{ "name": "Door", "type": "enum", "values": [] }]"#),
        ("atlas.json", r#"{ "frames": { "a": { "frame": {} } } }"#),
    ];
    for (name, text) in assets {
        project.write(&format!("scenes/{name}"), text);
    }
    project.write("scenes/old.XML", project.read("scenes/cave.tmx"));
    project.run(ACCEPT_ALL).exits(0);
    let pictures: Vec<String> =
        project.tree("goldens").into_keys().filter(|name| name.ends_with(".png")).collect();
    let cases = ["cave.tmx", "old.XML", "world.ldtk/East", "world.ldtk/West"];
    assert_eq!(pictures, cases.map(|case| format!("{case}/000000.png")));
    write_levels(&project, 0, 32);
    project.run("verify --backend cpu").exits(1).says("West").says("Walls/1,0");
}

#[test]
fn a_damaged_scene_or_map_is_never_taken_for_an_asset() {
    for (name, text) in [("a.json", r#"{ "maps": {}, "ticks": 3 }"#), ("a.xml", "<map a='1'>")] {
        let project = with_map();
        project
            .write(&format!("scenes/{name}"), text)
            .run("accept --backend cpu")
            .exits(2)
            .says(name);
    }
}

#[test]
fn what_else_lies_among_the_scenes_is_passed_over_or_explained() {
    let project = with_map();
    #[cfg(unix)]
    std::os::unix::fs::symlink("someone@somewhere", project.path("scenes/.#cave.tmx")).unwrap();
    project.run("accept").exits(0);
    project.run("verify --report scenes/report").exits(2).says("among the scenes");
    project.write("scenes/settings.json", r#"{ "editor.tabSize": 2 }"#);
    project.run("verify").exits(2).says("if this file is not a scene, leave it out with --exclude");
    project.run("verify --exclude settings.json").exits(0);
}

#[test]
fn check_takes_every_level_unless_one_is_picked() {
    let project = project();
    write_levels(&project, 0, 640);
    project
        .run("check scenes/world.ldtk")
        .exits(2)
        .says(r#"level "West": layer "Walls": cell 1,0"#);
    project.run("check scenes/world.ldtk --level East").exits(0);
    project.run("render scenes/world.ldtk --backend cpu --out a.png").exits(0).says("--level");
    project.run("simulate scenes/world.ldtk --level Est").exits(2).says(r#"did you mean "East"?"#);
}
