//! The named animations that Aseprite files and atlases bring, which Aseprite calls tags.

use crate::engine::animation::{Animation, Frames, PlayMode, TimeUnit};

/// The most frames in all the animations that one sheet brings. A tag takes a few bytes to cover
/// any number of them.
const MOST_STEPS: usize = 1 << 22;

/// An animation whose durations are still in milliseconds.
pub(in crate::load) struct NamedAnimation {
    pub(in crate::load) name: String,
    /// At least one frame, each with its milliseconds.
    steps: Vec<(u64, u32)>,
    mode: PlayMode,
    /// It stops after playing this many times. With 0 it never stops.
    passes: u16,
}

/// The order in which a tag's frames play.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::load) struct Direction {
    pub(in crate::load) reverse: bool,
    pub(in crate::load) ping_pong: bool,
}

/// A run of frames with a name.
#[derive(Clone, Debug)]
pub(in crate::load) struct Tag {
    pub(in crate::load) name: String,
    pub(in crate::load) first: usize,
    pub(in crate::load) last: usize,
    pub(in crate::load) direction: Direction,
    pub(in crate::load) passes: u16,
}

impl NamedAnimation {
    pub(in crate::load) fn looping(name: String, steps: Vec<(u64, u32)>) -> Self {
        Self { name, steps, mode: PlayMode::Loop, passes: 0 }
    }

    /// The tags of a file whose frames have these durations, and are numbered from `base`.
    pub(in crate::load) fn of_tags(
        tags: &[Tag],
        durations: &[u32],
        base: u64,
    ) -> Result<Vec<Self>, String> {
        if let Some(Tag { name, first, last, .. }) =
            tags.iter().find(|tag| tag.first > tag.last || tag.last >= durations.len())
        {
            let frames = crate::base::text::counted(durations.len() as u64, "frame");
            return Err(format!("tag {name:?} runs from frame {first} to {last}, of {frames}"));
        }
        if tags.iter().map(|tag| tag.last - tag.first + 1).sum::<usize>() > MOST_STEPS {
            return Err("its tags are past the limit of 4,194,304 frames together".into());
        }
        let of_tag = |tag: &Tag| {
            let step = |frame: usize| (base + frame as u64, durations[frame]);
            let mut steps: Vec<_> = (tag.first..=tag.last).map(step).collect();
            if tag.direction.reverse {
                steps.reverse();
            }
            let mode = if tag.direction.ping_pong { PlayMode::PingPong } else { PlayMode::Loop };
            Self { name: tag.name.clone(), steps, mode, passes: tag.passes }
        };
        Ok(tags.iter().map(of_tag).collect())
    }

    pub(in crate::load) fn animation(&self, unit: TimeUnit) -> Animation {
        // A frame is cut to an hour, so that the length of any number of passes fits in 64 bits.
        let (frames, durations): (Vec<u64>, Vec<u32>) =
            self.steps.iter().map(|&(frame, time)| (frame, time.clamp(1, 3_600_000))).unzip();
        let animation = Animation::uneven(Frames::List(frames), &durations, unit, self.mode);
        if self.passes > 0 { animation.stopping_after(self.passes) } else { animation }
    }
}
