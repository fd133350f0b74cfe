//! Keeping a command's output away from what it must not touch.

use std::path::{Component, Path, PathBuf};

use crate::status::{CommandResult, Failure};
use crate::terminal::shown;

/// Refuses an `--out` that is one of the files that were read, or a folder whose numbered pictures
/// would replace one.
pub(crate) fn refuse_input_as_output(out: &Path, inputs: &[PathBuf]) -> CommandResult<()> {
    let Some(real) = resolve(out) else { return Ok(()) };
    let is_replaced = |input: PathBuf| {
        let name = input.file_name().unwrap_or_default().to_string_lossy();
        let number = name.strip_suffix(".png").unwrap_or_default();
        let is_numbered = number.len() >= 6 && number.bytes().all(|byte| byte.is_ascii_digit());
        input == real || (is_numbered && input.parent() == Some(&real))
    };
    if inputs.iter().filter_map(|input| input.canonicalize().ok()).any(is_replaced) {
        let what =
            if real.is_dir() { "this folder holds an input" } else { "this file is an input" };
        let message = format!("--out {}: {what}; choose another", shown(out));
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
