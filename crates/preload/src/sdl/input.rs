//! Giving the game its input at the start of each tick, from the script or from a player.
//!
//! A player's real events never reach the game. A filter turns them into lines of a script,
//! and those are then given just as a replay gives them, so the two cannot differ.

use std::cell::Cell;

use std::sync::Mutex;

use super::abi::{self, Bool, Event, Filter, GREETING, Message, Window};
use super::devices::{self, MOUSE};
use super::{pad, window};
use crate::protocol::{Action, Report};
use crate::session::{self, inside, locked};
use crate::{clock, link, schedule};

/// The game's own filter and its data. SDL has room for only one, which is the recorder's.
pub(crate) static GAME_FILTER: Mutex<(Option<Filter>, usize)> = Mutex::new((None, 0));

thread_local! {
    /// Whether the event in the filter comes from the recorder or the game, and not from a device.
    static IS_PUSHING: Cell<bool> = const { Cell::new(false) };
}

/// Takes over the events, once the game has a window.
pub(crate) fn start(window: Window, tick: u32) {
    let keys = &session::get().settings.keys;
    if let Some(name) = keys.iter().find(|name| inside(|| devices::scancode(name)).is_none()) {
        link::stop(Report::UnknownKey(name.clone()));
    }
    inside(|| abi::set_event_filter(filter));
    GREETING.iter().for_each(|message| push(message, window));
    deliver(tick);
}

/// Gives the game all that is due before this tick is drawn.
pub(crate) fn deliver(tick: u32) {
    let Some(window) = window::focused() else { return };
    if session::is_played() {
        inside(abi::SDL_PumpEvents);
    }
    for action in schedule::take_due(tick) {
        pad::apply(&action);
        let messages = locked(&MOUSE, |mouse| mouse.apply(&action, tick));
        messages.iter().for_each(|message| push(message, window));
    }
}

/// Moves the mouse for the game. SDL tells of that as of any motion, unless the mouse is relative.
pub(crate) fn warp(position: [i32; 2]) {
    let motion = locked(&MOUSE, |mouse| {
        mouse.position = position;
        (!mouse.is_relative).then_some(Message::Motion {
            position,
            change: [0; 2],
            buttons: mouse.buttons,
        })
    });
    if let (Some(motion), Some(window)) = (motion, window::focused()) {
        push(&motion, window);
    }
}

fn push(message: &Message, window: Window) {
    let is_text = matches!(message, Message::Text(_));
    let is_wanted = inside(|| {
        abi::is_event_enabled(message.kind()) && (!is_text || abi::is_text_input_active(window))
    });
    if is_wanted {
        pushing(|| message.push(inside(|| abi::SDL_GetWindowID(window))));
    }
}

/// Lets the events that `push` adds to SDL's queue through the filter.
pub(crate) fn pushing<T>(push: impl FnOnce() -> T) -> T {
    let was_pushing = IS_PUSHING.replace(true);
    let result = push();
    IS_PUSHING.set(was_pushing);
    result
}

extern "C" fn filter(_: usize, event: &mut Event) -> Bool {
    if !IS_PUSHING.get() && event.is_from_outside() {
        if session::is_played() {
            event.read().into_iter().for_each(capture);
        }
        return Bool::of(false);
    }
    event.set_time(clock::now());
    match locked(&GAME_FILTER, |filter| *filter) {
        (Some(filter), user_data) => Bool::of(filter(user_data, event).get()),
        (None, _) => Bool::of(true),
    }
}

/// Keeps what the player did for the start of the next tick.
fn capture(message: Message) {
    let action = match message {
        Message::Key { scancode, down, .. } => {
            let name = inside(|| abi::SDL_GetScancodeName(scancode).to_text());
            Action::Key { name, down }
        }
        Message::Motion { position, .. } => Action::Move(position),
        Message::Button { button, down, .. } => Action::Button { button, down },
        Message::Wheel { turn, .. } => Action::Wheel(turn),
        Message::Text(_) | Message::Window(..) => return,
    };
    schedule::add_played(action);
}
