//! What a player does, and how much of it the command has decided.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A gamepad's buttons by SDL's names, in the order of their numbers.
pub const PAD_BUTTONS: [&str; 15] = [
    "A",
    "B",
    "X",
    "Y",
    "Back",
    "Guide",
    "Start",
    "LeftStick",
    "RightStick",
    "LeftShoulder",
    "RightShoulder",
    "DpUp",
    "DpDown",
    "DpLeft",
    "DpRight",
];
/// Its axes. The last two are triggers.
pub const PAD_AXES: [&str; 6] =
    ["LeftX", "LeftY", "RightX", "RightY", "LeftTrigger", "RightTrigger"];

/// Something that a player does. It displays as it is written in a script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Action {
    /// A key, by SDL's name for it, goes down or up.
    Key { name: String, down: bool },
    /// The mouse goes to this pixel of the window.
    Move([i32; 2]),
    /// A mouse button, counted from 1, goes down or up.
    Button { button: u8, down: bool },
    /// The wheel turns by so many notches, rightwards and away from the player.
    Wheel([i32; 2]),
    /// One of [`PAD_BUTTONS`] goes down or up.
    PadButton { button: u8, down: bool },
    /// One of [`PAD_AXES`] goes to a value from -1 to 1, or from 0 to 1 for a trigger.
    PadAxis { axis: u8, value: f32 },
}

/// An action, and the tick before which it arrives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The tick.
    pub tick: u32,
    /// The action.
    pub action: Action,
}

/// Leave for a game to run ahead, with the input for that stretch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    /// The input, in order.
    pub inputs: Vec<Input>,
    /// The last tick that the game may draw before it asks again.
    pub last_tick: u32,
    /// Until this tick the script has more to do, so ticks pass even if the game only polls.
    pub busy_until: u32,
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way = |down: bool| if down { "down" } else { "up" };
        write!(f, "{} ", self.tick)?;
        match self.action {
            Action::Key { ref name, down } => write!(f, "{} {name}", way(down)),
            Action::Move([x, y]) => write!(f, "move {x} {y}"),
            Action::Button { button, down: true } => write!(f, "press {button}"),
            Action::Button { button, down: false } => write!(f, "release {button}"),
            Action::Wheel([x, y]) => write!(f, "wheel {x} {y}"),
            Action::PadButton { button, down } => {
                write!(f, "pad {} {}", way(down), PAD_BUTTONS[usize::from(button)])
            }
            Action::PadAxis { axis, value } => {
                write!(f, "pad axis {} {value}", PAD_AXES[usize::from(axis)])
            }
        }
    }
}
