//! A made-up game: 200 Tiled maps that share large tilesets, a third of them animated.

use std::fmt::Write;

use anyhow::{Context, Result};
use fastrand::Rng;
use laige_scene::Image;

use crate::desk::Desk;

const MAPS: u32 = 200;
const TILESETS: u32 = 12;
/// Pixels along a side of a tileset, and of a tile.
const SIDE: u32 = 1_024;
const TILE: u32 = 32;
const TILES: u32 = (SIDE / TILE).pow(2);
/// The last tiles of each tileset are animated.
const ANIMATED: u32 = 16;

/// Writes the game's `maps/` and `tilesets/`.
pub fn game(desk: &Desk) -> Result<()> {
    let random = &mut Rng::with_seed(1);
    for index in 0..TILESETS {
        desk.write(&format!("tilesets/{index}.tsx"), tileset(random, index))?;
        let picture = Image::from_rgba([SIDE; 2], &tileset_image(random, SIDE, TILE));
        let picture = picture.context("the tileset has the wrong size")?;
        picture.save_png(desk.path(format!("tilesets/{index}.png")))?;
    }
    for index in 0..MAPS {
        desk.write(&format!("maps/{index:03}.tmx"), map(random, index % 3 == 0))?;
    }
    Ok(())
}

/// The RGBA of square tiles, each speckled in four shades. Every second one is a disc on clear.
pub fn tileset_image(random: &mut Rng, side: u32, tile: u32) -> Vec<u8> {
    let columns = side / tile;
    let colours: Vec<[u8; 3]> =
        (0..columns * columns).map(|_| [(); 3].map(|()| random.u8(..200))).collect();
    let mut rgba = Vec::new();
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        let index = y / tile * columns + x / tile;
        let [across, down] = [x, y].map(|at| (2 * (at % tile)).abs_diff(tile));
        if index % 2 == 1 && across * across + down * down > tile * tile {
            rgba.extend([0; 4]);
        } else {
            let shade = if random.u8(..4) == 0 { 16 * random.u8(..4) } else { 0 };
            rgba.extend(colours[index as usize].map(|channel| channel + shade));
            rgba.push(255);
        }
    }
    rgba
}

fn tileset(random: &mut Rng, index: u32) -> String {
    let mut text = format!(
        "<tileset name=\"set{index}\" tilewidth=\"{TILE}\" tileheight=\"{TILE}\" tilecount=\"{TILES}\">\n \
         <image source=\"{index}.png\" width=\"{SIDE}\" height=\"{SIDE}\"/>\n"
    );
    for id in TILES - ANIMATED..TILES {
        let duration = 50 * random.u32(2..8);
        let frame =
            |_| format!(r#"<frame tileid="{}" duration="{duration}"/>"#, random.u32(..TILES));
        let frames: String = (0..4).map(frame).collect();
        let _ = writeln!(text, r#" <tile id="{id}"><animation>{frames}</animation></tile>"#);
    }
    text + "</tileset>\n"
}

/// A map of 30 to 100 cells a side. It lists four tilesets, and has a full layer and three sparse ones.
fn map(random: &mut Rng, is_animated: bool) -> String {
    let (width, height) = (random.u32(30..=100), random.u32(30..=100));
    let size = format!(r#"width="{width}" height="{height}""#);
    let mut text = format!(
        "<map version=\"1.8\" orientation=\"orthogonal\" {size} tilewidth=\"{TILE}\" tileheight=\"{TILE}\">\n"
    );
    for (slot, tileset) in (0..).zip(random.choose_multiple(0..TILESETS, 4)) {
        let first = 1 + slot * TILES;
        let _ =
            writeln!(text, r#" <tileset firstgid="{first}" source="../tilesets/{tileset}.tsx"/>"#);
    }
    for (slot, percent) in (0..).zip([100, 30, 10, 5]) {
        let mut palette: Vec<u32> = (0..60).map(|_| random.u32(..TILES - ANIMATED)).collect();
        if is_animated && slot < 2 {
            palette.extend((0..4).map(|_| random.u32(TILES - ANIMATED..TILES)));
        }
        let mut cell = |_| {
            let id = 1 + slot * TILES + palette[random.usize(..palette.len())];
            if random.u32(..100) < percent { id.to_string() } else { "0".into() }
        };
        let rows: Vec<String> =
            (0..height).map(|_| Vec::from_iter((0..width).map(&mut cell)).join(",")).collect();
        let cells = rows.join(",\n");
        let _ = writeln!(
            text,
            " <layer name=\"layer{slot}\" {size}><data encoding=\"csv\">\n{cells}\n</data></layer>"
        );
    }
    text + "</map>\n"
}
