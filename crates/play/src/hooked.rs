//! Recording a game through its hooks, while its script watches and answers.

use std::time::Instant;

use laige_core::error::Problem;
use laige_gl::{Machine, Refusal};
use laige_preload::protocol::{Message, Report, Settings};
use laige_recording::line::Line;

use crate::ending::{Ending, Progress};
use crate::failure::Failure;
use crate::game::{Game, POLL};
use crate::launch::{Launch, Take};
use crate::link::{Link, Peer};
use crate::opengl::{Art, GameMemory};
use crate::recording::Recording;
use crate::sandbox::Sandbox;
use crate::script::Runner;
use crate::transcript::Transcript;
use crate::watch::Watcher;

const NO_DRIVER: &str = "; it asked SDL for OpenGL, which needs SDL 2.0.22 and Mesa: the packages are \
    libegl1, libgl1 and libgl1-mesa-dri on Debian and Ubuntu";

pub(crate) fn record(
    launch: &Launch,
    take: &Take,
    on_tick: &dyn Fn(u32),
) -> Result<Recording, Failure> {
    // The game's own drawing is most of the time of a run, and few games look at its result. One that
    // does is stopped there and started again, which gives the same ticks.
    let mut skips_drawing = take.own_ticks.is_empty();
    // So is one that turns out to need OpenGL from SDL, or an X server.
    let (mut has_opengl, mut has_display) = (false, false);
    // And one whose thread was taken to spin, but was only slow.
    let mut max_thread_work = Some(take.timeout / 2);
    loop {
        let runner = Runner::new(&take.script, take.last_tick)?;
        let mut own_ticks = take.own_ticks.clone();
        own_ticks.sort_unstable();
        let (keys, has_pad) = (take.script.keys(), take.script.uses_pad());
        let settings = Settings {
            skips_drawing,
            own_ticks,
            keys,
            has_pad,
            has_opengl,
            max_thread_work,
            ..Settings::default()
        };
        let sandbox = Sandbox::new(launch, settings, has_display)?;
        let art = Art::new(&sandbox.project);
        let machine = if skips_drawing { Machine::without_history } else { Machine::new };
        let mut run = Run {
            take,
            link: Link::listen(sandbox.scratch.path())?,
            transcript: Transcript::new(&sandbox.scratch, take)?,
            runner,
            machine: machine(Box::new(art.clone())),
            art,
            is_offscreen: has_opengl,
            has_context: false,
            has_restless_thread: false,
            watcher: None,
            presenter: None,
        };
        let mut game = Game::start(&sandbox)?;
        let failure = match run.follow(&mut game, on_tick) {
            Ok(None) => None,
            Ok(Some(Ending::Reported(Report::ReadsBack))) if skips_drawing => {
                skips_drawing = false;
                continue;
            }
            Ok(Some(Ending::Reported(Report::NeedsOpenGl))) if !has_opengl => {
                has_opengl = true;
                continue;
            }
            Ok(Some(Ending::Reported(Report::NeedsDisplay))) if !has_display => {
                has_display = true;
                continue;
            }
            Ok(Some(Ending::Reported(Report::ThreadWasSlow))) if max_thread_work.is_some() => {
                max_thread_work = None;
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
                recording.has_restless_thread = run.has_restless_thread;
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
    /// It follows the game's calls to OpenGL, if there are any.
    machine: Machine,
    art: Art,
    /// Whether the game has asked SDL for OpenGL, and whether any call to that has come.
    is_offscreen: bool,
    has_context: bool,
    /// Whether one of its threads is no longer waited for.
    has_restless_thread: bool,
    /// There is one for as long as the script has something to look for.
    watcher: Option<Watcher<'a>>,
    /// The process that presents.
    presenter: Option<Peer>,
}

impl Run<'_> {
    /// Waits for the last tick. If that does not come, it says how the game ended.
    fn follow(
        &mut self,
        game: &mut Game<'_>,
        on_tick: &dyn Fn(u32),
    ) -> Result<Option<Ending>, Failure> {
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
                on_tick(self.transcript.ticks);
            } else if status.is_none() && last_progress.elapsed() > self.take.timeout {
                return Ok(Some(Ending::Hung(self.take.timeout)));
            }
        }
        Ok(None)
    }

    fn handle(&mut self, peer: Peer, message: Message) -> Result<Option<Ending>, Failure> {
        match message {
            Message::Tick(_) | Message::Calls { .. }
                if *self.presenter.get_or_insert(peer) != peer =>
            {
                return Ok(Some(Ending::SecondProcess));
            }
            Message::Tick(tick) => {
                let mut drawn = self.machine.end_tick().map_err(|why| self.refusal(&why))?;
                let reports = self.link.reports().unwrap_or_default();
                if !self.has_restless_thread && reports.contains(&Report::ThreadNeverRests) {
                    // A golden then fails with this as its cause if only one side has such a thread.
                    drawn
                        .lines
                        .push(Line::Fact { name: "thread".into(), value: "not waited for".into() });
                    self.has_restless_thread = true;
                }
                let lines = self.transcript.add(drawn, tick, &self.runner)?;
                self.look(&lines)?;
            }
            Message::Calls { stream, waits } => {
                self.has_context = true;
                let mut memory = GameMemory::new(&mut self.link, waits.then_some(peer));
                match self.machine.run(&stream, &mut memory) {
                    Ok(()) => memory.finish(),
                    Err(why) if why.needs_history() => {
                        return Ok(Some(Ending::Reported(Report::ReadsBack)));
                    }
                    Err(why) => return Err(self.refusal(&why)),
                }
            }
            Message::OpenedImage(path) => self.art.add_opened(path),
            Message::NeedsInput(tick) => self.link.reply(peer, &self.runner.grant(tick)),
            Message::OwnPicture(size, rgba) => self.transcript.add_own_picture(size, rgba),
            Message::Report(Report::UnknownKey(name)) => {
                return Err(self.take.script.unknown_key(&name).into());
            }
            Message::Report(report) if report.ends_game() => {
                return Ok(Some(Ending::Reported(report)));
            }
            Message::Hello(_)
            | Message::DriverFrame(_)
            | Message::Report(_)
            | Message::Played(_)
            | Message::Memory(_) => {}
        }
        Ok(None)
    }

    /// Shows the script the tick that has just ended.
    fn look(&mut self, lines: &[Line]) -> Result<(), Failure> {
        let tick = self.transcript.ticks - 1;
        if !self.runner.will_look() {
            self.watcher = None;
            self.runner.pass(tick);
            return Ok(());
        }
        let size = self.transcript.size.unwrap_or([1; 2]);
        let watcher = self
            .watcher
            .get_or_insert_with(|| Watcher::new(size, &self.take.script.targets, self.has_context));
        watcher.forget_targets(|target| !self.runner.will_look_for(target));
        watcher.add_tick(lines)?;
        self.runner.look(tick, watcher).map_err(|error| watcher.failure(error))
    }

    fn refusal(&self, why: &Refusal) -> Failure {
        let tick = self.transcript.ticks;
        Problem::new(format!("cannot record the game at tick {tick}: {why}")).into()
    }

    fn explain(&self, ending: &Ending, game: &mut Game<'_>) -> Failure {
        let (ticks, goal) = (self.transcript.ticks, Some(self.runner.goal()));
        let progress = Progress { ticks, goal, reports: self.link.reports(), is_hooked: true };
        let mut message = ending.describe(&progress);
        if ticks == 0
            && self.is_offscreen
            && !self.has_context
            && matches!(ending, Ending::Exited(_))
        {
            message += NO_DRIVER;
        }
        Failure::with_output(message, &game.last_lines())
    }
}
