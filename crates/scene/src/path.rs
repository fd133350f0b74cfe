//! Keyframes: the properties of a sprite or the camera that change along its path.

use glam::DVec2;

use laige_core::color::Color;
use laige_core::geometry::round;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    #[default]
    Linear,
    Step,
    In,
    Out,
    InOut,
}

impl Ease {
    fn between(self, from: f64, to: f64, u: f64) -> f64 {
        let eased = match self {
            Self::Linear => u,
            Self::Step => 0.0,
            Self::In => u * u,
            Self::Out => u * (2.0 - u),
            Self::InOut => u * u * (3.0 - 2.0 * u),
        };
        from + (to - from) * eased
    }
}

/// What a path does after its last key. The number is that key's tick, which is above 0.
#[derive(Clone, Copy, Debug, Default)]
pub enum PathClock {
    #[default]
    Once,
    Loop(u32),
    PingPong(u32),
}

impl PathClock {
    /// The tick at which the path is read.
    pub fn time(self, tick: u32) -> u32 {
        match self {
            Self::Once => tick,
            Self::Loop(last) => tick % last,
            Self::PingPong(last) => last - (tick % (2 * last)).abs_diff(last),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Key<T> {
    pub tick: u32,
    pub value: T,
    /// The easing towards the next key, along x and along y.
    pub ease: [Ease; 2],
}

impl<T> Key<T> {
    /// How far `time` is on the way to the next key, from 0 to 1.
    pub(crate) fn progress(&self, next: &Self, time: u32) -> f64 {
        f64::from(time - self.tick) / f64::from(next.tick - self.tick)
    }
}

/// A value that blends between two keys.
pub trait Blends: Copy {
    fn blend(self, to: Self, ease: [Ease; 2], u: f64) -> Self;
}

impl Blends for f64 {
    fn blend(self, to: Self, [ease, _]: [Ease; 2], u: f64) -> Self {
        ease.between(self, to, u)
    }
}

impl Blends for DVec2 {
    fn blend(self, to: Self, [x, y]: [Ease; 2], u: f64) -> Self {
        Self::new(x.between(self.x, to.x, u), y.between(self.y, to.y, u))
    }
}

impl Blends for Color {
    fn blend(self, to: Self, [ease, _]: [Ease; 2], u: f64) -> Self {
        let channel = |index: usize| ease.between(self.0[index].into(), to.0[index].into(), u);
        Self([0, 1, 2, 3].map(|index| round(channel(index)) as u8))
    }
}

/// One property's keys, with rising ticks.
#[derive(Clone, Debug)]
pub struct Track<T>(pub Vec<Key<T>>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Track<T> {
    fn keys_until(&self, time: u32) -> usize {
        self.0.partition_point(|key| key.tick <= time)
    }

    /// The last key at or before `time`.
    pub fn held(&self, time: u32) -> Option<&Key<T>> {
        self.0[..self.keys_until(time)].last()
    }

    /// That key, and the one after it.
    pub fn around(&self, time: u32) -> (Option<&Key<T>>, Option<&Key<T>>) {
        let (before, after) = self.0.split_at(self.keys_until(time));
        (before.last(), after.first())
    }

    /// The value at `time`, held before the first key and after the last, if there is any key.
    pub fn blended(&self, time: u32) -> Option<T>
    where
        T: Blends,
    {
        match self.around(time) {
            (Some(a), Some(b)) => Some(a.value.blend(b.value, a.ease, a.progress(b, time))),
            (a, b) => a.or(b).map(|key| key.value),
        }
    }
}
