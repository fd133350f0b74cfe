//! Recordings: their pixels, their refusals, the builder, and their goldens.

mod pixels;
mod refusals;

use std::path::PathBuf;

use laige_scene::{Image, LoadOptions, Renderer, Result, Scene};
use tempfile::TempDir;

use crate::support::{files_in, repository};

/// The recordings whose pictures come from another implementation.
fn given() -> Vec<PathBuf> {
    let files = files_in(&repository("tests/recordings"), "jsonl");
    assert_eq!(files.len(), 12);
    files
}

/// A recording in a folder that lasts as long as it does.
struct Loaded {
    scene: Scene,
    _folder: TempDir,
}

fn load_with(name: &str, bytes: impl AsRef<[u8]>, options: &LoadOptions) -> Result<Loaded> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Ok(Loaded { scene: Scene::load_with(folder.path().join(name), options)?, _folder: folder })
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Loaded> {
    load_with("game.jsonl", bytes, &LoadOptions::default())
}

fn picture_at(scene: &Scene, tick: u32) -> Image {
    Renderer::cpu().render(&scene.simulate(tick).unwrap()).unwrap()
}
