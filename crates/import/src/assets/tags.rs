//! The named animations that Aseprite files and atlases bring, which Aseprite calls tags.

use std::ops::Range;

use laige_core::error::Problem;
use laige_core::text::counted;
use laige_engine::animation::{Animation, Frames, PlayMode, TimeUnit};

/// The maximum number of frames in all of one sheet's animations. A tag of a few bytes can cover
/// any number.
const MAX_STEPS: usize = 1 << 22;

pub(crate) struct NamedAnimation {
    pub(crate) name: String,
    /// Its frames, or why it cannot be played. That is an error only in a scene that plays it.
    pub(crate) playback: Result<Playback, Problem>,
}

/// An animation whose durations are still in milliseconds.
pub(crate) struct Playback {
    /// At least one frame, each with its milliseconds.
    steps: Vec<(u64, u32)>,
    mode: PlayMode,
    /// It stops after playing this many times. With 0 it never stops.
    passes: u16,
}

/// The order in which a tag's frames play.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Direction {
    pub(crate) reverse: bool,
    pub(crate) ping_pong: bool,
}

/// A run of frames with a name.
#[derive(Clone, Debug)]
pub(crate) struct Tag {
    pub(crate) name: String,
    pub(crate) first: usize,
    pub(crate) last: usize,
    pub(crate) direction: Direction,
    pub(crate) passes: u16,
}

/// The places of a tag's frames in its sheet's list, which are at least one, or why it is stale.
pub(super) type TagFrames = Result<Range<usize>, String>;

impl Tag {
    /// Its frames, if its numbers count in a list of this length.
    pub(super) fn in_list(&self, length: usize) -> TagFrames {
        if self.first <= self.last && self.last < length {
            return Ok(self.first..self.last + 1);
        }
        Err(format!("{}, of {}", self.described(), counted(length as u64, "frame")))
    }

    /// The number of frames that it covers in the editor.
    pub(super) fn length(&self) -> usize {
        (self.last + 1).saturating_sub(self.first)
    }

    pub(super) fn described(&self) -> String {
        format!("tag {:?} runs from frame {} to {}", self.name, self.first, self.last)
    }
}

impl NamedAnimation {
    pub(super) fn looping(name: String, steps: Vec<(u64, u32)>) -> Self {
        Self { name, playback: Ok(Playback { steps, mode: PlayMode::Loop, passes: 0 }) }
    }

    /// The tags of a list of frames that have these durations, and are numbered from `base`.
    /// `frames` has an entry for each tag. A stale tag's problem is put at `place`.
    pub(super) fn of_tags(
        tags: &[Tag],
        frames: Vec<TagFrames>,
        durations: &[u32],
        base: u64,
        place: &Problem,
    ) -> Result<Vec<Self>, String> {
        if frames.iter().flatten().map(Range::len).sum::<usize>() > MAX_STEPS {
            return Err("its tags are past the limit of 4,194,304 frames together".into());
        }
        let mut animations = Vec::new();
        for (tag, frames) in tags.iter().zip(frames) {
            let playback = match frames {
                Ok(frames) => {
                    let steps = frames.map(|frame| (base + frame as u64, durations[frame]));
                    Ok(Playback::of_tag(tag, steps.collect()))
                }
                Err(why) => Err(place.clone().saying(why)),
            };
            animations.push(Self { name: tag.name.clone(), playback });
        }
        Ok(animations)
    }
}

impl Playback {
    fn of_tag(tag: &Tag, mut steps: Vec<(u64, u32)>) -> Self {
        if tag.direction.reverse {
            steps.reverse();
        }
        let mode = if tag.direction.ping_pong { PlayMode::PingPong } else { PlayMode::Loop };
        Self { steps, mode, passes: tag.passes }
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = u64> {
        self.steps.iter().map(|&(frame, _)| frame)
    }

    pub(crate) fn animation(&self, unit: TimeUnit) -> Animation {
        // A frame is cut to an hour, so that the length of any number of passes fits in 64 bits.
        let (frames, durations): (Vec<u64>, Vec<u32>) =
            self.steps.iter().map(|&(frame, time)| (frame, time.clamp(1, 3_600_000))).unzip();
        let animation = Animation::uneven(Frames::List(frames), &durations, unit, self.mode);
        if self.passes > 0 { animation.stopping_after(self.passes) } else { animation }
    }
}

/// The warning for the stale tags among a file's animations, if it has any.
pub(super) fn stale_warning(animations: &[NamedAnimation]) -> Option<Problem> {
    let mut stale = animations.iter().filter_map(|animation| animation.playback.as_ref().err());
    let first = stale.next()?;
    let others = match stale.count() as u64 {
        0 => String::new(),
        count => format!(", nor can {}", counted(count, "other animation")),
    };
    Some(first.clone().saying(format!("{}; it cannot be played{others}", first.message())))
}
