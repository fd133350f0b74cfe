//! The game's windows, kept alike with and without a display, and which of them is the screen.

use std::sync::Mutex;

use super::abi::{self, DISPLAY, Renderer, Window};
use crate::session::{self, inside, locked};

pub(crate) const SECOND_WINDOW: &str = "drawing in a second window";
struct Windows {
    open: Vec<Window>,
    /// The first to be drawn in, of those that are open.
    screen: Option<Window>,
}

static WINDOWS: Mutex<Windows> = Mutex::new(Windows { open: Vec::new(), screen: None });

/// Whether SDL's windows can have OpenGL: a player's can, and else those of the offscreen driver.
pub(crate) fn has_opengl() -> bool {
    session::is_played() || session::get().settings.has_opengl
}

/// The size of the window that OpenGL draws in, if that is one of SDL's.
pub(crate) fn gl_size() -> Option<[i32; 2]> {
    focused().filter(|_| has_opengl()).map(size)
}

/// A game's flags, less those that need a GPU or would let the desktop decide the window's size.
pub(crate) fn plain_flags(flags: u64) -> u64 {
    const FULLSCREEN: u64 = 0x1001;
    const OPENGL: u64 = 0x2;
    const VULKAN: u64 = 0x1000_0000;
    const HIDDEN: u64 = 0x8;
    const RESIZABLE: u64 = 0x20;
    const MINIMIZED_OR_MAXIMIZED: u64 = 0xc0;
    const HIGH_DENSITY: u64 = 0x2000;
    let gpu = if has_opengl() { VULKAN } else { VULKAN | OPENGL };
    flags & !(FULLSCREEN | gpu | HIDDEN | RESIZABLE | MINIMIZED_OR_MAXIMIZED | HIGH_DENSITY)
}

/// The size for a window. One that asks for none means to fill the display.
pub(crate) fn plain_size(width: i32, height: i32) -> [i32; 2] {
    if width > 0 && height > 0 { [width, height] } else { DISPLAY }
}

/// A window's flags, as they would be if it had the keyboard and the mouse.
pub(crate) fn focused_flags(flags: u64) -> u64 {
    const FOCUS: u64 = 0x600;
    abi::window_flags(flags) | FOCUS
}

pub(crate) fn opened(window: Window) {
    locked(&WINDOWS, |windows| windows.open.push(window));
}

/// Forgets a window, or with `None` all of them.
pub(crate) fn closed(window: Option<Window>) {
    locked(&WINDOWS, |windows| {
        windows.open.retain(|&other| window.is_some_and(|window| window != other));
        windows.screen = windows.screen.filter(|screen| windows.open.contains(screen));
    });
}

/// The window that input goes to.
pub(crate) fn focused() -> Option<Window> {
    locked(&WINDOWS, |windows| windows.screen.or(windows.open.last().copied()))
}

/// Makes a window the screen if none is, and says whether it is the screen.
pub(crate) fn claim_screen(window: Window) -> bool {
    locked(&WINDOWS, |windows| *windows.screen.get_or_insert(window) == window)
}

pub(crate) fn of_renderer(renderer: Renderer) -> Option<Window> {
    let owns =
        |window: &Window| renderer != Renderer::NULL && abi::SDL_GetRenderer(*window) == renderer;
    locked(&WINDOWS, |windows| windows.open.iter().copied().find(owns))
}

pub(crate) fn size(window: Window) -> [i32; 2] {
    let (mut width, mut height) = (1, 1);
    inside(|| abi::SDL_GetWindowSize(window, &mut width, &mut height));
    [width, height]
}
