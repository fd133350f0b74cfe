//! Hooks for the queue of events, and for asking how the keyboard and the mouse stand.

use std::ffi::c_int;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::clock;
use crate::sdl::abi::{self, Bool, Event, Filter, Status, Window};
use crate::sdl::devices::{KEYS, MODIFIERS, MOUSE};
use crate::sdl::gate::wants_sdl_call;
use crate::sdl::input::{self, GAME_FILTER};
use crate::sdl::tick;
use crate::session::{inside, is_game_thread, locked};
use crate::text::Text;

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

/// Follows a look for input that may have found none.
fn looked(has_found: bool) {
    if !has_found && is_game_thread() {
        tick::found_no_event(false);
    }
}

/// `SDL_AppIterate_func`. It returns 0 to go on.
type Iterate = extern "C" fn(state: usize) -> c_int;

static GAME_ITERATE: Mutex<Option<Iterate>> = Mutex::new(None);

/// At the rate "waitevent", SDL3's main loop waits out of the hooks' sight. So the wait is made here.
extern "C" fn iterate_and_wait(state: usize) -> c_int {
    let result = locked(&GAME_ITERATE, |iterate| *iterate).map_or(0, |iterate| iterate(state));
    let waits = || abi::SDL_GetHint(Text::of(c"SDL_MAIN_CALLBACK_RATE")).bytes() == b"waitevent";
    if result == 0 && inside(waits) {
        wait(std::ptr::null_mut(), -1);
    }
    result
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
        looked(found.get());
        found
    }
    /// A game may wait with this alone, and look at the queue or the keyboard's state.
    fn SDL_PumpEvents() -> () {
        real();
        looked(false);
    }
    fn SDL_EnterAppMainCallbacks(
        count: usize, arguments: usize, init: usize, iterate: Iterate, event: usize, quit: usize,
    ) -> c_int {
        locked(&GAME_ITERATE, |stored| *stored = Some(iterate));
        real(count, arguments, init, iterate_and_wait, event, quit)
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
        MODIFIERS.load(Relaxed).into()
    }
    fn SDL_SetModState(modifiers: u16) -> () {
        MODIFIERS.store(modifiers, Relaxed);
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
        input::warp(abi::position_argument([x2, y2], [x3, y3]));
    }
    fn SDL_WarpMouseGlobal(x2: c_int, y2: c_int, x3: f32, y3: f32) -> Status {
        input::warp(abi::position_argument([x2, y2], [x3, y3]));
        Status::success()
    }
    /// The real mouse is left free, so that a person's play can be written down as positions.
    fn SDL_SetRelativeMouseMode(is_relative: Bool) -> Status {
        locked(&MOUSE, |mouse| mouse.is_relative = is_relative.get());
        Status::success()
    }
    fn SDL_SetWindowRelativeMouseMode(_window: Window, is_relative: Bool) -> Status {
        locked(&MOUSE, |mouse| mouse.is_relative = is_relative.get());
        Status::success()
    }
    fn SDL_GetRelativeMouseMode | SDL_GetWindowRelativeMouseMode(_window: Window) -> Bool {
        Bool::of(locked(&MOUSE, |mouse| mouse.is_relative))
    }
    fn SDL_CaptureMouse(_is_captured: Bool) -> Status {
        Status::success()
    }
}
