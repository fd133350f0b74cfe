//! A small accepted project for the tests of goldens.

use laige_scene::Image;

use crate::support::*;

pub(crate) const PATH: &str = "scenes/cave.json";
pub(crate) const SCENE: &str = r##"{
  "ticks": 30,
  "view": { "size": [160, 96], "tile": [32, 16], "background": "#123" },
  "camera": { "position": [3, 3] },
  "sheets": {
    "hills": { "image": "art/hills.png", "frame": [70, 37] },
    "terrain": { "image": "art/terrain.png", "frame": 16, "spacing": 2, "border": 1 },
    "actors": { "image": "art/actors.png", "frame": [12, 20] }
  },
  "animations": { "walk": { "sheet": "actors", "frames": [0, 1], "frame_ticks": 4 } },
  "layers": [
    { "name": "sky", "parallax": { "factor": 0.5 }, "image": { "sheet": "hills", "repeat": "both" } },
    { "name": "ground", "parallax": { "offset": [0, 0] },
      "tiles": { "sheet": "terrain", "placement": "flat", "rows": [[0, 1], [1, 0]], "origin": [-9, -9], "size": [24, 24], "edits": [] } },
    { "name": "props", "depth": 5, "sprites": [
      { "name": "barrel", "sheet": "actors", "frame": 4, "position": [4, 2.0625] },
      { "name": "lamp", "sheet": "actors", "frame": 5, "position": [1, 4] },
      { "name": "sign", "sheet": "actors", "frame": 6, "position": [1, 4] }] },
    { "name": "actors", "depth": 5, "sprites": [
      { "name": "hero", "animation": "walk", "path": [{ "tick": 16, "position": [3, 2] }, { "tick": 30, "position": [4, 2] }] },
      { "name": "bats", "sheet": "actors", "frame": 2, "scatter": { "count": 30, "seed": 1, "area": [-4, 5, 9, 12] } }] }
  ]
}"##;

pub(crate) fn accepted() -> Project {
    let project = Project::with_art();
    project.write(PATH, SCENE).run("accept").exits(0);
    project
}

/// Changes one pixel of an image in the project.
pub(crate) fn repaint(
    project: &Project,
    name: &str,
    place: [u32; 2],
    change: impl Fn([u8; 4]) -> [u8; 4],
) {
    let old = Image::open(project.path(name)).unwrap();
    let color = |x, y| {
        old.pixel(x, y).map(|pixel| if [x, y] == place { change(pixel) } else { pixel }).unwrap()
    };
    picture(old.size(), color).save_png(project.path(name)).unwrap();
}
