//! `SDL_Event`, as each SDL lays it out.

use std::ffi::{CStr, c_int};

use super::types::Bool;
use super::version::{either, is_compat, is_sdl3};
use crate::loader;

/// The types of event, which are the same in both SDLs.
const KEY_DOWN: u32 = 0x300;
const KEY_UP: u32 = 0x301;
const TEXT_INPUT: u32 = 0x303;
const MOUSE_MOTION: u32 = 0x400;
const BUTTON_DOWN: u32 = 0x401;
const BUTTON_UP: u32 = 0x402;
const MOUSE_WHEEL: u32 = 0x403;
const SDL2_WINDOW: u32 = 0x200;

/// The bytes that the events of both SDLs have: all of SDL2's, and the start of SDL3's.
#[repr(C, align(8))]
pub(crate) struct Event([u8; 56]);

/// An event with the room that either SDL expects behind it.
#[repr(C)]
struct PaddedEvent(Event, [u8; 72]);

/// What an event says, in neither SDL's terms.
pub(crate) enum Message {
    Key {
        scancode: i32,
        keycode: u32,
        modifiers: u16,
        down: bool,
    },
    Text(&'static CStr),
    Motion {
        position: [i32; 2],
        change: [i32; 2],
        buttons: u32,
    },
    Button {
        button: u8,
        down: bool,
        clicks: u8,
        position: [i32; 2],
    },
    Wheel {
        turn: [i32; 2],
        position: [i32; 2],
    },
    /// A window event, by its number in SDL2 and its type in SDL3.
    Window(u8, u32),
}

/// What a desktop says to a new window: it is shown, exposed, under the mouse and focused.
pub(crate) const GREETING: [Message; 4] = [
    Message::Window(1, 0x202),
    Message::Window(3, 0x204),
    Message::Window(10, 0x20c),
    Message::Window(12, 0x20e),
];

impl Event {
    pub(crate) fn kind(&self) -> u32 {
        u32::from_ne_bytes(self.bytes(0))
    }

    fn bytes<const N: usize>(&self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[at + index])
    }

    fn set(&mut self, at: usize, bytes: &[u8]) {
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
    }

    /// Two coordinates, which are integers in SDL2 and floats in SDL3.
    fn pair(&self, at: usize) -> [i32; 2] {
        [at, at + 4].map(|at| {
            either(i32::from_ne_bytes(self.bytes(at)), f32::from_ne_bytes(self.bytes(at)) as i32)
        })
    }

    pub(crate) fn set_time(&mut self, nanoseconds: u64) {
        match is_sdl3() {
            true => self.set(8, &nanoseconds.to_ne_bytes()),
            false => self.set(4, &((nanoseconds / 1_000_000) as u32).to_ne_bytes()),
        }
    }

    /// Whether only a real desktop or device would send it, so that a replay would not.
    pub(crate) fn is_from_outside(&self) -> bool {
        match self.kind() {
            // A window may still be shown, hidden, sized by the game, and closed.
            SDL2_WINDOW => !matches!(self.0[12], 1 | 2 | 6 | 14),
            0x202 | 0x203 | 0x206 | 0x207 | 0x210 | 0x219 => false,
            // Real joysticks cannot be opened, so this is the script's gamepad.
            0x600..0x700 => false,
            // Displays, windows, keys, mice, touches, the clipboard, drops and so on.
            kind => (0x150..0x2000).contains(&kind),
        }
    }

    /// What a player did, if it tells of that. What a replay works out for itself is left at zero.
    pub(crate) fn read(&self) -> Option<Message> {
        Some(match self.kind() {
            KEY_DOWN | KEY_UP if self.0[either(13, 37)] == 0 => {
                let scancode = i32::from_ne_bytes(self.bytes(either(16, 24)));
                Message::Key { scancode, keycode: 0, modifiers: 0, down: self.kind() == KEY_DOWN }
            }
            MOUSE_MOTION => {
                Message::Motion { position: self.pair(either(20, 28)), change: [0; 2], buttons: 0 }
            }
            BUTTON_DOWN | BUTTON_UP => Message::Button {
                button: self.0[either(16, 24)],
                down: self.kind() == BUTTON_DOWN,
                clicks: 0,
                position: self.pair(either(20, 28)),
            },
            MOUSE_WHEEL => Message::Wheel { turn: self.pair(either(16, 24)), position: [0; 2] },
            _ => return None,
        })
    }
}

impl Message {
    /// Its type of event.
    pub(crate) fn kind(&self) -> u32 {
        self.to_event(0, is_sdl3()).0.kind()
    }

    /// Adds it to SDL's queue, through the filters.
    pub(crate) fn push(&self, window_id: u32) {
        type Push = extern "C" fn(&mut PaddedEvent) -> c_int;
        // sdl2-compat cannot pass a text down to SDL3, and garbles the wheel on its way.
        if is_compat()
            && matches!(self, Self::Text(_) | Self::Wheel { .. })
            && let Some(address) = loader::in_sdl3(c"SDL_PushEvent")
        {
            // SAFETY: It is SDL3's function, which has this type.
            let push = unsafe { std::mem::transmute::<usize, Push>(address) };
            push(&mut self.to_event(window_id, true));
        } else {
            original!(SDL_PushEvent: Push)(&mut self.to_event(window_id, is_sdl3()));
        }
    }

    fn to_event(&self, window_id: u32, is_sdl3: bool) -> PaddedEvent {
        let either = |sdl2: usize, sdl3: usize| if is_sdl3 { sdl3 } else { sdl2 };
        let pair = |pair: [i32; 2]| {
            pair.map(|it| if is_sdl3 { (it as f32).to_ne_bytes() } else { it.to_ne_bytes() })
        };
        let mut event = Event([0; 56]);
        event.set(either(8, 16), &window_id.to_ne_bytes());
        let kind = match *self {
            Self::Key { scancode, keycode, modifiers, down } => {
                event.set(either(12, 36), &[down.into()]);
                event.set(either(16, 24), &scancode.to_ne_bytes());
                event.set(either(20, 28), &keycode.to_ne_bytes());
                event.set(either(24, 32), &modifiers.to_ne_bytes());
                if down { KEY_DOWN } else { KEY_UP }
            }
            Self::Text(text) => {
                let address = (text.as_ptr() as usize).to_ne_bytes();
                event.set(either(12, 24), if is_sdl3 { &address } else { text.to_bytes() });
                TEXT_INPUT
            }
            Self::Motion { position, change, buttons } => {
                event.set(either(16, 24), &buttons.to_ne_bytes());
                event.set(either(20, 28), pair(position).as_flattened());
                event.set(either(28, 36), pair(change).as_flattened());
                MOUSE_MOTION
            }
            Self::Button { button, down, clicks, position } => {
                event.set(either(16, 24), &[button, down.into(), clicks]);
                event.set(either(20, 28), pair(position).as_flattened());
                if down { BUTTON_DOWN } else { BUTTON_UP }
            }
            Self::Wheel { turn, position } => {
                event.set(either(16, 44), turn.map(i32::to_ne_bytes).as_flattened());
                event.set(
                    either(28, 24),
                    turn.map(|notches| (notches as f32).to_ne_bytes()).as_flattened(),
                );
                event.set(36, pair(position).as_flattened());
                MOUSE_WHEEL
            }
            Self::Window(_, kind) if is_sdl3 => kind,
            Self::Window(number, _) => {
                event.set(12, &[number]);
                SDL2_WINDOW
            }
        };
        event.set(0, &kind.to_ne_bytes());
        PaddedEvent(event, [0; 72])
    }
}

/// Installs a filter of events. SDL2 then empties its queue, so what the game has put there is put back.
pub(crate) fn set_event_filter(filter: Filter) {
    const ADD: c_int = 0;
    const GET: c_int = 2;
    type Peep = extern "C" fn(&mut Event, c_int, c_int, u32, u32) -> c_int;
    let peep =
        |event: &mut Event, action| original!(SDL_PeepEvents: Peep)(event, 1, action, 0, 0xffff);
    let (mut queued, mut event) = (Vec::new(), Event([0; 56]));
    while !is_sdl3() && !is_compat() && peep(&mut event, GET) == 1 {
        queued.extend((!event.is_from_outside()).then_some(Event(event.0)));
    }
    original!(SDL_SetEventFilter: extern "C" fn(Filter, usize))(filter, 0);
    queued.iter_mut().for_each(|event| _ = peep(event, ADD));
}

/// `SDL_EventFilter`.
pub(crate) type Filter = extern "C" fn(user_data: usize, event: &mut Event) -> Bool;
