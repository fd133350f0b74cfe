//! Reading a large picture a part at a time, so that all of it is never in memory.

use laige_core::error::{Error, Result};
use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_core::picture::Image;
use laige_frame::Frame;
use laige_frame::parts::Grid;
use laige_render::Renderer;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The side of the squares that a picture is read in. Two of them fit in a processor's cache.
pub(super) const PART_SIDE: u32 = 256;

pub(super) type Pixel = [u8; 4];

/// One side's picture.
pub struct Parts<'a> {
    whole: Whole<'a>,
    /// The part that was read last.
    part: Image,
}

enum Whole<'a> {
    Drawn(&'a Image),
    Undrawn(Box<Undrawn<'a>>),
}

struct Undrawn<'a> {
    frame: &'a Frame,
    /// The quads in each square of [`PART_SIDE`], row by row.
    bins: Vec<Vec<u32>>,
    cropped: Frame,
    renderer: Renderer,
}

impl Undrawn<'_> {
    /// The quads of the part that holds a rectangle.
    fn quads_near(&self, rect: PixelRect) -> &[u32] {
        let (square, [width, height]) = (rect.corner / PART_SIDE, self.frame.view.size);
        if rect.corner.x >= width || rect.corner.y >= height {
            return &[];
        }
        &self.bins[(square.y * width.div_ceil(PART_SIDE) + square.x) as usize]
    }
}

impl<'a> Parts<'a> {
    pub fn of_image(image: &'a Image) -> Self {
        Self { whole: Whole::Drawn(image), part: Image::default() }
    }

    /// The frame must be one instanced draw, as a scene's or a map's is.
    pub fn of_frame(frame: &'a Frame) -> Self {
        let grid = Grid { area: PixelRect::of_size(frame.view.size), side: PART_SIDE };
        let bins = frame.bin(0..frame.quads().len() as u32, grid);
        let undrawn = Undrawn { frame, bins, cropped: Frame::default(), renderer: Renderer::cpu() };
        Self { whole: Whole::Undrawn(Box::new(undrawn)), part: Image::default() }
    }

    pub(super) fn size(&self) -> [u32; 2] {
        match &self.whole {
            Whole::Drawn(image) => image.size(),
            Whole::Undrawn(undrawn) => undrawn.frame.view.size,
        }
    }

    /// The side of the squares in which it is most likely to repeat.
    pub(super) fn tile_square(&self) -> u32 {
        match &self.whole {
            Whole::Drawn(_) => PART_SIDE,
            Whole::Undrawn(undrawn) => undrawn.frame.view.tile_square(),
        }
    }

    /// A hash for each square of a grid that lies within one part. Two squares share it only if they have
    /// the same pixels. A picture that is drawn already has none.
    pub(super) fn looks(&self, grid: Grid) -> Option<Vec<u64>> {
        let Whole::Undrawn(undrawn) = &self.whole else { return None };
        let (all, squares) = (PixelRect::of_size(self.size()), Vec::from_iter(grid.squares()));
        let size_of = |square: &PixelRect| {
            let size = all.size.saturating_sub(square.corner).min(square.size);
            u64::from(size.x) << 32 | u64::from(size.y)
        };
        let mut looks = Vec::from_iter(squares.iter().map(size_of));
        for quad in undrawn.quads_near(grid.area).iter().map(|&place| undrawn.frame.quad_at(place))
        {
            let corners @ Corners { origin, a, b } = quad.corners();
            grid.for_each_under(corners, |index| {
                let at = origin - squares[index].corners().origin;
                let words = [at.x, at.y, a.x, a.y, b.x, b.y, quad.instance.style.into()];
                looks[index] =
                    xxh3_64_with_seed(words.map(i64::to_ne_bytes).as_flattened(), looks[index]);
            });
        }
        Some(looks)
    }

    /// Reads a rectangle that lies within one square of [`PART_SIDE`], and returns its rows. Rows and
    /// columns past the picture's edges are left out.
    pub(super) fn read(&mut self, rect: PixelRect) -> Result<Vec<&[Pixel]>> {
        let all = PixelRect::of_size(self.size());
        let Some(rect) = all.intersection(rect) else {
            return Ok(Vec::new());
        };
        let (image, [x, y]) = match &mut self.whole {
            Whole::Drawn(image) => (*image, rect.corner.to_array().map(|at| at as usize)),
            Whole::Undrawn(undrawn) => {
                let reaches = |&place: &u32| {
                    let corners = undrawn.frame.quad_at(place).corners();
                    let origin = corners.origin - rect.corners().origin;
                    Corners { origin, ..corners }.clipped(rect.size.as_i64vec2() * PIXEL).is_some()
                };
                let quads =
                    Vec::from_iter(undrawn.quads_near(rect).iter().copied().filter(reaches));
                let Undrawn { frame, cropped, renderer, .. } = &mut **undrawn;
                cropped.crop_from(frame, rect, frame.view.background, &quads, Clone::clone);
                renderer.draw(cropped, &mut self.part)?;
                (&self.part, [0, 0])
            }
        };
        let rows = image.as_rgba().as_chunks().0.chunks(image.size()[0] as usize);
        let rows = rows.skip(y).take(rect.size.y as usize);
        Ok(rows.map(|row| &row[x..][..rect.size.x as usize]).collect())
    }
}

/// A picture whose pixels are all clear.
pub(super) fn clear_picture(size: [u32; 2]) -> Result<Image> {
    let mut image = Image::default();
    image.reshape(size).map_err(Error::machine)?;
    Ok(image)
}

/// The row of a picture at `y`, from the column `x` on.
pub(super) fn row_mut(image: &mut Image, [x, y]: [u32; 2]) -> Result<&mut [u32]> {
    let size = image.size();
    let pixels = image.reshape(size).map_err(Error::machine)?;
    Ok(&mut pixels[y as usize * size[0] as usize..][x as usize..size[0] as usize])
}
