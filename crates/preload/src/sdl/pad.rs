//! The script's gamepad. It is one of SDL's virtual joysticks, so SDL answers every question about it.

use std::sync::Mutex;

use super::abi::{self, Joystick};
use crate::link;
use crate::protocol::{Action, PAD_AXES, PAD_BUTTONS, Report};
use crate::session::{self, inside, locked};

/// `SDL_INIT_JOYSTICK`.
const JOYSTICKS: u32 = 0x200;
const FIRST_TRIGGER: u8 = 4;

static PAD: Mutex<Option<Joystick>> = Mutex::new(None);

/// Follows SDL's start or shutdown: the gamepad is plugged in for as long as SDL has joysticks.
pub(crate) fn refresh() {
    if !session::get().settings.has_pad {
        return;
    }
    let is_plugged_in = locked(&PAD, |pad| pad.is_some());
    if inside(|| abi::SDL_WasInit(JOYSTICKS)) == 0 {
        locked(&PAD, |pad| *pad = None);
    } else if !is_plugged_in {
        let [axes, buttons] = [PAD_AXES.len(), PAD_BUTTONS.len()].map(|count| count as u16);
        let joystick = inside(|| Joystick::attach_gamepad(axes, buttons));
        let joystick = joystick.unwrap_or_else(|| link::stop(Report::NoVirtualPad));
        locked(&PAD, |pad| *pad = Some(joystick));
        // SDL takes an axis's first value for its place of rest.
        (0..axes as u8).for_each(|axis| set_axis(joystick, axis, 0.0));
        inside(Joystick::update_all);
    }
}

/// Does an action, if it is the gamepad's.
pub(crate) fn apply(action: &Action) {
    let Some(joystick) = locked(&PAD, |pad| *pad) else { return };
    match *action {
        Action::PadButton { button, down } => inside(|| joystick.set_button(button, down)),
        Action::PadAxis { axis, value } => set_axis(joystick, axis, value),
        _ => return,
    }
    inside(Joystick::update_all);
}

fn set_axis(joystick: Joystick, axis: u8, value: f32) {
    // A joystick's trigger uses the whole range, and rests at its low end.
    let value = if axis >= FIRST_TRIGGER { value * 2.0 - 1.0 } else { value };
    inside(|| joystick.set_axis(axis, (value * 32_768.0) as i16));
}
