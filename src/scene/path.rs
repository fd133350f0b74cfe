//! Keyframes: the properties of a sprite or the camera that change along its path.

use glam::DVec2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ease {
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
pub(crate) enum PathClock {
    #[default]
    Once,
    Loop(u32),
    PingPong(u32),
}

impl PathClock {
    /// The tick at which the path is read.
    pub(crate) fn time(self, tick: u32) -> u32 {
        match self {
            Self::Once => tick,
            Self::Loop(last) => tick % last,
            Self::PingPong(last) => last - (tick % (2 * last)).abs_diff(last),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<T> {
    pub(crate) tick: u32,
    pub(crate) value: T,
    /// The easing towards the next key, along x and along y.
    pub(crate) ease: [Ease; 2],
}

/// A value that blends between two keys.
pub(crate) trait Blends: Copy {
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

/// One property's keys, with rising ticks.
#[derive(Clone, Debug)]
pub(crate) struct Track<T>(pub(crate) Vec<Key<T>>);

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
    pub(crate) fn held(&self, time: u32) -> Option<&Key<T>> {
        self.0[..self.keys_until(time)].last()
    }

    /// The value at `time`, held before the first key and after the last, if there is any key.
    pub(crate) fn blended(&self, time: u32) -> Option<T>
    where
        T: Blends,
    {
        let (before, after) = self.0.split_at(self.keys_until(time));
        match (before.last(), after.first()) {
            (Some(a), Some(b)) => {
                let u = f64::from(time - a.tick) / f64::from(b.tick - a.tick);
                Some(a.value.blend(b.value, a.ease, u))
            }
            (a, b) => a.or(b).map(|key| key.value),
        }
    }
}
