//! Declaring a layer's sprites, and their scattered copies.

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use glam::I64Vec2;

use super::LayerTick;
use crate::engine::WorldPos;
use crate::engine::fixed::world;
use crate::engine::quad_list::{Instance, QuadList};
use crate::frame::style::{Owner, Style};
use crate::scene::layer::Content;
use crate::scene::sprite::{Height, Scatter, Sprite};

impl LayerTick<'_> {
    pub(super) fn declare_sprites(&self, sprites: &[Sprite], list: &mut QuadList<Style>) {
        let Some((index, window)) = self.window() else {
            for (sprite, number) in sprites.iter().zip(0..) {
                self.declare_sprite(sprite, number, list);
            }
            return;
        };
        for number in index.items.runs_in(window).flatten() {
            let sprite = &sprites[number];
            if !sprite.is_static() || window.contains(world(sprite.position)) {
                self.declare_sprite(sprite, number as u32, list);
            }
        }
    }

    fn declare_sprite(&self, sprite: &Sprite, index: u32, list: &mut QuadList<Style>) {
        if sprite.quads_at(self.tick) == 0 {
            return;
        }
        let pose = sprite.pose_at(self.tick);
        let style = self.style(
            Owner::Sprite(index),
            pose.appearance,
            pose.clock,
            &sprite.placement,
            pose.rotation,
        );
        let (style, keying) = (list.add_style(style), self.keying());
        let (steps, ground) = match sprite.height {
            Height::Steps(steps) => (steps, None),
            Height::Ground(layer) => match &self.scene.layers[layer as usize].content {
                Content::Tiles(tiles) => (0, tiles.ground.as_ref()),
                _ => (0, None),
            },
        };
        let height_at = |foot| ground.map_or(steps, |ground| ground.height(foot, self.tick));
        let standing = |foot: I64Vec2, height: i32, item: u32| {
            let position = WorldPos::saturating(foot + self.shift);
            Instance { position, key: keying.key(position, height), height, style, item }
        };
        let foot = sprite.position_at(self.tick);
        match sprite.scatter {
            None => list.instances.push(standing(foot, height_at(foot), 0)),
            Some(scatter) => dispatch!(Level::new(), _simd => {
                declare_copies(scatter, foot, height_at, standing, &mut list.instances);
            }),
        }
    }
}

/// Declares a sprite's scattered copies, a block at a time and in three short loops. The compiler
/// turns the first and the last into SIMD, which halves the time.
#[inline(always)]
fn declare_copies(
    scatter: Scatter,
    foot: I64Vec2,
    height_at: impl Fn(I64Vec2) -> i32,
    standing: impl Fn(I64Vec2, i32, u32) -> Instance,
    instances: &mut Vec<Instance>,
) {
    const BLOCK: usize = 64;
    let (mut xs, mut ys, mut heights) = ([0; BLOCK], [0; BLOCK], [0; BLOCK]);
    let mut copies = [Instance::zeroed(); BLOCK];
    for first in (0..scatter.count).step_by(BLOCK) {
        let count = BLOCK.min((scatter.count - first) as usize);
        for k in 0..count {
            [xs[k], ys[k]] = (foot + scatter.shift(first + k as u32)).into();
        }
        for k in 0..count {
            heights[k] = height_at(I64Vec2::new(xs[k], ys[k]));
        }
        for k in 0..count {
            copies[k] = standing(I64Vec2::new(xs[k], ys[k]), heights[k], first + k as u32);
        }
        instances.extend_from_slice(&copies[..count]);
    }
}
