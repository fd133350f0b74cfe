//! Finding files and reading them again: image folders, the cache, and other programs' JSON.

use std::time::Duration;

use laige_scene::{LoadOptions, Scene};

use crate::folder::{Folder, letters, render};

const MAP: &str = r#"<map width="1" height="1" tilewidth="1" tileheight="1">
    <tileset firstgid="1" source="set.tsx"/>
    <layer width="1" height="1"><data encoding="csv">1</data></layer></map>"#;

fn tileset(image: &str) -> String {
    format!(r#"<tileset tilewidth="1" tileheight="1"><image source="{image}"/></tileset>"#)
}

#[test]
fn a_stale_image_path_is_found_by_its_file_name() {
    let folder = Folder::new();
    folder.write("a.tmx", MAP).write("set.tsx", tileset(r"C:\old\art.png"));
    folder.draw("images/deep/art.png", "r").draw("more/art.png", "g");
    let load = |folders: &[&str]| {
        let paths = folders.iter().map(|name| folder.path(name));
        let options = paths.fold(LoadOptions::default(), LoadOptions::image_folder);
        match Scene::load_with(folder.path("a.tmx"), &options) {
            Ok(scene) => letters(&render(&scene, 0)),
            Err(error) => error.to_string(),
        }
    };
    assert!(load(&[]).contains("no such file"));
    assert_eq!(load(&["images"]), "r");
    assert_eq!(load(&["images", "images/deep"]), "r");
    assert!(load(&["images", "more"]).contains("the image folders hold 2 of that name"));
    assert!(load(&["absent"]).contains("cannot be listed"));

    // A path that leads to a file is never searched for.
    folder.write("set.tsx", tileset("art.png")).draw("art.png", "b");
    assert_eq!(load(&["images", "more"]), "b");
}

#[test]
fn shared_options_see_every_edit_and_trace_every_file() {
    let (folder, options) = (Folder::new(), LoadOptions::default());
    folder.write("a.tmx", MAP).write("set.tsx", tileset("1.png"));
    folder.draw("1.png", "r").draw("2.png", "y");
    let shows = |expected: &str| {
        let (scene, files) = folder.load_noting("a.tmx", &options);
        assert_eq!((&*letters(&render(&scene, 0)), files.len()), (expected, 3));
    };
    // A file's times are trusted only once they are a moment old, so both cases are tried.
    for pause in [Duration::ZERO, Duration::from_millis(80)] {
        for letter in ["g", "b"] {
            let modified = folder.path("1.png").metadata().unwrap().modified().unwrap();
            folder.write("set.tsx", tileset("1.png")).draw("1.png", letter);
            if cfg!(unix) {
                std::fs::File::open(folder.path("1.png")).unwrap().set_modified(modified).unwrap();
            }
            std::thread::sleep(pause);
            shows(letter);
            shows(letter);
        }
        folder.write("set.tsx", tileset("2.png"));
        shows("y");
    }
}

#[test]
fn a_map_decodes_only_the_art_that_it_shows() {
    let folder = Folder::new();
    folder.draw("1.png", "r").draw("2.png", "y");
    // Its header is whole, and its texels are cut off.
    let whole = std::fs::read(folder.path("1.png")).unwrap();
    folder.write("cut.png", &whole[..45]);
    let tiles = r#"<tileset name="set" tilewidth="1" tileheight="1">
        <tile id="0"><image source="1.png"/>
          <animation><frame tileid="0" duration="50"/><frame tileid="1" duration="50"/></animation></tile>
        <tile id="1"><image source="2.png"/></tile>
        <tile id="2"><image source="cut.png"/></tile></tileset>"#;
    let scene = folder.write("set.tsx", tiles).load("a.tmx", MAP);
    assert_eq!([0, 3].map(|tick| letters(&render(&scene, tick))), ["r", "y"]);

    folder.write("set.tsx", tiles.replace("2.png", "cut.png"));
    assert!(folder.refusal("a.tmx", MAP).contains("cut.png\": the image is truncated"));
}

#[test]
fn another_programs_json_is_one_error_and_a_scenes_mistakes_are_each_one() {
    let folder = Folder::new();
    let lottie = r#"{ "v": "5", "fr": 30, "layers": [{ "ty": 1, "nm": "a" }], "assets": [] }"#;
    assert_eq!(
        folder.refusal("a.json", lottie),
        r#"a.json:1:3: v: unknown field "v": this looks like another program's JSON, not a scene or a map"#
    );
    let errors = |text| folder.refusal("a.json", text).lines().count();
    assert_eq!(errors(r#"{ "name": "game", "version": "1.0", "scripts": {} }"#), 1);
    assert_eq!(errors(r#"{ "version": 1, "map": "town", "hp": 3, "gold": 9 }"#), 1);
    assert_eq!(errors(r#"{ "tics": 3, "veiw": {} }"#), 2);
    assert_eq!(errors(r#"{ "by": 1, "on": 2, "layers": [{ "name": "a", "sprites": [] }] }"#), 2);
}

#[test]
fn a_map_may_be_65536_pixels_a_side() {
    let map = |cells| format!(r#"<map width="{cells}" height="1" tilewidth="16" tileheight="1"/>"#);
    assert_eq!(Folder::new().load("a.tmx", map(4096)).size(), [65_536, 1]);
    assert!(Folder::new().refusal("a.tmx", map(4097)).contains("limit of 65,536 pixels"));
}
