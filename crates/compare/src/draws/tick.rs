//! Why one recorded tick differs from another.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use laige_core::error::Result;
use laige_core::geometry::PixelRect;
use laige_frame::Frame;
use laige_frame::view::View;
use laige_render::Renderer;
use laige_render::showing::{PixelSet, pixels_shown};

use super::change::DrawDelta;
use super::deltas::Differ;
use super::entry::Entry;
use super::folding::{self, Changed};
use super::order::swaps;
use super::pairing::Pairing;
use crate::finding::{Change, Finding, Subject};
use crate::pixels::Pictures;

pub(super) struct TickPair<'a> {
    pub(super) ticks: [&'a Frame; 2],
    pub(super) pictures: Pictures<'a>,
    /// Whether the old picture is the true one, with no stand-in for art that is gone.
    pub(super) is_exact: bool,
    /// The hashes of the old surfaces whose texels are not at hand.
    pub(super) guessed: &'a HashSet<u64>,
}

impl TickPair<'_> {
    /// Those that changed the most pixels come first.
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
        let changes = self.changes([&entries[0], &entries[1]], &differing, renderer)?;
        let mut findings = folding::findings(changes, entries[1].len());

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
        // What may have changed pixels comes after what did, and before what did not.
        findings.sort_by_key(|finding| Reverse(finding.pixels.map_or(1, |pixels| 2 * pixels)));
        Ok(findings)
    }

    fn changes<'e>(
        &self,
        [old, new]: [&'e [Entry<'e>]; 2],
        differing: &PixelSet,
        renderer: &mut Renderer,
    ) -> Result<Vec<Changed<'e>>> {
        let Pairing { pairs, left: [gone, added], .. } = Pairing::of([old, new]);
        let screen = PixelRect::of_size(self.pictures.actual.size()).area();
        let is_one_texture = new.len() <= 2 && new.iter().any(|one| 2 * one.pixels.area() > screen);
        let mut differ =
            Differ { renderer, guessed: self.guessed, is_one_texture, repaints: HashMap::new() };

        let mut changes = Vec::new();
        for &[a, b] in &pairs {
            let (old, new) = (&old[a], &new[b]);
            let deltas = differ.deltas(old, new)?;
            // A stand-in for old art looks like the new, so the pictures cannot show that change.
            let is_unknown =
                !self.is_exact && deltas.iter().any(|delta| matches!(delta, DrawDelta::Art { .. }));
            let pixels =
                Some(old.weight.max(new.weight)).filter(|&pixels| pixels > 0 || !is_unknown);
            changes.push(Changed { entries: [Some(old), Some(new)], deltas, pixels });
        }
        for swap in swaps(new, &pairs, differing) {
            let ([_, own], [_, other]) = (pairs[swap.mover], pairs[swap.other]);
            let change = &mut changes[swap.mover];
            if change.deltas.is_empty() {
                change.pixels = change.pixels.min(Some(swap.pixels));
            }
            change
                .deltas
                .push(DrawDelta::Passed { other: new[other].name(), is_in_front: own > other });
        }
        if gone.is_empty()
            && added.is_empty()
            && changes.iter().all(|change| change.deltas.is_empty())
        {
            // The change is within a target that was too large to look through.
            for (change, &[a, b]) in changes.iter_mut().zip(&pairs) {
                if old[a].draw.source.hash != new[b].draw.source.hash {
                    change.deltas.extend(differ.art(&old[a], &new[b])?);
                }
            }
        }
        changes.retain(|change| !change.deltas.is_empty());

        for (side, indices, delta) in [(0, gone, DrawDelta::Removed), (1, added, DrawDelta::Added)]
        {
            // What was drawn into a target comes and goes with it.
            let (all, mut first_told) = ([old, new][side], usize::MAX);
            for index in indices.into_iter().rev() {
                if index < first_told {
                    first_told = index - all[index].listed.nested;
                    let mut entries = [None; 2];
                    entries[side] = Some(&all[index]);
                    let (deltas, pixels) = (vec![delta.clone()], Some(all[index].weight));
                    changes.push(Changed { entries, deltas, pixels });
                }
            }
        }
        Ok(changes)
    }
}
