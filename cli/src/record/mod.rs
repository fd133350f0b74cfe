//! Running a game to get its recording, or a player's input.
//!
//! A [`Sandbox`] is the temporary folder of one run, a [`Game`] its processes, and a [`Follower`]
//! reads the recording as it grows. The hooks inside an SDL game are in `cli/recorder/`.

mod fault;
mod follower;
mod game;
mod input;
#[path = "../../recorder/input_file.rs"]
mod input_file;
mod launch;
mod program;
#[path = "../../recorder/protocol.rs"]
mod protocol;
mod recording;
mod sandbox;
mod scratch;

use std::io;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

pub(crate) use fault::Fault;
use fault::{Ending, Misbehaviour};
use follower::Follower;
use game::Game;
pub(crate) use launch::{Launch, Take};
use protocol::Report;
pub(crate) use recording::{Compression, Recording};
use sandbox::Sandbox;
pub(crate) use scratch::{Interrupt, interrupt};

/// How long a game may take over one tick, unless it is given another limit.
pub(crate) const TIMEOUT_SECONDS: u32 = 30;
/// How often a running game is looked at.
const POLL: Duration = Duration::from_millis(5);

/// What a person did in a game, and what went wrong with the game if it did not simply end.
pub(crate) struct Played {
    pub(crate) input: Vec<u8>,
    pub(crate) fault: Option<Fault>,
}

impl Launch {
    /// Runs the game with no window, as far as the last tick.
    pub(crate) fn record(&self, take: &Take) -> Result<Recording, Fault> {
        // SDL's own drawing is most of the time of a run, and few games look at its result. One that
        // does is stopped there and started again, which gives the same ticks.
        match self.record_once(take, take.own_ticks.is_empty()) {
            Err(fault) if fault.is_reading_back() => self.record_once(take, false),
            other => other,
        }
    }

    fn record_once(&self, take: &Take, skips_drawing: bool) -> Result<Recording, Fault> {
        let input = take.input.as_deref().map(input::read).transpose()?;
        let sandbox = Sandbox::new(self)?;
        let mut game =
            Game::start(sandbox.recording(self, take, input.as_deref(), skips_drawing)?, &sandbox)?;
        let mut follower = Follower::new(sandbox.recording_path(), take.last_tick);
        let ending = self.follow(&mut game, &mut follower, &sandbox, take.timeout)?;
        let output = game.stop();

        let Some(ending) = ending else { return Ok(Recording::new(sandbox, follower)?) };
        let reports = sandbox.reports();
        if let (Some(path), Some(&Report::UnknownKey(line))) = (&take.input, reports.last()) {
            return Err(input::unknown_key(path, &input.unwrap_or_default(), line));
        }
        let is_hooked = self.is_hooked;
        Err(Misbehaviour {
            ending,
            ticks: Some((follower.ticks, take.last_tick)),
            is_hooked,
            reports,
            output,
        }
        .into())
    }

    /// Waits for the last tick. If that does not come, it says how the game ended.
    fn follow(
        &self,
        game: &mut Game,
        follower: &mut Follower,
        sandbox: &Sandbox,
        timeout: Duration,
    ) -> Result<Option<Ending>, Fault> {
        /// How long a program may go on after its last tick, to finish any images beside the recording.
        const GRACE: Duration = Duration::from_secs(1);
        let mut last_progress = Instant::now();
        loop {
            // The status is taken first, so that all that an ended game wrote is then read.
            let status = final_status(game, sandbox)?;
            if follower.read_on(status.is_some())? {
                last_progress = Instant::now();
            }
            let may_stop = status.is_some() || self.is_hooked || last_progress.elapsed() > GRACE;
            if follower.is_complete() && may_stop {
                return Ok(None);
            } else if let Some(status) = status {
                return Ok(Some(Ending::Exited(status)));
            } else if !follower.is_complete() && last_progress.elapsed() > timeout {
                return Ok(Some(Ending::Hung(timeout)));
            }
            std::thread::sleep(POLL);
        }
    }

    /// Runs the game in its window, until it ends or Ctrl-C is pressed.
    pub(crate) fn play(&self) -> Result<Played, Fault> {
        let sandbox = Sandbox::new(self)?;
        let playing = scratch::Playing::start();
        let mut game = Game::start(sandbox.playing(self)?, &sandbox)?;
        let status = loop {
            match final_status(&mut game, &sandbox)? {
                Some(status) => break status,
                None => std::thread::sleep(POLL * 10),
            }
        };
        let (output, reports) = (game.stop(), sandbox.reports());
        let has_presented = reports.contains(&Report::Presented);
        let is_sound = (status.success() || playing.was_interrupted())
            && !reports.iter().any(|it| it.ends_game());
        let ending = Ending::Exited(status);
        let fault = Misbehaviour { ending, ticks: None, is_hooked: true, reports, output }.into();
        if !has_presented {
            return Err(fault);
        }
        Ok(Played { input: sandbox.played(), fault: if is_sound { None } else { Some(fault) } })
    }
}

/// How the game has ended, if it has. A launcher that has left it running does not count.
fn final_status(game: &mut Game, sandbox: &Sandbox) -> io::Result<Option<ExitStatus>> {
    let status = game.status()?;
    if !status.is_some_and(|status| status.success()) {
        return Ok(status);
    }
    // A process cannot be recognised while it changes programs, so it is looked for more than once.
    for _ in 0..3 {
        // Once a game has been seen, only its process counts, and not a helper that it left behind.
        let hooked: Vec<i32> = sandbox.reports().into_iter().filter_map(Report::process).collect();
        if game.processes().iter().any(|id| hooked.is_empty() || hooked.contains(id)) {
            return Ok(None);
        }
        std::thread::sleep(POLL * 2);
    }
    Ok(status)
}
