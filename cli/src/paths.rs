//! Keeping a command's output away from what it must not touch.

use std::path::{Component, Path, PathBuf};

use crate::status::{Failure, Outcome};
use crate::terminal::shown;

/// Refuses an `--out` that is one of the files that were read.
pub(crate) fn spare(out: &Path, inputs: &[PathBuf]) -> Outcome<()> {
    let is_read = |real: PathBuf| {
        inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real))
    };
    if out.canonicalize().is_ok_and(is_read) {
        return Err(Failure::Usage(format!(
            "--out {}: this file is an input; choose another",
            shown(out)
        )));
    }
    Ok(())
}

/// Whether a path, which need not exist yet, is in a folder, through any links.
pub(crate) fn lies_within(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| {
        let mut real = PathBuf::new();
        for part in std::path::absolute(path).ok()?.components() {
            if part == Component::ParentDir {
                _ = real.pop()
            } else {
                real.push(part)
            }
            real = real.canonicalize().unwrap_or(real);
        }
        Some(real)
    };
    real(path).zip(real(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}
