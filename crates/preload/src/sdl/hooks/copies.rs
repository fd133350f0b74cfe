//! Hooks for drawing textures and SDL3's debugging text.

use std::ffi::{c_char, c_int};

use crate::geometry::{self, FRect, Place, Point, Rect};
use crate::sdl::abi::{self, Renderer, Status, Texture};
use crate::sdl::gate::wants_draw_call;
use crate::sdl::painter::{Painter, record};
use crate::text::Text;

/// A turn in degrees about a centre, which is the middle if it is null, and a flip.
type Turn = (f64, Option<Point>, u32);
const UPRIGHT: Turn = (0.0, None, 0);

fn float(rect: Option<&Rect>) -> Option<FRect> {
    rect.map(|rect| rect.to_float())
}

fn copy(
    painter: &mut Painter<'_>,
    texture: Texture,
    src: Option<FRect>,
    dst: Option<FRect>,
    turn: Turn,
) {
    let Some(src) = painter.source(texture, src) else { return };
    let (dst, (degrees, center, flip)) = (dst.unwrap_or(painter.view.whole), turn);
    if degrees % 360.0 == 0.0 && flip == 0 {
        if abi::is_drawn(dst) {
            painter.copy(texture, src, Place::of(dst), 0);
        }
        return;
    }
    let center = center.unwrap_or([dst.w / 2.0, dst.h / 2.0]);
    // A turned copy starts on a whole pixel of the target, as an upright one does.
    let scale = painter.view.scale;
    let dst = if degrees % 360.0 == 0.0 {
        dst
    } else {
        dst.scaled(scale).truncated().to_float().scaled(scale.map(f32::recip))
    };
    let mut place =
        if degrees % 360.0 == 0.0 { Place::of(dst) } else { Place::rotated(dst, degrees, center) };
    if degrees % 90.0 != 0.0 && !abi::is_linear(texture) {
        // At any other angle it samples half a pixel early along both edges.
        let half = |edge: Point, side: f32| edge.map(|value| value / side / 2.0);
        let (a, b) = (half(place.a, dst.w), half(place.b, dst.h));
        place.o = [place.o[0] + a[0] + b[0], place.o[1] + a[1] + b[1]];
    }
    painter.copy(texture, src, place, flip);
}

fn tile(painter: &mut Painter<'_>, texture: Texture, src: FRect, scale: f32, dst: FRect) {
    for (src, dst) in geometry::tiles(src, scale, dst) {
        painter.canvas.count_draw();
        painter.copy(texture, src, Place::of(dst), 0);
    }
}

/// Draws a 9-grid, whose edges and centre are stretched, or repeated at `tile_scale`.
fn nine_grid(
    painter: &mut Painter<'_>,
    texture: Texture,
    [src, dst]: [Option<&FRect>; 2],
    (borders, scale): ([f32; 4], f32),
    tile_scale: Option<f32>,
) {
    let Some(src) = painter.source(texture, src.copied()) else { return };
    let cells =
        geometry::nine_grid(src, borders, scale, dst.copied().unwrap_or(painter.view.whole));
    for (index, (src, dst)) in cells.into_iter().enumerate() {
        let is_corner = (1..=4).contains(&index);
        match tile_scale {
            Some(scale) if !is_corner => tile(painter, texture, src, scale, dst),
            _ => copy(painter, texture, Some(src), Some(dst.normalized()), UPRIGHT),
        }
    }
}

hooks! {
    real if wants_draw_call;

    fn SDL_RenderCopy(
        renderer: Renderer, texture: Texture, src: Option<&Rect>, dst: Option<&Rect>,
    ) -> Status {
        let call = || real(renderer, texture, src, dst);
        record(renderer, call, |painter| copy(painter, texture, float(src), float(dst), UPRIGHT))
    }

    fn SDL_RenderCopyF(
        renderer: Renderer, texture: Texture, src: Option<&Rect>, dst: Option<&FRect>,
    ) -> Status {
        let call = || real(renderer, texture, src, dst);
        record(renderer, call, |painter| copy(painter, texture, float(src), dst.copied(), UPRIGHT))
    }

    fn SDL_RenderTexture(
        renderer: Renderer, texture: Texture, src: Option<&FRect>, dst: Option<&FRect>,
    ) -> Status {
        let call = || real(renderer, texture, src, dst);
        record(renderer, call, |painter| copy(painter, texture, src.copied(), dst.copied(), UPRIGHT))
    }

    fn SDL_RenderCopyEx(
        renderer: Renderer, texture: Texture, src: Option<&Rect>, dst: Option<&Rect>,
        degrees: f64, center: Option<&[c_int; 2]>, flip: u32,
    ) -> Status {
        let call = || real(renderer, texture, src, dst, degrees, center, flip);
        let turn = (degrees, center.map(|center| center.map(|value| value as f32)), flip);
        record(renderer, call, |painter| copy(painter, texture, float(src), float(dst), turn))
    }

    fn SDL_RenderCopyExF(
        renderer: Renderer, texture: Texture, src: Option<&Rect>, dst: Option<&FRect>,
        degrees: f64, center: Option<&Point>, flip: u32,
    ) -> Status {
        let call = || real(renderer, texture, src, dst, degrees, center, flip);
        let turn = (degrees, center.copied(), flip);
        record(renderer, call, |painter| copy(painter, texture, float(src), dst.copied(), turn))
    }

    fn SDL_RenderTextureRotated(
        renderer: Renderer, texture: Texture, src: Option<&FRect>, dst: Option<&FRect>,
        degrees: f64, center: Option<&Point>, flip: u32,
    ) -> Status {
        let call = || real(renderer, texture, src, dst, degrees, center, flip);
        let turn = (degrees, center.copied(), flip);
        record(renderer, call, |painter| copy(painter, texture, src.copied(), dst.copied(), turn))
    }

    fn SDL_RenderTextureAffine(
        renderer: Renderer, texture: Texture, src: Option<&FRect>,
        origin: Option<&Point>, right: Option<&Point>, down: Option<&Point>,
    ) -> Status {
        record(renderer, || real(renderer, texture, src, origin, right, down), |painter| {
            let Some(src) = painter.source(texture, src.copied()) else { return };
            let FRect { w, h, .. } = painter.view.whole;
            let corners = [(origin, [0.0, 0.0]), (right, [w, 0.0]), (down, [0.0, h])];
            let [origin, right, down] = corners.map(|(given, whole)| *given.unwrap_or(&whole));
            painter.copy(texture, src, Place::of_corners(origin, right, down), 0);
        })
    }

    fn SDL_RenderTextureTiled(
        renderer: Renderer, texture: Texture, src: Option<&FRect>, scale: f32, dst: Option<&FRect>,
    ) -> Status {
        record(renderer, || real(renderer, texture, src, scale, dst), |painter| {
            let Some(src) = painter.source(texture, src.copied()) else { return };
            tile(painter, texture, src, scale, dst.copied().unwrap_or(painter.view.whole));
        })
    }

    fn SDL_RenderTexture9Grid(
        renderer: Renderer, texture: Texture, src: Option<&FRect>,
        left: f32, right: f32, top: f32, bottom: f32, scale: f32, dst: Option<&FRect>,
    ) -> Status {
        let call = || real(renderer, texture, src, left, right, top, bottom, scale, dst);
        let grid = ([left, right, top, bottom], scale);
        record(renderer, call, |painter| nine_grid(painter, texture, [src, dst], grid, None))
    }

    fn SDL_RenderTexture9GridTiled(
        renderer: Renderer, texture: Texture, src: Option<&FRect>,
        left: f32, right: f32, top: f32, bottom: f32, scale: f32, dst: Option<&FRect>, tile_scale: f32,
    ) -> Status {
        let call = || real(renderer, texture, src, left, right, top, bottom, scale, dst, tile_scale);
        let grid = ([left, right, top, bottom], scale);
        record(renderer, call, |painter| {
            nine_grid(painter, texture, [src, dst], grid, Some(tile_scale));
        })
    }

    fn SDL_RenderDebugText(renderer: Renderer, x: f32, y: f32, text: Text) -> Status {
        let call = || real(renderer, x, y, text);
        record(renderer, call, |painter| painter.debug_text([x, y], &text.to_text()))
    }
}

// Rust cannot yet define a variadic function. This one names the registers and the first words of the
// stack that may hold arguments, and passes them on to `asprintf`. That has as many fixed words, and is
// given two floats more, so every argument stays in its register or its place on the stack.
// SAFETY: Taking the place of SDL's function is the purpose. Words past the last argument belong to
// the callers' frames, so they can be read, and `asprintf` uses only those that the format names.
macro_rules! debug_text_format {
    ($($float:ident)*; $($word:ident)*) => {
        #[cfg_attr(exported, unsafe(no_mangle))]
        #[allow(dead_code, non_snake_case, reason = "only the shared library exports it")]
        extern "C" fn SDL_RenderDebugTextFormat(
            renderer: Renderer, x: f32, y: f32, format: Text, $($float: f64,)* $($word: usize,)*
        ) -> Status {
            let asprintf = original!(asprintf: unsafe extern "C" fn(&mut *mut c_char, *const u8, ...) -> c_int);
            let (format, mut text) = ([b"%.0f%.0f", format.bytes(), b"\0"].concat(), std::ptr::null_mut());
            // SAFETY: The format and its arguments are the game's, but for the two zeros, which are skipped.
            unsafe {
                if asprintf(&mut text, format.as_ptr(), 0.0, 0.0, $($float,)* $($word,)*) < 0 {
                    return Status::success();
                }
                let status = SDL_RenderDebugText(renderer, x, y, Text::at(text.add(2)));
                libc::free(text.cast());
                status
            }
        }
    };
}
debug_text_format!(f0 f1 f2 f3 f4 f5; a b c d e f g h i j k l m n o p q r s t u v w z);
