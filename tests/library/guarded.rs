//! What a player sees and a still picture does not show. Each edit fails and is named, against
//! stored goldens and against the old files.

use std::fs;
use std::path::Path;

use laige_project::{Check, Checker, Comparison, Keep, Mode, Outcome, Suite};
use laige_scene::{LoadOptions, Renderer};

use crate::support::picture;

/// Files, of which the first is the scene or the map.
struct Game {
    files: Vec<(&'static str, String)>,
    options: LoadOptions,
}

impl Game {
    fn new(files: &[(&'static str, &str)]) -> Self {
        let files = files.iter().map(|&(name, text)| (name, text.into())).collect();
        Self { files, options: LoadOptions::default() }
    }

    /// A map of 2×1 cells. `art.png` has four opaque tiles.
    fn tiled(tiles: &str, layers: &str) -> Self {
        let map = format!(
            r#"<map width="2" height="1" tilewidth="4" tileheight="4">
            <tileset firstgid="1" name="art" tilewidth="4" tileheight="4"><image source="art.png"/>{tiles}</tileset>
            {layers}</map>"#
        );
        Self::new(&[("map.tmx", &map)])
    }

    /// A scene that shows the frame `a` of an atlas.
    fn showing(name: &'static str, atlas: &str) -> Self {
        let scene = format!(
            r#"{{ "view": {{ "size": [16, 16] }}, "sheets": {{ "hero": {{ "data": "{name}" }} }},
            "layers": [{{ "name": "l", "sprites": [{{ "sheet": "hero", "frame": "a" }}] }}] }}"#
        );
        Self::new(&[("scene.json", &scene), (name, atlas)])
    }

    fn allowing_unsupported(self) -> Self {
        Self { options: self.options.allow_unsupported(true), ..self }
    }

    fn save(&self, folder: &Path, edit: impl Fn(&str) -> String) {
        let colour = |x: u32, y: u32| [15 * x as u8, 60 * y as u8, 9, 255];
        picture([16, 4], colour).save_png(folder.join("art.png")).unwrap();
        // It differs from `art.png` only in its last tile.
        let other = picture([16, 4], |x, y| if x < 12 { colour(x, y) } else { [255; 4] });
        other.save_png(folder.join("other.png")).unwrap();
        for (name, text) in &self.files {
            fs::write(folder.join(name), edit(text)).unwrap();
        }
    }

    /// What `verify` and `diff` say once `from` has become `to`.
    fn outcomes(&self, from: &str, to: &str) -> [Outcome; 2] {
        assert!(self.files.iter().any(|(_, text)| text.contains(from)), "no {from}");
        let folder = tempfile::tempdir().unwrap();
        let [old, new, goldens] = ["old", "new", "goldens"].map(|name| folder.path().join(name));
        let check = |mode| {
            let suite = Suite::new(&new, &goldens).load_options(self.options.clone());
            let cases = suite.check(Check::Pixels).keep([Keep::Timeline]).cases().unwrap();
            Checker::new(mode, Renderer::cpu()).check(&cases[0])
        };
        self.save(&old, str::to_owned);
        self.save(&new, str::to_owned);
        assert!(check(Mode::Accept).passed() && check(Mode::Verify).passed());
        self.save(&new, |text| text.replace(from, to));
        let (name, comparison) = (self.files[0].0, Comparison::default());
        let comparison = comparison.load_options(self.options.clone());
        let live = comparison.compare(old.join(name), new.join(name)).unwrap().remove(0);
        [check(Mode::Verify), live]
    }

    #[track_caller]
    fn fails(&self, from: &str, to: &str, words: &str) -> &Self {
        for outcome in self.outcomes(from, to) {
            assert!(outcome.errors.is_empty() && outcome.differs(), "{to}: {outcome}");
            let is_named = outcome.causes.iter().any(|cause| {
                cause.to_string().contains(words) && cause.changed_pixels() != Some(false)
            });
            assert!(is_named, "{to}: no {words:?} in {outcome}");
        }
        self
    }

    #[track_caller]
    fn passes(&self, from: &str, to: &str) -> &Self {
        for outcome in self.outcomes(from, to) {
            assert!(outcome.passed(), "{to}: {outcome}");
        }
        self
    }
}

fn layer(attributes: &str, gids: &str) -> String {
    format!(
        r#"<layer {attributes} width="2" height="1"><data encoding="csv">{gids}</data></layer>"#
    )
}

#[test]
fn parallax_and_the_art_that_it_uncovers() {
    let layers = [
        layer(r#"name="Far" parallaxx="0.5""#, "1,1"),
        layer(r#"name="Soil""#, "2,2"),
        layer(r#"name="Mist" parallaxx="0.25""#, "0,1"),
        layer(r#"name="Roof""#, "3,3"),
    ];
    Game::tiled("", &layers.concat())
        .fails("1,1", "1,4", "Far")
        .fails("0,1", "1,1", "Mist")
        .fails("0.5", "0.75", "layer Far  parallax (0.5, 1) → (0.75, 1)")
        .passes("2,2", "2,4")
        .passes("Far", "Sky");
    let moved =
        layer(r#"name="Ground""#, "1,0") + &layer(r#"name="Clouds" parallaxx="0.5""#, "0,2");
    let whole = layer(r#"name="Ground""#, "1,2");
    Game::tiled("", &whole).fails(&whole, &moved, "layer Clouds  parallax none → (0.5, 1)");
}

#[test]
fn an_animation_of_any_length_unless_it_is_covered() {
    let animation = |ms: u32| {
        format!(
            r#"<tile id="0"><animation><frame tileid="0" duration="{ms}"/><frame tileid="1" duration="{ms}"/></animation></tile>"#
        )
    };
    let ground = layer(r#"name="Ground""#, "1,2");
    for ms in [1_200_000, 4_000_000_000] {
        Game::tiled("<!---->", &ground).fails("<!---->", &animation(ms), "tile 0 is now animated");
        Game::tiled("<!---->", &(ground.clone() + &layer(r#"name="Roof""#, "3,0")))
            .passes("<!---->", &animation(ms));
    }
}

#[test]
fn what_lies_past_the_edges() {
    let sky = r#"<imagelayer name="Sky"><image source="./art.png"/></imagelayer>"#;
    Game::tiled("", sky).fails("./art.png", "other.png", "sheet Sky").fails(
        r#"name="Sky""#,
        r#"name="Sky" repeaty="1""#,
        "repeat along y",
    );
    let objects =
        r#"<objectgroup name="Props"><object id="7" gid="1" x="40" y="4"/></objectgroup>"#;
    Game::tiled("", objects).fails(r#"x="40""#, r#"x="44""#, "Props").passes("Props", "Things");
}

#[test]
fn a_blend_mode_over_nothing() {
    Game::tiled("", &layer(r#"name="Shade" mode="multiply""#, "1,2"))
        .fails("multiply", "screen", "Shade");
}

#[test]
fn a_signs_words_style_and_place() {
    let signs = r#"<objectgroup name="Signs"><object id="1" x="0" width="8" height="4"><text bold="1">a &lt; b
c</text></object><object id="2" template="sign.tx"/><object id="3" visible="0"><text>draft</text></object></objectgroup>"#;
    let ground = layer(r#"name="Ground""#, "1,2");
    let mut game = Game::tiled("", &(ground.clone() + signs));
    game.files
        .push(("sign.tx", "<template><object><text>Inn café</text></object></template>".into()));
    game.fails("&lt;", "&gt;", r#"Signs/1  text "a < b\nc" bold=1 in 8×4 at (0, 0) → "a > b\nc""#)
        .fails("bold", "italic", "italic=1")
        .fails(r#"x="0""#, r#"x="1""#, "at (1, 0)")
        .fails("Inn", "Bar", "Signs/2")
        .fails(r#"name="Signs""#, r#"name="Signs" visible="0""#, "is gone")
        .fails(r#"name="Signs""#, r#"name="Signs" parallaxx="2""#, "parallax=2,1")
        .fails(&(ground.clone() + signs), &(signs.to_owned() + &ground), "layers_above=1")
        .passes("\n", "\r\n")
        .passes("&lt;", "&#60;")
        .passes("bold", r#"pixelsize="16" bold"#)
        .passes("Inn", "Inn<![CDATA[]]>")
        .passes("é", "e\u{301}")
        .passes("draft", "final")
        .passes("Signs", "Notices");
}

const LEVEL: &str = r##"{ "jsonVersion": "1.5.3", "defaultGridSize": 4, "worldLayout": "Free",
  "defs": { "layers": [{ "uid": 2 }], "entities": [],
    "tilesets": [{ "uid": 1, "identifier": "art", "relPath": "art.png", "tileGridSize": 4 }] },
  "levels": [{ "identifier": "Cave", "iid": "a-1", "worldX": 64, "worldY": 0, "pxWid": 4, "pxHei": 4,
    "__bgColor": "#102030", "layerInstances": [
      { "__identifier": "T", "__type": "Tiles", "__gridSize": 4, "__tilesetDefUid": 1, "layerDefUid": 2,
        "gridTiles": [{ "px": [0, 0], "src": [0, 0] }, { "px": [40, 0], "src": [4, 0] }] }] }] }"##;

#[test]
fn a_levels_covered_background_and_its_place() {
    Game::new(&[("world.ldtk", LEVEL)])
        .fails("#102030", "#ff00ff", "background")
        .fails("64", "96", "world  place (64, 0) → (96, 0)")
        .passes("[40, 0]", "[44, 0]");
}

#[test]
fn an_unsupported_feature_that_is_allowed() {
    Game::tiled("", &layer(r#"name="Fog" mode="hue""#, "1,2")).allowing_unsupported().fails(
        "hue",
        "saturation",
        "layer Fog  blend mode hue → saturation",
    );
    let off_grid = r#"<tile id="0" x="11" y="0" width="4" height="4"/>"#;
    Game::tiled(off_grid, &layer(r#"name="Ground""#, "1,2"))
        .allowing_unsupported()
        .fails(r#"x="11""#, r#"x="10""#, "rectangles")
        .fails("art.png", "other.png", "rectangles");
    Game::new(&[("world.ldtk", &LEVEL.replace(r#""Tiles""#, r#""Lights""#))])
        .allowing_unsupported()
        .fails("[40, 0]", "[44, 0]", "layer T  content")
        .passes("[40, 0]", "[ 40.0,0 ]");
}

#[test]
fn pivots_and_nine_patches_of_the_frames_that_show() {
    let json = r#"{ "meta": { "image": "art.png", "scale": "1" }, "frames": {
        "a": { "frame": { "x": 0, "y": 0, "w": 4, "h": 4 }, "pivot": { "x": 0.25, "y": 1 }, "borders": { "left": 2 } },
        "b": { "frame": { "x": 4, "y": 0, "w": 4, "h": 4 }, "pivot": { "x": 0.125, "y": 1 } } } }"#;
    Game::showing("hero.txt", json)
        .fails("0.25", "0.75", "sheet hero  pivot of a {x: 0.25, y: 1} → {x: 0.75, y: 1}")
        .fails(r#""left": 2"#, r#""left": 1"#, "borders of a")
        .fails(r#""1""#, r#""0.5""#, "scale 0.5")
        .fails(
            r#""scale""#,
            r#""slices": [{ "name": "s", "keys": [{ "pivot": {} }] }], "scale""#,
            "slice s",
        )
        .passes(r#""x": 0.25, "y": 1"#, r#""y": 1.0, "x": 25e-2"#)
        .passes("0.125", "0.5");
    let libgdx = "art.png\nfilter: Nearest,Nearest\na\nbounds: 0,0,4,4\nsplit: 1,1,1,1\n";
    Game::showing("hero.atlas", libgdx)
        .fails("1,1,1,1", "1,2,1,1", "split of a 1, 1, 1, 1 → 1, 2, 1, 1")
        .fails("Nearest", "Linear", "filter")
        .fails("art.png\n", "art.png\nsize: 32,8\n", "page size 32×8, of a 16×4 image")
        .passes("filter: Nearest,Nearest\n", "");
    let starling = r#"<TextureAtlas imagePath="art.png"><SubTexture name="a" width="4" height="4" pivotX="2"/></TextureAtlas>"#;
    Game::showing("hero.txt", starling).fails(r#""2""#, r#""3""#, "pivot of a (2, 0) → (3, 0)");
}

/// Either sprite could be the one that the tag is of, and the scene shows the first.
#[test]
fn every_frame_of_an_export_whose_tags_are_guessed() {
    let frame = |name: &str, x: u32| {
        format!(r#""{name}": {{ "frame": {{ "x": {x}, "y": 0, "w": 4, "h": 4 }} }}"#)
    };
    let export = format!(
        r#"{{ "frames": {{ {}, {} }}, "meta": {{ "image": "./art.png",
            "frameTags": [{{ "name": "idle", "from": 0, "to": 0 }}] }} }}"#,
        frame("cat 0.aseprite", 0),
        frame("dog 0.aseprite", 12),
    );
    let mut game = Game::showing("hero.txt", &export);
    game.files[0].1 = game.files[0].1.replace(r#""frame": "a""#, r#""animation": "hero:idle""#);
    game.fails("./art.png", "other.png", "guessed tags");
}

#[test]
fn where_an_infinite_map_lies_and_an_image_that_repeats_outside_it() {
    let chunk = r#"<imagelayer name="Sky" repeaty="1"><image source="./art.png"/></imagelayer>
        <layer name="Far" parallaxx="0.5"><data encoding="csv">
        <chunk x="16" y="0" width="1" height="1">1</chunk></data></layer>"#;
    let mut game = Game::tiled("", chunk);
    game.files[0].1 = game.files[0].1.replace("<map ", r#"<map infinite="1" "#);
    game.fails(r#"x="16""#, r#"x="32""#, "view  top left (64, 0) → (128, 0)").fails(
        "./art.png",
        "other.png",
        "layer Sky  image outside the picture",
    );
}
