//! A scene's camera: its keys, the sprites that it follows, and its bounds.

use glam::{DVec2, I64Vec2};

use super::path::{Blends, Ease, PathClock, Track};
use super::sprite::SpriteRef;
use laige_core::geometry::PIXEL;
use laige_engine::WorldPos;
use laige_frame::view::{Projection, View};

/// What the camera is told to look at.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Position(DVec2),
    Follow(SpriteRef),
    /// Nothing: from wherever it is, it pans to the next key's aim.
    Release,
}

/// How the camera moves at one tick.
#[derive(Clone, Copy)]
pub(crate) enum Movement {
    At(DVec2),
    Following(SpriteRef),
    /// From where it was released, which happens at this very tick if `begins`. With no key to go
    /// to, it stays there.
    Panning {
        begins: bool,
        to: Aim,
        ease: [Ease; 2],
        progress: f64,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The least and greatest corner of the ground that the view stays within.
    pub corners: [DVec2; 2],
    /// Whether they are those of the scene's map.
    pub are_of_map: bool,
}

#[derive(Clone, Debug)]
pub struct Camera {
    pub position: DVec2,
    /// What it follows until a key says otherwise.
    pub follow: Option<SpriteRef>,
    /// The fraction of the distance to a followed sprite that it covers each tick.
    pub follow_rate: f64,
    pub zoom: f64,
    pub clock: PathClock,
    pub aim_keys: Track<Aim>,
    pub zoom_keys: Track<f64>,
    pub bounds: Option<Bounds>,
}

impl Camera {
    pub fn fixed_at(position: DVec2) -> Self {
        Self {
            position,
            follow: None,
            follow_rate: 1.0,
            zoom: 1.0,
            clock: PathClock::Once,
            aim_keys: Track::default(),
            zoom_keys: Track::default(),
            bounds: None,
        }
    }

    /// The sprite that it follows or pans to.
    pub(crate) fn followed_at(&self, tick: u32) -> Option<SpriteRef> {
        match self.movement_at(tick) {
            Movement::Following(sprite) | Movement::Panning { to: Aim::Follow(sprite), .. } => {
                Some(sprite)
            }
            _ => None,
        }
    }

    pub(crate) fn movement_at(&self, tick: u32) -> Movement {
        let time = self.clock.time(tick);
        let (key, next) = self.aim_keys.around(time);
        let Some(key) = key else {
            return match (self.follow, next.map(|next| next.value)) {
                (Some(sprite), _) => Movement::Following(sprite),
                (None, Some(Aim::Position(first))) => Movement::At(first),
                (None, _) => Movement::At(self.position),
            };
        };
        let progress = next.map_or(0.0, |next| key.progress(next, time));
        match (key.value, next.map_or(Aim::Release, |next| next.value)) {
            (Aim::Position(from), Aim::Position(to)) => {
                Movement::At(from.blend(to, key.ease, progress))
            }
            (Aim::Position(position), _) => Movement::At(position),
            (Aim::Follow(sprite), _) => Movement::Following(sprite),
            (Aim::Release, to) => {
                Movement::Panning { begins: time == key.tick, to, ease: key.ease, progress }
            }
        }
    }

    /// In 256ths.
    pub(crate) fn zoom_at(&self, tick: u32) -> i64 {
        let zoom = self.zoom_keys.blended(self.clock.time(tick)).unwrap_or(self.zoom);
        (zoom * PIXEL as f64).round_ties_even() as i64
    }

    /// Moves a position so that the view stays within the bounds, and snaps it to Q16.16. Bounds
    /// that are smaller than the view are centred in it.
    pub(crate) fn confine(&self, view: &View, mut position: DVec2, tick: u32) -> WorldPos {
        if let Some(Bounds { corners: [min, max], .. }) = self.bounds {
            let [ex, ey] = view.axes(self.zoom_at(tick));
            let half = DVec2::from(view.size.map(|side| f64::from(side.div_ceil(2))));
            let mut reach = PIXEL as f64 * half / I64Vec2::new(ex.x, ey.y).as_dvec2();
            if view.projection == Projection::Isometric {
                reach = DVec2::splat((reach.x + reach.y) / 2.0);
            }
            let (low, high) = (min + reach, max - reach);
            position =
                DVec2::select(low.cmple(high), position.max(low).min(high), (min + max) / 2.0);
        }
        WorldPos::new(position.x, position.y)
    }
}
