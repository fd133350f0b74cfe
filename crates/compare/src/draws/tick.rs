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
use crate::pixels::{Pictures, PixelDifference};
use crate::residue;

/// The most draws that are checked for what they have passed.
const MAX_MOVERS: usize = 512;

pub(super) struct TickPair<'a> {
    pub(super) ticks: [&'a Frame; 2],
    pub(super) pictures: Pictures<'a>,
    /// How the pictures differ, if the old one is the true one, with no stand-in for art that is gone.
    pub(super) pixels: Option<PixelDifference>,
    /// The hashes of the old surfaces whose texels are not at hand.
    pub(super) guessed: &'a HashSet<u64>,
}

impl TickPair<'_> {
    /// The findings, with those that changed the most pixels first, and whether some of the difference
    /// is carried over from earlier ticks.
    pub(super) fn findings(&self, renderer: &mut Renderer) -> Result<(Vec<Finding>, bool)> {
        let [old, new] = self.ticks;
        if old.view.size != new.view.size {
            let views = self.ticks.map(|tick| View::of_screen(tick.view.size, new.view.background));
            return Ok((vec![Finding::new(Subject::View, Change::View(views))], false));
        }
        let differing = PixelSet::new(new.view.size, self.pictures.places());
        let mut uncovered = differing.clone();
        let old_weights = pixels_shown(old, &mut differing.clone(), renderer)?;
        let new_weights = pixels_shown(new, &mut uncovered, renderer)?;
        // What earlier ticks left is listed first.
        let is_carried_over = self.starts_unlike() && old_weights[0] + new_weights[0] > 0;
        let entries = Entry::of_sides(self.ticks, [&old_weights, &new_weights]);
        let (edits, shaded) = self.edits([&entries[0], &entries[1]], &differing, renderer)?;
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
        let unexplained = |findings: &[Finding]| {
            let pixels = self.pixels.filter(|_| !is_carried_over)?;
            residue::unexplained(self.pictures, pixels, findings, shaded.clone())
        };
        let mut left = unexplained(&findings);
        if let Some(area) = left.as_ref().and_then(|it| it.area) {
            // A draw within a target that is shrunk or turned may show at other pixels than it is credited with.
            for finding in findings.iter_mut().filter(|finding| finding.is_harmless()) {
                finding.pixels = finding
                    .area
                    .and_then(|own| own.intersection(area))
                    .map(|it| differing.count_in(it))
                    .or(Some(0));
            }
            left = unexplained(&findings);
        }
        findings.sort_by_key(Finding::rank);
        findings.extend(left);
        Ok((findings, is_carried_over))
    }

    /// Whether neither side clears the screen, and earlier ticks have left different things on it.
    fn starts_unlike(&self) -> bool {
        let [old, new] = self.ticks.map(Frame::pass);
        old.clear_color().is_none() && new.clear_color().is_none() && old.base.hash != new.base.hash
    }

    /// The edits, and the areas over which a shader may spread those that are made within a target.
    fn edits<'e>(
        &self,
        sides @ [old, new]: [&'e [Entry<'e>]; 2],
        differing: &PixelSet,
        renderer: &mut Renderer,
    ) -> Result<(Vec<Edit<'e, Entry<'e>>>, Vec<PixelRect>)> {
        let Matcher { pairs, left, .. } = pair(sides);
        let screen = PixelRect::of_size(self.pictures.actual.size()).area();
        let is_one_texture = new.len() <= 2 && new.iter().any(|one| 2 * one.pixels.area() > screen);
        let mut differ =
            Differ { renderer, guessed: self.guessed, is_one_texture, repaints: HashMap::new() };
        let mut deltas = pairs
            .iter()
            .map(|&[a, b]| differ.deltas(&old[a], &new[b]))
            .collect::<Result<Vec<_>>>()?;
        let mut limits = HashMap::new();
        for ([mover, other], pixels) in swaps(new, &pairs, differing) {
            // Of two that changed places, the one that has changed in other ways too is the one that moved.
            let is_other = deltas[mover].is_empty() && !deltas[other].is_empty();
            let [mover, other] = if is_other { [other, mover] } else { [mover, other] };
            if limits.insert(mover, pixels).is_none() {
                let [own, name] = [old[pairs[mover][0]].name(), new[pairs[other][1]].name()];
                let name = if name == own { "another draw of that name".into() } else { name };
                deltas[mover]
                    .push(Delta::Passed(Passed { other: name, is_in_front: other > mover }));
            }
        }

        let mut is_changed = sides.map(|side| vec![false; side.len()]);
        for (is_changed, left) in is_changed.iter_mut().zip(&left) {
            left.iter().for_each(|&index| is_changed[index] = true);
        }
        let (mut edits, mut shaded) = (Vec::new(), Vec::new());
        for (index, (&pair @ [a, b], mut deltas)) in pairs.iter().zip(deltas).enumerate() {
            let (quads, pixels) = ([&old[a], &new[b]], old[a].weight.max(new[b].weight));
            let is_told_within = (0..2).any(|side| {
                is_changed[side][pair[side] - quads[side].listed.nested..pair[side]].contains(&true)
            });
            if is_told_within && new[b].listed.part.is_some() {
                shaded.push(new[b].pixels);
            } else if !is_told_within
                && deltas.is_empty()
                && old[a].draw.source.hash != new[b].draw.source.hash
            {
                // The change is within a target, and to none of the draws that are listed of it.
                deltas.extend(differ.art(&old[a], &new[b])?);
            }
            (is_changed[0][a], is_changed[1][b]) = (!deltas.is_empty(), !deltas.is_empty());
            for delta in deltas {
                let pixels = match delta {
                    Delta::Passed(_) => Some(pixels.min(limits[&index])),
                    // Of a sheet whose old texels are gone, only the pictures tell which part was repainted.
                    Delta::Repainted { texels: None, .. }
                        if pixels == 0 && self.pixels.is_some() =>
                    {
                        continue;
                    }
                    // A stand-in for old art looks like the new, so the pictures cannot show that change.
                    Delta::Repainted { .. } if pixels == 0 && self.pixels.is_none() => None,
                    _ => Some(pixels),
                };
                edits.push(Edit::new(delta, quads.map(Some), pixels));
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
        Ok((edits, shaded))
    }
}

/// Each pair that is out of order where that shows, with the pair that it passed, and how many pixels
/// differ where the two overlap.
fn swaps(new: &[Entry<'_>], pairs: &[[usize; 2]], differing: &PixelSet) -> Vec<([usize; 2], u64)> {
    let order = Order(pairs.iter().map(|pair| Some(pair[1])).collect());
    let entry = |pair: usize| &new[pairs[pair][1]];
    let mut movers = order.movers(|_| true);
    movers.sort_by_key(|&pair| Reverse(entry(pair).weight));
    let mut swaps = Vec::new();
    for mover in movers.into_iter().take(MAX_MOVERS) {
        let score = |other: usize| {
            let (own, other) = (entry(mover), entry(other));
            // The draws within a target go wherever it goes.
            let overlap =
                own.overlap(other).filter(|_| own.listed.target == other.listed.target)?;
            let pixels = differing.count_in(overlap);
            Some((pixels.min(other.weight), pixels))
        };
        if let Some(((_, pixels @ 1..), other)) = order.passed(mover, score)
            && !swaps.iter().any(|&(both, _)| both == [other, mover])
        {
            swaps.push(([mover, other], pixels));
        }
    }
    swaps
}
