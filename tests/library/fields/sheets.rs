//! Sheets of `images`, and of one `color`.

use serde_json::json;

use super::assert_draws;
use crate::support::picture;

#[test]
fn each_of_a_sheets_images_is_one_frame() {
    let files = ["art/glow.png", "art\\hills.png", "art/actors.png", "art/glow.png"];
    let short = json!({
        "sheets": { "loose": { "images": files, "atlas": "s" } },
        "animations": { "all": { "sheet": "loose", "frame_ticks": 3 } },
        "layers": [
            { "name": "t", "tiles": { "sheet": "loose", "rows": [[0, 2], [1, 3]], "origin": [-2, -2] } },
            { "name": "l", "sprites": [{ "animation": "all", "position": [0, 2], "flip": "x" }] },
        ],
    });
    assert_draws(&short, |tick| {
        let (sheet, look) =
            (|file: usize| json!({ "image": files[file] }), |sheet| json!({ "sheet": sheet }));
        let shown = ["a", "b", "c", "a"][tick as usize / 3 % 4];
        json!({
            "sheets": { "a": sheet(0), "b": sheet(1), "c": sheet(2) },
            "layers": [
                { "name": "t", "tiles": { "legend": { "a": look("a"), "b": look("b"), "c": look("c") }, "rows": ["ac", "ba"], "origin": [-2, -2] } },
                { "name": "l", "sprites": [{ "sheet": shown, "position": [0, 2], "flip": "x" }] },
            ],
        })
    });
}

#[test]
fn a_color_is_an_image_that_is_filled_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bar.png");
    picture([7, 3], |_, _| [0xE0, 0x41, 0x10, 0x90]).save_png(&file).unwrap();
    let layers = json!([
        { "name": "t", "tiles": { "sheet": "bar", "rows": [[0, null, 0]], "origin": [-1, 0] } },
        { "name": "l", "sprites": [{ "sheet": "bar", "tint": "#8ff", "scale": 4, "path": [{ "tick": 0, "rotation": 0 }, { "tick": 40, "rotation": 170 }] }] },
    ]);
    let short =
        json!({ "sheets": { "bar": { "color": "#e0411090", "size": [7, 3] } }, "layers": layers });
    assert_draws(&short, |_| json!({ "sheets": { "bar": { "image": file } }, "layers": layers }));
}
