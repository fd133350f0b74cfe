//! Declaring a layer's sprites, and their scattered copies.

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use glam::I64Vec2;

use super::{LayerTick, Scratch};
use crate::appearance::{Appearance, Art};
use crate::sprite::{Height, Pose, Scatter, Sprite};
use laige_engine::WorldPos;
use laige_engine::fixed::world;
use laige_engine::quad_list::{Instance, QuadList};
use laige_frame::style::{Owner, Style};

impl LayerTick<'_> {
    pub(super) fn declare_sprites(
        &self,
        sprites: &[Sprite],
        list: &mut QuadList<Style>,
        scratch: &mut Scratch,
    ) {
        let Some((index, window)) = self.window() else {
            for (sprite, number) in sprites.iter().zip(0..) {
                self.declare_sprite(sprite, number, list, scratch);
            }
            return;
        };
        for number in index.items.runs_in(window).flatten() {
            let sprite = &sprites[number];
            if !sprite.is_static() || window.contains(world(sprite.position)) {
                self.declare_sprite(sprite, number as u32, list, scratch);
            }
        }
    }

    fn declare_sprite(
        &self,
        sprite: &Sprite,
        index: u32,
        list: &mut QuadList<Style>,
        scratch: &mut Scratch,
    ) {
        if sprite.quads_at(self.tick) == 0 {
            return;
        }
        let (pose, owner) = (sprite.pose_at(self.tick), Owner::Sprite(index));
        let style = self.style(owner, pose.appearance, pose.clock, &pose.placement, pose.rotation);
        let (style, keying) = (list.add_style(style), self.keying());
        let (steps, ground) = match pose.height {
            Height::Steps(steps) => (steps, None),
            Height::Ground(layer) => (0, self.scene.layers[layer as usize].ground()),
        };
        let height_at = |foot| ground.map_or(steps, |ground| ground.height(foot, self.tick));
        let standing = |foot: I64Vec2, height: i32, item: u32| {
            let position = WorldPos::saturating(foot + self.shift);
            Instance { position, key: keying.key(position, height), height, style, item }
        };
        let foot = sprite.position_at(self.tick) + scratch.parent_of(sprite);
        let Some(scatter) = sprite.scatter else {
            list.instances.push(standing(foot, height_at(foot), 0));
            return;
        };
        dispatch!(Level::new(), _simd => {
            declare_copies(scatter, foot, height_at, standing, &mut list.instances);
        });
        if scatter.phases > 1 {
            self.give_phases(scatter, owner, &pose, list, scratch);
        }
    }

    /// Gives each of the copies that were just declared the style of its own frame. Those that are
    /// at one step of the animation share a style.
    fn give_phases(
        &self,
        scatter: Scatter,
        owner: Owner,
        pose: &Pose,
        list: &mut QuadList<Style>,
        scratch: &mut Scratch,
    ) {
        let Art::Animated { animation, phase } = pose.appearance.art else { return };
        let played = &self.scene.animations[animation as usize].animation;
        let style_of_step = scratch.no_styles(played.frames().count());
        let first = list.instances.len() - scatter.count as usize;
        for copy in &mut list.instances[first..] {
            let phase = phase + scatter.phase(copy.item);
            let step = played.step_at(pose.clock.saturating_add_signed(phase).into());
            copy.style = *style_of_step[step].get_or_insert_with(|| {
                let appearance =
                    Appearance { art: Art::Animated { animation, phase }, ..pose.appearance };
                list.styles.push(self.style(
                    owner,
                    appearance,
                    pose.clock,
                    &pose.placement,
                    pose.rotation,
                ));
                list.styles.len() as u32 - 1
            });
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
