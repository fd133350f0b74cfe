//! Whether the files at the places of a scene's goldens are its goldens, which `accept` may replace.

use std::path::{Path, PathBuf};

use laige_core::error::{Error, Result};
use laige_core::io::output::{Output, real_path};
use laige_core::text::slashed;

use crate::case::{Case, SceneKey};
use crate::config::{GOLDENS, other_suites, paths};
use crate::owner::{Claim, Owner};
use crate::presence::{Index, Keeper, Presence};
use crate::store;

/// Another scene, play or test that keeps its goldens in a case's folder.
pub(super) struct Rival(String);

impl Rival {
    pub(super) fn of(case: &Case, claim: &Claim) -> Option<Self> {
        let keeper = match claim {
            Claim::Own | Claim::Distant => return None,
            Claim::Unstated => return namesake(case).map(|file| Self(slashed(&file))),
            Claim::Other(Owner::Test) => return Some(Self("a Rust test".into())),
            Claim::Other(Owner::Scene(file)) => Keeper::Scene(file, case.place.level.as_deref()),
            Claim::Other(Owner::Play(file)) => Keeper::Play(file, case.name()),
        };
        let presence = Index::holding(keeper.file()).presence(keeper);
        // One that is only in the index has been moved, and this case is its new self.
        (!matches!(presence, Presence::Gone | Presence::InIndex))
            .then(|| Self(slashed(keeper.file())))
    }
}

/// The files in the case's folder that it must not replace, each with the error that says why.
pub(super) fn files_to_keep(case: &Case, rival: Option<&Rival>) -> Result<Vec<(PathBuf, Error)>> {
    // A path such as `new/../art` leads to the files only once the first golden has made `new`.
    let files = store::list(&real_path(&case.goldens).unwrap_or_else(|| case.goldens.clone()))?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(Rival(owner)) = rival {
        let message = format!(
            "this golden belongs to {owner}, so it is kept; give each its own folder of goldens, or \
             remove this one if it is no longer needed"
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

/// For goldens that do not say whose they are: the scene of another suite that keeps its goldens in the same folder, when `--scenes` names a second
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
