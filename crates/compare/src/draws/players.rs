//! Playing two recordings side by side, and holding a tick of one against the other's.

use super::old_art::{Restorer, art_in};
use super::tick::TickPair;
use crate::conclusion::TickFindings;
use crate::pixels::Pictures;
use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::recorded::RecordedTick;
use laige_recording::player::{Art, Player, Presented, Purpose, Tape};
use laige_recording::source::RecordingSource;
use laige_render::Renderer;

/// Where the old side's draws come from.
#[derive(Clone, Copy)]
pub enum OldSide<'a> {
    Recording(&'a Tape),
    /// It has hashes in the place of texels.
    Golden(&'a Tape),
    Unknown,
}

/// Is shown each tick that differs: its old picture, if that is at hand, and its new one.
pub(super) type Witness<'a> = &'a mut dyn FnMut(u32, Option<&Image>, &Image) -> Result<()>;

pub(super) struct Players {
    old: Option<Player>,
    new: Player,
    is_golden: bool,
}

impl Players {
    pub(super) fn new(old: OldSide<'_>, new: &RecordingSource) -> Result<Self> {
        let player = match old {
            OldSide::Recording(tape) => Some(tape.play(Purpose::Pixels)?),
            OldSide::Golden(tape) => Some(tape.play(Purpose::Golden(Art::new()))?),
            OldSide::Unknown => None,
        };
        let (new, is_golden) =
            (new.tape().play(Purpose::Pixels)?, matches!(old, OldSide::Golden(_)));
        Ok(Self { old: player, new, is_golden })
    }

    /// The new side goes first, so that a golden finds the art that it loads in the same tick.
    pub(super) fn next_tick(&mut self) -> Result<Option<(Option<Presented>, Presented)>> {
        let Some(now) = self.new.next_tick()? else { return Ok(None) };
        let Some(old) = &mut self.old else { return Ok(Some((None, now))) };
        if self.is_golden {
            old.purpose = Purpose::Golden(art_in(self.new.textures().chain([&now.screen])));
        }
        Ok(Some((old.next_tick()?, now)))
    }

    /// `None` if the pictures are known to be the same.
    pub(super) fn compare(
        &self,
        tick: u32,
        before: Option<Presented>,
        now: Presented,
        stored: Option<Image>,
        witness: Witness<'_>,
    ) -> Result<Option<TickFindings>> {
        // A renderer remembers targets by their hash, and a stand-in must not pass for the real one
        // at a later tick.
        let mut renderer = Renderer::cpu();
        let (new, mut actual) = (RecordedTick::new(now.screen), Image::default());
        renderer.draw_screen(&new.screen, &mut actual)?;
        let (mut expected, mut is_exact) = (stored, true);
        let (mut old, mut guessed) = (None, Default::default());
        if let Some(before) = before {
            let art = art_in(self.new.textures().chain([&new.screen]));
            let mut new_draws = new.draws.iter().map(|listed| &listed.draw);
            let mut restorer = Restorer::new(art, &mut new_draws, &mut renderer);
            let screen = restorer.restore(&before.screen, "")?;
            guessed = restorer.guessed;
            if expected.is_none() {
                renderer.draw_screen(&screen, expected.insert(Image::default()))?;
                is_exact = !guessed.contains(&screen.hash);
            }
            old = Some(RecordedTick::new(screen));
        }

        let exact = expected.as_ref().filter(|_| is_exact);
        let pixels = exact.and_then(|expected| Pictures::exact(expected, &actual).difference());
        if exact.is_some() && pixels.is_none() {
            return Ok(None);
        }
        witness(tick, exact, &actual)?;
        let mut findings = Vec::new();
        if let (Some(old), Some(expected)) = (&old, &expected) {
            let pictures = Pictures::exact(expected, &actual);
            let pair = TickPair { ticks: [old, &new], pictures, is_exact, guessed: &guessed };
            findings = pair.findings(&mut renderer)?;
        }
        let (tick, has_quads) = (Some(tick), old.is_some());
        Ok(Some(TickFindings { tick, is_capture: false, has_quads, pixels, findings }))
    }
}
