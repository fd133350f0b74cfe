//! Tiled worlds, and maps that are images, in suites, in git and under `watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::game::{self, ART, PROJECT_FILE, TOWN, map};
use crate::newcomer::Stopped;
use crate::support::*;

const WORLD: &str = "assets/maps/all.world";

/// Adds a world of the town, and of the rooms that a pattern finds.
fn add_world(game: &Project) -> &Project {
    let world = serde_json::json!({
        "maps": [{ "fileName": "town.tmx", "x": 0, "y": -4 }],
        "patterns": [{ "regexp": r"room_(\d)_(\d)\.tmx", "multiplierX": 4, "multiplierY": 4 }],
    });
    add_room(game, "0_0");
    add_room(game, "1_0").write(WORLD, world.to_string())
}

fn add_room<'a>(game: &'a Project, place: &str) -> &'a Project {
    game.write(&format!("assets/maps/room_{place}.tmx"), map("../art/tiles.png", "1"))
}

#[test]
fn a_world_is_a_case_only_if_include_names_it() {
    let game = game::files();
    add_world(&game);
    let count = |flags: &str| {
        let run = game.run(&format!("verify --scenes assets --format json {flags}"));
        run.json()["results"].as_array().unwrap().len()
    };
    assert_eq!(["", "--include maps", "--include *.{tmx,world}"].map(count), [5, 5, 6]);
    game.run(&format!("verify --scenes assets {WORLD}")).exits(2).says("only if include names it");
    game.run("adopt").exits(0);
    assert!(!game.text("laige-scene.toml").contains("world"));
}

#[test]
fn verify_loads_a_worlds_old_maps_from_git() {
    let Some(game) = game::committed() else { return };
    add_world(&game).write("laige-scene.toml", PROJECT_FILE.replace("*.tmx", "*.world"));
    game.run("accept").exits(0);
    game.commit().run("verify").exits(0);
    game.remove("assets/maps/room_1_0.tmx").run("verify").exits(1).says("room_1_0.tmx/");
    game.remove(WORLD)
        .write("assets/maps/other.world", r#"{ "maps": [{ "fileName": "inn.tmx" }] }"#);
    game.run(&format!("verify {WORLD}")).exits(1).says("all.world");
}

#[test]
fn review_sees_a_world_change_with_its_maps_its_art_and_its_folder() {
    let Some(game) = game::committed() else { return };
    add_world(&game).commit();
    let review =
        |range: &str| game.run_in("assets/maps", &format!("review {range} --include *.world"));
    game.edit("assets/maps/inn.tmx", "2,3<", "2,1<");
    review("").exits(0).says("0 of 1");
    game.edit(TOWN, "1,2,3,1", "1,2,3,2");
    review("").exits(1).says("town.tmx/Ground");
    game.commit().paint(ART, 200);
    review("").exits(1).says("tiles.png");
    add_room(game.commit(), "2_0");
    review("").exits(1).says("room_2_0.tmx/");
    game.commit().remove("assets/maps/room_1_0.tmx").commit();
    review("HEAD~1..HEAD").exits(1).says("room_1_0.tmx/");
}

#[test]
fn review_looks_through_a_map_that_is_an_image() {
    let Some(game) = game::committed() else { return };
    game.write("assets/maps/meta.tmx", map("town.tmx", "3")).commit().paint(ART, 200);
    game.run("review --hide-layer Collision -- meta.tmx").exits(1).says("1 of 1");
}

#[test]
fn watch_sees_a_new_map_in_a_worlds_folder_and_not_its_own_picture() {
    let game = game::files();
    let mut command = add_world(&game).command("watch all.world");
    command.current_dir(game.path("assets/maps")).stdout(Stdio::piped());
    let mut watcher = Stopped(command.spawn().unwrap());
    let ((sender, lines), output) =
        (mpsc::channel(), BufReader::new(watcher.0.stdout.take().unwrap()));
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    let next = || lines.recv_timeout(Duration::from_secs(60)).unwrap();

    assert!(next().contains("16×8"));
    assert!(lines.recv_timeout(Duration::from_millis(500)).is_err(), "it drew for no reason");
    add_room(&game, "0_1");
    assert!(next().contains("16×12"));
}
