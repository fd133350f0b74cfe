//! Behaviour of scenes that the conformance cases do not show.

use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_scene::{ErrorKind, Frame, Renderer, Scene};

use crate::support::{files_in, repository};

fn scene(text: &str) -> Scene {
    Scene::from_json(text, "scene.json").unwrap_or_else(|error| panic!("{error}"))
}

fn dump(frame: &Frame<'_>) -> Vec<u8> {
    let mut dump = DumpWriter::new(Vec::new(), DumpOptions::default().screen(true));
    dump.write(frame).unwrap();
    dump.finish().unwrap()
}

#[test]
fn a_reused_frame_gives_any_tick_in_any_order() {
    let lagging = scene(
        r#"{ "sheets": { "s": { "frame": 8 } }, "camera": { "follow": "l/0", "follow_rate": 0.001 },
             "layers": [{ "name": "l", "sprites": [{ "sheet": "s", "path_mode": "ping_pong",
               "path": [{ "tick": 0, "position": [0, 0] }, { "tick": 3000, "position": [90, 7] }] }] }] }"#,
    );
    let cases = files_in(&repository("tests/conformance/scenes"), "json");
    for scene in cases.iter().map(|path| Scene::load(path).unwrap()).chain([lagging]) {
        let mut frame = scene.simulate(0).unwrap();
        for tick in [40, 3, 9_000, 4_096, 4_095, 8_193, 8_200, 0, 41] {
            frame.seek(tick).unwrap();
            assert!(
                dump(&frame) == dump(&scene.simulate(tick).unwrap()),
                "{:?} at {tick}",
                scene.path()
            );
        }
    }
}

#[test]
fn seeking_allocates_nothing() {
    let scene = Scene::load(repository("workloads/crowd.json")).unwrap();
    let mut frame = scene.simulate(0).unwrap();
    let counted =
        allocation_counter::measure(|| (1..=30).for_each(|tick| frame.seek(tick).unwrap()));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_sheet_without_an_image_simulates_and_refuses_to_render() {
    let scene = scene(
        r#"{ "sheets": { "s": { "frame": 8 } }, "layers": [{ "name": "l", "sprites": [{ "sheet": "s" }] }] }"#,
    );
    let frame = scene.simulate(0).unwrap();
    assert_eq!(frame.quads().map(|quad| quad.id().to_string()).collect::<Vec<_>>(), ["l/0"]);
    let error = Renderer::cpu().render(&frame).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.to_string().contains("sheet \"s\" has no \"image\""), "{error}");
}

#[test]
fn a_disabled_layer_declares_nothing_but_counts_is_followed_and_is_stood_on() {
    let scene = scene(
        r#"{ "sheets": { "s": { "frame": 8 } }, "camera": { "follow": "ghost/it" }, "layers": [
             { "name": "ghost", "enabled": false, "sprites": [{ "name": "it", "sheet": "s", "position": [3, 4] }] },
             { "name": "folk", "sprites": [{ "sheet": "s", "position": [2.5, 0.5], "height": "land" }] },
             { "name": "land", "depth": -4, "enabled": false, "tiles": { "sheet": "s", "rows": [[0, 0]], "heights": [[5]],
               "size": [4, 1], "edits": [{ "tick": 2, "at": [2, 0], "height": 7 }, { "tick": 4, "at": [2, 0], "cell": null }] } }
           ] }"#,
    );
    for (tick, height) in [(1, 5), (2, 7), (4, 0)] {
        let frame = scene.simulate(tick).unwrap();
        assert_eq!(frame.camera(), laige_scene::engine::WorldPos::new(3.0, 4.0));
        assert_eq!(
            frame.quads().map(|quad| (quad.key().layer(), quad.height())).collect::<Vec<_>>(),
            [(1, height)]
        );
    }
}

#[test]
fn scenes_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<Scene>();
    let scene = Scene::load(repository("tests/conformance/scenes/terraces.json")).unwrap();
    let other = std::thread::scope(|scope| {
        scope.spawn(|| dump(&scene.simulate(9).unwrap())).join().unwrap()
    });
    assert!(other == dump(&scene.simulate(9).unwrap()));
}
