//! The functions that the recorder calls in SDL.

#![allow(non_snake_case, reason = "functions have SDL's names")]

use std::ffi::c_int;

use super::types::{Bool, Palette, Renderer, Status, Surface, Texture, Window};
use crate::geometry::{FRect, Rect};
use crate::text::Text;

// Both SDLs.
imports! {
    fn SDL_GetRenderer(window: Window) -> Renderer;
    fn SDL_GetRenderTarget(renderer: Renderer) -> Texture;
    fn SDL_GetRenderDrawColorFloat(
        renderer: Renderer, r: &mut f32, g: &mut f32, b: &mut f32, a: &mut f32
    );
    fn SDL_GetRenderDrawColor(renderer: Renderer, r: &mut u8, g: &mut u8, b: &mut u8, a: &mut u8);
    fn SDL_GetRenderDrawBlendMode(renderer: Renderer, mode: &mut u32);
    fn SDL_GetTextureColorMod(texture: Texture, r: &mut u8, g: &mut u8, b: &mut u8);
    fn SDL_GetTextureAlphaMod(texture: Texture, alpha: &mut u8);
    fn SDL_SetTextureColorMod(texture: Texture, r: u8, g: u8, b: u8);
    fn SDL_SetTextureAlphaMod(texture: Texture, alpha: u8);
    fn SDL_GetTextureBlendMode(texture: Texture, mode: &mut u32);
    fn SDL_GetTextureScaleMode(texture: Texture, mode: &mut c_int);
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
    fn SDL_GetRendererProperties(renderer: Renderer) -> u32;
    fn SDL_GetRenderTextureAddressMode(renderer: Renderer, across: &mut c_int, down: &mut c_int);
    fn SDL_GetHint(name: Text) -> Text;
    fn SDL_srand(seed: u64);
}
