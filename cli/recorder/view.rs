//! How a renderer's coordinates become its target's pixels: viewport, scale, logical size and clip.
//!
//! SDL is asked at each draw, so no setter needs a hook.

use std::sync::LazyLock;

use crate::geometry::{FRect, Place, Point, Rect};
use crate::link;
use crate::sdl::{self, Renderer};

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

/// Whether a renderer is SDL3's, as it also is under sdl2-compat.
static HAS_SDL3_RENDERER: LazyLock<bool> =
    LazyLock::new(|| link::original(c"SDL_GetRenderViewport").is_some());

impl View {
    /// The view onto the current target, which has this size.
    pub(crate) fn of(renderer: Renderer, size: [i32; 2]) -> Self {
        let (viewport, scale, clip) = match *HAS_SDL3_RENDERER {
            true => sdl3_view(renderer, size),
            false => sdl2_view(renderer),
        };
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

fn sdl2_view(renderer: Renderer) -> (Rect, Point, Option<Rect>) {
    let (mut x, mut y) = (1.0, 1.0);
    sdl::SDL_RenderGetScale(renderer, &mut x, &mut y);
    // SDL2 keeps both rectangles in pixels, and its getters divide them by the scale and round.
    sdl::SDL_RenderSetScale(renderer, 1.0, 1.0);
    let (mut viewport, mut clip) = Default::default();
    sdl::SDL_RenderGetViewport(renderer, &mut viewport);
    sdl::SDL_RenderGetClipRect(renderer, &mut clip);
    sdl::SDL_RenderSetScale(renderer, x, y);
    (viewport, [x, y], sdl::SDL_RenderIsClipEnabled(renderer).get().then_some(clip))
}

fn sdl3_view(renderer: Renderer, size: [i32; 2]) -> (Rect, Point, Option<Rect>) {
    let (mut x, mut y) = (1.0, 1.0);
    sdl::SDL_GetRenderScale(renderer, &mut x, &mut y);
    let (area, [logical_x, logical_y]) =
        logical_area(renderer).unwrap_or((Rect::of_size(size).to_float(), [1.0; 2]));
    let scale = [x * logical_x, y * logical_y];
    let to_pixels = |rect: Rect, [left, top]: Point| {
        let FRect { x, y, w, h } = rect.to_float().scaled(scale);
        FRect { x: (x + left).floor(), y: (y + top).floor(), w: w.ceil(), h: h.ceil() }.truncated()
    };
    let (mut viewport, mut clip) = Default::default();
    sdl::SDL_GetRenderViewport(renderer, &mut viewport);
    sdl::SDL_GetRenderClipRect(renderer, &mut clip);
    let viewport = match sdl::SDL_RenderViewportSet(renderer).get() {
        true => to_pixels(viewport, [area.x, area.y]),
        false => FRect { x: area.x.floor(), y: area.y.floor(), ..area }.truncated(),
    };
    (viewport, scale, sdl::SDL_RenderClipEnabled(renderer).get().then(|| to_pixels(clip, [0.0; 2])))
}

/// Where SDL3 shows the logical size, if there is one, and at what scale.
fn logical_area(renderer: Renderer) -> Option<(FRect, Point)> {
    let (mut width, mut height, mut mode, mut area) = Default::default();
    sdl::SDL_GetRenderLogicalPresentation(renderer, &mut width, &mut height, &mut mode);
    if mode == 0 {
        return None;
    }
    sdl::SDL_GetRenderLogicalPresentationRect(renderer, &mut area);
    Some((area, [area.w / width as f32, area.h / height as f32]))
}

/// The black bars that SDL3 paints round a letterbox as it presents. From 3.2.24 on it paints none.
pub(crate) fn letterbox_bars(renderer: Renderer, [width, height]: [i32; 2]) -> Vec<Rect> {
    const LETTERBOX: i32 = 2;
    if !link::is_sdl3() || sdl::SDL_GetVersion() >= 3_002_024 {
        return Vec::new();
    }
    let mut mode = 0;
    sdl::SDL_GetRenderLogicalPresentation(renderer, &mut 0, &mut 0, &mut mode);
    let Some((area, _)) = logical_area(renderer).filter(|_| mode == LETTERBOX) else {
        return Vec::new();
    };
    let Rect { x, y, w, h } = area.truncated();
    let bars = [
        [0, 0, x, height],
        [x + w, 0, width - x - w, height],
        [0, 0, width, y],
        [0, y + h, width, height - y - h],
    ];
    bars.into_iter().map(|[x, y, w, h]| Rect { x, y, w, h }).filter(|bar| !bar.is_empty()).collect()
}
