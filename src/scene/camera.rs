//! Where the camera is at a tick.

use glam::{DVec2, I64Vec2};

use super::SceneModel;
use super::path::{PathClock, Track};
use crate::base::geometry::PIXEL;
use crate::engine::WorldPos;
use crate::frame::view::{Projection, View, Viewport};

/// The sprite, or the copy of one, that the camera follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Follow {
    pub(crate) layer: u32,
    pub(crate) sprite: u32,
    pub(crate) copy: u32,
    /// The part of the way that it goes each tick.
    pub(crate) rate: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Camera {
    pub(crate) position: DVec2,
    pub(crate) zoom: f64,
    pub(crate) clock: PathClock,
    pub(crate) position_keys: Track<DVec2>,
    pub(crate) zoom_keys: Track<f64>,
    pub(crate) follow: Option<Follow>,
    /// The least and greatest corner of the ground that the view stays within.
    pub(crate) bounds: Option<[DVec2; 2]>,
}

impl Camera {
    pub(crate) fn fixed_at(position: DVec2) -> Self {
        Self {
            position,
            zoom: 1.0,
            clock: PathClock::Once,
            position_keys: Track::default(),
            zoom_keys: Track::default(),
            follow: None,
            bounds: None,
        }
    }

    fn zoom_at(&self, tick: u32) -> i64 {
        let zoom = self.zoom_keys.blended(self.clock.time(tick)).unwrap_or(self.zoom);
        (zoom * PIXEL as f64).round_ties_even() as i64
    }

    /// Holds a position within the bounds, and snaps it.
    fn settle(&self, view: &View, mut position: DVec2, tick: u32) -> WorldPos {
        if let Some([least, most]) = self.bounds {
            let [ex, ey] = view.axes(self.zoom_at(tick));
            let half = DVec2::from(view.size.map(|side| f64::from(side.div_ceil(2))));
            let mut reach = PIXEL as f64 * half / I64Vec2::new(ex.x, ey.y).as_dvec2();
            if view.projection == Projection::Isometric {
                reach = DVec2::splat((reach.x + reach.y) / 2.0);
            }
            let (low, high) = (least + reach, most - reach);
            position =
                DVec2::select(low.cmple(high), position.max(low).min(high), (least + most) / 2.0);
        }
        WorldPos::new(position.x, position.y)
    }
}

/// Finds a scene's camera for any tick.
///
/// A camera that lags behind its target depends on every earlier tick. The rig remembers where it
/// was last, and at regular ticks before that, so that no order of ticks is quadratic.
#[derive(Debug, Default)]
pub(crate) struct Rig {
    last: Option<(u32, WorldPos)>,
    checkpoints: Vec<WorldPos>,
}

impl Rig {
    const CHECKPOINT_TICKS: u32 = 1 << 12;

    pub(crate) fn viewport(&mut self, scene: &SceneModel, tick: u32) -> Viewport {
        let camera = &scene.camera;
        let position = match camera.follow {
            Some(follow) if follow.rate < 1.0 => self.lagging(scene, follow, tick),
            Some(follow) => camera.settle(&scene.view, target(scene, follow, tick), tick),
            None => {
                let keyed = camera.position_keys.blended(camera.clock.time(tick));
                camera.settle(&scene.view, keyed.unwrap_or(camera.position), tick)
            }
        };
        Viewport::new(&scene.view, position, camera.zoom_at(tick))
    }

    fn lagging(&mut self, scene: &SceneModel, follow: Follow, tick: u32) -> WorldPos {
        let settle = |position, tick| scene.camera.settle(&scene.view, position, tick);
        if self.checkpoints.is_empty() {
            self.checkpoints.push(settle(target(scene, follow, 0), 0));
        }
        let index = (tick / Self::CHECKPOINT_TICKS).min(self.checkpoints.len() as u32 - 1);
        let checkpoint = (index * Self::CHECKPOINT_TICKS, self.checkpoints[index as usize]);
        let nearer = self.last.filter(|(last, _)| (checkpoint.0..=tick).contains(last));
        let (start, mut position) = nearer.unwrap_or(checkpoint);
        for now in start + 1..=tick {
            let from = position.cells();
            position = settle(from + (target(scene, follow, now) - from) * follow.rate, now);
            if now == self.checkpoints.len() as u32 * Self::CHECKPOINT_TICKS {
                self.checkpoints.push(position);
            }
        }
        self.last = Some((tick, position));
        position
    }
}

fn target(scene: &SceneModel, follow: Follow, tick: u32) -> DVec2 {
    let sprite = &scene.layers[follow.layer as usize].sprites()[follow.sprite as usize];
    let shift = sprite.scatter.map_or(I64Vec2::ZERO, |scatter| scatter.shift(follow.copy));
    WorldPos::saturating(sprite.position_at(tick) + shift).cells()
}
