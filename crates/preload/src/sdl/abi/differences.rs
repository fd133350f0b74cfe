//! Calls and arguments that SDL2 and SDL3 spell differently.

use std::ffi::c_int;

use super::functions::*;
use super::types::{Renderer, Surface, Texture, Window};
use super::version::{either, is_sdl3};
use crate::geometry::FRect;
use crate::text::Text;

/// Left alone, SDL3 seeds its generator from the real clock. SDL2 has none.
pub(crate) fn seed_own_generator(seed: u64) {
    if is_sdl3() {
        SDL_srand(seed);
    }
}

/// The pixel format and the size of a texture that is not null.
pub(crate) fn describe(texture: Texture) -> (u32, [i32; 2]) {
    if is_sdl3() {
        // SAFETY: The texture is alive, and SDL3's begins with these three public fields.
        let [format, width, height] = unsafe { *(texture.0 as *const [i32; 3]) };
        return (format as u32, [width, height]);
    }
    let (mut format, mut width, mut height) = (0, 0, 0);
    SDL_QueryTexture(texture, &mut format, &mut 0, &mut width, &mut height);
    (format, [width, height])
}

/// A new copy of a surface, in another pixel format.
pub(crate) fn convert_surface(surface: Surface, format: u32) -> Surface {
    match is_sdl3() {
        true => SDL_ConvertSurface(surface, format),
        false => SDL_ConvertSurfaceFormat(surface, format, 0),
    }
}

pub(crate) fn free_surface(surface: Surface) {
    either::<fn(_)>(SDL_FreeSurface, SDL_DestroySurface)(surface);
}

/// Whether a texture is filtered. The third mode is SDL2's best, and SDL3's for pixel art.
pub(crate) fn is_linear(texture: Texture) -> bool {
    let mut mode = 0;
    SDL_GetTextureScaleMode(texture, &mut mode);
    mode == 1 || (mode == 2 && !is_sdl3())
}

/// Whether triangles repeat their texture across and down. Only SDL3's do, by default if they leave it.
pub(crate) fn repeats(renderer: Renderer, leaves_texture: bool) -> [bool; 2] {
    const AUTO: c_int = 0;
    const WRAP: c_int = 2;
    let mut modes = [AUTO; 2];
    if is_sdl3() && SDL_GetVersion() >= 3_004_000 {
        let [across, down] = &mut modes;
        SDL_GetRenderTextureAddressMode(renderer, across, down);
    }
    modes.map(|mode| mode == WRAP || (mode == AUTO && leaves_texture && is_sdl3()))
}

/// What a texture's colours and alpha are multiplied by.
pub(crate) fn texture_tint(texture: Texture) -> [u8; 4] {
    let mut tint = [255; 4];
    let [r, g, b, a] = &mut tint;
    SDL_GetTextureColorMod(texture, r, g, b);
    SDL_GetTextureAlphaMod(texture, a);
    tint
}

/// A renderer's draw colour. SDL3 keeps floats, and its own conversion to bytes wraps those above 1.
pub(crate) fn draw_color(renderer: Renderer) -> [u8; 4] {
    let (mut bytes, mut floats) = ([0; 4], [0.0; 4]);
    if is_sdl3() {
        let [r, g, b, a] = &mut floats;
        SDL_GetRenderDrawColorFloat(renderer, r, g, b, a);
        return floats.map(|value| (value * 255.0).round() as u8);
    }
    let [r, g, b, a] = &mut bytes;
    SDL_GetRenderDrawColor(renderer, r, g, b, a);
    bytes
}

/// What a renderer multiplies colours by. Only SDL3 has such a scale.
pub(crate) fn color_scale(renderer: Renderer) -> f32 {
    let mut scale = 1.0;
    if is_sdl3() {
        SDL_GetRenderColorScale(renderer, &mut scale);
    }
    scale
}

/// Whether an upright copy to this rectangle is drawn. SDL2 skips one with a negative side.
pub(crate) fn is_drawn(dst: FRect) -> bool {
    is_sdl3() || (dst.w > 0.0 && dst.h > 0.0)
}

/// The argument of the functions that take an `SDL_Rect` in SDL2, and an `SDL_FRect` in SDL3.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct EitherRect([u32; 4]);

impl EitherRect {
    pub(crate) fn to_float(self) -> FRect {
        let [x, y, w, h] = self.0.map(|bits| either(bits as i32 as f32, f32::from_bits(bits)));
        FRect { x, y, w, h }
    }
}

/// The size of an `SDL_Vertex`, and the offsets of its position, colour and texture coordinates.
pub(crate) fn vertex_layout() -> (c_int, [usize; 3]) {
    either((20, [0, 8, 12]), (32, [0, 8, 24]))
}

/// Reads a vertex's colour: four bytes in SDL2, and four floats in SDL3.
///
/// # Safety
/// There must be such a colour at `at`.
pub(crate) unsafe fn vertex_color(at: *const u8) -> [u8; 4] {
    // SAFETY: This is the caller's promise.
    unsafe {
        match is_sdl3() {
            true => at.cast::<[f32; 4]>().read_unaligned().map(|it| (it * 255.0).round() as u8),
            false => at.cast::<[u8; 4]>().read(),
        }
    }
}

/// The text that SDL_ttf was given. SDL3's has a length, which is 0 for all of it.
pub(crate) fn text_argument(text: &Text, length: usize) -> &[u8] {
    if is_sdl3() && length > 0 { text.first(length) } else { text.bytes() }
}

/// The bits of a mouse coordinate, which is an integer in SDL2 and a float in SDL3.
pub(crate) fn coordinate(value: i32) -> u32 {
    either(value as u32, (value as f32).to_bits())
}

/// A position that SDL2 passes in integer registers, and SDL3 in floating-point ones.
pub(crate) fn position_argument(integers: [c_int; 2], floats: [f32; 2]) -> [i32; 2] {
    either(integers, floats.map(|value| value as i32))
}

pub(crate) fn is_event_enabled(kind: u32) -> bool {
    if is_sdl3() { SDL_EventEnabled(kind).get() } else { SDL_EventState(kind, -1) != 0 }
}

pub(crate) fn is_text_input_active(window: Window) -> bool {
    if is_sdl3() { SDL_TextInputActive(window) } else { SDL_IsTextInputActive() }.get()
}

/// `SDL_TimerCallback`. SDL2's takes the interval and the data, and SDL3's the data, id and interval.
pub(crate) type TimerCallback = extern "C" fn(usize, usize, usize) -> usize;

pub(crate) fn call_timer(callback: TimerCallback, data: usize, id: u32, interval: usize) -> usize {
    if is_sdl3() { callback(data, id as usize, interval) } else { callback(interval, data, 0) }
}

/// Where the width, height and flags start among the arguments of `SDL_CreateWindow`.
pub(crate) fn window_size_index() -> usize {
    either(3, 1)
}

/// The same for `SDL_CreateWindowAndRenderer`. The place for the new window follows them.
pub(crate) fn window_and_renderer_size_index() -> usize {
    either(0, 1)
}

/// A window's flags, of which SDL2 sets only the low half.
pub(crate) fn window_flags(returned: u64) -> u64 {
    either(returned & u64::from(u32::MAX), returned)
}

/// The second and third arguments of `SDL_CreateRenderer` that ask for the software renderer.
pub(crate) fn software_renderer() -> (usize, u32) {
    const SDL2_SOFTWARE: u32 = 1;
    (either(usize::MAX, c"software".as_ptr() as usize), SDL2_SOFTWARE)
}
