//! The files that this process has read, known by what they are and not by how they are spelt.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

#[derive(Default)]
struct Inputs {
    /// Those that have not been looked up yet. Most runs replace nothing, and never need to.
    noted: HashSet<PathBuf>,
    known: HashMap<FileId, PathBuf>,
}

static INPUTS: OnceLock<Mutex<Inputs>> = OnceLock::new();

/// From now on, no [`Output`](super::Output) of this process replaces or removes a file that this
/// library has read, whether it is reached through a link, `..` or another letter case. Goldens that
/// are read as goldens do not count.
///
/// It suits a command, which calls it first. A program that opens an image in order to save it
/// again should not.
pub fn protect_inputs() {
    INPUTS.get_or_init(Mutex::default);
}

/// Counts a file that the program reads by itself among those that [`protect_inputs`] guards.
pub fn note_input(path: &Path) {
    if let Some(mut inputs) = inputs() {
        inputs.noted.insert(path.into());
    }
}

/// Whether a path leads to a file that was read.
pub(super) fn holds(path: &Path) -> bool {
    let (Some(id), Some(mut inputs)) = (file_id(path), inputs()) else { return false };
    for noted in std::mem::take(&mut inputs.noted) {
        inputs.known.extend(file_id(&noted).map(|id| (id, noted)));
    }
    // The id of an input that has since been removed may have gone to another file.
    inputs.known.get(&id).is_some_and(|input| file_id(input) == Some(id))
}

fn inputs() -> Option<MutexGuard<'static, Inputs>> {
    Some(INPUTS.get()?.lock().unwrap_or_else(PoisonError::into_inner))
}

/// The device and the inode.
#[cfg(unix)]
type FileId = [u64; 2];

#[cfg(unix)]
fn file_id(path: &Path) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    let file = path.metadata().ok().filter(|found| found.is_file())?;
    Some([file.dev(), file.ino()])
}

/// The path as the disk spells it. Two hard links count as two files, which is safe: a file is
/// replaced by a rename, and that leaves its other names as they were.
#[cfg(not(unix))]
type FileId = PathBuf;

#[cfg(not(unix))]
fn file_id(path: &Path) -> Option<FileId> {
    path.canonicalize().ok().filter(|real| real.is_file())
}
