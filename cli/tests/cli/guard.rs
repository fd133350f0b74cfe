//! Nothing leaves the guard in silence, and nothing that is in it passes unchecked.

use crate::game::{self, ART, PROJECT_FILE, TOWN, map};
use crate::support::*;

const WALK: &str = r##"{"recording": 1, "size": [4, 4]}
{"fill": "#fff", "dst": [0, 0, 1, 1]}
{"present": true}
"##;
pub(crate) const PLAY: &str = r#"[[play]]
name = "walk"
command = ["sh", "-c", 'cat walk.txt > "$LAIGE_SCENE_RECORD"']
ticks = 0
recorder = "self"
"#;

/// Adds the recording that [`PLAY`] writes.
pub(crate) fn with_walk(game: &Project) -> &Project {
    game.write("walk.txt", WALK)
}

#[test]
fn adopt_keeps_all_that_had_goldens_and_review_sees_it() {
    let Some(game) = game::committed() else { return };
    game.write("scenes/walk.jsonl", WALK)
        .write("scenes/.old/sky.json", "{}")
        .run("accept")
        .exits(0);
    game.commit().edit("scenes/walk.jsonl", "[0,", "[1,").run("review").exits(1).says("walk.jsonl");
    game.git("checkout -q .").run("adopt").exits(0);
    game.run("verify").exits(0).says("5 passed");
    game.edit("scenes/walk.jsonl", "[0,", "[1,").run("verify").exits(1).says("walk.jsonl");
}

#[cfg(unix)]
#[test]
fn adopt_adds_suites_for_what_a_project_file_does_not_cover() {
    let game = game::files();
    with_walk(&game).write("laige-scene.toml", PLAY).write("scenes/sky.json", "{}");
    game.run("accept").exits(0).says("2 scenes");
    game.run("adopt").exits(0).says("added to laige-scene.toml");
    game.run("verify").exits(0).says("5 passed");
    game.write("assets/caves/deep.tmx", map("../art/tiles.png", "1,3")).run("adopt").exits(0);
    assert!(game.text("laige-scene.toml").starts_with(PLAY));
    game.paint(ART, 9).run("verify").exits(1).says("3 failed");
}

#[test]
fn adopt_finishes_what_it_left_unfinished_and_accepts_no_change() {
    let game = game::files();
    game.write("assets/sky.json", r#"{ "view": { "size": [4, 4] } }"#).run("adopt").exits(0);
    game.remove("goldens/maps/town.tmx/timeline.txt").run("adopt").exits(0);
    game.run("verify").exits(0);
    game.remove("goldens/assets/sky/timeline.txt");
    game.write("assets/sky.json", r##"{ "view": { "background": "#f00" } }"##)
        .run("adopt")
        .exits(0);
    game.run("verify").exits(1).says("sky.json");
}

#[test]
fn a_map_that_was_left_out_comes_back_when_it_loads() {
    let Some(game) = game::committed() else { return };
    game.write("assets/maps/mine.tmx", map("rock.png", "1"));
    Run::of(game.command("adopt").arg(game.path(""))).exits(0);
    assert!(!game.text("laige-scene.toml").contains(game.path("").to_str().unwrap()));
    game.commit().run("verify").exits(0).says("listed as broken");
    game.run("verify assets/maps/mine.tmx").exits(2).says("rock.png");
    game.run("verify m*.tmx").exits(2).says("listed as broken");
    game.edit("assets/maps/mine.tmx", ">1<", ">2<").run("review").exits(0);
    game.paint("assets/maps/rock.png", 0).run("verify").exits(1).says("mine.tmx");
    game.run("review").exits(1).says("mine.tmx");
    game.run("accept").exits(0);
    game.remove("assets/maps/rock.png").run("verify").exits(2).says("rock.png");
}

#[test]
fn a_mend_for_one_maps_path_mends_no_other() {
    let Some(game) = game::committed() else { return };
    game.write("assets/maps/old.tmx", map("../gone/tiles.png", "1")).commit();
    game.edit(TOWN, "../art/", "../gone/").run("review").exits(2).says("The change broke 1.");
    game.git("checkout -q .").run("adopt").exits(0).says("Guarding 4 scenes");
    game.commit().edit(TOWN, "../art/", "../gone/");
    game.run("verify").exits(2).says("3 passed");
    game.run("review").exits(2).says("The change broke 1.");
}

#[test]
fn review_names_a_map_that_no_suite_covers() {
    let Some(game) = game::guarded() else { return };
    game.write("assets/caves/hall.tmx", map("../art/tiles.png", "3,3,3"));
    game.run("review").exits(1).says("hall.tmx  is new, and no suite covers it");
    game.commit().run("review").exits(0);
    game.git("mv assets/maps assets/levels");
    game.run("review")
        .exits(1)
        .says("was assets/maps/town.tmx, and is no longer covered")
        .omits("removed");

    game.git("reset -q --hard").write("assets/maps/copy.tmx", game.read(TOWN));
    game.write("laige-scene.toml", format!("{PROJECT_FILE}exclude = ['town.tmx', 'draft*']"));
    game.write("assets/maps/draft.tmx", game.read(TOWN));
    game.run("review").exits(1).says("2 of 4").says("no longer covered").omits("renamed");
}

#[test]
fn goldens_that_git_would_ignore_are_committed_all_the_same() {
    for pattern in ["*.txt", "goldens/", "maps/\n!assets/maps/", "*.tmx/"] {
        let Some(game) = game::committed() else { return };
        game.write(".gitignore", pattern).run("adopt").exits(0);
        game.commit().git("clone -q . fresh").run_in("fresh", "verify").exits(0).says("3 passed");
    }
    let game = Project::new();
    game.git("init -q")
        .write(".gitignore", "*.png\n")
        .write("scenes/a.json", "{}")
        .run("accept")
        .exits(0);
    game.commit().git("clone -q . fresh").run_in("fresh", "verify").exits(0);
}

#[test]
fn adopt_stops_where_git_cannot_say_what_it_ignores() {
    let Some(game) = game::committed() else { return };
    let mut adopt = game.command("adopt");
    adopt.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").env("GIT_CONFIG_NOSYSTEM", "1");
    Run::of(adopt.env("GIT_CONFIG_GLOBAL", "/dev/null")).exits(2).says("safe.directory");
    Run::of(game.command("adopt").env("PATH", "")).exits(2).says("not installed");
}

#[test]
fn copies_in_an_ignored_folder_or_another_worktree_are_no_scenes() {
    let Some(game) = game::committed() else { return };
    game.write("laige-scene.toml", PROJECT_FILE.replace("assets/maps", "."))
        .write(".gitignore", "build/");
    game.run("accept").exits(0);
    game.commit()
        .git("worktree add -q topic")
        .write("build/copy.tmx", map("../assets/art/tiles.png", "1"));
    game.run("verify").exits(0).says("3 scenes").says("build/copy.tmx: it is left out");
    game.run("accept build").exits(0).says("wrote 1 golden");
    game.run("verify").exits(0).says("4 scenes");
}

#[cfg(unix)]
#[test]
fn a_play_that_may_not_be_run_is_unchecked() {
    let outer = Project::new();
    outer.write("game/laige-scene.toml", PLAY).write("game/walk.txt", WALK);
    outer.write("game/scenes/a.json", "{}").run_in("game", "accept").exits(0);
    outer.run("verify game").exits(2).says("ERROR walk").says("--config");
    outer.run("verify game/scenes/a.json").exits(0);
}

#[cfg(unix)]
#[test]
fn scenes_that_vanish_beside_a_play_leave_orphans() {
    let game = Project::new();
    with_walk(&game)
        .write("laige-scene.toml", PLAY)
        .write("scenes/a.json", "{}")
        .run("accept")
        .exits(0);
    std::fs::remove_dir_all(game.path("scenes")).unwrap();
    game.run("verify").exits(1).says("orphan  goldens/a/");
}

#[test]
fn a_capture_past_the_timeline_is_guarded_whatever_is_kept() {
    let scene = r#"{ "captures": [0, 20000], "view": { "size": [8, 8] },
        "sheets": { "s": { "image": "a.png", "frame": 4 } },
        "layers": [{ "name": "l", "sprites": [{ "sheet": "s", "frame": 2, "from": 15000 }] }] }"#;
    for flags in ["--keep timeline --check pixels", "--keep timeline", "--keep timeline,quads"] {
        let game = Project::new();
        game.write("scenes/s.json", scene)
            .paint("scenes/a.png", 0)
            .run(&format!("accept {flags}"))
            .exits(0);
        game.run(&format!("verify {flags}")).exits(0);
        game.paint("scenes/a.png", 9)
            .run(&format!("verify {flags}"))
            .exits(1)
            .says("capture 20000");
    }
}

#[test]
fn two_scenes_are_compared_at_every_tick_whatever_they_keep() {
    let scene = |from: u32| {
        format!(
            r#"{{ "ticks": 20, "golden": {{ "timeline": false }}, "sheets": {{ "s": {{ "frame": [4, 4] }} }},
            "layers": [{{ "name": "l", "sprites": [{{ "sheet": "s", "from": {from} }}] }}] }}"#
        )
    };
    let game = Project::new();
    game.write("a.json", scene(10)).write("b.json", scene(11));
    game.run("diff a.json b.json").exits(1).says("at tick 10");
}

#[test]
fn a_scene_that_keeps_no_golden_is_unchecked() {
    let game = Project::new();
    game.write(
        "scenes/a.json",
        r#"{ "golden": { "timeline": false, "pixels": false, "quads": false } }"#,
    );
    game.run("accept").exits(0);
    game.run("verify").exits(2).says("keeps no golden");
}

#[test]
fn an_option_of_diff_that_would_do_nothing_is_refused() {
    let game = Project::new();
    game.write("scenes/a.json", "{}").run("accept --keep quads").exits(0);
    let dump = "goldens/a/000000.json";
    for flag in ["--tolerance 1", "--max-pixels 1", "--ignore-region 0,0,1,1"] {
        game.run(&format!("diff {dump} {dump} {flag}")).exits(2).says("only images");
        game.run(&format!("diff goldens goldens {flag}")).exits(2).says("only images");
    }
    game.paint("a.png", 0).run("diff a.png a.png --ignore uv").exits(2).says("only dumps");
}

#[test]
fn by_default_a_map_keeps_only_its_timeline_and_is_checked_by_pixels() {
    let game = Project::new();
    game.paint("scenes/a.png", 0).write("scenes/m.tmx", map("a.png", "1,2")).run("accept").exits(0);
    assert_eq!(Vec::from_iter(game.tree("goldens").into_keys()), ["m.tmx/timeline.txt"]);
    game.edit("scenes/m.tmx", "1,2", "2,2").run("verify").exits(0).says("same picture");
    game.edit("scenes/m.tmx", "2,2", "2,1").run("verify").exits(1);
}

#[test]
fn default_goldens_of_the_last_release_pass_and_fail_as_they_did() {
    let game = Project::new();
    game.copy("tests/version-2/defaults", ".").run("verify").exits(0).says("3 passed");
    // The tile lies under another, so only its quad changes.
    game.edit("scenes/pond.tmx", "2,2,2", "2,2,1").run("verify").exits(1);
    game.run("accept").exits(0).says("removed 0 orphans");
    game.edit("scenes/pond.tmx", "2,2,1", "2,2,2").run("verify").exits(1);
    game.edit("scenes/by-hand.jsonl", "#8bd", "#8be").run("verify by-hand.jsonl").exits(1);
}
