//! The project file: its keys, its mistakes, the flags that win over it, and how it is found.

use insta::assert_snapshot;

use crate::game::{self, ART, PROJECT_FILE, TOWN, map, world};
use crate::support::*;

fn accepted() -> Project {
    let game = game::files();
    game.write("laige-scene.toml", PROJECT_FILE).run("accept").exits(0);
    game
}

#[test]
fn a_suite_keeps_and_checks_what_its_file_says_unless_a_flag_says_otherwise() {
    let game = accepted();
    let goldens: Vec<String> = game.tree("goldens").into_keys().collect();
    assert_eq!(
        goldens,
        ["cave", "inn", "town"].map(|name| format!("maps/{name}.tmx/timeline.txt"))
    );

    // The first cell lies under the marks, so this changes a quad and no pixel.
    game.edit(TOWN, "1,2,3,1", "2,2,3,1");
    game.run("verify").exits(0).says("town.tmx   changed, with the same picture");
    game.run("verify --quiet").exits(0).says("1 scene changed with the same picture").omits("ok ");
    let run = game.run("verify --check quads").exits(1);
    assert_eq!(run.accept_command(), "accept assets/maps/town.tmx --check quads");
    game.run("accept --keep timeline,pixels inn.tmx").exits(0).says("inn.tmx/000000.png");
    game.run("verify --keep quads").exits(2).says("needs the timeline");
}

#[test]
fn other_commands_see_a_map_as_verify_does() {
    let game = game::files();
    game.run(&format!("render {TOWN} --hide-layer Collision --out hidden.png")).exits(0);
    game.run(&format!("render {TOWN} --show-layer Collision --out marks.png")).exits(0);
    game.write("laige-scene.toml", format!("{PROJECT_FILE}hide_layers = [\"Coll*\"]"));
    game.run_in("assets", "render maps/town.tmx --out ../a.png").exits(0);
    game.run(&format!("render {TOWN} --show-layer Collision --out b.png")).exits(0);
    assert!(game.read("a.png") == game.read("hidden.png"));
    assert!(game.read("b.png") == game.read("marks.png"));
    assert!(game.read("a.png") != game.read("b.png"));
}

#[test]
fn a_file_that_is_not_included_is_never_opened_and_keeps_its_goldens() {
    let game = accepted();
    let goldens = game.tree("goldens");
    game.write("assets/maps/items.json", "{ broken").write("assets/maps/inn.tmx", "<broken");
    game.run("verify").exits(2).omits("items.json");
    game.run("accept --include town.tmx --include cave.*").exits(0).says("2 scenes");
    game.write("laige-scene.toml", format!("{PROJECT_FILE}exclude = [\"assets/maps/inn.tmx\"]"));
    game.run_in("assets/art", "accept").exits(0).says("2 scenes");
    game.run("verify assets/maps/inn.tmx").exits(2).says("leaves that file out");
    assert!(game.tree("goldens") == goldens);
}

#[test]
fn include_and_exclude_may_name_levels() {
    let game = Project::new();
    game.write("scenes/w.ldtk", world(&[("A", 1), ("B1", 2), ("B2", 3)]));
    game.run("accept --include w.ldtk/B* --exclude w.ldtk/B2").exits(0).says("1 scene:");
    assert!(game.tree("goldens").keys().all(|name| name.starts_with("w.ldtk/B1/")));
}

#[test]
fn the_project_is_found_from_any_folder_and_its_commands_work_there() {
    let game = accepted();
    game.write("src/deep/main.c", "");
    for (folder, name) in [
        ("", "assets/maps/town.tmx"),
        ("assets/maps", "town.tmx"),
        ("assets/art", "../maps/town.tmx"),
        ("src/deep", "../../assets/maps/town.tmx"),
    ] {
        let cells = if game.text(TOWN).contains("1,2,3,1") { "1,3,3,1" } else { "1,2,3,1" };
        game.write(TOWN, map("../art/tiles.png", cells));
        let run = game.run_in(folder, "verify").exits(1).says(&format!("FAIL {name} "));
        assert_eq!(run.accept_command(), format!("accept {name}"));
        game.run_in(folder, run.accept_command()).exits(0).says("1 scene:");
        game.run("verify").exits(0);
    }
}

#[test]
fn the_search_follows_filters_and_stops_where_it_must() {
    let outer = Project::new();
    for (name, bytes) in accepted().tree("") {
        outer.write(&format!("game/{name}"), bytes);
    }
    outer.run("verify").exits(2).says("no such folder");
    outer.run("verify game/assets/maps/inn.tmx").exits(0).says("1 scene:");
    outer.run("verify game/assets/maps/*.tmx").exits(0).says("3 scenes:");
    outer.run("verify --config game/laige-scene.toml").exits(0).says("3 scenes:");
    outer.run("verify --config game/laige-scene.toml --goldens new").exits(1).says("missing  new/");
    outer.run("verify --config nowhere.toml").exits(2).says("nowhere.toml: no such file");

    // Not above a repository's root, not above a folder with scenes, and not with either flag.
    outer.write("game/inner/.git/HEAD", "").run_in("game/inner", "verify").exits(2);
    outer.write("game/own/scenes/a.json", "{}").run_in("game/own", "verify").says("1 scene:");
    outer.write("game/laige-scene.toml", "broken");
    outer.run_in("game", "verify --scenes own/scenes --goldens none").exits(1).says("1 scene:");
}

#[test]
fn without_a_file_the_nearest_scenes_and_goldens_are_the_project() {
    let game = Project::new();
    game.write("scenes/deep/a.json", "{}").run("accept").exits(0);
    game.run_in("scenes", "verify").exits(0).says("ok   deep/a.json");
    game.run_in("scenes/deep", "verify a.json").exits(0).says("1 scene:");
}

#[test]
fn several_suites_run_as_one() {
    let game = accepted();
    let walls = PROJECT_FILE.replace("version = 1", "").replace("goldens/maps", "goldens/walls");
    let menus = "[[suite]]\nscenes = 'ui'\ngoldens = 'goldens/ui'\n";
    let file = format!("{PROJECT_FILE}{walls}show_layers = ['Collision']\n{menus}");
    game.write("laige-scene.toml", file).write("ui/title.json", "{}");
    game.run("accept").exits(0).says("7 scenes:");
    game.run("verify ui").exits(0).says("1 scene:");
    game.run("verify --config laige-scene.toml --scenes ui").exits(0).says("1 scene:");
    game.run("verify --config laige-scene.toml --goldens x").exits(2).says("several suites");

    game.edit(TOWN, "4,0,0,0", "0,4,0,0");
    let run = game.run("verify --report report").exits(1).says("town.tmx (goldens/walls)");
    assert_eq!(run.accept_command(), "accept goldens/maps/town.tmx goldens/walls/town.tmx");
    game.run("accept goldens/walls/town.tmx").exits(0).says("1 scene:");
    game.run("verify").exits(1).says("FAIL assets/maps/town.tmx (goldens/maps)").says("1 failed");
    let pictures =
        game.tree("report/files").into_iter().filter(|(name, _)| name.ends_with("actual.png"));
    let pictures: Vec<Vec<u8>> = pictures.map(|(_, bytes)| bytes).collect();
    assert!(pictures.len() == 2 && pictures[0] != pictures[1]);
}

#[test]
fn each_mistake_gets_its_line_and_a_guess() {
    let game = game::files();
    let mut said = String::new();
    for (old, new) in [
        ("version = 1", "version = 2\nnew_key = 1"),
        ("version = 1", "version = \"1\""),
        ("version = 1", "check = \"pixels\""),
        ("[[suite]]", "[suite]"),
        ("[[suite]]", "[[suites]]"),
        ("include =", "hide_layer ="),
        ("include =", "colour ="),
        ("[\"**/*.tmx\"]", "\"**/*.tmx\""),
        ("**/*.tmx", "[a"),
        ("\"pixels\"", "\"pixel\""),
        ("\"pixels\"", "pixels"),
        ("\"timeline\"", "\"quads\""),
        ("assets/maps", "assets\\maps"),
        ("check =", "tick_rate = 0\ncheck ="),
        ("check =", "<<<<<<< HEAD\ncheck ="),
        ("[[suite]]", "[[suite]]\n[[suite]]"),
    ] {
        game.write("laige-scene.toml", PROJECT_FILE.replacen(old, new, 1));
        said += game.run("verify").exits(2).stderr.lines().next().unwrap();
        said.push('\n');
    }
    assert_snapshot!(said);
    assert!(!game.path("goldens").exists());
}

#[test]
fn a_project_file_may_be_saved_as_windows_saves_it() {
    let game = accepted();
    let text = PROJECT_FILE.replace('\n', "\r\n").replace("\"assets/maps\"", "'assets\\maps\\'");
    game.write("laige-scene.toml", format!("\u{feff}{text}"))
        .run("verify")
        .exits(0)
        .says("3 passed");
}

#[test]
fn ldtk_backups_are_never_scenes() {
    let game = Project::new();
    game.write("scenes/world.ldtk", world(&[("A", 8)])).run("accept").exits(0);
    game.write("scenes/world/backups/p_2026-01-02_10-00-00/world.ldtk", world(&[("A", 4)]));
    game.run("verify").exits(0).says("1 scene:");
}

#[test]
fn one_edit_to_many_maps_is_summed_up_once() {
    let game = accepted();
    game.paint(ART, 200);
    let run = game.run("verify --quiet").exits(1).omits("ok ").says("2 maps: inn.tmx, town.tmx");
    assert_eq!(run.stdout.matches("To see the old picture").count(), 1, "{run}");
    let causes = game.run("verify --format json").json()["causes"].take();
    assert_eq!(causes[0]["kind"], "art");
    assert_eq!(causes[0]["scenes"], serde_json::json!(["assets/maps/inn.tmx", TOWN]));
}

#[test]
fn a_report_never_replaces_another_page() {
    let game = accepted();
    game.write("web/index.html", "mine").write("web/files/save.expected.json", "{}");
    let before = game.tree("web");
    game.run("verify --report web").exits(2).says("is not a report");
    assert!(game.tree("web") == before);
}
