//! Recording a game through its hooks, while its script watches and answers.

use std::time::Instant;

use laige_core::picture::Image;
use laige_preload::protocol::{Message, Report, Settings};

use crate::ending::{Ending, Progress};
use crate::failure::Failure;
use crate::game::{Game, POLL};
use crate::launch::{Launch, Take};
use crate::link::{Link, Peer};
use crate::recording::Recording;
use crate::sandbox::Sandbox;
use crate::script::Runner;
use crate::transcript::Transcript;
use crate::watch::Watcher;

pub(crate) fn record(launch: &Launch, take: &Take) -> Result<Recording, Failure> {
    // The game's own drawing is most of the time of a run, and few games look at its result. One that
    // does is stopped there and started again, which gives the same ticks.
    let mut skips_drawing = take.own_ticks.is_empty();
    loop {
        let runner = Runner::new(&take.script, take.last_tick)?;
        let mut own_ticks = take.own_ticks.clone();
        own_ticks.sort_unstable();
        let (keys, has_pad) = (take.script.keys(), take.script.uses_pad());
        let settings = Settings { skips_drawing, own_ticks, keys, has_pad, ..Settings::default() };
        let sandbox = Sandbox::new(launch, settings)?;
        let mut run = Run {
            take,
            link: Link::listen(sandbox.scratch.path())?,
            transcript: Transcript::new(&sandbox.scratch)?,
            runner,
            watcher: None,
            presenter: None,
        };
        let mut game = Game::start(&sandbox)?;
        let failure = match run.follow(&mut game) {
            Ok(None) => None,
            Ok(Some(Ending::Reported(Report::ReadsBack))) if skips_drawing => {
                skips_drawing = false;
                continue;
            }
            Ok(Some(ending)) => Some(run.explain(&ending, &mut game)),
            Err(failure) => Some(failure),
        };
        drop(game);
        let captures = run.runner.captures();
        let recording = run.transcript.finish(sandbox.scratch);
        return match failure {
            Some(failure) => {
                Err(Failure { recording: recording.ok().flatten().map(Box::new), ..failure })
            }
            None => {
                let mut recording = recording?.expect("a run that is complete has a tick");
                recording.captures = captures;
                Ok(recording)
            }
        };
    }
}

struct Run<'a> {
    take: &'a Take,
    link: Link,
    transcript: Transcript,
    runner: Runner<'a>,
    /// There is one for as long as the script has something to look for.
    watcher: Option<Watcher<'a>>,
    /// The process that presents.
    presenter: Option<Peer>,
}

impl Run<'_> {
    /// Waits for the last tick. If that does not come, it says how the game ended.
    fn follow(&mut self, game: &mut Game<'_>) -> Result<Option<Ending>, Failure> {
        let (mut last_progress, mut status) = (Instant::now(), None);
        while !self.runner.is_complete() {
            let ticks = self.transcript.ticks;
            let received =
                if status.is_some() { self.link.receive_rest() } else { self.link.receive(POLL) };
            match (received, status) {
                (Some((peer, message)), _) => {
                    if let Some(ending) = self.handle(peer, message)? {
                        return Ok(Some(ending));
                    }
                }
                (None, Some(status)) => return Ok(Some(Ending::Exited(status))),
                (None, None) => {
                    status = game.status(&self.link.processes)?;
                    if status.is_some() {
                        game.stop();
                    }
                }
            }
            if self.transcript.ticks > ticks {
                last_progress = Instant::now();
            } else if status.is_none() && last_progress.elapsed() > self.take.timeout {
                return Ok(Some(Ending::Hung(self.take.timeout)));
            }
        }
        Ok(None)
    }

    fn handle(&mut self, peer: Peer, message: Message) -> Result<Option<Ending>, Failure> {
        match message {
            Message::Tick(_) if *self.presenter.get_or_insert(peer) != peer => {
                return Ok(Some(Ending::SecondProcess));
            }
            Message::Tick(tick) => {
                let lines = self.transcript.add(tick)?;
                self.look(&lines)?;
            }
            Message::NeedsInput(tick) => self.link.grant(peer, &self.runner.grant(tick)),
            Message::OwnPicture(size, rgba) => self.transcript.add_own_picture(size, rgba),
            Message::Report(Report::UnknownKey(name)) => {
                return Err(self.take.script.unknown_key(&name).into());
            }
            Message::Report(report) if report.ends_game() => {
                return Ok(Some(Ending::Reported(report)));
            }
            Message::Hello(_) | Message::Report(_) | Message::Played(_) => {}
        }
        Ok(None)
    }

    /// Shows the script the tick that has just ended.
    fn look(&mut self, lines: &[laige_recording::line::Line]) -> Result<(), Failure> {
        let tick = self.transcript.ticks - 1;
        if !self.runner.will_look() {
            self.watcher = None;
            self.runner.pass(tick);
            return Ok(());
        }
        let size = self.transcript.size.unwrap_or([1; 2]);
        let watcher =
            self.watcher.get_or_insert_with(|| Watcher::new(size, &self.take.script.targets));
        watcher.forget_targets(|target| !self.runner.will_look_for(target));
        watcher.add_tick(lines)?;
        self.runner.look(tick, watcher).map_err(|error| Failure {
            details: watcher.describe_screen(),
            picture: watcher.picture().ok().map(|picture| Box::new(Image::clone(picture))),
            ..error.into()
        })
    }

    fn explain(&self, ending: &Ending, game: &mut Game<'_>) -> Failure {
        let (ticks, goal) = (self.transcript.ticks, Some(self.runner.goal()));
        let progress = Progress { ticks, goal, reports: self.link.reports(), is_hooked: true };
        Failure::with_output(ending.describe(&progress), &game.last_lines())
    }
}
