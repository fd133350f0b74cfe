//! One call to SDL's renderer, as the fills and draws that give the same pixels.

use super::abi::{self, Renderer, Status, Texture};
use super::canvas::{CANVAS, Canvas, Image};
use super::textures::Texels;
use super::view::View;
use super::{blend, debug_text, uploads, window};
use crate::geometry::{self, FRect, Place, Point, Rect};
use crate::names::Lineage;
use crate::protocol::{Blend, Paint};
use crate::session::{self, inside, locked};

/// What a call draws with: the renderer's state, and the canvas with its target set.
pub(crate) struct Painter<'a> {
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) view: View,
    pub(super) renderer: Renderer,
    pub(super) size: [i32; 2],
    /// Whether the target stores an alpha that a later draw can read.
    pub(super) keeps_alpha: bool,
    /// Whether the call has turned out to be one that SDL must judge, such as one with no texture.
    pub(super) is_doubtful: bool,
}

/// Records a call with `paint`, and makes it with `call` unless SDL's drawing is skipped.
pub(crate) fn record(
    renderer: Renderer,
    call: impl FnOnce() -> Status,
    paint: impl FnOnce(&mut Painter<'_>),
) -> Status {
    let is_recorded = locked(&CANVAS, |canvas| {
        let Some(mut painter) = Painter::new(canvas, renderer) else { return false };
        paint(&mut painter);
        !painter.is_doubtful
    });
    if is_recorded && session::get().settings.skips_drawing {
        Status::success()
    } else {
        inside(call)
    }
}

impl<'a> Painter<'a> {
    /// There is none for a renderer that draws into a surface: that is read where it is used.
    fn new(canvas: &'a mut Canvas, renderer: Renderer) -> Option<Self> {
        let window = window::of_renderer(renderer)?;
        let target = abi::SDL_GetRenderTarget(renderer);
        let (size, keeps_alpha) = if target != Texture::NULL {
            let image = Image::Texture(target);
            (canvas.target_image(&image)?, canvas.get(&image)?.has_alpha)
        } else if window::claim_screen(window) {
            let size = window::size(window);
            canvas.target_screen(size);
            (size, false)
        } else {
            canvas.writer.unsupported(window::SECOND_WINDOW);
            return None;
        };
        Some(Self {
            canvas,
            view: View::of(renderer, size),
            renderer,
            size,
            keeps_alpha,
            is_doubtful: false,
        })
    }

    pub(crate) fn draw_color(&self) -> [u8; 4] {
        abi::draw_color(self.renderer)
    }

    /// Applies SDL3's colour scale. A colour is held at white.
    fn brightened(&self, [r, g, b, a]: [u8; 4]) -> [u8; 4] {
        let scale = abi::color_scale(self.renderer);
        if scale == 1.0 {
            return [r, g, b, a];
        }
        let [r, g, b] = [r, g, b].map(|color| (f32::from(color) * scale).round() as u8);
        [r, g, b, a]
    }

    /// SDL's blend mode for a texture, or for fills if it is null.
    pub(super) fn blend_mode(&self, texture: Texture) -> u32 {
        let mut mode = blend::NONE;
        match texture {
            Texture::NULL => abi::SDL_GetRenderDrawBlendMode(self.renderer, &mut mode),
            _ => abi::SDL_GetTextureBlendMode(texture, &mut mode),
        }
        self.canvas.refused_blends.get(&texture).copied().unwrap_or(mode)
    }

    /// The paint for a texture, or for fills if it is null, if a quad can have it.
    fn paint(&mut self, texture: Texture, tint: [u8; 4]) -> Option<Paint> {
        let mode = self.blend_mode(texture);
        if texture != Texture::NULL && abi::color_scale(self.renderer) > 1.0 {
            return None;
        }
        let mut tint = self.brightened(tint);
        if mode == blend::NONE && !self.keeps_alpha {
            tint[3] = 255;
        }
        let is_opaque =
            || self.canvas.get(&Image::Texture(texture)).is_none_or(|it| it.is_opaque());
        blend::paint(mode, tint, is_opaque)
    }

    /// Sets the clip for a quad. It is false if the quad has no area, or is nowhere near the target.
    fn prepare(&mut self, place: Place) -> bool {
        /// The format's limit on a position.
        const FAR: f32 = 32_767.0;
        let bounds = place.bounds();
        let is_near =
            [bounds.x, bounds.y, bounds.w, bounds.h].iter().all(|value| value.abs() <= FAR);
        let is_seen = !bounds.truncated().intersection(self.view.clip).is_empty();
        let area = place.a[0] * place.b[1] - place.a[1] * place.b[0];
        if !(is_near || is_seen) || !area.is_normal() || !(bounds.x + bounds.y).is_finite() {
            return false;
        }
        self.set_clip();
        true
    }

    pub(super) fn set_clip(&mut self) {
        let clip = Some(self.view.clip).filter(|&clip| clip != Rect::of_size(self.size));
        self.canvas.writer.clip(clip);
    }

    pub(crate) fn clear(&mut self) {
        let [r, g, b, a] = self.brightened(self.draw_color());
        self.canvas.count_draw();
        self.canvas.writer.clear([r, g, b, if self.keeps_alpha { a } else { 255 }]);
    }

    pub(crate) fn fill_rects(&mut self, rects: impl IntoIterator<Item = FRect>) {
        /// Nothing beyond this can be seen, and the format would refuse it.
        const REACH: Rect = Rect { x: -16_384, y: -16_384, w: 32_767, h: 32_767 };
        let color = self.draw_color();
        let paint = self.paint(Texture::NULL, color);
        for rect in rects {
            let place = Place::of(self.view.fill(rect).intersection(REACH).to_float());
            if !self.prepare(place) {
                continue;
            }
            match paint {
                Some(paint) => self.canvas.fill(place, paint),
                None => self.mesh_quad(Texture::NULL, FRect::default(), place, 0, color),
            }
        }
    }

    pub(crate) fn points(&mut self, points: impl IntoIterator<Item = Point>) {
        self.fill_rects(points.into_iter().map(|[x, y]| FRect { x, y, w: 1.0, h: 1.0 }));
    }

    pub(crate) fn path(&mut self, points: &[Point]) {
        let Rect { w, h, .. } = self.view.whole.truncated();
        let bounds = Rect::of_size([w, h].map(|side| side.saturating_add(1)));
        self.fill_rects(geometry::path_runs(points, bounds).into_iter().map(Rect::to_float));
    }

    pub(crate) fn outlines(&mut self, rects: impl IntoIterator<Item = FRect>) {
        rects.into_iter().for_each(|rect| self.path(&rect.outline()));
    }

    /// The part of a texture that `src` asks for. A null one asks for all of it.
    pub(crate) fn source(&mut self, texture: Texture, src: Option<FRect>) -> Option<FRect> {
        let Some(texels) = self.canvas.get(&Image::Texture(texture)) else {
            self.is_doubtful = true;
            if texture != Texture::NULL {
                self.canvas
                    .writer
                    .unsupported("a texture whose pixels the recorder could not read");
            }
            return None;
        };
        let whole = texels.bounds().to_float();
        let src = src.unwrap_or(whole);
        let (x, y) = (src.x.max(0.0), src.y.max(0.0));
        let (w, h) = ((src.x + src.w).min(whole.w) - x, (src.y + src.h).min(whole.h) - y);
        // The game's own width is kept where it fits, since adding and subtracting may round it down.
        let [w, h] =
            [(w, src.w), (h, src.h)].map(|(cut, own)| if own - cut < 0.01 { own } else { cut });
        (w > 0.0 && h > 0.0).then_some(FRect { x, y, w, h })
    }

    /// Draws what `source` gave at a place in the game's coordinates.
    pub(crate) fn copy(&mut self, texture: Texture, src: FRect, place: Place, flip: u32) {
        let tint = abi::texture_tint(texture);
        self.quad(texture, src, place, flip, tint);
    }

    /// Draws a quad at a place in the game's coordinates. What a quad cannot say becomes two triangles.
    pub(super) fn quad(
        &mut self,
        texture: Texture,
        exact_src: FRect,
        place: Place,
        flip: u32,
        tint: [u8; 4],
    ) {
        let (exact_place, place) = (self.view.exact_place(place), self.view.place(place));
        if !self.prepare(place) {
            return;
        }
        let (image, src) = (Image::Texture(texture), exact_src.rounded());
        let is_plain = texture == Texture::NULL || self.is_nearest(texture, exact_src, place);
        let Some(paint) = self.paint(texture, tint).filter(|_| is_plain) else {
            return self.mesh_quad(texture, exact_src, exact_place, flip, tint);
        };
        if texture == Texture::NULL {
            return self.canvas.fill(place, paint);
        }
        uploads::apply_palette(self.canvas, texture);
        let is_opaque_target = !self.keeps_alpha && self.canvas.writer.current_target().is_some();
        if is_opaque_target
            && paint.blend == Blend::Replace
            && self.canvas.get(&image).is_some_and(|it| !it.is_opaque())
        {
            // A target with no alpha stays opaque, so only the colours are copied: added to black.
            self.canvas.fill(place, Paint { tint: [0, 0, 0, 255], ..Paint::COPY });
            return self.canvas.draw(
                &image,
                src,
                place,
                flip,
                Paint { blend: Blend::BlitAdd, ..paint },
            );
        }
        self.canvas.draw(&image, src, place, flip, paint);
    }

    /// Whether a copy shows whole texels of its texture, and blends none with its neighbours.
    fn is_nearest(&mut self, texture: Texture, src: FRect, place: Place) -> bool {
        let whole = src.rounded();
        let errors = [
            src.x - whole.x as f32,
            src.y - whole.y as f32,
            src.w - whole.w as f32,
            src.h - whole.h as f32,
        ];
        let bounds = self.canvas.get(&Image::Texture(texture)).map(|texels| texels.bounds());
        let is_unscaled =
            place.as_rect().is_some_and(|it| [it.w.abs(), it.h.abs()] == [src.w, src.h]);
        errors.iter().all(|error| error.abs() < 0.01)
            && bounds.is_some_and(|bounds| !whole.is_empty() && bounds.intersection(whole) == whole)
            && (is_unscaled || bounds == Some(Rect::of_size([1, 1])) || !abi::is_linear(texture))
    }

    /// Draws a line of SDL3's debugging text.
    pub(crate) fn debug_text(&mut self, [x, y]: Point, text: &str) {
        let image = Image::DebugText(text.into());
        if self.canvas.get(&image).is_none() {
            let Some((size, rgba)) = debug_text::render(text) else { return };
            let texels = Texels::of(size, rgba, Lineage::of_text(text));
            self.canvas.insert(image.clone(), self.renderer, texels);
        }
        let Some(src) = self.canvas.get(&image).map(|texels| texels.bounds()) else { return };
        let place = self.view.place(Place::of(FRect { x, y, ..src.to_float() }));
        let tint = self.brightened(self.draw_color());
        if let (true, Some(paint)) =
            (self.prepare(place), blend::paint(blend::BLEND, tint, || false))
        {
            self.canvas.draw(&image, src, place, 0, paint);
        }
    }
}
