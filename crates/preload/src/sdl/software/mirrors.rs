//! The mirrors of all surfaces, and the draws from one into another.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::blit::{Blit, Fit, Source, Texels};
use super::decode::{Decoder, Pixel, Reader};
use super::mirror::Mirror;
use super::patch::DRAWN_PIXELS;
use crate::geometry::{Place, Rect};
use crate::names::Lineage;
use crate::protocol::{Blend, Paint};
use crate::sdl::abi::Surface;
use crate::sdl::canvas::{CANVAS, Canvas, MAX_SIDE};
use crate::sdl::sources;
use crate::session::locked;

pub(super) struct Mirrors {
    pub(super) all: BTreeMap<Surface, Mirror>,
    /// The surface that was drawn on last.
    pub(super) last_target: Option<Surface>,
}

static MIRRORS: Mutex<Mirrors> = Mutex::new(Mirrors { all: BTreeMap::new(), last_target: None });

pub(super) fn with_mirrors<T>(work: impl FnOnce(&mut Mirrors, &mut Canvas) -> T) -> T {
    locked(&MIRRORS, |mirrors| locked(&CANVAS, |canvas| work(mirrors, canvas)))
}

impl Mirrors {
    pub(super) fn is_composed(&self, surface: Surface) -> bool {
        self.all.get(&surface).is_some_and(|mirror| mirror.is_composed)
    }

    pub(super) fn remove(&mut self, canvas: &mut Canvas, surface: Surface) {
        self.last_target.take_if(|last| *last == surface);
        if let Some(mut mirror) = self.all.remove(&surface) {
            mirror.free(canvas);
        }
    }

    /// A surface's mirror. It is made anew if the surface has got another key or palette.
    pub(super) fn get(
        &mut self,
        canvas: &mut Canvas,
        surface: Surface,
        reader: &Reader,
    ) -> Option<&mut Mirror> {
        let bounds = reader.bounds();
        if bounds.w.max(bounds.h) > MAX_SIDE {
            return None;
        }
        if self
            .all
            .get(&surface)
            .is_some_and(|it| it.decoder != reader.decoder || it.bounds != bounds)
        {
            self.remove(canvas, surface);
        }
        let new = || Mirror::of(reader, sources::of_surface(surface), sources::is_window(surface));
        Some(self.all.entry(surface).or_insert_with(new))
    }

    /// A surface's mirror, with all that the game has written in `area`, or anywhere.
    pub(super) fn synced(
        &mut self,
        canvas: &mut Canvas,
        surface: Surface,
        area: Option<Rect>,
    ) -> Option<&mut Mirror> {
        // Decoding a run-length encoded surface is slow, and only a lock lets the game change it.
        let is_unchanged =
            |it: &Mirror| !it.was_locked && Decoder::of(surface).as_ref() == Some(&it.decoder);
        if surface.is_encoded() && self.all.get(&surface).is_some_and(is_unchanged) {
            return self.all.get_mut(&surface);
        }
        let reader = Reader::of(surface)?;
        let mirror = self.get(canvas, surface, &reader)?;
        let area = area.filter(|_| !surface.is_encoded()).unwrap_or(mirror.bounds);
        let boxes = mirror.whole_changes(&reader, area.intersection(mirror.bounds));
        mirror.patch(canvas, &reader, &boxes, DRAWN_PIXELS);
        mirror.was_locked = false;
        Some(mirror)
    }

    /// Brings both sides up to date, so that what the game wrote before a blit lies below it.
    pub(super) fn prepare(&mut self, canvas: &mut Canvas, blit: &Blit) -> Option<()> {
        if let Source::Surface(from) = blit.from {
            self.synced(canvas, from, Some(blit.src))?;
        }
        let is_hidden = blit.covers() || blit.from == Source::Fill;
        self.synced(canvas, blit.to, Some(if is_hidden { Rect::default() } else { blit.area() }))
            .map(drop)
    }

    /// Records a blit that has been done, with one of these flips.
    pub(super) fn finish(&mut self, canvas: &mut Canvas, blit: &Blit, flips: &[u32]) -> Option<()> {
        let (reader, area) = (Reader::of(blit.to)?, blit.area());
        let (texels, drawn) = match blit.from {
            Source::Surface(from) => {
                let from_mirror = self.all.get(&from)?;
                let texels = from_mirror.color.map_or(Texels::Of(from_mirror), Texels::Color);
                (texels, sources::of_surface(from))
            }
            Source::Color(color) => (Texels::Color(color), Lineage::default()),
            Source::Fill => (
                Texels::Color(reader.read_rect(Rect { w: 1, h: 1, ..area })[0]),
                Lineage::default(),
            ),
        };
        let Fit { way, misses, pixels } =
            blit.fit((texels, self.all.get(&blit.to)?), flips, &reader);
        if flips.len() > 1 && misses > area.area() / 8 {
            // It was filtered or turned, so it is new art.
            self.remove(canvas, blit.to);
            return None;
        }
        let paint = Paint { tint: blit.tint, blend: way.blend, premultiplied: false };
        match (texels, blit.from) {
            (Texels::Color(color), _) => self.fill(canvas, blit, color, paint),
            (_, Source::Surface(from)) => self.draw(canvas, blit, from, (paint, way.flip), &drawn),
            _ => None,
        }?;
        let to = self.all.get_mut(&blit.to)?;
        if misses == 0 {
            to.copy(&reader, area);
        } else {
            to.store(area, &pixels);
            let name = drawn.name().map_or("blending".into(), |name| format!("{name} + blending"));
            let bounds = to.changes(&reader, area).into_iter().reduce(Rect::union)?;
            to.patch(canvas, &reader, &[bounds], &name);
        }
        self.last_target = Some(blit.to);
        Some(())
    }

    fn fill(&mut self, canvas: &mut Canvas, blit: &Blit, color: Pixel, paint: Paint) -> Option<()> {
        let (to, mut tint) = (self.all.get_mut(&blit.to)?, [[0; 4]]);
        Blend::Replace.apply(&mut tint, &mut [color], paint.tint);
        if blit.covers() {
            to.clear(canvas, color);
        } else {
            to.target(canvas, to.bounds, &Lineage::default());
            canvas.fill(Place::of(blit.area().to_float()), Paint { tint: tint[0], ..paint });
        }
        Some(())
    }

    fn draw(
        &mut self,
        canvas: &mut Canvas,
        blit: &Blit,
        from: Surface,
        (paint, flip): (Paint, u32),
        drawn: &Lineage,
    ) -> Option<()> {
        let key = self.all.get_mut(&from)?.declare(canvas);
        let to = self.all.get_mut(&blit.to)?;
        if from == blit.to {
            // A texture cannot be drawn into itself, so a new one takes its place.
            to.key = None;
            to.clear(canvas, [0; 4]);
            if paint.blend == Blend::Replace && 2 * blit.area().area() > to.bounds.area() {
                // The strip that a scroll leaves behind is mostly painted over. If not, it gets a patch.
                to.store(to.bounds, &vec![[0; 4]; to.bounds.area()]);
            } else {
                to.target(canvas, to.bounds, drawn);
                canvas.writer.draw(key, to.bounds, Place::of(to.bounds.to_float()), 0, Paint::COPY);
            }
        } else if blit.covers() {
            to.clear(canvas, [0; 4]);
        }
        to.target(canvas, blit.clip, drawn);
        canvas.count_draw();
        canvas.writer.draw(key, blit.src, Place::of(blit.dst.to_float()), flip, paint);
        if from == blit.to {
            canvas.writer.free(key);
        }
        Some(())
    }
}
