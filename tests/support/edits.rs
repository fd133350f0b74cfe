//! Seeded maps, seeded edits to them, and what a player sees of a map. The tests of verdicts hold
//! each verdict against those pictures.

#![allow(dead_code, reason = "each test program uses a part of it")]

use std::path::Path;

use fastrand::Rng;
use laige_scene::{Image, LoadOptions, Renderer, Scene};
use serde_json::json;

use super::maps::Map;

/// A tick lasts 50 ms, and a quick loop 2 to 6 ticks: so any two quick loops repeat after 60.
pub(crate) const TICK_RATE: f64 = 20.0;
pub(crate) const QUICK_TICKS: u32 = 60;
/// A slow frame lasts one of these many ticks, which is an hour or more.
const SLOW_TICKS: [u32; 2] = [72_000, 84_000];

/// The tiles that maps are painted with. Two more follow: one that is opaque, and one unused.
const TILES: u32 = 12;
const OPAQUE: u32 = TILES;
const UNUSED: u32 = TILES + 1;

/// What the verdict on an edit must be, besides "different" whenever drawing shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// The same, even by quads.
    Unseen,
    /// The same by pixels.
    Same,
    /// Different, though no picture may show it.
    Different,
    /// Only drawing can tell.
    Unknown,
}

/// A tile that is opaque, blank, full of holes or translucent.
fn texels(random: &mut Rng, side: u32) -> Vec<[u8; 4]> {
    let alphas: &[u8] = [&[255][..], &[255], &[255], &[0], &[0, 255], &[128]][random.usize(..6)];
    let texel = |_| match alphas[random.usize(..alphas.len())] {
        0 => [0; 4],
        alpha => [random.u8(..100), random.u8(..100), random.u8(..100), alpha],
    };
    (0..side * side).map(texel).collect()
}

fn quick_frames(random: &mut Rng) -> Vec<(u32, u32)> {
    (0..random.u32(2..=3)).map(|_| (random.u32(..TILES), 50 * random.u32(1..=2))).collect()
}

/// An animation that starts as the tile that it is.
fn slow_frames(tile: u32, random: &mut Rng) -> Vec<(u32, u32)> {
    let duration = 50 * SLOW_TICKS[random.usize(..2)];
    vec![(tile, duration), (random.u32(..TILES), duration)]
}

fn sign(layer: &str, words: &str) -> String {
    format!(
        r#"<objectgroup name="{layer}"><object id="1" width="9" height="5"><text>{words}</text></object></objectgroup>"#
    )
}

/// A map of the layers `Ground`, `Middle` and `Top`, a hidden one, and a sign. `Top` has an opaque
/// tile in its first cell.
pub(crate) fn generated(random: &mut Rng) -> Map {
    // The wide ones take two parts, and tiles of 6 pixels straddle the blocks.
    let (size, side) = [([4, 3], 6), ([3, 2], 16), ([45, 1], 6), ([2, 2], 8)][random.usize(..4)];
    let mut map = Map::new(size, side);
    map.tiles = (0..=UNUSED).map(|_| texels(random, side)).collect();
    map.tiles[OPAQUE as usize].fill([9, 9, 9, 255]);
    for _ in 0..random.u32(..4) {
        let (tile, is_slow) = (random.u32(..TILES), random.u8(..4) == 0);
        let frames = if is_slow { slow_frames(tile, random) } else { quick_frames(random) };
        map.animations.insert(tile, frames);
    }
    let has_parallax = random.bool();
    for name in ["Ground", "Middle", "Top", "Hidden"] {
        let mut layer = map.layer(name, None);
        layer.cells.fill_with(|| (random.u8(..4) > 0).then(|| (random.u32(..TILES), 0)));
        layer.cells[0] = Some((if name == "Top" { OPAQUE } else { random.u32(..TILES) }, 0));
        layer.parallax = if has_parallax { [1.0, 0.5][random.usize(..2)] } else { 1.0 };
        layer.is_visible = name != "Hidden";
        map.layers.push(layer);
    }
    map.more = sign("Signs", "Shop");
    map
}

/// Makes one edit to a [`generated`] map, and names its kind. The claim holds if `Ground`, `Top`
/// and the sign are drawn; `Middle*` may be hidden.
pub(crate) fn edit(map: &mut Map, random: &mut Rng) -> (&'static str, Claim) {
    let (layer, cell) = (random.usize(..3), random.usize(..map.layers[0].cells.len()));
    let (tile, texel) = (random.u32(..TILES), random.usize(..map.tiles[0].len()));
    let move_together = map.layers[0].parallax == map.layers[2].parallax;
    let is_still = |tile: u32| !map.animations.contains_key(&tile);
    let can_cover =
        move_together && is_still(tile) && map.layers[0].cells[0].is_some_and(|it| is_still(it.0));
    let animation = map.animations.values_mut().nth(random.usize(..2));
    let kind = match (random.u8(..25), animation) {
        (0, Some(frames)) => {
            frames[0].1 += 50;
            "retimed"
        }
        (1, Some(frames)) => {
            frames[1].0 = tile;
            "another frame"
        }
        (2, Some(frames)) => {
            map.tiles[frames[1].0 as usize][texel] = [200, 0, 0, 255];
            "late frame repainted"
        }
        (3, _) => {
            map.tiles[tile as usize][texel] = [0, 200, 0, 255];
            "repainted"
        }
        (4, _) => {
            map.layers[layer].cells[cell] = None;
            "erased"
        }
        (5, _) => {
            map.layers[layer].cells[cell].iter_mut().for_each(|(_, flips)| *flips = 4);
            "flipped"
        }
        (6, _) => {
            map.layers[layer].name += "2";
            return ("renamed", Claim::Same);
        }
        (7, _) => {
            map.layers.insert(layer, map.layer("Empty", None));
            return ("empty layer", Claim::Same);
        }
        (8, _) => {
            map.tiles.extend([0; 4].map(|_| texels(random, map.side)));
            return ("tileset grown", Claim::Same);
        }
        (9, _) => {
            map.renumber(|tile| (tile * 5 + 3) % (UNUSED + 1));
            return ("tileset repacked", Claim::Same);
        }
        (10, _) => {
            map.layers[layer].is_visible = false;
            "hidden"
        }
        (11, _) => {
            map.layers[layer / 2 * 2].parallax = 0.25;
            return ("parallax", Claim::Different);
        }
        (12, _) => {
            map.background = Some("#123456");
            return ("background", Claim::Different);
        }
        (13, _) => {
            map.layers.swap(0, 1);
            "layers swapped"
        }
        (14 | 15, _) => {
            map.animations.insert(tile, slow_frames(tile, random));
            "slow animation"
        }
        (16, _) => {
            let mut clouds = map.layer("Clouds", None);
            (clouds.cells[0], clouds.parallax) = (map.layers[2].cells[0].take(), 0.75);
            map.layers.insert(3, clouds);
            return ("tile moved to a parallax layer", Claim::Different);
        }
        (17, _) if can_cover => {
            map.layers[0].cells[0] = Some((tile, 0));
            return ("painted under a roof", Claim::Same);
        }
        (17, _) => {
            map.layers[0].cells[0] = Some((tile, 0));
            "painted behind a roof"
        }
        (18, _) => {
            map.layers[3].cells[cell] = Some((OPAQUE, 0));
            return ("hidden layer painted", Claim::Unseen);
        }
        (19, _) => {
            map.tiles[UNUSED as usize][texel] = [0, 0, 200, 255];
            return ("unused tile repainted", Claim::Unseen);
        }
        (20, _) => {
            map.more = sign("Signs", "Closed");
            return ("sign reworded", Claim::Different);
        }
        (21, _) => {
            map.more = sign("Notices", "Shop");
            return ("sign's layer renamed", Claim::Same);
        }
        _ => {
            map.layers[layer.min(1)].cells[cell] = Some((tile, 0));
            "painted"
        }
    };
    (kind, Claim::Unknown)
}

/// What a player can see of a map.
#[derive(PartialEq)]
pub(crate) struct Sights {
    /// The whole map at each quick tick, and then at ticks after a slow frame has ended.
    pub(crate) still_camera: Vec<Image>,
    /// The same ticks in a game, whose camera crosses the map.
    pub(crate) moving_camera: Vec<Image>,
}

impl Sights {
    /// Draws the map that is saved at `path`. The options must have [`TICK_RATE`].
    pub(crate) fn of(map: &Map, path: &Path, options: &LoadOptions) -> Self {
        let [width, height] = map.size;
        let game = json!({
            "map": { "file": std::path::absolute(path).unwrap() },
            "view": { "size": [width * map.side * 2, height * map.side * 2] },
            "camera": { "path": [
                { "tick": 0, "position": [0, 0] },
                { "tick": QUICK_TICKS, "position": [width, height] },
            ] },
        });
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("game.json"), game.to_string()).unwrap();
        let [still_camera, moving_camera] = [path, &folder.path().join("game.json")].map(|path| {
            let (scene, mut renderer) = (Scene::load_with(path, options).unwrap(), Renderer::cpu());
            let late = [SLOW_TICKS[0], SLOW_TICKS[1], 2 * SLOW_TICKS[0]];
            let ticks = (0..QUICK_TICKS).chain(late.into_iter().flat_map(|tick| tick..tick + 3));
            ticks.map(|tick| renderer.render(&scene.simulate(tick).unwrap()).unwrap()).collect()
        });
        Self { still_camera, moving_camera }
    }
}
