//! The strip below an overlay that says what its colours mean.

use laige_core::error::{Error, Result};
use laige_core::picture::Image;
use rayon::prelude::*;

use super::canvas::{Canvas, LETTER, Rgb};

const BACKGROUND: Rgb = [28, 30, 36];
const TEXT: Rgb = [236, 238, 242];
const FAINT_TEXT: Rgb = [150, 156, 168];
const MARGIN: u32 = 6;
const LINE: u32 = LETTER[1] + 4;
/// The legend's minimum width, and the width at which its letters double in size.
const MIN_WIDTH: u32 = 280;
const WIDE: u32 = 640;
const MAX_SCALE: u32 = 25;
const MAX_ENTRIES: usize = 40;
const MAX_NAME_LETTERS: usize = 28;
/// The letters reserved for a count. The width is fixed, so that the legend does not move between
/// ticks.
const COUNT_LETTERS: usize = 7;

pub(super) struct Legend {
    pub(super) title: String,
    /// A colour, its name, and a count or nothing.
    pub(super) entries: Vec<(Rgb, String, String)>,
}

impl Legend {
    /// The picture with the legend below it.
    pub(super) fn below(self, picture: Canvas) -> Result<Image> {
        let width = picture.size[0].max(MIN_WIDTH);
        let scale = (width / WIDE).clamp(1, MAX_SCALE);
        let strip = self.strip(width / scale);

        let mut image = Image::default();
        let pixels = image
            .reshape([width, picture.size[1] + scale * strip.size[1]])
            .map_err(Error::machine)?;
        pixels.par_chunks_mut(width as usize).enumerate().for_each(|(y, row)| {
            let y = y as u32;
            let (source, y, scale) = y
                .checked_sub(picture.size[1])
                .map_or((&picture, y, 1), |y| (&strip, y / scale, scale));
            let line =
                &source.pixels[y as usize * source.size[0] as usize..][..source.size[0] as usize];
            for (x, pixel) in row.iter_mut().enumerate() {
                let [r, g, b] = line.get(x / scale as usize).copied().unwrap_or(BACKGROUND);
                *pixel = u32::from_ne_bytes([r, g, b, 255]);
            }
        });
        Ok(image)
    }

    fn strip(mut self, width: u32) -> Canvas {
        if self.entries.len() > MAX_ENTRIES {
            let more = self.entries.len() - MAX_ENTRIES;
            self.entries
                .splice(MAX_ENTRIES.., [(BACKGROUND, format!("and {more} more"), String::new())]);
        }
        let (mut x, mut y) = (MARGIN, MARGIN + LINE);
        let mut places = Vec::new();
        for (_, name, count) in &mut self.entries {
            if let Some((cut, _)) = name.char_indices().nth(MAX_NAME_LETTERS) {
                name.replace_range(cut.., "..");
            }
            let letters =
                name.chars().count() + if count.is_empty() { 2 } else { 1 + COUNT_LETTERS };
            let room = LINE + letters as u32 * LETTER[0];
            if x > MARGIN && x + room > width {
                (x, y) = (MARGIN, y + LINE);
            }
            places.push([x, y]);
            x += room;
        }

        let mut strip = Canvas::filled([width, y + LINE + MARGIN / 2], BACKGROUND);
        strip.text(&self.title, [MARGIN; 2], TEXT);
        for ((color, name, count), [x, y]) in self.entries.iter().zip(places) {
            strip.fill([x, y], [LETTER[1]; 2], *color);
            strip.text(name, [x + LINE, y + 1], TEXT);
            strip.text(
                count,
                [x + LINE + (name.chars().count() as u32 + 1) * LETTER[0], y + 1],
                FAINT_TEXT,
            );
        }
        strip
    }
}
