//! Finding each stored quad among the actual ones.

use std::collections::{HashMap, HashSet};

use glam::IVec2;

use super::ids::{layer_of, list_of, shifted};
use crate::snapshot::dump::read::{DumpedQuad, QuadState};

/// A quad as it was and as it is.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) before: &'a DumpedQuad,
    pub(super) after: &'a DumpedQuad,
    /// Its place in the actual draw order, unless it has left the view.
    pub(super) place: Option<usize>,
}

pub(super) struct Pairing<'a> {
    /// In the stored draw order.
    pub(super) pairs: Vec<Pair<'a>>,
    pub(super) removed: Vec<&'a DumpedQuad>,
    pub(super) added: Vec<&'a DumpedQuad>,
}

/// Pairs quads by id. But a quad that is the same in all else is followed to a new id, if its old
/// one is gone or was only its index in a list: one sprite taken out does not move all that follow.
/// In a layer that has one of the `steps`, a tile is looked for so many cells away.
pub(super) fn pair<'a>(
    before: &'a [DumpedQuad],
    after: &'a [DumpedQuad],
    hidden: &'a [DumpedQuad],
    steps: &HashMap<&str, IVec2>,
) -> Pairing<'a> {
    let after_all = || after.iter().chain(hidden);
    let mut by_id: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, quad) in after_all().enumerate().collect::<Vec<_>>().into_iter().rev() {
        by_id.entry(&quad.id).or_default().push(index);
    }
    let quad_at = |index: usize| after.get(index).unwrap_or_else(|| &hidden[index - after.len()]);
    let old_ids: HashSet<&str> = before.iter().map(|quad| quad.id.as_str()).collect();
    let (mut partners, mut taken) =
        (vec![None; before.len()], vec![false; after.len() + hidden.len()]);

    let mut by_id_if = |partners: &mut [Option<usize>],
                        taken: &mut [bool],
                        fits: &dyn Fn(&DumpedQuad, &DumpedQuad) -> bool| {
        for (quad, partner) in before.iter().zip(partners).filter(|(_, partner)| partner.is_none())
        {
            let moved = steps.get(layer_of(&quad.id)).and_then(|&step| shifted(&quad.id, step));
            let same_id = by_id.get_mut(moved.as_ref().unwrap_or(&quad.id).as_str());
            *partner = same_id.and_then(|indices| {
                indices.pop_if(|&mut index| !taken[index] && fits(quad, quad_at(index)))
            });
            partner.inspect(|&index| taken[index] = true);
        }
    };
    by_id_if(&mut partners, &mut taken, &|old, new| {
        old.state == new.state || old.id != new.id || list_of(&old.id).is_none()
    });

    let mut by_state: HashMap<&QuadState, Vec<usize>> = HashMap::new();
    for (index, quad) in after.iter().enumerate().rev().filter(|(index, _)| !taken[*index]) {
        by_state.entry(&quad.state).or_default().push(index);
    }
    for (old, partner) in before.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none())
    {
        let may_be = |new: &DumpedQuad| {
            let renumbered = list_of(&old.id).is_some_and(|list| {
                [Some(layer_of(&new.id)), list_of(&new.id)].contains(&Some(list))
            });
            renumbered || !old_ids.contains(new.id.as_str())
        };
        *partner = by_state
            .get_mut(&old.state)
            .and_then(|indices| indices.pop_if(|&mut index| may_be(&after[index])));
        partner.inspect(|&index| taken[index] = true);
    }
    by_id_if(&mut partners, &mut taken, &|_, _| true);

    let paired = |(before, partner): (&'a DumpedQuad, &Option<usize>)| {
        partner.map(|index| Pair {
            before,
            after: quad_at(index),
            place: partner.filter(|_| index < after.len()),
        })
    };
    Pairing {
        pairs: before.iter().zip(&partners).filter_map(paired).collect(),
        removed: before
            .iter()
            .zip(&partners)
            .filter(|(_, partner)| partner.is_none())
            .map(|(quad, _)| quad)
            .collect(),
        added: after
            .iter()
            .zip(&taken)
            .filter(|(_, taken)| !**taken)
            .map(|(quad, _)| quad)
            .collect(),
    }
}
