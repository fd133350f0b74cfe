//! Sheets from JSON exports, and what all formats of atlases share.

use laige_scene::Scene;

use crate::folder::{Folder, letters, render};

/// A scene of one sprite of the sheet `s`, on a clear view with the sprite's foot at its centre.
pub(crate) fn sprite(sheet: &str, [w, h]: [u32; 2], sprite: &str) -> String {
    format!(
        r##"{{ "view": {{ "size": [{w}, {h}], "background": "#00000000" }}, "tick_rate": 10,
  "sheets": {{ "s": {{ {sheet} }} }},
  "layers": [{{ "name": "a", "sprites": [{{ "sheet": "s", {sprite} }}] }}] }}"##
    )
}

/// The letters of a scene of one pixel, tick by tick.
pub(crate) fn film(scene: &Scene, ticks: u32) -> String {
    (0..ticks).map(|tick| letters(&render(scene, tick))).collect()
}

pub(crate) const PACKED: &str = r#"{ "frames": { "hero.png": {
  "frame": { "x": 1, "y": 0, "w": 3, "h": 2 }, "rotated": true, "trimmed": true,
  "spriteSourceSize": { "x": 2, "y": 0, "w": 3, "h": 2 }, "sourceSize": { "w": 5, "h": 3 } } },
  "animations": { "idle": ["hero.png"] },
  "meta": { "image": "page.png", "size": { "w": 3, "h": 3 } } }"#;

#[test]
fn a_turned_and_trimmed_frame_draws_anchors_and_flips_as_the_original() {
    let folder = Folder::new();
    folder.draw("plain.png", "..rgb ..ycm .....").draw("art/page.png", "kyr kcg kmb");
    folder.write("art/atlas.json", PACKED);
    for flip in ["", "x", "y", "d", "xd", "xyd"] {
        let shows = |sheet, frame| {
            let fields = format!(r#""frame": {frame}, "flip": "{flip}""#);
            folder.shows("a.json", sprite(sheet, [8, 8], &fields))
        };
        let packed = shows(r#""data": "art/atlas.json""#, r#""hero.png""#);
        assert_eq!(packed, shows(r#""image": "plain.png""#, "0"), "{flip}");
        assert!(packed.contains('m'));
    }
}

pub(crate) fn frames(names: &[&str]) -> String {
    let frame = |(x, name)| {
        format!(r#"{{ "filename": "{name}", "frame": {{ "x": {x}, "y": 0, "w": 1, "h": 1 }} }}"#)
    };
    format!(r#""frames": [{}]"#, names.iter().enumerate().map(frame).collect::<Vec<_>>().join(","))
}

fn playing(folder: &Folder, animation: &str, ticks: u32) -> String {
    let fields = format!(r#""animation": "{animation}", "anchor": [0, 0]"#);
    film(&folder.load("a.json", sprite(r#""data": "0.json""#, [1, 1], &fields)), ticks)
}

#[test]
fn tags_keep_their_direction_and_ping_pong_does_not_repeat_its_ends() {
    let folder = Folder::new();
    let tags = ["forward", "reverse", "pingpong", "pingpong_reverse"]
        .map(|way| format!(r#"{{ "name": "{way}", "from": 1, "to": 3, "direction": "{way}" }}"#));
    let once = r#"{ "name": "once", "from": 0, "to": 1, "repeat": "1" }"#;
    let meta =
        format!(r#""meta": {{ "image": "0.png", "frameTags": [{}, {once}] }}"#, tags.join(","));
    folder.draw("0.png", "krgb").write("0.json", format!("{{ {}, {meta} }}", frames(&[""; 4])));
    assert_eq!(playing(&folder, "s:forward", 7), "rgbrgbr");
    assert_eq!(playing(&folder, "s:reverse", 7), "bgrbgrb");
    assert_eq!(playing(&folder, "s:pingpong", 7), "rgbgrgb");
    assert_eq!(playing(&folder, "s:pingpong_reverse", 7), "bgrgbgr");
    assert_eq!(playing(&folder, "s:once", 4), "krrr");
}

#[test]
fn an_animation_may_span_pages_that_name_each_other() {
    let folder = Folder::new();
    folder.draw("0.png", "rg").draw("1.png", "b");
    let page = |names: &[&str], own: u32, extra: &str| {
        let meta = format!(r#""image": "{own}.png", "related_multi_packs": ["{}.json"]"#, 1 - own);
        format!(r#"{{ {}, {extra} "meta": {{ {meta} }} }}"#, frames(names))
    };
    folder.write("0.json", page(&["a", "b"], 0, r#""animations": { "go": ["c", "a", "b"] },"#));
    folder.write("1.json", page(&["c"], 1, ""));
    assert_eq!(playing(&folder, "s:go", 4), "brgb");

    let pages = [(0, frames(&["a", "b"])), (1, frames(&["c"]))]
        .map(|(page, frames)| format!(r#"{{ "image": "{page}.png", {frames} }}"#));
    folder.write("both.json", format!(r#"{{ "textures": [{}] }}"#, pages.join(",")));
    let scene = r#"{ "view": { "size": [3, 1], "projection": "orthogonal", "tile": 1 },
      "camera": { "position": [1, 0] }, "sheets": { "s": { "data": "both.json" } },
      "animations": { "own": { "sheet": "s", "frames": ["b", 0], "frame_ticks": 1 } },
      "layers": [{ "name": "t", "tiles": { "sheet": "s", "rows": [["c", "x", "y"]],
                   "legend": { "x": "a", "y": { "animation": "own" } } } }] }"#;
    assert_eq!(folder.shows("a.json", scene), "brg");
}

/// A frame of the sheet `s`, with its top left at that of a view of this size.
pub(crate) fn frame_scene(data: &str, frame: &str, [w, h]: [u32; 2]) -> String {
    let fields =
        format!(r#""frame": {frame}, "anchor": [0, 0], "offset": [-{}, -{}]"#, w / 2, h / 2);
    sprite(&format!(r#""data": "{data}""#), [w, h], &fields)
}

/// A scene of one pixel that plays an animation of the sheet `s`, a frame a tick.
pub(crate) fn animation_scene(data: &str, animation: &str) -> String {
    let fields = format!(r#""animation": "s:{animation}", "anchor": [0, 0]"#);
    sprite(&format!(r#""data": "{data}""#), [1, 1], &fields)
}

/// A scene's warnings, without the folder's path.
pub(crate) fn warnings(folder: &Folder, scene: &Scene) -> String {
    let lines: Vec<&str> = scene.warnings().iter().map(|warning| warning.message()).collect();
    lines.join("\n").replace(&folder.path("").to_string_lossy().replace('\\', "/"), "")
}

/// The letters of a scene's tick 0, and its warnings.
pub(crate) fn shown(folder: &Folder, scene: &str) -> (String, String) {
    let scene = folder.load("a.json", scene);
    (letters(&render(&scene, 0)), warnings(folder, &scene))
}

#[test]
fn a_frame_that_is_not_trimmed_ignores_a_leftover_offset_and_size() {
    let folder = Folder::new();
    folder.draw("page.png", "kyr kcg kmb");
    let cropped = PACKED.replace(r#""trimmed": true"#, r#""trimmed": false"#);
    for leftover in [r#""x": 2"#, r#""x": 40"#, r#""x": -3"#] {
        folder.write("0.json", cropped.replace(r#""x": 2"#, leftover));
        assert_eq!(folder.shows("a.json", frame_scene("0.json", "0", [4, 2])), "rgb. ycm.");
    }
}

#[test]
fn a_cell_of_aseprites_split_grid_is_not_moved_by_its_place_on_the_canvas() {
    let export = r#"{ "frames": [{ "frame": { "x": 1, "y": 0, "w": 1, "h": 1 }, "trimmed": true,
      "spriteSourceSize": { "x": 1, "y": 0, "w": 1, "h": 1 }, "sourceSize": { "w": 1, "h": 1 } }],
      "meta": { "app": "Aseprite", "image": "0.png" } }"#;
    let (folder, scene) = (Folder::new(), frame_scene("0.json", "0", [1, 1]));
    assert_eq!(folder.draw("0.png", "rg").write("0.json", export).shows("a.json", &scene), "g");
    folder.write("0.json", export.replace("Aseprite", "another"));
    assert!(folder.refusal("a.json", scene).ends_with("the trimmed frame lies outside this size"));
}

#[test]
fn an_image_may_be_padded_past_the_stated_size() {
    let folder = Folder::new();
    folder.draw("page.png", "kyrw kcgw kmbw wwww").write("0.json", PACKED);
    let (picture, warning) = shown(&folder, &frame_scene("0.json", "0", [6, 2]));
    assert_eq!(picture, "..rgb. ..ycm.");
    assert!(warning.starts_with("the atlas is for 3×3, but its image is 4×4"), "{warning}");
}

#[test]
fn a_stale_image_is_found_beside_the_atlas_by_its_own_name_or_else_the_atlass() {
    let folder = Folder::new();
    folder.draw("art/old.png", "r").draw("art/hero.png", "g");
    let paths = [
        (r#""image": "/home/artist/old.png""#, "r", r#""/home/artist/old.png", so "art/old.png""#),
        (r#""image": "C:\\Users\\artist\\old.png""#, "r", r#"so "art/old.png" is used"#),
        (r#""image": "sheet.png""#, "g", r#"there is no "art/sheet.png", so "art/hero.png""#),
        ("", "g", r#"it names no image, so "art/hero.png" is used"#),
    ];
    for (image, expected, words) in paths {
        folder
            .write("art/hero.json", format!(r#"{{ {}, "meta": {{ {image} }} }}"#, frames(&["a"])));
        let (picture, warning) = shown(&folder, &frame_scene("art/hero.json", "0", [1, 1]));
        assert_eq!(picture, expected);
        assert!(warning.contains(words), "{warning}");
    }
}

#[test]
fn a_missing_page_is_an_error_only_where_the_scene_needs_it() {
    let folder = Folder::new();
    // The atlas's own name must not stand in for one of several pages.
    folder.draw("1.png", "b").draw("both.png", "ww");
    let pages = [(0, frames(&["a", "b"])), (1, frames(&["c"]))]
        .map(|(page, frames)| format!(r#"{{ "image": "{page}.png", {frames} }}"#));
    let animations = r#""animations": { "go": ["c", "a"], "stay": ["c"], "old": ["d"] }"#;
    folder.write("both.json", format!(r#"{{ "textures": [{}], {animations} }}"#, pages.join(",")));

    let (picture, warning) = shown(&folder, &frame_scene("both.json", "2", [1, 1]));
    assert_eq!(picture, "b");
    assert!(warning.starts_with(r#"cannot load "0.png": no such file"#), "{warning}");
    assert!(warning.contains(r#"animation "old" has a frame "d", which"#), "{warning}");
    assert_eq!(folder.shows("a.json", animation_scene("both.json", "stay")), "b");
    let [by_number, by_name] = ["1", r#""a""#].map(|it| frame_scene("both.json", it, [1, 1]));
    for scene in [by_number, by_name, animation_scene("both.json", "go")] {
        let refusal = folder.refusal("a.json", scene);
        assert!(refusal.contains(r#"textures[0].image: cannot load "0.png""#), "{refusal}");
    }
    folder.write("0.png", "damaged");
    let refusal = folder.refusal("a.json", frame_scene("both.json", "2", [1, 1]));
    assert!(refusal.contains(r#"cannot load "0.png""#), "{refusal}");
}

#[test]
fn past_a_missing_list_of_a_multipack_frames_have_names_but_no_numbers() {
    let folder = Folder::new();
    folder.draw("0.png", "r").draw("2.png", "b");
    let related = r#""related_multi_packs": ["1.json", "2.json"]"#;
    for (page, name) in [(0, "a"), (2, "c")] {
        let meta = format!(r#""meta": {{ "image": "{page}.png", {related} }}"#);
        folder.write(&format!("{page}.json"), format!("{{ {}, {meta} }}", frames(&[name])));
    }
    assert_eq!(folder.shows("a.json", frame_scene("0.json", "0", [1, 1])), "r");
    assert_eq!(folder.shows("a.json", frame_scene("0.json", r#""c""#, [1, 1])), "b");
    for frame in ["1", r#""b""#] {
        let refusal = folder.refusal("a.json", frame_scene("0.json", frame, [1, 1]));
        assert!(refusal.contains(r#"cannot load "1.json""#), "{refusal}");
    }
}

#[test]
fn cocos_and_spine_files_are_called_by_their_names() {
    let folder = Folder::new();
    let files: [(&str, &[u8], &str); 6] = [
        ("a.plist", br#"<?xml version="1.0"?><plist version="1.0"><dict/></plist>"#, "Cocos plist"),
        ("b.plist", b"bplist00\xd1\x01\x02", "Cocos plist"),
        ("c.json", br#"{ "skeleton": { "spine": "4.1" }, "bones": [] }"#, "Spine skeleton"),
        ("d.skel", b"\x16\xc4\xe5\xa5\x21\xa3\xb7\x98\x044.2", "Spine skeleton"),
        ("e.skel.bytes", b"\x16\xc4\xe5\xa5\x21\xa3\xb7\x98\x044.2", "Spine skeleton"),
        ("f.xml", br#"<TextureAtlas><sprite n="a"/></TextureAtlas>"#, "generic XML"),
    ];
    for (name, content, words) in files {
        let refusal = folder.write(name, content).refusal("a.json", frame_scene(name, "0", [1, 1]));
        assert!(refusal.starts_with(name) && refusal.contains(words), "{refusal}");
    }
    for (name, words) in [("a.plist", "Cocos"), ("d.skel", "Spine"), ("f.xml", r#""data""#)] {
        let scene = sprite(&format!(r#""image": "{name}""#), [1, 1], r#""frame": 0"#);
        assert!(folder.refusal("a.json", scene).contains(words), "{name}");
    }
}
