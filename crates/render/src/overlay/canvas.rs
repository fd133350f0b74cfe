//! An opaque picture to draw lines and text on.

use std::convert::Infallible;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_6X10;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use glam::{I64Vec2, IVec2};
use laige_core::error::Error;
use laige_core::geometry::PIXEL;
use laige_core::picture::Image;
use laige_core::text::printable;
use rayon::prelude::*;

pub(super) type Rgb = [u8; 3];

/// A letter's width and height.
pub(super) const LETTER: [u32; 2] =
    [FONT_6X10.character_size.width, FONT_6X10.character_size.height];

/// `from`, moved `part`/255 of the way to `to`.
pub(super) fn mix(from: Rgb, to: Rgb, part: u8) -> Rgb {
    let part = u32::from(part);
    let channel = |from: u8, to: u8| ((from as u32 * (255 - part) + to as u32 * part) / 255) as u8;
    [channel(from[0], to[0]), channel(from[1], to[1]), channel(from[2], to[2])]
}

pub(super) struct Canvas {
    pub(super) size: [u32; 2],
    pub(super) pixels: Vec<Rgb>,
    labels: Vec<Rectangle>,
}

impl Canvas {
    pub(super) fn filled(size: [u32; 2], color: Rgb) -> Self {
        Self { size, pixels: vec![color; size[0] as usize * size[1] as usize], labels: Vec::new() }
    }

    /// A picture on black.
    pub(super) fn over(picture: &Image) -> laige_core::error::Result<Self> {
        let (size, colors) = (picture.size(), picture.as_rgba().as_chunks().0);
        let mut pixels = Vec::new();
        pixels.try_reserve_exact(colors.len()).map_err(|_| {
            let [width, height] = size;
            Error::machine(format!("there is not enough memory for an overlay of {width}×{height}"))
        })?;
        let on_black = |&[r, g, b, a]: &[u8; 4]| match a {
            255 => [r, g, b],
            _ => mix([0; 3], [r, g, b], a),
        };
        pixels.par_extend(colors.par_iter().map(on_black));
        Ok(Self { size, pixels, labels: Vec::new() })
    }

    pub(super) fn dim(&mut self) {
        self.pixels
            .par_iter_mut()
            .for_each(|pixel| *pixel = mix([brightness(*pixel) / 4; 3], *pixel, 70));
    }

    fn blend(&mut self, Point { x, y }: Point, color: Rgb, opacity: u8) {
        if (x as u32) < self.size[0] && (y as u32) < self.size[1] {
            let pixel = &mut self.pixels[y as usize * self.size[0] as usize + x as usize];
            *pixel = mix(*pixel, color, opacity);
        }
    }

    /// Draws the edges between corners, which are subpixels of a visible quad.
    pub(super) fn polygon(&mut self, corners: [I64Vec2; 4], color: Rgb, opacity: u8) {
        let points = corners.map(|corner| {
            Point::from(
                (corner + PIXEL / 2).div_euclid(I64Vec2::splat(PIXEL)).as_ivec2().to_array(),
            )
        });
        for (index, &start) in points.iter().enumerate() {
            Line::new(start, points[(index + 1) % 4])
                .points()
                .for_each(|point| self.blend(point, color, opacity));
        }
    }

    pub(super) fn fill(&mut self, corner: [u32; 2], size: [u32; 2], color: Rgb) {
        let area = Rectangle::new(Point::from(corner.map(|at| at as i32)), size.into());
        area.points().for_each(|point| self.blend(point, color, 255));
    }

    pub(super) fn text(&mut self, text: &str, corner: [u32; 2], [r, g, b]: Rgb) {
        let (corner, style) = (
            Point::from(corner.map(|at| at as i32)),
            MonoTextStyle::new(&FONT_6X10, Rgb888::new(r, g, b)),
        );
        let Ok(_) = Text::with_baseline(&printable(text), corner, style, Baseline::Top).draw(self);
    }

    /// Writes a label just below a point, unless it would run into another.
    pub(super) fn label(&mut self, text: &str, foot: IVec2) {
        let size = [text.chars().count().min(1_000) as u32 * LETTER[0] + 3, LETTER[1] + 1];
        let wanted = [foot.x - size[0] as i32 / 2, foot.y + 3];
        let corner = [0, 1].map(|axis| {
            (wanted[axis].max(0) as u32).min(self.size[axis].saturating_sub(size[axis]))
        });
        let area = Rectangle::new(Point::from(corner.map(|at| at as i32)), size.into());
        if self.labels.iter().all(|other| other.intersection(&area).is_zero_sized()) {
            self.labels.push(area);
            area.points().for_each(|point| self.blend(point, [0; 3], 190));
            self.text(text, [corner[0] + 2, corner[1] + 1], [255; 3]);
        }
    }
}

/// A pixel in a new colour, with enough of its old brightness to show shapes.
pub(super) fn dyed(pixel: Rgb, color: Rgb) -> Rgb {
    mix(color, [brightness(pixel); 3], 64)
}

fn brightness([r, g, b]: Rgb) -> u8 {
    ((2 * u32::from(r) + 5 * u32::from(g) + u32::from(b)) / 8) as u8
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size.into()
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        pixels.into_iter().for_each(|Pixel(point, color)| {
            self.blend(point, [color.r(), color.g(), color.b()], 255)
        });
        Ok(())
    }
}
