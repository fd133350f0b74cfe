//! Letting a person play a game in its window, and noting what they do.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use laige_core::error::{Problem, Result};
use laige_preload::protocol::{Message, Settings};

use crate::ending::{Ending, Progress};
use crate::failure::Failure;
use crate::game::{Game, POLL};
use crate::launch::Launch;
use crate::link::Link;
use crate::sandbox::Sandbox;

/// How often new input is saved. If the command is killed outright, no more than this is lost.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Runs a game until it ends or `should_stop` is set.
///
/// `save` gets the script so far while the game runs, and once more at the end, also after a crash.
/// It is never called for a game that has not presented.
pub fn play(
    launch: &Launch,
    should_stop: &AtomicBool,
    mut save: impl FnMut(&str) -> Result<()>,
) -> Result<(), Failure> {
    if !launch.is_hooked {
        let message = "the input of a game that records itself cannot be written down";
        return Err(Problem::new(message).into());
    }
    let sandbox = Sandbox::new(launch, Settings { is_played: true, ..Settings::default() }, false)?;
    let mut link = Link::listen(sandbox.scratch.path())?;
    let mut game = Game::start(&sandbox)?;
    let (mut script, mut ticks, mut ending) = (String::new(), 0, None);
    let (mut saved, mut saved_at, mut is_stopped) = (0, Instant::now(), false);
    loop {
        let received = if is_stopped { link.receive_rest() } else { link.receive(POLL * 10) };
        match received.map(|(_, message)| message) {
            Some(Message::Played(input)) => script += &format!("{input}\n"),
            Some(Message::Tick(_)) => ticks += 1,
            Some(Message::Report(report)) if report.ends_game() => {
                ending = Some(Ending::Reported(report));
            }
            Some(_) => {}
            None if is_stopped => break,
            None => ending = ending.or(game.status(&link.processes)?.map(Ending::Exited)),
        }
        if ending.is_some() || should_stop.load(Relaxed) {
            game.stop();
            is_stopped = true;
        }
        if ticks > 0 && script.len() > saved && saved_at.elapsed() > SAVE_INTERVAL {
            // A failure here comes again at the end, and must not cut the play short.
            let _ = save(&script);
            (saved, saved_at) = (script.len(), Instant::now());
        }
    }
    if ticks > 0 {
        save(&script)?;
    }
    match ending {
        Some(Ending::Exited(status)) if status.success() && ticks > 0 => Ok(()),
        Some(ending) => {
            let progress = Progress { ticks, goal: None, reports: link.reports(), is_hooked: true };
            Err(Failure::with_output(ending.describe(&progress), &game.last_lines()))
        }
        None => Ok(()),
    }
}
