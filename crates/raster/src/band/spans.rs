//! Drawing a tinted triangle, sixteen pixels of a row at a time, with no machine.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, u32x16};

use super::rows::{Band, Fragments, Rows};
use crate::binding::Swizzle;
use crate::encoding::Encoding;
use crate::prepared::Prepared;
use crate::tint::Tint;
use crate::triangle::{DEPTH, Plane, Triangle};
use crate::wide::{self, Stretch, Swizzler, evaluate};

const ONE: u32 = 1_f32.to_bits();

pub(super) fn draw(
    band: &mut Band<'_>,
    job: &Prepared<'_>,
    tint: &Tint,
    triangle: &Triangle,
    rows: Range<i32>,
    stretch: &mut Stretch,
) {
    dispatch!(job.runner.samplers.level, simd => draw_with(simd, band, job, tint, triangle, rows, stretch));
}

#[inline(always)]
fn draw_with<S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    job: &Prepared<'_>,
    tint: &Tint,
    triangle: &Triangle,
    rows: Range<i32>,
    stretch: &mut Stretch,
) {
    let planes = &job.planes[triangle.planes..];
    let color = tint.color_planes(planes);
    let texture = tint.texture.map(|it| {
        (&job.job.textures[it.sampler as usize], it.coordinates.map(|plane| planes[plane as usize]))
    });
    // A stretch samples whole rows of the box, which is a waste for a sliver.
    let stretched = match texture {
        Some((images, planes))
            if triangle.fills_much_of_box()
                && stretch.start(simd, images, triangle, planes, rows.clone()) =>
        {
            Some(&*images.levels[0][0])
        }
        _ => None,
    };
    let swizzle = texture.map_or(Swizzle::IDENTITY, |(images, _)| images.sampler.swizzle);
    let swizzler =
        if swizzle == Swizzle::IDENTITY { None } else { Some(Swizzler::new(simd, swizzle)) };
    let is_float = job.job.call.pipeline.encoding == Encoding::Float;
    let (mut is_white, mut untextured) = (true, u32x16::splat(simd, !0));
    if texture.is_none() && !is_float && color.iter().all(|it| matches!(it, Plane::Constant(_))) {
        untextured =
            wide::pack_color(tinted(untextured, planes, &color, [f32x16::splat(simd, 0.0); 2]));
    } else {
        is_white = color.iter().all(|plane| matches!(plane, Plane::Constant(ONE)));
    }
    let min_alpha = tint.min_alpha.max((job.blender.ignores_clear && !job.is_tested).into());
    let lanes = f32x16::from_fn(simd, |lane| lane as f32);

    for y in rows.clone() {
        let span = triangle.span(y);
        #[allow(clippy::manual_map, reason = "a closure would lose the SIMD level's features")]
        let samples = match stretched {
            Some(image) => Some(stretch.row(simd, image, (y - rows.start) as usize)),
            None => None,
        };
        let down = f32x16::splat(simd, (y - triangle.origin.y) as f32);
        for x in span.clone().step_by(16) {
            let at = [lanes + (x - triangle.origin.x) as f32, down];
            let mut texels = match (samples, texture) {
                (Some(samples), _) => wide::load(simd, samples, (x - triangle.min.x) as usize),
                (None, Some((images, [u, v]))) => {
                    let coordinates = [evaluate(planes, u, at), evaluate(planes, v, at)];
                    wide::filter(images, 0, images.sampler.mag, coordinates)
                }
                (None, None) => untextured,
            };
            if let Some(swizzler) = &swizzler {
                texels = swizzler.apply(texels);
            }
            let mut mask = (1 << (span.end - x).min(16)) - 1;
            mask &= (texels >> 24).simd_ge(min_alpha).to_bitmask() as u32;
            if mask == 0 {
                continue;
            }
            if job.is_tested {
                let depths = evaluate(planes, planes[DEPTH], at).to_array();
                mask = band.test(job, Fragments { triangle, x, y, columns: 16, mask }, depths);
            }
            let Some(Rows { width, pixels }) = &mut band.color else { continue };
            let row = (y - band.rows.start) as usize * *width;
            if is_float {
                let color = tinted(texels, planes, &color, at);
                job.blender.write_float_row(color, mask, pixels, row + 4 * x as usize);
                continue;
            }
            if !is_white {
                texels = wide::pack_color(tinted(texels, planes, &color, at));
            }
            job.blender.write_row(texels, mask, pixels, row + x as usize);
        }
    }
}

/// Texels times a colour, as a vector for each channel.
#[inline(always)]
fn tinted<S: Simd>(
    texels: u32x16<S>,
    planes: &[Plane],
    color: &[Plane; 4],
    at: [f32x16<S>; 2],
) -> [f32x16<S>; 4] {
    [
        wide::unpack(texels, 0) * evaluate(planes, color[0], at),
        wide::unpack(texels, 1) * evaluate(planes, color[1], at),
        wide::unpack(texels, 2) * evaluate(planes, color[2], at),
        wide::unpack(texels, 3) * evaluate(planes, color[3], at),
    ]
}
