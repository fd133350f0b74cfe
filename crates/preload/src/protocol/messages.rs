//! What a game tells the command.

use serde::{Deserialize, Serialize};

use super::draws::Tick;
use super::input::Input;

/// One message from a game.
#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// The game has connected, from the process with this id.
    Hello(u32),
    /// A tick has ended.
    Tick(Tick),
    /// The game's own picture of the tick that is about to end: its size, and RGBA.
    OwnPicture([u32; 2], #[serde(with = "serde_bytes")] Vec<u8>),
    /// The game is about to draw this tick, and waits for a [`Grant`](super::Grant) that covers it.
    NeedsInput(u32),
    /// A person did this.
    Played(Input),
    /// Something that may explain a failure.
    Report(Report),
}

/// Something that a hook found out about the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Report {
    /// The game asked for OpenGL, Vulkan or SDL's GPU API, and was refused. It may fall back.
    AskedForGpu,
    /// At this tick the game polls for input and does not present, and no input is left.
    AwaitsInput(u32),
    /// The game went on to draw through the GPU. This report and those below end the game.
    DrawsOnGpu,
    /// The game uses SDL 1.2.
    Sdl1,
    /// The game read pixels back while its own drawing was skipped.
    ReadsBack,
    /// The game drew without end, and did not present.
    EndlessTick,
    /// SDL knows no key by this name.
    UnknownKey(String),
    /// The script uses a gamepad, and this SDL cannot make one.
    NoVirtualPad,
}

impl Report {
    /// Whether the game is stopped after it.
    pub fn ends_game(&self) -> bool {
        !matches!(self, Self::AskedForGpu | Self::AwaitsInput(_))
    }
}
