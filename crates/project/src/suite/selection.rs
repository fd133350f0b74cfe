//! What one run covers: the cases and the orphans of its suites that its filters and its shard pick.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::orphans::Orphan;
use super::part::Part;
use super::plays::Plays;
use crate::case::{Case, name_suites};
use crate::checker::Checker;
use crate::config::{Play, SuiteConfig, paths};
use crate::mode::Mode;
use crate::store;
use laige_compare::outcome::Outcome;
use laige_core::error::{Error, Problem, Result};
use laige_core::io::files::has_extension;
use laige_core::text::{slashed, suggestion};
use laige_render::Renderer;

/// The part of some suites that a run asks for.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub(crate) filters: Vec<String>,
    /// Which part, counted from 1, of how many.
    pub(crate) shard: (u32, u32),
}

impl Scope {
    fn shard_holds(&self, key: &str) -> bool {
        let (index, count) = self.shard;
        xxh3_64(key.as_bytes()) % u64::from(count) + 1 == u64::from(index)
    }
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
    plays: Vec<Play>,
    /// Why no play may be run, if none may.
    refusal: Option<Problem>,
    warnings: Vec<Problem>,
    orphans: Vec<Orphan>,
    /// Why there is nothing to check, if the suites have no scene at all.
    emptiness: Option<Error>,
}

impl Selection {
    /// Its cases, suite by suite and then by path.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Its plays, as the project file lists them. Each is an outcome at once if that file may not
    /// start a program.
    pub fn plays(&self) -> impl Iterator<Item = Result<&Play, Box<Outcome>>> {
        self.plays.iter().map(|play| match &self.refusal {
            Some(refusal) => Err(Outcome::unchecked(&play.name, refusal.clone().into()).into()),
            None => Ok(play),
        })
    }

    /// What was left out, and why.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Reports or removes the folders of goldens whose scene is gone, with one outcome for each.
    pub fn check_orphans(&self, mode: Mode) -> Vec<Outcome> {
        self.orphans.iter().map(|orphan| orphan.settle(mode)).collect()
    }

    /// It is an error if a filter matches nothing.
    pub(crate) fn of(suites: Vec<SuiteConfig>, scope: &Scope) -> Result<Self> {
        Self::with_plays(suites, Plays::default(), scope)
    }

    pub(crate) fn with_plays(
        suites: Vec<SuiteConfig>,
        mut plays: Plays,
        scope: &Scope,
    ) -> Result<Self> {
        let (index, count) = scope.shard;
        if !(1..=count).contains(&index) {
            let message = format!("there is no shard {index} of {count}; they count from 1");
            return Err(Problem::new(message).into());
        }
        let mut parts: Vec<Part> = suites
            .into_iter()
            .map(|suite| Part::of(suite, &scope.filters))
            .collect::<Result<_>>()?;
        let mut emptiness = emptiness(&parts).filter(|_| plays.is_empty());
        if scope.filters.is_empty() {
            parts.iter_mut().for_each(Part::pick_all);
        }
        for text in &scope.filters {
            let mut has_matched = false;
            // The path of a file among some suite's scenes is not tried as a glob on the others.
            let is_path = Path::new(text).is_file() && parts.iter().any(|part| part.holds(text));
            for part in parts.iter_mut().filter(|part| !is_path || part.holds(text)) {
                has_matched |= part.pick(text)?;
            }
            has_matched |= !is_path && plays.pick(text)?;
            if !has_matched {
                return Err(emptiness.unwrap_or_else(|| no_match(text, &parts, &plays)));
            }
        }

        let (refusal, project_file) = (plays.refusal.clone(), plays.project_file.clone());
        let (mut plays, unclaimed) = plays.into_picked(scope.filters.is_empty());
        plays.retain(|play| scope.shard_holds(&play.name));
        let (mut cases, mut orphans) = (Vec::new(), Vec::new());
        for folder in unclaimed.iter().filter(|_| index == 1) {
            if !parts.iter().any(|part| part.claims(folder)) {
                let mut orphan = Orphan::of_play(folder, &project_file)?;
                if scope.filters.iter().any(|it| paths::is_same(folder, Path::new(it))) {
                    orphan.iter_mut().for_each(Orphan::vouch_for);
                }
                orphans.extend(orphan);
            }
        }
        let of_parts = Vec::from_iter(parts.iter().filter_map(|part| part.warning.clone()));
        let has_several = parts.len() > 1;
        let mut suite_names =
            name_suites(parts.iter().flat_map(|part| &part.listing.cases)).into_iter();
        for (number, mut part) in (1..).zip(parts) {
            part.pair_renames();
            for (mut case, is_picked) in part.listing.cases.into_iter().zip(part.picked_cases) {
                case.suite_name = suite_names.next().flatten();
                if is_picked && scope.shard_holds(&slashed(&case.place.key)) {
                    if has_several {
                        case.folder = Path::new(&format!("suite-{number}")).join(case.folder);
                    }
                    cases.push(case);
                }
            }
            for (orphan, is_picked) in part.orphans.into_iter().zip(part.picked_orphans) {
                if is_picked && index == 1 {
                    orphans.push(orphan);
                }
            }
        }
        let mut warnings = Vec::from_iter(leave_out_broken(&mut cases, &scope.filters));
        if cases.is_empty() && plays.is_empty() && count == 1 {
            emptiness = emptiness.or(warnings.first().cloned().map(Error::from));
        }
        warnings.extend(of_parts);
        Ok(Self { cases, plays, refusal, warnings, orphans, emptiness })
    }

    /// Refuses suites with no scene, so that a wrong folder neither passes nor loses its goldens.
    pub(crate) fn with_scenes(self) -> Result<Self> {
        match self.emptiness {
            Some(error) => Err(error),
            None => Ok(self),
        }
    }
}

/// Leaves out the cases that are listed as broken, for as long as they have no goldens and could get
/// none. One that a filter names stays. Returns a warning that names them.
fn leave_out_broken(cases: &mut Vec<Case>, filters: &[String]) -> Option<Problem> {
    let is_still_broken = |case: &mut Case| {
        case.is_known_broken
            && !filters.iter().any(|filter| paths::is_same(Path::new(filter), case.scene()))
            && store::list(&case.goldens).is_ok_and(|files| files.is_empty())
            && !Checker::new(Mode::DryRun, Renderer::cpu()).check(case).errors.is_empty()
    };
    let left_out = Vec::from_iter(cases.extract_if(.., is_still_broken));
    let (first, others) = left_out.split_first()?;
    let more =
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    Some(Problem::new(format!(
        "listed as broken, and left out until it loads: {}{more}",
        first.name()
    )))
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

fn no_match(text: &str, parts: &[Part], plays: &Plays) -> Error {
    let is_left_out = |part: &Part| {
        let key = paths::within(Path::new(text), &part.listing.suite.scenes);
        key.is_some_and(|key| part.listing.left_out.contains(&key))
    };
    let is_left_out = parts.iter().any(is_left_out);
    let hint = if is_left_out && has_extension(Path::new(text), "world") {
        "; a world is a case only if include names it, as \"*.world\" does".into()
    } else if is_left_out {
        "; include or exclude leaves that file out".into()
    } else {
        let names = parts.iter().flat_map(|part| &part.listing.cases).map(Case::name);
        suggestion(text, names.chain(plays.names())).unwrap_or_default()
    };
    let problem = Problem::new(format!("the filter {text:?} matches no scene{hint}"));
    match parts {
        [only] => problem.in_file(paths::or_here(&only.listing.suite.scenes)).into(),
        _ => problem.into(),
    }
}
