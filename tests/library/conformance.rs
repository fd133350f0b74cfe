//! The conformance cases and the workloads, whose answers come from other implementations.

use std::path::PathBuf;

use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_scene::{Image, Renderer, Scene};
use sha2::{Digest, Sha256};

use crate::support::{adapters, assert_same_picture, by_value, files_in, repository};

/// Each scene, and the folder of its answers.
fn cases() -> impl Iterator<Item = (Scene, PathBuf)> {
    let scenes = files_in(&repository("tests/conformance/scenes"), "json");
    assert_eq!(scenes.len(), 32);
    scenes.into_iter().map(|path| {
        let answers = repository("tests/conformance/expected").join(path.file_stem().unwrap());
        (Scene::load(&path).unwrap_or_else(|error| panic!("{error}")), answers)
    })
}

#[test]
fn dumps_match_by_value() {
    for (scene, answers) in cases() {
        let mut dump = DumpWriter::new(Vec::new(), DumpOptions::default());
        for &tick in scene.captures() {
            dump.write(&scene.simulate(tick).unwrap()).unwrap();
        }
        let actual = by_value(&dump.finish().unwrap());
        let expected = by_value(&std::fs::read(answers.join("quads.json")).unwrap());
        let quads = |dump: &serde_json::Value| -> Vec<_> {
            let frames = dump["frames"].as_array().unwrap().iter();
            frames.flat_map(|frame| frame["quads"].as_array().unwrap().clone()).collect()
        };
        for (actual, expected) in quads(&actual).iter().zip(&quads(&expected)) {
            assert_eq!(actual, expected, "{answers:?}");
        }
        assert!(actual == expected, "{answers:?}");
    }
}

fn check_pixels(mut renderer: Renderer) {
    for (scene, answers) in cases() {
        let pictures = files_in(&answers, "png");
        assert_eq!(pictures.len(), if scene.can_render() { scene.captures().len() } else { 0 });
        for (path, &tick) in pictures.iter().zip(scene.captures()) {
            let actual = renderer.render(&scene.simulate(tick).unwrap()).unwrap();
            assert_same_picture(
                &actual,
                &Image::open(path).unwrap(),
                &format!("{path:?} on {renderer}"),
            );
        }
    }
}

#[test]
fn pixels_match_on_the_built_in_renderer() {
    check_pixels(Renderer::cpu());
}

#[test]
fn pixels_match_on_wgpu() {
    adapters().iter().for_each(|adapter| check_pixels(adapter.renderer().unwrap()));
}

fn check_workloads(mut renderer: Renderer) {
    let table = std::fs::read_to_string(repository("workloads/README.md")).unwrap();
    let rows = table.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let rows: Vec<_> =
        rows.filter(|cells| cells.get(4).is_some_and(|hash| hash.len() == 64)).collect();
    assert_eq!(rows.len(), 4);
    for row in rows {
        let scene = Scene::load(repository(&format!("workloads/{}.json", row[1]))).unwrap();
        let image = renderer.render(&scene.simulate(15).unwrap()).unwrap();
        assert_eq!(
            format!("{:x}", Sha256::digest(image.as_rgba())),
            row[4],
            "{} on {renderer}",
            row[1]
        );
    }
}

#[test]
fn workloads_give_their_hashes_on_the_built_in_renderer() {
    check_workloads(Renderer::cpu());
}

#[test]
fn workloads_give_their_hashes_on_wgpu() {
    adapters().iter().for_each(|adapter| check_workloads(adapter.renderer().unwrap()));
}
