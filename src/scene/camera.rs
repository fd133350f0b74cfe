//! A scene's camera: its keys, the sprite that it follows, and its bounds.

use glam::{DVec2, I64Vec2};

use super::path::{PathClock, Track};
use crate::base::geometry::PIXEL;
use crate::engine::WorldPos;
use crate::frame::view::{Projection, View};

/// The sprite, or the copy of one, that the camera follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Follow {
    pub(crate) layer: u32,
    pub(crate) sprite: u32,
    pub(crate) copy: u32,
    /// The fraction of the distance to the sprite that the camera covers each tick.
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

    /// In 256ths.
    pub(super) fn zoom_at(&self, tick: u32) -> i64 {
        let zoom = self.zoom_keys.blended(self.clock.time(tick)).unwrap_or(self.zoom);
        (zoom * PIXEL as f64).round_ties_even() as i64
    }

    /// Moves a position so that the view stays within the bounds, and snaps it to Q16.16. Bounds
    /// that are smaller than the view are centred in it.
    pub(super) fn confine(&self, view: &View, mut position: DVec2, tick: u32) -> WorldPos {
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
