//! Asking a surface how its pixels are stored, and how it is blitted.

#![allow(non_snake_case, reason = "functions have SDL's names")]

use std::ffi::c_int;

use super::types::{Bool, Palette, Status, Surface};
use super::version::{either, is_sdl3};
use crate::geometry::Rect;

imports! {
    fn SDL_UnlockSurface(surface: Surface);
    fn SDL_GetSurfaceBlendMode(surface: Surface, mode: &mut u32);
    fn SDL_GetSurfaceAlphaMod(surface: Surface, alpha: &mut u8);
    fn SDL_GetSurfaceColorMod(surface: Surface, r: &mut u8, g: &mut u8, b: &mut u8);

    fn SDL_GetClipRect(surface: Surface, rect: &mut Rect);
    fn SDL_HasColorKey(surface: Surface) -> Bool;
    fn SDL_GetColorKey(surface: Surface, key: &mut u32) -> Status;
    fn SDL_PixelFormatEnumToMasks(
        format: u32, bits: &mut c_int, r: &mut u32, g: &mut u32, b: &mut u32, a: &mut u32
    ) -> Bool;

    fn SDL_GetSurfaceClipRect(surface: Surface, rect: &mut Rect);
    fn SDL_SurfaceHasColorKey(surface: Surface) -> Bool;
    fn SDL_GetSurfaceColorKey(surface: Surface, key: &mut u32) -> Status;
    fn SDL_GetSurfacePalette(surface: Surface) -> Option<&'static Palette>;
    fn SDL_GetMasksForPixelFormat(
        format: u32, bits: &mut c_int, r: &mut u32, g: &mut u32, b: &mut u32, a: &mut u32
    ) -> Bool;
}

/// The start of SDL2's `SDL_PixelFormat`.
#[repr(C)]
struct Sdl2Format {
    format: u32,
    palette: Option<&'static Palette>,
}

/// None of these may be asked of a null surface.
impl Surface {
    /// Its pixel format, and the colours of its palette.
    pub(crate) fn format(self) -> (u32, Vec<[u8; 4]>) {
        assert!(self != Self::NULL);
        // SAFETY: The surface is alive. SDL3's second field is the format, and SDL2's points to it.
        let (format, palette) = unsafe {
            if is_sdl3() {
                (*((self.0 + 4) as *const u32), SDL_GetSurfacePalette(self))
            } else {
                let format = &**((self.0 + 8) as *const *const Sdl2Format);
                (format.format, format.palette)
            }
        };
        (format, palette.map(|palette| palette.colors().to_vec()).unwrap_or_default())
    }

    /// Whether it is run-length encoded, so that its pixels are there only while it is locked.
    pub(crate) fn is_encoded(self) -> bool {
        assert!(self != Self::NULL);
        // SAFETY: The surface is alive, and begins with its flags. The bit is the same in both SDLs.
        unsafe { *(self.0 as *const u32) & 2 != 0 }
    }

    pub(crate) fn color_key(self) -> Option<u32> {
        let mut key = 0;
        // Asking for a key that is not there would set the game's error.
        let has_key = either::<fn(_) -> _>(SDL_HasColorKey, SDL_SurfaceHasColorKey)(self).get();
        let get = either::<fn(_, &mut _) -> _>(SDL_GetColorKey, SDL_GetSurfaceColorKey);
        (has_key && get(self, &mut key).is_success()).then_some(key)
    }

    pub(crate) fn clip(self) -> Rect {
        let mut clip = Rect::default();
        either::<fn(_, &mut _)>(SDL_GetClipRect, SDL_GetSurfaceClipRect)(self, &mut clip);
        clip
    }

    /// Its blend mode, and what its colours and alpha are multiplied by.
    pub(crate) fn blend_and_tint(self) -> (u32, [u8; 4]) {
        let (mut mode, mut tint) = (0, [255; 4]);
        let [r, g, b, a] = &mut tint;
        SDL_GetSurfaceBlendMode(self, &mut mode);
        SDL_GetSurfaceColorMod(self, r, g, b);
        SDL_GetSurfaceAlphaMod(self, a);
        (mode, tint)
    }
}

/// The masks of a format's red, green, blue and alpha.
pub(crate) fn masks(format: u32) -> Option<[u32; 4]> {
    let mut masks = [0; 4];
    let [r, g, b, a] = &mut masks;
    let get = if is_sdl3() { SDL_GetMasksForPixelFormat } else { SDL_PixelFormatEnumToMasks };
    get(format, &mut 0, r, g, b, a).get().then_some(masks)
}
