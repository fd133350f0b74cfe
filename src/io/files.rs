//! Finding and opening the files that users name.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::base::text::{slashed, suggestion, thousands};
use crate::io::trace;

pub(crate) const TRUNCATED: &str = "the file is truncated";
const NO_SUCH_FILE: &str = "no such file";
const OTHER_CASE: &str = "the letter case differs";

/// The file that `holder` means by a path written in it, with either separator.
pub(crate) fn beside(holder: &Path, written: &str) -> PathBuf {
    holder.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

/// The same for every path to one file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// What to say where a file is named that cannot be used.
pub(crate) fn unreadable(path: &Path, why: &str) -> String {
    let name = slashed(path);
    let is_from_here = |(at, _): (usize, &str)| Path::new(&name[at + 1..]).is_file();
    let hint = if !why.starts_with(NO_SUCH_FILE) || why.contains(OTHER_CASE) {
        ""
    } else if name.contains(char::is_control) {
        "; in JSON a backslash starts an escape, so write / instead"
    } else if name.match_indices('/').any(is_from_here) {
        "; a path counts from the folder of the file that holds it"
    } else {
        ""
    };
    // One guess is enough, and these are the surer ones.
    format!("cannot load {name:?}: {}{hint}", if hint.is_empty() { why } else { NO_SUCH_FILE })
}

/// Whether a path has this extension, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Opens an ordinary file. A pipe would block and a device may never end, so both are refused.
pub(crate) fn open(path: &Path) -> Result<File, String> {
    // macOS takes é as one character or as two, and other systems must find the same file.
    let respelt =
        if path.exists() { None } else { on_disk(path, |name| name.nfc().collect()).ok() };
    let path = respelt.as_deref().unwrap_or(path);
    trace::note(path);
    let failed = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => {
            format!("{NO_SUCH_FILE}{}", missing_hint(path).unwrap_or_default())
        }
        _ => cause.to_string(),
    };
    let found = fs::metadata(path).map_err(failed)?;
    if found.is_dir() {
        Err("it is a folder, not a file".into())
    } else if !found.is_file() {
        Err("it is a pipe or a device, not an ordinary file".into())
    } else {
        File::open(path).map_err(failed)
    }
}

/// Reads an ordinary file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let file = open(path)?;
    let too_large = || format!("the file is past the limit of {} MiB", thousands(limit >> 20));
    let length = file.metadata().map_err(|cause| cause.to_string())?.len();
    if length > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// What the user may have meant by a path that does not exist.
fn missing_hint(path: &Path) -> Option<String> {
    match on_disk(path, |name| name.nfc().collect::<String>().to_lowercase()) {
        Ok(real) if real == path => None,
        Ok(real) => Some(format!("; {OTHER_CASE}: on disk it is {:?}", slashed(&real))),
        Err(hint) => hint,
    }
}

/// The existing path whose names are the same as this one's once `fold` has been through both. If
/// there is none, a hint at the nearest name.
fn on_disk(path: &Path, fold: fn(&str) -> String) -> Result<PathBuf, Option<String>> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) if !real.join(name).exists() => {
                let folder = fs::read_dir(Path::new(".").join(&real)).map_err(|_| None)?;
                let mut siblings: Vec<String> =
                    folder.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
                siblings.sort_unstable();
                let name = name.to_str().ok_or(None)?;
                let found = siblings.iter().find(|sibling| fold(sibling) == fold(name));
                let is_image = |name: &str| image::ImageFormat::from_path(name).is_ok();
                let alike = siblings
                    .iter()
                    .map(String::as_str)
                    .filter(|other| !is_image(name) || is_image(other));
                real.push(found.ok_or_else(|| suggestion(name, alike))?);
            }
            _ => real.push(part),
        }
    }
    Ok(real)
}
