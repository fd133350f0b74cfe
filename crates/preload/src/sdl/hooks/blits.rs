//! Hooks for the calls that write on a surface.

use std::ffi::c_int;

use super::array::Array;
use crate::geometry::Rect;
use crate::sdl::abi::{Status, Surface, Window};
use crate::sdl::gate::wants_draw_call;
use crate::sdl::software::{self, Blit, follow};
use crate::sdl::{sources, surfaces};

/// A rectangle that SDL may also write its result to.
fn read(rect: *const Rect) -> Option<Rect> {
    // SAFETY: Each hook here takes null or a rectangle.
    unsafe { rect.as_ref() }.copied()
}

hooks! { real if wants_draw_call;
    fn SDL_GetWindowSurface(window: Window) -> Surface {
        surfaces::set_window(real(window))
    }
    fn SDL_DestroyWindowSurface(window: Window) -> Status {
        surfaces::set_window(Surface::NULL);
        real(window)
    }
    fn SDL_LockSurface(surface: Surface) -> Status {
        if surface != Surface::NULL && surface.is_encoded() {
            software::note_lock(surface);
        }
        real(surface)
    }

    fn SDL_FillRect | SDL_FillSurfaceRect(to: Surface, rect: *const Rect, color: u32) -> Status {
        follow(Blit::fill(to, read(rect)), || real(to, rect, color))
    }
    fn SDL_FillRects | SDL_FillSurfaceRects(
        to: Surface, rects: Array<Rect>, count: c_int, color: u32,
    ) -> Status {
        let status = software::unfollowed(|| real(to, rects, count, color));
        rects.items(count).iter().for_each(|&rect| follow(Blit::fill(to, Some(rect)), || ()));
        status
    }
    fn SDL_ClearSurface(to: Surface, r: f32, g: f32, b: f32, a: f32) -> Status {
        let whole = to.fields().map(|fields| Rect::of_size(fields.size));
        let blit = Blit::fill(to, whole).map(|blit| Blit { clip: blit.dst, ..blit });
        follow(blit, || real(to, r, g, b, a))
    }

    fn SDL_UpperBlit | SDL_LowerBlit | SDL_BlitSurface | SDL_BlitSurfaceUnchecked(
        from: Surface, src: *const Rect, to: Surface, dst: *const Rect,
    ) -> Status {
        let Rect { x, y, .. } = read(dst).unwrap_or_default();
        follow(Blit::at(from, read(src), to, [x, y]), || real(from, src, to, dst))
    }
    fn SDL_UpperBlitScaled | SDL_LowerBlitScaled | SDL_BlitSurfaceScaled | SDL_BlitSurfaceUncheckedScaled(
        from: Surface, src: *const Rect, to: Surface, dst: *const Rect, scale_mode: usize,
    ) -> Status {
        follow(Blit::scaled(from, read(src), to, read(dst)), || real(from, src, to, dst, scale_mode))
    }
    fn SDL_SoftStretch | SDL_SoftStretchLinear | SDL_StretchSurface(
        from: Surface, src: *const Rect, to: Surface, dst: *const Rect, scale_mode: usize,
    ) -> Status {
        follow(Blit::stretch(from, read(src), to, read(dst)), || real(from, src, to, dst, scale_mode))
    }
    fn SDL_BlitSurfaceTiled(from: Surface, src: *const Rect, to: Surface, dst: *const Rect) -> Status {
        let area = read(dst).or(to.fields().map(|fields| Rect::of_size(fields.size)));
        let call = || (software::unfollowed(|| real(from, src, to, dst)), area);
        software::drawing(to, sources::of_surface(from), call)
    }
    fn SDL_FlipSurface(surface: Surface, flip: u32) -> Status {
        software::forget(surface);
        real(surface, flip)
    }
}
