//! Explaining two sides that differ: which of their ticks are looked at, and the causes of all those.
//! It runs after the verdict, and cannot change it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::check::Check;
use super::conclusion::{self, TickFindings};
use super::draws::{OldSide, OnDifference, RunComparison};
use super::fields;
use super::finding::Finding;
use super::maps;
use super::outcome::{Capture, Outcome};
use super::pixels::{Pictures, PixelDifference};
use super::quads::context::{NEW, OLD};
use super::sides::{Side, SideTick};
use super::tick::Tick;
use super::timelines::TimelineDiff;
use super::words;
use crate::snapshot::map::MapPicture;
use crate::snapshot::state::Snapshot;
use crate::snapshot::timeline::model::Body;
use crate::snapshot::timeline::{Timeline, tick_hashes};
use laige_core::error::Result;
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::source::{Cursor, Source};
use laige_render::Renderer;

/// What is stored of one tick at which the sides differ.
#[derive(Default)]
pub struct StoredTick {
    /// `None` for two bare images.
    pub tick: Option<u32>,
    pub snapshots: [Option<Snapshot>; 2],
    pub pictures: [Option<Image>; 2],
    /// The levels by which a channel may differ.
    pub tolerance: u8,
    /// The one cause, if it is known already.
    pub finding: Option<Finding>,
}

/// Explains two sources, at their captures and at the first tick that differs.
pub fn explain_sources(sides: [Side<'_>; 2], check: Check, outcome: &mut Outcome) -> Result<()> {
    let [Some(old), Some(new)] = sides.map(|side| side.source) else { return Ok(()) };
    if old.is_recording() && new.is_recording() {
        let old = OldSide::Source(old);
        let run = RunComparison { old, new, failed_captures: &[], stored_picture: &|_| None };
        return explain_recording(
            sides.map(|side| side.timeline),
            &run,
            &mut |_, _, _| Ok(()),
            outcome,
        );
    }
    let mut explainer = Explainer::new(sides, check);
    if old.is_recording() || new.is_recording() {
        explainer.add_first_pictures([old, new])?;
        explainer.conclude_recording(None, outcome);
    } else {
        explainer.add_ticks_of_sources([old, new])?;
        explainer.conclude(outcome);
    }
    Ok(())
}

/// Explains a recording. Each timeline must have been drawn wherever its hashes are not the other's.
pub fn explain_recording(
    timelines: [Option<&Timeline>; 2],
    run: &RunComparison<'_>,
    on_difference: OnDifference<'_>,
    outcome: &mut Outcome,
) -> Result<()> {
    let sides = timelines.map(|timeline| Side { source: None, timeline });
    let mut explainer = Explainer::new(sides, Check::Pixels);
    let played = run.play(&explainer.timelines, &mut explainer.first_difference, on_difference);
    // If the old side turns out to be damaged, what the timelines say is still told.
    let mut notes = None;
    let played = played.map(|found| (explainer.ticks, notes) = found);
    explainer.conclude_recording(notes, outcome);
    played
}

/// How much the timelines add to an explanation from stored ticks.
#[derive(Clone, Copy, PartialEq)]
pub enum Timelines {
    /// They are a part of the verdict, so all that differs in them is told.
    Compared,
    /// They only lie beside the files that are compared, and help to explain those.
    Beside,
}

/// Explains two sides from their timelines and their stored ticks. Returns whether the old source
/// would tell more.
pub fn explain_stored(
    sides: [Side<'_>; 2],
    check: Check,
    timelines: Timelines,
    ticks: impl Iterator<Item = Result<StoredTick>>,
    outcome: &mut Outcome,
) -> Result<bool> {
    let mut explainer = Explainer::new(sides, check);
    let mut cursor = sides[NEW].source.map(Source::cursor);
    for stored in ticks {
        let stored = stored?;
        let frame = match (&mut cursor, stored.tick) {
            (Some(cursor), Some(tick)) => Some(cursor.seek(tick)?),
            _ => None,
        };
        explainer.add_stored_tick(stored, frame)?;
    }
    match timelines {
        Timelines::Compared => explainer.conclude(outcome),
        Timelines::Beside => explainer.conclude_ticks(outcome),
    }
    Ok(explainer.wants_old_source())
}

struct Explainer<'a> {
    sides: [Side<'a>; 2],
    check: Check,
    timelines: TimelineDiff,
    /// Those that differ.
    ticks: Vec<TickFindings>,
    first_difference: Option<RangeInclusive<u32>>,
    /// Whether two maps have been compared at every tick.
    is_complete: bool,
}

impl<'a> Explainer<'a> {
    fn new(sides: [Side<'a>; 2], check: Check) -> Self {
        let (mut timelines, mut first_difference) = (TimelineDiff::default(), None);
        if let [Some(old), Some(new)] = sides.map(|side| side.timeline) {
            timelines = TimelineDiff::between(old, new, check);
            first_difference = timelines.spans.first().map(|span| span.ticks.clone());
            // A part's hash does not tell at which tick it differs, unless nothing is animated.
            let mut sheets = old.sheets.values().chain(new.sheets.values());
            if timelines.parts_differ && sheets.all(|sheet| sheet.animations.is_empty()) {
                first_difference = Some(0..=0);
            }
        }
        Self { sides, check, timelines, ticks: Vec::new(), first_difference, is_complete: false }
    }

    fn wants_old_source(&self) -> bool {
        let with_quads = self.ticks.iter().any(|tick| tick.has_quads);
        match self.timelines.spans.first() {
            Some(first) => !with_quads || !conclusion::is_explained(first, &self.ticks),
            None => self.timelines.parts_differ && !with_quads,
        }
    }

    /// `frame` is the new side's, if its source is at hand.
    fn add_stored_tick(&mut self, stored: StoredTick, frame: Option<&Frame>) -> Result<()> {
        let StoredTick { tick, snapshots, pictures, tolerance, finding } = stored;
        let pixels = match &pictures {
            [Some(expected), Some(actual)] => Pictures { expected, actual, tolerance }.difference(),
            _ => None,
        };
        if let Some(finding) = finding {
            let findings = vec![finding];
            self.ticks.push(TickFindings {
                tick,
                is_capture: true,
                has_quads: false,
                pixels,
                findings,
            });
            return Ok(());
        }
        let side_ticks = [(OLD, None), (NEW, frame)].map(|(side, frame)| SideTick {
            frame,
            snapshot: snapshots[side].as_ref(),
            picture: pictures[side].as_ref(),
        });
        self.explain_tick(side_ticks, pixels, tolerance, true)
    }

    fn explain_tick(
        &mut self,
        side_ticks: [SideTick<'_>; 2],
        pixels: Option<PixelDifference>,
        tolerance: u8,
        is_capture: bool,
    ) -> Result<()> {
        let findings =
            Tick { sides: self.sides, timelines: &self.timelines, side_ticks, pixels, tolerance }
                .explain()?;
        let has_quads = side_ticks.iter().all(|side| side.snapshot.is_some());
        self.ticks.push(TickFindings {
            tick: side_ticks[NEW].tick(),
            is_capture,
            has_quads,
            pixels,
            findings,
        });
        Ok(())
    }

    /// Takes the ticks from the two sides' sources: the captures and the first tick that differs, or
    /// for two maps every tick.
    fn add_ticks_of_sources(&mut self, [old, new]: [&dyn Source; 2]) -> Result<()> {
        if self.sides.iter().all(Side::is_whole_map) {
            return self.add_maps([old, new]);
        }
        let mut cursors = [old, new].map(|source| source.cursor());
        // Each side's captures count, but for one that only the longer run reaches.
        let [before, now] = [old, new].map(|source| &source.run().captures);
        let is_late = |tick: u32| tick > old.run().ticks.max(new.run().ticks);
        let mut ticks = BTreeSet::from_iter(before.iter().copied().filter(|&tick| is_late(tick)));
        ticks.extend(
            now.iter().filter(|&&tick| {
                tick <= old.run().ticks || is_late(tick) || before.contains(&tick)
            }),
        );
        for tick in ticks {
            // By pixels, a tick that the timelines have passed need not be drawn again.
            if self.check == Check::Quads || !self.timelines.has_passed(tick) {
                self.add_live_tick(&mut cursors, tick, true)?;
            }
        }
        self.add_first_difference([old, new], &mut cursors)
    }

    /// Finds the very tick at which the timelines first differ, and explains it too.
    fn add_first_difference(
        &mut self,
        sources: [&dyn Source; 2],
        cursors: &mut [Box<dyn Cursor>; 2],
    ) -> Result<()> {
        let Some(span) = self.first_difference.clone() else { return Ok(()) };
        let [old, new] = sources.map(|source| tick_hashes(source, *span.start()..span.end() + 1));
        for (tick, _) in span.zip(old?.into_iter().zip(new?)).filter(|(_, (old, new))| old != new) {
            let captures = self.ticks.len();
            if !self.ticks.iter().any(|known| known.tick == Some(tick))
                && !self.add_live_tick(cursors, tick, false)?
            {
                continue;
            }
            self.first_difference = Some(tick..=tick);
            // A capture shows a move better than the tick at which it begins does.
            let (known, first) = self.ticks.split_at(captures);
            let is_known = |finding: &Finding| {
                known
                    .iter()
                    .flat_map(|tick| &tick.findings)
                    .any(|other| other.identity() == finding.identity())
            };
            if captures > 0 && first.iter().flat_map(|tick| &tick.findings).all(is_known) {
                self.ticks.truncate(captures);
            }
            self.ticks.sort_by_key(|known| known.tick);
            self.timelines.is_first_span_explained = true;
            break;
        }
        Ok(())
    }

    /// Whether the tick differs.
    fn add_live_tick(
        &mut self,
        cursors: &mut [Box<dyn Cursor>; 2],
        tick: u32,
        is_capture: bool,
    ) -> Result<bool> {
        let [old, new] = cursors;
        let frames = [old.seek(tick)?, new.seek(tick)?];
        frames.iter().try_for_each(|frame| frame.check())?;
        let mut pictures = None;
        if self.sides.iter().flat_map(|side| side.source).all(|source| source.run().can_render()) {
            let mut renderer = Renderer::cpu();
            pictures = Some([renderer.picture_of(frames[OLD])?, renderer.picture_of(frames[NEW])?]);
        }
        let pixels =
            pictures.as_ref().and_then(|[old, new]| Pictures::exact(old, new).difference());
        let snapshots = frames.map(Snapshot::of_visible);
        let side_ticks = [OLD, NEW].map(|side| SideTick {
            frame: Some(frames[side]),
            snapshot: Some(&snapshots[side]),
            picture: pictures.as_ref().map(|pictures| &pictures[side]),
        });
        // The quads' hashes cover art too, which may have changed where it is hidden.
        let differs = pixels.is_some()
            || (self.check == Check::Quads && (snapshots[OLD] != snapshots[NEW] || !is_capture));
        if differs {
            self.explain_tick(side_ticks, pixels, 0, is_capture)?;
        }
        Ok(differs)
    }

    /// Takes the first tick whose pixels differ, with no findings. A scene's quads cannot be paired
    /// with a recording's draws.
    fn add_first_pictures(&mut self, sources: [&dyn Source; 2]) -> Result<()> {
        let ([mut old, mut new], mut renderer) = (sources.map(Source::cursor), Renderer::cpu());
        for tick in self.timelines.spans.iter().flat_map(|span| span.ticks.clone()) {
            let before = renderer.picture_of(old.seek(tick)?)?;
            let pixels =
                Pictures::exact(&before, &renderer.picture_of(new.seek(tick)?)?).difference();
            if pixels.is_some() {
                self.first_difference = Some(tick..=tick);
                self.ticks.push(TickFindings {
                    tick: Some(tick),
                    pixels,
                    ..TickFindings::default()
                });
                break;
            }
        }
        Ok(())
    }

    fn add_maps(&mut self, [old, new]: [&dyn Source; 2]) -> Result<()> {
        let body = self.sides[NEW].timeline.map(|timeline| &timeline.body);
        let (Some(old), Some(new), Some(Body::Map(hashes))) =
            (MapPicture::of(old)?, MapPicture::of(new)?, body)
        else {
            return Ok(());
        };
        let difference = maps::compare([&old, &new], hashes)?;
        let side_ticks = [(OLD, &old), (NEW, &new)].map(|(side, map)| SideTick {
            frame: Some(map.frame()),
            snapshot: Some(&difference.snapshots[side]),
            picture: None,
        });
        let (tick, pixels) = difference.first.unzip();
        let findings = Tick {
            sides: self.sides,
            timelines: &self.timelines,
            side_ticks,
            pixels,
            tolerance: 0,
        }
        .explain_maps(&difference.effects, difference.is_partial);
        self.is_complete = true;
        // By pixels, what differs may show only under a moving camera, and so at no tick.
        let has_tick =
            pixels.is_some() || (self.timelines.parts_differ && self.check == Check::Quads);
        self.first_difference = has_tick.then(|| tick.unwrap_or(0)..=tick.unwrap_or(0));
        if pixels.is_some() || !findings.is_empty() {
            let (is_capture, tick) = (matches!(tick, None | Some(0)), tick.or(Some(0)));
            self.ticks.push(TickFindings { tick, is_capture, has_quads: true, pixels, findings });
        }
        Ok(())
    }

    /// Puts all the causes into an outcome.
    fn conclude(&self, outcome: &mut Outcome) {
        outcome.first_difference = self.first_difference.clone();
        if self.timelines.parts_differ
            && !self.is_complete
            && self.ticks.first().is_some_and(|first| first.tick == Some(0))
        {
            outcome.first_difference = Some(0..=0);
        }
        outcome.ticks = self.timelines.ticks();
        outcome.layers = self.timelines.layers_at_first().map(Into::into).collect();
        let mut dated = conclusion::of_ticks(&self.ticks);
        let first_tick = self.timelines.spans.first().map(|span| *span.ticks.start());
        let followed = self.sides[NEW].followed_at(first_tick);
        conclusion::add_labels(
            &mut dated,
            &self.ticks,
            &self.timelines,
            &followed,
            self.is_complete,
        );
        if let [Some(old), Some(new)] = self.sides.map(|side| side.source) {
            fields::add_changes(&mut dated, [old, new]);
        }
        self.put_in_words(dated, outcome);
    }

    /// The same for a recording, whose timeline has no labels of layers or art.
    fn conclude_recording(mut self, notes: Option<Finding>, outcome: &mut Outcome) {
        (outcome.first_difference, outcome.ticks) =
            (self.first_difference.take(), self.timelines.ticks());
        let mut dated = conclusion::of_ticks(&self.ticks);
        dated.sort_by_key(|(finding, _)| finding.is_harmless());
        if let Some(notes) = notes {
            conclusion::add_notes(&mut dated, notes);
        }
        dated.extend(self.timelines.settings.drain(..).map(|finding| (finding, None)));
        self.ticks.retain(|tick| tick.pixels.is_some());
        self.put_in_words(dated, outcome);
    }

    /// Puts the causes of the ticks alone into an outcome. The timelines only help to explain those.
    fn conclude_ticks(&self, outcome: &mut Outcome) {
        let mut dated = conclusion::of_ticks(&self.ticks);
        dated.sort_by_key(|(finding, _)| finding.is_harmless());
        self.put_in_words(dated, outcome);
    }

    fn put_in_words(&self, dated: Vec<conclusion::Dated>, outcome: &mut Outcome) {
        let map_view = self.sides[NEW].view().filter(|_| self.sides[NEW].is_whole_map());
        outcome.causes.extend(dated.into_iter().map(|dated| words::dated_cause(dated, map_view)));
        outcome.captures.extend(self.ticks.iter().map(|tick| Capture {
            tick: tick.tick,
            pixels: tick.pixels,
            causes: tick.findings.iter().map(|finding| words::cause(finding, map_view)).collect(),
            is_between_captures: !tick.is_capture,
        }));
    }
}
