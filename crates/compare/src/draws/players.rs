//! Playing two recordings side by side, and holding a tick of one against the other's.

use std::collections::HashSet;
use std::sync::Arc;

use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::source::{Cursor, Source};
use laige_frame::surface::Surface;
use laige_recording::player::{Art, Player, Purpose, Tape};
use laige_render::Renderer;

use super::old_art::{Restorer, art_in};
use super::tick::TickPair;
use crate::conclusion::TickFindings;
use crate::pixels::Pictures;

/// Where the old side's draws come from.
#[derive(Clone, Copy)]
pub enum OldSide<'a> {
    Source(&'a dyn Source),
    /// It has hashes in the place of texels.
    Golden(&'a Tape),
    Unknown,
}

/// Is called for each tick that differs, with its old picture if that is at hand, and its new one.
pub(crate) type OnDifference<'a> = &'a mut dyn FnMut(u32, Option<&Image>, &Image) -> Result<()>;

enum OldPlayer {
    Source { cursor: Box<dyn Cursor>, last: u32 },
    Golden { player: Box<Player>, tick: Option<(Arc<Surface>, Box<Frame>)> },
    Unknown,
}

pub(super) struct Players {
    old: OldPlayer,
    new: Box<dyn Cursor>,
}

impl Players {
    pub(super) fn new(old: OldSide<'_>, new: &dyn Source) -> Result<Self> {
        let old = match old {
            OldSide::Source(old) => {
                OldPlayer::Source { cursor: old.cursor(), last: old.run().ticks }
            }
            OldSide::Golden(tape) => {
                let player = Box::new(tape.play(Purpose::Golden(Art::new()))?);
                OldPlayer::Golden { player, tick: None }
            }
            OldSide::Unknown => OldPlayer::Unknown,
        };
        Ok(Self { old, new: new.cursor() })
    }

    /// Moves both sides on to the next tick, which has this number. The new side goes first, so that
    /// a golden finds the art that is loaded in the same tick.
    pub(super) fn advance(&mut self, number: u32) -> Result<()> {
        self.new.seek(number)?;
        match &mut self.old {
            OldPlayer::Source { last, .. } if number > *last => self.old = OldPlayer::Unknown,
            OldPlayer::Source { cursor, .. } => _ = cursor.seek(number)?,
            OldPlayer::Golden { player, tick } => {
                player.purpose = Purpose::Golden(art_in(self.new.surfaces().iter()));
                *tick = player.next_tick()?.map(|presented| {
                    let mut frame = Frame::of_screen(number, &presented.screen, Arc::default());
                    frame.notes = presented.notes;
                    (presented.screen, Box::new(frame))
                });
            }
            OldPlayer::Unknown => {}
        }
        Ok(())
    }

    /// The old frame, if there is one at this tick, and the new. A golden's may lack texels.
    pub(super) fn frames(&self) -> (Option<&Frame>, &Frame) {
        let old = match &self.old {
            OldPlayer::Source { cursor, .. } => Some(cursor.frame()),
            OldPlayer::Golden { tick, .. } => tick.as_ref().map(|(_, frame)| &**frame),
            OldPlayer::Unknown => None,
        };
        (old, self.new.frame())
    }

    /// The findings of this tick, or `None` if the pictures are known to be the same.
    pub(super) fn compare(
        &self,
        stored: Option<Image>,
        on_difference: OnDifference<'_>,
    ) -> Result<Option<TickFindings>> {
        // A renderer remembers targets by their hash, and a stand-in must not pass for the real one
        // at a later tick.
        let mut renderer = Renderer::cpu();
        let (mut old, new) = self.frames();
        let actual = renderer.picture_of(new)?;

        let (restored, mut guessed) = (&mut None, HashSet::new());
        if let OldPlayer::Golden { tick: Some((screen, _)), .. } = &self.old {
            let mut restorer =
                Restorer::new(art_in(self.new.surfaces().iter()), new, &mut renderer);
            let screen = restorer.restore(screen, "")?;
            old = Some(restored.insert(Frame::of_screen(new.tick, &screen, Arc::default())));
            guessed = restorer.guessed;
        }
        let (mut expected, mut is_exact) = (stored, true);
        if let (Some(old), None) = (old, &expected) {
            expected = Some(renderer.picture_of(old)?);
            is_exact = old.hash().is_none_or(|hash| !guessed.contains(&hash));
        }

        let exact = expected.as_ref().filter(|_| is_exact);
        let pixels = exact.and_then(|expected| Pictures::exact(expected, &actual).difference());
        if exact.is_some() && pixels.is_none() {
            return Ok(None);
        }
        on_difference(new.tick, exact, &actual)?;
        let mut findings = Vec::new();
        if let (Some(old), Some(expected)) = (old, &expected) {
            let pictures = Pictures::exact(expected, &actual);
            let pair = TickPair { ticks: [old, new], pictures, is_exact, guessed: &guessed };
            findings = pair.findings(&mut renderer)?;
        }
        let (tick, has_quads) = (Some(new.tick), old.is_some());
        Ok(Some(TickFindings { tick, is_capture: false, has_quads, pixels, findings }))
    }
}
