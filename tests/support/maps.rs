//! Small Tiled maps that tests build and edit as values.

#![allow(dead_code, reason = "each test program uses a part of it")]

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use laige_scene::Image;

/// A map with one tileset, `art`, whose image is `art.png`.
#[derive(Clone)]
pub(crate) struct Map {
    /// Cells.
    pub(crate) size: [u32; 2],
    /// Pixels along a side of a tile.
    pub(crate) side: u32,
    /// Each tile's texels, row by row. The image has four tiles in a row.
    pub(crate) tiles: Vec<Vec<[u8; 4]>>,
    /// The frames of each animated tile, with their milliseconds.
    pub(crate) animations: BTreeMap<u32, Vec<(u32, u32)>>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) background: Option<&'static str>,
    /// Object layers and the like, as XML.
    pub(crate) more: String,
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub(crate) name: String,
    /// Each cell's tile, and Tiled's bits for its flips.
    pub(crate) cells: Vec<Option<(u32, u32)>>,
    pub(crate) is_visible: bool,
    pub(crate) parallax: f64,
}

impl Map {
    /// A map with no layer, and eight opaque tiles of one colour each.
    pub(crate) fn new(size: [u32; 2], side: u32) -> Self {
        let tiles =
            (0..8).map(|tile| vec![[30 * tile, 200 - 20 * tile, 90, 255]; (side * side) as usize]);
        let (animations, layers, more) = Default::default();
        Self { size, side, tiles: tiles.collect(), animations, layers, background: None, more }
    }

    pub(crate) fn layer(&self, name: &str, fill: Option<u32>) -> Layer {
        let cells = vec![fill.map(|tile| (tile, 0)); (self.size[0] * self.size[1]) as usize];
        Layer { name: name.into(), cells, is_visible: true, parallax: 1.0 }
    }

    pub(crate) fn with_layer(mut self, name: &str, fill: Option<u32>) -> Self {
        self.layers.push(self.layer(name, fill));
        self
    }

    /// Paints the rectangle of cells with this x, y, width and height.
    pub(crate) fn paint(
        &mut self,
        layer: usize,
        [x, y, width, height]: [u32; 4],
        tile: Option<u32>,
    ) {
        for (x, y) in (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y))) {
            self.layers[layer].cells[(y * self.size[0] + x) as usize] = tile.map(|tile| (tile, 0));
        }
    }

    /// Gives every tile another number, in the image and wherever it is used.
    pub(crate) fn renumber(&mut self, number: impl Fn(u32) -> u32) {
        for (old, texels) in self.tiles.clone().into_iter().enumerate() {
            self.tiles[number(old as u32) as usize] = texels;
        }
        let frames = |frames: &Vec<(u32, u32)>| {
            frames.iter().map(|&(tile, ms)| (number(tile), ms)).collect()
        };
        self.animations =
            self.animations.iter().map(|(&tile, old)| (number(tile), frames(old))).collect();
        for (tile, _) in self.layers.iter_mut().flat_map(|layer| &mut layer.cells).flatten() {
            *tile = number(*tile);
        }
    }

    /// Writes the map, and its image beside it.
    pub(crate) fn save(&self, path: &Path) {
        let (side, [width, height]) = (self.side, self.size);
        let size = [4 * side, (self.tiles.len() as u32).div_ceil(4) * side];
        let texel = |index: u32| {
            let (x, y) = (index % size[0], index / size[0]);
            let tile = self.tiles.get((y / side * 4 + x / side) as usize);
            tile.map_or([0; 4], |tile| tile[(y % side * side + x % side) as usize])
        };
        let bytes: Vec<u8> = (0..size[0] * size[1]).flat_map(texel).collect();
        Image::from_rgba(size, &bytes).unwrap().save_png(path.with_file_name("art.png")).unwrap();

        let tile_size = format!(r#"tilewidth="{side}" tileheight="{side}""#);
        let background = self
            .background
            .map(|color| format!(r#"backgroundcolor="{color}""#))
            .unwrap_or_default();
        let mut xml = format!(
            "<map orientation=\"orthogonal\" width=\"{width}\" height=\"{height}\" {tile_size} {background}>\n\
             <tileset firstgid=\"1\" name=\"art\" {tile_size}><image source=\"art.png\"/>\n"
        );
        for (tile, frames) in &self.animations {
            let frames: String = frames
                .iter()
                .map(|(tile, ms)| format!(r#"<frame tileid="{tile}" duration="{ms}"/>"#))
                .collect();
            writeln!(xml, r#"<tile id="{tile}"><animation>{frames}</animation></tile>"#).unwrap();
        }
        xml += "</tileset>\n";
        for Layer { name, cells, is_visible, parallax } in &self.layers {
            let gid = |cell: &Option<(u32, u32)>| {
                cell.map_or(0, |(tile, flips)| (tile + 1) | flips << 29).to_string()
            };
            let rows = cells
                .chunks(width as usize)
                .map(|row| Vec::from_iter(row.iter().map(gid)).join(","));
            writeln!(
                xml,
                "<layer name=\"{name}\" width=\"{width}\" height=\"{height}\" visible=\"{}\" parallaxx=\"{parallax}\">\
                 <data encoding=\"csv\">\n{}\n</data></layer>",
                u8::from(*is_visible),
                Vec::from_iter(rows).join(",\n"),
            )
            .unwrap();
        }
        std::fs::write(path, format!("{xml}{}</map>\n", self.more)).unwrap();
    }
}
