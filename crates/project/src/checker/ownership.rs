//! Whether the files at the places of a scene's goldens are its goldens, which `accept` may replace.

use std::path::{Path, PathBuf};

use crate::case::{Case, SceneKey};
use crate::config::{GOLDENS, paths};
use crate::store;
use crate::suite::orphans::other_suites;
use laige_core::error::{Error, Result};
use laige_core::io::output::{Output, real_path};
use laige_core::text::slashed;

/// The files in the case's folder that it must not replace, each with the error that says why.
pub(super) fn files_to_keep(case: &Case) -> Result<Vec<(PathBuf, Error)>> {
    // A path such as `new/../art` leads to the files only once the first golden has made `new`.
    let files = store::list(&real_path(&case.goldens).unwrap_or_else(|| case.goldens.clone()))?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(owner) = namesake(case) {
        let message = format!(
            "this golden belongs to {}, so it is kept; give these scenes their own folder with \
             --goldens, or pick them with a filter",
            slashed(&owner)
        );
        let paths = files.iter().map(|(golden, _)| case.goldens.join(golden.file_name()));
        return Ok(paths.map(|path| (path.clone(), Error::in_file(&path, &message))).collect());
    }
    // In a folder that is known to be for goldens, a file with a golden's name is a golden, however
    // damaged or edited it is.
    if is_named_for_goldens(&case.suite.goldens) || store::holds_proof(&files) {
        return Ok(Vec::new());
    }
    let mut kept = Vec::new();
    for (golden, _) in files {
        let path = case.goldens.join(golden.file_name());
        if let Err(error) = Output::chosen(&path, |path| golden.is_ours(path)).check() {
            kept.push((path, error));
        }
    }
    Ok(kept)
}

/// Such as `goldens`, `goldens/maps` and `goldens-maps`.
fn is_named_for_goldens(root: &Path) -> bool {
    let root = paths::absolute(root);
    root.iter().rev().take(2).any(|name| name.as_encoded_bytes().starts_with(GOLDENS.as_bytes()))
}

/// The scene of another suite that keeps its goldens in the same folder, when `--scenes` names a second
/// folder of scenes and the goldens are left where they are by default.
fn namesake(case: &Case) -> Option<PathBuf> {
    let suite = &case.suite;
    if suite.given.scenes.is_none() || suite.given.goldens.is_some() {
        return None;
    }
    for (scenes, goldens) in other_suites(suite) {
        let Some(folder) = paths::within(&case.goldens, &goldens) else { continue };
        let file = scenes.join(SceneKey::of_goldens(&folder).file);
        if file.is_file() && file.canonicalize().ok() != case.scene.canonicalize().ok() {
            return Some(file);
        }
    }
    None
}
