//! Drawing the triangles that reach one band of rows.
//!
//! A triangle is cut into *blocks* of 8×2 pixels. A tinted one is shaded and blended a block at a
//! time. The blocks of others wait until there are enough to fill the machine's lanes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, mask32x16, u32x16};
use laige_shader::slots::IS_LIVE;
use laige_shader::{Error, LANES, Machine, Source, Tinted};

use crate::encoding::Encoding;
use crate::pipeline::Pipeline;
use crate::prepared::{FRAG_DEPTH, IS_DISCARDED, Prepared, SECOND_COLOR, Shading};
use crate::triangle::{DEPTH, INVERSE_W, Plane, Triangle};
use crate::{pixel, wide};

/// The band's part of a buffer.
pub(crate) struct Rows<'a> {
    pub(crate) width: usize,
    pub(crate) pixels: &'a mut [u32],
}

pub(crate) struct Band<'a> {
    pub(crate) rows: Range<i32>,
    pub(crate) color: Option<Rows<'a>>,
    pub(crate) depth: Option<Rows<'a>>,
    pub(crate) stencil: Option<Rows<'a>>,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    triangle: &'a Triangle,
    x: i32,
    y: i32,
    /// A bit for each pixel that is covered, row by row.
    mask: u32,
}

/// The most blocks that are listed before they are drawn.
const MAX_BLOCKS: usize = 256;

impl Band<'_> {
    pub(crate) fn draw(&mut self, jobs: &[Prepared<'_>]) -> Result<(), Error> {
        let (mut machine, mut blocks, rows) =
            (Machine::default(), Vec::<Block<'_>>::new(), self.rows.clone());
        for job in jobs {
            for triangle in
                job.triangles.iter().filter(|it| it.min.y < rows.end && it.max.y > rows.start)
            {
                if blocks.len() >= MAX_BLOCKS
                    || blocks.first().is_some_and(|it| it.triangle.shading != triangle.shading)
                {
                    self.flush(job, &mut machine, &mut blocks)?;
                }
                for y in
                    (triangle.min.y.max(rows.start) & !1..triangle.max.y.min(rows.end)).step_by(2)
                {
                    cut(triangle, y, &mut blocks);
                }
            }
            self.flush(job, &mut machine, &mut blocks)?;
        }
        Ok(())
    }

    /// Draws blocks that have one shading, and empties their list.
    fn flush(
        &mut self,
        job: &Prepared<'_>,
        machine: &mut Machine,
        blocks: &mut Vec<Block<'_>>,
    ) -> Result<(), Error> {
        let Some(first) = blocks.first() else { return Ok(()) };
        let (shading, level) = (&job.shadings[first.triangle.shading], job.runner.samplers.level);
        if let Some(tinted) = &shading.tinted {
            dispatch!(level, simd => self.draw_tinted(simd, job, tinted, blocks));
        } else {
            machine.load(&shading.code);
            for blocks in blocks.chunks(LANES / 16) {
                dispatch!(level, simd => set_inputs(simd, job, shading, blocks, machine));
                job.runner.run(machine, &shading.code)?;
                dispatch!(level, simd => self.write_outputs(simd, job, shading, blocks, machine));
            }
        }
        blocks.clear();
        Ok(())
    }

    #[inline(always)]
    fn draw_tinted<S: Simd>(
        &mut self,
        simd: S,
        job: &Prepared<'_>,
        tinted: &Tinted,
        blocks: &[Block<'_>],
    ) {
        const ONE: u32 = 1_f32.to_bits();
        for blocks in blocks.chunk_by(|a, b| std::ptr::eq(a.triangle, b.triangle)) {
            let planes = &job.planes[blocks[0].triangle.planes..];
            let color = tinted.color.map(|source| match source {
                Source::Constant(word) => Plane::Constant(word),
                Source::Input(plane) => planes[plane as usize],
            });
            let is_white = color.iter().all(|plane| matches!(plane, Plane::Constant(ONE)));
            for block in blocks {
                let (at, mut mask) = (block.places(simd), block.mask);
                if job.job.has_depth || job.job.has_stencil {
                    mask =
                        self.test(job, block, mask, evaluate(planes, planes[DEPTH], at).as_array());
                }
                let mut source = u32x16::splat(simd, !0);
                if let Some((sampler, [u, v])) = tinted.texture {
                    let (u, v) = (
                        evaluate(planes, planes[u as usize], at),
                        evaluate(planes, planes[v as usize], at),
                    );
                    source = wide::filter(simd, &job.job.textures[sampler as usize], u, v);
                }
                if !is_white {
                    let texels = std::mem::replace(&mut source, u32x16::splat(simd, 0));
                    for (plane, channel) in color.into_iter().zip(0..) {
                        source |= wide::pack(
                            wide::unpack(texels, channel) * evaluate(planes, plane, at),
                            channel,
                        );
                    }
                }
                self.blend_bytes(simd, &job.job.call.pipeline, block, mask, source, source);
            }
        }
    }

    #[inline(always)]
    fn write_outputs<S: Simd>(
        &mut self,
        simd: S,
        job: &Prepared<'_>,
        shading: &Shading,
        blocks: &[Block<'_>],
        machine: &Machine,
    ) {
        let (call, pipeline) = (job.job.call, &*job.job.call.pipeline);
        for (index, block) in blocks.iter().enumerate() {
            let words = |output: usize| &machine.output(&shading.code, output)[16 * index..][..16];
            let mut mask = block.mask
                & u32x16::from_slice(simd, words(IS_DISCARDED)).simd_eq(0).to_bitmask() as u32;
            if let Some((test, reference)) = pipeline.alpha_test {
                let fails = |&lane: &usize| {
                    !test.holds(pixel::saturate(f32::from_bits(words(3)[lane])), reference)
                };
                mask = (0..16).filter(fails).fold(mask, |mask, lane| mask & !(1 << lane));
            }
            if job.job.has_depth || job.job.has_stencil {
                let planes = &job.planes[block.triangle.planes..];
                let depths = match call.program.writes_depth {
                    true => u32x16::from_slice(simd, words(FRAG_DEPTH)).bitcast(),
                    false => evaluate(planes, planes[DEPTH], block.places(simd)),
                };
                mask = self.test(job, block, mask, depths.as_array());
            }
            if pipeline.encoding == Encoding::Bytes {
                let mut colors = [u32x16::splat(simd, 0); 2];
                let has_second = pipeline.blend.is_some_and(|blend| blend.has_second_color());
                for (color, first) in
                    colors.iter_mut().zip([0, SECOND_COLOR]).take(1 + usize::from(has_second))
                {
                    for channel in 0..4 {
                        *color |= wide::pack(
                            u32x16::from_slice(simd, words(first + channel)).bitcast(),
                            channel as u32,
                        );
                    }
                }
                self.blend_bytes(simd, pipeline, block, mask, colors[0], colors[1]);
            } else if let Some(rows) = &mut self.color {
                let stride = pipeline.encoding.stride() as usize;
                for (lane, [x, y]) in block.pixels(mask, self.rows.start) {
                    let colors = [0, SECOND_COLOR]
                        .map(|first| [0, 1, 2, 3].map(|it| words(first + it)[lane]));
                    pixel::write(
                        pipeline,
                        colors,
                        &mut rows.pixels[y * rows.width + x * stride..][..stride],
                    );
                }
            }
        }
    }

    /// The depth and stencil tests. It gives the pixels of the mask that pass.
    #[inline(never)]
    fn test(
        &mut self,
        job: &Prepared<'_>,
        block: &Block<'_>,
        mut mask: u32,
        depths: &[f32; 16],
    ) -> u32 {
        for (lane, [x, y]) in block.pixels(mask, self.rows.start) {
            let [depth, stencil] =
                [(&mut self.depth, job.job.has_depth), (&mut self.stencil, job.job.has_stencil)]
                    .map(|(rows, is_used)| {
                        rows.as_mut().filter(|_| is_used).map(|it| &mut it.pixels[y * it.width + x])
                    });
            if !pixel::test(
                &job.job.call.pipeline,
                block.triangle.is_front,
                depths[lane],
                depth,
                stencil,
            ) {
                mask &= !(1 << lane);
            }
        }
        mask
    }

    #[inline(always)]
    fn blend_bytes<S: Simd>(
        &mut self,
        simd: S,
        pipeline: &Pipeline,
        block: &Block<'_>,
        mask: u32,
        source: u32x16<S>,
        second: u32x16<S>,
    ) {
        let Some(Rows { width, pixels }) = self.color.as_mut().filter(|_| mask != 0) else {
            return;
        };
        let top = (block.y - self.rows.start) as usize * *width + block.x as usize;
        let (bottom, mut old) = (top + *width, [0; 16]);
        // A block at the right or the lower edge reaches past the buffer.
        let is_inside = block.x as usize + 8 <= *width && bottom + 8 <= pixels.len();
        if is_inside {
            old[..8].copy_from_slice(&pixels[top..top + 8]);
            old[8..].copy_from_slice(&pixels[bottom..bottom + 8]);
        } else {
            block
                .pixels(mask, self.rows.start)
                .for_each(|(lane, [x, y])| old[lane] = pixels[y * *width + x]);
        }
        let old = u32x16::load_array(simd, old);
        let new = match &pipeline.blend {
            Some(blend) => wide::blend(blend, [source, old, second]),
            None => source,
        };
        let [r, g, b, a] = pipeline.color_mask;
        let channels = u32::from_le_bytes([r.into(), g.into(), b.into(), a.into()]) * 255;
        let new = mask32x16::from_bitmask(simd, mask.into())
            .select(old ^ ((old ^ new) & channels), old)
            .to_array();
        if is_inside {
            pixels[top..top + 8].copy_from_slice(&new[..8]);
            pixels[bottom..bottom + 8].copy_from_slice(&new[8..]);
        } else {
            block
                .pixels(mask, self.rows.start)
                .for_each(|(lane, [x, y])| pixels[y * *width + x] = new[lane]);
        }
    }
}

/// Adds the blocks of a triangle in an even row and the next.
fn cut<'a>(triangle: &'a Triangle, y: i32, blocks: &mut Vec<Block<'a>>) {
    let spans = [triangle.span(y), triangle.span(y + 1)];
    let Some(start) = spans.iter().filter(|span| !span.is_empty()).map(|span| span.start).min()
    else {
        return;
    };
    for x in (start & !1..spans[0].end.max(spans[1].end)).step_by(8) {
        let before = |column: i32| (1_u32 << (column - x).clamp(0, 8)) - 1;
        let bits = |span: &Range<i32>| before(span.end) & !before(span.start);
        let mask = bits(&spans[0]) | bits(&spans[1]) << 8;
        if mask != 0 {
            blocks.push(Block { triangle, x, y, mask });
        }
    }
}

impl Block<'_> {
    /// Each lane's x and y, from the triangle's origin.
    #[inline(always)]
    fn places<S: Simd>(&self, simd: S) -> [f32x16<S>; 2] {
        let origin = self.triangle.origin;
        [
            f32x16::from_fn(simd, |lane| (lane % 8) as f32) + (self.x - origin.x) as f32,
            f32x16::from_fn(simd, |lane| (lane / 8) as f32) + (self.y - origin.y) as f32,
        ]
    }

    /// The lanes of a mask, each with its x and its y from the band's top.
    fn pixels(&self, mask: u32, top: i32) -> impl Iterator<Item = (usize, [usize; 2])> + use<> {
        let (x, y) = (self.x as usize, (self.y - top) as usize);
        (0..16)
            .filter(move |lane| mask >> lane & 1 != 0)
            .map(move |lane| (lane, [x + lane % 8, y + lane / 8]))
    }
}

#[inline(always)]
fn set_inputs<S: Simd>(
    simd: S,
    job: &Prepared<'_>,
    shading: &Shading,
    blocks: &[Block<'_>],
    machine: &mut Machine,
) {
    for (input, (slot, &plane)) in shading.code.inputs().zip(&shading.planes).enumerate() {
        let lanes = machine.input(&shading.code, input);
        if slot == IS_LIVE {
            for (lane, word) in lanes.iter_mut().enumerate() {
                // A pixel is shaded if any of its 2×2 square is covered.
                let is_live = blocks
                    .get(lane / 16)
                    .is_some_and(|block| block.mask >> (lane & 6) & 0x303 != 0);
                *word = if is_live { !0 } else { 0 };
            }
            continue;
        }
        for (block, lanes) in blocks.iter().zip(lanes.chunks_exact_mut(16)) {
            let planes = &job.planes[block.triangle.planes..];
            evaluate(planes, planes[plane], block.places(simd))
                .bitcast::<u32x16<S>>()
                .store_slice(lanes);
        }
    }
}

/// One of a triangle's planes at sixteen places.
#[inline(always)]
fn evaluate<S: Simd>(planes: &[Plane], plane: Plane, at: [f32x16<S>; 2]) -> f32x16<S> {
    let value = unscaled(plane, at);
    if let Plane::Perspective(_) = plane { value / unscaled(planes[INVERSE_W], at) } else { value }
}

#[inline(always)]
fn unscaled<S: Simd>(plane: Plane, [x, y]: [f32x16<S>; 2]) -> f32x16<S> {
    match plane {
        Plane::Constant(word) => u32x16::splat(x.simd, word).bitcast(),
        Plane::Linear([base, dx, dy]) | Plane::Perspective([base, dx, dy]) => {
            y * dy + base + x * dx
        }
    }
}
