//! A map inside a scene.

use laige_scene::Scene;

use crate::folder::{Folder, ids, letters, render};
use crate::tiled::{layer, map, strip, tileset, with_tiles};

/// A scene of `a.tmx`, with a clear view of this size.
fn scene(folder: &Folder, [w, h]: [u32; 2], fields: &str) -> Scene {
    let view = format!(r##""view": {{ "size": [{w}, {h}], "background": "#00000000" }}"##);
    folder.load("a.json", format!(r#"{{ "map": {{ "file": "a.tmx" }}, {view}, {fields} }}"#))
}

#[test]
fn a_tall_tile_shows_while_its_cell_is_off_the_screen() {
    let folder = with_tiles("r g b y");
    let body = tileset([1, 4], "", "") + &layer("a", 1, "", &[0, 0, 0, 1]);
    folder.write("a.tmx", map([1, 4], [1, 1], "", &body));
    let scene = scene(&folder, [1, 2], r#""camera": { "position": [0, 1] }"#);
    assert_eq!(letters(&render(&scene, 0)), "r g");
}

/// How far the first quad moves on the screen, in pixels, as the camera goes between two positions.
fn travel(folder: &Folder, from: [i32; 2], to: [i32; 2]) -> [[i64; 2]; 2] {
    let path =
        format!(r#"[{{ "tick": 0, "position": {from:?} }}, {{ "tick": 1, "position": {to:?} }}]"#);
    let scene = scene(folder, [2, 2], &format!(r#""camera": {{ "path": {path} }}"#));
    [0, 1].map(|tick| {
        scene.simulate(tick).unwrap().quads().next().unwrap().screen()[0].map(|v| v / 256)
    })
}

#[test]
fn parallax_is_per_axis_from_the_origin_and_multiplies_down_the_tree() {
    let folder = with_tiles("r");
    let inner = layer("a", 1, r#"parallaxx="0.5" parallaxy="2""#, &[1]);
    let body = tileset([1, 1], "", "") + &format!(r#"<group parallaxx="0.5">{inner}</group>"#);
    folder.write("a.tmx", map([1, 1], [1, 1], r#"parallaxoriginx="8" parallaxoriginy="4""#, &body));
    // With the view's centre on the origin, nothing is shifted.
    assert_eq!(travel(&folder, [8, 4], [16, 4]), [[-7, -3], [-9, -3]]);
    assert_eq!(travel(&folder, [8, 4], [8, 5]), [[-7, -3], [-7, -5]]);
    assert_eq!(letters(&render(&folder.load_with("a.tmx", &Default::default()), 0)), "r");
}

#[test]
fn on_an_isometric_map_parallax_follows_the_screens_axes() {
    let folder = with_tiles("r");
    let body = tileset([1, 1], "", "") + &layer("a", 1, r#"parallaxx="0.25""#, &[1]);
    let settings = r#"orientation="isometric" parallaxoriginx="4""#;
    folder.write("a.tmx", map([1, 1], [8, 4], settings, &body));
    // Four cells along x are 16 pixels across and 8 down.
    assert_eq!(travel(&folder, [0, 0], [4, 0]), [[-3, 4], [-7, -4]]);
}

#[test]
fn a_repeating_backdrop_never_runs_out() {
    let folder = with_tiles("rgb");
    let backdrop =
        r#"<imagelayer offsetx="1" repeatx="1"><image source="tiles.png"/></imagelayer>"#;
    folder.write("a.tmx", map([1, 1], [1, 1], "", backdrop));
    for x in [-30_000, 30_000] {
        let scene = scene(&folder, [6, 2], &format!(r#""camera": {{ "position": [{x}, 1] }}"#));
        assert_eq!(letters(&render(&scene, 0)), "brgbrg ......");
    }
}

#[test]
fn a_scenes_layers_come_last_or_after_a_layer_or_group() {
    let folder = with_tiles("rg");
    let [low, mid, top] = ["low", "mid", "top"].map(|name| layer(name, 1, "", &[1]));
    folder.write("a.tmx", strip(1, &format!(r#"{low}<group name="g">{mid}</group>{top}"#)));
    let sprites = r#""sprites": [{ "sheet": "art", "position": [0, 9] }, { "sheet": "art" }]"#;
    let layers = format!(
        r#""layers": [{{ "name": "hud", {sprites} }}, {{ "name": "b", "after": "g", {sprites} }},
           {{ "name": "a", "after": "low", {sprites} }}, {{ "name": "c", "after": "g/mid", {sprites} }}]"#
    );
    let scene = scene(&folder, [1, 1], &layers);
    let order = "low/0,0 a/1 a/0 g/mid/0,0 b/1 b/0 c/1 c/0 top/0,0 hud/1 hud/0";
    assert_eq!(ids(&scene).join(" "), order);
    assert!(scene.simulate(0).unwrap().quads().is_sorted_by_key(|quad| quad.key()));
}

#[test]
fn a_map_brings_its_view_and_the_scenes_own_fields_win() {
    let folder = with_tiles("rg");
    let layers = layer("a", 2, "", &[1, 0]) + &layer("Collisions", 2, "", &[2, 2]);
    let body = tileset([1, 1], "", "") + &layers;
    folder.write("a.tmx", map([2, 1], [1, 1], r##"backgroundcolor="#ff0000ff""##, &body));
    let shows = |view: &str| {
        let map = r#""map": { "file": "a.tmx", "hide": ["Coll*"] }"#;
        let camera = r#""camera": { "position": [1, 0] }"#;
        folder.shows(
            "a.json",
            format!(r#"{{ {map}, {camera}, "view": {{ "size": [4, 1] {view} }} }}"#),
        )
    };
    assert_eq!(shows(""), "brbb");
    assert_eq!(shows(r##", "tile": 2, "background": "#fff""##), "rrww");
}

#[test]
fn the_camera_may_follow_an_object_of_the_map() {
    let folder = with_tiles("r");
    let objects =
        r#"<objectgroup name="things"><object id="6" gid="1" x="40" y="7"/></objectgroup>"#;
    folder.write("a.tmx", strip(1, objects));
    let scene = scene(&folder, [2, 2], r#""camera": { "follow": "things/6" }"#);
    assert_eq!(letters(&render(&scene, 0)), ".r ..");
}
