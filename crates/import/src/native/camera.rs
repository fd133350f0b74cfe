//! Resolving a scene's `camera`: its position, path and bounds, and the sprites that it follows.

use laige_core::io::json::Node;
use laige_core::io::json::decode::Either;
use laige_engine::animation::PlayMode;
use laige_frame::view::Space;
use laige_model::camera::{Aim, Bounds};
use laige_model::layer::Layer;
use laige_model::model::SceneModel;
use laige_model::sprite::SpriteRef;

use super::model;
use super::paths::KeyTicks;
use super::sprite_ids::SpriteIds;
use super::values::{vector, word};
use crate::map::Map;

pub(super) fn resolve(
    written: &model::Camera<'_>,
    map: Option<&Map>,
    ids: &mut SpriteIds<'_, '_>,
    scene: &mut SceneModel,
) {
    written.position.excludes(&written.follow);
    let (camera, layers) = (&mut scene.camera, &scene.layers);
    camera.follow = written.follow.placed().and_then(|id| followed(id, ids, layers));
    camera.follow_rate = written.follow_rate.get().map_or(1.0, f64::from);
    camera.position = written.position.get().map_or(camera.position, vector);
    camera.zoom = written.zoom.get().map_or(camera.zoom, f64::from);
    camera.bounds = bounds(written, map);

    let keys = written.path.as_ref().into_iter().flat_map(|path| path.iter());
    let (mut ticks, mut has_follow_key) = (KeyTicks::default(), false);
    for key in keys.filter_map(|(_, key)| key) {
        has_follow_key |= key.follow.is_set();
        if key.follow.is_set() {
            key.position.report(
                "\"position\" and \"follow\" cannot be used together; give each a key of its own",
            );
        } else if written.follow.is_set() && !has_follow_key {
            key.position.report(
                "\"position\" and \"follow\" cannot be used together; to follow only until this \
                 key, move the camera's \"follow\" into a key at tick 0",
            );
        }
        let aim = match key.follow.placed() {
            None => key.position.get().map(vector).map(Aim::Position),
            Some((node, Either::Left(id))) => followed((node, id), ids, layers).map(Aim::Follow),
            Some((node, Either::Right(())))
                if word(&written.path_mode) == Some(PlayMode::PingPong) =>
            {
                node.refuse(
                    "a pan from where the camera is cannot be played backwards; give this key a \
                 \"position\" instead, or use another \"path_mode\"",
                )
            }
            Some((_, Either::Right(()))) => Some(Aim::Release),
        };
        if let Some(moment) = ticks.next(&key.tick, &key.ease) {
            moment.set(&mut camera.aim_keys, aim);
            moment.set(&mut camera.zoom_keys, key.zoom.get().map(f64::from));
        }
    }
    camera.clock = ticks.clock(word(&written.path_mode));
}

fn bounds(written: &model::Camera<'_>, map: Option<&Map>) -> Option<Bounds> {
    match (written.bounds.placed()?, map) {
        ((_, Either::Left([x0, y0, x1, y1])), _) => {
            Some(Bounds { corners: [vector([x0, y0]), vector([x1, y1])], are_of_map: false })
        }
        (_, Some(map)) => Some(Bounds { corners: map.bounds, are_of_map: true }),
        ((node, _), None) => node
            .refuse("the scene has no \"map\" to take bounds from; write them as [x0, y0, x1, y1]"),
    }
}

/// The sprite or the copy with this id.
fn followed(
    (node, id): (Node<'_>, &str),
    ids: &mut SpriteIds<'_, '_>,
    layers: &[Layer],
) -> Option<SpriteRef> {
    let sprite = ids.find((node, id), layers)?;
    if layers[sprite.layer as usize].space == Space::Screen {
        return node.refuse(format!(
            "{id:?} is in screen space, where the camera cannot go; follow a sprite in the world"
        ));
    }
    Some(sprite)
}
