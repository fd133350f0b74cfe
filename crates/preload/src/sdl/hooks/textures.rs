//! Hooks for making, filling and destroying textures, and for reading pixels back.

use std::ffi::c_int;

use crate::geometry::Rect;
use crate::link;
use crate::protocol::Report;
use crate::sdl::abi::{Renderer, Status, Surface, Texture};
use crate::sdl::canvas::CANVAS;
use crate::sdl::gate::wants_draw_call;
use crate::sdl::pixels::Rows;
use crate::sdl::{software, uploads, window};
use crate::session::{self, inside, locked};

/// Takes a blend mode that SDL's software renderer refused, as a GPU's would, and remembers it.
fn note_blend(texture: Texture, mode: u32, status: Status) -> Status {
    locked(&CANVAS, |canvas| match status.is_success() {
        true => canvas.refused_blends.remove(&texture),
        false => canvas.refused_blends.insert(texture, mode),
    });
    Status::success()
}

hooks! {
    real if wants_draw_call;

    fn SDL_CreateTexture(
        renderer: Renderer, format: u32, access: c_int, w: c_int, h: c_int,
    ) -> Texture {
        const STREAMING: c_int = 1;
        if access == STREAMING {
            software::start();
        }
        uploads::created(renderer, inside(|| real(renderer, format, access, w, h)), Surface::NULL)
    }

    fn SDL_CreateTextureWithProperties(renderer: Renderer, properties: u32) -> Texture {
        uploads::created(renderer, inside(|| real(renderer, properties)), Surface::NULL)
    }

    fn SDL_CreateTextureFromSurface(renderer: Renderer, surface: Surface) -> Texture {
        uploads::created(renderer, inside(|| real(renderer, surface)), surface)
    }

    fn SDL_DestroyTexture(texture: Texture) -> () {
        uploads::destroying(texture);
        inside(|| real(texture));
    }

    fn SDL_DestroyRenderer(renderer: Renderer) -> () {
        locked(&CANVAS, |canvas| canvas.remove_all(|_, owner| owner == renderer));
        inside(|| real(renderer));
    }


    fn SDL_SetTextureBlendMode(texture: Texture, mode: u32) -> Status {
        let status = real(texture, mode);
        if texture == Texture::NULL { status } else { note_blend(texture, mode, status) }
    }

    fn SDL_SetRenderDrawBlendMode(renderer: Renderer, mode: u32) -> Status {
        note_blend(Texture::NULL, mode, real(renderer, mode))
    }

    fn SDL_UpdateTexture(
        texture: Texture, rect: Option<&Rect>, start: *const u8, pitch: c_int,
    ) -> Status {
        let status = inside(|| real(texture, rect, start, pitch));
        if status.is_success() {
            let rows = Rows { start, pitch };
            // SAFETY: SDL has just read the same pixels.
            unsafe { uploads::updated(texture, uploads::area(texture, rect), rows, None) }
        }
        status
    }

    fn SDL_UpdateYUVTexture(
        texture: Texture, rect: Option<&Rect>,
        y: *const u8, y_pitch: c_int, u: *const u8, u_pitch: c_int, v: *const u8, v_pitch: c_int,
    ) -> Status {
        let status = inside(|| real(texture, rect, y, y_pitch, u, u_pitch, v, v_pitch));
        let planes = [(y, y_pitch), (u, u_pitch), (v, v_pitch)];
        let [luma, chroma @ ..] = planes.map(|(start, pitch)| Rows { start, pitch });
        if status.is_success() {
            // SAFETY: SDL has just read the same planes.
            unsafe { uploads::updated_planes(texture, uploads::area(texture, rect), luma, &chroma) }
        }
        status
    }

    fn SDL_UpdateNVTexture(
        texture: Texture, rect: Option<&Rect>,
        y: *const u8, y_pitch: c_int, uv: *const u8, uv_pitch: c_int,
    ) -> Status {
        let status = inside(|| real(texture, rect, y, y_pitch, uv, uv_pitch));
        let [luma, chroma] = [(y, y_pitch), (uv, uv_pitch)].map(|(start, pitch)| Rows { start, pitch });
        if status.is_success() {
            // SAFETY: SDL has just read the same planes.
            unsafe { uploads::updated_planes(texture, uploads::area(texture, rect), luma, &[chroma]) }
        }
        status
    }

    fn SDL_LockTexture(
        texture: Texture, rect: Option<&Rect>, start: &mut *const u8, pitch: &mut c_int,
    ) -> Status {
        let status = inside(|| real(texture, rect, start, pitch));
        if status.is_success() {
            let rows = Rows { start: *start, pitch: *pitch };
            // SAFETY: SDL has just given these rows.
            unsafe { uploads::lock(texture, uploads::area(texture, rect), rows) }
        }
        status
    }

    fn SDL_LockTextureToSurface(
        texture: Texture, rect: Option<&Rect>, surface: &mut Surface,
    ) -> Status {
        let status = inside(|| real(texture, rect, surface));
        if status.is_success() && let Some(fields) = surface.fields() {
            let rows = Rows { start: fields.pixels, pitch: fields.pitch };
            // SAFETY: SDL has just given these rows.
            unsafe { uploads::lock(texture, uploads::area(texture, rect), rows) }
        }
        status
    }

    fn SDL_UnlockTexture(texture: Texture) -> () {
        uploads::unlocking(texture);
        inside(|| real(texture));
    }

    fn SDL_RenderReadPixels(
        renderer: Renderer, rect: usize, format: usize, out: usize, pitch: usize,
    ) -> usize {
        if session::get().settings.skips_drawing && window::of_renderer(renderer).is_some() {
            link::stop(Report::ReadsBack);
        }
        inside(|| real(renderer, rect, format, out, pitch))
    }
}
