//! Paths as files write them, and as messages show them.

use std::path::{Component, Path, PathBuf};

use crate::text::slashed;

/// The file that `holder` means by a path written in it, with either separator.
pub fn beside(holder: &Path, written: &str) -> PathBuf {
    holder.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

/// A path without `./` and `a/../`. It is another file if `a` is a link to a folder.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            _ => tidied.push(part),
        }
    }
    tidied
}

/// What to say where a file is named that cannot be used.
pub fn cannot_load(path: &Path, why: impl std::fmt::Display) -> String {
    format!("cannot load {:?}: {why}", shown(path))
}

/// A path as messages show it: without `a/../`, unless `a` is a link and so it matters.
pub fn shown(path: &Path) -> String {
    let leaves_a_link =
        |start: &Path| start.ends_with("..") && start.parent().is_some_and(Path::is_symlink);
    let tidied = tidy(path);
    if tidied.as_os_str().is_empty() || path.ancestors().any(leaves_a_link) {
        slashed(path)
    } else {
        slashed(&tidied)
    }
}

/// Whether a path has this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
