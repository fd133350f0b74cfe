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

#[test]
fn a_map_guards_its_place_in_a_world_wherever_that_lies() {
    for (world, to_maps) in [
        (WORLD, ""),
        ("assets/all.world", "maps/"),
        ("assets/worlds/all.world", "../maps/"),
        ("data/far/all.world", "../../assets/maps/"),
    ] {
        let Some(game) = game::committed() else { return };
        let entry = format!(r#"{{ "fileName": "{to_maps}town.tmx", "x": 8, "y": 0 }}"#);
        game.write(world, format!(r#"{{ "maps": [{entry}] }}"#));
        game.run("adopt").exits(0);
        assert_eq!(game.text("laige-scene.toml").contains(world), world.starts_with("data"));
        game.commit().edit(world, "8", "4");
        game.run("verify").exits(1).says("world all.world  place (8, 0) → (4, 0)").says("1 failed");
        game.run("review").exits(1).says("world all.world: place (8, 0) → (4, 0)");
        game.remove(world);
        for command in ["verify", "review"] {
            game.run(command).exits(1).says("no longer holds the map");
        }
    }
}

#[test]
fn a_pattern_places_the_maps_that_it_matches() {
    let Some(game) = game::committed() else { return };
    add_world(&game).run("adopt").exits(0);
    game.commit().edit(WORLD, r#""multiplierX":4"#, r#""multiplierX":5"#);
    let run = game.run("verify").exits(1).says("room_1_0.tmx").says("place (4, 0) → (5, 0)");
    run.says("1 failed");
}

#[test]
fn a_renamed_level_is_known_by_its_iid_whatever_else_changed() {
    let Some(game) = game::committed() else { return };
    let project = |name: &str, side: u32, layer: &str| {
        let layer = serde_json::json!({
            "__identifier": layer, "__type": "IntGrid", "__gridSize": 4, "layerDefUid": 1,
            "__cWid": side, "__cHei": 1, "intGridCsv": vec![1; side as usize],
        });
        let values = serde_json::json!([{ "value": 1, "color": format!("#00000{side}") }]);
        let text = serde_json::json!({
            "defs": { "layers": [{ "uid": 1, "intGridValues": values }] },
            "levels": [{
                "identifier": name, "iid": "a-1", "pxWid": 4 * side, "pxHei": 4, "layerInstances": [layer],
            }],
        });
        game.write("assets/maps/world.ldtk", text.to_string())
    };
    project("Cave", 1, "Rock").write("laige-scene.toml", PROJECT_FILE.replace("*.tmx", "*.ldtk"));
    game.run("accept").exits(0);
    game.commit();
    project("Grotto", 2, "Moss");
    for command in ["verify", "review"] {
        game.run(command).exits(1).says("renamed from").says("world.ldtk/Cave");
    }
}
