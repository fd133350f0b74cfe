//! Resolving a scene's `camera`: its position, path and bounds, and the sprite that it follows.

use glam::DVec2;

use super::layers::LayerNames;
use super::model;
use super::paths::KeyTicks;
use super::sprites::copy_name;
use super::values::vector;
use crate::base::text::suggestion;
use crate::io::json::Node;
use crate::scene::camera::Follow;
use crate::scene::layer::Layer;
use crate::scene::model::SceneModel;

pub(super) fn resolve(
    written: &model::Camera<'_>,
    layers: &LayerNames<'_>,
    scene: &mut SceneModel,
) {
    written.position.excludes(&written.follow);
    let follow = written.follow.placed().and_then(|id| followed(id, layers, scene));
    let rate = written.follow_rate.get().map_or(1.0, f64::from);

    let camera = &mut scene.camera;
    camera.follow = follow.map(|follow| Follow { rate, ..follow });
    camera.position = written.position.get().map_or(camera.position, vector);
    camera.zoom = written.zoom.get().map_or(camera.zoom, f64::from);
    camera.bounds = written
        .bounds
        .get()
        .map(|[x0, y0, x1, y1]| [DVec2::new(x0.0, y0.0), DVec2::new(x1.0, y1.0)]);

    let mut ticks = KeyTicks::default();
    for key in
        written.path.as_ref().into_iter().flat_map(|path| path.iter()).filter_map(|(_, key)| key)
    {
        key.position.excludes(&written.follow);
        if let Some(moment) = ticks.next(&key.tick, &key.ease) {
            moment.set(&mut camera.position_keys, key.position.get().map(vector));
            moment.set(&mut camera.zoom_keys, key.zoom.get().map(f64::from));
        }
    }
    camera.clock = ticks.clock(written.path_mode.get());
}

/// The sprite or the copy with this id.
fn followed(
    (node, id): (Node<'_>, &str),
    layers: &LayerNames<'_>,
    scene: &SceneModel,
) -> Option<Follow> {
    let Some((layer_name, name)) = id.rsplit_once('/') else {
        let has_it = |layer: &&Layer| layer.sprites().iter().any(|sprite| sprite.name == id);
        let hint = match scene.layers.iter().find(has_it) {
            Some(layer) => format!("; did you mean \"{}/{id}\"?", layer.name),
            None => String::new(),
        };
        return node.refuse(format!("a sprite's id is LAYER/NAME, unlike {id:?}{hint}"));
    };
    let layer = layers.find((node, layer_name))?;
    let sprites = scene.layers[layer as usize].sprites();
    let found = sprites.iter().zip(0..).find_map(|(sprite, index)| match sprite.scatter {
        None => (sprite.name == name).then_some((index, 0)),
        Some(scatter) => copy_name(name)
            .filter(|&(of, k)| of == sprite.name && k < scatter.count)
            .map(|(_, k)| (index, k)),
    });
    let Some((sprite, copy)) = found else {
        let hint = match sprites.iter().any(|sprite| sprite.name == name) {
            true => Some(format!("; follow one of its copies, such as \"{id}.0\"")),
            false => suggestion(name, sprites.iter().map(|sprite| sprite.name.as_str())),
        };
        let hint = hint.unwrap_or_default();
        return node.refuse(format!("layer {layer_name:?} has no sprite named {name:?}{hint}"));
    };
    Some(Follow { layer, sprite, copy, rate: 1.0 })
}
