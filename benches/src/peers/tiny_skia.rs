//! tiny-skia, with a band of the picture for each thread.

use anyhow::{Context, Result};
use rayon::prelude::*;
use tiny_skia::{
    BlendMode, FilterQuality, IntSize, Paint, Pattern, Pixmap, PixmapMut, Rect, SpreadMode,
    Transform,
};

use super::{BACKGROUND, Peer, Quad, Sprite, Stage};
use crate::THREADS;

pub struct TinySkia {
    size: [u32; 2],
    /// Each with whether it is opaque.
    sprites: Vec<(Pixmap, bool)>,
}

impl TinySkia {
    pub fn new(stage: &Stage<'_>) -> Result<Self> {
        let pixmap = |sprite: &Sprite| {
            let size = IntSize::from_wh(sprite.size[0], sprite.size[1])?;
            Some((
                Pixmap::from_vec(bytemuck::pod_collect_to_vec(&sprite.texels), size)?,
                sprite.opaque,
            ))
        };
        let sprites = stage.sprites.iter().map(pixmap).collect::<Option<_>>();
        Ok(Self { size: stage.size, sprites: sprites.context("a sprite is empty")? })
    }

    fn draw_band(&self, quads: &[Quad], band: &mut [u32], top: i32) -> Option<()> {
        band.fill(BACKGROUND);
        let rows = band.len() as u32 / self.size[0];
        let mut target = PixmapMut::from_bytes(bytemuck::cast_slice_mut(band), self.size[0], rows)?;
        for quad in quads.iter().filter(|q| q.bounds[1] < top + rows as i32 && top < q.bounds[3]) {
            let (sprite, opaque) = &self.sprites[quad.sprite];
            let [a, b, c, d, x, y] = quad.transform.map(|value| value as f32);
            let placed = Transform::from_row(a, b, c, d, x, y - top as f32);
            // A rectangle on the screen is filled faster than a transformed one.
            let (rect, of_rect, of_pattern) = if quad.is_aligned() {
                let [x0, y0, x1, y1] = quad.bounds.map(|edge| edge as f32);
                (
                    Rect::from_ltrb(x0, y0 - top as f32, x1, y1 - top as f32)?,
                    Transform::identity(),
                    placed,
                )
            } else {
                let [width, height] = [sprite.width(), sprite.height()].map(|side| side as f32);
                (Rect::from_xywh(0.0, 0.0, width, height)?, placed, Transform::identity())
            };
            let paint = Paint {
                shader: Pattern::new(
                    sprite.as_ref(),
                    SpreadMode::Pad,
                    FilterQuality::Nearest,
                    1.0,
                    of_pattern,
                ),
                blend_mode: match (quad.additive, opaque) {
                    (true, _) => BlendMode::Plus,
                    (false, true) => BlendMode::Source,
                    (false, false) => BlendMode::SourceOver,
                },
                anti_alias: false,
                ..Paint::default()
            };
            target.fill_rect(rect, &paint, of_rect, None);
        }
        Some(())
    }
}

impl Peer for TinySkia {
    const NAME: &str = "tiny-skia";

    fn draw(&mut self, quads: &[Quad], pixels: &mut [u32]) -> Result<()> {
        let (width, rows) = (self.size[0] as usize, (self.size[1] as usize).div_ceil(THREADS));
        (pixels.par_chunks_mut(width * rows).enumerate())
            .try_for_each(|(index, band)| self.draw_band(quads, band, (index * rows) as i32))
            .context("tiny-skia refused a rectangle")
    }
}
