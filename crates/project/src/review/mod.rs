//! What a change looks like: the scenes of the working tree or of a commit, held against those of an
//! older commit. It needs no goldens, and writes nothing but its evidence.
//!
//! `range` finds the commits, `tree` lists each one's files, and `side` its cases, by its own project
//! file. `pairs` matches the cases up. `judge` loads each on the new side, and compares the two sides
//! unless `inputs` proves that all it read is the same.

mod inputs;
mod judge;
mod pairs;
mod range;
mod side;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use laige_compare::outcome::Outcome;
use laige_core::error::{Error, Problem, Result};
use laige_core::text::slashed;
use laige_import::LoadOptions;

use crate::case::name_suites;
use crate::config::{
    FILE_NAME, ProjectFile, Settings, SuiteConfig, folders_to_search, locate, paths,
};
use crate::folder_names::folder_name;
use crate::git::{Checkout, Repository, Revision};
use crate::suite::listing::Listing;
use crate::threads::map_in_order;
use inputs::Inputs;
use judge::Judge;
use pairs::Pair;
use range::{Named, Range, without_git};
use side::Side;
use tree::{Content, Tree};

/// A review of the git repository that holds the working folder.
#[derive(Clone, Debug, Default)]
pub struct Review {
    range: Option<String>,
    config: Option<PathBuf>,
    given: Settings,
    filters: Vec<String>,
    evidence: Option<PathBuf>,
}

/// What a [`Review`] found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// One for each scene of either side, by name.
    pub outcomes: Vec<Outcome>,
    /// How many of those with errors the change broke. The others could not be checked.
    pub broken: usize,
    /// The old name and the new name of each scene that was renamed.
    pub renames: Vec<(String, String)>,
    /// What a reviewer should know besides, such as a file that was passed over.
    pub notes: Vec<Problem>,
}

impl Review {
    /// `REV` holds the working tree against its merge base with that revision, in place of `HEAD`.
    /// `A..B` holds commit B against A, and `A...B` against their merge base.
    #[must_use]
    pub fn against(self, range: impl Into<String>) -> Self {
        Self { range: Some(range.into()), ..self }
    }

    /// Names the project file. Each side reads its own version of it.
    #[must_use]
    pub fn project_file(self, file: impl Into<PathBuf>) -> Self {
        Self { config: Some(file.into()), ..self }
    }

    /// Sets what wins over the project file, on both sides.
    #[must_use]
    pub fn settings(self, given: Settings) -> Self {
        Self { given, ..self }
    }

    /// Takes only what some filter matches on either side: a scene's path, a folder or a glob.
    #[must_use]
    pub fn filter(mut self, filter: impl Into<String>) -> Self {
        self.filters.push(filter.into());
        self
    }

    /// Saves the pictures of what differs under this folder.
    #[must_use]
    pub fn save_evidence(self, folder: impl Into<PathBuf>) -> Self {
        Self { evidence: Some(folder.into()), ..self }
    }

    /// Compares the scenes, side by side on the threads.
    pub fn run(&self) -> Result<Findings> {
        // The cache of art lives for as long as some options do.
        let _cache = LoadOptions::default();
        let start = self.start();
        let repository = Arc::new(Repository::holding(&start).map_err(without_git)?);
        let range = Range::parse(self.range.as_deref(), &repository)?;
        let revision =
            |named: &Named| Arc::new(Revision::new(&repository, &named.commit, &named.label));
        let old_revision = revision(&range.old);
        let new_content = match &range.new {
            Some(named) => Content::Commit(revision(named)),
            None => Content::Checkout(Arc::new(Checkout::of(&repository).map_err(without_git)?)),
        };
        let trees = [Content::Commit(old_revision.clone()), new_content]
            .map(|content| Tree { root: repository.root().into(), content });

        let mut findings = Findings::default();
        let ([old, new], uncovered) =
            self.sides(&trees, &start, &range.old, &mut findings.notes)?;
        let mut pairs = pairs::all(&old, &new, &uncovered.cases);
        let unchecked = changed_submodules(&old, &new);
        if pairs.is_empty() && unchecked.is_empty() && new.closed_submodules.is_empty() {
            let message = "there is no map, LDtk project or scene to review, on either side";
            return Err(Problem::new(message).into());
        }
        pairs::filter(&mut pairs, &self.filters, [&old, &new], &uncovered)?;

        let inputs = Inputs::new(old_revision, trees.each_ref());
        let judge = Judge { old: &old, new: &new, inputs: &inputs, old_label: &range.old.label };
        let judgements =
            map_in_order(&Vec::from_iter(pairs.iter().enumerate()), |&(number, &pair)| {
                // The number keeps apart the scenes that several suites, or the two sides, name alike.
                let name = pair.case().place.key.file_name().unwrap_or_default().to_string_lossy();
                let folder = self
                    .evidence
                    .as_ref()
                    .map(|all| all.join(folder_name(&format!("{number}-{name}"))));
                judge.judge(pair, folder.as_deref())
            });
        let suites = name_suites(pairs.iter().map(|pair| pair.case()));
        for ((pair, judgement), suite) in pairs.into_iter().zip(judgements).zip(suites) {
            if let Pair::Renamed { old, new } = pair {
                findings.renames.push((old.name().into(), new.name().into()));
            }
            if let Some(mut outcome) = judgement.outcome {
                outcome.suite = suite;
                findings.outcomes.push(outcome);
            }
            findings.broken += usize::from(judgement.is_broken_by_change);
            findings.notes.extend(judgement.note);
        }
        findings.outcomes.extend(unchecked);
        Ok(findings)
    }

    /// The folder that the project is looked for from.
    fn start(&self) -> PathBuf {
        if let Some(file) = &self.config {
            return paths::parent(file).into();
        } else if let Some(scenes) = &self.given.scenes {
            return scenes.clone();
        }
        // A mistake in the working tree's project file is reported only if that side is used.
        let filters: Vec<&Path> = self.filters.iter().map(Path::new).collect();
        locate(&filters).map(|location| location.root).unwrap_or_default()
    }

    /// Both sides, and the new maps that no suite covers.
    fn sides<'a>(
        &self,
        [old_tree, new_tree]: &'a [Tree; 2],
        start: &Path,
        old: &Named,
        notes: &mut Vec<Problem>,
    ) -> Result<([Side<'a>; 2], Listing)> {
        let mut folders = folders_to_search(&paths::absolute(start));
        if self.given.scenes.is_some() {
            folders.clear();
        }
        let new_file = new_tree.project_file(self.config.as_deref(), &folders)?;
        let old_file = match old_tree.project_file(self.config.as_deref(), &folders) {
            Ok(file) => file,
            Err(error) if error.problems()[0].file().and_then(|it| old_tree.gap(it)).is_some() => {
                return Err(error);
            }
            Err(error) => {
                let problem = &error.problems()[0];
                let message =
                    format!("both sides use the new project file; at {}: {problem}", old.label);
                notes.push(Problem::new(message));
                new_file.clone()
            }
        };
        // A side with no project file takes the scenes under the other's folder.
        let root = new_file.as_ref().or(old_file.as_ref()).map_or(start, ProjectFile::folder);
        let both = |root: &Path| -> Result<[Side<'a>; 2]> {
            let (old, new) = rayon::join(
                || self.side(old_tree, old_file.as_ref(), root),
                || self.side(new_tree, new_file.as_ref(), root),
            );
            Ok([old?, new?])
        };
        let mut sides = both(root)?;
        if sides.iter().all(|side| side.is_adopted() && side.cases().next().is_none()) {
            sides = both(&paths::from_here(&new_tree.root))?;
        }
        // Flags and a second project file pick a part of the game on purpose.
        let is_whole = self.given.scenes.is_none()
            && self.given.include.is_none()
            && new_file.as_ref().is_some_and(|file| file.path.ends_with(FILE_NAME));
        let uncovered = if is_whole {
            sides[1].new_uncovered_maps(root, old_tree)?
        } else {
            Listing::default()
        };
        Ok((sides, uncovered))
    }

    fn side<'a>(
        &self,
        tree: &'a Tree,
        file: Option<&ProjectFile>,
        root: &Path,
    ) -> Result<Side<'a>> {
        let given = self.given.clone();
        match file {
            Some(file) => Side::of_suites(tree, SuiteConfig::all_in(file, &given)),
            None if given.scenes.is_some() => Side::of_suites(
                tree,
                vec![SuiteConfig::new(Path::new(""), Settings::default(), given)],
            ),
            None => Side::adopted(tree, root, &given),
        }
    }
}

/// An outcome for each submodule of scenes that is not at hand, unless both sides have one commit of it.
fn changed_submodules(old: &Side<'_>, new: &Side<'_>) -> Vec<Outcome> {
    let mut outcomes: Vec<Outcome> = Vec::new();
    for (own, other) in [(old, new), (new, old)] {
        for (path, commit) in
            own.closed_submodules.iter().filter(|it| !other.closed_submodules.contains(it))
        {
            let message = format!(
                "this submodule holds scenes, and its commit {} is not here; run `git submodule \
                 update --init`, and `git fetch` in the submodule",
                commit.short()
            );
            if !outcomes.iter().any(|outcome| outcome.name == slashed(path)) {
                outcomes.push(Outcome::unchecked(slashed(path), Error::in_file(path, message)));
            }
        }
    }
    outcomes
}
