//! The end of a tick: its lines are written, the clock moves, and the next tick's input arrives.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use crate::blend::{Blend, Paint};
use crate::canvas::{CANVAS, Canvas, Image};
use crate::geometry::{Place, Rect};
use crate::names::Lineage;
use crate::protocol::{self, Report};
use crate::sdl::{self, Renderer, Texture, Window};
use crate::session::{self, inside, locked};
use crate::textures::Texels;
use crate::{clock, input, pixels, view, window};

/// The tick that is being drawn.
static TICK: AtomicU32 = AtomicU32::new(0);
/// The game's calls to `rand` and its kin in this tick.
pub(crate) static RANDOM_CALLS: AtomicU32 = AtomicU32::new(0);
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
        if sdl::SDL_GetRenderTarget(renderer) != Texture::NULL {
            return;
        }
        for bar in view::letterbox_bars(renderer, window::size(window)) {
            canvas.writer.target(None);
            canvas.writer.clip(None);
            canvas.fill(Place::of(bar.to_float()), Paint { tint: [0, 0, 0, 255], ..COPY });
        }
    });
}

/// Follows `SDL_UpdateWindowSurface`. The surface is one texture, drawn over the whole screen.
pub(crate) fn surface_presented(window: Window) {
    presented(window, |canvas| {
        let Some((size, rgba)) = pixels::of_surface(sdl::SDL_GetWindowSurface(window)) else {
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
    if is_blocked || input::is_expected() {
        WAS_IDLE.store(true, Relaxed);
        end();
    } else if LAST_REPORTED.swap(current(), Relaxed) != current() {
        session::report(Report::AwaitsInput(current()));
    }
}

fn end() {
    let tick = TICK.fetch_add(1, Relaxed);
    if tick == 0 {
        session::report(Report::Presented);
    }
    if let Some(path) = &session::get().recording {
        match inside(|| save_own_picture(tick).and_then(|()| write(path, tick))) {
            Ok(()) => {}
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                session::stop(Report::SecondProcess)
            }
            Err(_) => session::stop(Report::CannotWrite),
        }
        if tick == session::get().last_tick {
            session::finish();
        }
    }
    clock::next_tick();
    input::deliver(tick + 1);
}

fn write(path: &Path, tick: u32) -> io::Result<()> {
    static FILE: Mutex<Option<File>> = Mutex::new(None);
    static UPLOADS: AtomicU32 = AtomicU32::new(0);
    let note = format!("calls to rand: {}", RANDOM_CALLS.swap(0, Relaxed));
    let ended = locked(&CANVAS, |canvas| canvas.present(&note));
    UPLOADS.fetch_add(ended.is_upload.into(), Relaxed);
    if tick == session::get().last_tick && UPLOADS.load(Relaxed) > tick.div_ceil(2) {
        session::report(Report::ComposedOnCpu);
    }
    locked(&FILE, |file| match file {
        Some(file) => file.write_all(ended.lines.as_bytes()),
        None => file.insert(File::create_new(path)?).write_all(ended.lines.as_bytes()),
    })
}

fn save_own_picture(tick: u32) -> io::Result<()> {
    static WANTED: LazyLock<BTreeSet<u32>> =
        LazyLock::new(|| session::read(protocol::OWN_TICKS).lines().flat_map(str::parse).collect());
    let Some(window) = window::focused().filter(|_| WANTED.contains(&tick)) else { return Ok(()) };
    // The software renderer draws into the window's surface.
    let Some((size, rgba)) = pixels::of_surface(sdl::SDL_GetWindowSurface(window)) else {
        return Ok(());
    };
    let bytes = [size.map(i32::to_le_bytes).as_flattened(), &rgba].concat();
    std::fs::write(session::get().folder.join(protocol::own_picture(tick)), bytes)
}
