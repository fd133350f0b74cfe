//! What a change looks like: the scenes of the working tree or of a commit, held against those of an
//! older commit. It needs no goldens, and writes nothing but its evidence.
//!
//! `range` finds the commits, `trees` each one's `tree` of files, and `side` each side's cases by its own project
//! file. `pairs` matches the cases up, `changes` tells which of them a changed file can reach, and
//! `judge` compares those.

mod changes;
mod judge;
mod pairs;
mod range;
mod side;
mod tree;
mod trees;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{ProjectFile, Settings, SuiteConfig, folders_to_search, locate, paths};
use super::threads::map_in_order;
use crate::git::Repository;
use judge::Judge;
use laige_compare::outcome::Outcome;
use laige_core::error::{Error, Problem, Result};
use laige_import::LoadOptions;
use pairs::Pair;
use range::{Named, Range, without_git};
use side::Side;
use tree::Tree;
use trees::Trees;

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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// One for each scene of either side, by name. One with errors was broken by the change.
    pub outcomes: Vec<Outcome>,
    /// The old name and the new name of each scene that was renamed.
    pub renames: Vec<(String, String)>,
    /// What could not be compared, and why: a scene that was broken before, a submodule.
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

    /// Compares the scenes that a changed file can reach, side by side on the threads.
    pub fn run(&self) -> Result<Findings> {
        let start = self.start();
        let repository = Arc::new(Repository::holding(&start).map_err(without_git)?);
        let range = Range::parse(self.range.as_deref(), &repository)?;
        let trees = Trees::of(&repository, &range)?;
        let mut notes = Vec::new();
        let [old, new] = self.sides(&trees, &start, repository.root(), &range.old, &mut notes)?;

        let changes = &trees.changes;
        let mut pairs = pairs::all(&old, &new, changes);
        if pairs.is_empty() {
            let message = "there is no map, LDtk project or scene to review, on either side";
            let mut problems = vec![Problem::new(message)];
            problems.extend(trees.submodule_notes(repository.root(), &new));
            return Err(Error::from_problems(problems));
        }
        pairs::filter(&mut pairs, &self.filters, [&old, &new])?;
        let judge = Judge { old: &old, new: &new, changes, old_label: &range.old.label };
        let mut numbered: Vec<(usize, Pair<'_>)> = pairs.iter().copied().enumerate().collect();
        // Edited scenes take longest, so they start first, and the other threads see to the rest.
        numbered.sort_by_cached_key(|(_, pair)| !changes.is_listed(&pair.case().scene));
        let mut verdicts = map_in_order(&numbered, |&(number, pair)| {
            // The number keeps apart the scenes that several suites, or the two sides, name alike.
            let name = pair.case().place.key.file_name().unwrap_or_default().to_string_lossy();
            let folder = self.evidence.as_ref().map(|all| all.join(format!("{number}-{name}")));
            (number, judge.verdict(pair, folder.as_deref()))
        });
        verdicts.sort_by_key(|&(number, _)| number);

        notes.extend(trees.submodule_notes(repository.root(), &new));
        let mut findings = Findings { outcomes: Vec::new(), renames: Vec::new(), notes };
        for (pair, (_, verdict)) in pairs.into_iter().zip(verdicts) {
            if let Pair::Renamed { old, new } = pair {
                findings.renames.push((old.name().into(), new.name().into()));
            }
            findings.outcomes.push(verdict.outcome);
            findings.notes.extend(verdict.note);
        }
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

    fn sides(
        &self,
        trees: &Trees,
        start: &Path,
        repository_root: &Path,
        old: &Named,
        notes: &mut Vec<Problem>,
    ) -> Result<[Side; 2]> {
        let mut folders = folders_to_search(&paths::absolute(start));
        if self.given.scenes.is_some() {
            folders.clear();
        }
        let new_file = trees.new.project_file(self.config.as_deref(), &folders)?;
        let old_file = match trees.old.project_file(self.config.as_deref(), &folders) {
            Ok(file) => file,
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
        let cache = LoadOptions::default();
        let both = |root: &Path| -> Result<[Side; 2]> {
            let old = self.side(&trees.old, old_file.as_ref(), root, &cache)?;
            Ok([old, self.side(&trees.new, new_file.as_ref(), root, &cache)?])
        };
        let sides = both(root)?;
        if sides.iter().all(|side| side.is_adopted() && side.cases().next().is_none()) {
            return both(&paths::from_here(repository_root));
        }
        Ok(sides)
    }

    fn side(
        &self,
        tree: &Tree,
        file: Option<&ProjectFile>,
        root: &Path,
        cache: &LoadOptions,
    ) -> Result<Side> {
        let given = self.given.clone();
        match file {
            Some(file) => Side::of_suites(tree, SuiteConfig::all_in(file, &given), cache),
            None if given.scenes.is_some() => {
                let suite = SuiteConfig::new(Path::new(""), Settings::default(), given);
                Side::of_suites(tree, vec![suite], cache)
            }
            None => Side::adopted(tree, root, &given, cache),
        }
    }
}
