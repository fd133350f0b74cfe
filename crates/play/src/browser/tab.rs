//! One run's tab: opening its page, sending it commands, and following its events meanwhile.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use laige_core::error::{Error, Problem};
use laige_gl::Drawn;
use laige_web::Page;
use serde_json::{Value, json};

use super::changes::Earlier;
use super::game::WebGame;
use super::names::Files;
use super::pipe::{Message, Pipe, text};
use super::process::START_TIMEOUT;
use super::requests::{Reply, Requests};
use super::script::{self, Options};
use super::site::{Denial, Site};
use super::stop::{Result, Stop};
use crate::failure::Failure;

/// Engines choose their paths by it, so it is the same on every machine.
const USER_AGENT: &str = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

const MAX_CONSOLE_LINES: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The blank page that a tab starts with.
    Blank,
    /// The page has asked for another, which it may not get.
    Leaving,
    Loading,
    Loaded,
}

pub(super) struct Tab<'a> {
    pipe: &'a mut Pipe,
    context: Value,
    target: String,
    session: String,
    address: String,
    stage: Stage,
    /// When the present wait is taken for a hang.
    deadline: Instant,
    pub(super) requests: Requests,
    pub(super) page: Page,
    /// The calls that ended a tick. They are followed once the next tick has been started.
    last_calls: Vec<u8>,
    earlier: Earlier,
    /// The id of an evaluation that has been started, and not yet waited for.
    started: Option<u64>,
    /// The last errors that the page has logged.
    pub(super) console: VecDeque<String>,
}

/// All that a tab needs which can be had without a browser.
pub(super) struct Prepared {
    files: Files,
    address: String,
    window: [u32; 2],
    keeps_history: bool,
}

impl Prepared {
    pub(super) fn new(game: &WebGame, keeps_history: bool) -> std::result::Result<Self, Error> {
        let site = Site::new(game)?;
        let project = Path::new(".").join(&game.project).canonicalize();
        let project = project.map_err(|cause| Error::in_file(&game.project, cause.to_string()))?;
        let address = site.page_address.clone();
        Ok(Self {
            files: Files::new(site, project, game.is_built),
            address,
            window: game.window,
            keeps_history,
        })
    }
}

impl<'a> Tab<'a> {
    /// A blank tab, with storage that starts empty and that no other tab shares.
    pub(super) fn open(pipe: &'a mut Pipe, prepared: Prepared, options: Options) -> Result<Self> {
        let (Prepared { files, address, window: [width, height], keeps_history }, deadline) =
            (prepared, Instant::now() + START_TIMEOUT);
        let context =
            pipe.call("Target.createBrowserContext", json!({}), deadline)?["browserContextId"]
                .take();
        pipe.send(
            "",
            "Browser.setDownloadBehavior",
            json!({ "behavior": "deny", "browserContextId": context }),
        )?;
        // A person's window also holds the browser's own bars.
        let params = json!({ "url": "about:blank", "browserContextId": context, "newWindow": true, "width": width + 16, "height": height + 160 });
        let target =
            text(&pipe.call("Target.createTarget", params, deadline)?["targetId"]).to_owned();
        let attached = pipe.call(
            "Target.attachToTarget",
            json!({ "targetId": target, "flatten": true }),
            deadline,
        )?;
        let page = Page::new(
            Box::new(files.clone()),
            Box::new(files.art.clone()),
            [width, height],
            keeps_history,
        );
        let (session, requests) = (text(&attached["sessionId"]).into(), Requests::new(files));
        let mut tab = Self {
            pipe,
            context,
            target,
            session,
            address,
            stage: Stage::Blank,
            deadline,
            requests,
            page,
            last_calls: Vec::new(),
            earlier: Earlier::default(),
            started: None,
            console: VecDeque::new(),
        };
        let features =
            [("prefers-color-scheme", "light"), ("prefers-reduced-motion", "no-preference")];
        let features = features.map(|(name, value)| json!({ "name": name, "value": value }));
        let metrics = json!({ "width": width, "height": height, "screenWidth": width, "screenHeight": height, "deviceScaleFactor": 1, "mobile": false });
        for (method, params) in [
            ("Inspector.enable", json!({})),
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1 })),
            ("Fetch.enable", json!({})),
            ("Page.setBypassCSP", json!({ "enabled": true })),
            ("Animation.setPlaybackRate", json!({ "playbackRate": 0 })),
            ("Emulation.setDeviceMetricsOverride", metrics),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            ("Emulation.setEmulatedMedia", json!({ "features": features })),
            ("Emulation.setTimezoneOverride", json!({ "timezoneId": "UTC" })),
            ("Emulation.setLocaleOverride", json!({ "locale": "en-US" })),
            (
                "Emulation.setUserAgentOverride",
                json!({ "userAgent": USER_AGENT, "acceptLanguage": "en-US", "platform": "Linux x86_64" }),
            ),
            ("Runtime.addBinding", json!({ "name": "laigeSceneCalls" })),
            (
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": script::for_page(options) }),
            ),
        ] {
            tab.call(method, params)?;
        }
        Ok(tab)
    }

    /// Loads the page, and lets it finish all that it starts with.
    pub(super) fn load(&mut self) -> Result {
        self.call("Page.navigate", json!({ "url": self.address }))?;
        self.wait_until(|tab| tab.stage == Stage::Loaded)?;
        self.run("finish()").map(drop)
    }

    /// Drops its storage, and leaves the browser as it was.
    pub(super) fn close(self) -> Result {
        let params = json!({ "browserContextId": self.context });
        self.pipe.send("", "Target.disposeBrowserContext", params).map(drop)
    }

    pub(super) fn allow(&mut self, time: Duration) {
        self.deadline = Instant::now() + time;
    }

    /// Sends a command, and follows events until its answer comes.
    pub(super) fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.pipe.send(&self.session, method, params)?;
        self.answer_to(id, method)
    }

    fn answer_to(&mut self, id: u64, method: &str) -> Result<Value> {
        loop {
            let message = self.pipe.receive(self.deadline)?;
            if message.id == id {
                return message.into_result(method);
            }
            self.follow(message)?;
        }
    }

    /// Starts the call that is next evaluated, so that the page works while we do.
    pub(super) fn start(&mut self, call: &str) -> Result {
        self.started = Some(self.send_call(call)?);
        Ok(())
    }

    fn send_call(&mut self, call: &str) -> Result<u64> {
        self.wait_until(|tab| tab.stage == Stage::Loaded)?;
        let expression = format!("laigeScene.{call}");
        let params =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        self.pipe.send(&self.session, "Runtime.evaluate", params)
    }

    /// Calls a function of our script, such as `findText("Start")`, and gives its result. If the page
    /// makes way for another meanwhile, that one is asked.
    pub(super) fn evaluate(&mut self, call: &str) -> Result<Value> {
        loop {
            let id = self.started.take().map_or_else(|| self.send_call(call), Ok)?;
            match self.answer_to(id, "Runtime.evaluate") {
                Err(Stop::Rejected(why))
                    if ["destroyed", "navigated"].iter().any(|it| why.contains(it)) => {}
                Ok(answer) if answer["exceptionDetails"].is_object() => {
                    let thrown = text(&answer["exceptionDetails"]["exception"]["description"]);
                    let message = format!(
                        "the page broke the recorder's script: {}",
                        thrown.lines().next().unwrap_or_default()
                    );
                    return Err(Failure::from(Problem::new(message)).into());
                }
                answer => return answer.map(|mut answer| answer["result"]["value"].take()),
            }
        }
    }

    /// Calls `tick()` or `finish()`, and then serves what the page has asked for until it is at rest. It
    /// gives what a person has done meanwhile.
    pub(super) fn run(&mut self, mut call: &str) -> Result<Vec<Value>> {
        let mut played = Vec::new();
        loop {
            let mut result = self.evaluate(call)?;
            played.extend(result["played"].as_array_mut().into_iter().flat_map(std::mem::take));
            let sockets = result["sockets"].as_array().into_iter().flatten();
            self.requests
                .denied
                .extend(sockets.map(|address| (Denial::Outside, text(address).into())));
            let script = self.requests.next_script();
            if self.requests.has_others() {
                self.wait_until(|tab| !tab.requests.has_others())?;
            } else if let Some(script) = script {
                while self.requests.is_under_way(&script) {
                    let reply = self.requests.release(&script);
                    self.reply(reply)?;
                    self.follow_next()?;
                }
            } else if self.stage == Stage::Loaded {
                return Ok(played);
            }
            call = "finish()";
        }
    }

    pub(super) fn end_tick(&mut self) -> Result<Drawn> {
        self.catch_up()?;
        Ok(self.page.end_tick()?)
    }

    pub(super) fn catch_up(&mut self) -> Result {
        self.page.run(&std::mem::take(&mut self.last_calls))?;
        Ok(())
    }

    /// The calls are in base64, or else a full stop and their changes if the page is then at rest.
    fn take_calls(&mut self, payload: &str) -> Result<Option<Reply>> {
        self.catch_up()?;
        let damaged = || Failure::from(Problem::new("the page broke the recorder's script"));
        let calls = STANDARD.decode(payload.trim_start_matches('.')).map_err(|_| damaged())?;
        if payload.starts_with('.') {
            self.last_calls = self.earlier.apply(&calls).ok_or_else(damaged)?;
            return Ok(None);
        }
        Ok(self.page.run(&calls)?.and_then(|answer| self.requests.answer(answer)))
    }

    fn wait_until(&mut self, is_over: impl Fn(&Self) -> bool) -> Result {
        while !is_over(self) {
            self.follow_next()?;
        }
        Ok(())
    }

    fn follow_next(&mut self) -> Result {
        let message = self.pipe.receive(self.deadline)?;
        self.follow(message)
    }

    /// Its answer is not waited for. A request may have been cancelled, which is no error.
    fn reply(&mut self, reply: Option<Reply>) -> Result {
        reply.map_or(Ok(()), |(method, params)| {
            self.pipe.send(&self.session, method, params).map(drop)
        })
    }

    fn follow(&mut self, Message { method, params, result, session_id, .. }: Message) -> Result {
        if method == "Target.detachedFromTarget" && params["sessionId"] == *self.session {
            return Err(Stop::Closed);
        }
        if session_id != self.session {
            return Ok(());
        }
        let is_top = params["frameId"] == *self.target || params["frame"]["id"] == *self.target;
        let reply = match &*method {
            "Runtime.bindingCalled" => self.take_calls(text(&params["payload"]))?,
            "" => result["result"]["value"].as_str().and_then(|id| self.requests.follow_echo(id)),
            "Fetch.requestPaused" => self.requests.ask(params, self.stage == Stage::Loaded),
            "Page.javascriptDialogOpening" => {
                Some(("Page.handleJavaScriptDialog", json!({ "accept": true })))
            }
            "Inspector.targetCrashed" => return Err(Stop::Crashed),
            other => {
                self.note(other, &params, is_top);
                None
            }
        };
        self.reply(reply)
    }

    /// Follows an event that needs no reply.
    fn note(&mut self, method: &str, params: &Value, is_top: bool) {
        match (method, self.stage) {
            ("Network.requestWillBeSent", _) => self.requests.begin(params),
            ("Network.loadingFinished" | "Network.loadingFailed", _) => {
                self.requests.end(text(&params["requestId"]))
            }
            ("Page.frameRequestedNavigation", Stage::Loaded)
                if is_top && params["disposition"] == "currentTab" =>
            {
                self.stage = Stage::Leaving;
            }
            ("Page.frameNavigated", _) if is_top && params["frame"]["url"] != "about:blank" => {
                self.stage = Stage::Loading;
                self.requests.keep_only(text(&params["frame"]["loaderId"]));
            }
            ("Page.loadEventFired", Stage::Loading) => self.stage = Stage::Loaded,
            ("Page.frameStoppedLoading", Stage::Leaving | Stage::Loading) if is_top => {
                self.stage = Stage::Loaded
            }
            ("Runtime.consoleAPICalled", _) if params["type"] == "error" => {
                let arguments = params["args"].as_array().into_iter().flatten();
                let words =
                    arguments.map(|it| it["value"].as_str().unwrap_or(text(&it["description"])));
                self.console.push_back(
                    Vec::from_iter(words).join(" ").lines().next().unwrap_or_default().into(),
                );
                self.console.drain(..self.console.len().saturating_sub(MAX_CONSOLE_LINES));
            }
            _ => {}
        }
    }
}
