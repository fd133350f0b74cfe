//! The files of a review's two sides, as git lists them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::changes::Changes;
use super::range::{Named, Range, without_git};
use super::side::Side;
use super::tree::Tree;
use crate::config::paths;
use crate::git::{Gap, Repository, Revision};
use laige_core::error::{Problem, Result};

pub(super) struct Trees {
    pub(super) old: Tree,
    pub(super) new: Tree,
    pub(super) changes: Changes,
    old_revision: Arc<Revision>,
}

impl Trees {
    pub(super) fn of(repository: &Arc<Repository>, range: &Range) -> Result<Self> {
        let revision = |named: &Named, changed: &[PathBuf]| {
            Arc::new(
                Revision::new(repository, &named.commit, &named.label).reusing_checkout(changed),
            )
        };
        let (old_revision, new, changed);
        // Each of git's answers goes through every file, so two are asked for at once.
        if let Some(named) = &range.new {
            let (edited, between) = rayon::join(
                || repository.changes_since(&named.commit).map_err(without_git),
                || {
                    repository
                        .changes_between(&range.old.commit, &named.commit)
                        .map_err(without_git)
                },
            );
            let edited = edited?;
            changed = between?;
            old_revision = revision(&range.old, &[&edited[..], &changed].concat());
            new = Tree::of_commit(repository.root(), revision(named, &edited));
        } else {
            let (edited, untracked) = rayon::join(
                || Ok((repository.changes_since(&range.old.commit)?, repository.tracked()?)),
                || repository.untracked(),
            );
            let (edited, tracked) = edited.map_err(without_git)?;
            let untracked = untracked.map_err(without_git)?;
            old_revision = revision(&range.old, &edited);
            new = Tree::of_checkout(repository.root(), [&untracked[..], &tracked].concat());
            changed = [edited, untracked].concat();
        }
        let old = Tree::of_commit(repository.root(), Arc::clone(&old_revision));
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
