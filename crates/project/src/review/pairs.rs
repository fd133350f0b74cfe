//! Matching each scene of the new side with its old self: by its name, and then by what it draws.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use super::changes::Changes;
use super::side::Side;
use crate::case::Case;
use crate::config::paths;
use crate::renames::{self, Unpaired};
use crate::suite::filter::{Filter, starts_with};
use crate::threads::map_in_order;
use laige_compare::snapshot::timeline::Timeline;
use laige_core::error::{Problem, Result};
use laige_core::text::suggestion;

/// A scene as it was and as it is.
#[derive(Clone, Copy)]
pub(super) enum Pair<'a> {
    Kept { old: &'a Case, new: &'a Case },
    Renamed { old: &'a Case, new: &'a Case },
    Added(&'a Case),
    Removed(&'a Case),
}

impl<'a> Pair<'a> {
    /// The case that it is reported as.
    pub(super) fn case(self) -> &'a Case {
        match self {
            Self::Kept { new, .. } | Self::Renamed { new, .. } | Self::Added(new) => new,
            Self::Removed(old) => old,
        }
    }
}

/// Every scene of either side, in the order of their names.
pub(super) fn all<'a>(old: &'a Side, new: &'a Side, changes: &Changes) -> Vec<Pair<'a>> {
    // Several suites may hold one scene, each with other settings. Those are matched in order.
    let mut by_key = HashMap::<_, VecDeque<&Case>>::new();
    let key = |case: &'a Case| (paths::absolute(&case.scene), &case.place.level);
    for case in old.cases() {
        by_key.entry(key(case)).or_default().push_back(case);
    }
    let (mut pairs, mut added) = (Vec::new(), Vec::new());
    for case in new.cases() {
        match by_key.get_mut(&key(case)).and_then(VecDeque::pop_front) {
            Some(old) => pairs.push(Pair::Kept { old, new: case }),
            None => added.push(case),
        }
    }
    let mut removed: Vec<&Case> = by_key.into_values().flatten().collect();
    removed.sort_by_key(|case| case.name());
    // A sparse checkout lacks files that were never removed.
    removed.retain(|case| changes.differs(&case.scene) || changes.is_on_new_side(&case.scene));

    pair_projects(&mut removed, &mut added, &mut pairs);
    pair_renames([old, new], &mut removed, &mut added, &mut pairs);
    pairs.extend(added.into_iter().map(Pair::Added));
    pairs.extend(removed.into_iter().map(Pair::Removed));
    pairs.sort_by_key(|pair| Path::new(pair.case().name()));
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

fn pair_renames<'a>(
    [old_side, new_side]: [&Side; 2],
    removed: &mut Vec<&'a Case>,
    added: &mut Vec<&'a Case>,
    pairs: &mut Vec<Pair<'a>>,
) {
    if removed.is_empty() || added.is_empty() {
        return;
    }
    let unpaired = |side: &Side, cases: &[&'a Case]| {
        map_in_order(cases, |&case| Unpaired {
            path: Path::new(case.name()),
            timeline: side.load(case).and_then(|scene| Timeline::of(&*scene)).ok(),
        })
    };
    let found = renames::pair(&unpaired(old_side, removed), &unpaired(new_side, added));
    pairs.extend(
        found.iter().map(|&(old, new)| Pair::Renamed { old: removed[old], new: added[new] }),
    );
    let (olds, news): (HashSet<usize>, HashSet<usize>) = found.into_iter().unzip();
    for (cases, taken) in [(removed, olds), (added, news)] {
        let free = cases.iter().enumerate().filter(|(index, _)| !taken.contains(index));
        *cases = free.map(|(_, &case)| case).collect();
    }
}

/// Keeps the pairs of which some filter matches either side. It is an error if one matches none.
pub(super) fn filter(
    pairs: &mut Vec<Pair<'_>>,
    filters: &[String],
    sides: [&Side; 2],
) -> Result<()> {
    if filters.is_empty() {
        return Ok(());
    }
    let mut picked: HashSet<&str> = HashSet::new();
    for text in filters {
        let mut has_matched = false;
        for listing in sides.iter().flat_map(|side| &side.listings) {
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
    pairs.retain(|&pair| match pair {
        Pair::Kept { old, new } | Pair::Renamed { old, new } => {
            picked.contains(old.name()) || picked.contains(new.name())
        }
        Pair::Added(case) | Pair::Removed(case) => picked.contains(case.name()),
    });
    Ok(())
}
