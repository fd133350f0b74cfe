//! Plays from their goldens: both sides pictured in `verify` and `review`, and their `log`.

use crate::game::{self, ART};
use crate::log::subjects;
use crate::support::*;

const PLAY: &str = r#"[[play]]
name = "walk"
command = ["sh", "-c", 'echo >> runs; sed "s|@|$PWD/|" drawn.txt > "$LAIGE_SCENE_RECORD"']
ticks = 3
recorder = "self"
sandbox = false
"#;
const GOLDENS: &str = "goldens/walk.play";

/// Four ticks. The art in git and the label show only at ticks 1 and 2, which are no captures.
fn drawn(label: &str, x: u32) -> String {
    let mut text = format!(
        r#"{{"recording": 1, "size": [16, 8]}}
{{"texture": 1, "image": "@{ART}"}}
{{"texture": 2, "name": "label", "size": [1, 1], "rgba": "{label}"}}
{{"texture": 3, "image": "@build/sky.png"}}
{{"texture": 4, "image": "@build/unused.png"}}
"#
    );
    for tick in 0..4 {
        text += "{\"draw\": 3, \"src\": [0, 0, 16, 8], \"dst\": [0, 0, 16, 8]}\n";
        if tick == 1 || tick == 2 {
            text += "{\"draw\": 1, \"src\": [8, 0, 4, 4], \"dst\": [0, 0, 4, 4]}\n";
            text += &format!(
                "{{\"draw\": 2, \"dst\": [{}, 4, 2, 2]}}\n",
                if tick == 2 { x } else { 8 }
            );
        }
        text += "{\"present\": true}\n";
    }
    text
}

const RED: &str = "/wAA/w==";
const GREEN: &str = "AP8A/w==";

/// A large image that git ignores.
fn paint_sky(game: &Project, name: &str, blue: u8) {
    picture([300, 300], |x, _| [x as u8, 0, blue, 255]).save_png(game.path(name)).unwrap();
}

/// A project with one play and no suite, accepted and committed.
fn accepted() -> Option<Project> {
    program("git")?;
    let game = Project::new();
    game.paint(ART, 0).write("laige-scene.toml", PLAY).write("drawn.txt", drawn(RED, 8));
    game.write(".gitignore", "build\nruns\nreport\n").git("init -q -b main");
    paint_sky(&game, "build/sky.png", 1);
    paint_sky(&game, "build/unused.png", 2);
    accept(&game, "first");
    Some(game)
}

/// Accepts, commits, and forgets that the game has run.
fn accept(game: &Project, subject: &str) {
    game.run("accept").exits(0);
    game.commit_as(subject).write("runs", "");
}

fn textures(game: &Project) -> Vec<String> {
    game.tree(GOLDENS).into_keys().filter(|name| name.ends_with(".texels.png")).collect()
}

/// The old and the new colour of a pixel at tick 1, in the report.
#[track_caller]
fn pictured(game: &Project, [x, y]: [u32; 2]) -> [[u8; 4]; 2] {
    let files = game.tree("report");
    ["expected", "actual"].map(|side| {
        let name = files.keys().find(|name| name.ends_with(&format!("000001.{side}.png")));
        let path = game.path("report").join(name.unwrap_or_else(|| panic!("{:?}", files.keys())));
        laige_scene::Image::open(path).unwrap().pixel(x, y).unwrap()
    })
}

#[test]
fn one_thread_is_enough_to_accept_and_to_explain() {
    let (Some(game), Some(_)) = (accepted(), program("timeout")) else { return };
    let run = |verb| Run::of(game.program("timeout").args(["120", BINARY, "--threads=1", verb]));
    run("accept").exits(0).says("wrote 0");
    game.paint(ART, 200);
    run("verify").exits(1).says("tiles.png");
    run("accept").exits(0);
    run("verify").exits(0);
}

#[test]
fn both_sides_are_pictured_between_the_captures_with_art_from_git_and_stored_texels() {
    let Some(game) = accepted() else { return };
    game.run("review").exits(0).says("0 of 1");
    game.paint(ART, 200).write("drawn.txt", drawn(GREEN, 8));
    paint_sky(&game, "build/sky.png", 9);

    let check = || {
        assert_eq!(pictured(&game, [0, 0]), [[120, 0, 99, 255], [120, 200, 99, 255]]);
        assert_eq!(pictured(&game, [8, 4]), [[255, 0, 0, 255], [0, 255, 0, 255]]);
        assert_eq!(pictured(&game, [15, 7]), [[15, 0, 1, 255], [15, 0, 9, 255]]);
    };
    game.run("verify --report report").exits(1).omits("Only the captures");
    check();
    accept(&game, "second");
    // Nothing of the working tree is needed.
    game.paint(ART, 77).remove("build/sky.png");
    game.run("review HEAD~1..HEAD --report report").exits(1).says("label").says("tiles.png");
    check();
    assert_eq!(game.text("runs"), "");
}

#[test]
fn only_what_is_drawn_and_not_in_git_is_stored_and_a_large_texture_only_once() {
    let Some(game) = accepted() else { return };
    let text = String::from_utf8(
        zstd::decode_all(&game.read(&format!("{GOLDENS}/draws.jsonl.zst"))[..]).unwrap(),
    )
    .unwrap();
    assert_eq!((text.matches("rgba").count(), text.contains(RED)), (1, true));
    let [sky] = <[String; 1]>::try_from(textures(&game)).unwrap();

    game.write("drawn.txt", drawn(RED, 9)).run("accept").exits(0).omits("texels");
    game.remove(&format!("{GOLDENS}/{sky}")).run("verify").exits(0);
    game.write("drawn.txt", drawn(RED, 10)).run("verify").exits(1).says("such as build/sky.png");
    game.run("accept").exits(0).says(&sky);
    paint_sky(&game, "build/sky.png", 9);
    game.run("accept").exits(0);
    assert!(textures(&game).len() == 1 && textures(&game)[0] != sky);
    game.write(".gitignore", "runs\n").run("accept").exits(0);
    assert_eq!(textures(&game), [""; 0]);
}

#[test]
fn art_that_was_edited_after_the_play_was_accepted_is_found_in_history() {
    let Some(game) = accepted() else { return };
    game.paint(ART, 50).commit().paint(ART, 60).commit().paint(ART, 200);
    game.run("review").exits(0).says(&format!("walk: {ART} has changed, and"));
    game.run("accept").exits(0);
    game.run("review --report report")
        .exits(1)
        .omits("Only the captures")
        .omits("has changed, and");
    assert_eq!(pictured(&game, [0, 0]), [[120, 0, 99, 255], [120, 200, 99, 255]]);
}

#[test]
fn a_play_may_be_new_renamed_removed_or_unchecked() {
    let Some(game) = accepted() else { return };
    let renamed = PLAY.replace("walk", "run");
    game.write("laige-scene.toml", format!("{PLAY}{renamed}"));
    game.run("review").exits(2).says("run: this play has no goldens");
    game.run("review -- walk").exits(0);
    game.run("accept").exits(0);
    game.run("review --report report").exits(1).says("run  added");
    game.write("laige-scene.toml", &renamed).run("review").exits(0).says("walk was renamed to run");
    game.write("laige-scene.toml", "").run("review").exits(1).says("walk  removed");
    game.write("laige-scene.toml", PLAY).write(&format!("{GOLDENS}/timeline.txt"), "<<<<<<< ours");
    game.run("review").exits(2).says("merge conflict");
}

#[test]
fn a_side_that_lacks_texels_or_draws_still_differs_and_says_so() {
    let Some(game) = accepted() else { return };
    let sky = format!("{GOLDENS}/{}", textures(&game)[0]);
    game.remove(&sky).commit().write("drawn.txt", drawn(RED, 9));
    paint_sky(&game, "build/sky.png", 9);
    game.run("accept").exits(0);
    game.run("review").exits(1).says("such as build/sky.png").says("art changed");
    game.remove(&format!("{GOLDENS}/draws.jsonl.zst"));
    game.run("review --report report").exits(1).says("Only the captures of walk");
    assert!(game.tree("report").keys().any(|name| name.ends_with("000003.expected.png")));
}

#[test]
fn log_follows_a_play_through_its_goldens() {
    let Some(game) = accepted() else { return };
    accept(game.write("drawn.txt", drawn(RED, 10)), "move");
    game.write("laige-scene.toml", PLAY.replace("walk", "run")).git("add -A");
    accept(&game, "rename");
    accept(game.paint(ART, 9), "paint");
    assert_eq!(subjects(&game, "run"), ["paint", "move", "first"]);
    assert_eq!(subjects(&game, "run --pixel 10,4"), ["move", "first"]);
    assert_eq!(subjects(&game, "run --tick 1"), ["paint", "first"]);
    game.run("log").says("label: moved");
    accept(game.write("drawn.txt", drawn(RED, 12)).paint(ART, 19), "both");
    game.run("log -n 1 --tick 1").says("tiles.png").omits("label");
    assert_eq!(game.text("runs"), "");
}

#[test]
fn coverage_traces_a_play_from_its_goldens() {
    let Some(game) = accepted() else { return };
    game.run("coverage").exits(0).says("tiles.png   25%");
    assert_eq!(game.text("runs"), "");
    game.remove(&format!("{GOLDENS}/draws.jsonl.zst")).run("coverage").exits(2).says("accept");
}

#[test]
fn plays_are_reviewed_beside_maps() {
    let Some(game) = game::guarded() else { return };
    game.write("laige-scene.toml", format!("{}{PLAY}", game::PROJECT_FILE));
    paint_sky(&game, "build/sky.png", 1);
    paint_sky(&game, "build/unused.png", 2);
    accept(game.write("drawn.txt", drawn(RED, 8)), "play");
    game.paint(ART, 9).run("accept").exits(0);
    game.run("review").exits(1).says("3 of 4");
    game.run("review --goldens goldens/maps").exits(1).says("2 of 3");
}
