//! Hooks for clears, points, lines, rectangles and triangles.

use std::ffi::c_int;

use super::array::Array;
use crate::geometry::{FRect, Point, Rect};
use crate::sdl::abi::{self, EitherRect, Renderer, Status, Texture};
use crate::sdl::gate::wants_draw_call;
use crate::sdl::mesh::Vertex;
use crate::sdl::painter::record;

fn point([x, y]: [c_int; 2]) -> Point {
    [x as f32, y as f32]
}

/// SDL2's software renderer draws a quad of triangles as a copy, and leaves their colour on the texture.
fn keeping_tint(texture: Texture, draw: impl FnOnce() -> Status) -> Status {
    let tint = (texture != Texture::NULL).then(|| abi::texture_tint(texture));
    let status = draw();
    if let Some([r, g, b, a]) = tint.filter(|&tint| tint != abi::texture_tint(texture)) {
        abi::SDL_SetTextureColorMod(texture, r, g, b);
        abi::SDL_SetTextureAlphaMod(texture, a);
    }
    status
}

hooks! {
    real if wants_draw_call;

    fn SDL_RenderClear(renderer: Renderer) -> Status {
        record(renderer, || real(renderer), |painter| painter.clear())
    }

    fn SDL_RenderDrawPoint(renderer: Renderer, x: c_int, y: c_int) -> Status {
        record(renderer, || real(renderer, x, y), |painter| painter.points([point([x, y])]))
    }

    fn SDL_RenderDrawPointF | SDL_RenderPoint(renderer: Renderer, x: f32, y: f32) -> Status {
        record(renderer, || real(renderer, x, y), |painter| painter.points([[x, y]]))
    }

    fn SDL_RenderDrawPoints(renderer: Renderer, points: Array<[c_int; 2]>, count: c_int) -> Status {
        let all = points.items(count).iter().copied().map(point);
        record(renderer, || real(renderer, points, count), |painter| painter.points(all))
    }

    fn SDL_RenderDrawPointsF | SDL_RenderPoints(
        renderer: Renderer, points: Array<Point>, count: c_int,
    ) -> Status {
        let all = points.items(count).iter().copied();
        record(renderer, || real(renderer, points, count), |painter| painter.points(all))
    }

    fn SDL_RenderDrawLine(
        renderer: Renderer, x1: c_int, y1: c_int, x2: c_int, y2: c_int,
    ) -> Status {
        let ends = [[x1, y1], [x2, y2]].map(point);
        record(renderer, || real(renderer, x1, y1, x2, y2), |painter| painter.path(&ends))
    }

    fn SDL_RenderDrawLineF | SDL_RenderLine(
        renderer: Renderer, x1: f32, y1: f32, x2: f32, y2: f32,
    ) -> Status {
        let ends = [[x1, y1], [x2, y2]];
        record(renderer, || real(renderer, x1, y1, x2, y2), |painter| painter.path(&ends))
    }

    fn SDL_RenderDrawLines(renderer: Renderer, points: Array<[c_int; 2]>, count: c_int) -> Status {
        let all: Vec<Point> = points.items(count).iter().copied().map(point).collect();
        record(renderer, || real(renderer, points, count), |painter| painter.path(&all))
    }

    fn SDL_RenderDrawLinesF | SDL_RenderLines(
        renderer: Renderer, points: Array<Point>, count: c_int,
    ) -> Status {
        let all = points.items(count);
        record(renderer, || real(renderer, points, count), |painter| painter.path(all))
    }

    fn SDL_RenderDrawRect(renderer: Renderer, rect: Option<&Rect>) -> Status {
        record(renderer, || real(renderer, rect), |painter| {
            painter.outlines([rect.map_or(painter.view.whole, |rect| rect.to_float())]);
        })
    }

    fn SDL_RenderDrawRectF | SDL_RenderRect(renderer: Renderer, rect: Option<&FRect>) -> Status {
        record(renderer, || real(renderer, rect), |painter| {
            painter.outlines([rect.copied().unwrap_or(painter.view.whole)]);
        })
    }

    fn SDL_RenderDrawRects(renderer: Renderer, rects: Array<Rect>, count: c_int) -> Status {
        let all = rects.items(count).iter().map(|rect| rect.to_float());
        record(renderer, || real(renderer, rects, count), |painter| painter.outlines(all))
    }

    fn SDL_RenderDrawRectsF | SDL_RenderRects(
        renderer: Renderer, rects: Array<FRect>, count: c_int,
    ) -> Status {
        let all = rects.items(count).iter().copied();
        record(renderer, || real(renderer, rects, count), |painter| painter.outlines(all))
    }

    fn SDL_RenderFillRect(renderer: Renderer, rect: Option<&EitherRect>) -> Status {
        record(renderer, || real(renderer, rect), |painter| {
            painter.fill_rects([rect.map_or(painter.view.whole, |rect| rect.to_float())]);
        })
    }

    fn SDL_RenderFillRectF(renderer: Renderer, rect: Option<&FRect>) -> Status {
        record(renderer, || real(renderer, rect), |painter| {
            painter.fill_rects([rect.copied().unwrap_or(painter.view.whole)]);
        })
    }

    fn SDL_RenderFillRects(renderer: Renderer, rects: Array<EitherRect>, count: c_int) -> Status {
        let all = rects.items(count).iter().map(|rect| rect.to_float());
        record(renderer, || real(renderer, rects, count), |painter| painter.fill_rects(all))
    }

    fn SDL_RenderFillRectsF(renderer: Renderer, rects: Array<FRect>, count: c_int) -> Status {
        let all = rects.items(count).iter().copied();
        record(renderer, || real(renderer, rects, count), |painter| painter.fill_rects(all))
    }

    fn SDL_RenderGeometry(
        renderer: Renderer, texture: Texture, vertices: *const u8, count: c_int,
        indices: Array<u8>, index_count: c_int,
    ) -> Status {
        let (stride, offsets) = abi::vertex_layout();
        let [xy, color, uv] = offsets.map(|at| Strided(vertices.wrapping_add(at), stride));
        let mesh = Mesh { xy, color, uv, count }.triangles(indices, index_count, 4);
        let call = || real(renderer, texture, vertices, count, indices, index_count);
        record(renderer, || keeping_tint(texture, call), |painter| painter.triangles(texture, mesh))
    }

    fn SDL_RenderGeometryRaw(
        renderer: Renderer, texture: Texture, xy: *const u8, xy_stride: c_int,
        color: *const u8, color_stride: c_int, uv: *const u8, uv_stride: c_int, count: c_int,
        indices: Array<u8>, index_count: c_int, index_size: c_int,
    ) -> Status {
        let mesh = Mesh {
            xy: Strided(xy, xy_stride),
            color: Strided(color, color_stride),
            uv: Strided(if texture == Texture::NULL { std::ptr::null() } else { uv }, uv_stride),
            count,
        };
        let mesh = mesh.triangles(indices, index_count, index_size);
        let call = || real(
            renderer, texture, xy, xy_stride, color, color_stride, uv, uv_stride, count,
            indices, index_count, index_size,
        );
        record(renderer, || keeping_tint(texture, call), |painter| painter.triangles(texture, mesh))
    }
}

/// One field of each vertex: where the first is, and the bytes from one to the next.
#[derive(Clone, Copy)]
struct Strided(*const u8, c_int);

/// The vertices that the game passed.
struct Mesh {
    xy: Strided,
    color: Strided,
    uv: Strided,
    count: c_int,
}

impl Mesh {
    /// Three vertices for each triangle, or none at all for a call that SDL will refuse.
    fn triangles(&self, indices: Array<u8>, count: c_int, size: c_int) -> Option<Vec<Vertex>> {
        if self.xy.0.is_null() || self.color.0.is_null() {
            return None;
        }
        if indices.is_null() {
            return (0..self.count).map(|index| self.vertex(index)).collect();
        }
        if ![1, 2, 4].contains(&size) {
            return None;
        }
        let index =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | c_int::from(byte));
        let indices = indices.items(count.checked_mul(size)?).chunks(size as usize).map(index);
        indices.map(|index| self.vertex(index)).collect()
    }

    fn vertex(&self, index: c_int) -> Option<Vertex> {
        if !(0..self.count).contains(&index) {
            return None;
        }
        let at = |Strided(first, stride)| first.wrapping_offset(index as isize * stride as isize);
        // SAFETY: The index is within the count, so SDL's manual asks for each of these fields there.
        unsafe {
            let color = abi::vertex_color(at(self.color));
            let texel = if self.uv.0.is_null() {
                [0.0; 2]
            } else {
                at(self.uv).cast::<Point>().read_unaligned()
            };
            Some(Vertex { position: at(self.xy).cast::<Point>().read_unaligned(), color, texel })
        }
    }
}
