//! How the command and the recorder talk: through variables, and files in one temporary folder.

#![allow(dead_code, reason = "the command and the recorder each use one end of it")]

use std::fmt;

/// The variable that names the folder. Without it, every hook passes its call on.
pub(crate) const FOLDER: &str = "LAIGE_SCENE_SESSION";
/// The variable that names the file to write the recording to. It is not set while a person plays.
pub(crate) const RECORDING: &str = "LAIGE_SCENE_RECORD";
/// The variable that holds the last tick.
pub(crate) const LAST_TICK: &str = "LAIGE_SCENE_TICKS";
/// The variable that is set when SDL's own drawing may be skipped.
pub(crate) const SKIP_DRAWING: &str = "LAIGE_SCENE_SKIP_DRAWING";

/// The file of input to replay.
pub(crate) const INPUT: &str = "input";
/// The file to which a player's input is added.
pub(crate) const PLAYED: &str = "played";
/// The file to which each [`Report`] is added, as a line.
pub(crate) const REPORTS: &str = "reports";
/// The file of the ticks at which SDL's own picture is wanted, one a line.
pub(crate) const OWN_TICKS: &str = "own-ticks";
/// The game's home folder.
pub(crate) const HOME: &str = "home";
/// The name of the game's user.
pub(crate) const USER: &str = "player";

/// The file of SDL's own picture: the width and the height as little-endian `u32`, then RGBA.
pub(crate) fn own_picture(tick: u32) -> String {
    format!("{tick}.rgba")
}

/// What the recorder tells the command, beside the recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Report {
    /// A call to SDL has come through a hook, in the process with this id.
    Hooked(u32),
    /// The first tick has ended.
    Presented,
    /// The game asked for OpenGL, Vulkan or SDL's GPU API, and was refused. It may fall back.
    AskedForGpu,
    /// Most ticks were a picture that the game had composed itself.
    ComposedOnCpu,
    /// At this tick the game polls for input and does not present, and no input is left.
    AwaitsInput(u32),
    /// The game went on to draw through the GPU. This report and those below end the game.
    DrawsOnGpu,
    /// The game uses SDL 1.2.
    Sdl1,
    /// The game read pixels back while SDL's drawing was skipped.
    ReadsBack,
    /// The game drew without end, and did not present.
    EndlessTick,
    /// A second process began to present.
    SecondProcess,
    /// The recording could not be written.
    CannotWrite,
    /// SDL knows no key by the name on this line of the input file.
    UnknownKey(u32),
}

impl Report {
    pub(crate) fn ends_game(self) -> bool {
        !matches!(
            self,
            Self::Hooked(_)
                | Self::Presented
                | Self::AskedForGpu
                | Self::ComposedOnCpu
                | Self::AwaitsInput(_)
        )
    }

    pub(crate) fn process(self) -> Option<i32> {
        if let Self::Hooked(id) = self { id.try_into().ok() } else { None }
    }

    pub(crate) fn parse(line: &str) -> Option<Self> {
        let number = line.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
        let all = [
            Self::Hooked(number),
            Self::Presented,
            Self::AskedForGpu,
            Self::ComposedOnCpu,
            Self::AwaitsInput(number),
            Self::DrawsOnGpu,
            Self::Sdl1,
            Self::ReadsBack,
            Self::EndlessTick,
            Self::SecondProcess,
            Self::CannotWrite,
            Self::UnknownKey(number),
        ];
        all.into_iter().find(|report| report.to_string() == line)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
