//! A recording gives the same pictures on every backend, in any order, however it is saved.

use std::fmt::Write as _;
use std::io::Write as _;

use laige_render::overlay::Overlay;
use laige_scene::{Image, LoadOptions, Renderer, Scene};
use serde_json::{Value, json};

use super::{given, load, load_with, picture_at};
use crate::support::{adapters, assert_same_picture, files_in, repository};

fn check_given(mut renderer: Renderer) {
    for path in given() {
        let scene = Scene::load(&path).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((scene.ticks(), scene.captures()), (3, &[0, 3][..]));
        let mut frame = scene.simulate(3).unwrap();
        for tick in [3, 1, 0, 1, 2, 3, 3, 0, 2] {
            frame.seek(tick).unwrap();
            let answer = path.with_extension("").join(format!("{tick:06}.png"));
            let what = format!("{answer:?} on {renderer}");
            assert_same_picture(
                &renderer.render(&frame).unwrap(),
                &Image::open(answer).unwrap(),
                &what,
            );
        }
    }
}

#[test]
fn the_given_recordings_match_on_the_built_in_renderer() {
    check_given(Renderer::cpu());
}

#[test]
fn the_given_recordings_match_on_wgpu() {
    adapters().iter().for_each(|adapter| check_given(adapter.renderer().unwrap()));
}

#[test]
fn inspect_ends_on_the_pictures_colour_and_overlays_draw() {
    for path in given() {
        let scene = Scene::load(&path).unwrap();
        for tick in 0..=3 {
            let (frame, picture) = (scene.simulate(tick).unwrap(), picture_at(&scene, tick));
            let [width, height] = picture.size();
            for index in (0..width * height).step_by(331) {
                let (x, y) = (index % width, index / width);
                let hits = frame.inspect([x, y]).unwrap();
                let color = hits.last().map_or(frame.background(), |hit| hit.color);
                assert_eq!(Some(color), picture.pixel(x, y), "{path:?}, tick {tick}, ({x}, {y})");
            }
            let overlay = [Overlay::Keys, Overlay::Layers, Overlay::Overdraw, Overlay::Outlines];
            assert!(overlay[tick as usize].draw(&frame, &picture).unwrap().size()[1] > height);
        }
    }
}

#[test]
fn the_draws_within_a_target_are_listed_where_they_land() {
    let text = r##"{"recording": 1, "size": [40, 40]}
        {"texture": "t", "name": "world", "size": [10, 10]}
        {"target": "t"}
        {"fill": "#f00", "dst": [1, 2, 3, 4], "id": "box"}
        {"target": null}
        {"draw": "t", "dst": [10, 0, 20, 20], "flip": "x"}
        {"present": true}"##;
    let loaded = load(text).unwrap();
    let frame = loaded.scene.simulate(0).unwrap();
    let pixels = |quad: laige_scene::Quad<'_>| quad.screen().map(|pair| pair.map(|at| at / 256));
    let listed = Vec::from_iter(frame.quads().map(|quad| (quad.id().to_string(), pixels(quad))));
    assert_eq!(listed[0], ("world/box".into(), [[28, 4], [-6, 0], [0, 8]]));
    assert_eq!(listed[1], ("screen/1".into(), [[10, 0], [20, 0], [0, 20]]));
    let hits = frame.inspect([23, 5]).unwrap();
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.quad.sheet())), ["fill", "world"]);
}

/// A conformance scene's captures as the ticks of a recording, with its sheets' own image files.
fn as_recording(scene: &Scene, source: &Value) -> Option<String> {
    let mut text = format!("{}\n", json!({ "recording": 1, "size": scene.size() }));
    for (name, sheet) in source["sheets"].as_object().into_iter().flatten() {
        let image = scene.path().with_file_name(sheet["image"].as_str()?);
        writeln!(text, "{}", json!({ "texture": name, "image": image })).unwrap();
    }
    for &tick in scene.captures() {
        let frame = scene.simulate(tick).unwrap();
        let hex = |color: [u8; 4]| format!("#{:08x}", u32::from_be_bytes(color));
        if frame.background()[3] != 255 {
            return None;
        }
        writeln!(text, "{}", json!({ "clear": hex(frame.background()) })).unwrap();
        let mut dump =
            laige_compare::snapshot::dump::DumpWriter::new(Vec::new(), Default::default());
        dump.write(&frame).unwrap();
        let dump: Value = serde_json::from_slice(&dump.finish().unwrap()).unwrap();
        for (quad, dumped) in frame.quads().zip(dump["frames"][0]["quads"].as_array()?) {
            let [o, a, b] = quad.screen().map(|pair| pair.map(|at| at as f64 / 256.0));
            let line = json!({
                "draw": quad.sheet(), "src": quad.texels(), "o": o, "a": a, "b": b,
                "flip": dumped["flip"].as_str().unwrap_or(""),
                "tint": hex(quad.tint()), "blend": quad.blend().to_string(),
            });
            writeln!(text, "{line}").unwrap();
        }
        text += "{\"present\": true}\n";
    }
    Some(text)
}

#[test]
fn an_opaque_conformance_scene_gives_its_own_pictures_as_a_recording() {
    let mut checked = 0;
    for path in files_in(&repository("tests/conformance/scenes"), "json") {
        let source = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let Some(text) = as_recording(&Scene::load(&path).unwrap(), &source) else { continue };
        let loaded = load(text).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let answers = repository("tests/conformance/expected").join(path.file_stem().unwrap());
        for (answer, tick) in files_in(&answers, "png").iter().zip(0..) {
            let expected = Image::open(answer).unwrap();
            assert_same_picture(
                &picture_at(&loaded.scene, tick),
                &expected,
                &format!("{answer:?}"),
            );
        }
        checked += 1;
    }
    assert!(checked >= 20, "{checked}");
}

#[test]
fn it_is_the_same_however_it_was_saved() {
    let path = repository("tests/recordings/mixed-0.jsonl");
    let text = std::fs::read_to_string(&path).unwrap();
    let (head, tail) = text.as_bytes().split_at(1_000);
    let gzip = |part: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(part).unwrap();
        encoder.finish().unwrap()
    };
    let zstd = |part: &[u8]| zstd::encode_all(part, 1).unwrap();
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0hi".to_vec();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = picture_at(&Scene::load(path).unwrap(), 3);
    for (name, bytes) in [
        ("a.jsonl.gz", [gzip(head), gzip(tail)].concat()),
        ("a.jsonl.zst", [skippable.clone(), zstd(head), skippable, zstd(tail)].concat()),
        ("A.JSONL", format!("\u{feff}{}", text.replace('\n', " \r\n\r\n")).into()),
        ("a.jsonl", text.trim_end().replace('\n', "\r").into()),
        ("a.jsonl", utf16),
    ] {
        let loaded = load_with(name, bytes, &LoadOptions::default());
        let loaded = loaded.unwrap_or_else(|error| panic!("{error}"));
        assert_same_picture(&picture_at(&loaded.scene, 3), &expected, name);
    }
}

#[test]
fn long_chains_of_ticks_and_targets_keep_their_pixels() {
    // Nothing is cleared, and each tick two targets are copied into each other.
    let mut text = String::from(
        r#"{"recording": 1, "size": [250, 2]}
        {"texture": 1, "size": [1, 1]}
        {"texture": "1", "size": [1, 1]}
        "#,
    );
    for tick in 0..250 {
        text += &format!(
            r##"{{"target": 1.0}}
            {{"clear": "#000"}}
            {{"draw": "1", "dst": [0, 0, 1, 1]}}
            {{"fill": "#010000", "dst": [0, 0, 1, 1], "blend": "additive"}}
            {{"target": "1"}}
            {{"draw": 1, "dst": [0, 0, 1, 1], "blend": "replace"}}
            {{"target": null}}
            {{"draw": 1, "dst": [{tick}, 0, 1, 1]}}
            {{"present": true}}
            "##
        );
    }
    let loaded = load(text).unwrap();
    for tick in [249, 100] {
        let picture = picture_at(&loaded.scene, tick);
        for x in 0..250 {
            let red = if x <= tick { x as u8 + 1 } else { 0 };
            assert_eq!(picture.pixel(x, 0), Some([red, 0, 0, 255]), "tick {tick}, x {x}");
        }
    }
}

#[test]
fn a_new_screen_keeps_the_clip_and_garbage_far_away_is_harmless() {
    let text = r##"{"recording": 1, "size": [2, 2], "captures": [1, 7]}
        {"clear": "#00f"}
        {"clip": [-5, 0, 6, 9]}
        {"present": true}
        {"screen": [3, 1]}
        {"fill": "#0f0", "dst": [3, 0, -3, 1]}
        {"fill": "#f00", "dst": [3e38, -1e300, 16, 16]}
        {"present": true}
        {"layer": "after the end"}"##;
    let loaded = load(text).unwrap();
    assert_eq!(picture_at(&loaded.scene, 0).pixel(1, 1), Some([0, 0, 255, 255]));
    assert_eq!(
        picture_at(&loaded.scene, 1).as_rgba(),
        [0, 255, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255]
    );
    assert_eq!((loaded.scene.captures(), loaded.scene.warnings().len()), (&[1][..], 1));
    assert!(loaded.scene.simulate(2).unwrap_err().to_string().contains("the last is 1"));
}
