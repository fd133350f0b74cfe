//! pixman, with a band of the picture for each thread.

use anyhow::{Context, Result};
use pixman::{Filter, FormatCode, Image, Operation, Transform};
use rayon::prelude::*;

use super::{BACKGROUND, Peer, Quad, Sprite, Stage};
use crate::THREADS;

pub struct Pixman {
    size: [usize; 2],
    /// A copy for each thread, since an image holds its transform.
    sprites: Vec<Vec<Sprite>>,
}

impl Pixman {
    pub fn new(stage: &Stage<'_>) -> Self {
        Self {
            size: stage.size.map(|side| side as usize),
            sprites: vec![stage.sprites.clone(); THREADS],
        }
    }
}

impl Peer for Pixman {
    const NAME: &str = "pixman";

    fn draw(&mut self, quads: &[Quad], pixels: &mut [u32]) -> Result<()> {
        let (width, rows) = (self.size[0], self.size[1].div_ceil(THREADS));
        let bands = pixels.par_chunks_mut(width * rows).zip(&mut self.sprites).enumerate();
        bands.try_for_each(|(index, (band, sprites))| {
            draw_band(quads, sprites, band, width, (index * rows) as i32)
        })
    }
}

/// Red and blue blend alike, so RGBA passes for the order that has the most fast paths.
fn image(pixels: &mut [u32], width: usize, opaque: bool) -> Result<Image<'_, 'static>> {
    let format = if opaque { FormatCode::X8R8G8B8 } else { FormatCode::A8R8G8B8 };
    let mut image =
        Image::from_slice_mut(format, width, pixels.len() / width, pixels, 4 * width, false)?;
    image.set_filter(Filter::Nearest, &[])?;
    Ok(image)
}

fn draw_band(
    quads: &[Quad],
    sprites: &mut [Sprite],
    band: &mut [u32],
    width: usize,
    top: i32,
) -> Result<()> {
    band.fill(BACKGROUND);
    let bottom = top + (band.len() / width) as i32;
    let mut target = image(band, width, false)?;
    let mut sources = (sprites.iter_mut())
        .map(|sprite| image(&mut sprite.texels, sprite.size[0] as usize, sprite.opaque))
        .collect::<Result<Vec<_>>>()?;
    for quad in quads.iter().filter(|quad| quad.bounds[1] < bottom && top < quad.bounds[3]) {
        let ([x0, y0, x1, y1], [a, b, c, d, x, y]) = (quad.bounds, quad.transform);
        let source = sources.get_mut(quad.sprite).context("no such sprite")?;
        if [a, b, c, d] == [1.0, 0.0, 0.0, 1.0] {
            source.clear_transform()?;
        } else {
            let (det, x, y) = (a * d - b * c, f64::from(x0) - x, f64::from(y0) - y);
            let inverse = [[d, -c, d * x - c * y], [-b, a, a * y - b * x], [0.0, 0.0, det]];
            source
                .set_transform(Transform::new(inverse.map(|row| row.map(|value| value / det))))?;
        }
        let operation = if quad.additive { Operation::Add } else { Operation::Over };
        target.composite32(
            operation,
            source,
            None,
            (0, 0),
            (0, 0),
            (x0, y0 - top),
            (x1 - x0, y1 - y0),
        );
    }
    Ok(())
}
