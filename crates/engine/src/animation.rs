//! An animation is a pure function from a clock to a frame.

/// What happens after the last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlayMode {
    #[default]
    Loop,
    /// Holds the end.
    Once,
    /// Plays 0 1 2 3 2 1 0 1 …
    PingPong,
}

/// The frames of an animation, of which there is at least one.
#[derive(Clone, Debug)]
pub enum Frames {
    Run { first: u64, count: u32 },
    List(Vec<u64>),
}

impl Frames {
    pub fn count(&self) -> usize {
        match self {
            Self::Run { count, .. } => *count as usize,
            Self::List(frames) => frames.len(),
        }
    }

    fn get(&self, step: usize) -> u64 {
        match self {
            Self::Run { first, .. } => first + step as u64,
            Self::List(frames) => frames[step],
        }
    }
}

/// The unit of an animation's durations: `units` of them pass in `ticks` ticks.
#[derive(Clone, Copy, Debug)]
pub struct TimeUnit {
    pub(crate) units: u64,
    pub ticks: u64,
}

impl TimeUnit {
    pub const TICK: Self = Self { units: 1, ticks: 1 };

    /// A millisecond. The rate, from 0.001 to 1,000,000, counts to six decimal places.
    pub fn millisecond(tick_rate: f64) -> Self {
        Self { units: 1_000_000_000, ticks: (tick_rate * 1e6).round() as u64 }
    }
}

/// One frame of an animation.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub frame: u64,
    /// In the animation's [`TimeUnit`].
    pub duration: u64,
}

#[derive(Clone, Debug)]
enum Timing {
    Even(u64),
    /// When each step ends.
    Uneven(Vec<u64>),
}

#[derive(Clone, Debug)]
pub struct Animation {
    frames: Frames,
    timing: Timing,
    mode: PlayMode,
    unit: TimeUnit,
    /// The last unit that it plays, and then holds.
    last: u64,
}

impl Animation {
    /// Every frame lasts `ticks`, which is at least 1.
    pub fn even(frames: Frames, ticks: u32, mode: PlayMode) -> Self {
        Self {
            frames,
            timing: Timing::Even(ticks.into()),
            mode,
            unit: TimeUnit::TICK,
            last: u64::MAX,
        }
    }

    /// Each frame has its own duration, of at least 1 `unit`.
    pub fn uneven(frames: Frames, durations: &[u32], unit: TimeUnit, mode: PlayMode) -> Self {
        debug_assert!(durations.len() == frames.count() && !durations.contains(&0));
        let ends = durations.iter().scan(0, |end, &duration| {
            *end += u64::from(duration);
            Some(*end)
        });
        Self { frames, timing: Timing::Uneven(ends.collect()), mode, unit, last: u64::MAX }
    }

    /// Holds the frame that it has reached after this many passes, which is at least 1. Each way of
    /// a ping-pong is one pass.
    pub fn stopping_after(self, passes: u16) -> Self {
        let (passes, steps) = (u64::from(passes), self.frames.count());
        let end = match self.mode {
            PlayMode::PingPong if steps > 1 => {
                let rest = if passes % 2 == 1 { steps } else { 1 };
                passes / 2 * self.period() + self.start_of(rest)
            }
            _ => passes * self.period(),
        };
        Self { last: end - 1, ..self }
    }

    /// The ticks that pass until it repeats or ends, rounded up.
    pub fn length(&self) -> u64 {
        let scaled = u128::from(self.period()) * u128::from(self.unit.ticks);
        scaled.div_ceil(self.unit.units.into()).try_into().unwrap_or(u64::MAX)
    }

    pub fn mode(&self) -> PlayMode {
        self.mode
    }

    pub fn frames(&self) -> &Frames {
        &self.frames
    }

    /// Its frames in order, with their durations.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step> {
        (0..self.frames.count()).map(|step| Step {
            frame: self.frames.get(step),
            duration: self.start_of(step + 1) - self.start_of(step),
        })
    }

    /// The frame that shows `clock` ticks after the start.
    pub fn frame_at(&self, clock: u64) -> u64 {
        self.frames.get(self.step_at(clock))
    }

    /// The index of the step that shows `clock` ticks after the start.
    pub fn step_at(&self, clock: u64) -> usize {
        let elapsed = (clock * self.unit.units / self.unit.ticks).min(self.last);
        let forward = self.start_of(self.frames.count());
        let time = match self.mode {
            PlayMode::Once => elapsed.min(forward - 1),
            PlayMode::Loop | PlayMode::PingPong => elapsed % self.period(),
        };
        // The way back mirrors the steps between the first and the last.
        let time = match time.checked_sub(forward) {
            Some(back) => self.start_of(self.frames.count() - 1) - 1 - back,
            None => time,
        };
        match &self.timing {
            Timing::Even(duration) => (time / duration) as usize,
            Timing::Uneven(ends) => ends.partition_point(|&end| end <= time),
        }
    }

    /// The units that pass until it repeats or ends.
    fn period(&self) -> u64 {
        let steps = self.frames.count();
        let back = match self.mode {
            PlayMode::PingPong if steps > 2 => self.start_of(steps - 1) - self.start_of(1),
            _ => 0,
        };
        self.start_of(steps) + back
    }

    fn start_of(&self, step: usize) -> u64 {
        match &self.timing {
            Timing::Even(duration) => duration * step as u64,
            Timing::Uneven(ends) => step.checked_sub(1).map_or(0, |before| ends[before]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(durations: &[u32], unit: TimeUnit, mode: PlayMode, ticks: u64) -> String {
        let frames = Frames::Run { first: 0, count: durations.len() as u32 };
        let animation = Animation::uneven(frames, durations, unit, mode);
        (0..ticks).map(|clock| animation.frame_at(clock).to_string()).collect()
    }

    #[test]
    fn each_mode_keeps_each_frames_duration() {
        assert_eq!(play(&[1, 2, 3], TimeUnit::TICK, PlayMode::Loop, 9), "011222011");
        assert_eq!(play(&[1, 2, 3], TimeUnit::TICK, PlayMode::Once, 9), "011222222");
        assert_eq!(play(&[1, 2, 3, 1], TimeUnit::TICK, PlayMode::PingPong, 14), "01122232221101");
        assert_eq!(play(&[1, 2], TimeUnit::TICK, PlayMode::PingPong, 6), "011011");
        assert_eq!(play(&[2], TimeUnit::TICK, PlayMode::PingPong, 3), "000");
    }

    #[test]
    fn a_counted_animation_holds_the_end_of_its_last_pass() {
        let play = |mode, passes| {
            let animation = Animation::even(Frames::Run { first: 0, count: 3 }, 1, mode);
            let animation = animation.stopping_after(passes);
            (0..9).map(|clock| animation.frame_at(clock).to_string()).collect::<String>()
        };
        assert_eq!(play(PlayMode::Loop, 2), "012012222");
        assert_eq!(play(PlayMode::PingPong, 1), "012222222");
        assert_eq!(play(PlayMode::PingPong, 2), "012100000");
        assert_eq!(play(PlayMode::PingPong, 3), "012101222");
    }

    #[test]
    fn durations_need_not_be_whole_ticks() {
        let milliseconds = TimeUnit { units: 1000, ticks: 60 };
        assert_eq!(play(&[125, 125], milliseconds, PlayMode::Loop, 16), "0000000011111110");
    }
}
