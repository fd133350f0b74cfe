//! The files of a commit or of the index, as a store that loaders read with no checkout.
//!
//! A path means what it would in a checkout: the commit's own links are followed, a submodule's files
//! come from its own repository.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use laige_core::io::codecs::is_lfs_pointer;
use laige_core::io::file_error::{FileError, Missing};
use laige_core::io::store::{Disk, FileStore, Version};
use laige_core::limits::IMAGE_BYTES;
use laige_core::text::slashed;
use unicode_normalization::UnicodeNormalization;

use super::blobs::Blob;
use super::command::path_of;
use super::objects::{Entry, ObjectId, Tree};
use super::repository::{Indexed, Repository};
use crate::config::paths::from_here;

#[derive(Debug)]
pub(crate) struct Revision {
    repository: Arc<Repository>,
    top: Entry,
    /// What messages call it.
    label: String,
    working_folder: PathBuf,
    /// Whether a file that git cannot know of is taken from the disk, as it is today.
    borrows_from_disk: bool,
    resolved: Mutex<HashMap<OsString, (PathBuf, Place)>>,
    gaps: Mutex<HashMap<PathBuf, Option<String>>>,
}

/// Where a path leads. A file or a folder comes with the repository that holds it.
#[derive(Clone, Debug)]
enum Place {
    Outside,
    Nothing,
    File(Arc<Repository>, ObjectId),
    Link(Arc<Repository>, ObjectId),
    Folder(Arc<Tree>),
    /// At or below a submodule whose commit is not at hand. It has the submodule's absolute path.
    InSubmodule(PathBuf, ObjectId),
}

/// The files under a folder, and the submodules there whose commits are not at hand.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) submodules: Vec<(PathBuf, ObjectId)>,
}

impl Revision {
    pub(crate) fn new(repository: &Arc<Repository>, commit: &ObjectId, label: &str) -> Self {
        Self::of_entry(repository, Entry::Folder(commit.clone()), label)
    }

    /// A revision of just these paths of the index.
    pub(crate) fn of_index<'a>(
        repository: &Arc<Repository>,
        paths: impl IntoIterator<Item = &'a Indexed>,
    ) -> Self {
        let mut top = Entry::Listed(Arc::default());
        for indexed in paths {
            let mut entry = &mut top;
            for name in &indexed.path {
                let Entry::Listed(tree) = entry else { break };
                let below = Arc::make_mut(tree).entry(name.into());
                entry = below.or_insert_with(|| Entry::Listed(Arc::default()));
            }
            *entry = indexed.entry.clone();
        }
        Self::of_entry(repository, top, "the index")
    }

    fn of_entry(repository: &Arc<Repository>, top: Entry, label: &str) -> Self {
        Self {
            repository: Arc::clone(repository),
            top,
            label: label.into(),
            working_folder: std::env::current_dir().unwrap_or_default(),
            borrows_from_disk: false,
            resolved: Mutex::default(),
            gaps: Mutex::default(),
        }
    }

    /// Reads what lies outside the repository from the disk. That is only a guess at what it was.
    pub(crate) fn borrowing_from_disk(self) -> Self {
        Self { borrows_from_disk: true, ..self }
    }

    /// Whether the file at a path is stored as exactly these bytes.
    pub(crate) fn stores(&self, path: &Path, bytes: &[u8]) -> bool {
        matches!(self.resolve(path), Ok((_, Place::File(_, blob))) if blob.is_of(bytes))
    }

    /// Whether a path is that of a file, or may be, since it lies in a submodule that is not at hand.
    pub(crate) fn may_hold(&self, path: &Path) -> bool {
        matches!(self.resolve(path), Ok((_, Place::File(..) | Place::InSubmodule(..))) | Err(_))
    }

    /// Why git cannot give the file that a checkout had at this path, and what would mend that. There
    /// is no gap where git can give the file, or where there was none.
    pub(crate) fn gap(&self, path: &Path) -> Option<String> {
        let gaps = || self.gaps.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = gaps().get(path) {
            return known.clone();
        }
        let gap = self
            .find_gap(path)
            .map(|why| format!("{}: {why}", slashed(&from_here(&self.identity(path)))));
        gaps().insert(path.into(), gap.clone());
        gap
    }

    fn find_gap(&self, path: &Path) -> Option<String> {
        if let Err(FileError::Unavailable(why)) = self.read(path, IMAGE_BYTES) {
            return Some(why);
        }
        let (real, place) = self.resolve(path).ok()?;
        match place {
            Place::Nothing if Disk.is_file(&real) && self.repository.ignores(self.inner(&real)) => {
                Some(format!("git ignores it, so {} lacks it; commit it", self.label))
            }
            Place::File(..) if self.repository.is_filtered(self.inner(&real)) => {
                let is_raw =
                    self.read(path, IMAGE_BYTES).is_ok_and(|bytes| self.stores(path, &bytes));
                is_raw.then(|| "the git filter that it is stored through is not set up here".into())
            }
            _ => None,
        }
    }

    /// What lies under a folder. Each path starts with `folder`.
    pub(crate) fn list(&self, folder: &Path) -> Result<Listing, FileError> {
        let mut listing = Listing::default();
        self.add_to(&mut listing, folder, &mut Vec::new())?;
        Ok(listing)
    }

    /// `above` holds the real folders on the way, to stop a loop of links.
    fn add_to(
        &self,
        listing: &mut Listing,
        path: &Path,
        above: &mut Vec<PathBuf>,
    ) -> Result<(), FileError> {
        match self.resolve(path)? {
            (real, Place::Folder(tree)) if !above.contains(&real) => {
                above.push(real);
                for (name, entry) in tree.iter() {
                    match entry {
                        Entry::File(_) => listing.files.push(path.join(name)),
                        // A link may be broken, or may loop.
                        Entry::Link(_) => _ = self.add_to(listing, &path.join(name), above),
                        _ => self.add_to(listing, &path.join(name), above)?,
                    }
                }
                above.pop();
            }
            (_, Place::InSubmodule(submodule, commit)) => {
                listing.submodules.push((submodule, commit))
            }
            _ if !above.is_empty() && self.is_file(path) => listing.files.push(path.into()),
            _ => {}
        }
        Ok(())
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
        const MAX_LINKS: usize = 40;
        const MAX_LINK_BYTES: u64 = 1 << 20;
        let (mut real, mut rest) = (self.working_folder.clone(), path.to_owned());
        'links: for _ in 0..MAX_LINKS {
            let mut parts = rest.components();
            while let Some(part) = parts.next() {
                match part {
                    Component::CurDir => {}
                    Component::ParentDir => _ = real.pop(),
                    _ => real.push(part),
                }
                let target = match self.place(&real)? {
                    Place::Link(holder, blob) => {
                        Some(path_of(&holder.objects.blob(&blob, MAX_LINK_BYTES)?))
                    }
                    Place::Outside => real.read_link().ok(),
                    _ => None,
                };
                if let Some(target) = target {
                    real.pop();
                    rest = target.join(parts.as_path());
                    continue 'links;
                }
            }
            return self.place(&real).map(|place| (real, place));
        }
        Err(FileError::Unavailable(format!("its links form a loop at {}", self.label)))
    }

    /// What lies at an absolute path with no link above it.
    fn place(&self, real: &Path) -> Result<Place, FileError> {
        let Ok(inner) = real.strip_prefix(self.repository.root()) else {
            return Ok(Place::Outside);
        };
        let (mut holder, mut entry) = (Arc::clone(&self.repository), self.top.clone());
        let (mut names, mut path) = (inner.iter(), PathBuf::new());
        loop {
            let tree = match entry {
                Entry::Listed(tree) => tree,
                Entry::Folder(id) => holder.objects.tree(&id)?,
                Entry::Submodule(commit) => {
                    let submodule = holder.submodule(&path);
                    let tree = submodule.as_ref().and_then(|it| it.objects.tree(&commit).ok());
                    let (Some(submodule), Some(tree)) = (submodule, tree) else {
                        return Ok(Place::InSubmodule(holder.root().join(path), commit));
                    };
                    (holder, path) = (submodule, PathBuf::new());
                    tree
                }
                _ if names.next().is_some() => return Ok(Place::Nothing),
                Entry::File(blob) => return Ok(Place::File(holder, blob)),
                Entry::Link(blob) => return Ok(Place::Link(holder, blob)),
            };
            let Some(name) = names.next() else { return Ok(Place::Folder(tree)) };
            let Some(found) = find(&tree, name) else { return Ok(Place::Nothing) };
            path.push(name);
            entry = found.clone();
        }
    }

    fn inner<'a>(&self, real: &'a Path) -> &'a Path {
        real.strip_prefix(self.repository.root()).unwrap_or(real)
    }

    fn missing(&self) -> FileError {
        FileError::NotFound(Missing::Remark(format!(" at {}", self.label)))
    }

    fn in_submodule(&self, submodule: &Path, commit: &ObjectId) -> FileError {
        FileError::Unavailable(format!(
            "it is in the submodule {}, whose commit {} is not here; run `git submodule update \
             --init`, and `git fetch` in the submodule",
            slashed(self.inner(submodule)),
            commit.short()
        ))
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
        match place {
            Place::File(holder, id) => {
                let commit = match &self.top {
                    Entry::Folder(commit) if Arc::ptr_eq(&holder, &self.repository) => Some(commit),
                    _ => None,
                };
                let bytes =
                    Blob { repository: &holder, id: &id, path: &real, commit }.read(limit)?;
                if is_lfs_pointer(&bytes) {
                    return Err(FileError::Unavailable(format!(
                        "at {} it is a Git LFS pointer whose file is not here; run `git lfs fetch --all`",
                        self.label
                    )));
                }
                Ok(bytes)
            }
            Place::Outside if self.borrows_from_disk || !Disk.is_file(&real) => {
                Disk.read(&real, limit)
            }
            Place::Outside => Err(FileError::Unavailable(format!(
                "it is outside the repository, so {} lacks it; move it inside",
                self.label
            ))),
            Place::Folder(_) => Err(FileError::Folder),
            Place::InSubmodule(submodule, commit) => Err(self.in_submodule(&submodule, &commit)),
            Place::Nothing | Place::Link(..) => Err(self.missing()),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        match self.resolve(path) {
            Ok((_, Place::File(..))) => true,
            Ok((real, Place::Outside)) => self.borrows_from_disk && Disk.is_file(&real),
            _ => false,
        }
    }

    fn files_under(&self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        match self.resolve(folder)?.1 {
            Place::Folder(_) => Ok(self.list(folder)?.files),
            Place::Outside => Disk.files_under(folder),
            Place::InSubmodule(submodule, commit) => Err(self.in_submodule(&submodule, &commit)),
            Place::Nothing | Place::File(..) | Place::Link(..) => Err(self.missing()),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.resolve(path).map_or_else(|_| path.into(), |(real, _)| real)
    }

    fn version(&self, path: &Path) -> Option<Version> {
        match self.resolve(path).ok()? {
            (_, Place::File(_, blob)) => Some(Version::of(&blob.0)),
            (real, Place::InSubmodule(_, commit)) => {
                Some(Version::of(format!("{commit} {real:?}")))
            }
            _ => None,
        }
    }
}
