//! The display and the renderer that a game is told of, in each SDL's terms.

use std::ffi::c_int;

use super::functions::{SDL_GetRendererProperties, SDL_SetNumberProperty};
use super::types::Renderer;
use super::version::is_sdl3;
use crate::text::Text;

/// The size of the display. It is that of SDL's own driver for no display.
pub(crate) const DISPLAY: [i32; 2] = [1024, 768];
const REFRESH_RATE: c_int = 60;
const XRGB8888: u32 = 0x1616_1804;
/// The largest side of a texture, as on most GPUs.
const MAX_TEXTURE_SIDE: c_int = 16_384;

/// SDL2's `SDL_DisplayMode`: the format, the size and the rate. A pointer of the driver's follows.
pub(crate) type Sdl2Mode = [c_int; 4];
pub(crate) const SDL2_MODE: Sdl2Mode = [XRGB8888 as c_int, DISPLAY[0], DISPLAY[1], REFRESH_RATE];

/// SDL3's: the display, format, size, density, rate, the rate as a ratio, and a null pointer.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Sdl3Mode([u32; 10]);

pub(crate) static SDL3_MODE: Sdl3Mode = {
    let [width, height, rate] = [DISPLAY[0] as u32, DISPLAY[1] as u32, REFRESH_RATE as u32];
    Sdl3Mode([1, XRGB8888, width, height, 1f32.to_bits(), (rate as f32).to_bits(), rate, 1, 0, 0])
};

/// Replaces the answer of SDL2, which fills in a mode, or of SDL3, which returns one.
///
/// # Safety
/// Both must come from a call that asks for a display's mode.
pub(crate) unsafe fn fixed_mode(result: usize, sdl2_mode: *mut Sdl2Mode) -> usize {
    if is_sdl3() {
        return if result == 0 { 0 } else { &raw const SDL3_MODE as usize };
    }
    if result as c_int == 0 && !sdl2_mode.is_null() {
        // SAFETY: SDL2 has just written a mode there.
        unsafe { sdl2_mode.write(SDL2_MODE) }
    }
    result
}

/// SDL2's `SDL_RendererInfo`.
#[repr(C)]
pub(crate) struct RendererInfo {
    name: Text,
    flags: u32,
    formats: [u32; 17],
    max_texture_size: [c_int; 2],
}

impl RendererInfo {
    pub(crate) fn accelerate(&mut self) {
        const SOFTWARE: u32 = 1;
        const ACCELERATED: u32 = 2;
        self.flags = self.flags & !SOFTWARE | ACCELERATED;
        self.max_texture_size = [MAX_TEXTURE_SIDE; 2];
    }
}

/// Gives SDL3's software renderer the limit that it lacks, and returns it.
pub(crate) fn with_texture_limit(renderer: Renderer) -> Renderer {
    if is_sdl3() && renderer != Renderer::NULL {
        let name = Text::of(c"SDL.renderer.max_texture_size");
        SDL_SetNumberProperty(SDL_GetRendererProperties(renderer), name, MAX_TEXTURE_SIDE.into());
    }
    renderer
}
