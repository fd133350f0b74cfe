//! Which files differ between the two sides, and which scenes they can reach.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::case::Case;
use crate::config::paths;
use crate::git::Revision;
use laige_core::io::store::FileStore;
use laige_core::limits::IMAGE_BYTES;
use laige_import::reach;

pub(super) struct Changes {
    old: Arc<Revision>,
    new: Arc<dyn FileStore>,
    /// The paths that git lists, from the working folder. Some may only have been touched.
    listed: Vec<PathBuf>,
    /// The same paths, absolute.
    real: HashSet<PathBuf>,
    /// What [`differs`](Self::differs) has found so far. Many maps share a tileset.
    answers: Mutex<HashMap<PathBuf, bool>>,
}

impl Changes {
    /// The paths of `changed` count from `root`.
    pub(super) fn new(
        old: Arc<Revision>,
        new: Arc<dyn FileStore>,
        root: &Path,
        changed: &[PathBuf],
    ) -> Self {
        let real: Vec<PathBuf> = changed.iter().map(|path| root.join(path)).collect();
        let listed = real.iter().map(|path| paths::from_here(path)).collect();
        Self { old, new, listed, real: real.into_iter().collect(), answers: Mutex::default() }
    }

    pub(super) fn listed(&self) -> &[PathBuf] {
        &self.listed
    }

    /// Whether git lists the file, which may only have been touched.
    pub(super) fn is_listed(&self, path: &Path) -> bool {
        self.real.contains(&self.old.identity(path))
    }

    pub(super) fn is_on_new_side(&self, path: &Path) -> bool {
        self.new.is_file(path)
    }

    /// Whether any file that a case of the new side depends on has changed. With `mends_paths`, an
    /// image whose path is stale may be any file of its name.
    pub(super) fn reach(&self, case: &Case, mends_paths: bool) -> bool {
        if self.listed.is_empty() {
            return false;
        }
        let reach = reach(&case.scene, &case.options);
        if reach.files.iter().any(|file| self.differs(file)) {
            return true;
        }
        let stale = reach.files.iter().filter(|file| mends_paths && !self.new.is_file(file));
        let stale: HashSet<_> = stale.map(|file| file.file_name()).collect();
        let is_sought = |path: &Path| reach.includes(path) || stale.contains(&path.file_name());
        self.listed.iter().any(|path| is_sought(path) && self.differs(path))
    }

    /// Whether the file of a case itself has changed. A level may have a file of its own too.
    pub(super) fn edited(&self, case: &Case) -> bool {
        if case.place.level.is_some() {
            let files = reach(&case.scene, &case.options).files;
            let mut own = files.iter().filter(|file| file.extension() == Some("ldtkl".as_ref()));
            if let Some(file) = own.next() {
                return self.differs(file);
            }
        }
        self.differs(&case.scene)
    }

    /// Whether a path leads to other bytes on the new side than on the old.
    pub(super) fn differs(&self, path: &Path) -> bool {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&answer) = answers().get(path) {
            return answer;
        }
        let answer = self.compare(path);
        answers().insert(path.into(), answer);
        answer
    }

    fn compare(&self, path: &Path) -> bool {
        let exists = [self.old.is_file(path), self.new.is_file(path)];
        let real = self.old.identity(path);
        // For a file in a submodule, git lists the submodule.
        let is_listed = real.ancestors().any(|above| self.real.contains(above));
        let is_relinked =
            exists != [false, false] && self.new.identity(&real) != self.new.identity(path);
        if !is_listed && !is_relinked {
            return false;
        }
        match (self.old.read(path, IMAGE_BYTES), self.new.read(path, IMAGE_BYTES)) {
            (Ok(old), Ok(new)) => old != new && !is_same_text(&old, &new),
            _ => true,
        }
    }
}

/// Whether two texts differ only as a checkout's line ends do.
fn is_same_text(old: &[u8], new: &[u8]) -> bool {
    match (str::from_utf8(old), str::from_utf8(new)) {
        (Ok(old), Ok(new)) => old.lines().eq(new.lines()),
        _ => false,
    }
}
