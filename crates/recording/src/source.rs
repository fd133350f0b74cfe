//! A recording as a source of frames.
//!
//! Loading plays it once, to refuse any mistake and to hash every tick. A cursor then plays it
//! again as far as it is asked to. Going back means starting over, so a cursor that is dropped
//! leaves its player for the next: asking for each tick in turn, each time anew, stays linear.

use std::fmt;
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

use super::hashed;
use super::player::{Player, Presented, Purpose, Tape};
use super::stream::Location;

/// The most players that are kept for later cursors. Each holds its live textures.
const MAX_IDLE_PLAYERS: usize = 2;

/// What a caller may choose about a recording.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub allows_unsupported: bool,
    /// In place of the header's.
    pub tick_rate: Option<f64>,
    pub captures: Option<Vec<u32>>,
}

#[derive(Debug)]
pub struct RecordingSource {
    shared: Arc<Shared>,
    run: Run,
    hints: Hints,
}

struct Shared {
    tape: Tape,
    /// Of each tick's screen.
    hashes: Vec<u64>,
    /// The version of the format that its golden needs.
    version: u32,
    idle: Mutex<Vec<Position>>,
}

/// A player, and the last tick that it has ended.
struct Position {
    player: Player,
    presented: Option<Presented>,
}

impl RecordingSource {
    pub fn load(location: Location, settings: Settings) -> Result<Self> {
        let path = location.path.clone();
        let tape = Tape::new(location, settings.allows_unsupported);
        let mut player = tape.play(Purpose::Hashes)?;
        let (mut hashes, mut size) = (Vec::new(), None);
        while let Some(tick) = player.next_tick()? {
            size.get_or_insert(tick.screen.size);
            hashes.push(tick.screen.hash);
        }
        let hints = Hints { facts: player.facts(), ..Hints::default() };
        let Player { header, mut warnings, needed_version: version, .. } = player;

        let last = hashes.len() as u32 - 1;
        let mut captures = settings.captures.or(header.captures).unwrap_or(vec![0, last]);
        captures.sort_unstable();
        captures.dedup();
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
            view: View::of_screen(size.unwrap_or(header.size), Color::BLACK),
            names: Arc::new(Names { path, ..Names::default() }),
            warnings,
        };
        let shared = Arc::new(Shared { tape, hashes, version, idle: Mutex::default() });
        Ok(Self { shared, run, hints })
    }
}

impl Source for RecordingSource {
    fn run(&self) -> &Run {
        &self.run
    }

    fn hints(&self) -> &Hints {
        &self.hints
    }

    fn cursor(&self) -> Box<dyn Cursor> {
        let (shared, names) = (self.shared.clone(), self.run.names.clone());
        Box::new(RecordingCursor { shared, names, position: None, frame: Frame::default() })
    }

    fn tick_hashes(&self) -> Option<&[u64]> {
        Some(&self.shared.hashes)
    }

    fn is_recording(&self) -> bool {
        true
    }

    fn stored_draws(&self) -> Result<Box<dyn Iterator<Item = Result<String>>>> {
        Ok(Box::new(hashed::lines(&self.shared.tape, self.shared.version)?))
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
        let Some(&hash) = self.hashes.get(tick as usize) else {
            let last = self.hashes.len() - 1;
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
            None => Position { player: self.tape.play(Purpose::Pixels)?, presented: None },
        };
        while nearest.player.tick <= tick {
            nearest.presented = nearest.player.next_tick()?;
            if nearest.presented.is_none() {
                break;
            }
        }
        match nearest.presented.clone() {
            Some(presented) if presented.screen.hash == hash => {
                *position = Some(nearest);
                Ok(presented)
            }
            _ => Err(Error::in_file(path, "it has changed since it was loaded, or an image has")),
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
    position: Option<Position>,
    frame: Frame,
}

impl Cursor for RecordingCursor {
    fn seek(&mut self, tick: u32) -> Result<&Frame> {
        let Presented { screen, notes } = self.shared.seek(&mut self.position, tick)?;
        self.frame = Frame::of_screen(tick, &screen, self.names.clone());
        self.frame.notes = notes;
        Ok(&self.frame)
    }

    fn frame(&self) -> &Frame {
        &self.frame
    }

    fn surfaces(&self) -> Vec<Arc<Surface>> {
        let Some(Position { player, presented }) = &self.position else { return Vec::new() };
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
