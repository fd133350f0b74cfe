//! The functions that the recorder defines in place of Xlib's.

use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::input;
use super::xlib::{self, Display, Event, Window};
use crate::loader::Sdl;
use crate::protocol::Report;
use crate::session::{self, inside, wants_system_call};
use crate::text::Text;
use crate::{clock, link};

/// While a person plays an SDL game, the calls to Xlib are SDL's own.
fn wants_x11_call() -> bool {
    wants_system_call() && !(session::is_played() && Sdl::found().is_some())
}

/// Follows a call that has given the game an event, and may have taken it from the queue.
fn received(result: c_int, display: Display, event: &mut Event, is_taken: bool) -> c_int {
    /// GLFW takes a release and a press that lie closer than 20 ms for a key that repeats.
    const KEY_GAP: u64 = 21;
    static LAST_KEY: AtomicU64 = AtomicU64::new(0);
    if !(xlib::KEY_PRESS..=xlib::LEAVE).contains(&event.kind) {
        return result;
    }
    if session::is_played() && is_taken {
        input::note_played(display, event);
    }
    event.time = (clock::UPTIME + clock::now()) / clock::MILLISECOND;
    if event.kind <= xlib::KEY_RELEASE {
        event.time = event.time.max(LAST_KEY.load(Relaxed) + KEY_GAP);
        LAST_KEY.fetch_max(if is_taken { event.time } else { 0 }, Relaxed);
    }
    result
}

/// The same for a call that tells whether it found one.
fn checked(found: c_int, display: Display, event: &mut Event) -> c_int {
    if found == 0 { found } else { received(found, display, event, true) }
}

hooks! { real if wants_x11_call;
    fn XOpenDisplay(name: Text) -> Display {
        if !session::is_played() && session::get().settings.display.is_none() {
            link::stop(Report::NeedsDisplay);
        }
        link::open();
        session::claim_process();
        let display = inside(|| real(name));
        if display != 0 {
            input::opened(display);
        }
        display
    }

    fn XCloseDisplay(display: Display) -> c_int {
        input::closed(display, None);
        inside(|| real(display))
    }

    fn XDestroyWindow | XUnmapWindow(display: Display, window: Window) -> c_int {
        input::closed(display, Some(window));
        real(display, window)
    }

    fn XMapWindow | XMapRaised(display: Display, window: Window) -> c_int {
        let result = real(display, window);
        if !session::is_played() {
            input::shown(display, window);
        }
        result
    }

    fn XNextEvent(display: Display, event: &mut Event) -> c_int {
        received(real(display, event), display, event, true)
    }

    fn XPeekEvent(display: Display, event: &mut Event) -> c_int {
        received(real(display, event), display, event, false)
    }

    fn XIfEvent(display: Display, event: &mut Event, test: usize, data: usize) -> c_int {
        received(real(display, event, test, data), display, event, true)
    }

    fn XCheckIfEvent(display: Display, event: &mut Event, test: usize, data: usize) -> c_int {
        checked(real(display, event, test, data), display, event)
    }

    fn XCheckTypedEvent | XCheckMaskEvent(display: Display, kind: usize, event: &mut Event) -> c_int {
        checked(real(display, kind, event), display, event)
    }

    fn XCheckTypedWindowEvent | XCheckWindowEvent(
        display: Display, window: Window, kind: usize, event: &mut Event,
    ) -> c_int {
        checked(real(display, window, kind, event), display, event)
    }
}
