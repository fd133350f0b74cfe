//! The types of SDL2 and SDL3, and the functions that the recorder calls on them.
//!
//! A handle is a pointer that the game passed to the current call, or that SDL gave and the game has
//! not destroyed since. Nothing else makes one, which is why functions on handles are safe.

#![allow(non_snake_case, reason = "functions have SDL's names")]

use std::ffi::{CStr, c_char, c_int};

use crate::geometry::{FRect, Rect};
use crate::link::is_sdl3;

macro_rules! handles {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(transparent)]
        pub(crate) struct $name(usize);

        impl $name {
            pub(crate) const NULL: Self = Self(0);
        }
    )*};
}
handles!(Window, Renderer, Texture, Surface, Stream);

/// A C string that SDL or the game gave, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    /// The caller keeps `text` alive for as long as the result is used.
    pub(crate) const fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: It is a string, and it lives for as long as the call that it came with.
        unsafe { CStr::from_ptr(self.0) }.to_bytes()
    }

    /// Its first bytes, for a function that was given this length with it and needs no closing zero.
    pub(crate) fn first(&self, length: usize) -> &[u8] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: The game passed that many bytes, which live for as long as its call.
        unsafe { std::slice::from_raw_parts(self.0.cast(), length) }
    }

    pub(crate) fn to_text(self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }
}

/// SDL2's `int`, which is negative on failure, or SDL3's `bool`, of which only the low byte is set.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Status(c_int);

impl Status {
    pub(crate) fn success() -> Self {
        Self(is_sdl3().into())
    }

    pub(crate) fn is_success(self) -> bool {
        if is_sdl3() { self.0 as u8 != 0 } else { self.0 >= 0 }
    }
}

/// An answer of yes or no, from either SDL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Bool(c_int);

impl Bool {
    pub(crate) fn of(value: bool) -> Self {
        Self(value.into())
    }

    pub(crate) fn get(self) -> bool {
        self.0 as u8 != 0
    }
}

/// The public fields of a surface.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SurfaceFields {
    pub(crate) size: [i32; 2],
    pub(crate) pitch: i32,
    pub(crate) pixels: *const u8,
    pub(crate) references: i32,
}

impl Surface {
    pub(crate) fn fields(self) -> Option<SurfaceFields> {
        if self == Self::NULL {
            return None;
        }
        let [size, pitch, pixels, references] =
            if is_sdl3() { [8, 16, 24, 32] } else { [16, 24, 32, 88] };
        // SAFETY: The surface is alive, and these are the offsets of its fields in each SDL's header.
        Some(unsafe {
            SurfaceFields {
                size: *((self.0 + size) as *const _),
                pitch: *((self.0 + pitch) as *const _),
                pixels: *((self.0 + pixels) as *const _),
                references: *((self.0 + references) as *const _),
            }
        })
    }
}

impl Texture {
    /// The pixel format and the size of a texture that is not null.
    pub(crate) fn describe(self) -> (u32, [i32; 2]) {
        if is_sdl3() {
            // SAFETY: The texture is alive, and SDL3's begins with these three public fields.
            let [format, width, height] = unsafe { *(self.0 as *const [i32; 3]) };
            return (format as u32, [width, height]);
        }
        let (mut format, mut width, mut height) = (0, 0, 0);
        SDL_QueryTexture(self, &mut format, &mut 0, &mut width, &mut height);
        (format, [width, height])
    }
}

/// The start of `SDL_Palette`.
#[repr(C)]
pub(crate) struct Palette {
    count: c_int,
    colors: *const [u8; 4],
}

impl Palette {
    pub(crate) fn colors(&self) -> &[[u8; 4]] {
        // SAFETY: Only SDL makes a palette, and it holds `count` colours.
        unsafe { std::slice::from_raw_parts(self.colors, self.count as usize) }
    }
}

// Both SDLs.
imports! {
    fn SDL_GetRenderer(window: Window) -> Renderer;
    fn SDL_GetRenderTarget(renderer: Renderer) -> Texture;
    fn SDL_GetRenderDrawColor(renderer: Renderer, r: &mut u8, g: &mut u8, b: &mut u8, a: &mut u8);
    fn SDL_GetRenderDrawBlendMode(renderer: Renderer, mode: &mut u32);
    fn SDL_GetTextureColorMod(texture: Texture, r: &mut u8, g: &mut u8, b: &mut u8);
    fn SDL_GetTextureAlphaMod(texture: Texture, alpha: &mut u8);
    fn SDL_GetTextureBlendMode(texture: Texture, mode: &mut u32);
    fn SDL_SetTextureScaleMode(texture: Texture, mode: c_int);
    fn SDL_GetWindowSize(window: Window, width: &mut c_int, height: &mut c_int);
    fn SDL_GetWindowID(window: Window) -> u32;
    fn SDL_GetWindowSurface(window: Window) -> Surface;
    fn SDL_LockSurface(surface: Surface);
    fn SDL_GetScancodeName(scancode: c_int) -> Text;
    fn SDL_GetScancodeFromName(name: Text) -> c_int;
    fn SDL_GetKeyFromName(name: Text) -> u32;
    fn SDL_PumpEvents();
    fn SDL_WasInit(flags: u32) -> u32;
}

// SDL2.
imports! {
    fn SDL_QueryTexture(
        texture: Texture, format: &mut u32, access: &mut c_int, w: &mut c_int, h: &mut c_int
    );
    fn SDL_RenderGetViewport(renderer: Renderer, rect: &mut Rect);
    fn SDL_RenderGetClipRect(renderer: Renderer, rect: &mut Rect);
    fn SDL_RenderIsClipEnabled(renderer: Renderer) -> Bool;
    fn SDL_RenderGetScale(renderer: Renderer, x: &mut f32, y: &mut f32);
    fn SDL_RenderSetScale(renderer: Renderer, x: f32, y: f32);
    fn SDL_ConvertSurfaceFormat(surface: Surface, format: u32, flags: u32) -> Surface;
    fn SDL_FreeSurface(surface: Surface);
    fn SDL_EventState(kind: u32, state: c_int) -> u8;
    fn SDL_IsTextInputActive() -> Bool;
}

// SDL3.
imports! {
    fn SDL_GetVersion() -> c_int;
    fn SDL_GetRenderViewport(renderer: Renderer, rect: &mut Rect);
    fn SDL_RenderViewportSet(renderer: Renderer) -> Bool;
    fn SDL_GetRenderClipRect(renderer: Renderer, rect: &mut Rect);
    fn SDL_RenderClipEnabled(renderer: Renderer) -> Bool;
    fn SDL_GetRenderScale(renderer: Renderer, x: &mut f32, y: &mut f32);
    fn SDL_GetRenderColorScale(renderer: Renderer, scale: &mut f32);
    fn SDL_GetRenderLogicalPresentation(
        renderer: Renderer, w: &mut c_int, h: &mut c_int, mode: &mut c_int
    );
    fn SDL_GetRenderLogicalPresentationRect(renderer: Renderer, rect: &mut FRect);
    fn SDL_GetTexturePalette(texture: Texture) -> Option<&'static Palette>;
    fn SDL_ConvertSurface(surface: Surface, format: u32) -> Surface;
    fn SDL_CreateSurface(width: c_int, height: c_int, format: u32) -> Surface;
    fn SDL_DestroySurface(surface: Surface);
    fn SDL_CreateSoftwareRenderer(surface: Surface) -> Renderer;
    fn SDL_SetRenderDrawColor(renderer: Renderer, r: u8, g: u8, b: u8, a: u8);
    fn SDL_RenderDebugText(renderer: Renderer, x: f32, y: f32, text: Text) -> Status;
    fn SDL_FlushRenderer(renderer: Renderer);
    fn SDL_DestroyRenderer(renderer: Renderer);
    fn SDL_EventEnabled(kind: u32) -> Bool;
    fn SDL_TextInputActive(window: Window) -> Bool;
    fn SDL_GetNumberProperty(properties: u32, name: Text, default: i64) -> i64;
    fn SDL_SetNumberProperty(properties: u32, name: Text, value: i64);
    fn SDL_ClearProperty(properties: u32, name: Text);
    fn SDL_srand(seed: u64);
}
