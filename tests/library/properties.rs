//! Any valid scene loads, simulates and renders; any mutation of a file gives a result or an error.
//! Tests are built with overflow checks, so an overflow is a panic.

use std::fs;

use fastrand::Rng;
use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_project::{Checker, Mode, Suite};
use laige_render::overlay::Overlay;
use laige_scene::{ErrorKind, Renderer, Result, Scene};
use serde_json::{Value, json};

use crate::culling::visible;
use crate::support::{files_in, repository};

/// Makes valid scenes whose numbers are often at the very edge of their range.
struct Maker(Rng);

impl Maker {
    fn pick<T: Into<Value> + Copy>(&mut self, choices: &[T]) -> Value {
        choices[self.0.usize(..choices.len())].into()
    }

    fn number(&mut self, least: f64, most: f64) -> f64 {
        let ordinary = (self.0.f64() * 6.0 - 2.0).clamp(least, most);
        match self.0.u8(..12) {
            0 => least,
            1 => most,
            2 => least + self.0.f64() * (most - least),
            _ if least > 0.0 => ordinary.max(0.5).min(most),
            _ => ordinary,
        }
    }

    fn whole(&mut self, least: i64, most: i64) -> i64 {
        self.number(least as f64, most as f64).round() as i64
    }

    fn pair(&mut self) -> Value {
        json!([self.number(-32767.0, 32767.0), self.number(-32767.0, 32767.0)])
    }

    fn scale(&mut self) -> Value {
        json!([self.number(1e-300, 32767.0), self.number(1e-300, 32767.0)])
    }

    /// Leaves out about half of the fields that are not `required`.
    fn some_of(&mut self, mut object: Value, required: &[&str]) -> Value {
        object
            .as_object_mut()
            .unwrap()
            .retain(|name, _| required.contains(&name.as_str()) || self.0.bool());
        object
    }

    fn with_look(&mut self, mut object: Value, required: &[&str]) -> Value {
        object["sheet"] = "s".into();
        match self.0.bool() {
            true => object["frame"] = self.0.u8(..4).into(),
            false => {
                (object["animation"], object["phase"]) =
                    ("a".into(), self.whole(-100_000_000, 100_000_000).into())
            }
        }
        (object["flip"], object["tint"]) =
            (self.pick(&["x", "y", "d", "xyd"]), self.pick(&["#f80", "#10203040"]));
        self.some_of(object, &[required, &["sheet"]].concat())
    }

    fn path(&mut self, mut key: impl FnMut(&mut Self) -> Value) -> Value {
        let mut keys = Vec::new();
        for tick in [0, 7, 100_000_000] {
            let mut fields = key(self);
            (fields["tick"], fields["ease"]) =
                (tick.into(), self.pick(&["linear", "step", "in", "out", "in_out"]));
            keys.push(self.some_of(fields, &["tick"]));
        }
        keys.retain(|_| self.0.bool());
        keys.into()
    }

    fn sprite_key(&mut self, is_flat: bool) -> Value {
        let mut key = json!({
            "position": self.pair(), "rotation": self.number(-1e9, 1e9), "animation": "a", "scale": self.scale(),
            "tint": self.pick(&["#00000000", "#fff", "#10e03040"]),
            "height": if self.0.bool() { json!("tiles") } else { self.whole(-2047, 2047).into() },
        });
        if !is_flat {
            key["offset"] = self.pair();
        }
        key
    }

    fn hud(&mut self) -> Value {
        let path = self.path(|maker| json!({ "position": maker.pair(), "scale": maker.scale(), "offset": maker.pair() }));
        let sprite = json!({ "position": self.pair(), "rotation": self.number(-1e9, 1e9), "path": path, "parent": "hud/1" });
        let mut hud = json!({ "name": "hud", "space": "screen", "depth": self.pick(&[-512, 0, 511]), "parallax": { "velocity": self.pair() } });
        if self.0.bool() {
            hud["sprites"] =
                json!([self.with_look(sprite, &[]), { "sheet": "solid", "position": self.pair() }]);
        } else {
            hud["image"] = json!({ "sheet": "solid", "position": self.pair(), "repeat": self.pick(&["none", "x", "y"]) });
        }
        hud
    }

    fn camera_key(&mut self) -> Value {
        let mut key = json!({ "zoom": self.number(1.0 / 256.0, 256.0) });
        match self.0.u8(..8) {
            0 => key["follow"] = Value::Null,
            1 | 2 => key["follow"] = self.pick(&["sprites/it", "sprites/root"]),
            _ => key["position"] = self.pair(),
        }
        key
    }

    fn sprite(&mut self) -> Value {
        let is_flat = self.0.bool();
        let mut sprite = json!({
            "position": self.pair(), "scale": self.scale(), "rotation": self.number(-1e9, 1e9),
            "height": if self.0.bool() { json!("tiles") } else { self.whole(-2047, 2047).into() },
            "from": self.whole(0, 100_000_000), "path_mode": self.pick(&["once", "loop", "ping_pong"]),
            "path": self.path(|maker| maker.sprite_key(is_flat)), "parent": "sprites/it",
            "scatter": { "count": self.0.u8(..5), "seed": self.whole(0, (1 << 53) - 1), "phase": self.whole(0, 100_000_000),
                         "area": [self.number(-32767.0, 0.0), self.number(-32767.0, 0.0), self.number(0.0, 32767.0), 0] },
        });
        match is_flat {
            true => sprite["placement"] = "flat".into(),
            false => (sprite["anchor"], sprite["offset"]) = (self.pair(), self.pair()),
        }
        self.with_look(sprite, &[])
    }

    fn layer(&mut self, name: &str, content: Value) -> Value {
        let parallax = json!({ "factor": self.pair(), "center": self.pair(), "offset": self.pair(), "velocity": self.pair() });
        let layer = json!({
            "name": name, name: content, "depth": self.pick(&[-512, 0, 511]), "blend": self.pick(&["alpha", "additive"]),
            "material": self.whole(0, u32::MAX.into()), "parallax": self.some_of(parallax, &[]),
        });
        self.some_of(layer, &["name", name, "depth"])
    }

    fn scene(&mut self) -> Value {
        let origin = [self.whole(-32767, 32763), self.whole(-32767, 32763)];
        let tile = json!({ "height": self.whole(-1023, 1023) });
        let tiles = json!({
            "sheet": "s", "rows": ["a.a", [1, null]], "legend": { "a": self.with_look(tile, &[]) }, "origin": origin,
            "heights": [[self.whole(-1024, 1024)]], "size": [4, 4], "placement": self.pick(&["flat", "upright"]),
            "repeat": if self.0.u8(..8) == 0 { self.pick(&["x", "y", "both"]) } else { "none".into() },
            "edits": [{ "tick": self.whole(0, 100_000_000), "at": origin, "cell": 2, "height": self.whole(-1024, 1024) }],
        });
        let image = json!({ "position": self.pair(), "scale": self.scale(), "anchor": self.pair(), "offset": self.pair(), "repeat": self.pick(&["x", "y", "both"]) });
        let contents = [
            ("tiles", tiles),
            ("image", self.with_look(image, &[])),
            (
                "sprites",
                json!([self.sprite(), self.sprite(), { "name": "it", "sheet": "s", "parent": "sprites/root" }, { "name": "root", "sheet": "s", "position": self.pair() }]),
            ),
        ];
        let sort = self.pick(&["key", "cell", "declared"]);
        let mut layers = Vec::from(contents.map(|(name, content)| self.layer(name, content)));
        layers.push(self.hud());
        layers.iter_mut().for_each(|layer| layer["sort"] = sort.clone());

        let mut camera = json!({ "zoom": self.number(0.0625, 256.0), "bounds": [self.number(-32767.0, 32767.0), -32767, 32767, self.number(-32767.0, 32767.0)] });
        match self.0.bool() {
            true => camera["follow"] = "sprites/it".into(),
            false => camera["path"] = self.path(Self::camera_key),
        }
        let sheet = match self.0.u8(..4) {
            0 => json!({ "frame": [self.whole(1, 1 << 22), self.whole(1, 1 << 24)], "columns": 4 }),
            1 => {
                json!({ "images": ["art/glow.png", "art/glow.png", "art/glow.png", "art/actors.png"] })
            }
            _ => json!({ "image": "art/actors.png", "frame": [12, 20] }),
        };
        let view = json!({
            "size": [self.0.u8(1..40), self.0.u8(1..40)], "tile": [self.number(1.0, 4096.0), self.number(1.0, 4096.0)], "background": "#12345678",
            "projection": self.pick(&["isometric", "orthogonal"]), "draw_order": self.pick(&["depth", "groups"]),
        });
        let solid = json!({ "color": self.pick(&["#0000ff00", "#fa0"]), "size": [self.whole(1, 64), self.whole(1, 64)] });
        let has_map = self.0.u8(..100) == 0;
        let mut scene = json!({
            "key_math": self.pick(&["fixed", "float"]), "view": self.some_of(view, &["size"]), "camera": self.some_of(camera, &[]),
            "sheets": { "s": sheet, "solid": solid }, "layers": layers,
            "animations": { "a": { "sheet": "s", "frames": [3, 0, 1], "frame_ticks": [1, self.whole(1, 100_000_000), 2], "mode": self.pick(&["loop", "once", "ping_pong"]) } },
        });
        if has_map {
            scene["map"] = json!({ "file": "../../../scenes/maps/village.tmx", "hide": ["*"] });
            scene["camera"]["bounds"] = "map".into();
            // The map's layers take the depths from 0 on, and have a sort of their own.
            for layer in scene["layers"].as_array_mut().unwrap() {
                layer["sort"] = "declared".into();
            }
        }
        scene
    }
}

/// Dumps and draws a tick, unless it has so many quads that the test would be slow.
fn exercise(scene: &Scene, tick: u32, renderer: &mut Renderer) -> Result<()> {
    let frame = scene.simulate(tick)?;
    if frame.quads().len() < 100 {
        assert_eq!(visible(&scene.simulate_visible(tick)?), visible(&frame), "at tick {tick}");
    }
    if frame.quads().len() < 5_000 && scene.size().iter().all(|&side| side < 1_000) {
        DumpWriter::new(std::io::sink(), DumpOptions::default().screen(true)).write(&frame)?;
        if scene.can_render() {
            let picture = renderer.render(&frame)?;
            let pixel = scene.size().map(|side| side / 2);
            let plainly = frame.inspect(pixel)?.last().map_or(frame.background(), |hit| hit.color);
            assert_eq!(picture.pixel(pixel[0], pixel[1]), Some(plainly));
            if frame.quads().len() < 40 && tick == 3 {
                Overlay::Keys.draw(&frame, &picture)?;
            }
        }
    }
    Ok(())
}

#[test]
fn any_valid_scene_loads_simulates_and_renders() {
    let (path, mut renderer, mut drawn) =
        (repository("tests/conformance/scenes/made.json"), Renderer::cpu(), 0);
    for seed in 0..1_500 {
        let text = Maker(Rng::with_seed(seed)).scene().to_string();
        let scene =
            Scene::from_json(&text, &path).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        // A camera that has been released is stepped through every tick.
        let last = if text.contains("\"follow\":null") { 99 } else { Scene::LAST_TICK };
        for tick in [0, 3, last - 1, last] {
            match exercise(&scene, tick, &mut renderer) {
                Ok(()) => drawn += 1,
                Err(error) => {
                    assert!(error.to_string().contains("the limit of"), "seed {seed}: {error}")
                }
            }
        }
    }
    assert!(drawn > 4_000, "only {drawn} ticks were within the limits");
}

/// Changes a few bytes, or swaps one word or number for an awkward one.
fn mutated(original: &[u8], random: &mut Rng) -> Vec<u8> {
    const WORDS: [&str; 16] = [
        "0",
        "-1",
        "0.5",
        "1e308",
        "-1e999",
        "4294967296",
        "32767",
        "16384",
        "99999999",
        "null",
        "[]",
        "{}",
        "\"\"",
        "true",
        "é",
        "\\",
    ];
    let (mut bytes, at) = (original.to_vec(), random.usize(..original.len()));
    let end = (at + random.usize(1..40)).min(bytes.len());
    match random.u8(..10) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.u8(..),
        2 => _ = bytes.drain(at..end),
        3 => _ = bytes.splice(at..at, original[at..end].iter().copied()),
        _ => {
            let start =
                (at..bytes.len()).find(|&index| bytes[index].is_ascii_digit()).unwrap_or(at);
            let length = bytes[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit() || **byte == b'.')
                .count();
            bytes.splice(start..start + length, WORDS[random.usize(..WORDS.len())].bytes());
        }
    }
    bytes
}

#[test]
fn any_mutation_of_a_scene_gives_a_result_or_an_error_with_its_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("art")).unwrap();
    for image in files_in(&repository("tests/conformance/scenes/art"), "png") {
        fs::copy(&image, folder.path().join("art").join(image.file_name().unwrap())).unwrap();
    }
    let (path, random, mut renderer) =
        (folder.path().join("scene.json"), &mut Rng::with_seed(4), Renderer::cpu());
    let (mut results, mut errors) = (0, 0);
    for case in files_in(&repository("tests/conformance/scenes"), "json") {
        let original = fs::read(case).unwrap();
        for _ in 0..150 {
            fs::write(&path, mutated(&original, random)).unwrap();
            match Scene::load(&path).and_then(|scene| exercise(&scene, 9, &mut renderer)) {
                Ok(()) => results += 1,
                Err(error) => {
                    assert!(
                        error.kind() == ErrorKind::Input
                            && error.to_string().contains("scene.json"),
                        "{error}"
                    );
                    errors += 1;
                }
            }
        }
    }
    assert!(results > 500 && errors > 500, "{results} results, {errors} errors");
}

#[test]
fn any_mutation_of_a_golden_passes_is_explained_or_is_refused() {
    let (goldens, random) = (tempfile::tempdir().unwrap(), &mut Rng::with_seed(5));
    let case = &Suite::new(repository("tests/conformance/scenes"), goldens.path())
        .filter("mixed-05")
        .cases()
        .unwrap()[0];
    let mut checker = Checker::new(Mode::Verify, Renderer::cpu());
    for path in Checker::new(Mode::Accept, Renderer::cpu()).check(case).written {
        let original = fs::read(&path).unwrap();
        for _ in 0..150 {
            fs::write(&path, mutated(&original, random)).unwrap();
            let outcome = checker.check(case);
            assert!(
                outcome.errors.iter().all(|error| error.kind() == ErrorKind::Input),
                "{outcome}"
            );
            assert_eq!(outcome.differs(), !outcome.causes.is_empty(), "{outcome}");
        }
        fs::write(&path, original).unwrap();
    }
}
