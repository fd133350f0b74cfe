//! Setting up a game that exists: finding its scenes, trying each, and drafting its project file.
//!
//! Nothing is written here. The command writes the file, accepts, and adds the files for Git and CI.

mod draft;
pub(crate) mod inventory;
mod layout;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::case::{Case, SceneKey};
use super::config::{SuiteConfig, paths};
use super::suite::listing;
use crate::git::Repository;
use draft::{Draft, Unwanted};
use inventory::{FilesByName, scenes_among};
use laige_core::error::{Error, Result};
use laige_core::io::store::{Disk, FileStore};
use laige_core::text::slashed;
use laige_import::{FileKind, LoadOptions, detect};

/// The project file that a game would get, and what it leaves out.
#[derive(Debug)]
pub struct Adoption {
    root: PathBuf,
    suites: Vec<Draft>,
    loaded: usize,
    left_out: Vec<(String, Error)>,
}

/// A scene or a level, with the image folders that it loads with, or else why it does not load.
struct Trial {
    place: SceneKey,
    is_map: bool,
    result: Result<Vec<PathBuf>>,
}

impl Adoption {
    /// Finds the maps, LDtk projects and JSON scenes under a folder, and loads each. It passes over what
    /// git ignores, other programs' JSON, LDtk's backups and Tiled's automapping rules.
    pub fn plan(folder: impl AsRef<Path>) -> Result<Self> {
        let root = laige_core::io::files::tidy(folder.as_ref());
        let (files, options) = (files_of(&root)?, LoadOptions::default());
        let trials = try_scenes(&root, &files, &options);

        let (mut maps, mut scenes) = (Vec::new(), Vec::new());
        for trial in &trials {
            // JSON that does not load may be anyone's, so it does not make a suite.
            if trial.is_map {
                maps.push(trial.place.file.clone());
            } else if trial.result.is_ok() {
                scenes.push(trial.place.file.clone());
            }
        }
        maps.dedup();
        let suites = layout::suites(&root, maps, scenes);
        let mut adoption = Self { root, suites, loaded: 0, left_out: Vec::new() };
        for trial in trials {
            adoption.record(trial);
        }
        let known: HashSet<&PathBuf> = files.iter().collect();
        for suite in &mut adoption.suites {
            let unwanted = unwanted_in(&adoption.root, suite, &known, &options)?;
            suite.choose_globs(&unwanted);
        }
        Ok(adoption)
    }

    /// Whether a folder holds a map or an LDtk project that [`plan`](Self::plan) would try.
    pub fn finds_maps(folder: impl AsRef<Path>) -> bool {
        let files = files_of(folder.as_ref()).unwrap_or_default();
        let found = scenes_among(folder.as_ref(), &files, &LoadOptions::default());
        found.iter().any(|(_, kind)| !matches!(kind, FileKind::Scene | FileKind::World))
    }

    /// The text of `laige-scene.toml`.
    pub fn project_file(&self) -> String {
        let suites = self.suites.iter().map(|suite| format!("\n{suite}"));
        format!("version = 1\n{}", suites.collect::<String>())
    }

    /// How many scenes, maps and levels the project file covers.
    pub fn scene_count(&self) -> usize {
        self.loaded
    }

    /// The folders that the goldens go in.
    pub fn golden_folders(&self) -> Vec<PathBuf> {
        self.suites.iter().map(|suite| self.root.join(&suite.goldens)).collect()
    }

    /// The name of each scene that is left out because it is broken, with what is wrong.
    pub fn left_out(&self) -> &[(String, Error)] {
        &self.left_out
    }

    /// Leaves out a case that loads but could not be accepted.
    pub fn leave_out(&mut self, case: &Case, error: Error) {
        let Some(file) = paths::within(case.scene(), &self.root) else { return };
        let place = SceneKey::new(&file, case.place.level.clone());
        self.loaded = self.loaded.saturating_sub(1);
        self.record(Trial { place, is_map: true, result: Err(error) });
    }

    fn record(&mut self, trial: Trial) {
        let file = &trial.place.file;
        let is_home = |suite: &&mut Draft| match trial.is_map {
            true => suite.files.contains(file),
            false => !suite.is_for_maps && file.starts_with(&suite.scenes),
        };
        let suite = self.suites.iter_mut().find(is_home);
        match trial.result {
            Ok(folders) => {
                self.loaded += 1;
                if let Some(suite) = suite {
                    let folders = folders.iter().map(|folder| paths::between(&self.root, folder));
                    suite.image_folders.extend(folders);
                }
            }
            Err(error) => {
                if let Some(suite) = suite {
                    suite.exclude(&trial.place.key, error.problems()[0].message());
                }
                self.left_out.push((slashed(&self.root.join(&trial.place.key)), error));
            }
        }
    }
}

/// The files under `root` that git does not ignore, as sorted paths from it.
fn files_of(root: &Path) -> Result<Vec<PathBuf>> {
    let folder = paths::or_here(root);
    if !folder.is_dir() {
        return Err(Error::in_file(folder, "there is no such folder"));
    }
    let walk = |folder: &Path| Disk.files_under(folder).map_err(|why| Error::in_file(folder, why));
    let mut files = Vec::new();
    for path in known_to_git(folder).unwrap_or_else(|| vec![folder.into()]) {
        // Git lists a submodule as one path. A link to a folder leads to files that are listed anyway.
        if path.is_dir() && (path == folder || !path.is_symlink()) {
            files.extend(walk(&path)?);
        } else if path.is_file() {
            files.push(path);
        }
    }
    let mut files: Vec<PathBuf> =
        files.iter().filter_map(|file| Some(file.strip_prefix(folder).ok()?.into())).collect();
    files.sort_by(Ord::cmp);
    Ok(files)
}

/// The tracked and the untracked paths under a folder, unless git knows nothing of it.
fn known_to_git(folder: &Path) -> Option<Vec<PathBuf>> {
    let repository = Repository::holding(folder).ok()?;
    let inner = paths::within(&Disk.identity(folder), repository.root())?;
    if !inner.as_os_str().is_empty() && repository.ignores(&inner) {
        return None;
    }
    let all = repository.tracked().ok()?.into_iter().chain(repository.untracked().ok()?);
    Some(all.filter_map(|path| Some(folder.join(path.strip_prefix(&inner).ok()?))).collect())
}

fn try_scenes(root: &Path, files: &[PathBuf], options: &LoadOptions) -> Vec<Trial> {
    let mut places = Vec::new();
    for (file, kind) in scenes_among(root, files, options) {
        let is_map = kind != FileKind::Scene;
        match kind {
            FileKind::Levels(levels) => places.extend(
                levels.into_iter().map(|level| (SceneKey::new(&file, Some(level)), is_map)),
            ),
            FileKind::World => {}
            _ => places.push((SceneKey::new(&file, None), is_map)),
        }
    }
    let by_name = FilesByName::new(root, files);
    let trial = |(place, is_map): (SceneKey, bool)| {
        let loaded = by_name.load(&root.join(&place.file), &place.picked_in(options.clone()));
        Trial { place, is_map, result: loaded.map(|(_, folders)| folders) }
    };
    places.into_par_iter().map(trial).collect()
}

/// The files that `verify` would take for scenes of a suite, though they are not meant to be.
fn unwanted_in(
    root: &Path,
    suite: &Draft,
    known: &HashSet<&PathBuf>,
    options: &LoadOptions,
) -> Result<Vec<Unwanted>> {
    let (scenes, goldens) = (root.join(&suite.scenes), root.join(&suite.goldens));
    let walked = listing::walk(&SuiteConfig { scenes, goldens, ..SuiteConfig::default() })?;
    let wanted: HashSet<&PathBuf> = suite.files.iter().collect();
    let extensions = suite.extensions();
    let unwanted = |file: &PathBuf| {
        let file = suite.scenes.join(file);
        if wanted.contains(&file) || !extensions.contains(file.extension()?.to_str()?) {
            return None;
        }
        let reason = if inventory::is_hidden(&file) {
            "a hidden folder"
        } else if !known.contains(&file) {
            "git ignores this, or it is a link"
        } else {
            match detect(&root.join(&file), options) {
                FileKind::Asset | FileKind::LdtkBackup | FileKind::World => return None,
                FileKind::ForeignJson => "another program's JSON",
                FileKind::RuleMap => "Tiled's automapping rules",
                FileKind::Scene | FileKind::Map | FileKind::Levels(_) | FileKind::Recording => {
                    "not of this suite"
                }
            }
        };
        Some(Unwanted { file, reason })
    };
    Ok(walked.par_iter().filter_map(unwanted).collect())
}
