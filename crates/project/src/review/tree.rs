//! The files of a commit or of the working tree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{FILE_NAME, ProjectFile, paths};
use crate::git::Revision;
use crate::suite::listing::is_system_file;
use laige_core::error::{Error, Result};
use laige_core::io::file_error::FileError;
use laige_core::io::store::{Disk, FileStore};

pub(super) struct Tree {
    pub(super) store: Arc<dyn FileStore>,
    /// The repository's root.
    root: PathBuf,
    content: Content,
}

enum Content {
    Commit(Arc<Revision>),
    /// Every path that git does not ignore, from the root. Its file may have been deleted.
    Checkout(Vec<PathBuf>),
}

impl Tree {
    pub(super) fn of_commit(root: &Path, revision: Arc<Revision>) -> Self {
        Self { store: revision.clone(), root: root.into(), content: Content::Commit(revision) }
    }

    pub(super) fn of_checkout(root: &Path, paths: Vec<PathBuf>) -> Self {
        Self { store: Arc::new(Disk), root: root.into(), content: Content::Checkout(paths) }
    }

    /// The files under a folder, as sorted paths within it. A folder that the tree lacks has none.
    pub(super) fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let folder = self.store.identity(&paths::absolute(folder));
        let listed = if folder.starts_with(&self.root) { &folder } else { &self.root };
        let all = match &self.content {
            Content::Checkout(known) => self.checked_out_under(listed, known),
            Content::Commit(revision) if revision.is_in_submodule(listed) => Vec::new(),
            Content::Commit(revision) => match revision.files_under(listed) {
                Err(FileError::NotFound(_)) => Vec::new(),
                files => files.map_err(|why| Error::in_file(&self.root, why))?,
            },
        };
        let within = all.iter().filter_map(|file| file.strip_prefix(&folder).ok());
        let wanted = within.filter(|file| !file.iter().any(is_system_file));
        let mut files: Vec<PathBuf> = wanted.map(Path::to_owned).collect();
        files.sort_by(Ord::cmp);
        Ok(files)
    }

    /// The project file that was named, or else the first in these folders, as this tree has it.
    pub(super) fn project_file(
        &self,
        named: Option<&Path>,
        folders: &[PathBuf],
    ) -> Result<Option<ProjectFile>> {
        if let Some(path) = named {
            let store: &dyn FileStore = if self.store.is_file(path) { &*self.store } else { &Disk };
            return ProjectFile::read_from(store, path).map(Some);
        }
        let mut candidates = folders.iter().map(|folder| paths::from_here(folder).join(FILE_NAME));
        match candidates.find(|path| self.store.is_file(path)) {
            Some(path) => ProjectFile::read_from(&*self.store, &path).map(Some),
            None => Ok(None),
        }
    }

    /// The absolute paths of the known files under a folder of the repository.
    fn checked_out_under(&self, folder: &Path, known: &[PathBuf]) -> Vec<PathBuf> {
        let inner = folder.strip_prefix(&self.root).unwrap_or(folder);
        // Comparing bytes first is far quicker than comparing names, and rules out most paths.
        let first = inner.iter().next().unwrap_or_default().as_encoded_bytes();
        let is_inside = |path: &&PathBuf| {
            path.as_os_str().as_encoded_bytes().starts_with(first) && path.starts_with(inner)
        };
        let mut files = Vec::new();
        for path in known.iter().filter(is_inside).map(|path| self.root.join(path)) {
            if path.is_file() {
                files.push(path);
            } else if path.is_symlink() && self.leads_below(&path) {
                files.extend(Disk.files_under(&path).unwrap_or_default());
            }
        }
        files
    }

    /// Whether a link leads to a folder of the repository, and not to one that holds the link itself.
    fn leads_below(&self, link: &Path) -> bool {
        link.canonicalize()
            .is_ok_and(|real| real.starts_with(&self.root) && !link.starts_with(real))
    }
}
