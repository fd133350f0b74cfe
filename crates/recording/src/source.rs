//! A recording as a source of frames.
//!
//! Loading plays it once, to refuse any mistake and to make its summary. A cursor then plays it
//! again as far as it is asked to. Going back means starting over, so a cursor that is dropped
//! leaves its player for the next: asking for each tick in turn, each time anew, stays linear.

use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use laige_core::color::Color;
use laige_core::error::{Error, Problem, Result};
use laige_core::limits;
use laige_frame::Frame;
use laige_frame::hints::Hints;
use laige_frame::names::Names;
use laige_frame::source::{Cursor, GoldenKinds, Run, Source};
use laige_frame::surface::Surface;
use laige_frame::view::View;

use super::line::{Header, Line};
use super::listener::Listener;
use super::player::{Player, Presented, Purpose, Tape};
use super::stream::Location;
use super::summary::Summary;

/// The most players that are kept for later cursors. Each holds its live textures.
const MAX_IDLE_PLAYERS: usize = 2;

/// What a caller may choose about a recording.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub allows_unsupported: bool,
    /// In place of the header's.
    pub tick_rate: Option<f64>,
    pub captures: Option<Vec<u32>>,
    /// The summary that was made as it was written. It is then not played to be loaded.
    pub summary: Option<Arc<Summary>>,
}

#[derive(Debug)]
pub struct RecordingSource {
    shared: Arc<Shared>,
    pub(crate) header: Header,
    run: Run,
    hints: Hints,
}

struct Shared {
    tape: Tape,
    summary: Arc<Summary>,
    idle: Mutex<Vec<Position>>,
}

/// A player, and the last tick that it has ended.
struct Position {
    player: Player,
    presented: Option<Presented>,
    listener: Option<Listener>,
}

impl Position {
    /// Plays to the end of a tick, or as far as the recording goes.
    fn play_to(&mut self, tick: u32) -> Result<()> {
        let Self { player, presented, listener } = self;
        while player.tick <= tick {
            let next = player.next_tick_noting(|line| {
                if let Some(listener) = listener {
                    listener.hear(line);
                }
            })?;
            let Some(next) = next else { break };
            *presented = Some(next);
        }
        Ok(())
    }
}

impl RecordingSource {
    pub fn load(location: Location, settings: Settings) -> Result<Self> {
        Self::of_tape(Tape::new(location, settings.allows_unsupported), settings, |_| {})
    }

    /// `note` is shown each line that may matter.
    pub(crate) fn of_tape(tape: Tape, settings: Settings, note: impl FnMut(&Line)) -> Result<Self> {
        let path = tape.location.path.clone();
        let mut player = tape.play(Purpose::Summary)?;
        let captures =
            settings.captures.or(player.header.captures.clone()).map(BTreeSet::from_iter);
        let summary = match settings.summary {
            Some(summary) => summary,
            None => Arc::new(summarise(&mut player, captures.as_ref(), note)?),
        };
        let (facts, timed_facts) = (summary.facts.clone(), summary.timed_facts.clone());
        let hints = Hints { facts, timed_facts, ..Hints::default() };
        let Player { header, mut warnings, .. } = player;

        let last = summary.hashes.len() as u32 - 1;
        let mut captures = Vec::from_iter(captures.unwrap_or([0, last].into()));
        if let Some(late) = captures.iter().find(|&&tick| tick > last) {
            let message =
                format!("the capture at tick {late} is left out: the last tick is {last}");
            warnings.push(Problem::new(message).in_file(&path));
            captures.retain(|&tick| tick <= last);
        }
        let tick_rate = settings.tick_rate.or(header.tick_rate).unwrap_or(60.0);
        if !limits::TICK_RATES.contains(&tick_rate) {
            return Err(Problem::new("the tick rate must be from 0.001 to 1,000,000").into());
        }
        let run = Run {
            ticks: last,
            tick_rate,
            captures,
            golden: GoldenKinds::default(),
            view: View::of_screen(summary.size, Color::BLACK),
            names: Arc::new(Names { path, ..Names::default() }),
            warnings,
        };
        let shared = Arc::new(Shared { tape, summary, idle: Mutex::default() });
        Ok(Self { shared, header, run, hints })
    }

    pub(crate) fn summary(&self) -> &Summary {
        &self.shared.summary
    }

    /// Plays it to its end for a listener. `meanwhile` may go through its ticks with one cursor,
    /// which then takes the same player, so that no line is parsed twice.
    pub(crate) fn play_for(
        &self,
        listener: Listener,
        meanwhile: Option<impl FnOnce() -> Result<()>>,
    ) -> Result<()> {
        let (shared, listener) = (&self.shared, Some(listener));
        let finish =
            |it: &mut Position| it.play_to(u32::MAX).inspect_err(|_| shared.summary.refute());
        let Some(meanwhile) = meanwhile else {
            let player = shared.tape.play(Purpose::Hashes)?;
            return finish(&mut Position { player, presented: None, listener });
        };
        let player = shared.tape.play(Purpose::Pixels)?;
        *shared.idle() = vec![Position { player, presented: None, listener }];
        // The listener must be dropped after a panic too, or its thread waits for ever.
        let result = panic::catch_unwind(AssertUnwindSafe(meanwhile));
        let position = shared.idle().extract_if(.., |it| it.listener.is_some()).next();
        result.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
        let mut position = position.expect("one cursor leaves its player idle");
        finish(&mut position)?;
        // It is at the last tick, which is a capture by default.
        shared.leave(Position { listener: None, ..position });
        Ok(())
    }

    fn new_cursor(&self, takes_kept_screens: bool) -> Box<dyn Cursor> {
        let (shared, names) = (self.shared.clone(), self.run.names.clone());
        let (position, frame) = Default::default();
        Box::new(RecordingCursor { shared, names, takes_kept_screens, position, frame })
    }
}

/// Plays a recording to its end. With no `captures`, those are the first tick and the last.
fn summarise(
    player: &mut Player,
    captures: Option<&BTreeSet<u32>>,
    mut note: impl FnMut(&Line),
) -> Result<Summary> {
    let mut summary = Summary::default();
    while let Some(presented) = player.next_tick_noting(|line| {
        summary.usage.note(&line);
        note(&line);
    })? {
        summary.add_tick(presented.screen);
        let tick = player.tick - 1;
        if captures.map_or(tick == 0, |captures| captures.contains(&tick)) {
            summary.keep_screen();
        }
    }
    if captures.is_none() {
        summary.keep_screen();
    }
    summary.version = player.needed_version;
    summary.finish(&player.state);
    Ok(summary)
}

impl Source for RecordingSource {
    fn run(&self) -> &Run {
        &self.run
    }

    fn hints(&self) -> &Hints {
        &self.hints
    }

    fn cursor(&self) -> Box<dyn Cursor> {
        self.new_cursor(false)
    }

    fn capture_cursor(&self) -> Box<dyn Cursor> {
        self.new_cursor(true)
    }

    fn tick_hashes(&self) -> Option<&[u64]> {
        Some(&self.shared.summary.hashes)
    }

    fn tape(&self) -> Option<&dyn Any> {
        Some(self)
    }

    /// Threads would each have to play it from the start, so its work is never shared out.
    fn min_quads(&self, _: u32) -> u64 {
        0
    }
}

impl Shared {
    fn idle(&self) -> MutexGuard<'_, Vec<Position>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves `position` to the end of a tick. After an error there is none.
    fn seek(&self, position: &mut Option<Position>, tick: u32) -> Result<Presented> {
        let path = &self.tape.location.path;
        let Some(&hash) = self.summary.hashes.get(tick as usize) else {
            let last = self.summary.hashes.len() - 1;
            return Err(Error::in_file(
                path,
                format!("there is no tick {tick}: the last is {last}"),
            ));
        };
        if let Some(own) = position.take() {
            self.idle().push(own);
        }
        let mut nearest = match self.take_nearest(tick) {
            Some(nearest) => nearest,
            None => Position {
                player: self.tape.play(Purpose::Pixels)?,
                presented: None,
                listener: None,
            },
        };
        nearest.play_to(tick).inspect_err(|_| self.summary.refute())?;
        match nearest.presented.clone() {
            Some(presented) if nearest.player.tick > tick && presented.screen.hash == hash => {
                *position = Some(nearest);
                Ok(presented)
            }
            _ => {
                self.summary.refute();
                Err(Error::in_file(path, "it has changed since it was loaded, or an image has"))
            }
        }
    }

    /// The idle player that has come closest to the end of a tick without passing it.
    fn take_nearest(&self, tick: u32) -> Option<Position> {
        let mut idle = self.idle();
        let usable = (0..idle.len()).filter(|&index| idle[index].player.tick <= tick + 1);
        let nearest = usable.max_by_key(|&index| idle[index].player.tick);
        let taken = nearest.map(|index| idle.remove(index));
        // If none is usable a new one starts, and takes the place of an idle one in memory.
        let kept = MAX_IDLE_PLAYERS - usize::from(taken.is_none());
        let spare = idle.len().saturating_sub(kept);
        idle.drain(..spare);
        taken
    }

    fn leave(&self, position: Position) {
        let mut idle = self.idle();
        if idle.len() >= MAX_IDLE_PLAYERS {
            idle.remove(0);
        }
        idle.push(position);
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tape.location.fmt(f)
    }
}

struct RecordingCursor {
    shared: Arc<Shared>,
    names: Arc<Names>,
    takes_kept_screens: bool,
    position: Option<Position>,
    frame: Frame,
}

impl Cursor for RecordingCursor {
    fn seek(&mut self, tick: u32) -> Result<&Frame> {
        let Presented { screen, notes } = match self.shared.summary.screen(tick) {
            Some(screen) if self.takes_kept_screens => {
                Presented { screen: screen.clone(), notes: Vec::new() }
            }
            _ => self.shared.seek(&mut self.position, tick)?,
        };
        self.frame = Frame::of_screen(tick, &screen, self.names.clone());
        self.frame.notes = notes;
        Ok(&self.frame)
    }

    fn frame(&self) -> &Frame {
        &self.frame
    }

    fn flattened(&self) -> &[Arc<Surface>] {
        self.position.as_ref().map_or(&[], |position| position.player.flattened())
    }

    fn surfaces(&self) -> Vec<Arc<Surface>> {
        let Some(Position { player, presented, .. }) = &self.position else { return Vec::new() };
        player.textures().chain(presented.iter().map(|tick| &tick.screen)).cloned().collect()
    }
}

impl Drop for RecordingCursor {
    fn drop(&mut self) {
        if let Some(position) = self.position.take() {
            self.shared.leave(position);
        }
    }
}

impl fmt::Debug for RecordingCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RecordingCursor({:?}, tick {})", self.shared, self.frame.tick)
    }
}
