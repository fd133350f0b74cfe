//! Finding the project that a command means: from the working folder upwards, or from the path of a
//! scene that it was given.

use std::path::{Path, PathBuf};

use super::file::{FILE_NAME, ProjectFile};
use super::paths;
use super::settings::{GOLDENS, SCENES};
use laige_core::error::{Problem, Result};
use laige_core::text::slashed;

/// How a project was found. That decides whether the programs that its file names may be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// The caller named its file, as `--config` does.
    Named,
    /// It is the working folder, with or without a project file.
    InWorkingFolder,
    /// It is above the working folder, in the same repository.
    AboveInRepository,
    /// It is above the working folder, and neither is in a repository.
    AboveOutsideRepository,
    /// A filter's path led to it, and it is not the working folder's project.
    ThroughFilter,
}

/// A project's folder, and its project file if it has one.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub(crate) root: PathBuf,
    pub(crate) file: Option<ProjectFile>,
    pub(crate) found: Found,
}

impl Location {
    /// The working folder, with no project file.
    pub(crate) fn here() -> Self {
        Self { root: PathBuf::new(), file: None, found: Found::InWorkingFolder }
    }

    pub(crate) fn named(file: &Path) -> Result<Self> {
        let file = ProjectFile::read(file)?;
        Ok(Self { root: file.folder().into(), file: Some(file), found: Found::Named })
    }

    fn open(root: &Path, found: Found) -> Result<Self> {
        let root = paths::from_here(root);
        let path = root.join(FILE_NAME);
        let file = if has_project_file(&root) { Some(ProjectFile::read(&path)?) } else { None };
        Ok(Self { root, file, found })
    }

    /// Whether a path lies among this project's scenes or goldens.
    fn covers(&self, path: &Path) -> bool {
        let folders: Vec<PathBuf> = match &self.file {
            Some(file) => {
                let folders = file.suites.iter().flat_map(|suite| [&suite.scenes, &suite.goldens]);
                folders.flatten().cloned().collect()
            }
            None => vec![self.root.join(SCENES), self.root.join(GOLDENS)],
        };
        folders.iter().any(|folder| paths::within(path, folder).is_some())
    }
}

/// The working folder's project, unless the filters' paths lie outside it and in another.
pub(crate) fn locate(filters: &[&Path]) -> Result<Location> {
    let here = paths::absolute(Path::new(""));
    let own = match root_above(&here) {
        Some(root) if root == here => Location::open(&root, Found::InWorkingFolder)?,
        Some(root) if here.ancestors().any(is_repository_root) => {
            Location::open(&root, Found::AboveInRepository)?
        }
        Some(root) => Location::open(&root, Found::AboveOutsideRepository)?,
        None => Location::here(),
    };

    let mut roots: Vec<PathBuf> = Vec::new();
    for filter in filters {
        // A filter may end in a glob, a level or a file that is gone.
        let start = filter.ancestors().find(|path| path.exists());
        let root = match start {
            Some(start) if !own.covers(start) => root_above(&paths::absolute(start)),
            Some(_) => Some(paths::absolute(&own.root)),
            None => None,
        };
        if let Some(root) = root
            && !roots.iter().any(|other| paths::is_same(other, &root))
        {
            roots.push(root);
        }
    }
    match &roots[..] {
        [root] if !paths::is_same(root, &own.root) => Location::open(root, Found::ThroughFilter),
        [first, second, ..] => {
            let [first, second] =
                [first, second].map(|root| slashed(paths::or_here(&paths::from_here(root))));
            let message = format!(
                "the filters lie in two projects, {first:?} and {second:?}; run the command once for each"
            );
            Err(Problem::new(message).into())
        }
        _ => Ok(own),
    }
}

/// The nearest project file at or above a path.
pub(crate) fn project_file_above(path: &Path) -> Result<Option<ProjectFile>> {
    let folders = folders_to_search(&paths::absolute(path));
    let Some(root) = folders.iter().find(|folder| has_project_file(folder)) else {
        return Ok(None);
    };
    let root = if path.is_absolute() { root.clone() } else { paths::from_here(root) };
    ProjectFile::read(&root.join(FILE_NAME)).map(Some)
}

/// The nearest folder with a project file, or else the nearest with `scenes/` and `goldens/`.
fn root_above(start: &Path) -> Option<PathBuf> {
    let folders = folders_to_search(start);
    let has_both = |folder: &Path| folder.join(SCENES).is_dir() && folder.join(GOLDENS).is_dir();
    let with_file = folders.iter().find(|folder| has_project_file(folder));
    with_file.or_else(|| folders.iter().find(|folder| has_both(folder))).cloned()
}

/// `start` and the folders above it, as far as a repository's root or a working folder with `scenes/`.
pub(crate) fn folders_to_search(start: &Path) -> Vec<PathBuf> {
    let here = paths::absolute(Path::new(""));
    let mut folders = Vec::new();
    for folder in start.ancestors() {
        folders.push(folder.to_owned());
        if is_repository_root(folder) || (folder == here && folder.join(SCENES).is_dir()) {
            break;
        }
    }
    folders
}

/// A broken link counts, so that it is reported and not passed over.
fn has_project_file(folder: &Path) -> bool {
    folder.join(FILE_NAME).symlink_metadata().is_ok()
}

/// In a linked worktree and in a submodule, `.git` is a file.
fn is_repository_root(folder: &Path) -> bool {
    folder.join(".git").exists()
}
