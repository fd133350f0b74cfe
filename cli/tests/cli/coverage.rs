//! `coverage`: the texels that maps, scenes and recordings show.

use std::collections::BTreeMap;

use crate::game::{self, ART, map};
use crate::support::*;

/// The shown and the visible texels of each image that is listed.
#[track_caller]
fn counts(game: &Project, arguments: &str) -> BTreeMap<String, [u64; 2]> {
    let json = game.run(&format!("coverage --format json {arguments}")).exits(0).json();
    let images = json["images"].as_array().unwrap().iter();
    let of_image = |it: &serde_json::Value| {
        (
            it["path"].as_str().unwrap().into(),
            ["shown", "visible"].map(|key| it[key].as_u64().unwrap()),
        )
    };
    images.map(of_image).collect()
}

/// Saves an image as another program would, without our mark.
fn save(
    game: &Project,
    name: &str,
    [width, height]: [u32; 2],
    color: impl Fn(u32, u32) -> [u8; 4],
) {
    game.write(name, "");
    image::RgbaImage::from_fn(width, height, |x, y| color(x, y).into())
        .save(game.path(name))
        .unwrap();
}

/// A project of one recording, of 16×8 pixels.
fn recorded(lines: &str) -> Project {
    let game = Project::new();
    game.paint("tiles.png", 0)
        .write("a.jsonl", format!("{{\"recording\": 2, \"size\": [16, 8]}}\n{lines}\n"));
    game
}

const TILES: &str = r#"{"texture": 1, "image": "tiles.png"}"#;
const DRAW: &str = r#"{"draw": 1, "dst": [0,0,16,8]}"#;
const PRESENT: &str = r#"{"present": true}"#;

#[test]
fn each_image_is_listed_with_its_share_the_least_first() {
    let game = game::files();
    save(&game, "assets/art/king.png", [4, 4], |x, _| [9, 9, 9, if x < 2 { 255 } else { 0 }]);
    game.paint("report/000000.actual.png", 0).paint(".cache/copy.png", 0);
    let run = game.run("coverage").exits(0);
    let expected = "assets/art/king.png     0%\nassets/art/tiles.png  100%\n\
                    2 images in 3 scenes: 88% of their texels show; 1 never shows.\n";
    assert_eq!(run.stdout, expected);

    // The mark hides the inn's first cell, which has the second tile.
    assert_eq!(counts(&game, "inn.tmx")[ART], [32, 64]);
    assert_eq!(counts(&game, "inn.tmx --hide-layer Collision")[ART], [32, 64]);
    assert_eq!(counts(&game, "cave.tmx --show-layer Collision")[ART], [16, 64]);
    assert_eq!(Vec::from_iter(counts(&game, "king*").into_values()), [[0, 8]]);
    game.run("coverage queen.png").exits(2).says("matches no scene and no image");
    game.write("assets/maps/inn.tmx", "<map").run("coverage").exits(2).says("inn.tmx").says("100%");
}

#[test]
fn out_saves_each_image_with_the_rest_dimmed_and_replaces_no_art() {
    let game = game::files();
    // One thread meets the earlier pictures before the art in one folder, and after it in the other.
    for out in ["a", "a", "dim", "dim"] {
        let run = game.run(&format!("coverage inn.tmx --threads 1 --out {out}"));
        run.exits(0).says("1 image in 1 scene");
    }
    let dimmed = laige_scene::Image::open(game.path("dim").join(ART)).unwrap();
    assert_eq!(
        [dimmed.pixel(4, 0), dimmed.pixel(8, 0)],
        [Some([39, 39, 39, 64]), Some([120, 0, 99, 255])]
    );
    let art = game.read(ART);
    game.run("coverage --out .").exits(2).says("is kept");
    assert_eq!(game.read(ART), art);
}

#[test]
fn what_out_saved_is_not_taken_for_the_art_of_a_recording() {
    // Unnamed art that shows whole has the pixels of its saved picture. Resampled art counts only if
    // no other image has its name.
    for (name, file) in [("atlas", "same.png"), ("hero.png", "large.png")] {
        let texture = format!(r#"{{"texture": 1, "name": "{name}", "image": ".packed/{file}"}}"#);
        let game = recorded(&format!("{texture}\n{DRAW}\n{PRESENT}"));
        for image in ["hero.png", ".packed/same.png"] {
            save(&game, image, [4, 4], |x, y| [x as u8 * 9, y as u8 * 9, 0, 255]);
        }
        save(&game, ".packed/large.png", [8, 8], |x, _| [x as u8, 7, 7, 255]);
        let before = counts(&game, "");
        assert_eq!(before["hero.png"], [16, 16]);
        for arguments in ["--out dim", "--out dim", "--out z", "--out z", ""] {
            assert_eq!(counts(&game, arguments), before, "{name} {arguments}");
        }
    }
}

#[test]
fn a_saved_picture_that_has_become_art_is_listed_and_kept() {
    let texture = r#"{"texture": 1, "name": "z/hero.png", "image": ".packed/hero.png"}"#;
    let scene = r#"{ "view": { "size": [16, 16] }, "sheets": { "s": { "image": "../z/hero.png" } },
        "layers": [{ "name": "l", "sprites": [{ "sheet": "s" }] }] }"#;
    let (of_recording, of_scene) =
        (recorded(&format!("{texture}\n{DRAW}\n{PRESENT}")), Project::new());
    of_scene.write("scenes/a.json", scene);
    for game in [of_recording, of_scene] {
        save(&game, "hero.png", [4, 4], |_, _| [1, 2, 3, 255]);
        let art = game.paint("z/hero.png", 0).paint(".packed/hero.png", 0).read("z/hero.png");
        assert_eq!(counts(&game, "")["z/hero.png"], [64, 64]);
        game.run("coverage --threads 1 --out z").exits(2).says("is an input");
        assert_eq!(game.read("z/hero.png"), art);
    }
}

#[test]
fn a_map_shows_every_frame_and_what_parallax_uncovers_but_no_colour_key() {
    let game = Project::new();
    game.paint("tiles.png", 0).write("m.tmx", map("tiles.png", "1,2"));
    assert_eq!(counts(&game, "")["tiles.png"], [32, 64]);
    let frames = r#"<frame tileid="1" duration="9000"/><frame tileid="2" duration="1"/>"#;
    game.edit(
        "m.tmx",
        "</tileset>",
        &format!(r#"<tile id="1"><animation>{frames}</animation></tile></tileset>"#),
    );
    assert_eq!(counts(&game, "")["tiles.png"], [48, 64]);
    game.edit("m.tmx", r#"name="Ground""#, r#"name="Ground" parallaxx="0.5""#);
    assert_eq!(counts(&game, "")["tiles.png"], [64, 64]);
    game.edit("m.tmx", "<image ", r#"<image trans="000063" "#);
    assert_eq!(counts(&game, "")["tiles.png"], [48, 48]);
}

#[test]
fn a_packed_frame_counts_where_it_lies_in_its_page() {
    let game = Project::new();
    game.paint("tiles.png", 0)
        .write("hero.atlas", "tiles.png\nhero\nbounds:8,0,4,2\noffsets:1,0,6,6\nrotate:90\n");
    let scene = r#"{ "view": { "size": [16, 16] }, "sheets": { "s": { "data": "../hero.atlas" } },
        "layers": [{ "name": "l", "sprites": [{ "sheet": "s", "frame": "hero" }] }] }"#;
    game.write("scenes/a.json", scene);
    assert_eq!(counts(&game, "--out dim")["tiles.png"], [8, 64]);
    let dimmed = laige_scene::Image::open(game.path("dim/tiles.png")).unwrap();
    assert_eq!([[9, 3], [10, 0]].map(|[x, y]| dimmed.pixel(x, y).unwrap()[3]), [255, 64]);
}

#[test]
fn a_recording_shows_only_what_reaches_the_screen_uncovered() {
    let draw = |src: &str, dst: &str| format!(r#"{{"draw": 1, "src": [{src}], "dst": [{dst}]}}"#);
    let whole = draw("0,0,16,4", "0,0,16,4");
    let target = r#"{"texture": 2, "size": [16, 4]}"#.to_owned() + "\n" + r#"{"target": 2}"#;
    let from_target = r#"{"target": null}"#.to_owned()
        + "\n"
        + r#"{"draw": 2, "src": [4,0,4,4], "dst": [0,0,8,8]}"#;
    for (lines, shown) in [
        (whole.clone(), 64),
        (draw("0,0,16,4", "12,0,16,4"), 16),
        (draw("0,0,16,4", "0,0,8,2"), 16),
        (format!("{whole}\n{}", r##"{"fill": "#fff", "dst": [0,0,12,4]}"##), 16),
        (format!("{whole}\n{}", r##"{"fill": "#ffffff88", "dst": [0,0,12,4]}"##), 64),
        (whole.replace('}', r#", "blend": "additive"}"#), 64),
        (format!("{target}\n{whole}"), 0),
        (format!("{target}\n{whole}\n{PRESENT}\n{from_target}"), 16),
    ] {
        let game = recorded(&format!("{TILES}\n{lines}\n{PRESENT}"));
        assert_eq!(counts(&game, "").get("tiles.png").map_or(0, |it| it[0]), shown, "{lines}");
    }

    // The target is drawn on for so long that its first draw has been flattened by the time it shows.
    let busy = format!("{}\n{PRESENT}\n", r##"{"fill": "#fff", "dst": [4,0,1,4]}"##).repeat(100);
    let game = recorded(&format!("{TILES}\n{target}\n{whole}\n{busy}{from_target}\n{PRESENT}"));
    assert_eq!(counts(&game, "")["tiles.png"], [12, 64]);
}

#[test]
fn a_texture_is_known_by_its_name_if_scaled_and_else_by_its_pixels() {
    let show_half = |texture: &str, src: &str| {
        let game = recorded(&format!(
            "{texture}\n{{\"draw\": 1, \"src\": [{src}], \"dst\": [0,0,16,8]}}\n{PRESENT}"
        ));
        let color = |x: u32, y: u32| [x as u8 * 9, y as u8 * 9, 0, 255];
        save(&game, "hero.png", [4, 4], color);
        save(&game, ".packed/flipped.png", [4, 4], |x, y| color(x, 3 - y));
        save(&game, ".packed/large.png", [8, 8], |x, _| [x as u8, 7, 7, 255]);
        game.run("coverage --out dim").exits(0);
        let dimmed = laige_scene::Image::open(game.path("dim/hero.png")).unwrap();
        [0, 3].map(|y| dimmed.pixel(0, y).unwrap()[3] == 255)
    };
    let texture =
        |name, file| format!(r#"{{"texture": 1, "name": "{name}", "image": ".packed/{file}"}}"#);
    assert_eq!(show_half(&texture("atlas", "flipped.png"), "0,0,4,2"), [false, true]);
    assert_eq!(show_half(&texture("hero.png", "large.png"), "0,0,8,4"), [true, false]);
    assert_eq!(show_half(&texture("atlas", "large.png"), "0,0,8,4"), [false, false]);
}

#[test]
fn enlarged_and_flipped_tiles_count_where_they_were_cut() {
    let color = |x: u32, y: u32| {
        if y < 2 { [x as u8 * 9, y as u8 * 9, 0, 255] } else { [x as u8 / 2, 0, 9, 255] }
    };
    let tile = |key: u32| {
        let texture =
            format!(r#"{{"texture": {key}, "name": "set.png", "image": ".cut/{key}.png"}}"#);
        format!("{texture}\n{{\"draw\": {key}, \"dst\": [{}, 0, 6, 6]}}\n", key * 6)
    };
    let game = recorded(&format!("{}{}{PRESENT}", tile(0), tile(1)));
    save(&game, "set.png", [4, 4], color);
    save(&game, ".cut/0.png", [6, 6], |x, y| color(3 - x / 3, y / 3));
    save(&game, ".cut/1.png", [6, 6], |_, _| color(0, 2));
    assert_eq!(counts(&game, "--out dim")["set.png"], [8, 16]);
    let dimmed = laige_scene::Image::open(game.path("dim/set.png")).unwrap();
    let is_shown =
        [[0, 0], [3, 1], [0, 3], [3, 3]].map(|[x, y]| dimmed.pixel(x, y).unwrap()[3] == 255);
    assert_eq!(is_shown, [false, true, true, false]);
}

#[test]
fn a_sprite_that_goes_through_a_shader_shows_its_region_of_the_atlas() {
    let game = Project::new();
    game.copy("tests/recordings-2/sprites.jsonl", "a.jsonl");
    save(&game, "hero.png", [4, 8], |_, _| [1, 2, 3, 255]);
    save(&game, "king.png", [4, 8], |_, _| [1, 2, 3, 255]);
    let counts = counts(&game, "");
    assert!(counts["hero.png"][0] > 0 && counts["king.png"][0] == 0, "{counts:?}");
}
