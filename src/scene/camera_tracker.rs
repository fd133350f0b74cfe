//! Where a scene's camera is at a tick, once it follows its path or its sprite.

use glam::{DVec2, I64Vec2};

use super::camera::Follow;
use super::model::SceneModel;
use crate::engine::WorldPos;
use crate::frame::view::Viewport;

/// Finds a scene's camera for any tick.
///
/// A camera that lags behind its target depends on every earlier tick. The tracker remembers where
/// it was last, and at regular ticks before that, so that no order of ticks is quadratic.
#[derive(Debug, Default)]
pub(super) struct CameraTracker {
    last: Option<(u32, WorldPos)>,
    checkpoints: Vec<WorldPos>,
}

impl CameraTracker {
    const CHECKPOINT_TICKS: u32 = 1 << 12;

    pub(super) fn viewport(&mut self, scene: &SceneModel, tick: u32) -> Viewport {
        let camera = &scene.camera;
        let position = match camera.follow {
            Some(follow) if follow.rate < 1.0 => self.lagging(scene, follow, tick),
            Some(follow) => camera.confine(&scene.view, target(scene, follow, tick), tick),
            None => {
                let keyed = camera.position_keys.blended(camera.clock.time(tick));
                camera.confine(&scene.view, keyed.unwrap_or(camera.position), tick)
            }
        };
        Viewport::new(&scene.view, position, camera.zoom_at(tick))
    }

    /// Steps the camera towards its target, from the nearest earlier tick that is remembered.
    fn lagging(&mut self, scene: &SceneModel, follow: Follow, tick: u32) -> WorldPos {
        let confine = |position, tick| scene.camera.confine(&scene.view, position, tick);
        if self.checkpoints.is_empty() {
            self.checkpoints.push(confine(target(scene, follow, 0), 0));
        }
        let index = (tick / Self::CHECKPOINT_TICKS).min(self.checkpoints.len() as u32 - 1);
        let checkpoint = (index * Self::CHECKPOINT_TICKS, self.checkpoints[index as usize]);
        let nearer = self.last.filter(|(last, _)| (checkpoint.0..=tick).contains(last));
        let (start, mut position) = nearer.unwrap_or(checkpoint);
        for now in start + 1..=tick {
            let from = position.cells();
            position = confine(from + (target(scene, follow, now) - from) * follow.rate, now);
            if now == self.checkpoints.len() as u32 * Self::CHECKPOINT_TICKS {
                self.checkpoints.push(position);
            }
        }
        self.last = Some((tick, position));
        position
    }
}

/// Where the followed sprite stands, in cells.
fn target(scene: &SceneModel, follow: Follow, tick: u32) -> DVec2 {
    let sprite = &scene.layers[follow.layer as usize].sprites()[follow.sprite as usize];
    let shift = sprite.scatter.map_or(I64Vec2::ZERO, |scatter| scatter.shift(follow.copy));
    WorldPos::saturating(sprite.position_at(tick) + shift).cells()
}
