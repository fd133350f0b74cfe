//! Each kind of change, and the cause that `verify` names for it.

use insta::assert_snapshot;

use crate::cave::{self, PATH, SCENE};

#[test]
fn each_kind_of_change_is_told_apart_in_one_line() {
    let project = cave::accepted();
    let lamp = r#"{ "name": "lamp", "sheet": "actors", "frame": 5, "position": [1, 4] },"#;
    let sign = r#"{ "name": "sign", "sheet": "actors", "frame": 6, "position": [1, 4] }"#;
    let (both, swapped) =
        (format!("{lamp}\n      {sign}"), format!("{sign}, {}", lamp.trim_end_matches(',')));
    let doubled = format!("{lamp} {}", lamp.replace("lamp", "torch").replace("[1, 4]", "[2, 5]"));
    let mut transcript = String::new();
    for (old, new, kind, subject) in [
        ("[4, 2] }", "[4.125, 2] }", "moved", "actors/hero"),
        ("[4, 2.0625]", "[40, 2.0625]", "moved", "props/barrel"),
        (lamp, "", "removed", "props/lamp"),
        (lamp, &doubled, "added", "props/torch"),
        (&both, &swapped, "reordered", "props/lamp"),
        (r#""frame": 5"#, r#""frame": 7"#, "frame", "props/lamp"),
        (r#""frame": 5"#, r##""frame": 5, "tint": "#f00", "flip": "x""##, "restyled", "props/lamp"),
        (r#""lamp""#, r#""light""#, "renamed", "props/lamp"),
        ("[3, 3]", "[4.5, 3]", "camera", "camera"),
        ("[3, 3]", r#"[3, 3], "zoom": 2"#, "camera", "camera"),
        ("#123", "#124", "view", "view"),
        ("[160, 96]", "[200, 96]", "view", "view"),
        ("[32, 16]", "[64, 32]", "view", "view"),
        (r#""offset": [0, 0]"#, r#""offset": [1.5, 0]"#, "moved", "layer ground"),
        (r#""factor": 0.5"#, r#""factor": 0.25"#, "moved", "layer sky"),
        (r#""name": "ground","#, r#""name": "ground", "material": 3,"#, "restyled", "layer ground"),
        (r#""name": "props","#, r#""name": "props", "enabled": false,"#, "removed", "layer props"),
        (
            r#""name": "props", "depth": 5"#,
            r#""name": "props", "depth": 6"#,
            "reordered",
            "layer props",
        ),
        (r#""frame": 2,"#, r#""frame": 2, "position": [0.5, 0],"#, "moved", "actors/bats"),
        (
            r#""edits": []"#,
            r#""edits": [{ "tick": 9, "at": [3, 4], "cell": 3 }]"#,
            "frame",
            "ground/3,4",
        ),
        (
            r#""layers": ["#,
            r#""layers": [{ "name": "new", "sprites": [] },"#,
            "reordered",
            "layer sky",
        ),
        (r#""ticks": 30"#, r#""ticks": 31, "captures": [0, 30]"#, "other", "timeline"),
    ] {
        project.write(PATH, SCENE).edit(PATH, old, new);
        let run = project.run("verify").exits(1);
        transcript.extend(run.stdout.lines().take(2).flat_map(|line| [line, "\n"]));
        let causes = &project.run("verify --format json").json()["results"][0]["causes"];
        assert_eq!(causes.as_array().unwrap().len(), 1, "{run}");
        assert_eq!([&causes[0]["kind"], &causes[0]["subject"]], [kind, subject], "{run}");
    }
    assert_snapshot!(transcript);
}

#[test]
fn a_renamed_sheet_is_one_cause_however_many_layers_show_it() {
    let project = cave::accepted();
    let folk =
        SCENE.replace(r#": "actors", "f"#, r#": "folk", "f"#).replace("actors\": {", "folk\": {");
    for (scene, line) in [
        (SCENE.replace("\"terrain\"", "\"soil\""), "layer ground  another sheet: terrain → soil ("),
        (folk, "sheet actors  replaced by folk in layers props and actors"),
    ] {
        let run = project.write(PATH, scene).run("verify").exits(1).says(line);
        assert_eq!(run.stdout.lines().filter(|line| line.starts_with("  ")).count(), 1, "{run}");
    }
}

#[test]
fn a_tile_layer_that_moves_by_whole_cells_is_one_cause() {
    let project = cave::accepted();
    let rows = r#""rows": [[0, 1, 2, 2, -1], [3, 1, 0, 4, 4], [1, 5, -1, 0, 2]]"#;
    let varied = SCENE.replace(r#""rows": [[0, 1], [1, 0]]"#, rows);
    project.write(PATH, &varied).run("accept").exits(0);
    let moved = varied.replace("[-9, -9]", "[-8, -10]");
    assert_eq!(project.write(PATH, &moved).causes(), ["moved layer ground"]);
    project.run("verify").says("layer ground  moved by (1, -1)");

    // With the camera too.
    project.edit(PATH, "[3, 3]", "[5, 3]");
    assert_eq!(project.causes(), ["camera camera", "moved layer ground"]);
    // On a pattern, a camera's move by one period is not the layer's.
    project.write(PATH, &varied).edit(PATH, "[3, 3]", "[3, 6]");
    assert_eq!(project.causes(), ["camera camera"]);
}

#[test]
fn tiles_painted_on_plain_ground_are_not_taken_for_a_move() {
    let project = cave::accepted();
    project.edit(PATH, "[[0, 1], [1, 0]]", "[[0]]").run("accept").exits(0);
    let edits = [2, 3, 4].map(|x| format!(r#"{{ "tick": 0, "at": [{x}, 3], "cell": 3 }}"#));
    project.edit(PATH, r#""edits": []"#, &format!(r#""edits": [{}]"#, edits.join(",")));
    assert_eq!(project.causes(), ["frame layer ground"]);
    project.run("verify").says("3 tiles changed in 3×1 at (2, 3); another frame: terrain 0 → 3");
}

#[test]
fn a_scaled_backdrop_is_one_cause_though_it_has_fewer_copies() {
    let project = cave::accepted();
    project.edit(PATH, r#""repeat": "both""#, r#""repeat": "both", "scale": 2"#);
    assert_eq!(project.causes(), ["restyled layer sky"]);
    project.write(PATH, SCENE).edit(PATH, r#""repeat": "both""#, r#""repeat": "x""#);
    assert_eq!(project.causes(), ["removed layer sky"]);
}

#[test]
fn a_fault_between_captures_names_its_first_tick_and_its_layer() {
    let project = cave::accepted();
    let blink = r#""edits": [{ "tick": 17, "at": [3, 3], "cell": 5 }, { "tick": 19, "at": [3, 3], "cell": 0 }]"#;
    assert_snapshot!(project.edit(PATH, r#""edits": []"#, blink).run("verify"));

    // In a long run, a short range holds it.
    project
        .write(PATH, SCENE)
        .edit(PATH, "\"ticks\": 30", "\"ticks\": 5000")
        .run("accept")
        .exits(0);
    assert!(project.read("goldens/cave/timeline.txt").len() < 40_000);
    project.edit(PATH, r#""edits": []"#, &blink.replace("\"tick\": 1", "\"tick\": 401"));
    project.run("verify").exits(1).says("first differs in ticks 4015..4019").says("layer ground");
}

#[test]
fn repainted_art_names_its_sheet_and_frame_unless_it_never_shows() {
    let project = cave::accepted();
    cave::repaint(&project, "scenes/art/actors.png", [42, 10], |_| [1, 2, 3, 255]);
    project.run("verify").exits(0);
    cave::repaint(&project, "scenes/art/actors.png", [6, 30], |_| [1, 2, 3, 255]);
    project
        .run("verify")
        .exits(1)
        .says("\n  sheet actors  art changed in frame 4, shown by props/barrel\n");

    // With no timeline, the pixels tell.
    project
        .edit(PATH, "\"ticks\"", r#""golden": { "timeline": false }, "ticks""#)
        .run("accept")
        .exits(0);
    cave::repaint(&project, "scenes/art/actors.png", [6, 30], |_| [9, 2, 3, 255]);
    project.run("verify").exits(1).says("sheet actors  art changed, most likely in frame 4");
}

#[test]
fn a_followed_sprite_comes_before_the_camera_that_it_moved() {
    let project = cave::accepted();
    project
        .edit(PATH, r#""position": [3, 3]"#, r#""follow": "actors/hero""#)
        .run("accept")
        .exits(0);
    let run = project.edit(PATH, "[4, 2] }", "[6, 2] }").run("verify --format json").exits(1);
    let subjects: Vec<_> = run.json()["results"][0]["causes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cause| cause["subject"].clone())
        .collect();
    assert_eq!(subjects, ["actors/hero", "camera"]);

    // A detour between captures leaves only the lagging camera elsewhere at the next one.
    let lagging = r#""follow": "actors/hero", "follow_rate": 0.1"#;
    project.write(PATH, SCENE).edit(PATH, r#""position": [3, 3]"#, lagging).run("accept").exits(0);
    let detour = r#"{ "tick": 22, "position": [3, 4] }, { "tick": 30"#;
    assert_eq!(
        project.edit(PATH, r#"{ "tick": 30"#, detour).causes(),
        ["layer layer actors", "camera camera"]
    );
    project.run("verify").says("differs at tick 17, and the camera follows actors/hero");
    // Bounds that bring other bats into view are the camera's own doing.
    let bounded = format!(r#"{lagging}, "bounds": [-9, 3, 20, 20]"#);
    project.write(PATH, SCENE).edit(PATH, r#""position": [3, 3]"#, &bounded);
    assert_eq!(project.causes(), ["camera camera"]);
}

#[test]
fn a_sheet_with_no_image_keeps_no_picture_and_is_still_guarded() {
    let project = crate::support::Project::new();
    let scene = r#"{ "ticks": 4, "captures": [0], "sheets": { "s": { "frame": 8, "columns": 2 } },
                     "layers": [{ "name": "l", "sprites": [{ "sheet": "s", "path": [{ "tick": 3, "frame": 0 }] }] }] }"#;
    project.write(PATH, scene).run("accept").exits(0);
    assert_eq!(
        project.tree("goldens").keys().collect::<Vec<_>>(),
        ["cave/000000.json", "cave/timeline.txt"]
    );
    project
        .edit(PATH, "\"frame\": 0", "\"frame\": 1")
        .run("verify")
        .exits(1)
        .says("first differs at tick 3");
}

#[test]
fn inspect_lists_the_quads_under_a_pixel_and_ends_on_its_colour() {
    let project = cave::accepted();
    assert_snapshot!(project.run("inspect scenes/cave.json --pixel 111,40"));
    let golden = laige_scene::Image::open(project.path("goldens/cave/000030.png")).unwrap();
    for (x, y) in [(111, 40), (0, 0), (159, 95), (32, 30)] {
        let color = &project
            .run(&format!("inspect scenes/cave.json --pixel {x},{y} --format json"))
            .json()["color"];
        assert_eq!(*color, format!("#{:08x}", u32::from_be_bytes(golden.pixel(x, y).unwrap())));
    }
    project.run("inspect scenes/cave.json --pixel 160,0").exits(2).says("outside the view");
}
