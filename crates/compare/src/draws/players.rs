//! Playing two recordings side by side, and holding a tick of one against a tick of the other.

use std::collections::HashSet;
use std::sync::Arc;

use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::source::{Cursor, Source};
use laige_render::Renderer;

use super::old_art::{Restorer, art_in};
use super::old_side::{OldPlayer, OldSide};
use super::tick::TickPair;
use crate::finding::{Change, Finding, Place, Remark, Subject};
use crate::outcome::Outcome;
use crate::pixels::Pictures;
use crate::run::walk::Players;
use crate::tick_findings::TickFindings;

/// Two sides of a recording that differ.
pub struct RunComparison<'a> {
    pub old: OldSide<'a>,
    pub new: &'a dyn Source,
    /// The captures whose stored pictures differ from the new ones.
    pub failed_captures: &'a [u32],
    pub stored_picture: &'a dyn Fn(u32) -> Option<Image>,
}

impl RunComparison<'_> {
    /// Gives `save` each tick that shows an outcome's causes, with its old picture if that can be had, and
    /// its new one.
    pub fn picture_causes(
        &self,
        outcome: &Outcome,
        mut save: impl FnMut(u32, Option<&Image>, &Image) -> Result<()>,
    ) -> Result<()> {
        let (mut players, mut passed) = (RecordingPlayers::new(self)?, 0);
        for tick in outcome.telling_ticks() {
            for tick in std::mem::replace(&mut passed, tick + 1)..=tick {
                players.seek([outcome.alignment.old_tick(tick), tick])?;
            }
            let Drawn { expected, actual, is_exact, .. } = players.draw()?;
            save(tick, expected.as_ref().filter(|_| is_exact), &actual)?;
        }
        Ok(())
    }
}

pub(crate) struct RecordingPlayers<'a> {
    run: &'a RunComparison<'a>,
    old: OldPlayer,
    new: Box<dyn Cursor>,
    ticks: Option<[u32; 2]>,
    renderer: Renderer,
    /// Whether that has drawn a stand-in for art that is gone.
    has_stand_ins: bool,
    /// The first notes that differ.
    pub(crate) notes: Option<Finding>,
}

/// The pictures of both sides.
struct Drawn {
    expected: Option<Image>,
    actual: Image,
    /// Whether the old picture is the true one, with no stand-in for art that is gone.
    is_exact: bool,
    /// A golden's frame, with texels for all that it lacked.
    restored: Option<Frame>,
    /// The hashes of its surfaces that have a stand-in.
    guessed: HashSet<u64>,
}

impl<'a> RecordingPlayers<'a> {
    pub(crate) fn new(run: &'a RunComparison<'a>) -> Result<Self> {
        let (old, new) = (run.old.player()?, run.new.cursor());
        Ok(Self {
            run,
            old,
            new,
            ticks: None,
            renderer: Renderer::cpu(),
            has_stand_ins: false,
            notes: None,
        })
    }

    fn draw(&mut self) -> Result<Drawn> {
        let (new, mut restored, mut guessed) = (self.new.frame(), None, HashSet::new());
        if std::mem::take(&mut self.has_stand_ins) {
            // A renderer remembers targets by their hash, and a stand-in must not pass for the real one at
            // a later tick.
            self.renderer = Renderer::cpu();
        }
        let actual = self.renderer.picture_of(new)?;
        if let OldPlayer::Golden { tick: Some((screen, _)), .. } = &self.old {
            let mut restorer =
                Restorer::new(art_in(self.new.surfaces().iter()), new, &mut self.renderer);
            restored =
                Some(Frame::of_screen(new.tick, &restorer.restore(screen, "")?, Arc::default()));
            guessed = restorer.guessed;
            self.has_stand_ins = !guessed.is_empty();
        }
        let old_tick = self.ticks.map_or(0, |[old, _]| old);
        let (mut expected, mut is_exact) = ((self.run.stored_picture)(old_tick), true);
        if let (Some(old), None) = (restored.as_ref().or(self.old.frame()), &expected) {
            expected = Some(self.renderer.picture_of(old)?);
            is_exact = old.hash().is_none_or(|hash| !guessed.contains(&hash));
        }
        Ok(Drawn { expected, actual, is_exact, restored, guessed })
    }
}

impl Players for RecordingPlayers<'_> {
    fn pass(&mut self, ticks: [u32; 2]) -> Result<()> {
        self.seek(ticks)?;
        if let ((Some(old), new), None) = (self.frames(), &self.notes) {
            self.notes = differing_notes([old, new]);
        }
        Ok(())
    }

    fn seek(&mut self, ticks: [u32; 2]) -> Result<()> {
        if self.ticks.replace(ticks) == Some(ticks) {
            return Ok(());
        }
        if let OldPlayer::Source(old) = &mut self.old {
            let (new, old) = rayon::join(|| self.new.seek(ticks[1]), || old.seek(ticks[0]));
            return new.and(old).map(drop);
        }
        // The new side goes first, so that a golden finds the art that is loaded in the same tick.
        self.new.seek(ticks[1])?;
        self.old.seek(ticks[0], || art_in(self.new.surfaces().iter()))
    }

    fn frames(&self) -> (Option<&Frame>, &Frame) {
        (self.old.frame(), self.new.frame())
    }

    fn explain(&mut self, is_unlike: bool) -> Result<Option<TickFindings>> {
        let Drawn { expected, actual, is_exact, restored, guessed } = self.draw()?;
        let (old, new) = (restored.as_ref().or(self.old.frame()), self.new.frame());
        let exact = expected.as_ref().filter(|_| is_exact);
        let pixels = exact.and_then(|expected| Pictures::exact(expected, &actual).difference());
        if pixels.is_none() && (exact.is_some() || !is_unlike) {
            return Ok(None);
        }
        let (mut findings, mut is_carried_over) = (Vec::new(), false);
        if !is_unlike {
            findings.push(Finding::remark(Subject::Golden, Remark::PictureEdited));
        } else if let (Some(old), Some(expected)) = (old, &expected) {
            let pair = TickPair {
                ticks: [old, new],
                pictures: Pictures::exact(expected, &actual),
                pixels,
                guessed: &guessed,
            };
            (findings, is_carried_over) = pair.findings(&mut self.renderer)?;
        }
        if !is_carried_over && findings.iter().all(Finding::is_harmless) {
            findings.insert(
                0,
                Finding::new(Subject::Named("screen".into()), Change::Differs(Place::Run)),
            );
        }
        let found = TickFindings::new(Some(new.tick), pixels, findings);
        Ok(Some(TickFindings { has_quads: old.is_some(), is_carried_over, ..found }))
    }
}

fn differing_notes([old, new]: [&Frame; 2]) -> Option<Finding> {
    let notes = [(old, new), (new, old)].map(|(own, other)| {
        Vec::from_iter(own.notes.iter().filter(|note| !other.notes.contains(note)).map(Arc::clone))
    });
    if notes.iter().all(Vec::is_empty) {
        return None;
    }
    Some(Finding::new(Subject::Named("note".into()), Change::Notes { tick: new.tick, notes }))
}
