//! Which ticks of a recording are explained, once it is known to differ.

use std::ops::RangeInclusive;
use std::sync::Arc;

use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::source::Source;

use super::players::{OldSide, OnDifference, Players};
use crate::conclusion::TickFindings;
use crate::finding::{Change, Finding, Place, Remark, Subject};
use crate::timelines::TimelineDiff;

/// Two sides of a recording that differ.
pub struct RunComparison<'a> {
    pub old: OldSide<'a>,
    pub new: &'a dyn Source,
    /// The captures whose stored pictures differ from the new ones.
    pub failed_captures: &'a [u32],
    pub stored_picture: &'a dyn Fn(u32) -> Option<Image>,
}

impl RunComparison<'_> {
    /// The findings of the first tick that differs and of the captures that do, and the first notes
    /// that differ. It narrows `first` to one tick, where it can.
    pub(crate) fn play(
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
