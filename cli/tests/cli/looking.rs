//! `simulate`, `render`, `check` and `adapters`.

use insta::assert_snapshot;
use laige_scene::Image;

use crate::support::*;

fn conformance() -> Project {
    let project = Project::new();
    project.copy("tests/conformance/scenes", "scenes");
    project
}

const SMALL: &str = r##"{
  "ticks": 2, "view": { "size": [40, 30], "projection": "orthogonal" },
  "sheets": { "terrain": { "image": "art/terrain.png", "frame": 16, "spacing": 2, "border": 1 } },
  "layers": [
    { "name": "ground", "tiles": { "sheet": "terrain", "rows": [[0, -1, 2]] } },
    { "name": "folk", "tint": "#f80", "sprites": [{ "name": "hero", "sheet": "terrain", "flip": "x",
      "path": [{ "tick": 0, "position": [0, 0] }, { "tick": 3, "position": [1, 0] }] }] }
  ]
}"##;

#[test]
fn simulate_prints_json_and_tables() {
    let project = Project::with_art();
    project.write("scenes/small.json", SMALL);
    assert_snapshot!("simulate_json", project.run("simulate scenes/small.json"));
    assert_snapshot!(
        "simulate_screen",
        project.run("simulate scenes/small.json --at 1,0 --visible --screen")
    );
    assert_snapshot!(
        "simulate_table",
        project.run("simulate scenes/small.json --at 0..1 --format table")
    );
    let printed = project.run("simulate scenes/small.json --ticks 7").stdout;
    project.run("simulate scenes/small.json --ticks 7 --out new/dump.json").exits(0);
    assert_eq!(project.text("new/dump.json"), printed);
}

/// Gives each scene's name, the ticks of its answers, and their folder.
fn conformance_cases() -> impl Iterator<Item = (String, String, std::path::PathBuf)> {
    files_in(&repository("tests/conformance/scenes"), "json").into_iter().map(|scene| {
        let name = scene.file_stem().unwrap().to_str().unwrap().to_owned();
        let ticks: Vec<_> = laige_scene::Scene::load(&scene)
            .unwrap()
            .captures()
            .iter()
            .map(u32::to_string)
            .collect();
        let answers = repository("tests/conformance/expected").join(&name);
        (name, ticks.join(","), answers)
    })
}

fn check_conformance_pixels(flags: &str, variable: (&str, &str)) {
    let project = conformance();
    for (name, ticks, answers) in conformance_cases() {
        let pictures = files_in(&answers, "png");
        let mut render = project
            .command(&format!("render scenes/{name}.json --at {ticks} --out {name}/ {flags}"));
        Run::of(render.env(variable.0, variable.1)).exits(if pictures.is_empty() { 2 } else { 0 });
        for picture in pictures {
            let actual =
                Image::open(project.path(&name).join(picture.file_name().unwrap())).unwrap();
            assert_same_picture(
                &actual,
                &Image::open(picture).unwrap(),
                &format!("{name} with {variable:?}"),
            );
        }
    }
}

#[test]
fn conformance_pixels_match_at_every_simd_level() {
    for level in ["off", "sse2", "sse4.2", "avx2", "best"] {
        check_conformance_pixels("--backend cpu", ("LAIGE_SCENE_SIMD", level));
    }
}

#[test]
fn conformance_pixels_match_on_swiftshader() {
    const DRIVER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";
    if !std::path::Path::new(DRIVER).exists() {
        return skip(
            "LAIGE_REQUIRE_WGPU",
            "SwiftShader, from Debian's chromium-common, is not installed",
        );
    }
    check_conformance_pixels("--adapter swiftshader", ("VK_ICD_FILENAMES", DRIVER));
}

#[test]
fn conformance_dumps_match() {
    let project = conformance();
    for (name, ticks, answers) in conformance_cases() {
        let printed =
            project.run(&format!("simulate scenes/{name}.json --at {ticks}")).exits(0).stdout;
        assert!(
            by_value(printed.as_bytes())
                == by_value(&std::fs::read(answers.join("quads.json")).unwrap()),
            "{name}"
        );
    }
}

#[test]
fn png_files_are_the_same_on_every_backend_thread_count_and_simd_level() {
    let project = conformance();
    project.copy("workloads", "workloads");
    let mut ways: Vec<(String, &str)> =
        [1, 2, 7].map(|n| (format!("--backend cpu --threads {n}"), "")).into();
    ways.extend(["off", "sse2", "sse4.2", "avx2"].map(|level| ("--backend cpu".into(), level)));
    ways.extend(
        adapters()
            .iter()
            .map(|adapter| (format!("--backend wgpu --adapter {}", adapter.api()), "")),
    );
    for scene in ["scenes/blending.json", "scenes/mixed-03.json", "workloads/sheared.json"] {
        let files = ways.iter().map(|(flags, level)| {
            let mut command = project.command(&format!("render {scene} --out out.png {flags}"));
            let run = Run::of(command.env("LAIGE_SCENE_SIMD", level).env_remove("XDG_RUNTIME_DIR"))
                .exits(0);
            assert_eq!(
                (run.stdout.contains("wgpu"), run.stderr.as_str()),
                (flags.contains("wgpu"), "")
            );
            project.read("out.png")
        });
        assert_eq!(files.collect::<std::collections::HashSet<_>>().len(), 1, "{scene}");
    }
}

#[test]
fn a_missing_adapter_is_the_machines_fault() {
    let project = conformance();
    project
        .run("render scenes/terraces.json --out x.png --adapter no-such-gpu")
        .exits(3)
        .says("--backend cpu");
    let mut from_the_environment = project.command("render scenes/terraces.json --out x.png");
    Run::of(from_the_environment.env("LAIGE_SCENE_BACKEND", "metal"))
        .exits(2)
        .says("LAIGE_SCENE_BACKEND");
    if cfg!(target_os = "linux") {
        let no_drivers = ["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"]
            .map(|name| (name, "/nonexistent"));
        Run::of(from_the_environment.env("LAIGE_SCENE_BACKEND", "wgpu").envs(no_drivers))
            .exits(3)
            .says("mesa-vulkan-drivers");
    }
    assert!(!project.path("x.png").exists());
}

#[test]
fn arguments_that_cannot_work_are_refused() {
    let project = conformance();
    for (arguments, why) in [
        ("render scenes/terraces.json --out x.png --at 0,1", "a PNG holds one tick"),
        ("render scenes/terraces.json --out x.jpg", "name a .png"),
        (
            "render scenes/terraces.json --out x.png --backend cpu --adapter gl",
            "--adapter is for wgpu",
        ),
        ("simulate scenes/terraces.json --ticks 1 --at 2", "cannot be used with"),
        ("simulate scenes/terraces.json --at 9..3", "runs backwards"),
        ("simulate scenes/terraces.json --threads 0", "--threads"),
        ("simulate scenes/terrace.json", "did you mean \"terraces.json\"?"),
    ] {
        project.run(arguments).exits(2).says(why);
    }
}

#[test]
fn check_gives_every_scene_its_turn_and_lists_every_problem() {
    let project = Project::with_art();
    project.write("scenes/small.json", SMALL);
    project.write(
        "scenes/bad.json",
        SMALL.replace("-1, 2", "-1, 99").replace("\"flip\"", "\"flipp\"").replace("40,", "\"40\","),
    );
    assert_snapshot!("check_text", project.run("check scenes/bad.json scenes/small.json"));
    assert_snapshot!(
        "check_json",
        project.run("check scenes/bad.json scenes/small.json --format json")
    );
}

#[test]
fn a_failure_halfway_leaves_the_old_file() {
    let project = Project::new();
    project.write("dump.json", "old").write(
        "grows.json",
        r#"{ "sheets": { "s": { "frame": 16 } }, "layers": [{ "name": "l", "sprites": [
             { "sheet": "s", "scale": 3000, "path": [{ "tick": 0, "rotation": 0 }, { "tick": 1, "rotation": 1 }] }] }] }"#,
    );
    project
        .run("simulate grows.json --at 0,1 --out dump.json")
        .exits(2)
        .says("at tick 1, an edge of l/0 is past the limit");
    assert_eq!(project.tree("").keys().collect::<Vec<_>>(), ["dump.json", "grows.json"]);
    assert_eq!(project.text("dump.json"), "old");
}

#[test]
fn adapters_are_listed_with_their_api() {
    let run = Project::new().run("adapters").exits(0);
    for adapter in adapters() {
        assert!(
            run.stdout
                .lines()
                .any(|line| line.starts_with(adapter.api()) && line.contains(adapter.name())),
            "{run}"
        );
    }
}

#[test]
fn memory_stays_small_and_does_not_grow_with_the_ticks() {
    let project = Project::new();
    project.copy("workloads", "workloads");
    let peak = |arguments: &str| project.peak_memory(&format!("{arguments} --threads 2"));
    let Some(rendering) = peak("render workloads/reference-50k.json --backend cpu --out x.png")
    else {
        return;
    };
    assert!(rendering < 96 << 10, "{rendering} KiB");
    let [two, many] = ["0,1", "0..1000"]
        .map(|at| peak(&format!("simulate workloads/platformer.json --at {at}")).unwrap());
    assert!(many < two + 2_048, "{two} KiB, then {many} KiB");
}
