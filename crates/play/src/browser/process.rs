//! The browser's processes, with a fresh profile in a scratch folder. Nothing may leave either behind.

use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

use laige_core::error::{Error, ErrorKind};
use laige_core::text::slashed;
use laige_preload::protocol::FOLDER;
use serde_json::json;

use super::pipe::{Pipe, text};
use super::program::{self, ADVICE};
use crate::failure::Failure;
use crate::game::kill_all;
use crate::output::Output;
use crate::sandbox::Scratch;

/// The first that has `Uint8Array.toBase64`, which the page's script uses.
const OLDEST_VERSION: u32 = 140;

/// How long the browser may take to start, and to open a tab.
pub(super) const START_TIMEOUT: Duration = Duration::from_secs(120);

const FLAGS: &[&str] = &[
    // It makes no traffic of its own, and no name or address leads anywhere.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-crash-reporter",
    "--disable-field-trial-config",
    "--disable-quic",
    // It asks nothing of the user or of the desktop.
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--disable-dev-shm-usage",
    // The page is never slowed down.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    // Otherwise input is dropped until the page is first painted.
    "--allow-pre-commit-input",
    "--disable-smooth-scrolling",
    // Every machine gives the same answers, and the same pictures of its own.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--force-color-profile=srgb",
    "--hide-scrollbars",
    "--lang=en-US",
];

const DISABLED_FEATURES: &[&str] = &[
    // Scripts and input take effect as soon as they arrive.
    "ScriptStreaming",
    "PaintHolding",
    "DeferRendererTasksAfterInput",
    "BackForwardCache",
    // These make traffic.
    "Translate",
    "MediaRouter",
    "OptimizationHints",
    // These start further processes, for a toolbar that nobody sees and a page that never comes.
    "InitialWebUI",
    "WebUIReloadButton",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// It runs a page's code, and nobody looks at its pictures.
    Blind,
    /// Its pictures of canvases are saved.
    Drawing,
    Window,
}

impl Mode {
    fn flags(self) -> &'static [&'static str] {
        match self {
            // Composing its empty frames through SwiftShader would take half of a run's time.
            Self::Blind => {
                &["--headless", "--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]
            }
            Self::Drawing => &["--headless"],
            Self::Window => &[],
        }
    }
}

/// The only fonts that it finds on Linux are ours. So the page is laid out alike on every machine.
/// A `cachedir` has no prefix but `xdg`. With any other, the cache is written to the working folder.
const FONTS: &str = r#"<fontconfig><dir prefix="relative">fonts</dir>
<cachedir prefix="xdg">fontconfig</cachedir></fontconfig>"#;

/// A browser that is kept from one run to the next. Clones share it.
#[derive(Clone, Default)]
pub struct SharedBrowser(Arc<Mutex<Option<Browser>>>);

impl SharedBrowser {
    /// The browser that an earlier run has left, or else a new one.
    pub(super) fn take(&self, mode: Mode) -> Result<Browser, Failure> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        kept.filter(|it| it.mode == mode).map_or_else(|| Browser::start(mode), Ok)
    }

    /// Only a run that has ended well leaves its browser for the next.
    pub(super) fn leave(&self, browser: Browser) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(browser);
    }
}

pub(super) struct Browser {
    pub(super) pipe: Pipe,
    mode: Mode,
    /// There is none once it has been ended.
    child: Option<Child>,
    output: Output,
    scratch: Scratch,
}

impl Browser {
    pub(super) fn start(mode: Mode) -> Result<Self, Failure> {
        let (program, scratch) = (program::find()?, Scratch::new()?);
        let (pipe, mut command) = Pipe::open(&program)?;
        prepare(&mut command, scratch.path(), mode)?;
        let (reader, writer) = io::pipe()?;
        let started = command.stderr(writer).spawn();
        // The pipes end only once these copies of the browser's ends are closed too.
        drop(command);
        let child = started.map_err(|cause| {
            Error::machine(format!("cannot start {}: {cause}; {ADVICE}", slashed(&program)))
        })?;
        scratch.guard_group(Some(child.id()));
        let output = Output::follow(reader, &[(scratch.path(), "<scratch>")]);
        let mut browser = Self { pipe, mode, child: Some(child), output, scratch };
        let Ok(about) =
            browser.pipe.call("Browser.getVersion", json!({}), Instant::now() + START_TIMEOUT)
        else {
            return Err(browser.failure(&format!("{} did not start", slashed(&program))));
        };
        let product = text(&about["product"]);
        let version = product.split(['/', '.']).nth(1).and_then(|major| major.parse().ok());
        if version < Some(OLDEST_VERSION) {
            return Err(Error::machine(format!("{product} is too old; {ADVICE}")).into());
        }
        Ok(browser)
    }

    fn stop(&mut self) {
        self.child.take().into_iter().for_each(|mut child| kill_all(&mut child, &self.scratch));
    }

    /// Ends it, and says what happened with the end of its output.
    pub(super) fn failure(&mut self, what: &str) -> Failure {
        self.stop();
        let failure = Failure::with_output(format!("{what}; {ADVICE}"), &self.output.last_lines());
        Failure { error: failure.error.of_kind(ErrorKind::Machine), ..failure }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.stop();
    }
}

fn prepare(command: &mut Command, scratch: &Path, mode: Mode) -> io::Result<()> {
    let mut profile = std::ffi::OsString::from("--user-data-dir=");
    profile.push(scratch.join("profile"));
    command
        .args(FLAGS)
        .arg(profile)
        .args(mode.flags())
        .arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")))
        .env(FOLDER, scratch);
    #[cfg(unix)]
    {
        std::os::unix::process::CommandExt::process_group(command, 0);
        // The browser's sandbox refuses to start under root.
        command.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    }
    if cfg!(target_os = "linux") {
        fs::create_dir(scratch.join("fonts"))?;
        for (name, is_bold) in [("fonts/regular.ttf", false), ("fonts/bold.ttf", true)] {
            fs::write(scratch.join(name), laige_vector::bundled_font(is_bold))?;
        }
        fs::write(scratch.join("fonts.conf"), FONTS)?;
        // A window needs the display's secret, which by default lies in the real home.
        let secret = std::env::home_dir().map(|home| home.join(".Xauthority"));
        command.envs(
            secret
                .filter(|_| std::env::var_os("XAUTHORITY").is_none())
                .map(|it| ("XAUTHORITY", it)),
        );
        command.envs(
            ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "TMPDIR"]
                .map(|it| (it, scratch)),
        );
        command.env("FONTCONFIG_FILE", scratch.join("fonts.conf"));
    }
    Ok(())
}
