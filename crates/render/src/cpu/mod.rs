//! The built-in renderer.
//!
//! The picture is cut into bands of rows, which threads draw on their own. A band is drawn front
//! to back, so nothing is fetched for a pixel that an opaque texel already covers (`band`, `walk`).
//! Texels are fetched (`fetch`, `blit`, `sampler`) and blended (`blend`) sixteen at a time, at a SIMD
//! level chosen once. A small quad that is repeated is fetched only once (`resampled`).

mod band;
mod bits;
mod blend;
mod blit;
mod block;
mod fetch;
mod resampled;
mod sampler;
mod walk;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use band::Band;
use bits::bits_of;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};
use laige_core::alpha_mask::ROWS;
use rayon::prelude::*;
use resampled::Resampled;
use sampler::Sampler;
use walk::Walk;

use crate::draw_list::{DrawList, GROUP, RowSpans};

pub(crate) struct Cpu {
    level: Level,
    /// Buffers that no thread is using, kept for reuse.
    idle: Mutex<Vec<(Band, Resampled)>>,
}

impl Cpu {
    pub(crate) fn new(level: Level) -> Self {
        Self { level, idle: Mutex::default() }
    }

    pub(crate) fn draw(&mut self, list: &DrawList, pixels: &mut [u32]) {
        let samplers: Vec<_> = list
            .paints
            .iter()
            .map(|&paint| Sampler::new(paint, &list.textures[paint.texture as usize]))
            .collect();
        let width = list.size[0] as usize;
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        pixels.par_chunks_mut(width * ROWS).with_max_len(1).enumerate().for_each(|(index, out)| {
            let (mut band, mut resampled) = idle().pop().unwrap_or_default();
            band.begin(list, index * ROWS..index * ROWS + out.len() / width);
            dispatch!(self.level, simd => draw_band(simd, list, &samplers, &mut resampled, &mut band, out));
            idle().push((band, resampled));
        });
        idle().iter_mut().for_each(|(_, resampled)| resampled.clear());
    }
}

#[inline(always)]
fn draw_band<S: Simd>(
    simd: S,
    list: &DrawList,
    samplers: &[Sampler<'_>],
    resampled: &mut Resampled,
    band: &mut Band,
    out: &mut [u32],
) {
    let last = draw_front_first(simd, list, samplers, resampled, band);
    band.lay_background(simd, list.background);
    if let Some([batch, quad]) = last {
        // Too many blends were deferred, so draw the remaining quads back to front.
        let whole = list.batches[..batch].iter().flat_map(|batch| &batch.quads);
        for quad in whole.chain(&list.batches[batch].quads[..quad]) {
            let Some(area) = quad.pixels.within(&band.rows) else { continue };
            let count = band.begin_early(Walk::new(area, band).columns);
            fetch::draw(simd, samplers, None, std::slice::from_ref(quad), 1, band);
            band.end_early(simd, [samplers, &[]], count);
        }
    }
    band.blend_waiting(simd, [samplers, &resampled.samplers()], 0);
    band.write(list, out);
}

/// Draws quads from the front. If the band gets crowded, it stops and gives the last that it drew:
/// the index of its batch, and its own in that.
#[inline(always)]
fn draw_front_first<S: Simd>(
    simd: S,
    list: &DrawList,
    samplers: &[Sampler<'_>],
    resampled: &mut Resampled,
    band: &mut Band,
) -> Option<[usize; 2]> {
    let own = band.rows.clone();
    for (batch_index, batch) in list.batches.iter().enumerate().rev() {
        for (group, rows) in batch.spans.iter().enumerate().rev() {
            let (chosen, first) = (reaching(simd, rows, &own), group * GROUP);
            if chosen != 0
                && let Some(last) = fetch::draw(
                    simd,
                    samplers,
                    Some(resampled),
                    &batch.quads[first..],
                    chosen,
                    band,
                )
            {
                return Some([batch_index, first + last]);
            }
        }
    }
    None
}

/// A bit for each quad of a group that reaches these rows.
#[inline(always)]
fn reaching<S: Simd>(simd: S, group: &RowSpans, rows: &Range<usize>) -> u32 {
    let tops = u16x32::load_array_ref(simd, &group.tops);
    let bottoms = u16x32::load_array_ref(simd, &group.bottoms);
    bits_of(simd, tops.simd_lt(rows.end as u16) & bottoms.simd_gt(rows.start as u16))
}

/// The SIMD levels that this processor has, by name, narrowest first.
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let between = [
        ("sse2", best.as_sse2().map(Level::Sse2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let between: [(&str, Option<Level>); 0] = [];
    // Code with no SIMD at all is slow to compile, so only tests have it where there is a choice.
    #[cfg(test)]
    let mut levels = vec![("off", Level::fallback())];
    #[cfg(not(test))]
    let mut levels = vec![("off", Level::baseline())];
    for (name, level) in between {
        if let Some(level) = level {
            levels.push((name, level));
        }
    }
    levels.push(("best", best));
    levels
}

/// The level that `LAIGE_SCENE_SIMD` names, or else the best.
pub(crate) fn chosen_level() -> Level {
    let wanted = std::env::var("LAIGE_SCENE_SIMD").unwrap_or_default();
    let named = levels().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
    named.map_or_else(Level::new, |(_, level)| level)
}
