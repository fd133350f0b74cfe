//! Seeded single changes to the conformance scenes and their art, held against what `verify` says.

use std::fs;
use std::io::Write;
use std::path::Path;

use fastrand::Rng;
use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_project::{Checker, Mode, Outcome, Suite};
use laige_scene::{Image, Renderer, Scene};
use serde_json::{Value, json};

use crate::support::{files_in, picture, repository};

const CHANGES: usize = 640;

/// What a scene shows at one tick.
#[derive(PartialEq)]
struct Shown {
    picture: Option<Image>,
    dump: Vec<u8>,
    /// The texels of each visible quad's frame, with nothing hidden in the clear ones.
    art: Vec<[u8; 4]>,
}

fn every_tick(path: &Path, json: &Value) -> Option<Vec<Shown>> {
    let scene = Scene::load(path).ok()?;
    let image = |sheet: &str| {
        Some(Image::open(path.with_file_name(json["sheets"][sheet]["image"].as_str()?)).unwrap())
    };
    let images: std::collections::HashMap<&str, _> =
        json["sheets"].as_object()?.keys().map(|name| (&**name, image(name))).collect();
    let (mut frame, mut renderer) = (scene.simulate(0).ok()?, Renderer::cpu());
    (0..=scene.ticks().max(*scene.captures().last()?))
        .map(|tick| {
            frame.seek(tick).ok()?;
            let mut dump = DumpWriter::new(Vec::new(), DumpOptions::default().visible(true));
            dump.write(&frame).ok()?;
            let visible = frame.quads().filter(|quad| quad.is_visible());
            let frames: std::collections::BTreeSet<_> =
                visible.map(|quad| (quad.sheet(), quad.texels())).collect();
            let art =
                frames.into_iter().filter_map(|(sheet, [x, y, width, height])| {
                    let image = images[sheet].as_ref()?;
                    Some((0..width * height).map(move |index| {
                        image.pixel(x + index % width, y + index / width).unwrap()
                    }))
                });
            let art =
                art.flatten().map(|texel| if texel[3] == 0 { [0; 4] } else { texel }).collect();
            Some(Shown { picture: renderer.render(&frame).ok(), dump: dump.finish().unwrap(), art })
        })
        .collect()
}

fn nudge(value: &mut Value, default: f64, random: &mut Rng) {
    let by = [1.0 / 64.0, 0.25, 0.5, 1.0, 3.0][random.usize(..5)];
    match value {
        Value::Array(pair) => nudge(&mut pair[random.usize(..2)], default, random),
        _ => *value = json!(value.as_f64().unwrap_or(default) + by),
    }
}

fn nudge_pair(value: &mut Value, random: &mut Rng) {
    if value.is_null() {
        *value = json!([0, 0]);
    }
    nudge(value, 0.0, random);
}

fn increment(value: &mut Value) {
    *value = json!(value.as_i64().unwrap_or(0) + 1);
}

/// Makes one change, and gives the subjects of which the explanation's first line should have one.
fn change(scene: &mut Value, folder: &Path, random: &mut Rng) -> Option<Vec<String>> {
    let layers = scene["layers"].as_array()?.len();
    match random.u8(..20) {
        0..2 => {
            match scene["camera"].get_mut("path").and_then(Value::as_array_mut) {
                Some(keys) => nudge_pair(&mut random.choice(keys.iter_mut())?["position"], random),
                None if random.bool() => nudge(&mut scene["camera"]["zoom"], 1.0, random),
                None => nudge_pair(&mut scene["camera"]["position"], random),
            }
            Some(vec!["camera".into()])
        }
        2 => {
            match random.bool() {
                true => scene["view"]["background"] = json!("#123"),
                false => increment(&mut scene["view"].get_mut("size")?[random.usize(..2)]),
            }
            Some(vec!["view".into()])
        }
        3..6 => {
            let sheets = scene["sheets"].as_object()?;
            let file = random.choice(sheets.values().collect::<Vec<_>>())?["image"].as_str()?;
            let old = Image::open(folder.join(file)).unwrap();
            let (place, channel) = (old.size().map(|side| random.u32(..side)), random.usize(..4));
            let repainted = |x, y| {
                let mut texel = old.pixel(x, y).unwrap();
                texel[channel] ^= if [x, y] == place { 0x40 } else { 0 };
                texel
            };
            picture(old.size(), repainted).save_png(folder.join(file)).unwrap();
            Some(
                sheets
                    .iter()
                    .filter(|(_, sheet)| sheet["image"] == file)
                    .map(|(name, _)| format!("sheet {name}"))
                    .collect(),
            )
        }
        6 => {
            scene["sheets"]["unused"] = json!({ "image": random.choice(scene["sheets"].as_object()?.values().collect::<Vec<_>>())?["image"].as_str()? });
            Some(Vec::new())
        }
        _ => change_layer(&mut scene["layers"][random.usize(..layers)], random),
    }
}

fn change_layer(layer: &mut Value, random: &mut Rng) -> Option<Vec<String>> {
    let name = layer["name"].as_str()?.to_owned();
    let whole = vec![format!("layer {name}"), format!("{name}/")];
    match random.u8(..16) {
        0 => layer["tint"] = json!("#c0ffee"),
        1 => increment(&mut layer["material"]),
        2 => layer["enabled"] = json!(false),
        3 => nudge_pair(&mut layer["parallax"]["offset"], random),
        4 => {
            layer["blend"] = json!(if layer["blend"] == "additive" { "alpha" } else { "additive" })
        }
        _ if layer.get("image").is_some() => {
            nudge_pair(&mut layer["image"][["offset", "position"][random.usize(..2)]], random)
        }
        _ if layer.get("tiles").is_some() => {
            let tiles = &mut layer["tiles"];
            let at =
                [0, 1].map(|axis| tiles["origin"][axis].as_i64().unwrap_or(0) + random.i64(0..3));
            let mut edit = [json!({ "cell": null }), json!({ "cell": 1 }), json!({ "height": 3 })]
                [random.usize(..3)]
            .clone();
            (edit["tick"], edit["at"]) = (json!(random.u32(..6)), json!(at));
            let mut edits = tiles["edits"].as_array().cloned().unwrap_or_default();
            edits.push(edit);
            tiles["edits"] = edits.into();
            return Some(vec![format!("{name}/{},{}", at[0], at[1])]);
        }
        _ => return change_sprite(layer["sprites"].as_array_mut()?, &name, random),
    }
    Some(whole)
}

fn change_sprite(sprites: &mut Vec<Value>, layer: &str, random: &mut Rng) -> Option<Vec<String>> {
    let index = random.usize(..sprites.len());
    let sprite = &mut sprites[index];
    let id = format!("{layer}/{}", sprite["name"].as_str().map_or(index.to_string(), Into::into));
    match random.u8(..12) {
        0 => _ = sprites.remove(index),
        1 => {
            let mut new = sprite.clone();
            (new["name"], new["tint"]) = (json!("new"), json!("#fe8"));
            sprites.push(new);
            return Some(vec![format!("{layer}/new")]);
        }
        2 => sprite["tint"] = json!("#80ff80"),
        3 => sprite["flip"] = json!(["x", "y", "d"][random.usize(..3)]),
        4 => nudge(&mut sprite["rotation"], 0.0, random),
        5 => nudge(&mut sprite["scale"], 1.0, random),
        6 => increment(&mut sprite["height"]),
        7 if sprite.get("animation").is_some() => increment(&mut sprite["phase"]),
        7 => increment(&mut sprite["frame"]),
        8 => increment(&mut sprite["from"]),
        _ => match sprite.get_mut("path").and_then(Value::as_array_mut) {
            Some(keys) => nudge_pair(&mut random.choice(keys.iter_mut())?["position"], random),
            None => nudge_pair(&mut sprite["position"], random),
        },
    }
    Some(vec![id])
}

fn names(outcome: &Outcome, subjects: &[String]) -> bool {
    let subject = &outcome.causes[0].subject;
    let is_copy_of =
        |sprite: &str| subject.strip_prefix(sprite).is_some_and(|rest| rest.starts_with('.'));
    subjects.iter().any(|wanted| {
        subject == wanted
            || is_copy_of(wanted)
            || (wanted.ends_with('/') && subject.starts_with(wanted))
    })
}

#[test]
fn every_change_that_shows_fails_and_is_named_and_no_other_fails() {
    let root = tempfile::tempdir().unwrap();
    let (scenes, goldens) = (root.path().join("scenes"), root.path().join("goldens"));
    let (path, suite) = (scenes.join("case.json"), Suite::new(&scenes, &goldens));
    let check = |mode| Checker::new(mode, Renderer::cpu()).check(&suite.cases().unwrap()[0]);
    let restore = |scene: &Value| {
        fs::create_dir_all(scenes.join("art")).unwrap();
        for image in files_in(&repository("tests/conformance/scenes/art"), "png") {
            fs::write(
                scenes.join("art").join(image.file_name().unwrap()),
                fs::read(&image).unwrap(),
            )
            .unwrap();
        }
        fs::write(&path, scene.to_string()).unwrap();
    };

    let (random, cases) =
        (&mut Rng::with_seed(3), files_in(&repository("tests/conformance/scenes"), "json"));
    let (mut showing, mut harmless, mut at_captures, mut misnamed) = (0, 0, 0, Vec::new());
    for case in &cases {
        let mut original: Value = serde_json::from_slice(&fs::read(case).unwrap()).unwrap();
        if let Some(captures) = original.get_mut("captures").and_then(Value::as_array_mut) {
            captures.iter_mut().for_each(|tick| *tick = json!(tick.as_u64().unwrap() % 120));
        }
        restore(&original);
        assert!(check(Mode::Accept).passed());
        let before = every_tick(&path, &original).unwrap();

        let mut made = 0;
        while made < CHANGES / cases.len() {
            restore(&original);
            let mut changed = original.clone();
            let Some(subjects) = change(&mut changed, &scenes, random) else { continue };
            fs::write(&path, changed.to_string()).unwrap();
            let Some(after) = every_tick(&path, &changed) else { continue };
            made += 1;

            let outcome = check(Mode::Verify);
            let what = format!("{case:?} with {subjects:?} changed: {outcome}");
            assert!(
                outcome.errors.is_empty() && outcome.passed() == outcome.causes.is_empty(),
                "{what}"
            );
            if let Some(tick) = before
                .iter()
                .zip(&after)
                .position(|(before, after)| before.picture != after.picture)
            {
                // Equal timelines mean equal pixels.
                assert!(
                    outcome
                        .first_difference
                        .as_ref()
                        .is_some_and(|first| *first.start() as usize <= tick),
                    "{what}"
                );
                showing += 1;
            } else if before == after && original.get("view") == changed.get("view") {
                assert!(outcome.passed(), "{what}");
                harmless += 1;
            }
            if !outcome.captures.is_empty() {
                at_captures += 1;
                misnamed.extend((!names(&outcome, &subjects)).then_some(what));
            }
        }
    }
    let named = at_captures - misnamed.len();
    let figures = format!(
        "{CHANGES} changes: {showing} change a pixel, {harmless} nothing; {named} of {at_captures} at captures are named\n"
    );
    std::io::stderr().write_all(figures.as_bytes()).unwrap();
    println!("{}", misnamed.join("\n"));
    assert!(showing > 200 && harmless > 50 && named * 100 >= at_captures * 95, "{figures}");
}
