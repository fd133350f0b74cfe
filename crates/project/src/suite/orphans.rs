//! Folders of goldens that no case claims, and whether their scenes are really gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::listing::{Listing, is_system_file};
use super::plays::is_of_play;
use crate::case::SceneKey;
use crate::config::{SCENES, SuiteConfig, paths, project_file_above};
use crate::folder_names::original;
use crate::mode::Mode;
use crate::store::{self, Golden};
use laige_compare::outcome::Outcome;
use laige_compare::snapshot::timeline::Timeline;
use laige_core::error::{Problem, Result};
use laige_core::text::slashed;

/// A folder that holds files named like goldens, and that belongs to no case.
#[derive(Debug)]
pub(super) struct Orphan {
    /// The folder, within the suite's goldens.
    pub(super) folder: PathBuf,
    /// The scene that would keep its goldens there.
    pub(super) scene: SceneKey,
    /// A file outside the suite's scenes that these goldens may belong to.
    pub(super) owner: Option<PathBuf>,
    /// The suite's goldens.
    root: PathBuf,
    files: Vec<(Golden, PathBuf)>,
}

impl Orphan {
    pub(super) fn all_of(listing: &Listing) -> Result<Vec<Self>> {
        let suite = &listing.suite;
        let claimed: HashSet<&Path> = listing.cases.iter().map(|case| &*case.goldens).collect();
        // A file that is broken or left out may be a map or a project, whose goldens lie under its
        // whole name.
        let keys = listing.cases.iter().map(|case| &case.place.key).chain(&listing.left_out);
        let keys: HashSet<&Path> = keys.map(PathBuf::as_path).collect();
        let left_out: HashSet<&PathBuf> = listing.left_out.iter().collect();

        let mut orphans = Vec::new();
        let is_folder =
            |entry: &DirEntry| entry.file_type().is_dir() && !is_system_file(entry.file_name());
        let walk = WalkDir::new(&suite.goldens).min_depth(1).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_folder).flatten() {
            let folder = entry.path().strip_prefix(&suite.goldens).unwrap_or(entry.path());
            // Only the project file knows whether a play is gone, and this run may not have read it.
            let unescaped = original(folder);
            let is_claimed = claimed.contains(entry.path())
                || is_of_play(folder)
                || left_out.contains(&unescaped.with_added_extension("json"))
                || folder
                    .ancestors()
                    .chain(unescaped.ancestors())
                    .any(|above| keys.contains(above));
            let files = if is_claimed { Vec::new() } else { store::list(entry.path())? };
            if !files.is_empty() {
                let (scene, root) = (SceneKey::of_goldens(folder), suite.goldens.clone());
                orphans.push(Self { folder: folder.into(), scene, owner: None, root, files });
            }
        }
        if !orphans.is_empty() {
            find_owners(suite, &mut orphans);
        }
        Ok(orphans)
    }

    /// The goldens, if there are any, in the folder of a play that is gone.
    pub(super) fn of_play(path: &Path) -> Result<Option<Self>> {
        let (root, folder) =
            (paths::parent(path).into(), PathBuf::from(path.file_name().unwrap_or_default()));
        let (scene, files) = (SceneKey::new(&folder, None), store::list(path)?);
        Ok(Some(Self { folder, scene, owner: None, root, files }).filter(|it| !it.files.is_empty()))
    }

    pub(super) fn path(&self) -> PathBuf {
        self.root.join(&self.folder)
    }

    /// Its timeline, if its scene is really gone and may have been renamed.
    pub(super) fn timeline(&self) -> Option<Timeline> {
        if self.owner.is_some() {
            return None;
        }
        let path = self.path().join(Golden::Timeline.file_name());
        store::timeline(&path, &store::bytes(&path).ok()??).ok()
    }

    /// Reports the goldens, or removes those that it is safe to.
    pub(super) fn settle(&self, mode: Mode) -> Outcome {
        let path = self.path();
        let mut outcome = Outcome::named(format!("{}/", slashed(&path)));
        let reason = self.reason_to_keep();
        if mode == Mode::Verify || reason.is_none() {
            let settled = mode.settle_orphans(self.files.clone(), &self.root, &mut outcome);
            outcome.errors.extend(settled.err());
        }
        if let Some(reason) = reason {
            for (_, file) in &self.files {
                let message = format!("this orphan is kept, as {reason}; move it or remove it");
                outcome.warnings.push(Problem::new(message).in_file(file));
            }
        }
        outcome
    }

    fn reason_to_keep(&self) -> Option<String> {
        if let Some(owner) = &self.owner {
            return Some(format!("it may belong to {} in another suite", slashed(owner)));
        }
        if store::holds_proof(&self.files) {
            return None;
        }
        Some("its folder holds no timeline or dump that this release knows".into())
    }
}

/// The folders of scenes and of goldens of each suite in the project file above this suite's goldens.
fn declared_suites(suite: &SuiteConfig) -> Vec<(PathBuf, PathBuf)> {
    let project = project_file_above(&suite.goldens).ok().flatten();
    let suites = project.iter().flat_map(|project| &project.suites);
    suites.filter_map(|other| other.scenes.clone().zip(other.goldens.clone())).collect()
}

/// The same folders of the suites that the project has when no flag is given, but for this suite.
pub(crate) fn other_suites(suite: &SuiteConfig) -> Vec<(PathBuf, PathBuf)> {
    let mut others = declared_suites(suite);
    others.push((suite.goldens.with_file_name(SCENES), suite.goldens.clone()));
    others.retain(|(scenes, goldens)| {
        !(paths::is_same(scenes, &suite.scenes) && paths::is_same(goldens, &suite.goldens))
    });
    others
}

/// Looks for each orphan's scene outside the suite, as when `--scenes` names a part of the scenes or
/// another folder of them.
fn find_owners(suite: &SuiteConfig, orphans: &mut [Orphan]) {
    let (declared, others) = (declared_suites(suite), other_suites(suite));
    let skipped: Vec<&Path> = declared.iter().map(|(scenes, _)| scenes.as_path()).collect();
    let nearby = files_near(suite, &skipped, orphans);
    for orphan in orphans {
        let path = orphan.path();
        let in_other_suite = others.iter().find_map(|(scenes, goldens)| {
            let file = scenes.join(SceneKey::of_goldens(&paths::within(&path, goldens)?).file);
            // A level is gone if the project that this suite has read no longer holds it.
            let was_read = paths::is_same(&file, &suite.scenes.join(&orphan.scene.file));
            Some(file).filter(|file| file.is_file() && !was_read)
        });
        let is_in_suite = suite.scenes.join(&orphan.scene.file).exists();
        let namesake =
            nearby.iter().find(|file| !is_in_suite && file.ends_with(&orphan.scene.file));
        let in_wider_suite = if is_in_suite { None } else { file_from_above(suite, orphan) };
        orphan.owner = in_other_suite.or(namesake.cloned()).or(in_wider_suite);
    }
}

/// The orphan's scene, if `--scenes` names a subfolder of the one that its goldens were accepted from.
fn file_from_above(suite: &SuiteConfig, orphan: &Orphan) -> Option<PathBuf> {
    let scenes = paths::absolute(suite.given.scenes.as_ref()?);
    let mut files = scenes.ancestors().skip(1).map(|above| above.join(&orphan.scene.file));
    files.find(|file| file.starts_with(&scenes) && file.is_file()).map(|it| paths::from_here(&it))
}

/// The files that are named as some orphan's scene is, in the folder that holds both the scenes and
/// the goldens, and outside those two and the `skipped` folders.
fn files_near(suite: &SuiteConfig, skipped: &[&Path], orphans: &[Orphan]) -> Vec<PathBuf> {
    /// The scenes and the goldens may lie far apart, with a whole disk between them.
    const MOST_ENTRIES: usize = 200_000;
    let names: HashSet<_> =
        orphans.iter().filter_map(|orphan| orphan.scene.file.file_name()).collect();
    let [scenes, goldens] = [&suite.scenes, &suite.goldens].map(|folder| paths::absolute(folder));
    let here = paths::absolute(Path::new(""));
    // With the goldens elsewhere, the search stays within the working folder.
    let is_top = |folder: &&Path| goldens.starts_with(folder) || *folder == here;
    let Some(top) = scenes.ancestors().find(is_top) else { return Vec::new() };

    let mut skipped: Vec<PathBuf> = skipped.iter().map(|folder| paths::absolute(folder)).collect();
    skipped.extend([scenes.clone(), goldens.clone()]);
    let is_searched = |entry: &DirEntry| {
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        !is_hidden && !skipped.iter().any(|folder| folder == entry.path())
    };
    let walk = WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_searched);
    let named = walk.take(MOST_ENTRIES).flatten().filter(|entry| names.contains(entry.file_name()));
    let files = named.filter(|entry| entry.path().is_file());
    files.map(|entry| paths::from_here(entry.path())).collect()
}
