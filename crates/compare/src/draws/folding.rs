//! Joining the draws that changed into few findings: one for a scroll, and one for each texture and
//! kind of change.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use glam::I64Vec2;
use laige_core::geometry::{Corners, PIXEL};

use super::change::{DrawChange, DrawDelta};
use super::entry::Entry;
use super::pairing::MANY;
use crate::finding::{Change, Finding, MOST_OUTLINES, Subject};

/// One draw that changed.
pub(super) struct Changed<'a> {
    /// The old one and the new. There is at least one.
    pub(super) entries: [Option<&'a Entry<'a>>; 2],
    pub(super) deltas: Vec<DrawDelta>,
    /// About how many pixels it changed, if that is known.
    pub(super) pixels: Option<u64>,
}

impl<'a> Changed<'a> {
    fn entry(&self) -> &'a Entry<'a> {
        self.entries[0].or(self.entries[1]).expect("a change has a draw")
    }

    /// How far it moved, if that is all that happened to it.
    fn shift(&self) -> Option<I64Vec2> {
        match self.deltas[..] {
            [DrawDelta::Moved(by)] => Some(by),
            _ => None,
        }
    }

    /// Whether a scroll of about this much explains that it came or went.
    fn crossed_the_edge(&self, by: I64Vec2) -> bool {
        let way = match self.entries {
            [Some(_), None] => by,
            [None, Some(_)] => -by,
            _ => return false,
        };
        let draw = self.entry().draw;
        let [min, max] = Corners { origin: draw.corners.origin + way, ..draw.corners }.bounds();
        let [least, most] = draw.clip.corners().bounds();
        min.cmplt(least + PIXEL).any() || max.cmpgt(most - PIXEL).any()
    }
}

/// `draws` is how many the tick has.
pub(super) fn findings(mut changes: Vec<Changed<'_>>, draws: usize) -> Vec<Finding> {
    let mut findings = Vec::from_iter(take_scroll(&mut changes, draws));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        let key = (change.entry().name(), change.deltas[0].kind());
        groups.entry(key).or_default().push(change);
    }
    for ((name, _), mut group) in groups {
        group.sort_by_key(|change| Reverse(change.pixels));
        let first = &group[0];
        let change = DrawChange::Draws {
            count: group.len(),
            deltas: first.deltas.clone(),
            are_alike: group.iter().all(|other| other.deltas == first.deltas),
            at: first.entry().origin(),
            id: first.entry().draw.id.clone(),
        };
        findings.push(finding(Subject::Named(name.to_string()), change, &group));
    }
    findings
}

fn finding(subject: Subject, change: DrawChange, members: &[Changed<'_>]) -> Finding {
    let outlines = [0, 1].map(|side| {
        let entries = members.iter().filter_map(|member| member.entries[side]);
        entries.take(MOST_OUTLINES).map(|entry| entry.listed.corners).collect()
    });
    let known: u64 = members.iter().filter_map(|member| member.pixels).sum();
    let is_unknown = known == 0 && members.iter().any(|member| member.pixels.is_none());
    let pixels = if is_unknown { None } else { Some(known) };
    Finding { pixels, outlines, ..Finding::new(subject, Change::Recorded(change)) }
}

/// Takes out the draws that moved with the camera, if it did move.
fn take_scroll(changes: &mut Vec<Changed<'_>>, draws: usize) -> Option<Finding> {
    let mut names_by_shift = BTreeMap::<[i64; 2], Vec<_>>::new();
    for change in changes.iter() {
        if let Some(by) = change.shift() {
            names_by_shift.entry(by.to_array()).or_default().push(&change.entry().draw.name);
        }
    }
    let (&by, names) = names_by_shift.iter().max_by_key(|(_, names)| names.len())?;
    let (by, count) = (I64Vec2::from(by), names.len());
    let textures = Vec::from_iter(BTreeSet::from_iter(names).into_iter().map(|&name| name.clone()));
    let shared = names_by_shift.iter().filter(|(_, names)| names.len() >= MANY);
    let (shifts, counts): (BTreeSet<_>, Vec<_>) =
        shared.map(|(&by, names)| (by, names.len())).unzip();
    let together: usize = counts.iter().sum();
    let is_much_of_the_tick = together >= 2 * MANY && 3 * together >= draws;
    if !is_much_of_the_tick && (textures.len() < 3 || 4 * count < draws) {
        return None;
    }

    let goes_along = |change: &mut Changed<'_>| {
        let Some(own) = change.shift() else { return change.crossed_the_edge(by) };
        // A backdrop is one large draw, which parallax moves the same way by less.
        let entry = change.entry();
        let is_backdrop =
            2 * entry.draw.corners.a.x.abs() >= i64::from(entry.draw.clip.size.x) * PIXEL;
        // A camera that stands between pixels rounds some draws one way and some the other.
        let is_rounded = shifts.len() > 1 && (own - by).abs().max_element() <= PIXEL;
        let is_shared = own == by || shifts.contains(&own.to_array());
        is_shared || is_rounded || (is_backdrop && own.as_dvec2().dot(by.as_dvec2()) > 0.0)
    };
    let members = Vec::from_iter(changes.extract_if(.., goes_along));
    let others = members.iter().filter(|member| member.shift().is_some()).count() - count;
    Some(finding(Subject::Camera, DrawChange::Scroll { by, count, others, textures }, &members))
}
