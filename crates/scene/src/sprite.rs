//! Sprites: where they stand and what they show at a tick.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, I64Vec2};

use super::appearance::{Appearance, Art, Placement};
use super::path::{PathClock, Track};
use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::geometry::Rotation;
use laige_engine::fixed::world;

/// A sprite, or one copy of a scattered sprite, by its indices in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteRef {
    pub layer: u32,
    pub sprite: u32,
    pub copy: u32,
}

/// Copies of a sprite, spread over an area by SplitMix64.
#[derive(Clone, Copy, Debug)]
pub struct Scatter {
    pub count: u32,
    pub seed: u64,
    /// The area's least corner and its size, in Q16.16.
    pub corner: I64Vec2,
    pub size: I64Vec2,
    /// Each copy's animation is ahead by fewer ticks than this.
    pub phases: u32,
}

impl Scatter {
    /// The generator's output with this index.
    #[inline]
    fn random(&self, index: u64) -> u64 {
        let mut z = self.seed.wrapping_add((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    /// How far copy `k` is moved.
    #[inline]
    pub fn shift(&self, k: u32) -> I64Vec2 {
        let part =
            |index: u64, size: i64| (((self.random(index) >> 32) * size as u64) >> 32) as i64;
        let first = 2 * u64::from(k);
        self.corner + I64Vec2::new(part(first, self.size.x), part(first + 1, self.size.y))
    }

    /// How far ahead copy `k`'s animation is. It takes the bits that the copy's x leaves unused.
    pub fn phase(&self, k: u32) -> i32 {
        let low_bits = self.random(2 * u64::from(k)) & 0xFFFF_FFFF;
        ((low_bits * u64::from(self.phases)) >> 32) as i32
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Height {
    Steps(i32),
    /// That of the cell under it, in the tile layer with this index.
    Ground(u32),
}

#[derive(Clone, Debug, Default)]
pub struct SpritePath {
    pub clock: PathClock,
    pub position: Track<DVec2>,
    pub rotation: Track<f64>,
    pub flip: Track<Flip>,
    pub art: Track<Art>,
    /// The keys of tint, scale, offset and height. Few paths have any, so one test skips them all.
    pub look: Option<LookKeys>,
}

/// A path's keys for how its sprite is coloured, sized and raised.
#[derive(Clone, Debug, Default)]
pub struct LookKeys {
    pub tint: Track<Color>,
    pub scale: Track<DVec2>,
    pub offset: Track<DVec2>,
    pub height: Track<Height>,
}

impl LookKeys {
    pub fn is_empty(&self) -> bool {
        self.tint.0.is_empty()
            && self.scale.0.is_empty()
            && self.offset.0.is_empty()
            && self.height.0.is_empty()
    }

    fn apply(&self, time: u32, pose: &mut Pose) {
        if let Some(tint) = self.tint.blended(time) {
            pose.appearance.tint = tint;
        }
        if let Some(key) = self.height.held(time) {
            pose.height = key.value;
        }
        match &mut pose.placement {
            Placement::Upright { scale, offset, .. } => {
                *scale = self.scale.blended(time).unwrap_or(*scale);
                *offset = self.offset.blended(time).unwrap_or(*offset);
            }
            // Of the sprites that can have a path, only the flat ones have a fixed shape.
            Placement::Fixed(_) => {
                if let Some(size) = self.scale.blended(time) {
                    pose.placement = Placement::flat(size);
                }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sprite {
    pub name: String,
    /// What an editor calls it, where its name says little: an object's name and class.
    pub label: Option<Arc<str>>,
    pub appearance: Appearance,
    pub placement: Placement,
    pub position: DVec2,
    /// An index into the scene's parents. That sprite's position is added to this one's.
    pub parent: Option<u32>,
    pub height: Height,
    pub rotation: Rotation,
    pub path: Option<Box<SpritePath>>,
    /// The ticks at which it is declared.
    pub life: Range<u32>,
    pub scatter: Option<Scatter>,
}

/// What a sprite shows at one tick.
pub(crate) struct Pose {
    pub appearance: Appearance,
    pub clock: u32,
    pub placement: Placement,
    pub height: Height,
    pub rotation: Rotation,
}

impl Sprite {
    /// The number of quads that it declares at a tick.
    pub fn quads_at(&self, tick: u32) -> u32 {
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

    /// Its snapped position, before its parent, scatter and parallax.
    pub(crate) fn position_at(&self, tick: u32) -> I64Vec2 {
        let keyed =
            self.path.as_ref().and_then(|path| path.position.blended(path.clock.time(tick)));
        world(keyed.unwrap_or(self.position))
    }

    pub(crate) fn look_keys(&self) -> Option<&LookKeys> {
        self.path.as_ref()?.look.as_ref()
    }

    /// Its own height, and those of its keys.
    pub fn heights_mut(&mut self) -> impl Iterator<Item = &mut Height> {
        let look = self.path.as_mut().and_then(|path| path.look.as_mut());
        let keys = look.into_iter().flat_map(|look| &mut look.height.0);
        keys.map(|key| &mut key.value).chain([&mut self.height])
    }

    /// Its pose at a tick of its life.
    pub(crate) fn pose_at(&self, tick: u32) -> Pose {
        let mut pose = Pose {
            appearance: self.appearance,
            clock: tick - self.life.start,
            placement: self.placement,
            height: self.height,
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
        if let Some(look) = &path.look {
            look.apply(time, &mut pose);
        }
        pose
    }
}
