//! Cutting a strip's quads into passes that any adapter can run, and writing their tables.

use std::ops::Range;

use crate::engine::Blend;
use crate::render::draw_list::{DrawList, DrawQuad, PixelBox};
use crate::render::ramp::{FixedRamp, Ramp};

/// Pixels along a side of a bin. This and the next two are repeated in the shader.
pub(super) const BIN: usize = 16;
/// Texels along a side of the largest table: what the smallest adapters allow.
pub(super) const TABLE_SIDE: usize = 1 << 11;
const QUAD_TEXELS: usize = 6;

/// Mesa silently ends a shader's loops after about 65,535 iterations in all. A quad takes one, or
/// some seventy if it divides.
const MOST_IN_A_BIN: u32 = 16_384;
const MOST_IN_A_DIVIDING_BIN: u32 = 512;

/// How the scene's texels are numbered through all its textures, and cut into pages.
#[derive(Debug, Default)]
pub(super) struct Numbering {
    /// Each texture's first texel.
    pub(super) starts: Vec<usize>,
    pub(super) page_texels: usize,
}

/// Which build of the shader a pass needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) divide: bool,
    pub(super) tinted: bool,
}

/// One dispatch: consecutive quads that read one page of texels.
#[derive(Debug, Default)]
pub(super) struct Pass {
    pub(super) page: usize,
    pub(super) variant: Variant,
    /// [`QUAD_TEXELS`] for each quad.
    pub(super) quads: Vec<[u32; 4]>,
    /// Where each bin's list starts, where the last ends, and the lists.
    pub(super) bins: Vec<u32>,
    /// Each quad's bins, as columns and rows.
    reaches: Vec<[Range<usize>; 2]>,
    counts: Vec<u32>,
    entries: usize,
    fullest: u32,
}

/// Rows of the picture that are drawn together.
pub(super) struct Strip {
    pub(super) rows: Range<usize>,
    /// Columns and rows of bins.
    pub(super) bins: [usize; 2],
}

impl Pass {
    /// Hands each pass of a strip to `run`, in order. There is at least one.
    pub(super) fn each<E>(
        &mut self,
        list: &DrawList,
        numbering: &Numbering,
        strip: &Strip,
        mut run: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.begin(strip);
        for quad in list.quads() {
            let Some(area) = quad.pixels.within(&strip.rows) else { continue };
            let piece = Piece::new(list, numbering, strip, quad, area);
            for page in piece.texels.start / numbering.page_texels
                ..piece.texels.end.div_ceil(numbering.page_texels)
            {
                if !self.quads.is_empty() && !self.takes(&piece, page) {
                    self.list_bins(strip);
                    run(self)?;
                    self.begin(strip);
                }
                self.page = page;
                self.add(list, &piece, page * numbering.page_texels, strip);
            }
        }
        self.list_bins(strip);
        run(self)
    }

    fn begin(&mut self, strip: &Strip) {
        (self.page, self.variant, self.entries, self.fullest) = (0, Variant::default(), 0, 0);
        self.quads.clear();
        self.reaches.clear();
        self.counts.clear();
        self.counts.resize(strip.bins[0] * strip.bins[1], 0);
    }

    fn takes(&self, piece: &Piece, page: usize) -> bool {
        let table = TABLE_SIDE * TABLE_SIDE;
        let most = if self.variant.divide { MOST_IN_A_DIVIDING_BIN } else { MOST_IN_A_BIN };
        page == self.page
            && (self.variant.divide || piece.fixed.is_some())
            && self.fullest < most
            && self.quads.len() + QUAD_TEXELS <= table
            && self.entries + 2 * self.counts.len() < table
    }

    fn add(&mut self, list: &DrawList, piece: &Piece, page_start: usize, strip: &Strip) {
        let paint = &list.paints[piece.paint as usize];
        self.variant.divide |= piece.fixed.is_none();
        self.variant.tinted |= paint.tint.to_bits() != !0;

        let (coefficients, shifts) = match piece.fixed.filter(|_| !self.variant.divide) {
            Some(ramps) => (ramps.map(|r| [r.start, r.dx, r.dy]), ramps.map(|r| r.shift - 32)),
            None => (piece.ramps.map(|r| [r.start, r.dx, r.dy].map(i64::cast_unsigned)), [0; 2]),
        };
        let halves = |low: usize, high: usize| (low | high << 16) as u32;
        let words = |u: u64, v: u64| [u as u32, (u >> 32) as u32, v as u32, (v >> 32) as u32];
        let ([u, v], columns, rows) = (coefficients, piece.area.columns(), piece.area.rows());
        self.quads.extend([
            [
                halves(columns.start, rows.start),
                halves(columns.len(), rows.len()),
                piece.texels.start.wrapping_sub(page_start) as u32,
                list.textures[paint.texture as usize].size()[0],
            ],
            words(u[0], v[0]),
            words(u[1], v[1]),
            words(u[2], v[2]),
            [
                halves(paint.frame.width as usize, paint.frame.height as usize),
                paint.tint.to_bits(),
                if paint.blend == Blend::Alpha { 255 } else { 0 },
                shifts[0] | shifts[1] << 8,
            ],
            words(piece.ramps[0].divisor as u64, piece.ramps[1].divisor as u64),
        ]);

        for bin in bins_of(&piece.reach, strip) {
            self.counts[bin] += 1;
            self.fullest = self.fullest.max(self.counts[bin]);
            self.entries += 1;
        }
        self.reaches.push(piece.reach.clone());
    }

    fn list_bins(&mut self, strip: &Strip) {
        let mut end = self.counts.len() as u32 + 1;
        self.bins.clear();
        for count in &mut self.counts {
            // From here on, a count is where the bin's next entry goes.
            end += std::mem::replace(count, end);
            self.bins.push(*count);
        }
        self.bins.push(end);
        self.bins.resize(end as usize, 0);
        for (reach, quad) in self.reaches.iter().zip(0..) {
            for bin in bins_of(reach, strip) {
                self.bins[self.counts[bin] as usize] = quad;
                self.counts[bin] += 1;
            }
        }
    }
}

fn bins_of([columns, rows]: &[Range<usize>; 2], strip: &Strip) -> impl Iterator<Item = usize> {
    rows.clone()
        .flat_map(|row| row * strip.bins[0] + columns.start..row * strip.bins[0] + columns.end)
}

/// A quad's part within a strip.
struct Piece {
    paint: u32,
    area: PixelBox,
    reach: [Range<usize>; 2],
    /// From its frame's first texel to its last, in the scene's numbering.
    texels: Range<usize>,
    ramps: [Ramp; 2],
    fixed: Option<[FixedRamp; 2]>,
}

impl Piece {
    fn new(
        list: &DrawList,
        numbering: &Numbering,
        strip: &Strip,
        quad: &DrawQuad,
        area: PixelBox,
    ) -> Self {
        let paint = &list.paints[quad.paint as usize];
        let stride = list.textures[paint.texture as usize].size()[0] as usize;
        let [x, y, width, height] = paint.frame.to_array().map(|texels| texels as usize);
        let first = numbering.starts[paint.texture as usize] + y * stride + x;
        let bins = |pixels: Range<usize>, from: usize| {
            (pixels.start - from) / BIN..(pixels.end - from).div_ceil(BIN)
        };
        let ramps = Ramp::pair(quad.corners(), paint, area);
        Self {
            paint: quad.paint,
            area,
            reach: [bins(area.columns(), 0), bins(area.rows(), strip.rows.start)],
            texels: first..first + (height - 1) * stride + width,
            ramps,
            fixed: ramps[0].fixed(area).zip(ramps[1].fixed(area)).map(Into::into),
        }
    }
}
