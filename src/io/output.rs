//! Writing a file whole or not at all.
//!
//! A file is written as a draft beside its place and renamed into it. A draft is locked for as long
//! as its writer lives, so a later run can tell what a killed one left from what a running one
//! needs.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::base::error::{Error, Result};

const DRAFT_PREFIX: &str = ".laige-scene-";
const DRAFT_SUFFIX: &str = ".tmp";

/// Writes the file at `path` with whatever `fill` writes, making its folder if need be.
///
/// If `fill` fails, the disk fills up or the process is killed, the file stays as it was. A link is
/// followed, and a device or a pipe is written directly.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes/today.txt");
/// laige_scene::write_file(&path, |out| Ok(out.write_all(b"whole")?))?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_file(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let written = match fs::metadata(path) {
        Ok(found) if found.is_file() => {
            fs::canonicalize(path).map_err(Error::from).and_then(|real| replace(&real, fill))
        }
        Ok(_) => File::create(path).map_err(Error::from).and_then(|file| stream(&file, fill)),
        Err(_) => replace(path, fill),
    };
    written.map_err(|error| error.while_writing(path))
}

/// Puts a new file at `path` itself, in place of any file or link that is there.
pub(crate) fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let failed = |cause: io::Error| Error::writing(path, &cause);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(failed)?;
    sweep_once(folder);
    let draft = {
        let mut drafts = drafts();
        let open = drafts.as_mut().ok_or_else(|| failed(io::ErrorKind::Interrupted.into()))?;
        locked_draft(folder).inspect(|draft| open.push(draft.path().into())).map_err(failed)?
    };
    let draft_path = draft.path().to_owned();
    let written = stream(draft.as_file(), fill).map_err(|error| error.while_writing(path));
    let placed = written
        .and_then(|()| draft.persist(path).map(drop).map_err(|refused| failed(refused.error)));
    drafts().iter_mut().for_each(|open| open.retain(|other| *other != draft_path));
    placed
}

/// Removes the drafts of all files that are being written, and makes every later write fail.
///
/// Call it from a Ctrl-C handler, just before exiting, to leave nothing half written.
pub fn abandon_writes() {
    for draft in drafts().take().into_iter().flatten() {
        let _ = fs::remove_file(draft);
    }
}

/// This process's drafts, until they are abandoned.
fn drafts() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    static DRAFTS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stream(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    fill(&mut out)?;
    Ok(out.flush()?)
}

fn locked_draft(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // Opened by hand, so that it has the permissions of any other new file.
        let draft = (tempfile::Builder::new().prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX))
            .make_in(folder, |path| File::create_new(path))?;
        // Where the file system has no locks, no sweep can take one either.
        let _ = draft.as_file().lock();
        // Another run's sweep may have come between creating and locking.
        if draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

/// Whether a file's name is that of a draft.
pub(crate) fn is_draft(name: &str) -> bool {
    name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX)
}

/// Removes the drafts in `folder` whose writers are gone. What cannot be removed harms nothing.
pub(crate) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Sweeps a folder the first time that it is written to. Listing it for each file would make a long
/// run of frames quadratic.
fn sweep_once(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.into()) {
        sweep(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        fs::write(&path, "old").unwrap();
        let error = write_file(&path, |out| {
            out.write_all(&[0; 1 << 20])?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert_eq!(error.unwrap_err().problems()[0].file(), Some(&*path.canonicalize().unwrap()));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_sweep_takes_only_abandoned_drafts() {
        let folder = tempfile::tempdir().unwrap();
        let abandoned = folder.path().join(".laige-scene-abc.tmp");
        fs::write(&abandoned, "half").unwrap();
        let live = locked_draft(folder.path()).unwrap();
        sweep(folder.path());
        assert!(!abandoned.exists());
        assert!(live.path().exists());
    }
}
