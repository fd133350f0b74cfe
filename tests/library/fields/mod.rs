//! Screen space, keyed looks, parents, phases, whole-frame sheets, endless grids and the camera's
//! keys. Each draws what a longer scene draws without it, and each has its refusals.

mod camera;
mod refusals;
mod sheets;
mod sprites;
mod tiles;

use std::sync::{LazyLock, Mutex, PoisonError};

use laige_scene::{Frame, Renderer, Result, Scene};
use serde_json::{Value, json};

use crate::support::{adapters, assert_same_picture, repository};

/// Out of order, with a tick that comes twice.
const TICKS: [u32; 9] = [13, 0, 40, 7, 8, 21, 3, 13, 16];

const PROJECTIONS: [&str; 2] = ["orthogonal", "isometric"];

/// The built-in renderer, and wgpu on each API. Starting them takes longer than the tests do.
static RENDERERS: LazyLock<Mutex<Vec<Renderer>>> = LazyLock::new(|| {
    let of_adapters = adapters().into_iter().map(|adapter| adapter.renderer().unwrap());
    Mutex::new(of_adapters.chain([Renderer::cpu()]).collect())
});

/// A scene with these fields, over a small view and some art.
fn try_load(fields: &Value) -> Result<Scene> {
    let mut scene = json!({
        "view": { "size": [64, 48], "projection": "orthogonal", "tile": [16, 8], "background": "#123" },
        "sheets": { "s": { "image": "art/actors.png", "frame": [12, 20] } },
        "animations": { "walk": { "sheet": "s", "frames": [0, 1, 2, 5], "frame_ticks": [2, 3, 1, 2] } },
    });
    for (name, value) in fields.as_object().unwrap() {
        match (scene[name].as_object_mut(), value) {
            (Some(defaults), Value::Object(own)) => defaults.extend(own.clone()),
            _ => scene[name] = value.clone(),
        }
    }
    Scene::from_json(&format!("{scene:#}"), repository("tests/conformance/scenes/made.json"))
}

#[track_caller]
fn load(fields: &Value) -> Scene {
    try_load(fields).unwrap_or_else(|error| panic!("{error}"))
}

/// Where each visible quad lies, and its tint, in draw order.
fn places(frame: &Frame<'_>) -> Vec<([[i64; 2]; 3], [u8; 4])> {
    let visible = frame.quads().filter(|quad| quad.is_visible());
    visible.map(|quad| (quad.screen(), quad.tint())).collect()
}

/// Holds a scene against the longer one that `long` gives for each tick, on every backend.
#[track_caller]
fn assert_draws(short: &Value, long: impl Fn(u32) -> Value) {
    let short = load(short);
    let (mut frame, mut culled) = (short.simulate(0).unwrap(), short.simulate_visible(0).unwrap());
    let mut renderers = RENDERERS.lock().unwrap_or_else(PoisonError::into_inner);
    let mut shown = 0;
    for tick in TICKS {
        frame.seek(tick).unwrap();
        culled.seek(tick).unwrap();
        let long = load(&long(tick));
        let expected = long.simulate(tick).unwrap();
        assert_eq!(places(&frame), places(&expected), "at tick {tick}");
        assert_eq!(places(&culled), places(&expected), "culled, at tick {tick}");
        shown += usize::from(!places(&frame).is_empty());
        let picture = Renderer::cpu().render(&expected).unwrap();
        for renderer in renderers.iter_mut() {
            let what = format!("tick {tick} on {renderer}");
            assert_same_picture(&renderer.render(&frame).unwrap(), &picture, &what);
        }
    }
    assert!(shown > TICKS.len() / 2, "too few ticks show anything");
    let again = allocation_counter::measure(|| {
        TICKS.into_iter().for_each(|tick| frame.seek(tick).unwrap())
    });
    assert_eq!(again.count_total, 0);
}

/// How far a tick is from one key to the next, held at both ends.
fn progress(tick: u32, [from, to]: [u32; 2]) -> f64 {
    f64::from(tick.clamp(from, to) - from) / f64::from(to - from)
}

fn mix(from: f64, to: f64, eased: f64) -> f64 {
    from + (to - from) * eased
}

#[test]
fn the_schema_has_each_field() {
    let schema: Value = serde_json::from_str(&Scene::json_schema()).unwrap();
    for (record, fields) in [
        ("Layer", "space"),
        ("SpriteKey", "tint scale offset height"),
        ("Sprite", "parent"),
        ("Scatter", "phase"),
        ("Sheet", "images color"),
        ("Tiles", "repeat"),
        ("CameraKey", "follow"),
    ] {
        for field in fields.split(' ') {
            assert!(
                schema["$defs"][record]["properties"][field]["description"].is_string(),
                "{field}"
            );
        }
    }
    assert_eq!(
        schema["$defs"]["Camera"]["properties"]["bounds"]["anyOf"][1]["enum"],
        json!(["map"])
    );
}
