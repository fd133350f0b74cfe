//! The pixels that the recording gives a surface.

use std::ops::Range;

use super::changes::{Changes, GAP};
use super::decode::{Decoder, Pixel, Reader};
use super::patch::{self, only_color};
use crate::geometry::Rect;
use crate::names::Lineage;
use crate::protocol::Key;
use crate::sdl::canvas::Canvas;

pub(super) struct Mirror {
    pub(super) decoder: Decoder,
    pub(super) bounds: Rect,
    pixels: Vec<Pixel>,
    /// Its texture, from when it is first needed.
    pub(super) key: Option<Key>,
    /// The colour of all its pixels, until something is drawn on them.
    pub(super) color: Option<Pixel>,
    /// Whether followed calls made it what it is. If not, it is art.
    pub(super) is_composed: bool,
    /// Whether the game has locked the surface since it was last read.
    pub(super) was_locked: bool,
    pub(super) lineage: Lineage,
    /// Whether it is the window's surface, which is named so whatever it shows.
    pub(super) is_window: bool,
}

impl Mirror {
    /// A mirror of the surface as it stands.
    pub(super) fn of(reader: &Reader, lineage: Lineage, is_window: bool) -> Self {
        let pixels = reader.read_rect(reader.bounds());
        Self {
            decoder: reader.decoder.clone(),
            bounds: reader.bounds(),
            color: only_color(&pixels).filter(|_| lineage.is_empty()),
            pixels,
            key: None,
            is_composed: false,
            was_locked: false,
            lineage,
            is_window,
        }
    }

    fn span(&self, x: i32, y: i32, width: i32) -> Range<usize> {
        let start = y as usize * self.bounds.w as usize + x as usize;
        start..start + width as usize
    }

    pub(super) fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    /// The part of row `y` that lies between the sides of `rect`.
    pub(super) fn row(&self, rect: Rect, y: i32) -> &[Pixel] {
        &self.pixels[self.span(rect.x, y, rect.w)]
    }

    /// Puts these pixels, row by row, into a rectangle.
    pub(super) fn store(&mut self, rect: Rect, pixels: &[Pixel]) {
        for (y, row) in (rect.y..).zip(pixels.chunks(rect.w as usize)) {
            let span = self.span(rect.x, y, rect.w);
            self.pixels[span].copy_from_slice(row);
        }
    }

    /// Takes over the surface's pixels in a rectangle.
    pub(super) fn copy(&mut self, reader: &Reader, rect: Rect) {
        for y in rect.y..rect.y + rect.h {
            let span = self.span(rect.x, y, rect.w);
            reader.read(rect.x, y, &mut self.pixels[span]);
        }
    }

    /// Starts afresh with one colour, so that nothing earlier is part of its history. The caller sets
    /// the pixels.
    pub(super) fn clear(&mut self, canvas: &mut Canvas, color: Pixel) {
        self.free(canvas);
        (self.color, self.is_composed) = (Some(color), true);
    }

    pub(super) fn free(&mut self, canvas: &mut Canvas) {
        self.key.take().into_iter().for_each(|key| canvas.writer.free(key));
    }

    /// Its key, which puts it into the recording if it is not there yet.
    pub(super) fn declare(&mut self, canvas: &mut Canvas) -> Key {
        if let Some(key) = self.key {
            return key;
        }
        let (key, size) = (canvas.new_key(), [self.bounds.w, self.bounds.h]);
        let own_name = self.is_window.then(|| "window surface".into());
        if let Some(color) = self.color {
            canvas.writer.texture(key, own_name, size, &[]);
            canvas.name_late(key);
            canvas.writer.target(Some(key));
            canvas.writer.clear(color);
        } else {
            let name = own_name.or(self.lineage.name());
            canvas.writer.texture(key, name, size, self.pixels.as_flattened());
        }
        *self.key.insert(key)
    }

    /// Makes it the target of draws that may touch the pixels in `clip`, and show what `drawn` names.
    pub(super) fn target(&mut self, canvas: &mut Canvas, clip: Rect, drawn: &Lineage) {
        let key = self.declare(canvas);
        (self.color, self.is_composed) = (None, true);
        canvas.add_to_late_name(key, drawn);
        canvas.writer.target(Some(key));
        canvas.writer.clip(Some(clip).filter(|&clip| clip != self.bounds));
    }

    /// Boxes round the pixels in `area` at which the surface differs.
    pub(super) fn changes(&self, reader: &Reader, area: Rect) -> Vec<Rect> {
        let (mut changes, mut row) = (Changes::default(), vec![[0; 4]; area.w as usize]);
        for y in area.y..area.y + area.h {
            reader.read(area.x, y, &mut row);
            changes.add_row(area.x, y, self.row(area, y), &row);
        }
        changes.boxes()
    }

    /// The same, but a shape that reaches out of `area` is taken whole.
    pub(super) fn whole_changes(&self, reader: &Reader, mut area: Rect) -> Vec<Rect> {
        loop {
            let boxes = self.changes(reader, area);
            let reach = boxes.iter().map(|rect| rect.inflated(GAP + 1).intersection(self.bounds));
            if reach.fold(area, Rect::union) == area {
                return boxes;
            }
            area = area.inflated(area.w.max(area.h).max(32) / 2).intersection(self.bounds);
        }
    }

    /// Takes over the surface's pixels in these boxes. They are drawn under `name`, or update art.
    pub(super) fn patch(
        &mut self,
        canvas: &mut Canvas,
        reader: &Reader,
        boxes: &[Rect],
        name: &str,
    ) {
        for &rect in boxes {
            let new = reader.read_rect(rect);
            if self.is_composed {
                let old =
                    Vec::from_iter((rect.y..rect.y + rect.h).map(|y| self.row(rect, y))).concat();
                self.target(canvas, self.bounds, &Lineage::default());
                patch::draw(canvas, rect, &old, &new, name);
            } else if let Some(key) = self.key {
                canvas.writer.update(key, rect, new.as_flattened().into());
            }
            self.color = None;
            self.store(rect, &new);
            canvas.has_uploaded |= 2 * rect.area() > self.bounds.area() || !self.is_composed;
        }
    }
}
