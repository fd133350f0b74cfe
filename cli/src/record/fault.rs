//! Why a game could not be recorded, and the words for that.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fmt, io};

use laige_scene::ErrorKind;

use super::input_file::Mistake;
use super::protocol::Report;
use crate::terminal::slashed;

#[derive(Debug)]
pub(crate) enum Fault {
    /// This system has no SDL recorder.
    Unavailable,
    NotOnPath(PathBuf),
    CannotStart(PathBuf, io::Error),
    Unhookable(PathBuf, Obstacle),
    /// A file of the home cannot be read.
    Home(PathBuf, io::Error),
    /// This line of the input file is wrong.
    Input(PathBuf, u32, InputMistake),
    Misbehaved(Misbehaviour),
    Library(laige_scene::Error),
    /// The temporary folder or a process could not be made or used.
    Machine(io::Error),
}

/// What keeps the recorder out of a program.
#[derive(Debug)]
#[cfg_attr(not(unix), allow(dead_code, reason = "no program changes its user there"))]
pub(crate) enum Obstacle {
    Setuid,
    Setgid,
    Static,
    StaticSdl,
    ThirtyTwoBit,
}

#[derive(Debug)]
pub(crate) enum InputMistake {
    Syntax(Mistake),
    UnknownKey(String),
}

/// A game that did not get to its last tick.
#[derive(Debug)]
pub(crate) struct Misbehaviour {
    pub(super) ending: Ending,
    /// The tick that it was drawing, and the last that was wanted. A player has neither.
    pub(super) ticks: Option<(u32, u32)>,
    pub(super) is_hooked: bool,
    pub(super) reports: Vec<Report>,
    /// The last lines that it printed.
    pub(super) output: Vec<String>,
}

#[derive(Debug)]
pub(super) enum Ending {
    Exited(ExitStatus),
    /// It ended no tick for this long.
    Hung(Duration),
}

impl Fault {
    pub(super) fn is_reading_back(&self) -> bool {
        matches!(self, Self::Misbehaved(game) if game.reports.contains(&Report::ReadsBack))
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        match self {
            Self::Library(error) => error.kind(),
            Self::Machine(_) => ErrorKind::Machine,
            Self::Misbehaved(game) if game.reports.contains(&Report::CannotWrite) => {
                ErrorKind::Machine
            }
            _ => ErrorKind::Input,
        }
    }

    /// The last lines that the game printed.
    pub(crate) fn output(&self) -> &[String] {
        if let Self::Misbehaved(game) = self { &game.output } else { &[] }
    }
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Machine(cause)
    }
}

impl From<laige_scene::Error> for Fault {
    fn from(error: laige_scene::Error) -> Self {
        Self::Library(error)
    }
}

impl From<Misbehaviour> for Fault {
    fn from(game: Misbehaviour) -> Self {
        Self::Misbehaved(game)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable => f.write_str(
                "recording an SDL game is not available on this system: it needs Linux with glibc, on \
                 x86-64 or aarch64; a play with recorder = \"self\" works everywhere",
            ),
            Self::NotOnPath(name) => write!(
                f,
                "cannot start {0}: it is not on the PATH; for a program in this folder, write ./{0}",
                slashed(name)
            ),
            Self::CannotStart(path, cause) => write!(f, "cannot start {}: {cause}", slashed(path)),
            Self::Unhookable(path, obstacle) => write!(f, "cannot hook {}: {obstacle}", slashed(path)),
            Self::Home(path, cause) => write!(f, "{}: cannot copy this as the game's home: {cause}", slashed(path)),
            Self::Input(path, line, InputMistake::Syntax(mistake)) => write!(f, "{}:{line}: {mistake}", slashed(path)),
            Self::Input(path, line, InputMistake::UnknownKey(name)) => write!(
                f,
                "{}:{line}: SDL has no key named {name:?}; its names are like A, 1, Space, \
                 Return, Left, Left Shift and F1",
                slashed(path)
            ),
            Self::Misbehaved(game) => game.fmt(f),
            Self::Library(error) => error.problems()[0].fmt(f),
            Self::Machine(cause) => write!(f, "cannot run the game in a temporary folder: {cause}"),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Setuid => {
                "it is setuid, so no library can be preloaded; record a plain copy of it"
            }
            Self::Setgid => {
                "it is setgid, so no library can be preloaded; record a plain copy of it"
            }
            Self::Static => "it is statically linked; link it to SDL as a shared library",
            Self::StaticSdl => {
                "SDL is statically linked into it; link it to SDL as a shared library"
            }
            Self::ThirtyTwoBit => "it is a 32-bit program, and the recorder is a 64-bit library",
        })
    }
}

impl fmt::Display for Misbehaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const GPU: &str = "it draws through OpenGL, Vulkan or SDL's GPU API, and only SDL's 2D render \
                           API can be recorded; see whether the game has a setting for that";
        let at = self.ticks.map(|(tick, _)| format!(" at tick {tick}")).unwrap_or_default();
        match (self.reports.iter().find(|report| report.ends_game()), &self.ending) {
            (Some(Report::DrawsOnGpu), _) => write!(f, "cannot hook the game{at}: {GPU}")?,
            (Some(Report::Sdl1), _) => {
                write!(f, "cannot hook the game: it uses SDL 1.2, not SDL2 or SDL3")?
            }
            (Some(Report::EndlessTick), _) => {
                write!(f, "the game hung{at}: it draws without end, and never presents")?
            }
            (Some(Report::SecondProcess), _) => write!(f, "a second process began to present{at}")?,
            (Some(Report::CannotWrite), _) => {
                write!(f, "cannot write the recording to the temporary folder{at}")?
            }
            (_, ending) => {
                self.describe(ending, &at, f)?;
                let has_presented = self.reports.contains(&Report::Presented)
                    || self.ticks.is_some_and(|(tick, _)| tick > 0);
                if let Some((tick, last)) = self.ticks
                    && self.reports.contains(&Report::AwaitsInput(tick))
                {
                    write!(
                        f,
                        "; if it only waits for input, a line such as `{} move 0 0` in the \
                         input file lets ticks pass",
                        last + 1
                    )?;
                }
                if !has_presented {
                    f.write_str("; it never presented")?;
                    if !self.is_hooked {
                        f.write_str(" in the file that LAIGE_SCENE_RECORD names")?;
                    } else if self.reports.contains(&Report::AskedForGpu) {
                        write!(f, ", as {GPU}")?;
                    } else if self.reports.is_empty() {
                        f.write_str(
                            ", and no call to SDL was seen: a game that is setgid, is statically \
                             linked or uses no SDL cannot be hooked",
                        )?;
                    }
                }
            }
        }
        if self.output.is_empty() { Ok(()) } else { f.write_str("; its output ends with:") }
    }
}

impl Misbehaviour {
    fn describe(&self, ending: &Ending, at: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ending {
            Ending::Hung(timeout) => {
                write!(f, "the game hung{at}: no tick ended in {} s", timeout.as_secs())
            }
            Ending::Exited(status) if status.code().is_none() => {
                write!(f, "the game crashed{at} ({status})")
            }
            Ending::Exited(status) => match self.ticks {
                Some((_, last)) => {
                    write!(f, "the game quit early{at} ({status}), before the end of tick {last}")
                }
                None => write!(f, "the game quit ({status})"),
            },
        }
    }
}
