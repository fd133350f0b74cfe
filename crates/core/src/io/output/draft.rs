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
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

const DRAFT_PREFIX: &str = ".laige-scene-";
const DRAFT_SUFFIX: &str = ".tmp";

/// What writes a file's bytes.
pub(super) type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + 'a>;

/// Puts a new file at `path` itself, in place of any file or link that is there.
pub(super) fn replace(path: &Path, fill: Fill<'_>) -> Result<()> {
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
    let placed = written.and_then(|()| rename(draft, path).map_err(failed));
    drafts().iter_mut().for_each(|open| open.retain(|other| *other != draft_path));
    placed
}

fn rename(mut draft: NamedTempFile, path: &Path) -> io::Result<()> {
    // Unlike `NamedTempFile::persist`, `fs::rename` takes a path of over 260 characters on Windows.
    retry_while_open(&mut || fs::rename(draft.path(), path))?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Windows refuses to replace or remove a file that a viewer, an indexer or a virus scanner has open.
/// Most let go at once, so the change is tried again for about two seconds.
pub(super) fn retry_while_open(change: &mut dyn FnMut() -> io::Result<()>) -> io::Result<()> {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    const OPEN_ELSEWHERE: &[i32] = if cfg!(windows) { &[5, 32, 33] } else { &[] };
    retry(OPEN_ELSEWHERE, Duration::from_millis(2), change)
}

/// Tries `change` again while it fails with one of the system's `codes`. Each pause is twice the last.
fn retry(
    codes: &[i32],
    first_pause: Duration,
    change: &mut dyn FnMut() -> io::Result<()>,
) -> io::Result<()> {
    const MAX_PAUSES: u32 = 10;
    let mut pauses = 0;
    loop {
        match change() {
            Err(cause) if cause.raw_os_error().is_some_and(|code| codes.contains(&code)) => {
                if pauses == MAX_PAUSES {
                    let message = format!("{cause}; another program may have the file open");
                    return Err(io::Error::new(cause.kind(), message));
                }
                std::thread::sleep(first_pause * (1 << pauses));
                pauses += 1;
            }
            result => return result,
        }
    }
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

pub(super) fn stream(file: &File, fill: Fill<'_>) -> Result<()> {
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
fn is_draft(name: &str) -> bool {
    name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX)
}

/// Removes the drafts in `folder` whose writers are gone. What cannot be removed harms nothing.
pub fn sweep(folder: &Path) {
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
    use crate::io::output::write_file;

    #[test]
    fn a_target_that_is_open_is_waited_for_and_no_other_failure_is() {
        let try_with = |code: i32, failures: u32| {
            let mut tries = 0;
            let result = retry(&[32], Duration::ZERO, &mut || {
                tries += 1;
                if tries <= failures { Err(io::Error::from_raw_os_error(code)) } else { Ok(()) }
            });
            (tries, result.err().map(|error| error.to_string().contains("have the file open")))
        };
        assert_eq!(try_with(32, 3), (4, None));
        assert_eq!(try_with(32, 99), (11, Some(true)));
        assert_eq!(try_with(2, 3), (1, Some(false)));
    }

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
