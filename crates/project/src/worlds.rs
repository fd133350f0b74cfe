//! Finding the Tiled worlds in which a suite's maps may lie. Each map guards its own place in them.

use std::path::{Path, PathBuf};

use laige_core::io::files::has_extension;
use walkdir::WalkDir;

use crate::config::paths;

/// Whether a file is named as a Tiled world.
pub(crate) fn is_world(file: &Path) -> bool {
    has_extension(file, "world")
}

/// The worlds on disk in the folder above a folder of scenes, and in the folders beside it. Walking
/// a whole game for more would slow every run, so the key `worlds` names those.
pub(crate) fn beside(scenes: &Path, project: &Path) -> Vec<PathBuf> {
    if scenes.file_name().is_none() || paths::is_same(scenes, project) {
        return Vec::new();
    }
    let above = paths::parent(scenes);
    let walk = WalkDir::new(paths::or_here(above)).min_depth(1).max_depth(2).into_iter();
    let entries = walk.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let worlds = entries.flatten().filter(|entry| is_world(entry.path()));
    let found = worlds.map(|entry| paths::join(Path::new(""), entry.path()));
    found.filter(|world| !world.starts_with(scenes)).collect()
}
