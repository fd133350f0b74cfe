//! Which ticks of a recording are explained, once it is known to differ.

use std::ops::RangeInclusive;
use std::sync::Arc;

use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::source::Source;
use laige_render::Renderer;

use super::players::{OldSide, OnDifference, Players};
use crate::check::Check;
use crate::conclusion::{self, TickFindings};
use crate::finding::{Change, Finding, Place, Remark, Subject};
use crate::outcome::{Capture, Outcome};
use crate::pixels::Pictures;
use crate::snapshot::timeline::Timeline;
use crate::timelines::TimelineDiff;
use crate::words;

/// A note that differs comes no later among the causes than this, so that it is always shown.
const PLACE_OF_NOTES: usize = 4;

pub struct RunComparison<'a> {
    pub old: OldSide<'a>,
    pub new: &'a dyn Source,
    /// Each has been drawn wherever its hashes are not the other's.
    pub timelines: Option<[&'a Timeline; 2]>,
    /// The captures whose stored pictures differ from the new ones.
    pub failed_captures: &'a [u32],
    pub stored_picture: &'a dyn Fn(u32) -> Option<Image>,
}

/// Holds two sources against each other, of which at least one is a recording.
pub(crate) fn compare_live(
    sources: [&dyn Source; 2],
    timelines: [&Timeline; 2],
    outcome: &mut Outcome,
) -> Result<()> {
    let [old, new] = sources;
    if !old.is_recording() || !new.is_recording() {
        return compare_pictures(sources, timelines, outcome);
    }
    let (old, timelines) = (OldSide::Source(old), Some(timelines));
    RunComparison { old, new, timelines, failed_captures: &[], stored_picture: &|_| None }
        .conclude(outcome, &mut |_, _, _| Ok(()))
}

/// A scene's quads cannot be paired with a recording's draws, so only the pixels are told.
fn compare_pictures(
    sources: [&dyn Source; 2],
    [old, new]: [&Timeline; 2],
    outcome: &mut Outcome,
) -> Result<()> {
    let diff = TimelineDiff::between(old, new, Check::Pixels);
    let (mut cursors, mut renderer) = (sources.map(|source| source.cursor()), Renderer::cpu());
    for tick in diff.spans.iter().flat_map(|span| span.ticks.clone()) {
        let before = renderer.picture_of(cursors[0].seek(tick)?)?;
        let pixels =
            Pictures::exact(&before, &renderer.picture_of(cursors[1].seek(tick)?)?).difference();
        if pixels.is_some() {
            outcome.first_difference = Some(tick..=tick);
            let (tick, causes) = (Some(tick), Vec::new());
            outcome.captures.push(Capture { tick, pixels, causes, is_between_captures: true });
            break;
        }
    }
    outcome.causes.extend(diff.settings.iter().map(|finding| words::cause(finding, None)));
    Ok(())
}

impl RunComparison<'_> {
    /// Puts the causes into an outcome.
    pub fn conclude(&self, outcome: &mut Outcome, on_difference: OnDifference<'_>) -> Result<()> {
        let mut diff = TimelineDiff::default();
        if let Some([old, new]) = self.timelines {
            diff = TimelineDiff::between(old, new, Check::Pixels);
        }
        outcome.first_difference = diff.spans.first().map(|span| span.ticks.clone());
        outcome.ticks = diff.ticks();
        let ends = Vec::from_iter(diff.settings.iter().map(|finding| words::cause(finding, None)));
        outcome.causes.extend(ends);

        let (ticks, notes) = self.play(&diff, &mut outcome.first_difference, on_difference)?;
        let mut dated = conclusion::of_ticks(&ticks);
        dated.sort_by_key(|(finding, _)| finding.is_harmless());
        let leading = dated.iter().take_while(|(finding, _)| !finding.is_harmless()).count();
        if let Some(notes) = notes {
            dated.insert(leading.clamp(dated.len().min(1), PLACE_OF_NOTES), (notes, None));
        }
        outcome.causes.splice(..0, dated.into_iter().map(|dated| words::dated_cause(dated, None)));
        for tick in ticks.iter().filter(|tick| tick.pixels.is_some()) {
            outcome.captures.push(Capture {
                tick: tick.tick,
                pixels: tick.pixels,
                causes: tick.findings.iter().map(|finding| words::cause(finding, None)).collect(),
                is_between_captures: !tick.is_capture,
            });
        }
        Ok(())
    }

    /// The findings of the first tick that differs and of the captures that do, and the first notes
    /// that differ. It narrows `first` to its very tick, where it can.
    fn play(
        &self,
        diff: &TimelineDiff,
        first: &mut Option<RangeInclusive<u32>>,
        on_difference: OnDifference<'_>,
    ) -> Result<(Vec<TickFindings>, Option<Finding>)> {
        let run = self.new.run();
        let has_failed = |tick: &u32| {
            self.failed_captures.contains(tick)
                || diff.spans.iter().any(|span| span.ticks.contains(tick))
        };
        let captures = Vec::from_iter(run.captures.iter().copied().filter(has_failed));
        let mut sought = first.clone();
        // Where only the length differs, the notes up to the end may say why.
        let last = captures
            .last()
            .copied()
            .max(first.as_ref().map(|span| *span.end()))
            .unwrap_or(run.ticks);
        let mut players = Players::new(self.old, self.new)?;
        let (mut ticks, mut notes) = (Vec::new(), None);
        for tick in 0..=last.min(run.ticks) {
            players.advance(tick)?;
            let (before, now) = players.frames();
            if let (Some(before), None) = (before, &notes) {
                notes = differing_notes(tick, [before, now]);
            }
            let may_be_first = sought.as_ref().is_some_and(|span| span.contains(&tick))
                && before.is_none_or(|before| before.hash() != now.hash());
            let is_capture = captures.contains(&tick);
            if !may_be_first && !is_capture {
                continue;
            }
            let has_draws = before.is_some();
            let stored = if is_capture { (self.stored_picture)(tick) } else { None };
            let Some(mut found) = players.compare(stored, on_difference)? else {
                continue;
            };
            if let Some(span) = sought.take_if(|_| may_be_first) {
                let ticks = if has_draws { tick..=tick } else { span };
                if found.findings.is_empty() {
                    let place = Place::Ticks(ticks.clone());
                    found.findings.push(Finding::new(
                        Subject::Named("screen".into()),
                        Change::Differs(place),
                    ));
                }
                *first = Some(ticks);
            } else if found.findings.is_empty() && diff.has_passed(tick) {
                found.findings.push(Finding::remark(Subject::Golden, Remark::PictureEdited));
            }
            ticks.push(TickFindings { is_capture, ..found });
        }
        Ok((ticks, notes))
    }
}

fn differing_notes(tick: u32, [old, new]: [&Frame; 2]) -> Option<Finding> {
    let notes = [(old, new), (new, old)].map(|(own, other)| {
        Vec::from_iter(own.notes.iter().filter(|note| !other.notes.contains(note)).map(Arc::clone))
    });
    if notes.iter().all(Vec::is_empty) {
        return None;
    }
    Some(Finding::new(Subject::Named("note".into()), Change::Notes { tick, notes }))
}
