//! The one rule for every file that is replaced or removed.
//!
//! A file may go only if it is shown to be ours, or if it is the very file that the user named. Even
//! then it stays if the run has read it. Every writer goes through [`Output`], which holds the rule.
//! `inputs` keeps the list of what was read, and `draft` writes a file whole or not at all.

mod draft;
mod inputs;

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

pub use draft::abandon_writes;
pub use draft::sweep;
pub use inputs::{note_input, protect_inputs};

use crate::error::{Error, Result};

/// A file to write or remove, with the reason why whatever is there now may go.
///
/// ```
/// use laige_core::io::output::Output;
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("index.html");
/// std::fs::write(&path, "my game")?;
/// let is_ours = |file: &std::path::Path| std::fs::read(file).is_ok_and(|old| old == b"report");
/// assert!(Output::chosen(&path, is_ours).write(|out| Ok(out.write_all(b"report")?)).is_err());
/// assert_eq!(std::fs::read(&path)?, b"my game");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    claim: Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Claim {
    Named,
    /// The program chose the path. Nothing is there, or a file that the program wrote.
    Ours,
    /// The program chose the path, and somebody else's file is there.
    Foreign,
    Updated,
}

impl Output {
    /// The very file that the user named. A link is followed, and a device or a pipe is written
    /// directly.
    pub fn named(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), claim: Claim::Named }
    }

    /// A file whose name the program chose, such as one in a folder that the user named. If something
    /// is there, `is_ours` must show that the program wrote it. A link is replaced, and not followed.
    pub fn chosen(path: impl Into<PathBuf>, is_ours: impl FnOnce(&Path) -> bool) -> Self {
        let path = path.into();
        let place = place_of(&path);
        let exists = || place.symlink_metadata().is_ok();
        // Another run may remove the file while it is being looked at.
        let is_foreign = exists() && !(place.is_file() && is_ours(&place)) && exists();
        Self { path, claim: if is_foreign { Claim::Foreign } else { Claim::Ours } }
    }

    /// A file that may be replaced though it was read: the caller has shown that its new bytes keep
    /// all that a person put there. A link is followed.
    pub fn updated(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), claim: Claim::Updated }
    }

    /// Fails, as bad input, if the rule forbids replacing or removing what is there. Writing and
    /// removing check this themselves, so call it only to fail before any work is done.
    pub fn check(&self) -> Result<()> {
        let reason = if self.claim != Claim::Updated && inputs::holds(&place_of(&self.path)) {
            "this file is an input, so it is kept; choose another place to write"
        } else if self.claim == Claim::Foreign {
            "laige-scene did not write this file, so it is kept; move it, or choose another folder"
        } else {
            return Ok(());
        };
        Err(Error::in_file(&self.path, reason))
    }

    /// Writes the file with whatever `fill` writes, making its folder if need be.
    ///
    /// If `fill` fails, the disk fills up or the process is killed, the file stays as it was.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.write_boxed(Box::new(fill)).map_err(|error| error.while_writing(&self.path))
    }

    fn write_boxed(&self, fill: draft::Fill<'_>) -> Result<()> {
        self.check()?;
        let path = &self.path;
        match fs::metadata(path) {
            Ok(_) if self.claim == Claim::Ours => draft::replace(path, fill),
            Ok(found) if found.is_file() => draft::replace(&fs::canonicalize(path)?, fill),
            Ok(_) => draft::stream(&fs::File::create(path)?, fill),
            Err(_) => draft::replace(path, fill),
        }
    }

    /// Removes the file, if it is there.
    pub fn remove(&self) -> Result<()> {
        self.check()?;
        match draft::retry_while_open(&mut || fs::remove_file(&self.path)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::writing(&self.path, &cause))
            }
            _ => Ok(()),
        }
    }
}

/// Writes the file at `path` with whatever `fill` writes, making its folder if need be.
///
/// If `fill` fails, the disk fills up or the process is killed, the file stays as it was. A link is
/// followed, and a device or a pipe is written directly. This is short for [`Output::named`].
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes/today.txt");
/// laige_core::io::output::write_file(&path, |out| Ok(out.write_all(b"whole")?))?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_file(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    Output::named(path.as_ref()).write(fill)
}

/// The absolute path that a path leads to once its missing folders are made. Links are followed in as
/// much of it as exists. There is none if the working folder is gone.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).ok()?.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Some(real)
}

/// Where a write to `path` would land. `new/../scene.json` leads nowhere until `new` is made, and
/// then leads to the scene.
fn place_of(path: &Path) -> PathBuf {
    if path.components().any(|part| part == Component::ParentDir)
        && let (Some(folder), Some(name)) = (path.parent().and_then(real_path), path.file_name())
    {
        return folder.join(name);
    }
    path.into()
}
