//! Sheets from JSON exports.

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

fn frames(names: &[&str]) -> String {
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
