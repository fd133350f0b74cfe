//! `accept` removes or replaces goldens only with proof that nobody needs them.

use crate::game::{self, PROJECT_FILE, TOWN, map, world};
use crate::guard::{PLAY, with_walk};
use crate::support::*;

const TOWNS: &str = "goldens/maps/town.tmx/timeline.txt";

#[test]
fn a_deleted_scenes_goldens_go_once_git_knows_too() {
    let Some(game) = game::guarded() else { return };
    game.remove(TOWN).run("verify").exits(1).says("orphan");
    game.run("accept").exits(0).says(&format!("git add {TOWN}"));
    assert!(game.path(TOWNS).exists());
    game.git("add -A").run("accept").exits(0).says("removed 1 orphan");
    game.run("verify").exits(0);
}

#[test]
fn so_do_those_of_a_level_and_of_a_renamed_map() {
    let Some(game) = game::committed() else { return };
    game.write("laige-scene.toml", PROJECT_FILE.replace("*.tmx", "*.{tmx,ldtk}"));
    game.write("assets/maps/w.ldtk", world(&[("A", 8), ("B", 16)])).run("accept").exits(0);
    game.commit()
        .write("assets/maps/w.ldtk", world(&[("A", 8)]))
        .rename(TOWN, "assets/maps/city.tmx");
    game.run("accept").exits(0).says("removed 0 orphans");
    game.git("add -A").run("accept").exits(0).says("removed 2 orphans");
    game.run("verify").exits(0);
}

#[test]
fn what_is_not_checked_out_keeps_its_goldens_and_is_unchecked() {
    let Some(game) = game::guarded() else { return };
    game.write("assets/maps/far/hall.tmx", map("../../art/tiles.png", "3"));
    let more = Project::new();
    more.write("shop.tmx", map("../../art/tiles.png", "2")).git("init -q").commit();
    game.git(&format!("submodule add -q {} assets/maps/more", more.path("").display()));
    game.run("accept").exits(0);
    let goldens = game.commit().tree("goldens");

    game.git("submodule deinit -q -f assets/maps/more");
    game.git("sparse-checkout set --no-cone /* !/assets/maps/far/");
    game.run("accept").exits(0).says("is only not checked out");
    game.run("accept goldens/maps/far/hall.tmx/").exits(0);
    assert!(game.tree("goldens") == goldens);
    game.run("verify").exits(2).says("2 with errors");
    game.run("verify town.tmx").exits(0);
}

#[test]
fn scenes_outside_the_project_keep_their_goldens_even_on_a_machine_without_them() {
    let outer = Project::new();
    outer.write("game/scenes/a.json", "{}").write("dlc/cave.json", "{}");
    outer.run_in("game", "accept --scenes ../dlc").exits(0);
    let cave = outer.tree("game/goldens/cave");
    outer.run_in("game", "accept").exits(0).says("may belong to ../dlc/cave.json");
    outer.write("game/scenes/cave.json", r#"{ "ticks": 2 }"#);
    outer.run_in("game", "accept").exits(2).says("belongs to ../dlc/cave.json");
    outer.remove("game/scenes/cave.json").remove("dlc/cave.json");
    outer.run_in("game", "accept").exits(0).says("outside this project");
    assert!(outer.tree("game/goldens/cave") == cave);
}

#[cfg(unix)]
#[test]
fn a_second_projects_plays_are_its_own() {
    let game = Project::new();
    with_walk(&game)
        .write("laige-scene.toml", PLAY)
        .write("nightly.toml", PLAY.replace("\"walk\"", "\"long\""));
    for command in
        ["accept --config nightly.toml", "accept", "verify --config nightly.toml", "verify"]
    {
        game.run(command).exits(0);
    }
    game.write("nightly.toml", PLAY.replace("walk.txt", "other.txt"));
    game.write("other.txt", game.text("walk.txt").replace("[0,", "[1,"));
    game.run("accept --config nightly.toml").exits(2).says("belongs to laige-scene.toml");
    game.run("verify").exits(0);
    assert!(!game.path("goldens/long.play").exists());
}

#[test]
fn a_rust_tests_goldens_are_no_orphans() {
    let game = Project::new();
    game.write("scenes/a.json", "{}").copy("examples/goldens/jump", "goldens/run");
    game.copy("tests/version-2/play/goldens/walk.play", "goldens/older");
    let before = game.tree("goldens");
    game.run("accept").exits(0).says("removed 0 orphans");
    game.run("verify").exits(0);
    assert!(before.iter().all(|(name, bytes)| game.read(&format!("goldens/{name}")) == *bytes));
}

#[test]
fn goldens_that_do_not_say_whose_they_are_go_when_git_or_the_user_says_so() {
    let game = Project::new();
    game.copy("tests/version-2/defaults", ".").remove("scenes/pond.tmx");
    game.run("accept").exits(0).says("does not say whose it is").says("removed 0 orphans");
    game.run(game.run("verify").exits(1).accept_command()).exits(0).says("removed 3 orphans");

    let Some(_) = program("git") else { return };
    game.git("init -q").commit().git("rm -q scenes/by-hand.jsonl").commit();
    game.run("accept").exits(0).says("removed 4 orphans");
}

#[test]
fn goldens_follow_a_folder_of_scenes_that_has_moved() {
    let Some(game) = game::guarded() else { return };
    game.git("mv assets/maps assets/levels").git("rm -qf assets/levels/town.tmx");
    game.edit("laige-scene.toml", "assets/maps", "assets/levels");
    game.run("accept").exits(0).says("removed 1 orphan");
    assert!(game.text("goldens/maps/inn.tmx/timeline.txt").contains("assets/levels/inn.tmx"));
}
