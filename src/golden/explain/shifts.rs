//! Tile layers that have moved by whole cells, which gives each of their tiles another id.

use std::collections::HashMap;

use glam::{I64Vec2, IVec2};

use super::ids::{cell_of, layer_of, shifted};
use super::motion::Motion;
use super::pairing::Pairing;
use crate::snapshot::dump::read::{DumpedQuad, QuadState};

/// Fewer changed tiles than this are better told one by one.
const FEWEST_CHANGED: usize = 3;
/// The nearest so many steps are tried on the changed tiles, and so many of those on all tiles.
const MOST_TRIED: [usize; 2] = [1_024, 8];

/// A layer's tiles in one of the two frames.
#[derive(Default)]
struct Side<'a> {
    by_id: HashMap<&'a str, &'a DumpedQuad>,
    /// Those that are gone, new or different if ids are trusted, in draw order.
    changed: Vec<&'a DumpedQuad>,
}

/// A way in which a layer may have moved.
#[derive(Clone, Copy)]
struct Step {
    cells: IVec2,
    /// The same in Q16.16, with whatever parallax has added.
    world: I64Vec2,
}

/// The step of each layer whose changes are all explained by one. `pairing` has trusted the ids.
pub(super) fn find<'a>(
    frames: [&'a [DumpedQuad]; 2],
    pairing: &Pairing<'a>,
    motion: &Motion<'_>,
) -> HashMap<&'a str, IVec2> {
    let mut layers = HashMap::<&str, [Side<'_>; 2]>::new();
    let unlike = pairing.pairs.iter().filter(|pair| !look_alike(pair.before, pair.after));
    let removed = pairing.removed.iter().map(|&quad| (0, quad));
    let added = pairing.added.iter().map(|&quad| (1, quad));
    let lone = removed.chain(added).filter(|&(side, quad)| motion.would_show(quad, side == 0));
    let changed = unlike.flat_map(|pair| [(0, pair.before), (1, pair.after)]).chain(lone);
    for (side, quad) in changed.filter(|(_, quad)| cell_of(&quad.id).is_some()) {
        layers.entry(layer_of(&quad.id)).or_default()[side].changed.push(quad);
    }
    layers.retain(|_, sides| sides.iter().all(|side| side.changed.len() >= FEWEST_CHANGED));
    for (side, quads) in frames.into_iter().enumerate() {
        for quad in quads {
            if let Some(sides) = layers.get_mut(layer_of(&quad.id)) {
                sides[side].by_id.insert(&quad.id, quad);
            }
        }
    }
    layers.iter().filter_map(|(&layer, sides)| Some((layer, step_of(sides, motion)?))).collect()
}

fn step_of(sides: &[Side<'_>; 2], motion: &Motion<'_>) -> Option<IVec2> {
    let [old, new] = sides;
    // A tile in the middle is the likeliest to have stayed in view.
    let cell = |quad: &DumpedQuad| cell_of(&quad.id).unwrap_or_default().as_i64vec2();
    let middle =
        old.changed.iter().map(|quad| cell(quad)).sum::<I64Vec2>() / old.changed.len() as i64;
    let anchor = *old.changed.iter().min_by_key(|quad| cell(quad).distance_squared(middle))?;
    let step_to = |quad: &&DumpedQuad| {
        let cells = cell_of(&quad.id)? - cell_of(&anchor.id)?;
        let world = quad.state.position? - anchor.state.position?;
        (cells != IVec2::ZERO && look_alike(anchor, quad)).then_some(Step { cells, world })
    };
    let mut steps: Vec<Step> = new.by_id.values().filter_map(step_to).collect();
    steps.sort_by_key(|step| {
        (step.cells.abs().element_sum(), step.cells.to_array(), step.world.to_array())
    });

    let twin = |quad: &DumpedQuad, step: Step, is_stored: bool| {
        let (cells, other) = if is_stored { (step.cells, new) } else { (-step.cells, old) };
        other.by_id.get(shifted(&quad.id, cells)?.as_str()).copied()
    };
    let fits = |quad: &DumpedQuad, step: Step, is_stored: bool| match twin(quad, step, is_stored) {
        Some(twin) => look_alike(quad, twin),
        None => !motion.would_show_moved(quad, is_stored, step.world),
    };
    // Any tiles at all may have come from beyond the view's edge, so most must come from within.
    let is_likely = |&step: &Step| {
        let has_twin = |quad: &&&DumpedQuad| twin(quad, step, false).is_some();
        old.changed.iter().all(|quad| fits(quad, step, true))
            && 2 * new.changed.iter().filter(has_twin).count() > new.changed.len()
    };
    let explains_all = |&step: &Step| {
        old.by_id.values().all(|quad| fits(quad, step, true))
            && new.by_id.values().all(|quad| fits(quad, step, false))
    };
    let likely = steps.into_iter().take(MOST_TRIED[0]).filter(is_likely);
    Some(likely.take(MOST_TRIED[1]).find(explains_all)?.cells)
}

/// Whether two quads differ in nothing but where they are.
fn look_alike(a: &DumpedQuad, b: &DumpedQuad) -> bool {
    let look = |quad: &DumpedQuad| QuadState {
        key: None,
        position: None,
        screen: None,
        ..quad.state.clone()
    };
    a.state == b.state || look(a) == look(b)
}
