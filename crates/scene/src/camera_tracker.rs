//! Where a scene's camera is at a tick, once it follows its path or its sprites.

use glam::{DVec2, I64Vec2};

use super::camera::{Aim, Movement};
use super::model::SceneModel;
use super::path::Blends;
use super::sprite::SpriteRef;
use laige_engine::WorldPos;
use laige_frame::view::Viewport;

/// Finds a scene's camera for any tick.
///
/// A camera that lags behind its target, or pans from where it was, depends on every earlier tick.
/// The tracker remembers where it was last, and at regular ticks before that, so that no order of
/// ticks is quadratic.
#[derive(Debug, Default)]
pub(crate) struct CameraTracker {
    last: Option<(u32, State)>,
    checkpoints: Vec<State>,
}

/// The camera's state after one tick.
#[derive(Clone, Copy, Debug)]
struct State {
    position: WorldPos,
    /// Where the latest pan began.
    released_at: WorldPos,
}

impl CameraTracker {
    const CHECKPOINT_TICKS: u32 = 1 << 12;

    pub(crate) fn viewport(&mut self, scene: &SceneModel, tick: u32) -> Viewport {
        let camera = &scene.camera;
        let position = match camera.movement_at(tick) {
            Movement::At(position) => camera.confine(&scene.view, position, tick),
            Movement::Following(sprite) if camera.follow_rate == 1.0 => {
                camera.confine(&scene.view, target(scene, sprite, tick), tick)
            }
            _ => self.replay(scene, tick),
        };
        Viewport::new(&scene.view, position, camera.zoom_at(tick))
    }

    /// Steps the camera on from the nearest earlier tick that is remembered.
    fn replay(&mut self, scene: &SceneModel, tick: u32) -> WorldPos {
        if self.checkpoints.is_empty() {
            self.checkpoints.push(State::first(scene));
        }
        let index = (tick / Self::CHECKPOINT_TICKS).min(self.checkpoints.len() as u32 - 1);
        let checkpoint = (index * Self::CHECKPOINT_TICKS, self.checkpoints[index as usize]);
        let nearer = self.last.filter(|(last, _)| (checkpoint.0..=tick).contains(last));
        let (start, mut state) = nearer.unwrap_or(checkpoint);
        for now in start + 1..=tick {
            state = state.step(scene, now);
            if now == self.checkpoints.len() as u32 * Self::CHECKPOINT_TICKS {
                self.checkpoints.push(state);
            }
        }
        self.last = Some((tick, state));
        state.position
    }
}

impl State {
    /// The state at tick 0. A following camera starts on its sprite, however slowly it follows.
    fn first(scene: &SceneModel) -> Self {
        let camera = &scene.camera;
        let start = match (camera.movement_at(0), camera.follow) {
            (Movement::At(position), _) => position,
            (Movement::Following(sprite), _) | (_, Some(sprite)) => target(scene, sprite, 0),
            (Movement::Panning { .. }, None) => camera.position,
        };
        let position = camera.confine(&scene.view, start, 0);
        Self { position, released_at: position }
    }

    fn step(self, scene: &SceneModel, tick: u32) -> Self {
        let (camera, mut released_at) = (&scene.camera, self.released_at);
        let position = match camera.movement_at(tick) {
            Movement::At(position) => position,
            Movement::Following(sprite) => {
                let from = self.position.cells();
                from + (target(scene, sprite, tick) - from) * camera.follow_rate
            }
            Movement::Panning { begins, to, ease, progress } => {
                if begins {
                    released_at = self.position;
                }
                let from = released_at.cells();
                match to {
                    Aim::Position(to) => from.blend(to, ease, progress),
                    Aim::Follow(sprite) => from.blend(target(scene, sprite, tick), ease, progress),
                    Aim::Release => from,
                }
            }
        };
        Self { position: camera.confine(&scene.view, position, tick), released_at }
    }
}

/// Where a followed sprite stands, in cells.
fn target(scene: &SceneModel, sprite: SpriteRef, tick: u32) -> DVec2 {
    let parts = scene.lineage(sprite).map(|sprite| scene.own_position(sprite, tick));
    WorldPos::saturating(parts.sum::<I64Vec2>()).cells()
}
