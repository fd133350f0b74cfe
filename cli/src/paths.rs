//! Questions about the paths that a command is to write to.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use laige_core::io::output::{Output, real_path};
use laige_scene::Result;

use crate::ticks::Ticks;

/// The picture of a tick in a folder of them.
pub(crate) fn numbered_picture(folder: &Path, tick: u32) -> PathBuf {
    folder.join(format!("{tick:06}.png"))
}

/// Fails unless the picture of each tick may be written into a folder, so that a run that would be
/// refused at some tick writes nothing.
pub(crate) fn check_numbered_pictures(folder: &Path, ticks: &Ticks) -> Result<()> {
    let entries = fs::read_dir(real_path(folder).unwrap_or_else(|| folder.into()));
    let number = |entry: fs::DirEntry| entry.path().file_stem()?.to_str()?.parse().ok();
    let mut taken: HashSet<u32> =
        entries.into_iter().flatten().flatten().filter_map(number).collect();
    for tick in ticks.iter() {
        if taken.is_empty() {
            break;
        } else if taken.remove(&tick) {
            Output::picture(numbered_picture(folder, tick)).check()?;
        }
    }
    Ok(())
}

/// Whether a path, which need not exist yet, is in a folder, through any links.
pub(crate) fn lies_within(path: &Path, folder: &Path) -> bool {
    match (real_path(path), real_path(folder)) {
        (Some(path), Some(folder)) => path.starts_with(folder),
        _ => false,
    }
}
