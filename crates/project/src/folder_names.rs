//! Names for folders of goldens that every system allows. What is not allowed becomes `%XX`.

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};

/// A level's name as one folder.
pub(crate) fn folder_name(level: &str) -> String {
    let stem = level.split('.').next().unwrap_or_default();
    let mut name = String::from(if level.is_empty() { "%" } else { "" });
    for (at, c) in level.char_indices() {
        let at_an_end = at == 0 || at + c.len_utf8() == level.len();
        if c.is_control()
            || r#"%/\:*?"<>|"#.contains(c)
            || (at_an_end && " .".contains(c))
            || (at == 0 && is_device(stem))
        {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(name, "%{byte:02X}"));
        } else {
            name.push(c);
        }
    }
    name
}

/// The level that [`folder_name`] gives this name for.
pub(crate) fn level_name(folder: &str) -> String {
    let mut pieces = folder.split('%');
    let mut bytes: Vec<u8> = pieces.next().unwrap_or_default().into();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
        bytes.extend(u8::from_str_radix(digits, 16));
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Whether Windows takes a name with this before its first dot for a device.
fn is_device(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let is_numbered = stem.len() == 4
        && (stem.starts_with("COM") || stem.starts_with("LPT"))
        && stem.ends_with(char::is_numeric);
    is_numbered || ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
}

/// A path with each part escaped that Windows, or git on it, cannot check out: a device's name such as
/// `aux`, and a name that ends in a dot or a space. Any other part stays as it is.
pub(crate) fn portable(path: &Path) -> PathBuf {
    let is_reserved = |name: &&str| {
        let stem = name.split('.').next().unwrap_or_default();
        is_device(stem) || name.ends_with(['.', ' '])
    };
    let escape = |part: &OsStr| match part.to_str().filter(is_reserved) {
        Some(name) => folder_name(name).into(),
        None => part.to_owned(),
    };
    path.iter().map(escape).collect()
}

/// A path within a report. CI services refuse an artifact with a name that some system forbids, and
/// leave out a name that starts with a dot.
pub(crate) fn uploadable(path: &Path) -> PathBuf {
    let escape =
        |part: &OsStr| part.to_str().map_or(part.to_owned(), |name| folder_name(name).into());
    path.iter().map(escape).collect()
}

/// Undoes [`portable`].
pub(crate) fn original(path: &Path) -> PathBuf {
    let unescape = |part: &OsStr| {
        let name = PathBuf::from(level_name(&part.to_string_lossy()));
        if portable(&name) == Path::new(part) { name } else { part.into() }
    };
    path.iter().map(unescape).collect()
}

/// The name of the play that keeps its goldens in this folder.
pub(crate) fn play_name(folder: &Path) -> String {
    original(folder.file_name().unwrap_or_default().as_ref())
        .with_extension("")
        .to_string_lossy()
        .into()
}

/// The folder under `root` for the goldens called `name`. Earlier releases did not escape the name,
/// and a folder that one of them made stays in use.
pub(crate) fn folder_in(root: &Path, name: &Path) -> PathBuf {
    let (escaped, plain) = (root.join(portable(name)), root.join(name));
    if escaped != plain && !escaped.is_dir() && plain.is_dir() { plain } else { escaped }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_levels_name_stays_one_harmless_folder() {
        for (level, folder) in [
            ("Level_0", "Level_0"),
            ("Île 2.b", "Île 2.b"),
            ("..", "%2E%2E"),
            ("../../etc", "%2E.%2F..%2Fetc"),
            ("C:\\x", "C%3A%5Cx"),
            ("nul", "%6Eul"),
            ("", "%"),
        ] {
            assert_eq!(folder_name(level), folder);
            assert_eq!(level_name(folder), level);
        }
    }

    #[test]
    fn only_what_windows_reserves_is_escaped_in_a_scenes_path() {
        for (path, folder) in [
            ("caves/aux", "caves/%61ux"),
            ("COM1/Con.tmx", "%43OM1/%43on.tmx"),
            ("wait..", "wait.%2E"),
            ("end ", "end%20"),
            ("auxiliary/com10/.hidden", "auxiliary/com10/.hidden"),
            ("100%25/50%", "100%25/50%"),
        ] {
            assert_eq!(portable(Path::new(path)), Path::new(folder));
            assert_eq!(original(Path::new(folder)), Path::new(path));
        }
    }
}
