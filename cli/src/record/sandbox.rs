//! The world that a game is given: a fresh home, a fixed environment, and the recorder with its files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use walkdir::WalkDir;

use super::fault::Fault;
use super::launch::{Launch, Take};
use super::program;
use super::protocol::{self, Report};
use super::scratch::Scratch;

/// The recorder, as `build.rs` compiled it. It is empty where there is none.
const RECORDER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/recorder.so"));

const FIXED: [(&str, &str); 8] = [
    ("USER", protocol::USER),
    ("LOGNAME", protocol::USER),
    ("LANG", "C.UTF-8"),
    ("LC_ALL", "C.UTF-8"),
    ("TZ", "UTC"),
    ("SDL_RENDER_DRIVER", "software"),
    ("SDL_RENDER_VSYNC", "0"),
    ("SDL_FRAMEBUFFER_ACCELERATION", "0"),
];

/// No window and no sound, in the spellings of SDL2, SDL3 and OpenAL.
const HEADLESS: [(&str, &str); 5] = [
    ("SDL_VIDEODRIVER", "dummy"),
    ("SDL_VIDEO_DRIVER", "dummy"),
    ("SDL_AUDIODRIVER", "dummy"),
    ("SDL_AUDIO_DRIVER", "dummy"),
    ("ALSOFT_DRIVERS", "null"),
];

const IN_HOME: [(&str, &str); 4] = [
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    ("XDG_CACHE_HOME", ".cache"),
];

/// What stays in the real home, since a display or `cargo run` cannot do without it.
const IN_REAL_HOME: [(&str, &str); 3] =
    [("XAUTHORITY", ".Xauthority"), ("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")];

pub(super) struct Sandbox(Scratch);

impl Sandbox {
    pub(super) fn new(launch: &Launch) -> Result<Self, Fault> {
        if launch.is_hooked && RECORDER.is_empty() {
            return Err(Fault::Unavailable);
        }
        let sandbox = Self(Scratch::new()?);
        let home = sandbox.folder().join(protocol::HOME);
        if let Some(original) = &launch.home {
            copy_home(original, &home)?;
        }
        IN_HOME.iter().try_for_each(|(_, folder)| fs::create_dir_all(home.join(folder)))?;
        Ok(sandbox)
    }

    pub(super) fn folder(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn recording_path(&self) -> PathBuf {
        self.folder().join("recording.jsonl")
    }

    /// The command that records a game with no window.
    pub(super) fn recording(
        &self,
        launch: &Launch,
        take: &Take,
        input: Option<&str>,
        skips_drawing: bool,
    ) -> Result<Command, Fault> {
        let mut command = self.playing(launch)?;
        command.envs(HEADLESS).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env(protocol::RECORDING, self.recording_path());
        command.env(protocol::LAST_TICK, take.last_tick.to_string());
        if skips_drawing {
            command.env(protocol::SKIP_DRAWING, "1");
        }
        if let Some(input) = input {
            fs::write(self.folder().join(protocol::INPUT), input)?;
            command.env("LAIGE_SCENE_INPUT", self.folder().join(protocol::INPUT));
        }
        let own_ticks: String = take.own_ticks.iter().map(|tick| format!("{tick}\n")).collect();
        fs::write(self.folder().join(protocol::OWN_TICKS), own_ticks)?;
        Ok(command)
    }

    /// The command that starts a game for a person to play.
    pub(super) fn playing(&self, launch: &Launch) -> Result<Command, Fault> {
        let (name, arguments) = launch.command.split_first().expect("a command has a program");
        let path = program::find(name, launch.folder.as_deref())?;
        let mut command = Command::new(&path);
        command.args(arguments);
        if let Some(folder) = &launch.folder {
            command.current_dir(folder).env("PWD", std::path::absolute(folder)?);
        }

        let home = self.folder().join(protocol::HOME);
        command.envs(FIXED).env("HOME", &home).env(protocol::FOLDER, self.folder());
        command.envs(IN_HOME.map(|(name, folder)| (name, home.join(folder))));
        for name in ["LANGUAGE", protocol::RECORDING, protocol::LAST_TICK, protocol::SKIP_DRAWING] {
            command.env_remove(name);
        }
        for (name, entry) in IN_REAL_HOME {
            let real = env::home_dir().map(|home| home.join(entry)).filter(|path| path.exists());
            command.envs(env::var_os(name).or(real.map(OsString::from)).map(|value| (name, value)));
        }
        if launch.is_hooked {
            program::check_hookable(&path)?;
            self.preload(&mut command)?;
        }
        Ok(command)
    }

    fn preload(&self, command: &mut Command) -> io::Result<()> {
        let library = self.folder().join("recorder.so");
        fs::write(&library, RECORDER)?;
        // AddressSanitizer refuses to run unless it is loaded first, or told not to mind.
        for (name, mut list) in [
            ("LD_PRELOAD", library.into_os_string()),
            ("ASAN_OPTIONS", "verify_asan_link_order=0".into()),
        ] {
            if let Some(others) = env::var_os(name) {
                list.extend([":".into(), others]);
            }
            command.env(name, list);
        }
        Ok(())
    }

    pub(super) fn reports(&self) -> Vec<Report> {
        let text = fs::read_to_string(self.folder().join(protocol::REPORTS)).unwrap_or_default();
        text.lines().filter_map(Report::parse).collect()
    }

    /// The lines of input that a player has made.
    pub(super) fn played(&self) -> Vec<u8> {
        fs::read(self.folder().join(protocol::PLAYED)).unwrap_or_default()
    }
}

/// Copies files and not links, so that nothing the game writes can reach the original.
fn copy_home(original: &Path, home: &Path) -> Result<(), Fault> {
    let unreadable = |path: &Path, cause: io::Error| Fault::Home(path.into(), cause);
    fs::read_dir(original).map_err(|cause| unreadable(original, cause))?;
    let is_outside_copy = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || entry.path().canonicalize().ok()
                != home.parent().and_then(|it| it.canonicalize().ok())
    };
    for entry in WalkDir::new(original).follow_links(true).into_iter().filter_entry(is_outside_copy)
    {
        let entry = entry.map_err(|cause| {
            let path = cause.path().unwrap_or(original).to_owned();
            unreadable(&path, cause.into())
        })?;
        let copy = home.join(entry.path().strip_prefix(original).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            let mut file =
                fs::File::open(entry.path()).map_err(|cause| unreadable(entry.path(), cause))?;
            io::copy(&mut file, &mut fs::File::create(copy)?)?;
        }
    }
    Ok(())
}
