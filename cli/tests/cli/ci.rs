//! Results that a CI service reads rightly.

use crate::cave::SCENE;
use crate::support::*;

fn under_actions(project: &Project, arguments: &str) -> Run {
    Run::of(project.command(arguments).env("GITHUB_ACTIONS", "true"))
}

#[test]
fn a_missing_shard_does_not_merge_to_a_pass() {
    let project = Project::new();
    (0..6).for_each(|index| _ = project.write(&format!("scenes/{index}.json"), "{}"));
    project.run("accept").exits(0);
    (1..=3).for_each(|part| _ = project.run(&format!("verify --shard {part}/3 --report r{part}")));
    project.run("merge r1 --out all").exits(2).says("shard 2 of 3 and 1 other are missing");
    project.run("merge r1 r3 --out some").exits(2).says("shard 2 of 3 is missing");
    assert!(project.text("some/index.html").contains("Incomplete, as shard 2 of 3 is missing"));
    project.run("merge some r2 --out all").exits(0).says("6 passed");
}

#[test]
fn a_run_that_stops_early_replaces_the_last_junit_file() {
    let project = Project::new();
    project.write("scenes/a.json", "{}").run("accept").exits(0);
    for (file, flags) in [("[[suite", ""), ("", "--report goldens/report")] {
        project.run("verify --junit junit.xml").exits(0);
        let config = if file.is_empty() { "" } else { "--config broken.toml" };
        project.write("broken.toml", file);
        project.run(&format!("verify --junit junit.xml {config} {flags}")).exits(2);
        assert!(project.text("junit.xml").contains("<error"), "{file} {flags}");
    }
}

#[test]
fn one_broken_scene_does_not_take_every_annotation() {
    let project = Project::new();
    let layers = ["{ \"name\": 1 }"; 12].join(",\n");
    project
        .write("scenes/a.json", format!("{{ \"layers\": [{layers}] }}"))
        .write("scenes/z.json", "{}");
    let run = under_actions(&project, "verify").exits(2);
    let lines = Vec::from_iter(run.stdout.lines().filter(|line| line.starts_with("::error ")));
    assert!(lines.len() == 10 && lines[1].contains("file=scenes/z.json"), "{run}");
}

#[test]
fn no_name_or_error_steers_the_runner() {
    let project = Project::new();
    project.write("scenes/##[group]a.json", "{}").write("scenes/b.json", "{ \"##[error]\": 1 }");
    for arguments in ["verify", "verify --format json", "accept"] {
        let run = project.run(arguments).exits(2);
        assert!(!run.to_string().contains("##["), "{run}");
    }
    let run = project.run("verify --format json");
    assert!(run.json().to_string().contains("scenes/##[group]a.json"));
}

#[cfg(unix)]
#[test]
fn every_file_of_a_report_can_be_uploaded() {
    let project = Project::with_art();
    let scenes = ["scenes/1: why?.json", "scenes/.draft.json"];
    scenes.iter().for_each(|name| _ = project.write(name, SCENE));
    project.run("accept").exits(0);
    scenes.iter().for_each(|name| _ = project.edit(name, "[4, 2.0625]", "[4, 3]"));
    project.run("verify --report report").exits(1);
    let files = project.tree("report");
    assert!(files.keys().any(|name| name.contains("why") && name.ends_with(".actual.png")));
    for name in files.keys() {
        assert!(!name.contains([':', '?']) && !name.contains("/."), "{name}");
    }
}

#[test]
fn a_glob_for_layers_is_warned_of_only_if_no_map_has_such_a_layer() {
    let project = Project::new();
    let map = |layer: &str| {
        format!(
            r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><objectgroup name="{layer}"/></map>"#
        )
    };
    project.write("scenes/a.tmx", map("Collisions")).write("scenes/b.tmx", map("Props"));
    let run = project.run("accept --hide-layer Coll* --hide-layer Porps").exits(0);
    assert_eq!(run.to_string().matches("no layer matches").count(), 1, "{run}");
    run.says("no layer matches \"Porps\"");
}
