//! vello_cpu, on its own worker threads.

use std::sync::Arc;

use anyhow::{Context, Result};
use vello_cpu::color::palette::css::BLACK;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{BlendMode, Compose, ImageQuality, ImageSampler, Mix};
use vello_cpu::{Image, ImageSource, Pixmap, PixmapMut, RenderContext, RenderSettings, Resources};

use super::{Peer, Quad, Sprite, Stage};
use crate::THREADS;

pub struct Vello {
    context: RenderContext,
    resources: Resources,
    sprites: Vec<Arc<Pixmap>>,
}

impl Vello {
    pub fn new(stage: &Stage<'_>) -> Self {
        let pixmap = |sprite: &Sprite| {
            let mut pixmap = Pixmap::new(sprite.size[0] as u16, sprite.size[1] as u16);
            pixmap.data_as_u8_slice_mut().copy_from_slice(bytemuck::cast_slice(&sprite.texels));
            pixmap.set_may_have_transparency(!sprite.opaque);
            Arc::new(pixmap)
        };
        let settings = RenderSettings { num_threads: THREADS as u16, ..RenderSettings::default() };
        Self {
            context: RenderContext::new_with(stage.size[0] as u16, stage.size[1] as u16, settings),
            resources: Resources::new(),
            sprites: stage.sprites.iter().map(pixmap).collect(),
        }
    }
}

impl Peer for Vello {
    const NAME: &str = "vello_cpu";

    fn draw(&mut self, quads: &[Quad], pixels: &mut [u32]) -> Result<()> {
        let context = &mut self.context;
        let (width, height) = (context.width(), context.height());
        context.reset();
        context.set_paint(BLACK);
        context.fill_rect(&Rect::new(0.0, 0.0, width.into(), height.into()));
        for quad in quads {
            let (sprite, placed) = (&self.sprites[quad.sprite], Affine::new(quad.transform));
            let compose = if quad.additive { Compose::Plus } else { Compose::SrcOver };
            context.set_blend_mode(BlendMode::new(Mix::Normal, compose));
            context.set_paint(Image {
                image: ImageSource::Pixmap(sprite.clone()),
                sampler: ImageSampler::new().with_quality(ImageQuality::Low),
            });
            // A rectangle of whole pixels has a fast path, which a threshold would turn off.
            let (rect, of_rect, of_paint, threshold) = if quad.is_aligned() {
                let [x0, y0, x1, y1] = quad.bounds.map(f64::from);
                (Rect::new(x0, y0, x1, y1), Affine::IDENTITY, placed, None)
            } else {
                let rect = Rect::new(0.0, 0.0, sprite.width().into(), sprite.height().into());
                (rect, placed, Affine::IDENTITY, Some(127))
            };
            context.set_transform(of_rect);
            context.set_paint_transform(of_paint);
            context.set_aliasing_threshold(threshold);
            context.fill_rect(&rect);
        }
        context.flush();
        let target = PixmapMut::new(width, height, bytemuck::cast_slice_mut(pixels));
        context.render(target.context("the picture has another size")?, &mut self.resources);
        Ok(())
    }
}
