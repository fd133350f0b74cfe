//! `laige-scene bench`, and the gate on this project's own budgets.

#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::{Project, Run, repository};

/// In a view of 10×10: a sprite of 4×4 pixels, one off screen, and from tick 2 to 3 an additive
/// diamond that covers 12 pixels.
const SCENE: &str = r#"{
  "ticks": 4,
  "view": { "size": [10, 10], "projection": "orthogonal", "tile": 1 },
  "sheets": { "box": { "size": [4, 4] } },
  "layers": [
    { "name": "still", "sprites": [{ "sheet": "box" }, { "sheet": "box", "position": [50, 0] }] },
    { "name": "glow", "blend": "additive", "sprites": [
      { "sheet": "box", "rotation": 45, "anchor": [0.5, 0.5], "from": 2, "until": 4 }
    ] }
  ]
}"#;

/// A project with a budget for each of these metrics of the scene, named after the metric.
fn project(limits: &[(&str, f64)]) -> Project {
    let budget = |(metric, max): &(&str, f64)| json!({ "name": metric, "scene": "scenes/a.json", "metric": metric, "max": max });
    let budgets: Vec<Value> = limits.iter().map(budget).collect();
    let project = Project::new();
    project.write("scenes/a.json", SCENE);
    project.write("budgets.json", json!({ "version": 1, "budgets": budgets }).to_string());
    project
}

#[test]
fn the_workloads_keep_within_their_counts() {
    let project = Project::new();
    let mut command = project.command("bench --counts-only --budgets");
    Run::of(command.arg(repository("budgets.json"))).exits(0).says("20 budgets, none exceeded");
}

#[test]
fn a_count_is_the_worst_ticks() {
    let limits = [
        ("quads", 3.0),
        ("visible_quads", 2.0),
        ("draw_calls", 2.0),
        ("overdraw", 0.5),
        ("allocations", 0.0),
    ];
    insta::assert_snapshot!(project(&limits).run("bench"), @r"
    exit 0
    -- stdout
    budget         metric         value  max  tick  result
    quads          quads          3      3    2     ok
    visible_quads  visible_quads  2      2    2     ok
    draw_calls     draw_calls     2      2    2     ok
    overdraw       overdraw       0.28   0.5  2     ok
    allocations    allocations    0      0    0     ok

    5 budgets, none exceeded
    ");
}

#[test]
fn an_exceeded_budget_gives_the_value_the_limit_and_the_tick() {
    let project = project(&[("quads", 2.0), ("draw_calls", 2.0)]);
    (project.run("bench").exits(1))
        .says("exceeded quads: quads is 3 at tick 2, and the limit is 2")
        .says("2 budgets, 1 exceeded");
    assert_eq!(
        project.run("bench --format json").exits(1).json()["results"][0],
        json!({ "name": "quads", "metric": "quads", "value": 3, "max": 2, "ok": false, "tick": 2 })
    );
    project.run("bench draw_calls").exits(0).says("1 budget, none exceeded");
}

#[test]
fn times_are_measured_unless_only_counts_are_asked_for() {
    let project = project(&[("declare_ms", 0.0), ("render_ms", 0.0), ("quads", 0.0)]);
    project.write("scenes/a.json", "{}");
    let found = project.run("bench --format json --backend cpu").exits(1).json();
    for result in &found["results"].as_array().unwrap()[..2] {
        assert!(result["value"].as_f64().unwrap() > 0.0, "{result}");
    }
    assert_eq!(found["renderer"], "the built-in renderer (cpu)");
    project.run("bench --counts-only").exits(0).says("1 budget,");
    project.run("bench --counts-only render_ms").exits(2).says("leaves nothing");
}

#[test]
fn scenes_are_found_from_the_files_folder() {
    let project = project(&[]);
    let budgets = r#"{ "budgets": [ // Comments are fine.
        { "name": "few", "scene": "../scenes/a.json", "metric": "quads", "max": 3 } ] }"#;
    project.write("ci/limits.json", budgets).run("bench --budgets ci/limits.json").exits(0);
}

#[test]
fn a_scene_that_cannot_be_measured_does_not_stop_the_others() {
    let project = project(&[("overdraw", 9.0), ("render_ms", 9.0), ("quads", 2.0)]);
    project.edit("budgets.json", "scenes/a.json", "scenes/gone.json");
    (project.run("bench --backend cpu").exits(2))
        .says(r#"budgets[0].scene: cannot load "scenes/gone.json": no such file"#)
        .says("cannot be rendered")
        .says("3 budgets, 1 exceeded, 2 not measured");
}

#[test]
fn every_mistake_in_the_file_is_reported_with_its_place() {
    let budgets = r#"{ "budgets": [
{ "name": "a", "scene": "a.json", "metric": "quad", "max": -1 },
{ "name": "a", "scene": "a.json", "metric": "quads" } ] }"#;
    (project(&[]).write("budgets.json", budgets).run("bench").exits(2))
        .says("budgets.json:2:45: budgets[0].metric: expected")
        .says(r#"did you mean "quads"?"#)
        .says("budgets[0].max: -1 is past the limit")
        .says(r#"budgets.json:3:11: budgets[1].name: another budget is named "a""#)
        .says(r#"the field "max" is missing"#);
}

#[test]
fn a_run_that_would_check_nothing_is_refused() {
    Project::new().run("bench").exits(2).says("budgets.json: no such file");
    project(&[]).run("bench").exits(2).says("there are no budgets");
    let project = project(&[("quads", 3.0)]);
    project.run("bench quods").exits(2).says(r#"no budget named "quods"; it has quads"#);
    project.edit("budgets.json", r#""version":1"#, r#""version":2"#);
    project.run("bench").exits(2).says("made for a newer release");
}
