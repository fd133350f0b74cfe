//! A folder of scenes, and the folder of their goldens.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use super::case::Case;
use super::filter::Filter;
use super::mode::Mode;
use super::outcome::Outcome;
use super::store;
use crate::base::error::{Error, Problem, Result};
use crate::base::text::{slashed, suggestion};
use crate::io::files::has_extension;
use crate::load::{FileKind, LoadOptions, detect};

/// Which scenes to check, and where their goldens are.
#[derive(Clone, Debug)]
pub struct Suite {
    scenes: PathBuf,
    goldens: PathBuf,
    filters: Vec<String>,
    exclusions: Vec<String>,
    shard: (u32, u32),
    options: LoadOptions,
}

impl Suite {
    /// Every scene and map under `scenes`. `scenes/a/b.json` keeps its goldens in `goldens/a/b/`.
    pub fn new(scenes: impl Into<PathBuf>, goldens: impl Into<PathBuf>) -> Self {
        let (scenes, goldens, options) = (scenes.into(), goldens.into(), LoadOptions::default());
        Self {
            scenes,
            goldens,
            filters: Vec::new(),
            exclusions: Vec::new(),
            shard: (1, 1),
            options,
        }
    }

    /// Takes only what some filter matches: a scene's path, a folder or a glob.
    #[must_use]
    pub fn filter(mut self, filter: impl Into<String>) -> Self {
        self.filters.push(filter.into());
        self
    }

    /// Leaves out the files that a glob matches. Their goldens are kept.
    #[must_use]
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.exclusions.push(glob.into());
        self
    }

    /// Takes only part `index` of `count`, counted from 1. A scene's part depends on its path alone.
    #[must_use]
    pub fn shard(self, index: u32, count: u32) -> Self {
        Self { shard: (index, count), ..self }
    }

    /// Sets how the scenes are loaded.
    #[must_use]
    pub fn load_options(self, options: LoadOptions) -> Self {
        Self { options, ..self }
    }

    /// Its cases, by path. It is an error if there is no scene, or if a filter matches none.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let (index, count) = self.shard;
        if !(1..=count).contains(&index) {
            return Err(Problem::new(format!(
                "there is no shard {index} of {count}; they count from 1"
            ))
            .into());
        }
        let mut cases = self.every_case()?;
        for text in &self.exclusions {
            let exclusion = self.filter_from(text, &cases)?;
            cases.retain(|case| !exclusion.matches(&case.key));
        }
        if cases.is_empty() {
            let excluded = if self.exclusions.is_empty() { "" } else { " that is not excluded" };
            return Err(Error::in_file(
                &self.scenes,
                format!("there is no scene in this folder{excluded}"),
            ));
        }
        mark_clashes(&mut cases);

        let mut picked = vec![self.filters.is_empty(); cases.len()];
        for text in &self.filters {
            let filter = self.filter_from(text, &cases)?;
            let matching =
                picked.iter_mut().zip(&cases).filter(|(_, case)| filter.matches(&case.key));
            if matching.map(|(picked, _)| *picked = true).count() == 0 {
                let hint = suggestion(text, cases.iter().map(Case::name)).unwrap_or_default();
                return Err(Error::in_file(
                    &self.scenes,
                    format!("the filter {text:?} matches no scene{hint}"),
                ));
            }
        }
        let in_shard = |case: &Case| {
            xxh3_64(slashed(&case.key).as_bytes()) % u64::from(count) == u64::from(index - 1)
        };
        Ok(cases
            .into_iter()
            .zip(picked)
            .filter(|(case, picked)| *picked && in_shard(case))
            .map(|(case, _)| case)
            .collect())
    }

    /// Reports or removes the folders of goldens whose scene is gone, with one outcome for each.
    /// With a filter, and in any shard but the first, there are none.
    pub fn check_orphans(&self, mode: Mode) -> Result<Vec<Outcome>> {
        if !self.filters.is_empty() || self.shard.0 != 1 {
            return Ok(Vec::new());
        }
        let cases = self.every_case()?;
        let claimed: HashSet<&Path> = cases.iter().map(|case| &*case.folder).collect();
        // A broken file may be a map or a project, whose goldens lie under its whole name.
        let whole_names: HashSet<&Path> = cases.iter().map(|case| &*case.key).collect();
        let is_claimed = |folder: &Path| {
            claimed.contains(folder) || folder.ancestors().any(|above| whole_names.contains(above))
        };

        let mut outcomes = Vec::new();
        let walk = WalkDir::new(&self.goldens).min_depth(1).sort_by_file_name().into_iter();
        let folders: Vec<DirEntry> = (walk
            .filter_entry(|entry| entry.file_type().is_dir() && !is_foreign(entry, None)))
        .flatten()
        .collect();
        for folder in folders.iter().map(DirEntry::path) {
            if !is_claimed(folder.strip_prefix(&self.goldens).unwrap_or(folder)) {
                let orphans = store::list(folder)?;
                if !orphans.is_empty() {
                    let mut outcome = Outcome::named(format!("{}/", slashed(folder)));
                    let settled = mode.settle_orphans(orphans, &self.goldens, &mut outcome);
                    outcome.errors.extend(settled.err());
                    outcomes.push(outcome);
                }
            }
        }
        Ok(outcomes)
    }

    fn filter_from(&self, text: &str, cases: &[Case]) -> Result<Filter> {
        Filter::new(text, &self.scenes, |path| cases.iter().any(|case| case.key.starts_with(path)))
    }

    /// Excluded ones too.
    fn every_case(&self) -> Result<Vec<Case>> {
        if !self.scenes.is_dir() {
            return Err(Error::in_file(&self.scenes, "there is no such folder of scenes"));
        }
        let goldens = self.goldens.canonicalize().ok();
        if goldens
            .as_ref()
            .zip(self.scenes.canonicalize().ok())
            .is_some_and(|(goldens, scenes)| scenes.starts_with(goldens))
        {
            return Err(Error::in_file(&self.goldens, "the goldens need a folder of their own"));
        }
        let mut files = Vec::new();
        let walk = WalkDir::new(&self.scenes).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !is_foreign(entry, goldens.as_deref())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                // What a loop leads to is walked anyway.
                Err(cause) if cause.loop_ancestor().is_some() => {}
                Err(cause) => match cause.path() {
                    Some(link) if link.file_name().is_some_and(is_litter) => {}
                    // Loading a broken link says what is wrong with it.
                    Some(link) if link.is_symlink() && !link.is_dir() => files.push(link.into()),
                    _ => {
                        return Err(Error::in_file(
                            &self.scenes,
                            format!("cannot list the scenes: {cause}"),
                        ));
                    }
                },
            }
        }
        let kinds: Vec<FileKind> =
            files.par_iter().map(|path| detect(path, &self.options)).collect();
        let cases = files.iter().zip(kinds).flat_map(|(path, kind)| {
            let relative = path.strip_prefix(&self.scenes).unwrap_or(path);
            // A map that is damaged past knowing, or a link that has broken, is told by its goldens.
            let may_be_broken = has_extension(path, "xml") || !path.exists();
            let was_a_case =
                kind == FileKind::Asset && may_be_broken && self.goldens.join(relative).is_dir();
            let kind = if was_a_case { FileKind::Map } else { kind };
            Case::all_in(&self.scenes, &self.goldens, relative, kind, &self.options)
        });
        Ok(cases.collect())
    }
}

/// Git's folder, or what macOS and Emacs leave beside a file.
fn is_litter(name: &OsStr) -> bool {
    name == ".git" || matches!(name.as_encoded_bytes(), [b'.', b'_' | b'#', ..])
}

/// Litter, or the goldens if they lie within the scenes.
fn is_foreign(entry: &DirEntry, goldens: Option<&Path>) -> bool {
    let is_goldens = || {
        entry.file_type().is_dir()
            && goldens.is_some_and(|goldens| {
                entry.path().canonicalize().is_ok_and(|real| real == goldens)
            })
    };
    entry.depth() > 0 && (is_litter(entry.file_name()) || is_goldens())
}

/// On Windows and macOS, goldens whose paths differ only by letter case would overwrite each other.
fn mark_clashes(cases: &mut [Case]) {
    let mut by_folder = HashMap::<String, Vec<usize>>::new();
    for (index, case) in cases.iter().enumerate() {
        by_folder.entry(slashed(&case.folder).to_lowercase()).or_default().push(index);
    }
    for clashing in by_folder.values().filter(|indices| indices.len() > 1) {
        for (place, &index) in clashing.iter().enumerate() {
            let other = cases[clashing[usize::from(place == 0)]].name();
            let message = format!(
                "its goldens and those of {other} have paths that differ at most by letter case; rename one"
            );
            cases[index].fault = Some(Error::in_file(&cases[index].scene, message));
        }
    }
}
