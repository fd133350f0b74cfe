//! Which files a load looked for, so that a tool can watch them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::output::note_input;

thread_local! {
    // Loaders open each file on the calling thread first, even one that others then decode.
    static SOUGHT: RefCell<Option<BTreeSet<PathBuf>>> = const { RefCell::new(None) };
}

/// Runs `load`, and lists the files that this library looked for on its behalf, found or not. A
/// folder is among them if a Tiled world looked for maps in it.
pub fn trace_files<T>(load: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    let outer = SOUGHT.replace(Some(BTreeSet::new()));
    let loaded = load();
    let files = Vec::from_iter(SOUGHT.replace(outer).into_iter().flatten());
    files.iter().for_each(|path| note(path));
    (loaded, files)
}

/// Notes a file as sought, and as an input that no output may replace.
pub fn note(path: &Path) {
    note_input(path);
    SOUGHT.with_borrow_mut(|sought| sought.as_mut().map(|sought| sought.insert(path.into())));
}
