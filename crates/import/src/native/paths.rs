//! What the paths of sprites and of the camera share.

use laige_core::io::json::decode::OneOrPair;
use laige_core::io::json::record::Field;
use laige_engine::animation::PlayMode;
use laige_model::path::{Ease, Key, PathClock, Track};

use super::values::{Tick, Word};

/// Walks a path's keys, and checks that their ticks rise.
#[derive(Default)]
pub(super) struct KeyTicks {
    last: Option<u32>,
}

/// A key's tick, and its easing towards the next key.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    tick: u32,
    ease: [Ease; 2],
}

impl KeyTicks {
    pub(super) fn next(
        &mut self,
        tick: &Field<'_, Tick>,
        ease: &Field<'_, OneOrPair<Word<Ease>>>,
    ) -> Option<Moment> {
        let (node, Tick(tick)) = tick.placed()?;
        if let Some(last) = self.last.filter(|&last| tick <= last) {
            return node.refuse(format!("a path's ticks must rise, but {tick} follows {last}"));
        }
        self.last = Some(tick);
        Some(Moment {
            tick,
            ease: ease.get().map(|ease| ease.pair().map(|word| word.0)).unwrap_or_default(),
        })
    }

    pub(super) fn clock(&self, mode: Option<PlayMode>) -> PathClock {
        match (mode, self.last) {
            (Some(PlayMode::Loop), Some(last @ 1..)) => PathClock::Loop(last),
            (Some(PlayMode::PingPong), Some(last @ 1..)) => PathClock::PingPong(last),
            _ => PathClock::Once,
        }
    }
}

impl Moment {
    /// Adds a key to a property's track, if this key names the property.
    pub(super) fn set<T>(self, track: &mut Track<T>, value: Option<T>) {
        track.0.extend(value.map(|value| Key { tick: self.tick, value, ease: self.ease }));
    }
}
