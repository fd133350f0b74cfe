//! The game's fresh home.

use std::path::Path;
use std::{fs, io};

use laige_core::error::Error;
use walkdir::WalkDir;

use crate::failure::Failure;

/// Copies files and not links, so that nothing the game writes can reach the original. The scratch
/// folder is left out, in case it lies within the original.
pub(super) fn copy(original: &Path, home: &Path, scratch: &Path) -> Result<(), Failure> {
    let unreadable = |path: &Path, cause: io::Error| {
        Error::in_file(path, format!("cannot copy this as the game's home: {cause}"))
    };
    fs::read_dir(original).map_err(|cause| unreadable(original, cause))?;
    let entries = WalkDir::new(original).follow_links(true).into_iter();
    for entry in
        entries.filter_entry(|it| it.path().canonicalize().ok().as_deref() != Some(scratch))
    {
        let entry = entry.map_err(|cause| {
            let path = cause.path().unwrap_or(original).to_owned();
            unreadable(&path, cause.into())
        })?;
        let copy = home.join(entry.path().strip_prefix(original).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            let mut file =
                fs::File::open(entry.path()).map_err(|cause| unreadable(entry.path(), cause))?;
            io::copy(&mut file, &mut fs::File::create(copy)?)?;
        }
    }
    Ok(())
}
