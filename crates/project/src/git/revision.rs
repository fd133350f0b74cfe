//! The files of one commit, as a store that loaders read with no checkout.
//!
//! A path means what it would if the commit were checked out: the commit's own links are followed,
//! and a path that leaves the repository is read from the disk.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::command::path_of;
use super::objects::{Entry, ObjectId, Tree};
use super::repository::Repository;
use laige_core::io::codecs::is_lfs_pointer;
use laige_core::io::file_error::{FileError, Missing};
use laige_core::io::store::{Disk, FileStore, Version};
use laige_core::text::slashed;

#[derive(Debug)]
pub(crate) struct Revision {
    repository: Arc<Repository>,
    commit: ObjectId,
    /// What messages call the commit.
    label: String,
    working_folder: PathBuf,
    /// If it is known, the paths at which the working tree may differ from the commit.
    changed: Option<HashSet<PathBuf>>,
    gaps: Mutex<Vec<Gap>>,
    /// What [`resolve`](Self::resolve) has found so far.
    resolved: Mutex<HashMap<OsString, (PathBuf, Place)>>,
}

/// Something that was asked for and that the commit does not hold. Paths count from the root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Missing(PathBuf),
    LfsPointer(PathBuf),
    Submodule(PathBuf),
}

/// Where a path leads.
#[derive(Clone, Debug)]
enum Place {
    Outside,
    Nothing,
    File(ObjectId),
    Folder(ObjectId),
    /// At or below the submodule with this path from the root.
    InSubmodule(PathBuf),
}

impl Revision {
    pub(crate) fn new(repository: &Arc<Repository>, commit: &ObjectId, label: &str) -> Self {
        Self {
            repository: Arc::clone(repository),
            commit: commit.clone(),
            label: label.into(),
            working_folder: std::env::current_dir().unwrap_or_default(),
            changed: None,
            gaps: Mutex::default(),
            resolved: Mutex::default(),
        }
    }

    /// Reads from the working tree each file and submodule that is not among `changed`. That spares
    /// a partial clone and Git LFS from fetching what is already at hand.
    pub(crate) fn reusing_checkout(self, changed: &[PathBuf]) -> Self {
        Self { changed: Some(changed.iter().cloned().collect()), ..self }
    }

    /// What the reads so far did not find in the commit itself, in order.
    pub(crate) fn gaps(&self) -> Vec<Gap> {
        self.gaps.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The id of the file at a path, if there is one.
    pub(crate) fn blob(&self, path: &Path) -> Option<ObjectId> {
        match self.resolve(path) {
            Ok((_, Place::File(blob))) => Some(blob),
            _ => None,
        }
    }

    /// Whether a path is that of a submodule, or lies in one.
    pub(crate) fn is_in_submodule(&self, path: &Path) -> bool {
        matches!(self.resolve(path), Ok((_, Place::InSubmodule(_))))
    }

    /// Follows a path and its links, to an absolute path and what lies there.
    fn resolve(&self, path: &Path) -> Result<(PathBuf, Place), FileError> {
        let resolved = || self.resolved.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = resolved().get(path.as_os_str()) {
            return Ok(known.clone());
        }
        let found = self.follow(path)?;
        resolved().insert(path.into(), found.clone());
        Ok(found)
    }

    fn follow(&self, path: &Path) -> Result<(PathBuf, Place), FileError> {
        const MOST_LINKS: usize = 40;
        let (mut real, mut rest) = (self.working_folder.clone(), path.to_owned());
        'links: for _ in 0..MOST_LINKS {
            let mut parts = rest.components();
            while let Some(part) = parts.next() {
                match part {
                    Component::CurDir => {}
                    Component::ParentDir => _ = real.pop(),
                    _ => real.push(part),
                }
                if let Some(target) = self.link_target(&real)? {
                    real.pop();
                    rest = target.join(parts.as_path());
                    continue 'links;
                }
            }
            let place = match self.entry(&real)? {
                _ if !real.starts_with(self.repository.root()) => Place::Outside,
                Some((_, Entry::File(blob))) => Place::File(blob),
                Some((_, Entry::Folder(tree))) => Place::Folder(tree),
                Some((path, Entry::Submodule)) => Place::InSubmodule(path),
                Some((_, Entry::Link(_))) | None => Place::Nothing,
            };
            return Ok((real, place));
        }
        Err(FileError::Unavailable(format!("its links form a loop at {}", self.label)))
    }

    fn link_target(&self, real: &Path) -> Result<Option<PathBuf>, FileError> {
        const LONGEST_PATH: u64 = 1 << 20;
        if !real.starts_with(self.repository.root()) {
            return Ok(real.read_link().ok());
        }
        let Some((_, Entry::Link(blob))) = self.entry(real)? else { return Ok(None) };
        Ok(Some(path_of(&self.repository.objects.blob(&blob, LONGEST_PATH)?)))
    }

    /// The entry at an absolute path with no link above it, or the submodule on the way to it. It
    /// comes with its own path from the root.
    fn entry(&self, real: &Path) -> Result<Option<(PathBuf, Entry)>, FileError> {
        let Ok(inner) = real.strip_prefix(self.repository.root()) else { return Ok(None) };
        let (mut path, mut entry) = (PathBuf::new(), Entry::Folder(self.commit.clone()));
        for name in inner {
            let tree = match &entry {
                Entry::Folder(tree) => self.repository.objects.tree(tree)?,
                Entry::Submodule => break,
                Entry::File(_) | Entry::Link(_) => return Ok(None),
            };
            let Some(found) = find(&tree, name) else { return Ok(None) };
            path.push(name);
            entry = found.clone();
        }
        Ok(Some((path, entry)))
    }

    /// Whether the disk holds what the commit does at `real`.
    fn is_checked_out(&self, real: &Path, place: &Place) -> bool {
        let is_unchanged = |inner: &Path| {
            self.changed.as_ref().is_some_and(|changed| !changed.contains(inner)) && real.is_file()
        };
        match place {
            Place::Outside => true,
            Place::File(_) => is_unchanged(self.inner(real)),
            Place::InSubmodule(submodule) => is_unchanged(submodule),
            Place::Nothing | Place::Folder(_) => false,
        }
    }

    fn inner<'a>(&self, real: &'a Path) -> &'a Path {
        real.strip_prefix(self.repository.root()).unwrap_or(real)
    }

    fn read_blob(&self, blob: &ObjectId, inner: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
        let bytes = self.repository.objects.blob(blob, limit)?;
        if !is_lfs_pointer(&bytes) {
            return Ok(bytes);
        }
        match self.repository.filtered(blob, inner) {
            Ok(bytes) if bytes.len() as u64 > limit => Err(FileError::TooLarge(limit)),
            Ok(bytes) if !is_lfs_pointer(&bytes) => Ok(bytes),
            _ => {
                self.note(Gap::LfsPointer(inner.into()));
                Err(FileError::Unavailable(format!(
                    "at {} it is a Git LFS pointer whose file is not here; run `git lfs fetch --all`",
                    self.label
                )))
            }
        }
    }

    fn note(&self, gap: Gap) {
        let mut gaps = self.gaps.lock().unwrap_or_else(PoisonError::into_inner);
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }

    fn missing(&self) -> FileError {
        FileError::NotFound(Missing::Remark(format!(" at {}", self.label)))
    }

    fn in_submodule(&self, submodule: &Path) -> FileError {
        FileError::Unavailable(format!(
            "it is in the submodule {}, whose files at {} this repository does not hold",
            slashed(submodule),
            self.label
        ))
    }

    /// Adds the files under a folder. `above` holds the trees on the way, to stop a loop of links.
    fn list(
        &self,
        folder: &Path,
        tree: ObjectId,
        above: &mut Vec<ObjectId>,
        files: &mut Vec<PathBuf>,
    ) -> Result<(), FileError> {
        if above.contains(&tree) {
            return Ok(());
        }
        let entries = self.repository.objects.tree(&tree)?;
        above.push(tree);
        for (name, entry) in entries.iter() {
            let path = folder.join(name);
            match entry {
                Entry::File(_) => files.push(path),
                Entry::Folder(tree) => self.list(&path, tree.clone(), above, files)?,
                Entry::Link(_) => match self.resolve(&path) {
                    Ok((_, Place::Folder(tree))) => self.list(&path, tree, above, files)?,
                    _ if self.is_file(&path) => files.push(path),
                    _ => {}
                },
                Entry::Submodule => {}
            }
        }
        above.pop();
        Ok(())
    }
}

/// Looks a name up as the disk would: é is found however it is composed, and on Windows and macOS
/// letter case does not count.
fn find<'a>(tree: &'a Tree, name: &OsStr) -> Option<&'a Entry> {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let fold = |name: &OsStr| {
        let name: String = name.to_str()?.nfc().collect();
        Some(if ignores_case { name.to_lowercase() } else { name })
    };
    if tree.contains_key(name) || (name.is_ascii() && !ignores_case) {
        return tree.get(name);
    }
    let wanted = fold(name)?;
    tree.iter().find(|(other, _)| fold(other).as_ref() == Some(&wanted)).map(|(_, entry)| entry)
}

impl FileStore for Revision {
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
        let (real, place) = self.resolve(path)?;
        if let Place::InSubmodule(submodule) = &place {
            self.note(Gap::Submodule(submodule.clone()));
        }
        if self.is_checked_out(&real, &place) {
            return Disk.read(&real, limit);
        }
        match place {
            Place::File(blob) => self.read_blob(&blob, self.inner(&real), limit),
            Place::Folder(_) => Err(FileError::Folder),
            Place::InSubmodule(submodule) => Err(self.in_submodule(&submodule)),
            Place::Nothing | Place::Outside => {
                self.note(Gap::Missing(self.inner(&real).into()));
                Err(self.missing())
            }
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        match self.resolve(path) {
            Ok((_, Place::File(_))) => true,
            Ok((real, Place::Outside | Place::InSubmodule(_))) => Disk.is_file(&real),
            _ => false,
        }
    }

    fn files_under(&self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        match self.resolve(folder)?.1 {
            Place::Folder(tree) => {
                let mut files = Vec::new();
                self.list(folder, tree, &mut Vec::new(), &mut files)?;
                Ok(files)
            }
            Place::Outside | Place::InSubmodule(_) => Disk.files_under(folder),
            Place::Nothing | Place::File(_) => Err(self.missing()),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.resolve(path).map_or_else(|_| path.into(), |(real, _)| real)
    }

    fn version(&self, path: &Path) -> Option<Version> {
        match self.resolve(path).ok()? {
            (_, Place::File(blob)) => Some(Version::of(&blob.0)),
            _ => None,
        }
    }
}
