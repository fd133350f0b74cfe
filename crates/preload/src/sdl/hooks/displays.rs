//! Hooks that give the game one display with one mode, whichever function it asks.

use std::ffi::c_int;

use crate::geometry::Rect;
use crate::sdl::abi::{
    self, Bool, DISPLAY, SDL2_MODE, SDL3_MODE, Sdl2Mode, Sdl3Mode, Status, Window,
};
use crate::sdl::gate::wants_sdl_call;

const DOTS_PER_INCH: f32 = 96.0;

hooks! { real if wants_sdl_call;
    fn SDL_GetDesktopDisplayMode | SDL_GetCurrentDisplayMode(display: u32, mode: *mut Sdl2Mode) -> usize {
        // SAFETY: This is such a call.
        unsafe { abi::fixed_mode(real(display, mode), mode) }
    }
    fn SDL_GetDisplayMode(display: c_int, index: c_int, mode: *mut Sdl2Mode) -> usize {
        // SAFETY: This is such a call. An index past the only mode gets SDL's own error.
        unsafe { abi::fixed_mode(real(display, if index == 0 { 0 } else { -1 }, mode), mode) }
    }
    fn SDL_GetWindowDisplayMode(window: Window, mode: *mut Sdl2Mode) -> usize {
        // SAFETY: This is such a call.
        unsafe { abi::fixed_mode(real(window, mode), mode) }
    }
    fn SDL_GetNumVideoDisplays | SDL_GetNumDisplayModes(display: c_int) -> c_int {
        real(display).min(1)
    }
    fn SDL_GetDisplayBounds | SDL_GetDisplayUsableBounds(display: u32, rect: *mut Rect) -> Status {
        let status = real(display, rect);
        if status.is_success() {
            // SAFETY: SDL has just written a rectangle there.
            unsafe { rect.write(Rect::of_size(DISPLAY)) }
        }
        status
    }
}

hooks! { _real if wants_sdl_call;
    fn SDL_GetClosestDisplayMode(_display: c_int, wanted: *const Sdl2Mode, closest: *mut Sdl2Mode) -> *mut Sdl2Mode {
        // SAFETY: Each is null or a mode, and the two may be the same.
        unsafe {
            let fits = wanted.as_ref().is_some_and(|&[_, w, h, _]| w <= DISPLAY[0] && h <= DISPLAY[1]);
            if !fits || closest.is_null() {
                return std::ptr::null_mut();
            }
            closest.write(SDL2_MODE);
        }
        closest
    }
    fn SDL_GetClosestFullscreenDisplayMode(
        _display: u32, w: c_int, h: c_int, _rate: f32, _is_dense: bool, closest: Option<&mut Sdl3Mode>,
    ) -> Bool {
        closest.into_iter().for_each(|closest| *closest = SDL3_MODE);
        Bool::of(w <= DISPLAY[0] && h <= DISPLAY[1])
    }
    fn SDL_GetFullscreenDisplayModes(_display: u32, count: Option<&mut c_int>) -> *mut [Option<&'static Sdl3Mode>; 2] {
        type List = [Option<&'static Sdl3Mode>; 2];
        let list = original!(SDL_malloc: extern "C" fn(usize) -> *mut List)(size_of::<List>());
        if !list.is_null() {
            // SAFETY: That much has just been allocated. The game frees it.
            unsafe { list.write([Some(&SDL3_MODE), None]) }
        }
        count.into_iter().for_each(|count| *count = (!list.is_null()).into());
        list
    }
    fn SDL_GetDisplayDPI(
        _display: c_int, diagonal: Option<&mut f32>, across: Option<&mut f32>, down: Option<&mut f32>,
    ) -> Status {
        [diagonal, across, down].into_iter().flatten().for_each(|dots| *dots = DOTS_PER_INCH);
        Status::success()
    }
    fn SDL_GetDisplayContentScale | SDL_GetWindowDisplayScale(_of: usize) -> f32 {
        1.0
    }
}
