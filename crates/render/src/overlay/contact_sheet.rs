//! A contact sheet: the pictures of many ticks in a grid, each over its tick's number.

use laige_core::error::{Error, Result};
use laige_core::picture::Image;

use super::canvas::{Canvas, LETTER, Rgb};

const BACKGROUND: Rgb = [24, 24, 28];
const GAP: u32 = 4;
const LABEL_HEIGHT: u32 = LETTER[1] + 4;
/// Room for the digits of any tick.
const MIN_CELL_WIDTH: u32 = 9 * LETTER[0];
/// Pictures are shrunk until a row of them, and a column, is no longer than this.
const MAX_SIDE: u32 = 2_048;

pub struct ContactSheet {
    canvas: Canvas,
    columns: u32,
    /// The room for one picture.
    cell: [u32; 2],
    added: u32,
}

impl ContactSheet {
    pub const MAX_PICTURES: u32 = 400;

    /// A sheet for so many pictures, from 1 to the limit, of about this size.
    pub fn new(count: u32, size: [u32; 2]) -> Self {
        let columns = (count - 1).isqrt() + 1;
        let grid = [columns, count.div_ceil(columns)];
        let [width, height] = shrunk(size, divisor(size, grid.map(|cells| MAX_SIDE / cells)));
        let cell = [width.max(MIN_CELL_WIDTH), height];
        let step = step(cell);
        let canvas = Canvas::filled([0, 1].map(|axis| GAP + grid[axis] * step[axis]), BACKGROUND);
        Self { canvas, columns, cell, added: 0 }
    }

    /// Puts a picture in the next cell. Each pixel of it there is the mean of a square of its own.
    pub fn add(&mut self, tick: u32, picture: &Image) -> Result<()> {
        let (source, step) = (Canvas::over(picture)?, step(self.cell));
        let left = GAP + self.added % self.columns * step[0];
        let top = GAP + self.added / self.columns * step[1];
        self.added += 1;
        let divisor = divisor(source.size, self.cell);
        let [width, height] = shrunk(source.size, divisor);
        let block =
            |at: u32, axis: usize| at * divisor..((at + 1) * divisor).min(source.size[axis]);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (mut sum, mut count) = ([0_u64; 3], 0);
            for row in block(y, 1) {
                for column in block(x, 0) {
                    let pixel =
                        source.pixels[row as usize * source.size[0] as usize + column as usize];
                    sum = [0, 1, 2].map(|channel| sum[channel] + u64::from(pixel[channel]));
                    count += 1;
                }
            }
            let index = (top + y) * self.canvas.size[0] + left + x;
            self.canvas.pixels[index as usize] = sum.map(|sum| (sum / count) as u8);
        }
        self.canvas.text(&tick.to_string(), [left, top + self.cell[1] + 2], [255; 3]);
        Ok(())
    }

    pub fn finish(self) -> Result<Image> {
        let mut image = Image::default();
        let pixels = image.reshape(self.canvas.size).map_err(Error::machine)?;
        for (pixel, [r, g, b]) in pixels.iter_mut().zip(self.canvas.pixels) {
            *pixel = u32::from_ne_bytes([r, g, b, 255]);
        }
        Ok(image)
    }
}

/// The least whole number by which a size must be divided to fit in `room`.
fn divisor(size: [u32; 2], room: [u32; 2]) -> u32 {
    size[0].div_ceil(room[0]).max(size[1].div_ceil(room[1]))
}

fn shrunk(size: [u32; 2], divisor: u32) -> [u32; 2] {
    size.map(|side| side.div_ceil(divisor))
}

/// From one cell to the next.
fn step([width, height]: [u32; 2]) -> [u32; 2] {
    [width + GAP, height + LABEL_HEIGHT + GAP]
}
