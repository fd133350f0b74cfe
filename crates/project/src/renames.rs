//! Pairing scenes that are gone with scenes that are new, by how alike their timelines are. It needs
//! no git, and works for a level of a project as for a file.

use std::path::Path;

use rayon::prelude::*;

use laige_compare::snapshot::timeline::Timeline;

/// A scene that was renamed and edited has a likeness of about a half or more.
const MIN_LIKENESS: f64 = 0.45;
/// What it counts for that a scene kept its name, and only moved to another folder or project.
const SAME_NAME: f64 = 0.25;

/// A scene that only one side has.
pub(crate) struct Unpaired<'a> {
    pub(crate) path: &'a Path,
    /// A broken scene has none, and is paired by its name alone.
    pub(crate) timeline: Option<Timeline>,
}

/// The pairs, as an index into `old` and one into `new`. The most alike are taken first.
pub(crate) fn pair(old: &[Unpaired<'_>], new: &[Unpaired<'_>]) -> Vec<(usize, usize)> {
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    let (mut old_is_free, mut new_is_free) = (vec![true; old.len()], vec![true; new.len()]);
    // A folder that moved is settled in the first round, without holding each against each.
    for only_namesakes in [true, false] {
        let scores_of = |from: usize| {
            let mut scores = Vec::new();
            for to in (0..new.len()).filter(|&to| old_is_free[from] && new_is_free[to]) {
                if !only_namesakes || is_namesake(&old[from], &new[to]) {
                    scores.push((score(&old[from], &new[to]), from, to));
                }
            }
            let least = if only_namesakes { 1.0 } else { MIN_LIKENESS };
            scores.retain(|&(score, ..)| score >= least);
            scores
        };
        let mut scores: Vec<_> = (0..old.len()).into_par_iter().flat_map_iter(scores_of).collect();
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, from, to) in scores {
            if old_is_free[from] && new_is_free[to] {
                (old_is_free[from], new_is_free[to]) = (false, false);
                pairs.push((from, to));
            }
        }
    }
    pairs
}

fn is_namesake(old: &Unpaired<'_>, new: &Unpaired<'_>) -> bool {
    old.path.file_name() == new.path.file_name()
}

fn score(old: &Unpaired<'_>, new: &Unpaired<'_>) -> f64 {
    let likeness = match (&old.timeline, &new.timeline) {
        (Some(old), Some(new)) => old.likeness(new),
        _ => MIN_LIKENESS - SAME_NAME / 2.0,
    };
    // Among scenes that draw the same, the one with the most similar path wins.
    let [from, to] = [old, new].map(|scene| scene.path.to_string_lossy());
    let tie_break = strsim::normalized_levenshtein(&from, &to) / 1_000.0;
    likeness + tie_break + if is_namesake(old, new) { SAME_NAME } else { 0.0 }
}
