//! Changes to the parallax of a map's layers, which a game shows and the map's picture does not.

use laige_frame::hints::MapParallax;

use super::finding::{Change, Finding, Place, Subject};
use crate::snapshot::timeline::Timeline;
use crate::snapshot::timeline::model::{Label, LayerEntry};

/// A layer that draws.
struct Drawn<'a> {
    entry: &'a LayerEntry,
    /// Its label in each part that it reaches, with that part's index.
    content: Vec<(usize, Label)>,
}

/// Whether the two maps' layers move differently, given that their parts are the same.
pub(crate) fn differs(old: &Timeline, new: &Timeline) -> bool {
    if old.version < 3 {
        !of_paired_layers(old, new).is_empty()
    } else {
        planes(old) != planes(new)
    }
}

/// Names the layers that move differently. There is a finding whenever [`differs`] is true.
pub(crate) fn changes(old: &Timeline, new: &Timeline, parts_differ: bool) -> Vec<Finding> {
    let planes_differ = differs(old, new);
    if old.version >= 3 && !planes_differ && !parts_differ {
        return Vec::new();
    }
    let mut findings = of_paired_layers(old, new);
    if findings.is_empty() && planes_differ && !parts_differ {
        findings.push(Finding::new(Subject::Layers, Change::LayersReordered(Place::Ticks(0..=0))));
    }
    findings
}

/// The parallax of each plane, from the back.
fn planes(timeline: &Timeline) -> Vec<(u32, Option<MapParallax>)> {
    let of_layers = timeline.layers.iter().filter_map(|layer| Some((layer.plane?, layer.parallax)));
    let mut planes = Vec::from_iter(of_layers);
    planes.dedup();
    planes
}

/// One finding for each layer that draws on both sides and has another parallax, and in version 3
/// for each new layer that has any. A layer that was renamed is known by what it draws.
fn of_paired_layers(old: &Timeline, new: &Timeline) -> Vec<Finding> {
    let names_new_layers = old.version >= 3;
    let has_parallax =
        |timeline: &Timeline| timeline.layers.iter().any(|layer| layer.parallax.is_some());
    if !has_parallax(old) && !has_parallax(new) {
        return Vec::new();
    }
    let (mut old, mut new) = (drawn_layers(old), drawn_layers(new));
    // Pair layers by the strongest evidence first, and last by their order alone.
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
    for Drawn { entry, .. } in new.iter().filter(|_| names_new_layers) {
        if entry.parallax.is_some() {
            let change = Change::Parallax([None, entry.parallax]);
            findings.push(Finding::new(Subject::Layer(entry.name.clone()), change));
        }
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
    layers.retain(|layer| !layer.content.is_empty() || layer.entry.plane.is_some());
    layers
}
