//! The pixels of `SDL_RenderDebugText`, whose font is SDL's secret: it draws them once more for us.

use std::ffi::CString;

use super::{abi, pixels};
use crate::text::Text;

/// The side of a character.
const SIDE: i32 = 8;

/// The size and texels of a line of white text.
pub(crate) fn render(text: &str) -> Option<([i32; 2], Vec<u8>)> {
    let width = i32::try_from(text.chars().count()).ok()?.checked_mul(SIDE).filter(|&it| it > 0)?;
    let text = CString::new(text).ok()?;
    let surface = abi::SDL_CreateSurface(width, SIDE, pixels::RGBA);
    let renderer = abi::SDL_CreateSoftwareRenderer(surface);
    abi::SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    abi::SDL_RenderDebugText(renderer, 0.0, 0.0, Text::of(&text));
    abi::SDL_FlushRenderer(renderer);
    let picture = pixels::of_surface(surface);
    abi::SDL_DestroyRenderer(renderer);
    abi::SDL_DestroySurface(surface);
    picture
}
