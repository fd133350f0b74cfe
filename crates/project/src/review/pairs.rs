//! Matching each scene of the new side with its old self: by its name, and then by what it draws.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use laige_compare::snapshot::timeline::Timeline;
use laige_core::error::{Problem, Result};
use laige_core::text::suggestion;

use super::side::Side;
use crate::case::Case;
use crate::config::paths;
use crate::renames::{self, Unpaired};
use crate::suite::filter::{Filter, starts_with};
use crate::suite::listing::Listing;
use crate::threads::map_in_order;

/// A scene as it was and as it is.
#[derive(Clone, Copy)]
pub(super) enum Pair<'a> {
    Kept {
        old: &'a Case,
        new: &'a Case,
    },
    Renamed {
        old: &'a Case,
        new: &'a Case,
    },
    Added(&'a Case),
    Removed(&'a Case),
    /// It is still there, and no suite covers it any more.
    Dropped(&'a Case),
    /// A map that no suite covers. It is new, or has been moved out of its suite.
    Uncovered {
        old: Option<&'a Case>,
        new: &'a Case,
    },
}

impl<'a> Pair<'a> {
    /// The case that it is reported as.
    pub(super) fn case(self) -> &'a Case {
        match self {
            Self::Kept { new, .. } | Self::Renamed { new, .. } | Self::Uncovered { new, .. } => new,
            Self::Added(case) | Self::Removed(case) | Self::Dropped(case) => case,
        }
    }

    fn old(self) -> Option<&'a Case> {
        match self {
            Self::Kept { old, .. } | Self::Renamed { old, .. } => Some(old),
            Self::Uncovered { old, .. } => old,
            Self::Added(_) | Self::Removed(_) | Self::Dropped(_) => None,
        }
    }
}

/// Every scene of either side and every uncovered map, in the order of their names.
pub(super) fn all<'a>(
    old: &'a Side<'_>,
    new: &'a Side<'_>,
    uncovered: &'a [Case],
) -> Vec<Pair<'a>> {
    let mut by_key = HashMap::<_, Vec<&Case>>::new();
    let key = |case: &'a Case| (paths::absolute(&case.scene), &case.place.level);
    for case in old.cases() {
        by_key.entry(key(case)).or_default().push(case);
    }
    // Several suites may hold one scene. A suite is known by its goldens, or else by how it loads.
    let signs: [fn(&Case, &Case) -> bool; 3] = [
        |old, new| old.suite.goldens == new.suite.goldens,
        |old, new| old.suite.settings().of_loading() == new.suite.settings().of_loading(),
        |_, _| true,
    ];
    let (mut pairs, mut added) = (Vec::new(), Vec::from_iter(new.cases()));
    for are_one in signs {
        added.retain(|&new| {
            let Some(olds) = by_key.get_mut(&key(new)) else { return true };
            let index = olds.iter().position(|old| are_one(old, new));
            pairs.extend(index.map(|index| Pair::Kept { old: olds.remove(index), new }));
            index.is_none()
        });
    }
    let mut removed: Vec<&Case> = by_key.into_values().flatten().collect();
    removed.sort_by_key(|case| (case.name(), &case.suite.goldens));
    pair_projects(&mut removed, &mut added, &mut pairs);
    pairs.extend(removed.extract_if(.., |case| new.still_has(case)).map(Pair::Dropped));

    let mut uncovered = Vec::from_iter(uncovered);
    let renames = take_renames([old, new], &mut removed, &mut added);
    pairs.extend(renames.into_iter().map(|(old, new)| Pair::Renamed { old, new }));
    let moves = take_renames([old, new], &mut removed, &mut uncovered);
    pairs.extend(moves.into_iter().map(|(old, new)| Pair::Uncovered { old: Some(old), new }));
    pairs.extend(uncovered.into_iter().map(|new| Pair::Uncovered { old: None, new }));
    pairs.extend(added.into_iter().map(Pair::Added));
    pairs.extend(removed.into_iter().map(Pair::Removed));
    pairs.sort_by_key(|pair| (Path::new(pair.case().name()), &pair.case().suite.goldens));
    pairs
}

/// An LDtk project that is too broken to list is one case, in place of all its levels.
fn pair_projects<'a>(
    removed: &mut Vec<&'a Case>,
    added: &mut Vec<&'a Case>,
    pairs: &mut Vec<Pair<'a>>,
) {
    added.retain(|&new| {
        let is_its_level = |old: &mut &Case| new.place.level.is_none() && old.scene == new.scene;
        let levels: Vec<&Case> = removed.extract_if(.., is_its_level).collect();
        pairs.extend(levels.first().map(|&old| Pair::Kept { old, new }));
        levels.is_empty()
    });
    removed
        .retain(|old| old.place.level.is_some() || !added.iter().any(|new| new.scene == old.scene));
}

/// Takes the scenes that draw alike out of both lists.
fn take_renames<'a>(
    [old_side, new_side]: [&Side<'_>; 2],
    removed: &mut Vec<&'a Case>,
    added: &mut Vec<&'a Case>,
) -> Vec<(&'a Case, &'a Case)> {
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let unpaired = |side: &Side<'_>, cases: &[&'a Case]| {
        map_in_order(cases, |&case| Unpaired {
            path: Path::new(case.name()),
            timeline: side.load(case, None).source.and_then(|scene| Timeline::of(&*scene)).ok(),
        })
    };
    let found = renames::pair(&unpaired(old_side, removed), &unpaired(new_side, added));
    let pairs = found.iter().map(|&(old, new)| (removed[old], added[new])).collect();
    let (olds, news): (HashSet<usize>, HashSet<usize>) = found.into_iter().unzip();
    for (cases, taken) in [(removed, olds), (added, news)] {
        let free = cases.iter().enumerate().filter(|(index, _)| !taken.contains(index));
        *cases = free.map(|(_, &case)| case).collect();
    }
    pairs
}

/// Keeps the pairs of which some filter matches either side. It is an error if one matches none.
pub(super) fn filter(
    pairs: &mut Vec<Pair<'_>>,
    filters: &[String],
    sides: [&Side<'_>; 2],
    uncovered: &Listing,
) -> Result<()> {
    if filters.is_empty() {
        return Ok(());
    }
    let mut picked: HashSet<&str> = HashSet::new();
    for text in filters {
        let mut has_matched = false;
        for listing in sides.iter().flat_map(|side| &side.listings).chain([uncovered]) {
            let exists =
                |path: &Path| listing.cases.iter().any(|case| starts_with(&case.place.key, path));
            let filter = Filter::typed(text, &listing.suite.scenes, &exists)?;
            for case in listing.cases.iter().filter(|case| filter.matches(&case.place.key)) {
                picked.insert(case.name());
                has_matched = true;
            }
        }
        if !has_matched {
            let hint = suggestion(text, sides[1].cases().map(Case::name)).unwrap_or_default();
            let message = format!("the filter {text:?} matches no scene on either side{hint}");
            return Err(Problem::new(message).into());
        }
    }
    pairs.retain(|pair| {
        pair.old().into_iter().chain([pair.case()]).any(|it| picked.contains(it.name()))
    });
    Ok(())
}
