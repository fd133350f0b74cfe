//! Checking goldens from a Rust test.

use std::fs;
use std::process::Command;

use laige_project::{Checker, Keep, Mode, Project, Suite};
use laige_scene::Renderer;
use laige_scene::golden::assert_scene;

use crate::support::repository;

const SCENE: &str = "LAIGE_TEST_SCENE";

/// With the variable set, this is a user's test. Without it, it runs itself as one.
#[test]
fn a_test_fails_with_the_explanation_and_a_variable_accepts() {
    if let Some(scene) = std::env::var_os(SCENE) {
        return assert_scene(scene);
    }
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scenes/deep/sky.json");
    let run = |accept: &str| {
        let mut test = Command::new(std::env::current_exe().unwrap());
        let output = test
            .args(["assertions::a_test_fails", "--nocapture"])
            .env(SCENE, &scene)
            .env("LAIGE_SCENE_ACCEPT", accept)
            .output()
            .unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    fs::create_dir_all(scene.parent().unwrap()).unwrap();
    fs::write(&scene, "{}").unwrap();
    assert!(
        matches!(run(""), (false, said) if said.contains("3 missing goldens") && said.contains("LAIGE_SCENE_ACCEPT=1"))
    );
    assert!(
        run("1").0 && run("").0 && folder.path().join("goldens/deep/sky/timeline.txt").exists()
    );
    fs::write(&scene, r#"{ "camera": { "zoom": 2 } }"#).unwrap();
    assert!(matches!(run("0"), (false, said) if said.contains("camera  zoomed 1 → 2")));
}

#[test]
fn the_library_honours_the_project_file_and_a_suites_methods_win() {
    let folder = tempfile::tempdir().unwrap();
    let [scenes, goldens] = ["levels", "stored"].map(|name| folder.path().join(name));
    fs::create_dir(&scenes).unwrap();
    fs::write(scenes.join("sky.json"), "{}").unwrap();
    fs::write(scenes.join("notes.json"), "{ broken").unwrap();
    let file = "[[suite]]\nscenes = 'levels'\ngoldens = 'stored'\ninclude = ['sky.*']\nkeep = ['timeline']";
    fs::write(folder.path().join("laige-scene.toml"), file).unwrap();

    let suite = Suite::new(&scenes, &goldens);
    let written = |suite: Suite, mode| {
        let cases = suite.cases().unwrap();
        assert_eq!(cases.len(), 1);
        Checker::new(mode, Renderer::cpu()).check(&cases[0]).written
    };
    assert_eq!(
        written(suite.clone().keep([Keep::Pixels]), Mode::DryRun),
        [goldens.join("sky/000000.png")]
    );
    assert_eq!(written(suite.clone(), Mode::Accept), [goldens.join("sky/timeline.txt")]);
    assert_eq!(suite.include("*.json").cases().unwrap().len(), 2);
    assert_scene(scenes.join("sky.json"));
}

#[test]
fn the_last_releases_default_goldens_still_pass() {
    let [scenes, goldens] =
        ["scenes", "goldens"].map(|it| repository("tests/version-2/defaults").join(it));
    laige_scene::golden::Suite::new(scenes, goldens).assert();
}

#[test]
fn a_stored_project_file_with_every_key_still_passes() {
    let project = Project::open(repository("tests/version-2/project/laige-scene.toml")).unwrap();
    assert_eq!(project.select().unwrap().cases().len(), 3);
    project.assert();
}

/// Each map was edited after it was accepted, so that its quads differ and nothing that a player
/// sees. So it passes only while stacks, planes, overhangs and facts are hashed as they were.
#[test]
fn stored_timelines_of_version_3_still_pass() {
    let project = Project::open(repository("tests/version-3/laige-scene.toml")).unwrap();
    assert_eq!(project.select().unwrap().cases().len(), 5);
    project.assert();
}

/// Each scene of this set was edited, after it was accepted, in a way that changes its quads and no
/// pixel. So it passes only while both kinds of stored hash mean what they did.
#[test]
fn stored_hashes_of_pixels_still_pass() {
    let project = Project::open(repository("tests/version-2/pixels/laige-scene.toml")).unwrap();
    assert_eq!(project.select().unwrap().cases().len(), 4);
    project.assert();
}
