//! Changes to the parallax of a map's layers, which a game shows and the map's picture does not.

use super::finding::{Change, Finding, Subject};
use crate::snapshot::timeline::Timeline;
use crate::snapshot::timeline::model::{Label, LayerEntry};

/// A layer that draws.
struct Drawn<'a> {
    entry: &'a LayerEntry,
    /// Its label in each part that it reaches, with that part's index.
    content: Vec<(usize, Label)>,
}

/// One finding for each layer that draws on both sides, and has another parallax. A layer that was
/// renamed is known by what it draws.
pub(crate) fn changes(old: &Timeline, new: &Timeline) -> Vec<Finding> {
    let has_parallax =
        |timeline: &Timeline| timeline.layers.iter().any(|layer| layer.parallax.is_some());
    if !has_parallax(old) && !has_parallax(new) {
        return Vec::new();
    }
    let (mut old, mut new) = (drawn_layers(old), drawn_layers(new));
    // From the surest sign that two are one layer, down to their order alone.
    let signs: [fn(&Drawn<'_>, &Drawn<'_>) -> bool; 5] = [
        |a, b| a.entry.name == b.entry.name && a.content == b.content,
        |a, b| a.content == b.content,
        |a, b| a.entry.name == b.entry.name,
        |a, b| a.entry.parallax == b.entry.parallax,
        |_, _| true,
    ];
    let mut findings = Vec::new();
    for are_one in signs {
        new.retain(|now| {
            let Some(index) = old.iter().position(|before| are_one(before, now)) else {
                return true;
            };
            let parallax = [old.remove(index).entry.parallax, now.entry.parallax];
            if parallax[0] != parallax[1] {
                findings.push(Finding::new(
                    Subject::Layer(now.entry.name.clone()),
                    Change::Parallax(parallax),
                ));
            }
            false
        });
    }
    findings
}

fn drawn_layers(timeline: &Timeline) -> Vec<Drawn<'_>> {
    let mut layers: Vec<_> =
        timeline.layers.iter().map(|entry| Drawn { entry, content: Vec::new() }).collect();
    for (part, hashes) in timeline.hashes().into_iter().enumerate() {
        for &(layer, label) in hashes.layers.iter() {
            layers[layer as usize].content.push((part, label));
        }
    }
    layers.retain(|layer| !layer.content.is_empty());
    layers
}
