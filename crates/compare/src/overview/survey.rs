//! One pass over two large pictures, which shrinks both and finds where they differ.

use foldhash::HashMap;
use laige_core::error::{Error, Result};
use laige_core::geometry::PixelRect;
use laige_core::picture::Image;
use laige_frame::parts::Grid;

use super::close_ups::{self, Changes};
use super::parts::{PART_SIDE, Parts, Pixel, clear_picture, row_mut};
use crate::pixels::MARK;

/// The most pixels in the overview of each of two sides: about what a pane of the report shows.
const MAX_PIXELS: u64 = 1 << 19;
/// The most pixels along a side of any picture in a report. Browsers differ on much wider ones.
pub const MAX_SIDE: u32 = 8_192;

/// A part is drawn whole if more than one of this many of its squares is new.
const SQUARES_FOR_A_DRAW: usize = 3;

/// What one pass over both sides finds.
pub(super) struct Survey {
    /// How many pixels along a side one pixel of an overview stands for.
    pub(super) scale: u32,
    pub(super) overviews: [Image; 2],
    /// Marks each pixel of the overviews that stands for any pixel that differs.
    pub(super) marks: Image,
    pub(super) changes: Changes,
}

impl Survey {
    pub(super) fn of(sides: &mut [Parts<'_>; 2], size: [u32; 2]) -> Result<Self> {
        let (scale, blank) = blank_overview(size, MAX_PIXELS)?;
        let mut survey = Self {
            scale,
            overviews: [blank.clone(), blank.clone()],
            marks: blank,
            changes: Changes::new(size),
        };
        // Most squares of a map have been met before, and are copied from where they were then.
        let (side, mut known) = (sides[1].tile_square().max(scale), HashMap::default());
        for area in PixelRect::of_size(size).squares(PART_SIDE) {
            let grid = Grid { area, side };
            let looks =
                |parts: &Parts<'_>| if side <= close_ups::SIDE { parts.looks(grid) } else { None };
            let [Some(old), Some(new)] = sides.each_ref().map(looks) else {
                survey.draw(sides, area)?;
                continue;
            };
            let squares = grid.squares().zip(old.into_iter().zip(new));
            let (fresh, repeats): (Vec<_>, Vec<_>) = squares
                .map(|(square, looks)| {
                    (square, *known.entry((looks, square.size)).or_insert(square))
                })
                .partition(|(square, first)| square == first);
            if fresh.len() * SQUARES_FOR_A_DRAW > grid.count() {
                survey.draw(sides, area)?;
                continue;
            }
            fresh.into_iter().try_for_each(|(square, _)| survey.draw(sides, square))?;
            repeats.into_iter().try_for_each(|(square, first)| survey.repeat(first, square))?;
        }
        Ok(survey)
    }

    /// Adds a rectangle that lies within one part.
    fn draw(&mut self, [old, new]: &mut [Parts<'_>; 2], rect: PixelRect) -> Result<()> {
        let rows = [old.read(rect)?, new.read(rect)?];
        shrink(&rows[0], rect, self.scale, &mut self.overviews[0])?;
        shrink(&rows[1], rect, self.scale, &mut self.overviews[1])?;
        self.mark(&rows, rect)
    }

    /// Adds a square that looks, on both sides, like one that has been added.
    fn repeat(&mut self, earlier: PixelRect, square: PixelRect) -> Result<()> {
        let ([old, new], size) = (&mut self.overviews, self.marks.size());
        let [width, height] = square.size.to_array().map(|side| side.div_ceil(self.scale) as usize);
        let [from, to] = [earlier, square].map(|rect| {
            let corner = rect.corner / self.scale;
            corner.y as usize * size[0] as usize + corner.x as usize
        });
        let mut weight = 0;
        for (image, is_marks) in [(old, false), (new, false), (&mut self.marks, true)] {
            let pixels = image.reshape(size).map_err(Error::machine)?;
            for row in (0..height).map(|y| y * size[0] as usize) {
                pixels.copy_within(from + row..from + row + width, to + row);
                if is_marks {
                    weight += pixels[to + row..][..width].iter().filter(|&&it| it == MARK).count();
                }
            }
        }
        self.changes.add(square.corner.into(), weight as u32);
        Ok(())
    }

    /// Compares every pixel of a part. One that only one side has differs.
    fn mark(&mut self, rows: &[Vec<&[Pixel]>; 2], part: PixelRect) -> Result<()> {
        let (scale, side) = (self.scale as usize, close_ups::SIDE as usize);
        for y in 0..part.size.y {
            let [old, new] = [0, 1].map(|side| *rows[side].get(y as usize).unwrap_or(&&[][..]));
            if old == new {
                continue;
            }
            let (left, y) = (part.corner.x, part.corner.y + y);
            let marks = row_mut(&mut self.marks, [left / self.scale, y / self.scale])?;
            let mut added = [0; (PART_SIDE / close_ups::SIDE) as usize];
            for (x, mark) in (0..part.size.x as usize).step_by(scale).zip(marks) {
                if *mark == 0 && span(old, x, scale) != span(new, x, scale) {
                    *mark = MARK;
                    added[x / side] += 1;
                }
            }
            for (x, weight) in (left..).step_by(side).zip(added) {
                self.changes.add([x, y], weight);
            }
        }
        Ok(())
    }
}

/// As many of `length` pixels from `start` as a row has.
fn span(row: &[Pixel], start: usize, length: usize) -> &[Pixel] {
    &row[start.min(row.len())..(start + length).min(row.len())]
}

/// The least scale at which a picture fits, and a clear picture of that size. The scale is a power of
/// two, so that tiles still repeat exactly, and compress well.
pub(super) fn blank_overview(size: [u32; 2], max_pixels: u64) -> Result<(u32, Image)> {
    let mut scale = 2;
    loop {
        let small = size.map(|side| side.div_ceil(scale));
        if PixelRect::of_size(small).area() <= max_pixels && small[0].max(small[1]) <= MAX_SIDE {
            return Ok((scale, clear_picture(small)?));
        }
        scale *= 2;
    }
}

/// Draws a part into an overview. Each pixel is the mean of four samples, weighted by their alpha.
pub(super) fn shrink(
    rows: &[&[Pixel]],
    part: PixelRect,
    scale: u32,
    overview: &mut Image,
) -> Result<()> {
    let step = scale as usize;
    let samples = |length: usize| [length / 4, 3 * length / 4];
    for (band, y) in rows.chunks(step).zip(part.corner.y / scale..) {
        let [upper, lower] = samples(band.len()).map(|row| band[row].chunks(step));
        let out = row_mut(overview, [part.corner.x / scale, y])?;
        for (pixel, (upper, lower)) in out.iter_mut().zip(upper.zip(lower)) {
            let [left, right] = samples(upper.len());
            *pixel =
                u32::from_ne_bytes(mean([upper[left], upper[right], lower[left], lower[right]]));
        }
    }
    Ok(())
}

fn mean(pixels: [Pixel; 4]) -> Pixel {
    let mut sums = [0; 4];
    for [r, g, b, a] in pixels {
        let a = u32::from(a);
        let [red, green, blue, alpha] = sums;
        sums =
            [red + u32::from(r) * a, green + u32::from(g) * a, blue + u32::from(b) * a, alpha + a];
    }
    let [red, green, blue, alpha] = sums;
    let weight = alpha.max(1);
    [(red / weight) as u8, (green / weight) as u8, (blue / weight) as u8, (alpha / 4) as u8]
}
