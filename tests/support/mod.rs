//! What the library's tests and the command's share.

#![allow(dead_code, reason = "each test program uses a part of it")]

use std::io::Write;
use std::path::{Path, PathBuf};

use laige_render::Adapter;
use laige_scene::Image;

/// A path within the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().find(|folder| folder.join("workloads").is_dir()).unwrap().join(path)
}

/// The files in a folder that have this extension, sorted.
pub(crate) fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|e| e == extension)).collect();
    files.sort();
    files
}

/// Says that a test could not run, or fails it if the variable `required` is 1.
pub(crate) fn skip(required: &str, lack: &str) {
    assert!(
        std::env::var_os(required).is_none_or(|set| set != "1"),
        "{required} is set, but {lack}"
    );
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Written directly, since the test harness hides what `eprintln!` prints.
    std::io::stderr().write_all(format!("SKIPPED {test}: {lack}\n").as_bytes()).unwrap();
}

/// The first adapter of each API. CI must have Vulkan and GL.
pub(crate) fn adapters() -> Vec<Adapter> {
    let mut adapters = Adapter::all();
    adapters.sort_by_key(|adapter| adapter.api().to_owned());
    adapters.dedup_by_key(|adapter| adapter.api().to_owned());
    for api in ["vulkan", "gl"] {
        if !adapters.iter().any(|adapter| adapter.api() == api) {
            skip("LAIGE_REQUIRE_WGPU", &format!("there is no wgpu adapter for {api}"));
        }
    }
    adapters
}

/// The folder of other people's files that `LAIGE_CORPUS` names.
pub(crate) fn corpus() -> Option<PathBuf> {
    let folder =
        std::env::var_os("LAIGE_CORPUS").map(PathBuf::from).filter(|folder| folder.is_dir());
    if folder.is_none() {
        skip("LAIGE_REQUIRE_CORPUS", "LAIGE_CORPUS does not name the corpus");
    }
    folder
}

/// An outside program on the `PATH`.
pub(crate) fn program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    if found.is_none() {
        skip("LAIGE_REQUIRE_TOOLS", &format!("{name} is not installed"));
    }
    found
}

/// A picture with each pixel's colour from its place.
pub(crate) fn picture([width, height]: [u32; 2], color: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let bytes: Vec<u8> = places.flat_map(|(x, y)| color(x, y)).collect();
    Image::from_rgba([width, height], &bytes).unwrap()
}

/// Fails at the first pixel that differs.
#[track_caller]
pub(crate) fn assert_same_picture(actual: &Image, expected: &Image, what: &str) {
    assert_eq!(actual.size(), expected.size(), "{what}");
    if let Some(byte) = actual.as_rgba().iter().zip(expected.as_rgba()).position(|(a, b)| a != b) {
        let (x, y) = (byte as u32 / 4 % actual.size()[0], byte as u32 / 4 / actual.size()[0]);
        assert_eq!(actual.pixel(x, y), expected.pixel(x, y), "{what}: pixel ({x}, {y})");
    }
}

/// Parses JSON with every number as an f64, so that `1` and `1.0` are one value.
pub(crate) fn by_value(json: &[u8]) -> serde_json::Value {
    fn level(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Number(number) => *value = number.as_f64().into(),
            serde_json::Value::Array(items) => items.iter_mut().for_each(level),
            serde_json::Value::Object(members) => members.values_mut().for_each(level),
            _ => {}
        }
    }
    let mut value = serde_json::from_slice(json).unwrap();
    level(&mut value);
    value
}
