//! Small files in a temporary folder, and ways to look at what they draw.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use base64::Engine;
use laige_compare::snapshot::dump::{DumpOptions, DumpWriter};
use laige_core::io::noting::NotingStore;
use laige_core::io::store::Disk;
use laige_scene::{Image, LoadOptions, Renderer, Scene};

use crate::support::picture;

/// The colours that the letters of a drawing stand for.
const COLORS: [(char, [u8; 4]); 9] = [
    ('.', [0, 0, 0, 0]),
    ('r', [255, 0, 0, 255]),
    ('g', [0, 255, 0, 255]),
    ('b', [0, 0, 255, 255]),
    ('y', [255, 255, 0, 255]),
    ('c', [0, 255, 255, 255]),
    ('m', [255, 0, 255, 255]),
    ('w', [255, 255, 255, 255]),
    ('k', [0, 0, 0, 255]),
];

pub(crate) fn color(letter: char) -> [u8; 4] {
    COLORS.iter().find(|(known, _)| *known == letter).unwrap().1
}

/// A picture from rows of letters, with a space between rows.
pub(crate) fn drawing(rows: &str) -> Image {
    let rows: Vec<&[u8]> = rows.split(' ').map(str::as_bytes).collect();
    let size = [rows[0].len() as u32, rows.len() as u32];
    picture(size, |x, y| color(rows[y as usize][x as usize].into()))
}

/// The inverse of [`drawing`]. Any other colour is `?`.
pub(crate) fn letters(image: &Image) -> String {
    let letter =
        |pixel: &[u8]| COLORS.iter().find(|(_, c)| c == pixel).map_or('?', |found| found.0);
    let rows = image.as_rgba().chunks(4 * image.size()[0] as usize);
    rows.map(|row| row.chunks(4).map(letter).collect::<String>()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn render(scene: &Scene, tick: u32) -> Image {
    Renderer::cpu().render(&scene.simulate(tick).unwrap()).unwrap()
}

pub(crate) fn ids(scene: &Scene) -> Vec<String> {
    scene.simulate(0).unwrap().quads().map(|quad| quad.id().to_string()).collect()
}

pub(crate) fn dump(scene: &Scene) -> String {
    let mut bytes = Vec::new();
    let mut writer = DumpWriter::new(&mut bytes, DumpOptions::default());
    writer.write(&scene.simulate(0).unwrap()).unwrap();
    writer.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The pixels that differ by more than `levels` in a premultiplied channel.
#[track_caller]
pub(crate) fn differing(actual: &Image, expected: &Image, levels: u32) -> usize {
    assert_eq!(actual.size(), expected.size());
    let premultiplied = |pixel: &[u8], channel: usize| match channel {
        3 => u32::from(pixel[3]),
        _ => (u32::from(pixel[channel]) * u32::from(pixel[3]) + 127) / 255,
    };
    let pairs = actual.as_rgba().chunks(4).zip(expected.as_rgba().chunks(4));
    let differ = |a, b| (0..4).any(|c| premultiplied(a, c).abs_diff(premultiplied(b, c)) > levels);
    pairs.filter(|(a, b)| a != b && differ(a, b)).count()
}

pub(crate) fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// Tile ids in base64, under one of Tiled's compressions or `""`.
pub(crate) fn packed(ids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    base64(&match compression {
        "zlib" => zlib(&bytes),
        "gzip" => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(&bytes).unwrap();
            encoder.finish().unwrap()
        }
        "zstd" => zstd::encode_all(&bytes[..], 1).unwrap(),
        _ => bytes,
    })
}

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    /// Loads a file, and lists the paths that the load asked its store about.
    pub(crate) fn load_noting(
        &self,
        name: &str,
        options: &LoadOptions,
    ) -> (Scene, BTreeSet<PathBuf>) {
        let store = NotingStore::new(Arc::new(Disk));
        let scene = self.load_with(name, &options.clone().store(store.clone()));
        (scene, store.lookups().into_iter().map(|(path, _)| path).collect())
    }

    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn image(&self, name: &str, image: &Image) -> &Self {
        let mut bytes = Vec::new();
        image.write_png(&mut bytes).unwrap();
        self.write(name, bytes)
    }

    pub(crate) fn draw(&self, name: &str, rows: &str) -> &Self {
        self.image(name, &drawing(rows))
    }

    #[track_caller]
    pub(crate) fn load_with(&self, name: &str, options: &LoadOptions) -> Scene {
        Scene::load_with(self.path(name), options).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Writes a file and loads it.
    #[track_caller]
    pub(crate) fn load(&self, name: &str, contents: impl AsRef<[u8]>) -> Scene {
        self.write(name, contents).load_with(name, &LoadOptions::default())
    }

    /// Writes a file, and gives the letters of its tick 0.
    #[track_caller]
    pub(crate) fn shows(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        letters(&render(&self.load(name, contents), 0))
    }

    /// Writes a file, and gives the problems that it is refused for, without this folder's path.
    #[track_caller]
    pub(crate) fn refusal(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let error = Scene::load(self.write(name, contents).path(name)).map(drop).unwrap_err();
        let lines: Vec<String> = error.problems().iter().map(ToString::to_string).collect();
        lines.join("\n").replace(&self.path("").to_string_lossy().replace('\\', "/"), "")
    }
}
