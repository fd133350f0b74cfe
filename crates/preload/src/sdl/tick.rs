//! The end of a tick: its draws are sent, the clock moves, and the next tick's input arrives.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::abi::{self, Renderer, Texture, Window};
use super::canvas::CANVAS;
use super::{input, pixels, pygame, software, surfaces, window};
use crate::geometry::{Place, Rect};
use crate::protocol::{Message, Paint, Report};
use crate::session::{self, inside, locked};
use crate::tick::{self, current};
use crate::{clock, link, schedule};

/// Whether the last tick passed while the game only waited.
static WAS_IDLE: AtomicBool = AtomicBool::new(false);

/// Follows `SDL_RenderPresent`.
pub(crate) fn renderer_presented(renderer: Renderer) {
    let Some(window) = window::of_renderer(renderer) else { return };
    presented(window, || {
        locked(&CANVAS, |canvas| {
            if abi::SDL_GetRenderTarget(renderer) != Texture::NULL {
                return;
            }
            for bar in abi::letterbox_bars(renderer, window::size(window)) {
                canvas.writer.target(None);
                canvas.writer.clip(None);
                canvas
                    .fill(Place::of(bar.to_float()), Paint { tint: [0, 0, 0, 255], ..Paint::COPY });
            }
        })
    });
}

/// Follows `SDL_UpdateWindowSurface`, of these rectangles or of the whole.
pub(crate) fn surface_presented(window: Window, rects: Option<&[Rect]>) {
    presented(window, || {
        let surface = inside(|| abi::SDL_GetWindowSurface(window));
        software::present(surfaces::set_window(surface), rects);
    });
}

/// Follows a swap of OpenGL's buffers in a game that a person plays.
pub(crate) fn played_swap(window: Window) {
    presented(window, || ());
}

fn presented(window: Window, last_draws: impl FnOnce()) {
    if !window::claim_screen(window) {
        return locked(&CANVAS, |canvas| canvas.writer.unsupported(window::SECOND_WINDOW));
    }
    session::claim_game_thread();
    if !session::is_played() {
        locked(&CANVAS, |canvas| canvas.resize_screen(window::size(window)));
        last_draws();
    }
    WAS_IDLE.store(false, Relaxed);
    pygame::letting_threads_run(end);
}

/// Follows a look at an empty queue of events. Some games present only after input, and input comes
/// only with ticks, so ticks pass with the same picture while such a game waits for some.
pub(crate) fn found_no_event(is_blocked: bool) {
    /// A game that draws at all would have presented by now.
    const IDLE: u64 = 250 * clock::MILLISECOND;
    static LAST_REPORTED: AtomicU32 = AtomicU32::new(0);
    clock::run_timers(clock::read());
    let patience = if WAS_IDLE.load(Relaxed) { clock::TICK } else { IDLE };
    if current() == 0 || clock::since_tick_start() < patience {
        return;
    }
    if is_blocked || schedule::is_busy(current()) {
        WAS_IDLE.store(true, Relaxed);
        end();
    } else if LAST_REPORTED.swap(current(), Relaxed) != current() {
        link::report(Report::AwaitsInput(current()));
    }
}

fn end() {
    if tick::wants_own_picture() {
        inside(send_own_picture);
    }
    tick::end(|note| {
        let finished = locked(&CANVAS, |canvas| canvas.present(note));
        if finished.is_upload {
            software::start();
        }
        finished
    });
    input::deliver(current());
}

fn send_own_picture() {
    // The software renderer draws into the window's surface.
    let surface = window::focused().map(abi::SDL_GetWindowSurface);
    if let Some((size, rgba)) = surface.and_then(pixels::of_surface) {
        link::send(&Message::OwnPicture(size.map(i32::cast_unsigned), rgba));
    }
}
