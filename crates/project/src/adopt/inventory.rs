//! What a game that has no project file holds: which of its files are scenes, and where the images
//! are whose paths have gone stale. `adopt` writes this down, and `review` works it out on each run.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::config::paths;
use crate::suite::listing::is_system_file;
use laige_core::error::Result;
use laige_frame::source::Source;
use laige_import::{FileKind, LoadOptions, detect};

/// The maps, worlds, LDtk projects and JSON scenes among the files of `root`, whose paths count from it.
pub(crate) fn scenes_among(
    root: &Path,
    files: &[PathBuf],
    options: &LoadOptions,
) -> Vec<(PathBuf, FileKind)> {
    let scene = |file: &PathBuf| match detect(&root.join(file), options) {
        kind @ (FileKind::Scene | FileKind::Map | FileKind::Levels(_) | FileKind::World) => {
            Some((file.clone(), kind))
        }
        FileKind::Asset
        | FileKind::ForeignJson
        | FileKind::LdtkBackup
        | FileKind::RuleMap
        | FileKind::Recording => None,
    };
    files.par_iter().filter(|file| !is_hidden(file)).filter_map(scene).collect()
}

/// Whether a path is a tool's own, as those in `.vscode/` and `.godot/` are.
pub(super) fn is_hidden(file: &Path) -> bool {
    let is_dotted = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    file.iter().any(is_system_file) || paths::parent(file).iter().any(is_dotted)
}

/// A game's files by their names, to mend stale image paths with.
pub(crate) struct FilesByName(HashMap<OsString, Vec<PathBuf>>);

impl FilesByName {
    /// The paths of `files` count from `root`.
    pub(crate) fn new(root: &Path, files: &[PathBuf]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for file in files.iter().filter(|file| !is_hidden(file)) {
            let name = file.file_name().unwrap_or_default().to_owned();
            by_name.entry(name).or_default().push(root.join(file));
        }
        Self(by_name)
    }

    /// Loads a scene. For each image that is missing, and whose name just one file has, that file's
    /// folder becomes an image folder. The scene comes with the folders that it needed.
    pub(crate) fn load(
        &self,
        path: &Path,
        options: &LoadOptions,
    ) -> Result<(Box<dyn Source>, Vec<PathBuf>)> {
        let (mut options, mut folders) = (options.clone(), Vec::<PathBuf>::new());
        // Once some images are found, a load gets further and may miss others.
        loop {
            let error = match laige_import::load(path, &options) {
                Ok(scene) => return Ok((scene, folders)),
                Err(error) => error,
            };
            let known = folders.len();
            for image in error.missing_images() {
                let namesakes = image.file_name().and_then(|name| self.0.get(name));
                // One that cannot be found may be one that nothing drawn needs.
                let Some([only]) = namesakes.map(Vec::as_slice) else { continue };
                let folder = paths::parent(only);
                if !folders.iter().any(|other| other == folder) {
                    options = options.image_folder(paths::or_here(folder));
                    folders.push(folder.into());
                }
            }
            if folders.len() == known {
                return Err(error);
            }
        }
    }
}
