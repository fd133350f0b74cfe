//! Other people's files, against the pictures that their editors made of them.

use std::path::{Path, PathBuf};

use laige_scene::{Image, LoadOptions, Scene};

use crate::folder::{differing, dump, render};
use crate::support::{corpus, files_in};

/// At this rate, a tick is a millisecond.
fn by_milliseconds() -> LoadOptions {
    LoadOptions::default().tick_rate(1000.0)
}

#[track_caller]
fn load(path: &Path, options: &LoadOptions) -> Scene {
    Scene::load_with(path, options).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn tiled_maps_and_their_json_twins_match_tmxrasterizer() {
    let Some(corpus) = corpus() else { return };
    let table = std::fs::read_to_string(corpus.join("tiled-maps.tsv")).unwrap();
    let (mut maps, mut twins, mut failures) = (0, 0, Vec::new());
    for row in table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let (path, pictures, verdict) = (corpus.join(row[0]), row[5], row[8]);
        let scene = load(&path, &by_milliseconds());
        let twin = Some(path.with_extension("tmj")).filter(|twin| twin.exists());
        let twin = twin.map(|twin| load(&twin, &by_milliseconds()));
        assert!(twin.as_ref().is_none_or(|twin| dump(twin) == dump(&scene)), "{}", row[0]);
        maps += usize::from(!pictures.is_empty());
        twins += usize::from(twin.is_some());

        for name in pictures.split_whitespace() {
            let expected = Image::open(path.with_file_name(name)).unwrap();
            // Tiled leaves a frame one millisecond later than we do.
            let time = name.split('.').find_map(|part| part.strip_suffix("ms")?.parse().ok());
            let tick = time.map_or(0, |time: u32| time - 1);
            let (levels, allowed) = match verdict {
                "exact" => (0, 0),
                _ => (3, expected.as_rgba().len() / 4 / 10_000),
            };
            for scene in [&scene].into_iter().chain(&twin) {
                let wrong = differing(&render(scene, tick), &expected, levels);
                if wrong > allowed {
                    failures.push(format!("{name}: {wrong} pixels past {levels} levels"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(maps >= 78 && twins >= 9, "{maps} maps, {twins} twins");
}

/// One frame of a sheet with these fields, alone on a clear view.
fn frame_of(folder: &Path, sheet: &str, frame: usize, [width, height]: [u32; 2]) -> Image {
    let (x, y) = (width / 2, height / 2);
    let text = format!(
        r##"{{ "view": {{ "size": [{width}, {height}], "background": "#00000000" }},
              "sheets": {{ "s": {{ {sheet} }} }},
              "layers": [{{ "name": "a",
                "image": {{ "sheet": "s", "frame": {frame}, "offset": [-{x}, -{y}] }} }}] }}"##
    );
    render(&Scene::from_json(&text, folder.join("a.json")).unwrap_or_else(|e| panic!("{e}")), 0)
}

#[test]
fn aseprite_frames_match_their_pictures() {
    let Some(folder) = corpus().map(|corpus| corpus.join("asefile")) else { return };
    let (mut compared, mut failures) = (0, Vec::new());
    for file in files_in(&folder, "aseprite") {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let sheet = format!(r#""image": "{name}.aseprite""#);
        frame_of(&folder, &sheet, 0, [8, 8]);
        let numbered = (1..10).map(|n| (format!("{name}_0{n}.png"), n - 1));
        // The first picture is of no frame, and the second shows a fault that Aseprite has mended.
        let is_right = !["layers_and_tags", "blend_saturation_bug"].contains(&name);
        let plain = is_right.then(|| (format!("{name}.png"), 0));
        for (picture, frame) in numbered.chain(plain) {
            let Ok(expected) = Image::open(folder.join(&picture)) else { continue };
            compared += 1;
            match differing(&frame_of(&folder, &sheet, frame, expected.size()), &expected, 0) {
                0 => {}
                wrong => failures.push(format!("{picture}: {wrong} pixels")),
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(compared >= 20, "{compared}");
}

#[test]
fn aseprite_files_equal_their_json_exports() {
    let Some(corpus) = corpus() else { return };
    let sets = [
        ("excalibur-aseprite/beetle", ["Loop", "Animation 2"]),
        ("goaseprite/16x16Deliveryman", ["idle", "walk"]),
    ];
    for (name, tag) in sets.into_iter().flat_map(|(name, tags)| tags.map(|tag| (name, tag))) {
        let [own, export] = [("image", "aseprite"), ("data", "json")].map(|(field, extension)| {
            let text = format!(
                r#"{{ "view": {{ "size": [64, 128] }}, "tick_rate": 20,
                     "sheets": {{ "s": {{ "{field}": "{name}.{extension}" }} }},
                     "layers": [{{ "name": "a", "sprites": [{{ "animation": "s:{tag}" }}] }}] }}"#
            );
            Scene::from_json(&text, corpus.join("a.json")).unwrap()
        });
        let differs = |scene, tick, other| differing(&render(scene, tick), &render(&own, other), 0);
        assert!((0..60).all(|tick| differs(&export, tick, tick) == 0), "{name}:{tag}");
        assert!((0..60).any(|tick| differs(&own, tick, 0) > 0), "{name}:{tag} stands still");
    }
}

#[test]
fn every_atlas_draws_its_last_frame() {
    let Some(corpus) = corpus() else { return };
    for file in ["pixijs", "melonjs"].iter().flat_map(|name| files_in(&corpus.join(name), "json")) {
        let data: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let frames = &data["frames"];
        let count = frames.as_array().map_or_else(|| frames.as_object().unwrap().len(), Vec::len);
        let sheet = format!(r#""data": {:?}"#, file.file_name().unwrap());
        let image = frame_of(file.parent().unwrap(), &sheet, count - 1, [64, 64]);
        assert!(image.as_rgba().iter().any(|&byte| byte != 0), "{}", file.display());
    }
}

#[test]
fn ldtk_layers_and_backgrounds_match_their_exports() {
    let Some(folder) = corpus().map(|corpus| corpus.join("ldtk/tests")) else { return };
    for level in (0..4).map(|n| format!("Level_{n}")) {
        let options = LoadOptions::default().level(&level);
        let layer = ("__Collisions", options.clone().show_layer("Collisions"));
        for (part, options) in [layer, ("_bg", options.hide_layer("Collisions"))] {
            let actual = render(&load(&folder.join("levelBgs.ldtk"), &options), 0);
            let expected = Image::open(folder.join(format!("levelBgs/png/{level}{part}.png")));
            assert_eq!(differing(&actual, &expected.unwrap(), 0), 0, "{level}{part}");
        }
    }
}

#[test]
fn every_level_of_every_ldtk_project_draws() {
    let Some(corpus) = corpus() else { return };
    let projects: Vec<PathBuf> =
        ["ldtk/samples", "ldtk/tests"].map(|name| files_in(&corpus.join(name), "ldtk")).concat();
    let mut levels = 0;
    for project in projects {
        for scene in Scene::load_each(&project, &LoadOptions::default()).unwrap() {
            render(&scene.unwrap_or_else(|error| panic!("{error}")), 0);
            levels += 1;
        }
    }
    assert!(levels >= 37, "{levels}");
}
