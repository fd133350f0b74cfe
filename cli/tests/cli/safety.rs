//! `verify` never passes by accident, and `accept` never loses a golden.

use std::fs;

use crate::cave::{self, PATH, SCENE};
use crate::support::*;

const PICTURE: &str = "goldens/cave/000030.png";
const DUMP: &str = "goldens/cave/000030.json";
const TIMELINE: &str = "goldens/cave/timeline.txt";

#[test]
fn goldens_are_what_render_and_simulate_give() {
    let project = cave::accepted();
    project.run("verify").exits(0).says("1 scene: 1 passed, 0 failed");
    project.run("render scenes/cave.json --out x.png").exits(0);
    assert_eq!(project.read("x.png"), project.read(PICTURE));
    assert_eq!(project.run("simulate scenes/cave.json --visible").stdout, project.text(DUMP));
}

#[test]
fn a_missing_golden_fails_and_accept_writes_only_that() {
    for name in [PICTURE, DUMP, TIMELINE] {
        let project = cave::accepted();
        let whole = project.tree("goldens");
        fs::remove_file(project.path(name)).unwrap();
        project.run("verify").exits(1).says(&format!("missing  {name}"));
        project
            .run("accept --dry-run")
            .exits(0)
            .says(&format!("would write {name}\n1 scene: would write 1 golden"));
        assert!(!project.path(name).exists());
        project.run("accept").exits(0).says("wrote 1 golden");
        assert!(project.tree("goldens") == whole);
    }
}

#[test]
fn nothing_to_check_is_an_error() {
    let project = Project::new();
    project.run("verify").exits(2).says("no such folder");
    project.write("scenes/notes.txt", "").write("goldens/gone/timeline.txt", "kept");
    for command in ["verify", "accept"] {
        project.run(command).exits(2).says("there is no scene");
    }
    assert_eq!(project.text("goldens/gone/timeline.txt"), "kept");
    let project = cave::accepted();
    project
        .run("verify scenes/cave.json scenes/cove.json")
        .exits(2)
        .says("did you mean \"scenes/cave.json\"?");
    project.run("verify --exclude *.json").exits(2).says("not excluded");
    project
        .write("scenes/package.json", r#"{ "name": "x" }"#)
        .run("verify")
        .exits(2)
        .says("another program's JSON");
}

#[test]
fn filters_are_paths_folders_or_globs() {
    let project = Project::new();
    ["a", "deep/b", "deep/er/c", "odd[1]"]
        .iter()
        .for_each(|name| _ = project.write(&format!("scenes/{name}.json"), "{}"));
    project.run("accept").exits(0);
    let absolute = project.path("scenes/deep").display().to_string();
    for (filter, count) in [
        ("scenes/a.json", 1),
        ("./scenes/deep/../a.json", 1),
        ("a", 1),
        ("deep/er", 1),
        ("scenes/deep/", 2),
        ("deep", 2),
        (&absolute, 2),
        ("scenes", 4),
        ("scenes/*.json", 2),
        ("**/[bc].json", 2),
        ("c.*", 1),
        ("scenes/odd[1].json", 1),
        ("scenes\\deep\\b.json", 1),
        ("--exclude deep/er", 3),
    ] {
        assert_eq!(
            project.run(&format!("verify {filter} --format json")).exits(0).json()["passed"],
            count,
            "{filter}"
        );
    }
}

#[test]
fn orphans_fail_and_only_our_own_files_are_removed() {
    let project = cave::accepted();
    let whole = project.tree("goldens");
    let foreign = [
        "goldens/README.md",
        "goldens/cave/notes.png",
        "goldens/cave/30.png",
        "goldens/gone/keep.txt",
    ];
    let orphans =
        ["goldens/cave/000099.png", "goldens/gone/000000.json", "goldens/old/deep/timeline.txt"];
    foreign.iter().for_each(|name| _ = project.write(name, "x"));
    for (name, like) in orphans.iter().zip([PICTURE, DUMP, TIMELINE]) {
        project.write(name, project.read(like));
    }

    let run = project.run("verify").exits(1);
    assert!(orphans.iter().all(|name| run.stdout.contains(&format!("orphan  {name}"))), "{run}");
    assert!(!project.run("verify cave").exits(1).says(orphans[0]).stdout.contains("gone"));
    project.run("verify --shard 1/2").says("gone");
    assert!(!project.run("verify --shard 2/2").stdout.contains("gone"));

    project.run("accept goldens/gone").exits(0).says("removed 1 orphan");
    project.run("accept cave").exits(0).says("removed 1 orphan");
    project.edit(orphans[2], "../../scenes/cave.json", "../../../scenes/old/deep.json");
    project.run("accept").exits(0).says("removed 1 orphan");
    project.run("verify").exits(0);
    assert_eq!(project.tree("goldens").len(), whole.len() + foreign.len());
    assert!(!project.path("goldens/old").exists());
}

#[test]
fn a_broken_or_excluded_scene_stops_no_other_and_keeps_its_goldens() {
    let project = cave::accepted();
    let whole = project.tree("goldens/cave");
    project.edit(PATH, "\"ticks\"", "\"tics\"").write("scenes/new.json", "{}");
    project
        .run("verify")
        .exits(2)
        .says("unknown field \"tics\"")
        .says("missing  goldens/new/000000.png");
    project.run("accept").exits(2).says("wrote goldens/new/000000.png");
    project.run("accept --exclude cave.json").exits(0);
    project.run("verify --exclude cave.json").exits(0);
    assert!(project.tree("goldens/cave") == whole);
}

#[test]
fn goldens_are_compared_by_value() {
    let project = cave::accepted();
    image::open(project.path(PICTURE)).unwrap().to_rgb16().save(project.path(PICTURE)).unwrap();
    let mut dump = by_value(&project.read(DUMP));
    dump["frames"][0]["quads"][0]["from_another_release"] = true.into();
    project.write(DUMP, format!("\u{feff}{dump:#}").replace('\n', "\r\n"));
    project.write(TIMELINE, project.text(TIMELINE).replace('\n', "\r\n"));
    let respelt = project.tree("goldens");
    project.run("verify").exits(0);
    project.run("accept").exits(0).says("wrote 0 goldens");
    assert!(project.tree("goldens") == respelt);

    cave::repaint(&project, PICTURE, [7, 9], |[r, g, b, a]| [r, g ^ 1, b, a]);
    project
        .run("verify")
        .exits(1)
        .says("capture 30: 1 pixel in 1×1 at (7, 9)")
        .says("the stored picture was edited");
}

#[test]
fn a_clear_pixel_hides_no_colour() {
    let project = Project::new();
    project
        .write(
            "scenes/clear.json",
            r##"{ "view": { "size": [4, 4], "background": "#00000000" } }"##,
        )
        .run("accept")
        .exits(0);
    cave::repaint(&project, "goldens/clear/000000.png", [1, 1], |_| [9, 9, 9, 0]);
    project.run("verify").exits(0);
    cave::repaint(&project, "goldens/clear/000000.png", [1, 1], |_| [0, 0, 0, 1]);
    project.run("verify").exits(1);
}

#[test]
fn a_damaged_golden_says_what_it_is_and_accept_mends_it() {
    let project = cave::accepted();
    let whole = project.tree("goldens");
    for name in [PICTURE, DUMP, TIMELINE] {
        let good = project.read(name);
        let conflict =
            [b"<<<<<<< HEAD\n", &good[..], b"=======\n", &good[..], b">>>>>>> theirs\n"].concat();
        let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
        let cuts =
            [0, 5, good.len() / 2, good.len() - 3].map(|length| (&good[..length], "truncated"));
        for (bytes, what) in cuts
            .into_iter()
            .chain([(&conflict[..], "merge conflict"), (pointer, "Git LFS pointer")])
        {
            project.write(name, bytes).run("verify").exits(2).says(name).says(what);
            project.run("accept").exits(0);
            assert!(project.tree("goldens") == whole);
        }
    }
}

#[test]
fn a_golden_from_a_newer_release_is_never_replaced() {
    for (name, old, new) in
        [(TIMELINE, "timeline 3", "timeline 4"), (DUMP, "\"version\":1", "\"version\":2")]
    {
        let project = cave::accepted();
        project.edit(name, old, new).run("verify").exits(2).says("newer release");
        project.run("accept").exits(2);
        assert!(project.text(name).contains(new));
    }
}

#[test]
fn verify_writes_nothing_under_the_goldens() {
    let project = cave::accepted();
    let whole = project.tree("goldens");
    project.edit(PATH, "[3, 3]", "[4, 3]").run("verify --report report --junit junit.xml").exits(1);
    project.run("verify --report goldens/report").exits(2).says("never writes");
    project.run("verify --junit scenes/../goldens/junit.xml").exits(2);
    assert!(project.tree("goldens") == whole);
}

#[cfg(target_os = "linux")]
#[test]
fn a_drivers_fault_is_neither_blamed_on_the_scene_nor_stored() {
    if !adapters()
        .iter()
        .any(|adapter| adapter.api() == "gl" && adapter.name().contains("llvmpipe"))
    {
        return skip("LAIGE_REQUIRE_WGPU", "Mesa's software GL driver is not in use");
    }
    let project = cave::accepted();
    // This makes Mesa take every command and draw nothing.
    let faulty = |arguments: &str| {
        Run::of(project.command(&format!("{arguments} --adapter gl")).env("GALLIUM_NOOP", "1"))
    };
    project.run("verify --adapter gl").exits(0);
    let run = faulty("verify").exits(3).says("the adapter NOOP [gl]").says("not the scene's");
    assert!(!run.stdout.contains("FAIL"), "{run}");
    let whole = project.tree("goldens");
    project.edit(PATH, "[3, 3]", "[4, 3]");
    faulty("accept").exits(3);
    assert!(project.tree("goldens") == whole);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_and_links_stay_within_their_folders() {
    let project = cave::accepted();
    project.write("scenes/Cave.json", SCENE).write("scenes/...json", "{}");
    std::os::unix::fs::symlink("..", project.path("scenes/art/loop")).unwrap();
    let whole = project.tree("goldens/cave");
    project
        .run("accept")
        .exits(2)
        .says("scenes/Cave.json: its goldens and those of scenes/cave.json")
        .says("letter case");
    assert!(
        project.tree("goldens/cave") == whole
            && project.path("goldens/...json/timeline.txt").exists()
    );
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn shards_are_stable_disjoint_and_complete_and_the_order_is_fixed() {
    let project = Project::new();
    let scene =
        |index: u32| format!(r#"{{ "view": {{ "size": [{}, 9] }} }}"#, 1 + index * 397 % 2000);
    (0..40).for_each(|index| _ = project.write(&format!("scenes/{index:02}.json"), scene(index)));
    project.run("accept").exits(0);
    let names = |flags: &str| -> Vec<String> {
        let results =
            project.run(&format!("verify --format json {flags}")).json()["results"].take();
        results
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["name"].as_str().unwrap().into())
            .collect()
    };
    let shards = [1, 2, 3].map(|index| names(&format!("--shard {index}/3")));
    let mut together = shards.concat();
    together.sort();
    assert!(shards.iter().all(|shard| !shard.is_empty()) && together == names(""));
    assert_eq!(project.run("verify --threads 7").stdout, project.run("verify --threads 1").stdout);
    project.write("scenes/00-first.json", "{}");
    assert!(names("--shard 2/3").iter().filter(|name| !name.contains("first")).eq(&shards[1]));
    project.run("verify --shard 0/3").exits(2);
}

#[test]
fn a_thousand_scenes_take_no_more_than_twice_the_memory_of_ten() {
    let peak = |count: u32| {
        let project = Project::with_art();
        let scene = SCENE.replace("\"ticks\": 30", "\"ticks\": 1, \"captures\": [1]");
        (0..count).for_each(|index| _ = project.write(&format!("scenes/{index}.json"), &scene));
        project.run("accept --backend cpu").exits(0);
        project.peak_memory("verify --backend cpu --threads 2 --report report --junit junit.xml")
    };
    let Some(ten) = peak(10) else { return };
    let thousand = peak(1_000).unwrap();
    assert!(thousand <= 2 * ten, "{ten} KiB, then {thousand} KiB");
}

#[test]
fn no_command_writes_over_its_own_input() {
    let project = cave::accepted();
    let before = project.tree("");
    for arguments in [
        "render scenes/cave.json --out scenes/../scenes/art/actors.png",
        "simulate scenes/cave.json --out scenes/cave.json",
        "simulate scenes/cave.json --out scenes/new/../cave.json",
        "diff goldens/cave/000000.png goldens/cave/000030.png --out goldens/cave/000030.png",
    ] {
        project.run(arguments).exits(2).says("this file is an input");
    }
    assert!(project.tree("") == before);

    project.rename("scenes/art/hills.png", "scenes/art/000030.png");
    project.edit(PATH, "hills.png", "000030.png");
    project
        .run("render scenes/cave.json --out scenes/art/")
        .exits(2)
        .says("000030.png: this file is an input");
}

#[test]
fn a_file_that_is_only_named_like_a_golden_is_never_removed() {
    let project = cave::accepted();
    project
        .write("goldens/notes/timeline.txt", "hi")
        .write("goldens/cave/123456.json", "[]")
        .write("goldens/cave/000007.png", "hi");
    project.write(
        "goldens/cave/000005.json",
        project.text(DUMP).replace("\"version\":1", "\"version\":2"),
    );
    let before = project.tree("");
    project.run("accept").exits(0).says("goldens/notes/timeline.txt: this orphan is kept");
    project.run("accept --goldens .").exits(2).says("a folder of their own");
    project.run("verify --junit scenes/cave.json").exits(2).says("among the scenes");
    assert!(project.tree("") == before);
}

#[cfg(unix)]
#[test]
fn what_is_broken_past_knowing_is_an_error_and_keeps_its_goldens() {
    let project = Project::new();
    project
        .write(
            "scenes/m.xml",
            r#"<map width="1" height="1" tilewidth="4" tileheight="4" orientation="orthogonal"/>"#,
        )
        .write("far/a.json", "{}");
    std::os::unix::fs::symlink("../far", project.path("scenes/linked")).unwrap();
    project.run("accept").exits(0).says("2 scenes");
    let whole = project.tree("goldens");
    fs::remove_dir_all(project.write("scenes/m.xml", "").path("far")).unwrap();
    for command in ["verify", "accept"] {
        project.run(command).exits(2).says("error: scenes/m.xml").says("error: scenes/linked");
    }
    assert!(project.tree("goldens") == whole);
}

#[test]
fn what_goes_unchecked_is_said() {
    let project = Project::new();
    project
        .write("scenes/side.json", r#"{ "captures": [], "golden": { "timeline": false } }"#)
        .write("scenes/side/more.json", "{}");
    project
        .run("accept side")
        .exits(0)
        .says("2 scenes")
        .says("scenes/side.json: the scene keeps no golden");
}
