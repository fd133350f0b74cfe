//! The files of a commit or of the working tree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use laige_core::error::{Error, Result};
use laige_core::io::store::{Disk, FileStore};

use crate::config::{FILE_NAME, ProjectFile, paths};
use crate::git::{Checkout, Listing, Revision};
use crate::suite::listing::is_system_file;

pub(super) struct Tree {
    /// The repository's root.
    pub(super) root: PathBuf,
    pub(super) content: Content,
}

pub(super) enum Content {
    Commit(Arc<Revision>),
    Checkout(Arc<Checkout>),
}

impl Tree {
    pub(super) fn store(&self) -> Arc<dyn FileStore> {
        match &self.content {
            Content::Commit(revision) => revision.clone(),
            Content::Checkout(checkout) => checkout.clone(),
        }
    }

    /// Why the file at a path cannot be had, though this side had one there.
    pub(super) fn gap(&self, path: &Path) -> Option<String> {
        match &self.content {
            Content::Commit(revision) => revision.gap(path),
            Content::Checkout(checkout) => checkout.gap(path),
        }
    }

    /// The wanted files under a folder, as sorted paths within it. A folder that the tree lacks has none.
    pub(super) fn list(&self, folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Listing> {
        let folder = self.store().identity(&paths::absolute(folder));
        let listed = if folder.starts_with(&self.root) { &folder } else { &self.root };
        let listing = match &self.content {
            Content::Checkout(checkout) => checkout.list(listed, &is_wanted),
            Content::Commit(revision) => revision.list(listed),
        };
        let mut listing = listing.map_err(|why| Error::in_file(&self.root, why))?;
        let within = listing.files.iter().filter_map(|file| file.strip_prefix(&folder).ok());
        let wanted = within.filter(|file| is_wanted(file) && !file.iter().any(is_system_file));
        listing.files = wanted.map(Path::to_owned).collect();
        listing.files.sort();
        Ok(listing)
    }

    /// The project file that was named, or else the first in these folders, as this tree has it.
    pub(super) fn project_file(
        &self,
        named: Option<&Path>,
        folders: &[PathBuf],
    ) -> Result<Option<ProjectFile>> {
        let store = &*self.store();
        if let Some(path) = named {
            return ProjectFile::read_from(if store.is_file(path) { store } else { &Disk }, path)
                .map(Some);
        }
        let mut candidates = folders.iter().map(|folder| paths::from_here(folder).join(FILE_NAME));
        candidates
            .find(|path| store.is_file(path))
            .map(|path| ProjectFile::read_from(store, &path))
            .transpose()
    }
}
