//! The text atlases of libGDX and Spine.

use crate::atlases::{animation_scene, film, frame_scene, shown};
use crate::folder::{Folder, render};
use crate::support::picture;

/// The frame `..... .rgb. .ycm. ..... .....`, turned counter-clockwise and trimmed.
pub(crate) const OLD: &str = "
page.png
size: 3,3
format: RGBA8888
filter: Nearest,Nearest
repeat: none
hero
  rotate: true
  xy: 1, 0
  size: 3, 2
  split: 1, 1, 0, 0
  pad: 1, 1, 1, 1
  orig: 5, 5
  offset: 1, 2
  index: -1
";

/// The same in the new layout.
pub(crate) const NEW: &str =
    "page.png\nsize:3,3\nrepeat:none\nhero\nbounds:1,0,3,2\noffsets:1,2,5,5\nrotate:true\n";

const PAGE: &str = "kbm kgc kry";

fn hero(folder: &Folder, atlas: &str) -> (String, String) {
    shown(folder.write("a.atlas", atlas), &frame_scene("a.atlas", r#""hero""#, [4, 4]))
}

#[test]
fn every_layout_gives_the_same_frame_with_its_offset_from_the_bottom() {
    let folder = Folder::new();
    folder.draw("page.png", PAGE);
    let spine = "page.png\n\tsize: 3, 3\n\tfilter: Linear, Linear\n\tscale: 0.5\nhero\n\
                 \tbounds: 1, 0, 3, 2\n\toffsets: 1, 2, 5, 5\n\trotate: 90\n\torigin: 4, 4";
    let layouts = [
        OLD.into(),
        NEW.into(),
        spine.into(),
        OLD.replace("size: 3,3\n", ""),
        OLD.replace("size: 3,3", "size: 0,0"),
        OLD.replace('\n', " \r\n"),
        OLD.replace('\n', "\r"),
        format!("\u{feff}{NEW}\n\n"),
        format!("version: 2\n{NEW}"),
        format!("{OLD}ui:hero\n  xy: 0, 0\n  size: 1, 1\n"),
    ];
    for atlas in layouts {
        assert_eq!(hero(&folder, &atlas), (".... .rgb .ycm ....".into(), "".into()), "{atlas}");
    }
}

#[test]
fn rotation_is_counter_clockwise() {
    let folder = Folder::new();
    let pages = [("false", "rgb ycm"), ("90", "bm gc ry"), ("180", "mcy bgr"), ("270", "yr cg mb")];
    for (degrees, page) in pages {
        let atlas = format!("p.png\nhero\nbounds:0,0,3,2\noffsets:1,0,4,3\nrotate:{degrees}");
        assert_eq!(hero(folder.draw("p.png", page), &atlas).0, ".... .rgb .ycm ....", "{degrees}");
    }
}

#[test]
fn indexes_make_an_animation_across_pages_and_name_its_frames() {
    let folder = Folder::new();
    let atlas = "1.png\nwalk\nindex:10\nbounds:0,0,1,1\nstand\nbounds:1,0,1,1\n\n\
                 2.png\nwalk\nindex:2\nbounds:0,0,1,1\nwalk\nindex:9\nbounds:1,0,1,1\n";
    folder.draw("1.png", "rw").draw("2.png", "gb").write("game.atlas.txt", atlas);
    assert_eq!(film(&folder.load("a.json", animation_scene("game.atlas.txt", "walk")), 4), "gbrg");
    let frames = ["0", "1", "3", r#""stand""#, r#""walk""#, r#""walk_10""#];
    let shows = |frame| folder.shows("a.json", frame_scene("game.atlas.txt", frame, [1, 1]));
    assert_eq!(frames.map(shows).concat(), "rwbwgr");

    std::fs::remove_file(folder.path("1.png")).unwrap();
    assert_eq!(shows(r#""walk_9""#), "b");
    let refusal = folder.refusal("a.json", animation_scene("game.atlas.txt", "walk"));
    assert!(refusal.contains(r#"game.atlas.txt:1:1: cannot load "1.png""#), "{refusal}");
}

#[test]
fn a_premultiplied_page_is_not_multiplied_again() {
    let folder = Folder::new();
    folder.image("p.png", &picture([1, 1], |_, _| [255, 51, 0, 51]));
    let on_black = |pma| {
        folder.write("a.atlas", format!("p.png\npma:{pma}\nhero\nbounds:0,0,1,1"));
        let scene = frame_scene("a.atlas", "0", [1, 1]).replace("#00000000", "#000000");
        render(&folder.load("a.json", scene), 0).pixel(0, 0).unwrap()
    };
    assert_eq!([true, false].map(on_black), [[51, 51, 0, 255], [51, 10, 0, 255]]);
}

#[test]
fn mistakes_are_refused_with_their_places() {
    let folder = Folder::new();
    folder.draw("page.png", PAGE);
    let atlases = [
        String::new(),
        "Some notes.\nNot an atlas.".into(),
        "hero\nbounds:0,0,1,1".into(),
        NEW.replace("1,0,3,2", "1,0,3"),
        NEW.replace("1,0,3,2", "1,x,3,2"),
        NEW.replace("1,0,3,2", "2,0,3,2"),
        NEW.replace("1,2,5,5", "1,2,5,-5"),
        NEW.replace("1,2,5,5", "1,2,5,20000"),
        NEW.replace("true", "45"),
        OLD.replace("  size: 3, 2\n", ""),
        format!("{NEW}bounds:0,0,1,1"),
        format!("{NEW}other\nindex:1"),
        format!("{NEW}<<<<<<< HEAD"),
        format!("{NEW}{}", "\np.png\n".repeat(4_096)),
    ];
    let refusal = |atlas: String| {
        folder.write("a.atlas", atlas).refusal("a.json", frame_scene("a.atlas", "0", [1, 1]))
    };
    insta::assert_snapshot!(atlases.map(refusal).join("\n"));
}
