//! Tiled worlds.

use laige_scene::LoadOptions;
use serde_json::{Value, json};

use crate::folder::{Folder, ids, letters, render};
use crate::tiled::{layer, map, tileset, with_tiles};

/// A map of one row over `tiles.tsx`, with the colour `rgby`[id − 1] in each cell.
fn row(gids: &[u32], settings: &str) -> String {
    let body = r#"<tileset firstgid="1" source="tiles.tsx"/>"#.to_owned();
    map([gids.len() as u32, 1], [1, 1], "", &(body + &layer("Ground", gids.len(), settings, gids)))
}

fn game() -> Folder {
    let folder = with_tiles("rgby");
    folder.write("tiles.tsx", tileset([1, 1], "", ""));
    folder.write("a.tmx", row(&[1, 1], "")).write("b.tmx", row(&[2, 3], ""));
    folder
}

fn listed(maps: &[(&str, i32, i32)]) -> String {
    let maps: Vec<Value> =
        maps.iter().map(|(name, x, y)| json!({ "fileName": name, "x": x, "y": y })).collect();
    json!({ "type": "world", "maps": maps }).to_string()
}

#[test]
fn maps_are_drawn_in_order_at_their_offsets_and_share_their_tilesets() {
    let scene =
        game().load("all.world", listed(&[("a.tmx", -1, 0), (".\\b.tmx", 0, 0), ("a.tmx", 1, -1)]));
    assert_eq!(letters(&render(&scene, 0)), "..rr rgb.");
    let firsts: Vec<String> = ids(&scene).into_iter().step_by(2).collect();
    assert_eq!(firsts, ["a.tmx/Ground/0,0", "b.tmx/Ground/0,0", "a.tmx#3/Ground/0,0"]);
    assert!(scene.simulate(0).unwrap().quads().all(|quad| quad.sheet() == "art"));
}

#[test]
fn each_map_has_its_own_grid_and_tile_ids_and_a_layers_offset_does_not_grow_the_picture() {
    let folder = game();
    let wide = tileset([2, 1], "", "").replace(r#"firstgid="1""#, r#"firstgid="7""#);
    folder.write("wide.tmx", map([2, 1], [2, 1], "", &(wide + &layer("a", 2, "", &[8, 7]))));
    folder.write("b.tmx", row(&[2, 3], r#"offsetx="-1""#));
    let scene = folder.load("all.world", listed(&[("wide.tmx", 0, 0), ("b.tmx", 0, 1)]));
    assert_eq!(letters(&render(&scene, 0)), "byrg b...");
    assert_eq!(scene.simulate(0).unwrap().quads().next().unwrap().sheet(), "wide.tmx/art");
}

#[test]
fn an_isometric_map_looks_the_same_in_a_world() {
    let folder = with_tiles("rgby ybgr");
    let body = tileset([4, 2], "", "") + &layer("a", 2, "", &[1, 0, 1, 1, 0, 1]);
    let alone = folder.shows("a.tmx", map([2, 3], [4, 2], r#"orientation="isometric""#, &body));
    assert_eq!(folder.shows("all.world", listed(&[("a.tmx", 33, -7)])), alone);
}

#[test]
fn a_pattern_places_the_maps_beside_the_world_by_their_names() {
    let folder = game();
    folder.write("m_-1_0.tmx", row(&[1], "")).write("m_01_1.tmx", row(&[2], ""));
    folder.write("old/m_0_0.tmx", "<").write("._m_0_0.tmx", "<").draw("m_0_0.png", "w");
    let pattern =
        json!({ "regexp": r"m_(-?\d+)_(\d+)", "multiplierX": 2, "multiplierY": -1, "offsetX": 2 });
    let world = json!({ "maps": [{ "fileName": "b.tmx" }], "patterns": [pattern] });
    folder.write("all.world", world.to_string());
    let (scene, sought) = folder.load_noting("all.world", &LoadOptions::default());
    assert_eq!(letters(&render(&scene, 0)), "....g rb...");
    assert!(scene.warnings()[0].message().starts_with(r#""m_0_0.png" matches, but is not"#));
    assert!(sought.contains(&folder.path("")), "a new map is noticed only in the folder");
}

#[test]
fn a_glob_picks_a_map_or_a_layer_of_every_map() {
    let folder = game();
    folder.write("all.world", listed(&[("a.tmx", 0, 0), ("b.tmx", 2, 0)]));
    let shows =
        |options: LoadOptions| letters(&render(&folder.load_with("all.world", &options), 0));
    assert_eq!(shows(LoadOptions::default().hide_layer("a.tmx")), "..gb");
    assert_eq!(shows(LoadOptions::default().show_layer("a.tmx/Ground")), "rr..");
    assert_eq!(shows(LoadOptions::default().hide_layer("Ground")), "....");
    folder.write("all.world", listed(&[("a.tmx", 0, 0), ("lost.tmx", 2, 0)]));
    assert_eq!(shows(LoadOptions::default().hide_layer("lost.tmx")), "rr");
}

#[test]
fn in_a_scene_each_map_has_its_own_parallax_origin_and_a_layer_may_follow_a_map() {
    let folder = game();
    folder.write("b.tmx", row(&[2, 3], r#"parallaxx="0.5""#));
    folder.write("all.world", listed(&[("a.tmx", 8, 0), ("b.tmx", 10, 0)]));
    let shows = |x: u32| {
        let sprite = json!({ "sheet": "art", "frame": 3, "anchor": [0, 0], "position": [9, 0], "scale": [2, 1] });
        let scene = json!({
            "map": { "file": "all.world" }, "view": { "size": [8, 1] }, "camera": { "position": [x, 0] },
            "layers": [{ "name": "hero", "after": "a.tmx", "sprites": [sprite] }],
        });
        folder.shows("scene.json", scene.to_string())
    };
    assert_eq!([10, 12].map(shows), ["kkrygbkk", "ryygbkkk"]);
}

#[test]
fn a_bad_world_is_refused_with_its_place() {
    let folder = game();
    folder.write("stale.tmx", row(&[9], ""));
    let pattern = |pattern: Value| json!({ "patterns": [pattern] }).to_string();
    let worlds = [
        listed(&[("a.tmx", 0, 0), ("lost.tmx", 0, 0), ("stale.tmx", 0, 0)]),
        listed(&[("lost.tmx", 0, 0)]),
        listed(&[("all.world", 0, 0), ("a.tmx", 0, 0)]),
        listed(&[("a.tmx", 40_000, 0)]),
        listed(&[]),
        listed(&[("a.tmx", 0, 0)]).replace(r#""x":0"#, r#""x":0.5"#),
        r#"{ "maps": [{ "filename": "a.tmx" }] }"#.into(),
        pattern(json!({ "regexp": r"m(\d+)" })),
        pattern(json!({ "regexp": r"(?<=m)(\d+)_(\d+)" })),
        pattern(json!({ "regexp": r"((\d{999}){999})" })),
        pattern(json!({ "regexp": "a".repeat(2_000) })),
        pattern(json!({ "regexp": r"(\d)(\d)", "multiplierY": 0 })),
        pattern(json!({ "regexp": r"(\d)(\d)" })),
        json!({ "patterns": vec![json!({}); 257] }).to_string(),
        json!({ "maps": vec![json!({ "fileName": "a" }); 16_385] }).to_string(),
    ];
    insta::assert_snapshot!(worlds.map(|text| folder.refusal("all.world", text)).join("\n"));
}
