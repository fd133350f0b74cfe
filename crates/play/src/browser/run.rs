//! Recording a page under its script, a tick at a time.

use std::collections::BTreeSet;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use laige_core::error::Problem;
use laige_preload::protocol::Tick;
use laige_recording::line::Line;
use serde_json::{Value, json};

use super::explain::{self, explain};
use super::game::WebGame;
use super::input::Devices;
use super::keys;
use super::pipe::text;
use super::process::Mode;
use super::script::Options;
use super::site::Denial;
use super::stop::{Result, Stop};
use super::tab::{Prepared, Tab};
use crate::failure::Failure;
use crate::launch::Take;
use crate::recording::Recording;
use crate::sandbox::Scratch;
use crate::script::{Pattern, Runner, Screen, Target};
use crate::transcript::Transcript;
use crate::watch::Watcher;

/// How long a tick is on the page's clock.
pub(super) const TICK: Duration = Duration::from_nanos(16_666_667);

impl WebGame {
    /// Runs the page with no window, as far as its last tick.
    pub fn record(
        &self,
        take: &Take,
        on_tick: &dyn Fn(u32),
    ) -> std::result::Result<Recording, Failure> {
        if let Some(unknown) = take.script.keys().iter().find(|name| keys::named(name).is_none()) {
            return Err(take.script.unknown_key(unknown).into());
        }
        // To keep what a canvas held long ago takes drawing it, and few pages ever read that back.
        match self.record_once(take, on_tick, false)? {
            Some(recording) => Ok(recording),
            None => Ok(self.record_once(take, on_tick, true)?.expect("all history was kept")),
        }
    }

    /// It gives nothing if the page reads back pixels that were not kept.
    fn record_once(
        &self,
        take: &Take,
        on_tick: &dyn Fn(u32),
        keeps_history: bool,
    ) -> std::result::Result<Option<Recording>, Failure> {
        let runner = Runner::new(&take.script, take.last_tick)?;
        let prepared = Prepared::new(self, keeps_history)?;
        let options = Options {
            draws: !take.own_ticks.is_empty(),
            is_played: false,
            has_pad: take.script.uses_pad(),
        };
        let mode = if options.draws { Mode::Drawing } else { Mode::Blind };
        let (scratch, mut browser) = (Scratch::new()?, self.browser.take(mode)?);
        let mut run = Run {
            take,
            runner,
            transcript: Transcript::new(&scratch, take)?,
            devices: Devices::default(),
            watcher: None,
            noted: BTreeSet::new(),
        };
        let (result, remarks) = match Tab::open(&mut browser.pipe, prepared, options) {
            Ok(mut tab) => {
                let (result, remarks) = (run.follow(&mut tab, on_tick), explain::remarks(&mut tab));
                (result.and_then(|()| tab.close()), remarks)
            }
            Err(stop) => (Err(stop), Vec::new()),
        };
        if matches!(&result, Err(Stop::Refused(why)) if why.needs_history()) {
            return Ok(None);
        }
        let (ticks, captures) = (run.transcript.ticks, run.runner.captures());
        let recording = run.transcript.finish(scratch);
        if let Err(stop) = result {
            let recording = recording.ok().flatten().filter(|_| !matches!(stop, Stop::NeverDrew));
            let failure = explain(stop, ticks, take.timeout, remarks, &mut browser);
            return Err(Failure { recording: recording.map(Box::new), ..failure });
        }
        self.browser.leave(browser);
        let mut recording = recording?.expect("a run that is complete has a tick");
        recording.captures = captures;
        let outside = run.noted.into_iter().filter(|(denial, _)| *denial == Denial::Outside);
        recording.refused_addresses = outside.map(|(_, address)| address).collect();
        Ok(Some(recording))
    }
}

struct Run<'a> {
    take: &'a Take,
    runner: Runner<'a>,
    transcript: Transcript,
    devices: Devices,
    /// There is one for as long as the script has something to look for.
    watcher: Option<Watcher<'a>>,
    /// The addresses that got no file, and have a note.
    noted: BTreeSet<(Denial, String)>,
}

impl Run<'_> {
    fn follow(&mut self, tab: &mut Tab<'_>, on_tick: &dyn Fn(u32)) -> Result {
        tab.allow(self.take.timeout);
        tab.load()?;
        while !self.runner.is_complete() {
            let tick = self.transcript.ticks;
            tab.allow(self.take.timeout);
            self.runner
                .actions_at(tick)
                .iter()
                .try_for_each(|action| self.devices.act(action, tab))?;
            tab.run("tick()")?;
            if self.can_go_on_from(tick) {
                tab.start("tick()")?;
            }
            let mut drawn = tab.end_tick()?;
            for denied in tab.requests.denied.iter().filter(|&it| self.noted.insert(it.clone())) {
                drawn.lines.push(Line::Note(explain::describe(denied).into()));
            }
            if self.take.own_ticks.contains(&tick) {
                self.add_own_picture(tab)?;
            }
            let time = (TICK * (tick + 1)).as_nanos() as u64;
            let lines =
                self.transcript.add(drawn, Tick { time, ..Tick::default() }, &self.runner)?;
            self.look(tick, &lines, tab)?;
            on_tick(tick + 1);
        }
        if tab.page.has_drawn() { Ok(()) } else { Err(Stop::NeverDrew) }
    }

    /// Whether the page may run its next tick while we write this one: nothing is to be asked of it or
    /// given to it in between.
    fn can_go_on_from(&self, tick: u32) -> bool {
        self.runner.runs_unwatched_after(tick) && !self.take.own_ticks.contains(&tick)
    }

    fn add_own_picture(&mut self, tab: &mut Tab<'_>) -> Result {
        let (size, [a, b, c, d, e, f]) =
            (tab.page.size(), tab.page.to_window().inverse().to_cols_array());
        let matrix = json!({ "a": a, "b": b, "c": c, "d": d, "e": e, "f": f });
        let pixels = tab.evaluate(&format!("ownPixels({size:?}, {matrix})"))?;
        self.transcript.add_own_picture(size, STANDARD.decode(text(&pixels)).unwrap_or_default());
        Ok(())
    }

    /// Shows the script the tick that has just ended.
    fn look(&mut self, tick: u32, lines: &[Line], tab: &mut Tab<'_>) -> Result {
        if !self.runner.will_look() {
            self.watcher = None;
            self.runner.pass(tick);
            return Ok(());
        }
        let (size, targets) = (self.transcript.size.unwrap_or([1; 2]), &self.take.script.targets);
        let watcher = self.watcher.get_or_insert_with(|| Watcher::new(size, targets, true));
        watcher.forget_targets(|target| !self.runner.will_look_for(target));
        watcher.add_tick(lines).map_err(Failure::from)?;
        let mut window = Window { watcher, targets, tab, stop: None };
        let Err(error) = self.runner.look(tick, &mut window) else { return Ok(()) };
        if let Some(stop) = window.stop {
            return Err(stop);
        }
        let (mut failure, texts) = (watcher.failure(error), tab.evaluate("pageTexts()")?);
        if texts.as_array().is_some_and(|texts| !texts.is_empty()) {
            failure
                .details
                .push(format!("texts in the page's elements: {:.400}", texts.to_string()));
        }
        Err(failure.into())
    }
}

/// The picture, and the elements around it. Its pixels are the window's.
struct Window<'a, 'w, 't> {
    watcher: &'a mut Watcher<'w>,
    targets: &'a [Target],
    tab: &'a mut Tab<'t>,
    /// Why the tab could not be asked.
    stop: Option<Stop>,
}

impl Screen for Window<'_, '_, '_> {
    fn find(&mut self, target: usize) -> laige_core::error::Result<Option<[i32; 2]>> {
        if let Some(pixel) = self.watcher.find(target)? {
            return Ok(Some(self.tab.page.window_pixel(pixel)));
        }
        let Pattern::Text(part) = &self.targets[target].pattern else { return Ok(None) };
        match self.tab.evaluate(&format!("findText({})", Value::from(&**part))) {
            Ok(pixel) => Ok(serde_json::from_value(pixel).ok()),
            Err(stop) => {
                self.stop = Some(stop);
                Err(Problem::new("the page did not answer").into())
            }
        }
    }

    fn is_unchanged(&mut self) -> laige_core::error::Result<bool> {
        self.watcher.is_unchanged()
    }
}
