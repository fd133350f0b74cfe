//! The built-in renderer.
//!
//! The picture is cut into bands of rows, which threads draw on their own. A band is walked front
//! to back, so nothing is fetched for a pixel that an opaque texel has settled (`band`). Texels are
//! fetched (`fetch`) and blended (`blend`) sixteen at a time, at a SIMD level chosen once.

mod band;
mod blend;
mod fetch;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::draw_list::{DrawList, DrawQuad};
use band::{Band, ROWS};

/// Quads whose rows are summed up together, so that a band passes over most of a sorted list.
const BLOCK: usize = 32;

pub(super) struct Cpu {
    level: Level,
    /// The rows that each block of quads reaches.
    blocks: Vec<Range<usize>>,
    idle: Mutex<Vec<Band>>,
}

impl Cpu {
    pub(super) fn new(level: Level) -> Self {
        Self { level, blocks: Vec::new(), idle: Mutex::default() }
    }

    pub(super) fn draw(&mut self, list: &DrawList, pixels: &mut [u32]) {
        self.blocks.clear();
        self.blocks.extend(list.quads.chunks(BLOCK).map(|block| {
            let rows = block.iter().map(|quad| quad.pixels.rows());
            rows.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
                .unwrap_or_default()
        }));

        let width = list.size[0] as usize;
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        pixels.par_chunks_mut(width * ROWS).with_max_len(1).enumerate().for_each(|(index, out)| {
            let mut band = idle().pop().unwrap_or_default();
            let rows = index * ROWS..index * ROWS + out.len() / width;
            dispatch!(self.level, simd => self.draw_band(simd, list, rows, &mut band, out));
            idle().push(band);
        });
    }

    #[inline(always)]
    fn draw_band<S: Simd>(
        &self,
        simd: S,
        list: &DrawList,
        rows: Range<usize>,
        band: &mut Band,
        out: &mut [u32],
    ) {
        band.begin(list, rows.clone());
        let reaches = |block: &Range<usize>| block.start < rows.end && rows.start < block.end;
        let blocks = list.quads.chunks(BLOCK).zip(&self.blocks).enumerate();
        let mut behind: &[DrawQuad] = &[];
        'blocks: for (index, (block, _)) in blocks.rev().filter(|(_, (_, rows))| reaches(rows)) {
            for (within, quad) in block.iter().enumerate().rev() {
                let Some(area) = quad.pixels.within(&rows) else { continue };
                fetch::draw::<S, true>(simd, list, quad, area, band);
                if band.is_crowded() {
                    behind = &list.quads[..index * BLOCK + within];
                    break 'blocks;
                }
            }
        }
        // Under very many translucent layers, the rest is painted the plain way, back to front.
        for quad in behind {
            if let Some(area) = quad.pixels.within(&rows) {
                fetch::draw::<S, false>(simd, list, quad, area, band);
            }
        }
        band.finish(simd, list, out);
    }
}

/// The SIMD levels that this processor has, by name, narrowest first.
pub(super) fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let between = [
        ("sse2", best.as_sse2().map(Level::Sse2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let between = [];
    let all =
        [("off", Some(Level::fallback()))].into_iter().chain(between).chain([("best", Some(best))]);
    all.filter_map(|(name, level)| Some((name, level?))).collect()
}

pub(super) fn chosen_level() -> Level {
    let wanted = std::env::var("LAIGE_SCENE_SIMD").unwrap_or_default();
    let named = levels().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
    named.map_or_else(Level::new, |(_, level)| level)
}
