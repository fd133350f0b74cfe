//! Culling changes nothing that is visible, and leaves out nearly all that is not.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_scene::{Frame, Scene};
use serde_json::{Value, json};

use crate::support::picture;

/// The visible quads' ids and places, in draw order.
pub(crate) fn visible(frame: &Frame<'_>) -> Vec<(String, u64, [[i64; 2]; 3])> {
    let quads = frame.quads().filter(|quad| quad.is_visible());
    quads.map(|quad| (quad.id().to_string(), quad.frame(), quad.screen())).collect()
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// Whole and half numbers are common, since those put an edge exactly on the view's.
fn pair(random: &mut Rng, most: f64) -> Value {
    let grain = pick(random, &[1.0, 2.0, 1000.0]);
    json!([0; 2].map(|_| ((random.f64() * 2.0 - 1.0) * most * grain).round() / grain))
}

fn camera(random: &mut Rng, center: [f64; 2]) -> Value {
    let key = |tick| {
        let at = [0, 1].map(|axis| center[axis] + f64::from(random.i32(-40..40)) / 4.0);
        json!({ "tick": tick, "position": at, "zoom": pick(random, &[0.37, 1.0, 1.0, 2.0, 9.3]) })
    };
    json!({ "path": ([0, 2, 4].map(key)) })
}

fn native(random: &mut Rng) -> Value {
    let cell = |random: &mut Rng| {
        pick(random, &[json!(0), json!(1), json!("a"), json!(null)].each_ref()).clone()
    };
    let rows: Vec<Vec<Value>> = (0..5).map(|_| (0..7).map(|_| cell(random)).collect()).collect();
    let edits = Vec::from_iter((0..40).map(|_| {
        json!({ "tick": random.u8(..4), "at": [random.i32(-12..12), random.i32(-12..12)],
                "cell": cell(random), "height": random.i32(-2..4) })
    }));
    let mut tiles = json!({
        "sheet": "s", "rows": rows, "origin": [-12, -12], "size": [24, 24], "edits": edits, "placement": "flat",
        "legend": { "a": { "animation": "a", "flip": pick(random, &["", "d"]), "height": random.i32(-3..6) } },
    });
    if random.bool() {
        (tiles["placement"], tiles["offset"]) = ("upright".into(), pair(random, 30.0));
    }
    let sprites = Vec::from_iter((0..60).map(|index| {
        let mut sprite = json!({ "animation": "a", "position": pair(random, 12.0), "height": random.i32(-1..2),
                                 "rotation": pick(random, &[0, 0, 33, 90]), "scale": pick(random, &[1.0, 2.5]) });
        match random.u8(..12) {
            0 => sprite["placement"] = "flat".into(),
            1 => sprite["anchor"] = pair(random, 2.0),
            2 if index < 30 => sprite["path"] = json!([{ "tick": 2, "position": [0, 0] }]),
            3 if index < 30 => (sprite["until"], sprite["height"]) = (3.into(), "ground".into()),
            _ => {}
        }
        sprite
    }));
    let parallax = json!({ "factor": pair(random, 0.8), "offset": pair(random, 3.0), "velocity": pair(random, 1.0) });
    let sort = pick(random, &["key", "cell", "declared"]);
    json!({
        "view": { "size": [random.u8(1..50), random.u8(1..50)], "tile": pick(random, &[[8.0, 8.0], [16.0, 8.0], [5.3, 11.7]]),
                  "projection": pick(random, &["isometric", "orthogonal"]), "draw_order": pick(random, &["depth", "groups"]) },
        "camera": camera(random, [0.0; 2]),
        "sheets": { "s": { "size": [64, 64], "rects": [[0, 0, 8, 8], [0, 0, 7, 30], [0, 0, 41, 3]] }, "t": { "frame": 9, "columns": 2 } },
        "animations": { "a": { "sheet": pick(random, &["s", "t"]), "frame_ticks": 1 } },
        "layers": [{ "name": "ground", "tiles": tiles, "parallax": parallax, "sort": sort },
                   { "name": "folk", "sprites": sprites, "depth": 0, "sort": sort }],
    })
}

/// A scene around a Tiled map with tall tiles, offsets and parallax.
fn tiled(random: &mut Rng, folder: &Path) -> Value {
    let data = Vec::from_iter((0..24 * 24).map(|_| random.u32(1..5) | random.u32(..16) << 28));
    let objects = Vec::from_iter((1..40).map(|id| {
        json!({ "id": id, "gid": 3, "x": random.u8(..190), "y": random.u8(..190), "width": random.u8(1..30),
                "height": 9, "rotation": pick(random, &[0, 50]) })
    }));
    let tileset = |first: u32, size: [u32; 2], offset: i32| {
        json!({ "firstgid": first, "name": format!("from {first}"), "image": "art.png", "imagewidth": 32, "imageheight": 32,
                "tilewidth": size[0], "tileheight": size[1], "tileoffset": { "x": offset, "y": -offset } })
    };
    let map = json!({
        "type": "map", "width": 24, "height": 24, "tilewidth": 12, "tileheight": 8, "hexsidelength": 4, "skewx": 3,
        "orientation": pick(random, &["orthogonal", "isometric", "staggered", "hexagonal", "oblique"]),
        "renderorder": pick(random, &["right-down", "left-up"]), "staggeraxis": pick(random, &["x", "y"]),
        "tilesets": [tileset(1, [12, 8], 0), tileset(3, [16, 32], random.i32(-20..20))],
        "layers": [{ "type": "tilelayer", "name": "tiles", "width": 24, "height": 24, "data": data,
                     "offsetx": random.i32(-30..30), "parallaxy": pick(random, &[1.0, 0.5]) },
                   { "type": "objectgroup", "name": "objects", "objects": objects }],
    });
    fs::write(folder.join("map.tmj"), map.to_string()).unwrap();
    json!({ "map": { "file": "map.tmj" }, "view": { "size": [40, 30] }, "camera": camera(random, [10.0; 2]) })
}

#[test]
fn the_visible_quads_are_those_of_declaring_everything() {
    let folder = tempfile::tempdir().unwrap();
    picture([32, 32], |_, _| [255; 4]).save_png(folder.path().join("art.png")).unwrap();
    let (mut shown, mut kept, mut declared) = (0, 0, 0);
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let text = if seed % 2 == 0 { native(random) } else { tiled(random, folder.path()) };
        let scene = Scene::from_json(&text.to_string(), folder.path().join("scene.json"))
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let (mut full, mut culled) =
            (scene.simulate(0).unwrap(), scene.simulate_visible(0).unwrap());
        for tick in [3, 0, 4, 1, 2] {
            full.seek(tick).unwrap();
            culled.seek(tick).unwrap();
            let expected = visible(&full);
            assert_eq!(visible(&culled), expected, "seed {seed}, tick {tick}");
            shown += expected.len();
            kept += culled.quads().len();
            declared += full.quads().len();
        }
    }
    assert!(shown > 10_000 && kept < declared / 2, "{shown} shown, {kept} kept of {declared}");
}

#[test]
fn a_view_holds_as_many_quads_in_a_large_world_as_in_a_small_one() {
    for projection in ["orthogonal", "isometric"] {
        let [small, large] = [60, 300].map(|side| {
            let text = json!({
                "view": { "size": [320, 180], "projection": projection }, "camera": { "position": [30, 30] },
                "sheets": { "s": { "frame": [64, 32] } },
                "layers": [{ "name": "g", "tiles": { "sheet": "s", "rows": [[0]], "size": [side, side] } }],
            });
            let scene = Scene::from_json(&text.to_string(), "scene.json").unwrap();
            let mut frame = scene.simulate_visible(0).unwrap();
            assert_eq!(allocation_counter::measure(|| frame.seek(1).unwrap()).count_total, 0);
            assert!(frame.quads().len() < visible(&frame).len() * 3 / 2);
            let mut dump = DumpWriter::new(Vec::new(), DumpOptions::default());
            dump.write(&frame).unwrap();
            dump.finish().unwrap()
        });
        assert!(small == large, "{projection}");
    }
}

#[test]
fn a_quad_that_saturates_onto_the_edge_of_the_world_is_kept() {
    let text = r#"{ "view": { "projection": "orthogonal" }, "camera": { "position": [32767, 0] },
        "sheets": { "s": { "frame": 8 } }, "layers": [{ "name": "g", "parallax": { "velocity": [30000, 0] },
        "tiles": { "sheet": "s", "rows": [[0]], "size": [50, 2] } }] }"#;
    let scene = Scene::from_json(text, "scene.json").unwrap();
    assert_eq!(visible(&scene.simulate_visible(9).unwrap()).len(), 100);
}
