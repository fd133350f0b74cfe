//! Finding the sprite or the copy that an id such as `actors/hero` names.

use std::collections::HashMap;

use laige_core::io::json::Node;
use laige_core::text::suggestion;
use laige_model::layer::Layer;
use laige_model::sprite::{Sprite, SpriteRef};

use super::names::Names;

pub(super) struct SpriteIds<'r, 'a> {
    layers: &'r Names<'a>,
    /// For each layer that has been searched: its sprites, by name and by whether they are scattered.
    by_name: HashMap<u32, HashMap<(String, bool), u32>>,
}

impl<'r, 'a> SpriteIds<'r, 'a> {
    pub(super) fn new(layers: &'r Names<'a>) -> Self {
        Self { layers, by_name: HashMap::new() }
    }

    /// The sprite or the copy with an id that is used at `node`. A wrong id is reported there.
    pub(super) fn find(
        &mut self,
        (node, id): (Node<'_>, &str),
        layers: &[Layer],
    ) -> Option<SpriteRef> {
        let Some((layer_name, name)) = id.rsplit_once('/') else {
            let has_it = |layer: &&Layer| layer.sprites().iter().any(|sprite| sprite.name == id);
            let hint = match node.wants_hints().then(|| layers.iter().find(has_it)).flatten() {
                Some(layer) => format!("; did you mean \"{}/{id}\"?", layer.name),
                None => String::new(),
            };
            return node.refuse(format!("a sprite's id is LAYER/NAME, unlike {id:?}{hint}"));
        };
        let layer = self.layers.find((node, layer_name))?;
        let sprites = layers[layer as usize].sprites();
        let by_name = self.by_name.entry(layer).or_insert_with(|| index(sprites));
        if let Some(&sprite) = by_name.get(&(name.into(), false)) {
            return Some(SpriteRef { layer, sprite, copy: 0 });
        }
        if let Some((whole, copy)) = copy_name(name)
            && let Some(&sprite) = by_name.get(&(whole.into(), true))
            && sprites[sprite as usize].scatter.is_some_and(|scatter| copy < scatter.count)
        {
            return Some(SpriteRef { layer, sprite, copy });
        }
        let hint = if by_name.contains_key(&(name.into(), true)) {
            Some(format!("; name one of its copies, such as \"{id}.0\""))
        } else if node.wants_hints() {
            suggestion(name, sprites.iter().map(|sprite| sprite.name.as_str()))
        } else {
            None
        };
        let hint = hint.unwrap_or_default();
        node.refuse(format!("layer {layer_name:?} has no sprite named {name:?}{hint}"))
    }
}

fn index(sprites: &[Sprite]) -> HashMap<(String, bool), u32> {
    let mut by_name = HashMap::new();
    for (sprite, index) in sprites.iter().zip(0..) {
        // A sprite with no copies gives its name to no quad.
        if sprite.scatter.is_none_or(|scatter| scatter.count > 0) {
            by_name.entry((sprite.name.clone(), sprite.scatter.is_some())).or_insert(index);
        }
    }
    by_name
}

/// The sprite's name and the copy's number, if `name` is spelt as a copy's.
pub(super) fn copy_name(name: &str) -> Option<(&str, u32)> {
    let (sprite, digits) = name.rsplit_once('.')?;
    digits.parse().ok().filter(|k: &u32| k.to_string() == digits).map(|k| (sprite, k))
}
