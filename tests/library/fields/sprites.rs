//! Screen space, the keys of a sprite's look, parents, and the phases of scattered copies.

use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use serde_json::{Value, json};

use super::{PROJECTIONS, assert_draws, load, mix, progress};

#[test]
fn screen_space_is_a_world_of_pixels_that_no_camera_moves() {
    let layers = |space: &str| {
        json!([
            { "name": "rain", "space": space, "parallax": { "velocity": [0.75, 2], "offset": [1, 0] },
              "image": { "sheet": "s", "frame": 3, "repeat": "both", "scale": 1.5, "tint": "#ffffff40" } },
            { "name": "hud", "space": space, "sort": "cell", "sprites": [
                { "name": "face", "animation": "walk", "rotation": 20, "offset": [1, 2],
                  "path": [{ "tick": 0, "position": [9, 30] }, { "tick": 30, "position": [50.3, 41] }] },
                { "sheet": "s", "position": [30, 25], "scatter": { "count": 4, "area": [-9, -2, 20, 2] } },
                { "sheet": "s", "parent": "hud/face", "position": [4, -3] },
            ] },
        ])
    };
    for projection in PROJECTIONS {
        let camera = json!({ "path": [{ "tick": 0, "position": [3, 1], "zoom": 3 }, { "tick": 30, "position": [-9, 4], "zoom": 0.3 }] });
        let short = json!({ "view": { "projection": projection }, "camera": camera, "layers": layers("screen") });
        assert_draws(
            &short,
            |_| json!({ "view": { "tile": 1 }, "camera": { "position": [32, 24] }, "layers": layers("world") }),
        );
    }
}

#[test]
fn a_dump_marks_only_the_quads_in_screen_space() {
    let sprites = json!([{ "sheet": "s", "position": [8, 20] }]);
    let scene = load(
        &json!({ "layers": [{ "name": "a", "sprites": sprites }, { "name": "b", "space": "screen", "sprites": sprites }] }),
    );
    let (frame, mut dump) =
        (scene.simulate(0).unwrap(), DumpWriter::new(Vec::new(), DumpOptions::default()));
    dump.write(&frame).unwrap();
    let dump: Value = serde_json::from_slice(&dump.finish().unwrap()).unwrap();
    let quads = &dump["frames"][0]["quads"];
    assert_eq!([&quads[0]["space"], &quads[1]["space"]], [&Value::Null, &json!("screen")]);
    assert_eq!(quads[1]["position"], json!([8, 20]));
    assert_eq!(Vec::from_iter(frame.quads().map(|quad| quad.is_in_screen_space())), [false, true]);
}

#[test]
fn tint_scale_and_offset_blend_and_height_holds() {
    // The ground comes later in the list and earlier in depth, and only a key stands on it.
    let scene = |projection: &str, sprites: Value| {
        json!({ "view": { "projection": projection }, "camera": { "zoom": 1.3 }, "layers": [
            { "name": "folk", "tint": "#ffe0c0", "sprites": sprites },
            { "name": "hill", "depth": -1, "enabled": false, "tiles": { "sheet": "s", "rows": [[0]], "heights": [[2]] } },
        ] })
    };
    for projection in PROJECTIONS {
        let short = json!([
            { "sheet": "s", "position": [0.5, 0.5], "height": -1, "tint": "#f00", "path": [
                { "tick": 4, "tint": "#ff800100", "scale": 1, "offset": [0, 9], "ease": ["in", "out"] },
                { "tick": 8, "height": 1 },
                { "tick": 16, "height": "hill" },
                { "tick": 20, "tint": "#0081ffff", "scale": [2.5, 0.5], "offset": [-7, 0] }] },
            { "sheet": "s", "placement": "flat", "path_mode": "loop", "path": [{ "tick": 0, "scale": 1 }, { "tick": 12, "scale": [3, 2] }] },
        ]);
        assert_draws(&scene(projection, short), |tick| {
            let (u, lap) = (progress(tick, [4, 20]), progress(tick % 12, [0, 12]));
            let (x, y) = (u * u, u * (2.0 - u));
            let channels = [(255, 0), (128, 129), (1, 255), (0, 255)];
            let tint = channels
                .map(|(a, b)| format!("{:02x}", (mix(a.into(), b.into(), x) + 0.5).floor() as u8));
            let height = if tick < 8 { -1 } else { 1 + i32::from(tick >= 16) };
            scene(
                projection,
                json!([
                    { "sheet": "s", "position": [0.5, 0.5], "height": height, "tint": format!("#{}", tint.concat()),
                      "scale": [mix(1.0, 2.5, x), mix(1.0, 0.5, y)], "offset": [mix(0.0, -7.0, x), mix(9.0, 0.0, y)] },
                    { "sheet": "s", "placement": "flat", "scale": [mix(1.0, 3.0, lap), mix(1.0, 2.0, lap)] },
                ]),
            )
        });
    }
}

#[test]
fn a_child_stands_at_the_sum_of_its_parents_positions_and_takes_nothing_else() {
    // The children come first, and the layers change places when they are sorted by depth.
    let scene = |projection: &str, held: Value| {
        let walk = json!([{ "tick": 0, "position": [-1, 0] }, { "tick": 32, "position": [1, 2] }]);
        json!({ "view": { "projection": projection }, "camera": { "position": [0.5, 0.25] }, "layers": [
            { "name": "held", "depth": 5, "parallax": { "offset": [0.25, 0] }, "sprites": held },
            { "name": "folk", "depth": 1, "parallax": { "factor": 0.5 }, "sprites": [
                { "name": "hero", "sheet": "s", "path": walk, "until": 10, "height": 1, "flip": "x", "rotation": 45 }] },
            { "name": "flock", "enabled": false, "sprites": [
                { "name": "bird", "sheet": "s", "parent": "folk/hero", "scatter": { "count": 3, "area": [0.5, 1, 0.5, 1] } }] },
            { "name": "hill", "enabled": false, "tiles": { "sheet": "s", "rows": [[0]], "heights": [[1]] } },
        ] })
    };
    let sparks = json!({ "count": 3, "area": [-1, -1, 1, 1] });
    for projection in PROJECTIONS {
        let short = json!([
            { "name": "spark", "sheet": "s", "parent": "held/lamp", "scatter": sparks },
            { "name": "lamp", "sheet": "s", "parent": "folk/hero", "position": [0.5, 0.25], "height": "hill" },
            { "name": "egg", "sheet": "s", "frame": 2, "parent": "flock/bird.2" },
        ]);
        assert_draws(&scene(projection, short), |tick| {
            let [x, y] =
                [mix(-1.0, 1.0, progress(tick, [0, 32])), mix(0.0, 2.0, progress(tick, [0, 32]))];
            scene(
                projection,
                json!([
                    { "sheet": "s", "position": [x + 0.5, y + 0.25], "scatter": sparks },
                    { "sheet": "s", "position": [x + 0.5, y + 0.25], "height": "hill" },
                    { "sheet": "s", "frame": 2, "position": [x + 0.5, y + 1.0] },
                ]),
            )
        });
    }
}

#[test]
fn a_long_chain_of_parents_is_followed_to_its_end() {
    let link = |index: u32| json!({ "sheet": "s", "position": [0.5, -1], "parent": format!("l/{}", index + 1) });
    let sprites = Vec::from_iter((0..5_000).map(link).chain([json!({ "sheet": "s" })]));
    let scene = load(
        &json!({ "camera": { "follow": "l/0" }, "layers": [{ "name": "l", "sort": "declared", "sprites": sprites }] }),
    );
    let (frame, end) =
        (scene.simulate(0).unwrap(), laige_scene::engine::WorldPos::new(2_500.0, -5_000.0));
    assert_eq!([frame.camera(), frame.quads().next().unwrap().position()], [end; 2]);
}

/// SplitMix64, as it is published.
fn splitmix(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }
}

#[test]
fn each_copy_has_a_seeded_phase_and_keeps_its_place() {
    let scene = |sprites: Value| json!({ "view": { "draw_order": "groups" }, "layers": [{ "name": "l", "sprites": sprites }] });
    let short = json!([{ "animation": "walk", "phase": -4, "path": [{ "tick": 14, "animation": "walk" }],
                         "scatter": { "count": 70, "seed": 9, "area": [0, 0, 2, 4], "phase": 11 } }]);
    assert_draws(&scene(short), |tick| {
        let mut random = splitmix(9);
        let copy = |_| {
            let (x, y) = (random(), random());
            let position = [((x >> 32) * (2 << 16)) >> 32, ((y >> 32) * (4 << 16)) >> 32];
            let phase = (((x & 0xFFFF_FFFF) * 11) >> 32) as i64 + if tick < 14 { -4 } else { -14 };
            json!({ "animation": "walk", "phase": phase, "position": position.map(|bits| bits as f64 / 65_536.0) })
        };
        scene((0..70).map(copy).collect())
    });
}
