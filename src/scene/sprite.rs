//! Sprites: where they stand and what they show at a tick.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, I64Vec2};

use super::appearance::{Appearance, Art, Placement};
use super::path::{PathClock, Track};
use crate::base::flip::Flip;
use crate::base::geometry::Rotation;
use crate::engine::fixed::world;

/// Copies of a sprite, spread over an area by SplitMix64.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scatter {
    pub(crate) count: u32,
    pub(crate) seed: u64,
    /// The area's least corner and its size, in Q16.16.
    pub(crate) corner: I64Vec2,
    pub(crate) size: I64Vec2,
}

impl Scatter {
    /// How far copy `k` is moved.
    #[inline]
    pub(crate) fn shift(&self, k: u32) -> I64Vec2 {
        let part = |output: u64, size: i64| {
            let mut z = self.seed.wrapping_add((output + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
            ((((z ^ (z >> 31)) >> 32) * size as u64) >> 32) as i64
        };
        let first = 2 * u64::from(k);
        self.corner + I64Vec2::new(part(first, self.size.x), part(first + 1, self.size.y))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Height {
    Steps(i32),
    /// That of the cell under it, in the tile layer with this index.
    Ground(u32),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SpritePath {
    pub(crate) clock: PathClock,
    pub(crate) position: Track<DVec2>,
    pub(crate) rotation: Track<f64>,
    pub(crate) flip: Track<Flip>,
    pub(crate) art: Track<Art>,
}

#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    pub(crate) name: String,
    /// What an editor calls it, where its name says little: an object's name and class.
    pub(crate) label: Option<Arc<str>>,
    pub(crate) appearance: Appearance,
    pub(crate) placement: Placement,
    pub(crate) position: DVec2,
    /// An index into the scene's parents. That sprite's position is added to this one's.
    pub(crate) parent: Option<u32>,
    pub(crate) height: Height,
    pub(crate) rotation: Rotation,
    pub(crate) path: Option<Box<SpritePath>>,
    /// The ticks at which it is declared.
    pub(crate) life: Range<u32>,
    pub(crate) scatter: Option<Scatter>,
}

/// What a sprite shows at one tick.
pub(crate) struct Pose {
    pub(crate) appearance: Appearance,
    pub(crate) clock: u32,
    pub(crate) rotation: Rotation,
}

impl Sprite {
    /// The number of quads that it declares at a tick.
    pub(crate) fn quads_at(&self, tick: u32) -> u32 {
        if self.life.contains(&tick) { self.scatter.map_or(1, |scatter| scatter.count) } else { 0 }
    }

    /// Whether it is one quad, which is always there and never moves.
    pub(crate) fn is_static(&self) -> bool {
        self.path.is_none()
            && self.parent.is_none()
            && self.scatter.is_none()
            && self.life == (0..u32::MAX)
            && matches!(self.height, Height::Steps(_))
    }

    /// Its snapped position, before scatter and parallax.
    pub(crate) fn position_at(&self, tick: u32) -> I64Vec2 {
        let keyed =
            self.path.as_ref().and_then(|path| path.position.blended(path.clock.time(tick)));
        world(keyed.unwrap_or(self.position))
    }

    /// Its pose at a tick of its life.
    pub(crate) fn pose_at(&self, tick: u32) -> Pose {
        let mut pose = Pose {
            appearance: self.appearance,
            clock: tick - self.life.start,
            rotation: self.rotation,
        };
        let Some(path) = &self.path else { return pose };
        let time = path.clock.time(tick);
        if let Some(degrees) = path.rotation.blended(time) {
            pose.rotation = Rotation::new(degrees);
        }
        if let Some(key) = path.flip.held(time) {
            pose.appearance.flip = key.value;
        }
        if let Some(key) = path.art.held(time) {
            (pose.appearance.art, pose.clock) = (key.value, time - key.tick);
        }
        pose
    }
}
