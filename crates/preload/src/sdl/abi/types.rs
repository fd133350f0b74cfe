//! The types of SDL2 and SDL3.
//!
//! A handle is a pointer that the game passed to the current call, or that SDL gave and the game has
//! not destroyed since. Nothing else makes one, which is why functions on handles are safe.

use std::ffi::c_int;

use super::version::{either, is_sdl3};

macro_rules! handles {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(transparent)]
        pub(crate) struct $name(pub(super) usize);

        impl $name {
            pub(crate) const NULL: Self = Self(0);
        }
    )*};
}
handles!(Window, Renderer, Texture, Surface, Stream);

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
        let [size, pitch, pixels, references] = either([16, 24, 32, 88], [8, 16, 24, 32]);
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
