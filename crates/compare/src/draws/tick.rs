//! Why one recorded tick differs from another.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use laige_core::error::Result;
use laige_core::geometry::PixelRect;
use laige_frame::Frame;
use laige_frame::view::View;
use laige_render::Renderer;
use laige_render::showing::{PixelSet, pixels_shown};

use super::deltas::Differ;
use super::entry::Entry;
use super::folding;
use super::pairing::pair;
use crate::edit::Edit;
use crate::finding::{Change, Delta, Finding, Passed, Subject};
use crate::matcher::Matcher;
use crate::order::Order;
use crate::pixels::Pictures;

/// The most draws that are checked for what they have passed.
const MAX_MOVERS: usize = 512;

pub(super) struct TickPair<'a> {
    pub(super) ticks: [&'a Frame; 2],
    pub(super) pictures: Pictures<'a>,
    /// Whether the old picture is the true one, with no stand-in for art that is gone.
    pub(super) is_exact: bool,
    /// The hashes of the old surfaces whose texels are not at hand.
    pub(super) guessed: &'a HashSet<u64>,
}

impl TickPair<'_> {
    /// The findings, with those that changed the most pixels first.
    pub(super) fn findings(&self, renderer: &mut Renderer) -> Result<Vec<Finding>> {
        let [old, new] = self.ticks;
        if old.view.size != new.view.size {
            let views = self.ticks.map(|tick| View::of_screen(tick.view.size, new.view.background));
            return Ok(vec![Finding::new(Subject::View, Change::View(views))]);
        }
        let differing = PixelSet::new(new.view.size, self.pictures.places());
        let mut uncovered = differing.clone();
        let old_weights = pixels_shown(old, &mut differing.clone(), renderer)?;
        let new_weights = pixels_shown(new, &mut uncovered, renderer)?;
        let entries = [Entry::all_in(old, &old_weights), Entry::all_in(new, &new_weights)];
        let edits = self.edits([&entries[0], &entries[1]], &differing, renderer)?;
        let mut findings = folding::findings(&edits, entries[1].len());

        // A screen that was not cleared has no background.
        let backgrounds =
            self.ticks.map(|tick| tick.pass().clear_color().map(|_| tick.view.background));
        if backgrounds[0] != backgrounds[1] {
            let finding = Finding::new(Subject::View, Change::Background(backgrounds));
            findings.push(Finding {
                pixels: Some(uncovered.count_in(PixelRect::of_size(new.view.size))),
                ..finding
            });
        }
        findings.sort_by_key(Finding::rank);
        Ok(findings)
    }

    fn edits<'e>(
        &self,
        sides @ [old, new]: [&'e [Entry<'e>]; 2],
        differing: &PixelSet,
        renderer: &mut Renderer,
    ) -> Result<Vec<Edit<'e, Entry<'e>>>> {
        let Matcher { pairs, left, .. } = pair(sides);
        let screen = PixelRect::of_size(self.pictures.actual.size()).area();
        let is_one_texture = new.len() <= 2 && new.iter().any(|one| 2 * one.pixels.area() > screen);
        let mut differ =
            Differ { renderer, guessed: self.guessed, is_one_texture, repaints: HashMap::new() };
        let edit = |delta: Delta, [a, b]: [usize; 2]| {
            let pixels = old[a].weight.max(new[b].weight);
            // A stand-in for old art looks like the new, so the pictures cannot show that change.
            let is_known = pixels > 0 || self.is_exact || !matches!(delta, Delta::Repainted { .. });
            Edit::new(delta, [Some(&old[a]), Some(&new[b])], is_known.then_some(pixels))
        };

        let (mut edits, mut swaps) = (Vec::new(), swaps(new, &pairs, differing));
        for (index, &pair @ [a, b]) in pairs.iter().enumerate() {
            let deltas = differ.deltas(&old[a], &new[b])?;
            edits.extend(deltas.into_iter().map(|delta| edit(delta, pair)));
            if let Some((other, pixels)) = swaps.remove(&index) {
                let passed =
                    Passed { other: new[pairs[other][1]].name(), is_in_front: other > index };
                let edit = edit(Delta::Passed(passed), pair);
                edits.push(Edit { pixels: edit.pixels.min(Some(pixels)), ..edit });
            }
        }
        if edits.is_empty() && left.iter().all(Vec::is_empty) {
            // The change is within a target that was too large to look through.
            for &[a, b] in &pairs {
                if old[a].draw.source.hash != new[b].draw.source.hash {
                    edits.extend(differ.art(&old[a], &new[b])?.map(|delta| edit(delta, [a, b])));
                }
            }
        }
        for (side, delta) in [Delta::Removed, Delta::Added].into_iter().enumerate() {
            // What was drawn into a target comes and goes with it.
            let mut first_told = usize::MAX;
            for &index in left[side].iter().rev() {
                if index < first_told {
                    let (entry, mut quads) = (&sides[side][index], [None; 2]);
                    (first_told, quads[side]) = (index - entry.listed.nested, Some(entry));
                    edits.push(Edit::new(delta.clone(), quads, Some(entry.weight)));
                }
            }
        }
        Ok(edits)
    }
}

/// For each pair that is out of order where that can show: the pair that it passed, and how many
/// pixels differ where the two overlap.
fn swaps(
    new: &[Entry<'_>],
    pairs: &[[usize; 2]],
    differing: &PixelSet,
) -> HashMap<usize, (usize, u64)> {
    let order = Order(pairs.iter().map(|pair| Some(pair[1])).collect());
    let entry = |pair: usize| &new[pairs[pair][1]];
    let mut movers = order.movers(|_| true);
    movers.sort_by_key(|&pair| Reverse(entry(pair).weight));
    let mut swaps = HashMap::new();
    for mover in movers.into_iter().take(MAX_MOVERS) {
        let score = |other: usize| {
            let (own, other) = (entry(mover), entry(other));
            // The draws within a target go wherever it goes.
            let overlap =
                own.overlap(other).filter(|_| own.listed.target == other.listed.target)?;
            let pixels = differing.count_in(overlap);
            Some((pixels.min(other.weight), pixels))
        };
        if let Some(((_, pixels), other)) = order.passed(mover, score)
            && swaps.get(&other).is_none_or(|&(passed, _)| passed != mover)
        {
            swaps.insert(mover, (other, pixels));
        }
    }
    swaps
}
