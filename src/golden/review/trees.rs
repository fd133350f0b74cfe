//! The files of a review's two sides, as git lists them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::changes::Changes;
use super::range::{Named, Range, without_git};
use super::side::{Side, Tree};
use crate::base::error::{Error, Problem, Result};
use crate::git::{Gap, Repository, Revision};
use crate::golden::config::paths;
use crate::io::store::{Disk, FileStore};

pub(super) struct Trees {
    pub(super) old: Tree,
    pub(super) new: Tree,
    pub(super) changes: Changes,
    old_revision: Arc<Revision>,
}

impl Trees {
    pub(super) fn of(repository: &Arc<Repository>, range: &Range) -> Result<Self> {
        let (old_revision, mut changed) = revision(repository, &range.old)?;
        let old = tree_of(Arc::clone(&old_revision), repository.root())?;
        let new = match &range.new {
            Some(named) => {
                let between = repository.changes_between(&range.old.commit, &named.commit);
                changed = between.map_err(without_git)?;
                tree_of(revision(repository, named)?.0, repository.root())?
            }
            None => {
                let mut known = repository.untracked().map_err(without_git)?;
                changed.extend_from_slice(&known);
                known.extend(repository.tracked().map_err(without_git)?);
                working_tree(repository.root(), &known)
            }
        };
        let (old_store, new_store) = (Arc::clone(&old_revision), Arc::clone(&new.store));
        let changes = Changes::new(old_store, new_store, repository.root(), &changed);
        Ok(Self { old, new, changes, old_revision })
    }

    /// A note for each submodule that changed, that holds a suite, or that a scene read files from.
    pub(super) fn submodule_notes(&self, root: &Path, new: &Side) -> Vec<Problem> {
        let (mut notes, mut named) = (Vec::new(), HashSet::new());
        for path in self.changes.listed() {
            if self.old_revision.is_in_submodule(path) && named.insert(path.clone()) {
                let message = "this submodule changed, and its old files cannot be read from here";
                notes.push(Problem::new(message).in_file(path));
            }
        }
        for scenes in new.listings.iter().map(|listing| &listing.suite.scenes) {
            if self.old_revision.is_in_submodule(scenes) && named.insert(scenes.clone()) {
                let message = "these scenes are in a submodule; to review them, run review there";
                notes.push(Problem::new(message).in_file(scenes));
            }
        }
        for gap in self.old_revision.gaps() {
            let Gap::Submodule(path) = gap else { continue };
            let path = paths::from_here(&root.join(path));
            if named.insert(path.clone()) {
                let message =
                    "this submodule did not change, so both sides read its files from disk";
                notes.push(Problem::new(message).in_file(&path));
            }
        }
        notes
    }
}

/// A commit's files, and the paths at which the working tree may differ from it.
fn revision(repository: &Arc<Repository>, named: &Named) -> Result<(Arc<Revision>, Vec<PathBuf>)> {
    let changed = repository.changes_since(&named.commit).map_err(without_git)?;
    let revision = Revision::new(repository, &named.commit, &named.label);
    Ok((Arc::new(revision.reusing_checkout(&changed)), changed))
}

fn tree_of(revision: Arc<Revision>, root: &Path) -> Result<Tree> {
    let files = revision.files_under(root).map_err(|why| Error::in_file(root, why))?;
    Ok(Tree { store: revision, files })
}

fn working_tree(root: &Path, known: &[PathBuf]) -> Tree {
    let mut files = Vec::new();
    for path in known.iter().map(|path| root.join(path)) {
        if path.is_file() {
            files.push(path);
        } else if path.is_symlink()
            && path.canonicalize().is_ok_and(|real| is_below(&real, root, &path))
        {
            files.extend(Disk.files_under(&path).unwrap_or_default());
        }
    }
    Tree { store: Arc::new(Disk), files }
}

/// Whether a link leads to a folder of the repository, and not to one that holds the link itself.
fn is_below(real: &Path, root: &Path, link: &Path) -> bool {
    real.starts_with(root) && !link.starts_with(real)
}
