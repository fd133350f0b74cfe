//! Finding tile layers that have moved by whole cells, which gives each of their tiles another id.
//!
//! A tile that differs is looked for elsewhere in its layer, which gives a few steps to try. A step
//! is taken if it fits the whole layer.

use std::collections::HashMap;

use glam::I64Vec2;
use laige_frame::id::QuadId;

use super::context::{NEW, OLD};
use super::motion::Motion;
use super::pairing::Pairing;
use crate::snapshot::state::{QuadState, SnapshotQuad};

/// Fewer changed tiles than this are better told one by one.
const MIN_CHANGED: usize = 3;
/// The nearest so many steps are tried on a sample of the changed tiles.
const MAX_STEPS: usize = 1_024;
const SAMPLE: usize = 32;
/// So many of those are tried on all the tiles.
const MAX_LIKELY: usize = 8;

/// A way in which a layer may have moved.
#[derive(Clone, Copy, Default)]
struct Step {
    cells: I64Vec2,
    /// The same in Q16.16, with whatever parallax has added.
    world: I64Vec2,
}

/// One layer's tiles, on the old side and the new.
#[derive(Default)]
struct Tiles<'a> {
    by_id: [HashMap<&'a QuadId, &'a SnapshotQuad>; 2],
    /// Those that are gone, new or different if ids are trusted, in draw order.
    changed: [Vec<&'a SnapshotQuad>; 2],
}

/// The step of each layer that has moved. `pairing` has trusted the ids.
///
/// In a map that `was_resized`, tiles are often painted into the new room or cut off with the old,
/// so a step need only fit one side, and all the layers have most likely taken it.
pub(super) fn find<'a>(
    sides: [&'a [SnapshotQuad]; 2],
    pairing: &Pairing<'a>,
    motion: &Motion<'_>,
    was_resized: bool,
) -> HashMap<&'a str, I64Vec2> {
    let unlike = pairing.pairs.iter().filter(|pair| !look_alike(pair.old, pair.new));
    let removed = pairing.removed.iter().map(|&quad| (OLD, quad));
    let added = pairing.added.iter().map(|&quad| (NEW, quad));
    let unpaired = removed.chain(added).filter(|&(side, quad)| motion.would_show(side, quad));
    let mut layers = HashMap::<&str, Tiles<'_>>::new();
    for (side, quad) in unlike.flat_map(|pair| [(OLD, pair.old), (NEW, pair.new)]).chain(unpaired) {
        if quad.id.cell().is_some() {
            layers.entry(quad.id.layer()).or_default().changed[side].push(quad);
        }
    }
    layers.retain(|_, tiles| was_resized || tiles.has_enough_changes());
    if layers.is_empty() {
        return HashMap::new();
    }
    for (side, quads) in sides.into_iter().enumerate() {
        for quad in quads {
            if let Some(tiles) = layers.get_mut(quad.id.layer()) {
                tiles.by_id[side].insert(&quad.id, quad);
            }
        }
    }

    let mut steps: HashMap<&str, Step> = layers
        .iter()
        .filter_map(|(&name, tiles)| Some((name, tiles.step(motion, was_resized)?)))
        .collect();
    let surest = steps.iter().max_by_key(|&(name, _)| (layers[name].changed[OLD].len(), name));
    if let (Some((_, &common)), true) = (surest, was_resized) {
        for (&name, tiles) in &layers {
            let misfits =
                |step| tiles.misfits(OLD, step, motion) + tiles.misfits(NEW, step, motion);
            if misfits(common) <= misfits(steps.get(name).copied().unwrap_or_default()) {
                steps.insert(name, common);
            }
        }
    }
    steps.into_iter().map(|(name, step)| (name, step.cells)).collect()
}

impl<'a> Tiles<'a> {
    fn has_enough_changes(&self) -> bool {
        self.changed.iter().all(|changed| changed.len() >= MIN_CHANGED)
    }

    fn step(&self, motion: &Motion<'_>, was_resized: bool) -> Option<Step> {
        if !self.has_enough_changes() {
            return None;
        }
        let sample = |side: usize| {
            self.changed[side].iter().step_by(self.changed[side].len().div_ceil(SAMPLE))
        };
        let fits_sample = |side, step| sample(side).all(|quad| self.fits(side, quad, step, motion));
        // Require most tiles to come from within the view, since those from beyond its edge fit any
        // step.
        let comes_from_within = |step| {
            2 * sample(NEW).filter(|quad| self.twin(NEW, quad, step).is_some()).count()
                > sample(NEW).count()
        };
        let is_likely = |&step: &Step| match was_resized {
            true => fits_sample(OLD, step) || fits_sample(NEW, step),
            false => fits_sample(OLD, step) && comes_from_within(step),
        };
        let fits_all = |&step: &Step| {
            let [old, new] = [OLD, NEW].map(|side| self.misfits(side, step, motion));
            if was_resized { old.min(new) <= self.changed[OLD].len() / 10 } else { old + new == 0 }
        };
        self.steps()?.into_iter().filter(is_likely).take(MAX_LIKELY).find(fits_all)
    }

    /// The steps from one old tile to each new one that looks like it, the shortest first.
    fn steps(&self) -> Option<Vec<Step>> {
        // A tile in the middle is the likeliest to have stayed in view.
        let (old, cell) =
            (&self.changed[OLD], |quad: &SnapshotQuad| quad.id.cell().unwrap_or_default());
        let middle =
            old.iter().map(|quad| cell(quad).as_dvec2()).sum::<glam::DVec2>() / old.len() as f64;
        let anchor =
            *old.iter().min_by_key(|quad| cell(quad).as_dvec2().distance(middle) as u64)?;
        let step_to = |quad: &&SnapshotQuad| {
            let (cells, world) =
                (quad.id.cell()? - cell(anchor), quad.state.position? - anchor.state.position?);
            (cells != I64Vec2::ZERO && look_alike(anchor, quad)).then_some(Step { cells, world })
        };
        let mut steps: Vec<Step> = self.by_id[NEW].values().filter_map(step_to).collect();
        steps.sort_by_key(|step| {
            (step.cells.abs().element_sum(), step.cells.to_array(), step.world.to_array())
        });
        steps.truncate(MAX_STEPS);
        Some(steps)
    }

    /// The tile on the other side that this one would be after a step.
    fn twin(&self, side: usize, quad: &SnapshotQuad, step: Step) -> Option<&'a SnapshotQuad> {
        let (other, cells) = if side == OLD { (NEW, step.cells) } else { (OLD, -step.cells) };
        self.by_id[other].get(&quad.id.shifted(cells)).copied()
    }

    fn fits(&self, side: usize, quad: &SnapshotQuad, step: Step, motion: &Motion<'_>) -> bool {
        match self.twin(side, quad, step) {
            Some(twin) => look_alike(quad, twin),
            None => !motion.would_show_moved(side, quad, step.world),
        }
    }

    fn misfits(&self, side: usize, step: Step, motion: &Motion<'_>) -> usize {
        self.by_id[side].values().filter(|quad| !self.fits(side, quad, step, motion)).count()
    }
}

/// Whether two quads differ in nothing but where they are, and where their frame is in its sheet.
fn look_alike(a: &SnapshotQuad, b: &SnapshotQuad) -> bool {
    let look = |quad: &SnapshotQuad| QuadState {
        key: None,
        position: None,
        uv: None,
        screen: None,
        ..quad.state.clone()
    };
    a.state == b.state || look(a) == look(b)
}
