//! Hooks for the queue of events, and for asking how the keyboard and the mouse stand.

use std::ffi::c_int;
use std::sync::atomic::AtomicU8;

use crate::clock;
use crate::sdl::abi::{self, Bool, Event, Window};
use crate::sdl::devices::{self, KEYS, MOUSE};
use crate::sdl::gate::wants_sdl_call;
use crate::sdl::input::{self, Filter, GAME_FILTER};
use crate::sdl::tick;
use crate::session::{inside, is_game_thread, locked};

fn poll(event: *mut Event) -> bool {
    original!(SDL_PollEvent: extern "C" fn(*mut Event) -> Bool)(event).get()
}

/// Waits on the virtual clock for an event, for at most `milliseconds` unless that is negative.
fn wait(event: *mut Event, milliseconds: c_int) -> Bool {
    for waited in 0_i64.. {
        if poll(event) {
            break;
        }
        if waited == i64::from(milliseconds) {
            return Bool::of(false);
        }
        clock::sleep(clock::MILLISECOND);
        if is_game_thread() {
            tick::found_no_event(milliseconds < 0);
        }
    }
    Bool::of(true)
}

/// Gives a position to the game.
fn give(position: [i32; 2], outs: [Option<&mut u32>; 2]) {
    for (value, out) in position.into_iter().zip(outs) {
        if let Some(out) = out {
            *out = abi::coordinate(value);
        }
    }
}

hooks! {
    real if wants_sdl_call;

    fn SDL_PollEvent(event: *mut Event) -> Bool {
        let found = real(event);
        if !found.get() && is_game_thread() {
            tick::found_no_event(false);
        }
        found
    }

    fn SDL_PushEvent(event: *mut Event) -> c_int {
        input::pushing(|| real(event))
    }

    fn SDL_GetKeyboardState(count: *mut c_int) -> *const AtomicU8 {
        // Both SDLs have as many keys as `KEYS`.
        inside(|| real(count));
        KEYS.as_ptr()
    }
}

hooks! {
    _real if wants_sdl_call;

    fn SDL_WaitEvent(event: *mut Event) -> Bool {
        wait(event, -1)
    }

    fn SDL_WaitEventTimeout(event: *mut Event, milliseconds: c_int) -> Bool {
        wait(event, milliseconds)
    }

    fn SDL_SetEventFilter(filter: Option<Filter>, user_data: usize) -> () {
        locked(&GAME_FILTER, |stored| *stored = (filter, user_data));
    }

    fn SDL_GetEventFilter(
        filter: Option<&mut Option<Filter>>, user_data: Option<&mut usize>,
    ) -> Bool {
        let stored = locked(&GAME_FILTER, |stored| *stored);
        filter.into_iter().for_each(|out| *out = stored.0);
        user_data.into_iter().for_each(|out| *out = stored.1);
        Bool::of(stored.0.is_some())
    }

    fn SDL_GetModState() -> u32 {
        devices::modifiers().into()
    }

    fn SDL_GetMouseState | SDL_GetGlobalMouseState(
        x: Option<&mut u32>, y: Option<&mut u32>,
    ) -> u32 {
        locked(&MOUSE, |mouse| {
            give(mouse.position, [x, y]);
            mouse.buttons
        })
    }

    fn SDL_GetRelativeMouseState(x: Option<&mut u32>, y: Option<&mut u32>) -> u32 {
        locked(&MOUSE, |mouse| {
            give(std::mem::take(&mut mouse.change), [x, y]);
            mouse.buttons
        })
    }

    /// The position is in integer registers for SDL2, and in floating-point ones for SDL3.
    fn SDL_WarpMouseInWindow(_window: Window, x2: c_int, y2: c_int, x3: f32, y3: f32) -> () {
        let position = abi::position_argument([x2, y2], [x3, y3]);
        locked(&MOUSE, |mouse| mouse.position = position);
    }
}
