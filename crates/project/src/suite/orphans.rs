//! Folders of goldens that no case claims, and whether they may be removed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use laige_compare::Basis;
use laige_compare::outcome::Outcome;
use laige_compare::snapshot::timeline::Timeline;
use laige_core::error::{Error, Problem, Result};
use laige_core::text::slashed;
use laige_recording::stream::is_named;
use walkdir::{DirEntry, WalkDir};

use super::listing::{Listing, is_system_file};
use crate::case::SceneKey;
use crate::config::{is_of_play, other_suites, paths};
use crate::folder_names::{original, play_name};
use crate::mode::Mode;
use crate::owner::{Claim, Owner};
use crate::presence::{Index, Keeper, Presence};
use crate::standing::Standing;
use crate::store::{self, Golden};

/// A folder that holds files named like goldens, and that belongs to no case.
#[derive(Debug)]
pub(super) struct Orphan {
    /// The folder, within the suite's goldens.
    pub(super) folder: PathBuf,
    /// The scene that would keep its goldens there.
    pub(super) scene: SceneKey,
    pub(super) standing: Standing,
    /// The suite's goldens.
    root: PathBuf,
    files: Vec<(Golden, PathBuf)>,
}

impl Orphan {
    pub(super) fn all_of(listing: &Listing) -> Result<Vec<Self>> {
        let suite = &listing.suite;
        let claimed: HashSet<&Path> = listing.cases.iter().map(|case| &*case.goldens).collect();
        // A file that is broken or left out may be a map or a project, whose goldens lie under its
        // whole name.
        let keys = listing.cases.iter().map(|case| &case.place.key).chain(&listing.left_out);
        let keys: HashSet<&Path> = keys.map(PathBuf::as_path).collect();
        let left_out: HashSet<&PathBuf> = listing.left_out.iter().collect();

        let (mut orphans, mut index) = (Vec::new(), None);
        let is_folder =
            |entry: &DirEntry| entry.file_type().is_dir() && !is_system_file(entry.file_name());
        let walk = WalkDir::new(&suite.goldens).min_depth(1).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_folder).flatten() {
            let folder = entry.path().strip_prefix(&suite.goldens).unwrap_or(entry.path());
            let unescaped = original(folder);
            // Only the project file knows whether a play is gone, and this run may not have read it.
            let is_claimed = claimed.contains(entry.path())
                || is_of_play(folder)
                || left_out.contains(&unescaped.with_added_extension("json"))
                || folder
                    .ancestors()
                    .chain(unescaped.ancestors())
                    .any(|above| keys.contains(above));
            if !is_claimed && let Some(mut orphan) = Self::at(&suite.goldens, folder)? {
                let index = index.get_or_insert_with(|| Index::holding(&suite.scenes));
                if let Some(standing) = orphan.standing_in(listing, index) {
                    orphan.standing = standing;
                    orphans.push(orphan);
                }
            }
        }
        Ok(orphans)
    }

    /// The goldens in a folder that is named as a play's is, unless another project's play has them.
    pub(super) fn of_play(path: &Path, project_file: &Path) -> Result<Option<Self>> {
        let folder = Path::new(path.file_name().unwrap_or_default());
        let Some(orphan) = Self::at(paths::parent(path), folder)? else { return Ok(None) };
        let (name, project) = (play_name(folder), paths::parent(project_file));
        let index = Index::holding(project);
        let standing = match orphan.claim(&Owner::Play(project_file.into())) {
            Claim::Own => Standing::of(Keeper::Play(project_file, &name), &index),
            Claim::Unstated => match Standing::of(Keeper::Play(project_file, &name), &index) {
                Standing::Gone => Standing::Unproved,
                standing => standing,
            },
            // They are left to that project, unless its file has been renamed or removed.
            Claim::Other(Owner::Play(file)) => match index.presence(Keeper::Scene(&file, None)) {
                Presence::Gone => Standing::of_other(Keeper::Play(&file, &name), &index, project),
                _ => return Ok(None),
            },
            Claim::Other(Owner::Scene(file)) => {
                Standing::of_other(Keeper::Scene(&file, None), &index, project)
            }
            Claim::Other(Owner::Test) | Claim::Distant => return Ok(None),
        };
        Ok(Some(Self { standing, ..orphan }))
    }

    fn at(root: &Path, folder: &Path) -> Result<Option<Self>> {
        let files = store::list(&root.join(folder))?;
        let (scene, standing) = (SceneKey::of_goldens(folder), Standing::Unproved);
        let orphan = Self { folder: folder.into(), scene, standing, root: root.into(), files };
        Ok(Some(orphan).filter(|orphan| !orphan.files.is_empty()))
    }

    fn claim(&self, owner: &Owner) -> Claim {
        let line = store::timeline_in(&self.path()).and_then(|timeline| timeline.owner);
        owner.claim(line.as_deref(), &self.path())
    }

    /// There is none for a Rust test's goldens, which are no orphan.
    fn standing_in(&self, listing: &Listing, index: &Index) -> Option<Standing> {
        let suite = &listing.suite;
        let (file, level) = (suite.scenes.join(&self.scene.file), self.scene.level.as_deref());
        let has_draws = self.files.iter().any(|(golden, _)| *golden == Golden::Draws);
        let standing = match self.claim(&Owner::Scene(file.clone())) {
            Claim::Own => Standing::of(Keeper::Scene(&file, level), index),
            Claim::Other(Owner::Test | Owner::Play(_)) => return None,
            Claim::Other(Owner::Scene(other)) => {
                Standing::of_other(Keeper::Scene(&other, level), index, suite.project_folder())
            }
            Claim::Distant => Standing::InUse("it belongs to a scene outside this project".into()),
            // A suite's recording keeps its draws in a folder with the file's own name.
            Claim::Unstated if has_draws && !is_named(&self.folder) => return None,
            Claim::Unstated => {
                let in_other_suites =
                    other_suites(suite).into_iter().filter_map(|(scenes, goldens)| {
                        let folder = paths::within(&self.path(), &goldens)?;
                        Some(scenes.join(SceneKey::of_goldens(&folder).file))
                    });
                let files = [file.clone()].into_iter().chain(in_other_suites);
                let mut standings =
                    files.map(|file| Standing::of(Keeper::Scene(&file, level), index));
                match standings.find(|standing| *standing != Standing::Gone) {
                    Some(standing) => standing,
                    None if file.is_file() || index.once_had(&file) => Standing::Gone,
                    None => Standing::Unproved,
                }
            }
        };
        Some(standing)
    }

    pub(super) fn path(&self) -> PathBuf {
        self.root.join(&self.folder)
    }

    /// The user has named it, and so says that its scene is gone.
    pub(super) fn vouch_for(&mut self) {
        if self.standing == Standing::Unproved {
            self.standing = Standing::Gone;
        }
    }

    /// Its timeline, if its scene may have been renamed.
    pub(super) fn timeline(&self) -> Option<Timeline> {
        let is_missed =
            matches!(self.standing, Standing::Gone | Standing::Unproved | Standing::InIndex(_));
        if is_missed { store::timeline_in(&self.path()) } else { None }
    }

    /// Reports the goldens, or removes them if that is safe.
    pub(super) fn settle(&self, mode: Mode) -> Outcome {
        let name = format!("{}/", slashed(&self.path()));
        let reason = match store::holds_proof(&self.files) {
            true => self.standing.reason_to_keep(),
            false => Some("its folder holds no timeline or dump that this release knows; move it or remove it".into()),
        };
        let mut outcome = match (mode, &self.standing) {
            (Mode::Verify, Standing::NotCheckedOut(file)) => {
                let message = "this is not checked out, so its goldens cannot be checked; check it \
                               out, or pick the other scenes with a filter";
                return Outcome::unchecked(name, Error::in_file(file, message));
            }
            (Mode::Verify, _) => {
                let mut outcome = Outcome::new(name, Basis::OneSide);
                outcome.orphans = self.files.iter().map(|(_, path)| path.clone()).collect();
                outcome
            }
            (Mode::Accept | Mode::DryRun, _) => Outcome::accepted(name),
        };
        if let Some(reason) = reason {
            let message = format!("this orphan is kept, as {reason}");
            outcome
                .warnings
                .extend(self.files.iter().map(|(_, file)| Problem::new(&message).in_file(file)));
        } else if mode != Mode::Verify {
            let removed = mode.remove(&self.files, &self.root, &mut outcome);
            outcome.errors.extend(removed.err());
        }
        outcome
    }
}
