//! Recordings: their pixels, their refusals, the builder, and their goldens.

mod builder;
mod edits;
mod explanations;
mod goldens;
mod pixels;
mod refusals;
mod unsupported;

use std::path::{Path, PathBuf};

use laige_project::{Case, Checker, Comparison, Mode, Outcome};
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

/// What `verify` says of `new`, once `old` has been accepted under its name in `folder`.
pub(crate) fn verified_against(old: &Path, new: &Path, folder: &Path) -> Outcome {
    let check = |mode, file| {
        let options = LoadOptions::default();
        let case = Case::of_recording("game", file, folder.join("goldens"), None, options);
        Checker::new(mode, Renderer::cpu()).check(&case)
    };
    let accepted = check(Mode::Accept, old);
    assert!(accepted.passed(), "{accepted}");
    check(Mode::Verify, new)
}

/// What `diff` says of two recordings, and what `verify` says of the second once the first has been
/// accepted and is gone.
fn outcomes(old: &str, new: &str) -> [Outcome; 2] {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = [("a.jsonl", old), ("b.jsonl", new)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let diff = Comparison::default().compare(&a, &b).unwrap().remove(0);
    let both = [diff, verified_against(&a, &b, folder.path())];
    both.iter().for_each(|outcome| assert!(outcome.errors.is_empty(), "{outcome}"));
    both
}
