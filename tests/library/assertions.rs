//! Checking goldens from a Rust test.

use std::fs;
use std::process::Command;

use laige_scene::golden::assert_scene;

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
            .args(["assertions::", "--nocapture"])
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
