//! Giving the game its input at the start of each tick, from the input file or from a player.
//!
//! A player's real events never reach the game. A filter turns them into lines of the input file,
//! and those are then given just as a replay gives them, so the two cannot differ.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ffi::c_int;
use std::sync::{Mutex, Once};

use crate::devices::{self, MOUSE};
use crate::events::{Event, GREETING, Message, PaddedEvent};
use crate::input_file::{Action, Input};
use crate::link::is_sdl3;
use crate::protocol::{self, Report};
use crate::sdl::{self, Bool, Window};
use crate::session::{self, inside, locked};
use crate::{clock, window};

/// `SDL_EventFilter`.
pub(crate) type Filter = extern "C" fn(user_data: usize, event: &mut Event) -> Bool;

/// The input that is still to come, in order.
static PENDING: Mutex<VecDeque<Input>> = Mutex::new(VecDeque::new());
/// The game's own filter and its data. SDL has room for only one, which is the recorder's.
pub(crate) static GAME_FILTER: Mutex<(Option<Filter>, usize)> = Mutex::new((None, 0));

thread_local! {
    /// Whether the event in the filter comes from the recorder or the game, and not from a device.
    static IS_PUSHING: Cell<bool> = const { Cell::new(false) };
}

/// Takes over the events, once the game has a window.
pub(crate) fn start(window: Window, tick: u32) {
    static LOADED: Once = Once::new();
    LOADED.call_once(|| locked(&PENDING, load));
    install_filter();
    GREETING.iter().for_each(|message| push(message, window));
    deliver(tick);
}

fn install_filter() {
    inside(|| original!(SDL_SetEventFilter: extern "C" fn(Filter, usize))(filter, 0));
}

fn load(pending: &mut VecDeque<Input>) {
    for (number, line) in (1..).zip(session::read(protocol::INPUT).lines()) {
        // The command has refused a file with any other mistake.
        let Ok(Some(input)) = Input::parse(line) else { continue };
        if matches!(&input.action, Action::Key { name, .. } if devices::scancode(name).is_none()) {
            session::stop(Report::UnknownKey(number));
        }
        pending.push_back(input);
    }
    pending.make_contiguous().sort_by_key(|input| input.tick);
}

pub(crate) fn is_expected() -> bool {
    session::is_played() || locked(&PENDING, |pending| !pending.is_empty())
}

/// Gives the game all that is due before this tick is drawn.
pub(crate) fn deliver(tick: u32) {
    let Some(window) = window::focused() else { return };
    if session::is_played() {
        inside(sdl::SDL_PumpEvents);
    }
    let take_due = |pending: &mut VecDeque<Input>| {
        let count = pending.partition_point(|input| input.tick <= tick);
        pending.drain(..count).map(|input| input.action).collect::<Vec<_>>()
    };
    for action in locked(&PENDING, take_due) {
        let messages = locked(&MOUSE, |mouse| mouse.apply(&action, tick));
        if session::is_played() {
            session::append(protocol::PLAYED, Input { tick, action });
        }
        messages.iter().for_each(|message| push(message, window));
    }
}

fn push(message: &Message, window: Window) {
    let mut event = message.to_event(inside(|| sdl::SDL_GetWindowID(window)));
    let is_text = matches!(message, Message::Text(_));
    let is_wanted = inside(|| match is_sdl3() {
        true => {
            sdl::SDL_EventEnabled(event.0.kind()).get()
                && (!is_text || sdl::SDL_TextInputActive(window).get())
        }
        false => {
            sdl::SDL_EventState(event.0.kind(), -1) != 0
                && (!is_text || sdl::SDL_IsTextInputActive().get())
        }
    });
    if is_wanted {
        pushing(|| original!(SDL_PushEvent: extern "C" fn(&mut PaddedEvent) -> c_int)(&mut event));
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
            let name = inside(|| sdl::SDL_GetScancodeName(scancode).to_text());
            Action::Key { name, down }
        }
        Message::Motion { position, .. } => Action::Move(position),
        Message::Button { button, down, .. } => Action::Button { button, down },
        Message::Wheel { turn, .. } => Action::Wheel(turn),
        Message::Text(_) | Message::Window(..) => return,
    };
    let input = Input { tick: 0, action };
    // What a file cannot say, such as a key with no name, must not reach the game either.
    if Input::parse(&input.to_string()).ok().flatten().as_ref() != Some(&input) {
        return;
    }
    locked(&PENDING, |pending| {
        let is_move = |input: &Input| matches!(input.action, Action::Move(_));
        if is_move(&input) && pending.back().is_some_and(is_move) {
            pending.pop_back();
        }
        pending.push_back(input);
    });
}
