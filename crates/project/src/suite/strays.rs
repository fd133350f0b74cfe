//! Copies of scenes that lie under a suite's folder and are no part of the project: those in a folder
//! that git ignores, such as `build/`, and those in another worktree.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use laige_core::error::Problem;
use laige_core::io::output::real_path;

use super::listing::Listing;
use crate::case::Case;
use crate::config::paths;
use crate::git::Repository;

/// Leaves out the cases of each such folder, unless one of them has goldens or a filter names it.
/// Returns a warning if some of them are not copies, by their names.
pub(super) fn leave_out(listing: &mut Listing, filters: &[String]) -> Option<Problem> {
    let scenes = &listing.suite.scenes;
    let (guarded, new): (Vec<_>, Vec<_>) =
        listing.cases.iter().partition(|case| case.goldens.is_dir());
    let [guarded, new] = [guarded, new].map(|cases| {
        BTreeSet::from_iter(cases.into_iter().flat_map(|case| case.place.file.ancestors().skip(1)))
    });
    let is_named = |folder: &Path| {
        filters.iter().any(|it| paths::within(Path::new(it), &scenes.join(folder)).is_some())
    };
    let folders =
        new.difference(&guarded).copied().filter(|&it| it != Path::new("") && !is_named(it));
    let strays = strays_among(scenes, &Vec::from_iter(folders));
    let is_stray = |case: &mut Case| strays.iter().any(|it| case.place.file.starts_with(it));
    let left_out = Vec::from_iter(listing.cases.extract_if(.., is_stray));
    listing.left_out.extend(left_out.iter().map(|case| case.place.key.clone()));
    let names = BTreeSet::from_iter(listing.cases.iter().map(|case| case.scene.file_name()));
    let original = left_out.iter().find(|case| !names.contains(&case.scene.file_name()))?;
    let message =
        "it is left out, as git ignores its folder; `accept` that folder, or `exclude` it";
    Some(Problem::new(message).in_file(&original.scene))
}

fn strays_among(scenes: &Path, folders: &[&Path]) -> Vec<PathBuf> {
    if folders.is_empty() {
        return Vec::new();
    }
    let (Ok(repository), Some(real)) = (Repository::holding(scenes), real_path(scenes)) else {
        return Vec::new();
    };
    let Ok(inner) = real.strip_prefix(repository.root()) else { return Vec::new() };
    // Scenes that are all built, and so all ignored, are the project's.
    if inner != Path::new("") && repository.ignores(inner) {
        return Vec::new();
    }
    // Git refuses a path that goes through a link or into a submodule.
    let is_plain = |folder: &&&Path| {
        let mut way =
            folder.ancestors().filter(|it| *it != Path::new("")).map(|it| scenes.join(it));
        !way.any(|it| it.is_symlink() || (it.join(".git").exists() && !is_worktree(&it)))
    };
    let asked = Vec::from_iter(folders.iter().filter(is_plain).map(|folder| inner.join(folder)));
    let ignored = repository.ignored(asked.iter().map(PathBuf::as_path));
    let ignored = ignored.iter().filter_map(|folder| folder.strip_prefix(inner).ok());
    let worktrees = folders.iter().copied().filter(|folder| is_worktree(&scenes.join(folder)));
    ignored.chain(worktrees).map(PathBuf::from).collect()
}

/// A linked worktree's `.git` is a file that leads to `worktrees/NAME`.
fn is_worktree(folder: &Path) -> bool {
    let link = std::fs::read_to_string(folder.join(".git"));
    link.is_ok_and(|link| paths::parent(Path::new(link.trim_end())).ends_with("worktrees"))
}
