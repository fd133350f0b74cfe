//! Arithmetic on paths. A project's paths are shown and opened from the working folder, and the
//! empty path is that folder.

use std::path::{Path, PathBuf};

use laige_core::io::files::tidy;

/// `.` in place of the empty path, which the system does not take for a folder.
pub(crate) fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The folder that holds a file.
pub(crate) fn parent(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(or_here(path)).unwrap_or_else(|_| path.into()))
}

/// The way from the folder `from` to `to`. Between two drives it is `to` in full.
pub(crate) fn between(from: &Path, to: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    let to = absolute(to);
    for folder in absolute(from).ancestors() {
        if let Ok(rest) = to.strip_prefix(folder) {
            return tidy(&way.join(rest));
        }
        way.push("..");
    }
    to
}

/// The shortest way from the working folder to a path.
pub(crate) fn from_here(path: &Path) -> PathBuf {
    between(Path::new(""), path)
}

/// `path` counted from `root`, spelt as briefly as it can be. It is absolute only if one of them is.
pub(crate) fn join(root: &Path, path: &Path) -> PathBuf {
    let joined = tidy(&root.join(path));
    if joined.starts_with("..") { from_here(&joined) } else { joined }
}

/// Where `path` lies within `folder`, if it does: as they are written, or else through their links.
pub(crate) fn within(path: &Path, folder: &Path) -> Option<PathBuf> {
    if let Ok(rest) = absolute(path).strip_prefix(absolute(folder)) {
        return Some(rest.into());
    }
    let path = or_here(path).canonicalize().ok()?;
    let folder = or_here(folder).canonicalize().ok()?;
    path.strip_prefix(folder).ok().map(Path::to_owned)
}

/// Whether two paths lead to one folder.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    within(a, b).is_some_and(|rest| rest.as_os_str().is_empty())
}
