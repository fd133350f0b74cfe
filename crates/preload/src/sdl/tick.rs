//! The end of a tick: its draws are sent, the clock moves, and the next tick's input arrives.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::abi::{self, Renderer, Texture, Window};
use super::canvas::{CANVAS, Canvas, Image};
use super::textures::Texels;
use super::{input, pixels, window};
use crate::geometry::{Place, Rect};
use crate::names::Lineage;
use crate::protocol::{Blend, Message, Paint, Report};
use crate::session::{self, inside, locked};
use crate::{clock, link, schedule, seeds, threads};

/// The tick that is being drawn.
static TICK: AtomicU32 = AtomicU32::new(0);
/// Whether the last tick passed while the game only waited.
static WAS_IDLE: AtomicBool = AtomicBool::new(false);

const COPY: Paint = Paint { tint: [255; 4], blend: Blend::Replace, premultiplied: false };

pub(crate) fn current() -> u32 {
    TICK.load(Relaxed)
}

/// Follows `SDL_RenderPresent`.
pub(crate) fn renderer_presented(renderer: Renderer) {
    let Some(window) = window::of_renderer(renderer) else { return };
    presented(window, |canvas| {
        if abi::SDL_GetRenderTarget(renderer) != Texture::NULL {
            return;
        }
        for bar in abi::letterbox_bars(renderer, window::size(window)) {
            canvas.writer.target(None);
            canvas.writer.clip(None);
            canvas.fill(Place::of(bar.to_float()), Paint { tint: [0, 0, 0, 255], ..COPY });
        }
    });
}

/// Follows `SDL_UpdateWindowSurface`. The surface is one texture, drawn over the whole screen.
pub(crate) fn surface_presented(window: Window) {
    presented(window, |canvas| {
        let Some((size, rgba)) = pixels::of_surface(abi::SDL_GetWindowSurface(window)) else {
            return canvas.writer.unsupported("a window surface that SDL cannot convert");
        };
        let (image, whole) = (Image::WindowSurface, Rect::of_size(size));
        if canvas.get(&image).is_none_or(|texels| texels.size != size) {
            canvas.insert(image.clone(), Renderer::NULL, Texels::blank(size, false));
        }
        canvas.update(&image, whole, &rgba, Lineage::of("window surface"));
        canvas.writer.target(None);
        canvas.writer.clip(None);
        canvas.draw(&image, whole, Place::of(whole.to_float()), 0, COPY);
    });
}

fn presented(window: Window, last_draws: impl FnOnce(&mut Canvas)) {
    if !window::claim_screen(window) {
        return locked(&CANVAS, |canvas| canvas.writer.unsupported(window::SECOND_WINDOW));
    }
    session::claim_game_thread();
    if !session::is_played() {
        locked(&CANVAS, |canvas| {
            canvas.resize_screen(window::size(window));
            last_draws(canvas);
        });
    }
    WAS_IDLE.store(false, Relaxed);
    end();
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
    let tick = TICK.fetch_add(1, Relaxed);
    if session::get().settings.own_ticks.binary_search(&tick).is_ok() {
        inside(send_own_picture);
    }
    let note = format!("calls to rand: {}", seeds::take_random_calls());
    link::send(&Message::Tick(locked(&CANVAS, |canvas| canvas.present(note))));
    // After the last tick no grant comes, so none of the game's code runs again.
    schedule::await_grant(tick + 1);
    threads::settle();
    clock::next_tick();
    input::deliver(tick + 1);
}

fn send_own_picture() {
    // The software renderer draws into the window's surface.
    let surface = window::focused().map(abi::SDL_GetWindowSurface);
    if let Some((size, rgba)) = surface.and_then(pixels::of_surface) {
        link::send(&Message::OwnPicture(size.map(i32::cast_unsigned), rgba));
    }
}
