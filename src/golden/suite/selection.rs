//! What one run covers: the cases and the orphans of its suites that its filters and its shard pick.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::filter::{Filter, starts_with};
use super::listing::Listing;
use super::orphans::Orphan;
use crate::base::error::{Error, Problem, Result};
use crate::base::text::{slashed, suggestion};
use crate::compare::outcome::Outcome;
use crate::golden::case::Case;
use crate::golden::config::{SuiteConfig, paths};
use crate::golden::mode::Mode;

/// The part of some suites that a run asks for.
#[derive(Clone, Debug)]
pub(in crate::golden) struct Scope {
    pub(in crate::golden) filters: Vec<String>,
    /// Which part, counted from 1, of how many.
    pub(in crate::golden) shard: (u32, u32),
}

impl Default for Scope {
    fn default() -> Self {
        Self { filters: Vec::new(), shard: (1, 1) }
    }
}

/// The cases of a run, and the folders of goldens whose scenes are gone.
#[derive(Debug)]
pub struct Selection {
    cases: Vec<Case>,
    orphans: Vec<Orphan>,
    /// Why there is nothing to check, if the suites have no scene at all.
    emptiness: Option<Error>,
}

impl Selection {
    /// Its cases, suite by suite and then by path.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Reports or removes the folders of goldens whose scene is gone, with one outcome for each.
    pub fn check_orphans(&self, mode: Mode) -> Vec<Outcome> {
        self.orphans.iter().map(|orphan| orphan.settle(mode)).collect()
    }

    /// It is an error if a filter matches nothing.
    pub(in crate::golden) fn of(suites: Vec<SuiteConfig>, scope: &Scope) -> Result<Self> {
        let (index, count) = scope.shard;
        if !(1..=count).contains(&index) {
            let message = format!("there is no shard {index} of {count}; they count from 1");
            return Err(Problem::new(message).into());
        }
        let mut parts: Vec<Part> = suites.into_iter().map(Part::of).collect::<Result<_>>()?;
        let emptiness = emptiness(&parts);
        for text in &scope.filters {
            let mut has_matched = false;
            // The path of a file among some suite's scenes is not tried as a glob on the others.
            let is_path = Path::new(text).is_file() && parts.iter().any(|part| part.holds(text));
            for part in parts.iter_mut().filter(|part| !is_path || part.holds(text)) {
                has_matched |= part.pick(text)?;
            }
            if !has_matched {
                return Err(emptiness.unwrap_or_else(|| no_match(text, &parts)));
            }
        }

        let (mut cases, mut orphans) = (Vec::new(), Vec::new());
        let has_several = parts.len() > 1;
        for (number, part) in (1..).zip(parts) {
            for (mut case, is_picked) in part.listing.cases.into_iter().zip(part.picked_cases) {
                let shard = xxh3_64(slashed(&case.place.key).as_bytes()) % u64::from(count) + 1;
                if (is_picked || scope.filters.is_empty()) && shard == u64::from(index) {
                    if has_several {
                        case.folder = Path::new(&format!("suite-{number}")).join(case.folder);
                    }
                    cases.push(case);
                }
            }
            for (orphan, is_picked) in part.orphans.into_iter().zip(part.picked_orphans) {
                if (is_picked || scope.filters.is_empty()) && index == 1 {
                    orphans.push(orphan);
                }
            }
        }
        Ok(Self { cases, orphans, emptiness })
    }

    /// Refuses suites with no scene, so that a wrong folder neither passes nor loses its goldens.
    pub(in crate::golden) fn with_scenes(self) -> Result<Self> {
        match self.emptiness {
            Some(error) => Err(error),
            None => Ok(self),
        }
    }
}

/// One suite, and what the filters so far have picked of it.
struct Part {
    listing: Listing,
    orphans: Vec<Orphan>,
    picked_cases: Vec<bool>,
    picked_orphans: Vec<bool>,
}

impl Part {
    fn of(suite: SuiteConfig) -> Result<Self> {
        let listing = Listing::of(suite)?;
        let orphans = Orphan::all_of(&listing)?;
        let picked_cases = vec![false; listing.cases.len()];
        let picked_orphans = vec![false; orphans.len()];
        Ok(Self { listing, orphans, picked_cases, picked_orphans })
    }

    fn holds(&self, path: &str) -> bool {
        paths::within(Path::new(path), &self.listing.suite.scenes).is_some()
    }

    /// Picks what a filter matches, and tells whether it matched anything.
    fn pick(&mut self, text: &str) -> Result<bool> {
        let (suite, cases) = (&self.listing.suite, &self.listing.cases);
        let exists = |path: &Path| cases.iter().any(|case| starts_with(&case.place.key, path));
        let filter = Filter::typed(text, &suite.scenes, &exists)?;
        let mut has_matched = false;
        for (case, picked) in cases.iter().zip(&mut self.picked_cases) {
            if filter.matches(&case.place.key) {
                (*picked, has_matched) = (true, true);
            }
        }

        // An orphan is picked by its own folder, by the path that its scene had, or as a level that
        // is gone from a project that the filter picks.
        let as_goldens = paths::within(Path::new(text), &suite.goldens);
        let as_scene = paths::within(Path::new(text), &suite.scenes);
        let is = |path: &Path, written: &Option<PathBuf>| {
            written.as_ref().is_some_and(|other| path.to_string_lossy() == other.to_string_lossy())
        };
        let names_one = self.orphans.iter().any(|orphan| is(&orphan.folder, &as_goldens));
        for (orphan, picked) in self.orphans.iter().zip(&mut self.picked_orphans) {
            let is_under =
                as_goldens.as_ref().is_some_and(|path| starts_with(&orphan.folder, path));
            let is_level = orphan.scene.level.is_some();
            if is(&orphan.folder, &as_goldens)
                || (is_under && !names_one)
                || is(&orphan.scene.key, &as_scene)
                || (is_level && filter.matches(&orphan.scene.file) && exists(&orphan.scene.file))
            {
                (*picked, has_matched) = (true, true);
            }
        }
        Ok(has_matched)
    }
}

fn emptiness(parts: &[Part]) -> Option<Error> {
    if parts.iter().any(|part| !part.listing.cases.is_empty()) {
        return None;
    }
    let suite = &parts.first()?.listing.suite;
    let settings = suite.settings();
    let which = match (settings.include, settings.exclude) {
        (None, None) => "",
        (None, Some(_)) => " that is not excluded",
        (Some(_), None) => " that is included",
        (Some(_), Some(_)) => " that is included and not excluded",
    };
    let message = format!("there is no scene in this folder{which}");
    Some(Error::in_file(paths::or_here(&suite.scenes), message))
}

fn no_match(text: &str, parts: &[Part]) -> Error {
    let is_left_out = |part: &Part| {
        let key = paths::within(Path::new(text), &part.listing.suite.scenes);
        key.is_some_and(|key| part.listing.left_out.contains(&key))
    };
    let hint = if parts.iter().any(is_left_out) {
        "; include or exclude leaves that file out".into()
    } else {
        let names = parts.iter().flat_map(|part| &part.listing.cases).map(Case::name);
        suggestion(text, names).unwrap_or_default()
    };
    let problem = Problem::new(format!("the filter {text:?} matches no scene{hint}"));
    match parts {
        [only] => problem.in_file(paths::or_here(&only.listing.suite.scenes)).into(),
        _ => problem.into(),
    }
}
