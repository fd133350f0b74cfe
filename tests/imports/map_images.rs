//! Tiled maps that are used as images.

use crate::folder::{letters, render};
use crate::tiled::{layer, map, strip, tileset, with_tiles};

/// A map of one tile of one pixel, whose tileset's image is `file`.
fn over(file: &str) -> String {
    strip(1, &layer("a", 1, "", &[1])).replace("tiles.png", file)
}

#[test]
fn a_map_may_be_the_image_of_a_tileset_a_tile_or_a_layer() {
    let folder = with_tiles("rgb");
    folder.write("blocks.tmx", strip(4, &layer("a", 4, "", &[1, 2, 3, 0])));
    let shows = |size: [u32; 2], body: String| {
        folder.shows("a.tmx", map([size[0], 1], [size[1], 1], "", &body))
    };
    let blocks = tileset([2, 1], "", "").replace("tiles.png", "blocks.tmx");
    assert_eq!(shows([2, 2], blocks + &layer("a", 2, "", &[2, 1])), "b.rg");
    let one = r#"<tileset firstgid="1"><tile id="0"><image source="blocks.tmx"/></tile></tileset>"#;
    assert_eq!(shows([1, 4], one.to_owned() + &layer("a", 1, "", &[1])), "rgb.");
    let keyed = r#"<imagelayer><image source="blocks.tmx" trans="00ff00"/></imagelayer>"#;
    assert_eq!(shows([1, 4], keyed.into()), "r.b.");
}

#[test]
fn its_picture_has_its_background_and_no_animation() {
    let folder = with_tiles("rg");
    let animated =
        r#"<tile id="0"><animation><frame tileid="1" duration="50"/></animation></tile>"#;
    let body = tileset([1, 1], "", animated) + &layer("a", 2, "", &[1, 0]);
    folder.write("inner.tmx", map([2, 1], [1, 1], r##"backgroundcolor="#0000ff""##, &body));
    let scene = folder
        .load("a.tmx", strip(2, &layer("a", 2, "", &[1, 2])).replace("tiles.png", "inner.tmx"));
    assert_eq!((letters(&render(&scene, 0)).as_str(), scene.ticks()), ("rb", 0));
}

#[test]
fn a_cycle_and_a_long_chain_are_refused() {
    let folder = with_tiles("r");
    assert!(folder.refusal("a.tmx", over("a.tmx")).ends_with("which is a cycle"));
    folder.write("b.tmx", over("./a.tmx"));
    assert!(folder.refusal("a.tmx", over("b.tmx")).ends_with("which is a cycle"));

    folder.write("0.tmx", over("tiles.png"));
    for level in 1..=8 {
        folder.write(&format!("{level}.tmx"), over(&format!("{}.tmx", level - 1)));
    }
    assert_eq!(folder.shows("a.tmx", over("7.tmx")), "r");
    assert!(folder.refusal("a.tmx", over("8.tmx")).ends_with("past the limit of 8 levels"));
}

#[test]
fn a_map_that_many_others_use_is_drawn_once() {
    // Without that, these 7 levels of 16 would take 16⁷ loads.
    let folder = with_tiles("r");
    for level in 0..7 {
        let below = if level == 0 { "tiles.png".into() } else { format!("{}.tmx", level - 1) };
        let tile = |id| format!(r#"<tile id="{id}"><image source="{below}"/></tile>"#);
        let tiles: String = (0..16).map(tile).collect();
        let body =
            format!(r#"<tileset firstgid="1">{tiles}</tileset>{}"#, layer("a", 1, "", &[16]));
        folder.write(&format!("{level}.tmx"), map([1, 1], [1, 1], "", &body));
    }
    assert_eq!(folder.shows("a.tmx", over("6.tmx")), "r");
}
