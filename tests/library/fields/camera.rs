//! The camera's `follow` keys, and the bounds of a map.

use std::fs;

use laige_scene::engine::WorldPos;
use serde_json::{Value, json};

use super::{assert_draws, load, mix, progress};
use crate::support::repository;

/// A hero who walks, a cat that sits, and a kite that is the hero's child.
fn scene(camera: Value) -> Value {
    json!({ "camera": camera, "layers": [
        { "name": "folk", "depth": 3, "sprites": [
            { "name": "hero", "sheet": "s", "path": [{ "tick": 0, "position": [0, 0] }, { "tick": 64, "position": [4, 2] }] },
            { "name": "cat", "sheet": "s", "frame": 4, "position": [-2, 1] }] },
        { "name": "sky", "depth": 2, "parallax": { "factor": 0.25 }, "sprites": [
            { "name": "kite", "sheet": "s", "parent": "folk/hero", "position": [1, -1] }] },
    ] })
}

const CAT: [f64; 2] = [-2.0, 1.0];

fn hero(tick: u32) -> [f64; 2] {
    [4.0, 2.0].map(|end| end * progress(tick, [0, 64]))
}

fn between(from: [f64; 2], to: [f64; 2], eased: f64) -> [f64; 2] {
    [0, 1].map(|axis| mix(from[axis], to[axis], eased))
}

fn snapped(point: [f64; 2]) -> [f64; 2] {
    point.map(|cells| (cells * 65_536.0).round_ties_even() / 65_536.0)
}

#[test]
fn it_follows_until_a_key_names_another_sprite_or_a_position() {
    let short = json!({ "position": [1, 1], "path": [
        { "tick": 2, "follow": "folk/hero" }, { "tick": 5, "zoom": 1.5 }, { "tick": 8, "follow": "sky/kite" },
        { "tick": 16, "position": [0, 1] }, { "tick": 26, "position": [1, 0] }, { "tick": 40, "follow": "folk/cat" }] });
    assert_draws(&scene(short), |tick| {
        let position = match tick {
            ..2 => [1.0, 1.0],
            2..8 => hero(tick),
            8..16 => [hero(tick)[0] + 1.0, hero(tick)[1] - 1.0],
            16..40 => between([0.0, 1.0], [1.0, 0.0], progress(tick, [16, 26])),
            _ => CAT,
        };
        scene(json!({ "position": position, "zoom": 1.5 }))
    });
}

/// Where a slow camera is that goes from the hero to the cat, to a place, and round again.
fn lagging(tick: u32) -> [f64; 2] {
    (1..=tick).fold(hero(0), |camera, now| {
        snapped(match now % 18 {
            ..7 => between(camera, hero(now), 0.3),
            7..14 => between(camera, CAT, 0.3),
            _ => [0.5, 0.5],
        })
    })
}

#[test]
fn a_slow_camera_pans_to_each_sprite_from_where_it_is() {
    let short = scene(json!({ "follow_rate": 0.3, "path_mode": "loop", "path": [
        { "tick": 0, "follow": "folk/hero" }, { "tick": 7, "follow": "folk/cat" }, { "tick": 14, "position": [0.5, 0.5] }, { "tick": 18 }] }));
    assert_draws(&short, |tick| scene(json!({ "position": lagging(tick) })));

    let scene = load(&short);
    let mut frame = scene.simulate(0).unwrap();
    for tick in [8_200, 4_095, 4_096, 4_110, 9] {
        frame.seek(tick).unwrap();
        assert_eq!(frame.camera(), WorldPos::new(lagging(tick)[0], lagging(tick)[1]), "{tick}");
    }
}

#[test]
fn a_released_camera_pans_from_where_it_is_to_the_next_key() {
    let short = json!({ "follow": "folk/hero", "path": [
        { "tick": 5, "follow": null, "ease": "in" }, { "tick": 13, "position": CAT },
        { "tick": 15, "follow": null }, { "tick": 23, "follow": "folk/hero" }, { "tick": 30, "follow": null }] });
    assert_draws(&scene(short), |tick| {
        let position = match tick {
            ..5 => hero(tick),
            5..15 => between(hero(4), CAT, progress(tick, [5, 13]).powi(2)),
            15..30 => between(CAT, hero(tick), progress(tick, [15, 23])),
            _ => hero(29),
        };
        scene(json!({ "position": position }))
    });
}

#[test]
fn the_bounds_of_a_map_are_those_of_its_grid() {
    let folder = tempfile::tempdir().unwrap();
    let (file, art) =
        (folder.path().join("map.tmj"), repository("tests/conformance/scenes/art/terrain.png"));
    let tileset = json!({ "firstgid": 1, "name": "t", "image": art, "imagewidth": 72, "imageheight": 36, "tilewidth": 16, "tileheight": 8 });
    let cells = |count: u32| Vec::from_iter((0..count).map(|cell| 1 + cell % 7));
    // A layer's offset makes the editor's picture larger, and leaves the bounds as they are.
    let grid = json!({ "type": "tilelayer", "name": "g", "width": 12, "height": 14, "data": cells(12 * 14), "offsetx": -5 });
    let chunk = json!({ "x": -16, "y": 16, "width": 16, "height": 16, "data": cells(256) });
    let chunks = json!({ "type": "tilelayer", "name": "g", "chunks": [chunk] });
    for (orientation, layer, bounds) in [
        ("orthogonal", &grid, [0.0, 0.0, 12.0, 14.0]),
        ("isometric", &grid, [0.0, 0.0, 12.0, 14.0]),
        ("staggered", &grid, [0.0, 0.0, 12.5, 7.5]),
        ("isometric", &chunks, [-16.0, 16.0, 0.0, 32.0]),
    ] {
        let map = json!({ "type": "map", "orientation": orientation, "width": 12, "height": 14, "tilewidth": 16, "tileheight": 8,
                          "infinite": layer == &chunks, "tilesets": [tileset], "layers": [layer] });
        fs::write(&file, map.to_string()).unwrap();
        let scene = |bounds: Value| {
            let projection = if orientation == "isometric" { orientation } else { "orthogonal" };
            let path = json!([{ "tick": 0, "position": [-30, -30] }, { "tick": 21, "position": [40, 40] }]);
            json!({ "map": { "file": file }, "view": { "projection": projection }, "camera": { "bounds": bounds, "path": path } })
        };
        assert_draws(&scene("map".into()), |_| scene(json!(bounds)));
    }
}
