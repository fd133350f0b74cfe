//! Keeping a command's output away from what it must not touch.

use std::path::{Component, Path, PathBuf};

use crate::status::{CommandResult, Failure};
use crate::terminal::shown;

/// Refuses an `--out` that is one of the files that were read.
pub(crate) fn refuse_input_as_output(out: &Path, inputs: &[PathBuf]) -> CommandResult<()> {
    let Ok(real) = out.canonicalize() else { return Ok(()) };
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
        let message = format!("--out {}: this file is an input; choose another", shown(out));
        return Err(Failure::Usage(message));
    }
    Ok(())
}

/// Whether a path, which need not exist yet, is in a folder, through any links.
pub(crate) fn lies_within(path: &Path, folder: &Path) -> bool {
    match (resolve(path), resolve(folder)) {
        (Some(path), Some(folder)) => path.starts_with(folder),
        _ => false,
    }
}

/// The absolute path, with the links followed in as much of it as exists.
pub(crate) fn resolve(path: &Path) -> Option<PathBuf> {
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
