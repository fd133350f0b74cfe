//! How alike two timelines are, to tell which goldens a renamed scene had.

use std::collections::HashSet;
use std::hash::Hash;

use super::model::{Label, Timeline};

impl Timeline {
    /// A score from 0 to 1. Half is for the structure: the size, the layers' names and the art that is used.
    /// The other half is for what each layer draws, span by span or part by part.
    ///
    /// So a scene that was only renamed has 1. One that was edited as well has about 0.5 or more.
    /// Two maps to which their editor gave one id have 1 more, so they pair before any others.
    pub fn likeness(&self, other: &Self) -> f64 {
        let same_size = f64::from(u8::from(self.view.size == other.view.size));
        let [layers, art, drawn] = [
            overlap(
                [self, other].map(|side| side.layers.iter().map(|layer| &layer.name).collect()),
            ),
            overlap([self, other].map(Self::art_labels)),
            overlap([self, other].map(Self::layer_labels)),
        ];
        let same_id = f64::from(u8::from(self.id.is_some() && self.id == other.id));
        same_id + (same_size + layers + art) / 6.0 + drawn / 2.0
    }

    fn art_labels(&self) -> HashSet<Label> {
        self.sheets
            .values()
            .flat_map(|sheet| sheet.frames.values())
            .map(|frame| frame.art)
            .collect()
    }

    fn layer_labels(&self) -> HashSet<Label> {
        let of_layers = self.hashes().into_iter().flat_map(|hashes| hashes.layers.iter());
        of_layers.map(|&(_, label)| label).collect()
    }
}

/// The share of all the members that both sets have. Two empty sets are alike.
fn overlap<T: Eq + Hash>([a, b]: [HashSet<T>; 2]) -> f64 {
    let (both, either) = (a.intersection(&b).count(), a.union(&b).count());
    if either == 0 { 1.0 } else { both as f64 / either as f64 }
}
