//! Drawing a tinted texture of floats along its rows, as when a game copies an HDR target to its window.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use laige_shader::PlainSample;

use super::rows::{Band, Fragments, Rows};
use crate::encoding::Encoding;
use crate::prepared::Prepared;
use crate::tint::Tint;
use crate::triangle::{DEPTH, Triangle};
use crate::wide::{self, evaluate};

pub(super) fn draw(
    band: &mut Band<'_>,
    job: &Prepared<'_>,
    tint: (&Tint, PlainSample),
    triangle: &Triangle,
    rows: Range<i32>,
) {
    dispatch!(job.runner.samplers.level, simd => draw_with(simd, band, job, tint, triangle, rows));
}

#[inline(always)]
fn draw_with<S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    job: &Prepared<'_>,
    (tint, sample): (&Tint, PlainSample),
    triangle: &Triangle,
    rows: Range<i32>,
) {
    let planes = &job.planes[triangle.planes..];
    let (images, color) = (&job.job.textures[sample.sampler as usize], tint.color_planes(planes));
    let [u, v] = sample.coordinates.map(|plane| planes[plane as usize]);
    let lanes = f32x16::from_fn(simd, |lane| lane as f32);
    for y in rows {
        let (span, down) = (triangle.span(y), f32x16::splat(simd, (y - triangle.origin.y) as f32));
        for x in span.clone().step_by(16) {
            let at = [lanes + (x - triangle.origin.x) as f32, down];
            let mut mask = (1 << (span.end - x).min(16)) - 1;
            if job.is_tested {
                let depths = evaluate(planes, planes[DEPTH], at).to_array();
                mask = band.test(job, Fragments { triangle, x, y, columns: 16, mask }, depths);
            }
            let Some(Rows { width, pixels }) = &mut band.color else { continue };
            let coordinates = [evaluate(planes, u, at), evaluate(planes, v, at)];
            let texels = wide::filter_floats(images, 0, images.sampler.mag, coordinates);
            let mut channels = wide::swizzled(texels, images.sampler.swizzle);
            for (channel, plane) in channels.iter_mut().zip(color) {
                *channel *= evaluate(planes, plane, at);
            }
            let row = (y - band.rows.start) as usize * *width;
            if job.job.call.pipeline.encoding == Encoding::Float {
                job.blender.write_float_row(channels, mask, pixels, row + 4 * x as usize);
            } else {
                job.blender.write_row(wide::pack_color(channels), mask, pixels, row + x as usize);
            }
        }
    }
}
