//! Resolving each sprite's `parent`, once every layer is known, and refusing cycles.

use std::collections::HashMap;

use laige_core::io::json::Node;
use laige_model::model::SceneModel;
use laige_model::sprite::SpriteRef;

use super::sprite_ids::SpriteIds;

/// A sprite that names a parent.
pub(super) struct Child<'a> {
    pub(super) sprite: SpriteRef,
    pub(super) parent: (Node<'a>, &'a str),
}

/// A child whose parent exists.
#[derive(Clone, Copy)]
struct Link<'a> {
    child: SpriteRef,
    parent: SpriteRef,
    node: Node<'a>,
}

/// Fills the scene's list of parents, with each after its own, and points the children at it.
pub(super) fn resolve(children: &[Child<'_>], ids: &mut SpriteIds<'_, '_>, scene: &mut SceneModel) {
    let mut waiting = HashMap::new();
    for child in children {
        if let Some(link) = link(child, ids, scene) {
            waiting.insert(child.sprite, link);
        }
    }
    let mut places = HashMap::new();
    for child in children {
        // Each link is taken once, so this stops at a sprite that is placed already, at one with no
        // parent, or where a cycle closes.
        let (mut chain, mut next) = (Vec::new(), child.sprite);
        while let Some(link) = waiting.remove(&next) {
            chain.push(link);
            next = SpriteRef { copy: 0, ..link.parent };
        }
        if let Some(start) = chain.iter().position(|link| link.child == next) {
            report_cycle(&chain[start..], scene);
            continue;
        }
        for Link { child, parent, .. } in chain.into_iter().rev() {
            let place = *places.entry(parent).or_insert_with(|| {
                scene.parents.push(parent);
                scene.parents.len() as u32 - 1
            });
            scene.layers[child.layer as usize].sprites_mut()[child.sprite as usize].parent =
                Some(place);
        }
    }
}

fn link<'a>(
    child: &Child<'a>,
    ids: &mut SpriteIds<'_, '_>,
    scene: &SceneModel,
) -> Option<Link<'a>> {
    let ((node, id), parent) = (child.parent, ids.find(child.parent, &scene.layers)?);
    let [own, theirs] = [child.sprite, parent].map(|of| scene.layers[of.layer as usize].space);
    if own != theirs {
        return node.refuse(format!(
            "{id:?} is in {theirs} space and this sprite in {own} space, so their positions cannot \
             be added; give both layers the same \"space\""
        ));
    }
    Some(Link { child: child.sprite, parent, node })
}

fn report_cycle(cycle: &[Link<'_>], scene: &SceneModel) {
    const MAX_NAMED: usize = 6;
    let id = |link: &Link<'_>| {
        format!(
            "{}/{}",
            scene.layers[link.child.layer as usize].name,
            scene.sprite(link.child).name
        )
    };
    let mut ids: Vec<String> = cycle.iter().take(MAX_NAMED).map(id).collect();
    if cycle.len() > MAX_NAMED {
        ids.push("…".into());
    }
    ids.push(id(&cycle[0]));
    let round = ids.join(" → ");
    cycle[0].node.report(format!("the parents form a cycle, {round}; take one \"parent\" out"));
}
