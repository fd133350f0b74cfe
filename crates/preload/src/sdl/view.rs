//! How a renderer's coordinates become its target's pixels: viewport, scale, logical size and clip.
//!
//! SDL is asked at each draw, so no setter needs a hook.

use super::abi::{self, Renderer};
use crate::geometry::{FRect, Place, Point, Rect};

#[derive(Clone, Copy)]
pub(crate) struct View {
    /// In the target's pixels.
    pub(crate) viewport: Rect,
    pub(crate) scale: Point,
    /// The target's pixels that a draw may touch.
    pub(crate) clip: Rect,
    /// What a null rectangle stands for: the whole viewport, in the game's coordinates.
    pub(crate) whole: FRect,
}

impl View {
    /// The view onto the current target, which has this size.
    pub(crate) fn of(renderer: Renderer, size: [i32; 2]) -> Self {
        let (viewport, scale, clip) = abi::viewport_scale_and_clip(renderer, size);
        let moved = |clip: Rect| Rect {
            x: clip.x.saturating_add(viewport.x),
            y: clip.y.saturating_add(viewport.y),
            ..clip
        };
        let clip =
            clip.map_or(viewport, moved).intersection(viewport).intersection(Rect::of_size(size));
        let whole = FRect {
            x: 0.0,
            y: 0.0,
            w: viewport.w as f32 / scale[0],
            h: viewport.h as f32 / scale[1],
        };
        Self { viewport, scale, clip, whole }
    }

    /// Where a point lands.
    pub(crate) fn point(&self, [x, y]: Point) -> Point {
        [x * self.scale[0] + self.viewport.x as f32, y * self.scale[1] + self.viewport.y as f32]
    }

    /// Where a quad lands on a GPU, with its fractions.
    pub(crate) fn exact_place(&self, place: Place) -> Place {
        Place { o: self.point(place.o), ..place.scaled(self.scale) }
    }

    /// Where a quad lands. An upright one is put on whole pixels, as SDL's software renderer does.
    pub(crate) fn place(&self, place: Place) -> Place {
        let mut place = place.scaled(self.scale);
        if let Some(rect) = place.as_rect() {
            // A side that was divided by the scale must not lose a pixel to rounding on its way back.
            let [w, h] = [rect.w, rect.h].map(|side| side * (1.0 + f32::EPSILON));
            place = Place::of(FRect { w, h, ..rect }.truncated().to_float());
        }
        place.o = [place.o[0] + self.viewport.x as f32, place.o[1] + self.viewport.y as f32];
        place
    }

    /// The pixels of a filled rectangle. However thin it is, it covers some.
    pub(crate) fn fill(&self, rect: FRect) -> Rect {
        if rect.w == 0.0 || rect.h == 0.0 {
            return Rect::default();
        }
        let Rect { x, y, w, h } = self.place(Place::of(rect.normalized())).bounds().truncated();
        Rect { x, y, w: w.max(1), h: h.max(1) }
    }
}
