//! Seeded maps that mix Tiled's features, against `tmxrasterizer`.
//!
//! `LAIGE_MAPS=N` tries N maps. Features that Tiled 1.8's rasterizer lacks or misdraws are left to
//! the other tests.

use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use laige_scene::{Image, LoadOptions};

use crate::folder::{Folder, differing, packed, render};
use crate::support::{picture, program};

/// Tiles in each tileset, and the ids that each has to itself.
const TILES: u32 = 6;
const TILESETS: u32 = 3;

struct Generator<'f> {
    rng: Rng,
    folder: &'f Folder,
    orientation: &'static str,
    infinite: bool,
    size: [u32; 2],
    tile: [u32; 2],
    /// Whether texels and layers may be translucent.
    blends: bool,
    /// Whether layers may be tinted. Never with `blends`: Tiled's tint pales a translucent texel.
    tints: bool,
    /// Whether tiles may be scaled, or turned off the axes.
    resamples: bool,
    next_id: u32,
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn sometimes(&mut self, text: String) -> String {
        if self.rng.u8(..3) == 0 { text } else { String::new() }
    }

    /// An image of blocks of noise with holes and magenta. Gives its element.
    fn image(&mut self, name: &str, size: [u32; 2]) -> String {
        let (seed, blends, tints) = (self.rng.u64(..), self.blends, self.tints);
        let texel = |x: u32, y: u32| {
            let mut rng = Rng::with_seed(seed ^ u64::from(x / 2 * 4099 + y / 3));
            match rng.u8(..10) {
                // The rasterizer darkens a tile with no clear texel by its tint's alpha.
                _ if tints && (x + y).is_multiple_of(3) => [0; 4],
                0..3 => [0; 4],
                3 => [255, 0, 255, 255],
                4 if blends => [rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(..)],
                _ => [rng.u8(..), rng.u8(..), rng.u8(..), 255],
            }
        };
        self.folder.image(name, &picture(size, texel));
        let key = if name.starts_with("tile") { "" } else { self.pick(&["", r#"trans="ff00ff""#]) };
        format!(r#"<image source="{name}" {key}/>"#)
    }

    fn tile_size(&mut self) -> [u32; 2] {
        if self.rng.bool() { self.tile } else { [self.rng.u32(3..30), self.rng.u32(3..30)] }
    }

    fn tileset(&mut self, index: u32) -> String {
        let [width, height] = self.tile_size();
        let (margin, spacing) = (self.pick(&[0, 0, 1, 3]), self.pick(&[0, 0, 1, 2]));
        let offset = [self.rng.i32(-5..6), self.rng.i32(-5..6)];
        let mut body =
            self.sometimes(format!(r#"<tileoffset x="{}" y="{}"/>"#, offset[0], offset[1]));
        if self.rng.u8(..4) == 0 {
            for id in 0..TILES {
                let size = self.tile_size();
                let image = self.image(&format!("tile{index}-{id}.png"), size);
                write!(body, r#"<tile id="{id}">{image}</tile>"#).unwrap();
            }
        } else {
            let far = self.rng.u32(0..=margin.min(2));
            let side = |tiles, tile| margin + tiles * (tile + spacing) - spacing + far;
            body += &self.image(&format!("set{index}.png"), [side(3, width), side(2, height)]);
            let frames = [4, 1, 5].map(|id| {
                format!(r#"<frame tileid="{id}" duration="{}"/>"#, self.rng.u32(1..40) * 10)
            });
            write!(body, r#"<tile id="2"><animation>{}</animation></tile>"#, frames.concat())
                .unwrap();
        }
        let alignment = self.pick(&["unspecified", "topleft", "center", "right", "bottom"]);
        let (first, settings) = (
            1 + index * TILES,
            format!(
                r#"name="set" tilewidth="{width}" tileheight="{height}" margin="{margin}"
                   spacing="{spacing}" objectalignment="{alignment}">{body}</tileset>"#
            ),
        );
        if self.rng.bool() {
            return format!(r#"<tileset firstgid="{first}" {settings}"#);
        }
        self.folder.write(&format!("{index}.tsx"), format!("<tileset {settings}"));
        format!(r#"<tileset firstgid="{first}" source="{index}.tsx"/>"#)
    }

    fn gid(&mut self) -> u32 {
        let flags = if self.rng.bool() { self.rng.u32(..16) } else { 0 };
        let turns = if self.orientation == "hexagonal" && !self.resamples { 0b11 } else { 0 };
        (flags & !turns) << 28 | self.rng.u32(1..=TILES * TILESETS)
    }

    fn data(&mut self) -> String {
        let encoding = self.pick(&["xml", "csv", "", "zlib", "gzip", "zstd"]);
        let block = |generator: &mut Self, cells: u32, sparseness: u8| {
            let mut gid = || if generator.rng.u8(..sparseness) < 2 { generator.gid() } else { 0 };
            let ids: Vec<u32> = (0..cells).map(|_| gid()).collect();
            match encoding {
                "xml" => ids.iter().map(|id| format!(r#"<tile gid="{id}"/>"#)).collect(),
                "csv" => ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",\n"),
                compression => packed(&ids, compression),
            }
        };
        let mut content = String::new();
        if self.infinite {
            // Elsewhere, the rasterizer cuts off a part of an infinite isometric map.
            let (x, y) = match self.orientation {
                "isometric" => (8, 0),
                _ => (self.rng.i32(-3..2) * 8, self.rng.i32(-3..2) * 8),
            };
            for [x, y] in [[x, y], [x + 8, y + self.pick(&[0, 8])]] {
                let ids = block(self, 64, 6);
                write!(content, r#"<chunk x="{x}" y="{y}" width="8" height="8">{ids}</chunk>"#)
                    .unwrap();
            }
        } else {
            content = block(self, self.size[0] * self.size[1], 3);
        }
        match encoding {
            "xml" => format!("<data>{content}</data>"),
            "csv" => format!(r#"<data encoding="csv">{content}</data>"#),
            _ => format!(r#"<data encoding="base64" compression="{encoding}">{content}</data>"#),
        }
    }

    fn object(&mut self) -> String {
        let [x, y] = [0, 1].map(|axis| self.rng.u32(..self.size[axis] * self.tile[1]));
        let (id, gid, hidden) = (self.id(), self.gid(), self.rng.u8(..8) == 0);
        let mut shape = format!(r#"rotation="{}""#, self.pick(&[0, 0, 0, 90, 180, -90]));
        if self.resamples {
            let [width, height, turn] = [6..60, 6..60, 0..360].map(|range| self.rng.u32(range));
            shape = format!(r#"width="{width}" height="{height}" rotation="{turn}""#);
        }
        let visible = u8::from(!hidden);
        // Off the half pixels, where the rasterizer smears a mirrored image.
        format!(
            r#"<object id="{id}" gid="{gid}" x="{x}.29" y="{y}.17" visible="{visible}" {shape}/>"#
        )
    }

    fn id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id
    }

    fn layer(&mut self, depth: u32) -> String {
        let (id, [x, y]) = (self.id(), [self.rng.i32(-20..20), self.rng.i32(-20..20)]);
        let visible = u8::from(self.rng.u8(..8) > 0);
        let mut settings = format!(r#"id="{id}" name="layer" visible="{visible}" parallaxx="0.5""#);
        settings += &self.sometimes(format!(r#" offsetx="{x}" offsety="{y}""#));
        if self.tints {
            let tint = self.rng.u32(..) | 0x8000_0000;
            settings += &self.sometimes(format!(r##" tintcolor="#{tint:08x}""##));
        }
        if self.blends {
            let opacity = self.pick(&[0.25, 0.5, 0.8]);
            settings += &self.sometimes(format!(r#" opacity="{opacity}""#));
        }
        match self.rng.u8(..8) {
            0 | 1 if depth < 2 => {
                let layers = [self.layer(depth + 1), self.layer(depth + 1)].concat();
                format!("<group {settings}>{layers}</group>")
            }
            2 => {
                let size = self.tile_size();
                let image = self.image(&format!("layer{id}.png"), size);
                let repeat =
                    format!(r#"repeatx="{}" repeaty="{}""#, self.rng.u8(..2), self.rng.u8(..2));
                format!("<imagelayer {settings} {repeat}>{image}</imagelayer>")
            }
            3 | 4 => {
                let order = self.pick(&["topdown", "index"]);
                let objects: String = (0..4).map(|_| self.object()).collect();
                format!(r#"<objectgroup {settings} draworder="{order}">{objects}</objectgroup>"#)
            }
            _ => {
                let ([width, height], data) = (self.size, self.data());
                format!(r#"<layer {settings} width="{width}" height="{height}">{data}</layer>"#)
            }
        }
    }

    fn map(&mut self) -> String {
        let orientation = self.orientation;
        if orientation == "orthogonal" {
            self.tile = self.tile.map(|side| side + self.rng.u32(..2));
        }
        let ([width, height], [tile_width, tile_height]) = (self.size, self.tile);
        let order = self.pick(&["right-down", "right-up", "left-down", "left-up"]);
        let (axis, index) = (self.pick(&["x", "y"]), self.pick(&["odd", "even"]));
        let (side, infinite) = (self.pick(&[0, 2, 4, 6]), u8::from(self.infinite));
        let tilesets: String = (0..TILESETS).map(|index| self.tileset(index)).collect();
        let layers: String = (0..3).map(|_| self.layer(0) + "\n").collect();
        format!(
            r#"<map version="1.8" orientation="{orientation}" renderorder="{order}"
               width="{width}" height="{height}" tilewidth="{tile_width}" tileheight="{tile_height}"
               infinite="{infinite}" staggeraxis="{axis}" staggerindex="{index}"
               hexsidelength="{side}">{tilesets}
               {layers}</map>"#
        )
    }
}

#[test]
fn seeded_maps_match_tmxrasterizer() {
    let Some(rasterizer) = program("tmxrasterizer") else { return };
    let count = std::env::var("LAIGE_MAPS").map_or(100, |count| count.parse().unwrap());
    let mut failures = Vec::new();
    for seed in 0..count {
        let (mut rng, folder) = (Rng::with_seed(seed), Folder::new());
        let mut generator = Generator {
            folder: &folder,
            orientation: ["orthogonal", "isometric", "staggered", "hexagonal"][rng.usize(..4)],
            infinite: rng.u8(..4) == 0,
            size: [rng.u32(1..9), rng.u32(1..9)],
            tile: [rng.u32(4..14) * 2, rng.u32(4..14) * 2],
            blends: seed % 4 == 1,
            tints: seed % 4 == 3,
            resamples: seed % 4 == 2,
            next_id: 0,
            rng,
        };
        folder.write("map.tmx", generator.map());
        // Durations are tens of milliseconds, so this is never on a frame's end.
        let time = generator.rng.u32(..40) * 10 + 5;
        let run = Command::new(&rasterizer)
            .env("QT_QPA_PLATFORM", "offscreen")
            .args(["--no-smoothing", "--advance-animations", &time.to_string()])
            .args([folder.path("map.tmx"), folder.path("tiled.png")])
            .output()
            .unwrap();
        assert!(run.status.success(), "seed {seed}: {}", String::from_utf8_lossy(&run.stderr));

        let expected = Image::open(folder.path("tiled.png")).unwrap();
        let actual =
            render(&folder.load_with("map.tmx", &LoadOptions::default().tick_rate(1e3)), time);
        let pixels = expected.as_rgba().len() / 4;
        // Each translucent layer may round another way, and several lie on one pixel.
        let levels = match (generator.blends, generator.tints) {
            (true, _) => 5,
            (_, true) => 3,
            _ => 0,
        };
        // Our corners are snapped to 1/256 pixel, so a pixel centre that near a texel's edge differs.
        let allowed = if generator.resamples { 24.max(pixels / 10_000) } else { 0 };
        let same_size = actual.size() == expected.size();
        let wrong = if same_size { differing(&actual, &expected, levels) } else { pixels };
        if wrong > allowed {
            let kept = folder.image("ours.png", &actual).path("");
            failures
                .push(format!("seed {seed}: {wrong} of {pixels} pixels; see {}", kept.display()));
            std::mem::forget(folder);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
