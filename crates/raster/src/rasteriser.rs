//! Drawing jobs on all cores. Their vertices are shaded side by side, and then bands of rows are.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use glam::I64Vec2;
use laige_core::geometry::PixelRect;
use laige_core::texture::Texture;
use laige_shader::Error;
use rayon::prelude::*;

use crate::band::{Band, Rows};
use crate::binding::Binding;
use crate::call::Call;
use crate::prepared::{CodeCache, Prepared, Runner};

/// The rows of a band. It is even, so that no 2×2 square is split.
const BAND_ROWS: usize = 32;

/// About how many vertices are prepared at once, which bounds the memory that their triangles take.
const BATCH_VERTICES: usize = 1 << 18;

/// A call, with the images that it reads.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub call: &'a Call,
    /// One for each of the program's samplers.
    pub textures: Vec<Binding<Arc<Texture>>>,
    /// The pixels that it may touch.
    pub clip: PixelRect,
    /// Whether it is tested against the depth buffer, and against the stencil buffer.
    pub has_depth: bool,
    pub has_stencil: bool,
    /// Draws only the triangles of one [`Shape`](crate::Shape), or of those up to it.
    pub triangles: Option<Range<usize>>,
}

/// An image that is drawn on, with four bytes a pixel.
pub struct Buffer<'a> {
    pub size: [u32; 2],
    pub pixels: &'a mut [u32],
}

#[derive(Default)]
pub struct Buffers<'a> {
    pub color: Option<Buffer<'a>>,
    pub depth: Option<Buffer<'a>>,
    pub stencil: Option<Buffer<'a>>,
}

/// It keeps the code of the programs that it has run, so use one for many draws.
pub struct Rasteriser {
    level: Level,
    cache: CodeCache,
}

impl Job<'_> {
    /// The pixels of its clip that lie in its viewport and in every buffer that it uses.
    pub(crate) fn pixels(&self, buffers: &Buffers<'_>) -> Option<PixelRect> {
        let pipeline = &self.call.pipeline;
        let [x, y, width, height] = pipeline.viewport.map(i64::from);
        let mut end = I64Vec2::new(x + width, y + height);
        let used = [
            (&buffers.color, true, pipeline.encoding.stride()),
            (&buffers.depth, self.has_depth, 1),
            (&buffers.stencil, self.has_stencil, 1),
        ];
        for (buffer, is_used, stride) in used {
            if let (Some(Buffer { size, .. }), true) = (buffer, is_used) {
                end = end.min(I64Vec2::new((size[0] / stride).into(), size[1].into()));
            }
        }
        self.clip.within(I64Vec2::new(x, y), end)
    }
}

impl Buffers<'_> {
    pub(crate) fn height(&self) -> u32 {
        let all = [&self.color, &self.depth, &self.stencil];
        all.into_iter().flatten().next().map_or(0, |buffer| buffer.size[1])
    }
}

impl Rasteriser {
    pub fn new(level: Level) -> Self {
        Self { level, cache: CodeCache::default() }
    }

    /// Draws jobs in order. It fails on an endless loop, or at a limit.
    pub fn draw(&self, mut jobs: &[Job<'_>], buffers: &mut Buffers<'_>) -> Result<(), Error> {
        while !jobs.is_empty() {
            let mut vertices = 0;
            let fits = |job: &&Job<'_>| {
                let had_room = vertices < BATCH_VERTICES;
                vertices += job
                    .call
                    .count()
                    .saturating_mul(job.call.instances as usize)
                    .min(BATCH_VERTICES)
                    + 16;
                had_room
            };
            let (batch, rest) = jobs.split_at(jobs.iter().take_while(fits).count());
            self.draw_batch(batch, buffers)?;
            jobs = rest;
        }
        Ok(())
    }

    fn draw_batch(&self, jobs: &[Job<'_>], buffers: &mut Buffers<'_>) -> Result<(), Error> {
        let (has_color, height) = (buffers.color.is_some(), buffers.height());
        let visible =
            Vec::from_iter(jobs.iter().filter_map(|job| Some((job, job.pixels(buffers)?))));
        let prepared = visible.par_iter().map(|&(job, pixels)| {
            let runner = Runner::new(job.call, &job.textures, self.level, &self.cache);
            Prepared::new(job, runner, has_color, pixels, height)
        });
        // The first error in order is the same on any number of threads.
        let prepared = prepared.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        let [mut color, mut depth, mut stencil] =
            [&mut buffers.color, &mut buffers.depth, &mut buffers.stencil].map(|buffer| {
                buffer.iter_mut().flat_map(|Buffer { size, pixels }| {
                    let width = size[0].max(1) as usize;
                    pixels.chunks_mut(width * BAND_ROWS).map(move |pixels| Rows { width, pixels })
                })
            });
        let bands = Vec::from_iter((0..height as usize).step_by(BAND_ROWS).map(|top| Band {
            rows: top as i32..(top + BAND_ROWS) as i32,
            color: color.next(),
            depth: depth.next(),
            stencil: stencil.next(),
        }));
        let drawn = bands.into_par_iter().with_max_len(1).map(|mut band| band.draw(&prepared));
        drawn.find_first(Result::is_err).unwrap_or(Ok(()))
    }
}
