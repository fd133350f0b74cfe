//! The two sides that `REV`, `A..B` or nothing stands for.

use crate::git::{GitError, ObjectId, Repository};
use laige_core::error::{Error, Problem, Result};

const UNSHALLOW: &str = "run `git fetch --unshallow`, or set `fetch-depth: 0` in CI";

/// A commit, and what messages call it.
pub(super) struct Named {
    pub(super) commit: ObjectId,
    pub(super) label: String,
}

pub(super) struct Range {
    pub(super) old: Named,
    /// Without one, the new side is the working tree.
    pub(super) new: Option<Named>,
}

impl Range {
    pub(super) fn parse(text: Option<&str>, repository: &Repository) -> Result<Self> {
        let commit = |name: &str| commit(repository, if name.is_empty() { "HEAD" } else { name });
        let Some(text) = text else { return Ok(Self { old: commit("HEAD")?, new: None }) };
        if let Some((from, to)) = text.split_once("...") {
            let (from, to) = (commit(from)?, commit(to)?);
            Ok(Self { old: merge_base(repository, from, &to)?, new: Some(to) })
        } else if let Some((from, to)) = text.split_once("..").filter(|_| !text.starts_with("../"))
        {
            Ok(Self { old: commit(from)?, new: Some(commit(to)?) })
        } else {
            Ok(Self { old: merge_base(repository, commit(text)?, &commit("HEAD")?)?, new: None })
        }
    }
}

fn commit(repository: &Repository, name: &str) -> Result<Named> {
    if let Some(commit) = repository.commit(name) {
        return Ok(Named { commit, label: name.into() });
    }
    let message = if name == "HEAD" {
        "the repository has no commit yet to hold the scenes against; commit them first".into()
    } else if std::path::Path::new(name).exists() {
        format!("{name:?} is not a revision; a filter goes after `--`, as in `review -- {name}`")
    } else if repository.is_shallow() {
        format!("this shallow clone has no revision {name:?}; {UNSHALLOW}")
    } else {
        format!("there is no revision {name:?}; check its spelling, or run `git fetch`")
    };
    Err(Problem::new(message).into())
}

fn merge_base(repository: &Repository, from: Named, to: &Named) -> Result<Named> {
    match repository.merge_base(&from.commit, &to.commit) {
        Some(base) if base == from.commit => Ok(from),
        Some(base) => {
            Ok(Named { label: format!("the merge base with {}", from.label), commit: base })
        }
        None => {
            let [from, to] = [&from.label, &to.label];
            let message = if repository.is_shallow() {
                format!("this shallow clone lacks the merge base of {from} and {to}; {UNSHALLOW}")
            } else {
                format!("{from} and {to} share no commit; to compare them, give {from}..{to}")
            };
            Err(Problem::new(message).into())
        }
    }
}

/// The error for a review that git cannot serve.
pub(super) fn without_git(cause: GitError) -> Error {
    let advice = match cause {
        GitError::NotInstalled => "; install it, or compare two files with `laige-scene diff`",
        GitError::NoRepository => "; run it in one, or compare two files with `laige-scene diff`",
        GitError::Failed(_) => "",
    };
    Problem::new(format!("review reads the old side from git, and {cause}{advice}")).into()
}
