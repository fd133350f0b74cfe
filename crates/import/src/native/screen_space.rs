//! What a layer in screen space cannot have, since it has no ground and no camera.

use laige_core::io::json::decode::Either;
use laige_core::io::json::record::Field;

use super::model;
use super::values::{Posture, Steps};

pub(super) fn check_layer(layer: &model::Layer<'_>) {
    if layer.tiles.is_set() {
        layer.space.report(
            "screen space is for \"sprites\" and an \"image\", not for \"tiles\"; to keep tiles \
             with the camera, use \"parallax\": { \"factor\": 1 }",
        );
    }
    let Some(parallax) = layer.parallax.as_ref() else { return };
    let of_camera = [parallax.factor.node, parallax.scroll.node, parallax.center.node];
    for node in of_camera.into_iter().flatten() {
        node.report(
            "the camera does not move a layer in screen space; leave this out, and keep only \
             \"offset\" and \"velocity\"",
        );
    }
}

pub(super) fn check_sprite(sprite: &model::Sprite<'_>) {
    if sprite.placement.get() == Some(Posture::Flat) {
        sprite.placement.report(
            "screen space has no ground to lie flat on; to centre a sprite on its position, use \
             \"anchor\": [0.5, 0.5]",
        );
    }
    check_height(&sprite.height);
}

pub(super) fn check_height(height: &Field<'_, Either<Steps, &str>>) {
    if !matches!(height.get(), None | Some(Either::Left(Steps(0)))) {
        height.report("screen space has no heights; to raise a sprite, use \"offset\"");
    }
}
