//! Whether goldens that no case claims may be removed.

use std::path::{Path, PathBuf};

use laige_core::text::slashed;

use crate::config::paths;
use crate::presence::{Index, Keeper, Presence};

/// What is known of an orphan's scene or play.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Standing {
    Gone,
    /// It is not in this run's place, and the goldens do not say whose they are.
    Unproved,
    /// It was deleted, and this file is still in git's index with it.
    InIndex(PathBuf),
    NotCheckedOut(PathBuf),
    /// It may be in use, for this reason.
    InUse(String),
}

impl Standing {
    /// Why goldens of this standing are not removed.
    pub(crate) fn reason_to_keep(&self) -> Option<String> {
        Some(match self {
            Self::Gone => return None,
            Self::Unproved => "it does not say whose it is; if its scene is gone, give accept the \
                               name of its folder"
                .into(),
            Self::InIndex(file) => format!(
                "git's index still has its scene or play; `git add {}`, and accept again",
                slashed(file)
            ),
            Self::NotCheckedOut(file) => {
                format!("{} is in git, and is only not checked out", slashed(file))
            }
            Self::InUse(reason) => format!("{reason}; move it or remove it"),
        })
    }

    pub(crate) fn of(keeper: Keeper<'_>, index: &Index) -> Self {
        let file = keeper.file();
        match index.presence(keeper) {
            Presence::Gone => Self::Gone,
            Presence::InIndex => Self::InIndex(file.into()),
            Presence::NotCheckedOut => Self::NotCheckedOut(file.into()),
            Presence::InWorkingTree => Self::InUse(format!("it may belong to {}", slashed(file))),
            Presence::Unknown(error) => {
                Self::InUse(format!("its scene may be in git, and {error}"))
            }
        }
    }

    /// The same for a file other than this run's. One that lies outside the project may be missing
    /// only from this machine.
    pub(crate) fn of_other(keeper: Keeper<'_>, index: &Index, project: &Path) -> Self {
        let file = keeper.file();
        match Self::of(keeper, index) {
            Self::Gone if !index.covers(file) && paths::within(file, project).is_none() => {
                Self::InUse(format!("it belongs to {}, outside this project", slashed(file)))
            }
            standing => standing,
        }
    }
}
