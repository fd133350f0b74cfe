//! The verdict by pixels, against drawing every tick, on seeded edits to generated maps.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use laige_scene::golden::{Check, Checker, Comparison, Keep, Mode, Outcome, Suite};
use laige_scene::{Image, LoadOptions, Renderer, Scene};

use crate::maps::Map;

/// A tick lasts 50 ms, and every loop 2 to 6 ticks: so any two maps repeat after 60.
const TICK_RATE: f64 = 20.0;
const TICKS: u32 = 60;
const TILES: u32 = 12;

/// A tile that is opaque, blank, full of holes or translucent.
fn texels(random: &mut Rng, side: u32) -> Vec<[u8; 4]> {
    let alphas: &[u8] = [&[255][..], &[255], &[255], &[0], &[0, 255], &[128]][random.usize(..6)];
    let texel = |_| match alphas[random.usize(..alphas.len())] {
        0 => [0; 4],
        alpha => [random.u8(..100), random.u8(..100), random.u8(..100), alpha],
    };
    (0..side * side).map(texel).collect()
}

fn frames(random: &mut Rng) -> Vec<(u32, u32)> {
    (0..random.u32(2..=3)).map(|_| (random.u32(..TILES), 50 * random.u32(1..=2))).collect()
}

fn generated(random: &mut Rng) -> Map {
    // The wide ones take two parts, and tiles of 6 pixels straddle the blocks.
    let (size, side) = [([4, 3], 6), ([3, 2], 16), ([45, 1], 6), ([2, 2], 8)][random.usize(..4)];
    let mut map = Map::new(size, side);
    map.tiles = (0..TILES).map(|_| texels(random, side)).collect();
    map.animations = (0..random.u32(..4)).map(|_| (random.u32(..TILES), frames(random))).collect();
    for name in ["Ground", "Middle", "Top"] {
        let mut layer = map.layer(name, None);
        layer.cells.fill_with(|| (random.u8(..4) > 0).then(|| (random.u32(..TILES), 0)));
        layer.parallax = [1.0, 1.0, 0.5][random.usize(..3)];
        map.layers.push(layer);
    }
    map
}

/// Makes one edit, and names its kind.
fn edit(map: &mut Map, random: &mut Rng) -> &'static str {
    let (layer, cell) = (random.usize(..3), random.usize(..map.layers[0].cells.len()));
    let (tile, texel) = (random.usize(..TILES as usize), random.usize(..map.tiles[0].len()));
    let animation = map.animations.values_mut().nth(random.usize(..2));
    match (random.u8(..17), animation) {
        (0, Some(frames)) => {
            frames[0].1 = 150 - frames[0].1;
            "retimed"
        }
        (1, Some(frames)) => {
            frames[1].0 = tile as u32;
            "another frame"
        }
        (2, Some(frames)) => {
            map.tiles[frames[1].0 as usize][texel] = [200, 0, 0, 255];
            "late frame repainted"
        }
        (3, _) => {
            map.tiles[tile][texel] = [0, 200, 0, 255];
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
            "renamed"
        }
        (7, _) => {
            map.layers.insert(layer, map.layer("Empty", None));
            "empty layer"
        }
        (8, _) => {
            map.tiles.extend([0; 4].map(|_| texels(random, map.side)));
            "tileset grown"
        }
        (9, _) => {
            map.renumber(|tile| (tile * 5 + 3) % TILES);
            "tileset repacked"
        }
        (10, _) => {
            map.layers[layer].is_visible = false;
            "hidden"
        }
        (11, _) => {
            map.layers[layer].parallax = 0.25;
            "parallax"
        }
        (12, _) => {
            map.background = Some("#123456");
            "background"
        }
        (13, _) => {
            map.layers.swap(0, 1);
            "layers swapped"
        }
        _ => {
            map.layers[layer.min(1)].cells[cell] = Some((tile as u32, 0));
            "painted"
        }
    }
}

fn options() -> LoadOptions {
    LoadOptions::default().tick_rate(TICK_RATE)
}

fn every_tick(map: &Map, folder: &Path) -> Vec<Image> {
    map.save(&folder.join("map.tmx"));
    let (scene, mut renderer) =
        (Scene::load_with(folder.join("map.tmx"), &options()).unwrap(), Renderer::cpu());
    (0..TICKS).map(|tick| renderer.render(&scene.simulate(tick).unwrap()).unwrap()).collect()
}

/// Whether some pixel of some tick would differ if an animation had other colours.
fn can_be_seen(map: &Map, tile: u32, folder: &Path) -> bool {
    let mut marked = map.clone();
    for (frame, _) in marked.animations.get_mut(&tile).unwrap() {
        marked.tiles.push(
            map.tiles[*frame as usize].iter().map(|&[.., alpha]| [255, 255, 255, alpha]).collect(),
        );
        *frame = marked.tiles.len() as u32 - 1;
    }
    every_tick(&marked, folder) != every_tick(map, folder)
}

/// What a game would show of a map, beyond its pictures.
fn differs_in_a_game(old: &Map, new: &Map, kind: &str, folder: &Path) -> bool {
    let played = |map: &Map, tile: &u32| {
        Vec::from_iter(
            map.animations[tile].iter().map(|&(frame, ms)| (map.tiles[frame as usize].clone(), ms)),
        )
    };
    let draws =
        |layer: &&crate::maps::Layer| layer.is_visible && layer.cells.iter().any(Option::is_some);
    match kind {
        "background" => true,
        "parallax" => new.layers.iter().filter(draws).any(|layer| layer.parallax == 0.25),
        "retimed" | "another frame" | "late frame repainted" | "repainted" => old
            .animations
            .keys()
            .any(|tile| played(old, tile) != played(new, tile) && can_be_seen(old, *tile, folder)),
        _ => false,
    }
}

fn checked(folder: &Path, mode: Mode) -> Outcome {
    let suite = Suite::new(folder.join("new"), folder.join("goldens")).load_options(options());
    let cases = suite.check(Check::Pixels).keep([Keep::Timeline]).cases().unwrap();
    Checker::new(mode, Renderer::cpu()).check(&cases[0])
}

#[test]
fn the_verdict_by_pixels_is_that_of_drawing_every_tick() {
    let mut verdicts = BTreeMap::<_, [u32; 2]>::new();
    for seed in 0..60 {
        let (random, folder) = (&mut Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let [old_folder, new_folder, scratch] =
            ["old", "new", "scratch"].map(|name| folder.path().join(name));
        let old = generated(random);
        let before = every_tick(&old, &old_folder);
        old.save(&new_folder.join("map.tmx"));
        assert!(checked(folder.path(), Mode::Accept).passed());
        for _ in 0..8 {
            let mut new = old.clone();
            let kind = edit(&mut new, random);
            let after = every_tick(&new, &new_folder);
            let first = before.iter().zip(&after).position(|(before, after)| before != after);
            let fails = first.is_some() || differs_in_a_game(&old, &new, kind, &scratch);
            verdicts.entry(kind).or_default()[usize::from(fails)] += 1;

            let stored = checked(folder.path(), Mode::Verify);
            let comparison = Comparison::default().load_options(options());
            let live = comparison
                .compare(old_folder.join("map.tmx"), new_folder.join("map.tmx"))
                .unwrap()
                .remove(0);
            for outcome in [&stored, &live] {
                assert!(outcome.errors.is_empty(), "seed {seed}, {kind}: {outcome}");
                assert_eq!(
                    (outcome.differs(), !outcome.causes.is_empty()),
                    (fails, fails),
                    "seed {seed}, {kind}: {outcome}"
                );
            }
            let found = live.first_difference.as_ref().map(|ticks| *ticks.start() as usize);
            assert_eq!(found, first, "seed {seed}, {kind}: {live}");
            if first.is_some() {
                assert_eq!(
                    live.causes[0].changed_pixels(),
                    Some(true),
                    "seed {seed}, {kind}: {live}"
                );
            }
        }
    }
    // The edits that may or may not show did both.
    for kind in ["painted", "erased", "repainted", "retimed", "late frame repainted"] {
        assert!(!verdicts[kind].contains(&0), "{verdicts:?}");
    }
    for kind in ["renamed", "empty layer", "tileset grown", "tileset repacked"] {
        assert_eq!(verdicts[kind][1], 0, "{verdicts:?}");
    }
}

/// The tile shows only while both of the animations over it are at their blank frames.
#[test]
fn a_tile_that_shows_only_after_minutes_is_guarded() {
    let folder = tempfile::tempdir().unwrap();
    let mut map = Map::new([1, 1], 8)
        .with_layer("Ground", Some(0))
        .with_layer("Rain", Some(1))
        .with_layer("Fog", Some(2));
    map.tiles[7].fill([0; 4]);
    map.animations = [(1, vec![(1, 5_000), (7, 50)]), (2, vec![(2, 5_100), (7, 50)])].into();
    map.save(&folder.path().join("new/map.tmx"));
    map.save(&folder.path().join("old/map.tmx"));
    assert!(checked(folder.path(), Mode::Accept).passed());

    map.paint(0, [0, 0, 1, 1], Some(3));
    map.save(&folder.path().join("new/map.tmx"));
    assert!(checked(folder.path(), Mode::Verify).differs());
    let [old, new] = ["old/map.tmx", "new/map.tmx"].map(|name| folder.path().join(name));
    let live = Comparison::default().load_options(options()).compare(old, new).unwrap().remove(0);
    let tick = 101 * 103 - 1;
    assert_eq!(
        (live.first_difference, &*live.causes[0].subject),
        (Some(tick..=tick), "Ground/0,0")
    );
}
