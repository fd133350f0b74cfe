//! Grids that repeat without end.

use laige_scene::Scene;
use serde_json::{Value, json};

use super::{PROJECTIONS, TICKS, assert_draws, load};
use crate::culling::visible;

/// A grid with holes, heights, an animation and edits, under parallax and zoom, and a sprite that
/// walks over it.
fn scene(projection: &str, placement: &str, own: Value) -> Value {
    let mut tiles = json!({
        "sheet": "s", "rows": ["aw.", "wba"], "heights": [[0, 1]], "placement": placement,
        "legend": { "a": 4, "b": { "frame": 6, "height": -2 }, "w": { "animation": "walk", "flip": "d" } },
        "edits": [{ "tick": 8, "at": [1, 0], "cell": "b", "height": 3 }, { "tick": 16, "at": [2, -1], "cell": null }],
    });
    tiles.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    json!({
        "view": { "projection": projection },
        "camera": { "path": [{ "tick": 0, "position": [-1, 0], "zoom": 0.8 }, { "tick": 30, "position": [4, 1], "zoom": 1.7 }] },
        "layers": [
            { "name": "g", "sort": "cell", "parallax": { "factor": 0.3, "velocity": [-0.07, 0.02] }, "tiles": tiles },
            { "name": "l", "sort": "cell", "depth": 0, "sprites": [{ "sheet": "s", "height": "g",
              "path": [{ "tick": 0, "position": [-2, -2] }, { "tick": 32, "position": [6, 2] }] }] },
        ],
    })
}

#[test]
fn a_repeated_grid_is_the_visible_part_of_a_larger_one() {
    let grids =
        [("both", [-17, -15], [36, 32]), ("x", [-17, -1], [36, 2]), ("y", [1, -15], [3, 32])];
    for (projection, placement) in
        PROJECTIONS.into_iter().flat_map(|view| [(view, "flat"), (view, "upright")])
    {
        for (repeat, origin, size) in grids {
            let short =
                scene(projection, placement, json!({ "origin": [1, -1], "repeat": repeat }));
            let long = scene(projection, placement, json!({ "origin": origin, "size": size }));
            if repeat == "both" && placement == "upright" {
                assert_draws(&short, |_| long.clone());
            }
            let (short, long) = (load(&short), load(&long));
            for tick in TICKS {
                let frame = short.simulate(tick).unwrap();
                assert_eq!(
                    visible(&frame),
                    visible(&long.simulate(tick).unwrap()),
                    "{repeat} at {tick}"
                );
                assert!(frame.quads().all(|quad| quad.is_visible() || quad.layer() == "l"));
            }
        }
    }
}

fn row(scene: &Scene, tick: u32) -> Vec<(String, u64)> {
    scene
        .simulate(tick)
        .unwrap()
        .quads()
        .map(|quad| (quad.id().to_string(), quad.frame()))
        .collect()
}

#[test]
fn the_whole_grid_repeats_and_an_edit_changes_one_cell_anywhere() {
    let tiles = json!({ "sheet": "s", "rows": [[1, 2]], "size": [3, 1], "repeat": "x", "edits": [{ "tick": 1, "at": [-2, 0], "cell": 7 }] });
    let scene = load(&json!({ "layers": [{ "name": "g", "tiles": tiles }] }));
    let cells = |frames: [u64; 4]| {
        Vec::from_iter((-2..).zip(frames).map(|(x, frame)| (format!("g/{x},0"), frame)))
    };
    assert_eq!(row(&scene, 0), cells([2, 1, 1, 2]));
    assert_eq!(row(&scene, 1), cells([7, 1, 1, 2]));
}

#[test]
fn it_scrolls_on_past_the_edge_of_the_world_and_allocates_nothing() {
    let tiles = json!({ "sheet": "s", "rows": [[0, 1, 2]], "repeat": "x" });
    let scene = load(
        &json!({ "layers": [{ "name": "g", "parallax": { "velocity": [-1000.25, 0] }, "tiles": tiles }] }),
    );
    let first = 100_025_000_000_u64 - 2;
    assert_eq!(
        row(&scene, Scene::LAST_TICK),
        Vec::from_iter((first..first + 4).map(|x| (format!("g/{x},0"), x % 3)))
    );
    let mut frame = scene.simulate(0).unwrap();
    assert_eq!(
        allocation_counter::measure(|| (1..9).for_each(|tick| frame.seek(tick).unwrap()))
            .count_total,
        0
    );
}

#[test]
fn too_many_cells_in_view_are_refused_at_their_tick() {
    let scene = load(&json!({
        "view": { "tile": 1 }, "camera": { "path": [{ "tick": 0, "zoom": 8 }, { "tick": 5, "zoom": 0.004 }] },
        "layers": [{ "name": "sea", "tiles": { "sheet": "s", "rows": [[0]], "repeat": "both" } }],
    }));
    let mut frame = scene.simulate(0).unwrap();
    let error = frame.seek(5).unwrap_err().to_string();
    assert!(
        error.contains("tick 5") && error.contains("layer \"sea\" takes the frame past the limit"),
        "{error}"
    );
    assert_eq!(frame.quads().len(), 8 * 6);
}
