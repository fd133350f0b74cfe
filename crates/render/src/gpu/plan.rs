//! Cutting a strip's quads into dispatches that any adapter can run, and writing their tables.

use std::ops::Range;

use laige_engine::Blend;

use crate::draw_list::DrawList;
use crate::quad::{DrawQuad, PixelBox};
use crate::ramp::{FixedRamp, Ramp};

/// Pixels along a side of a bin. This and the next four are repeated in the shader.
pub(super) const BIN: usize = 16;
/// The pixels of one invocation.
const CELL: [u16; 2] = [4, 2];
/// Texels along a side of the largest table: what the smallest adapters allow.
pub(super) const TABLE_SIDE: usize = 1 << 11;
/// A placed quad takes one more.
const QUAD_TEXELS: usize = 5;
/// Where a bin's entry has its bits for the columns and for the rows of cells.
const CELL_BITS: [usize; 2] = [20, 24];

/// Mesa silently ends a shader's loops after about 65,535 iterations in all. A quad takes two, one
/// for each of up to 16 cells that run together, and some seventy more if it divides.
const MAX_QUADS_IN_A_BIN: u32 = 3_072;
const MAX_QUADS_IN_A_DIVIDING_BIN: u32 = 512;

/// A watchdog resets a GPU that spends about two seconds on one dispatch. So a dispatch takes no
/// further quad once its bins' lists have this many entries, which is 2^27 pixels of quads. One quad
/// adds at most 2^15 entries, since a strip has no more bins.
pub(super) const MAX_ENTRIES: usize = 1 << 19;
/// An entry counts this many times in a dispatch that divides.
const DIVIDING_COST: usize = 8;

/// Where a list's texels are among all those on the device, which are cut into pages.
#[derive(Debug, Default)]
pub(super) struct Numbering {
    /// The first texel of each paint's texture.
    pub(super) starts: Vec<usize>,
    pub(super) page_texels: usize,
}

/// Which build of the shader a dispatch needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) divide: bool,
    pub(super) tinted: bool,
    pub(super) placed: bool,
    pub(super) layer_modes: bool,
}

/// One dispatch: consecutive quads that read one page of texels.
#[derive(Debug, Default)]
pub(super) struct Dispatch {
    pub(super) page: usize,
    pub(super) variant: Variant,
    /// [`QUAD_TEXELS`] for each quad.
    pub(super) quads: Vec<[u32; 4]>,
    /// Where each bin's list starts, where the last ends, and the lists.
    pub(super) bins: Vec<u32>,
    reaches: Vec<Reach>,
    counts: Vec<u32>,
    entries: usize,
    fullest: u32,
    max_entries: usize,
}

/// Rows of the picture that are drawn together.
pub(super) struct Strip {
    pub(super) rows: Range<usize>,
    /// Columns and rows of bins.
    pub(super) bins: [usize; 2],
}

impl Dispatch {
    /// An empty one, which will end at about this many entries.
    pub(super) fn within(max_entries: usize) -> Self {
        Self { max_entries, ..Self::default() }
    }

    /// Hands each dispatch of a strip to `run`, in order. There is at least one.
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
        let most =
            if self.variant.divide { MAX_QUADS_IN_A_DIVIDING_BIN } else { MAX_QUADS_IN_A_BIN };
        let cost = if self.variant.divide { DIVIDING_COST } else { 1 };
        page == self.page
            && self.entries * cost < self.max_entries
            && (self.variant.divide || piece.fixed.is_some())
            && self.fullest < most
            && self.quads.len() + QUAD_TEXELS < table
            && self.entries + 2 * self.counts.len() < table
    }

    fn add(&mut self, list: &DrawList, piece: &Piece, page_start: usize, strip: &Strip) {
        let paint = &list.paints[piece.paint as usize];
        self.variant.placed = list.has_placed_quads;
        self.variant.layer_modes |= paint.blend.is_layer_mode();
        self.variant.divide |= piece.fixed.is_none();
        self.variant.tinted |= paint.tint.to_bits() != !0;

        let (coefficients, shifts) = match piece.fixed.filter(|_| !self.variant.divide) {
            Some(ramps) => (ramps.map(|r| [r.start, r.dx, r.dy]), ramps.map(|r| r.shift - 32)),
            None => (piece.ramps.map(|r| [r.start, r.dx, r.dy].map(i64::cast_unsigned)), [0; 2]),
        };
        // Move the ramps' origin from the box's corner to the picture's, in wrapping arithmetic.
        let [left, top] = piece.area.min.map(u64::from);
        let [[u, du_dx, du_dy], [v, dv_dx, dv_dy]] = coefficients.map(|[start, dx, dy]| {
            [start.wrapping_sub(dx.wrapping_mul(left)).wrapping_sub(dy.wrapping_mul(top)), dx, dy]
        });
        let (low, high) = (|number: u64| number as u32, |number: u64| (number >> 32) as u32);
        let (slopes, divisors) =
            ([du_dx, dv_dx, du_dy, dv_dy], piece.ramps.map(|r| r.divisor as u64));
        let stride = list.textures[paint.texture as usize].size()[0];
        let covers = u32::from(paint.blend == Blend::Alpha);
        let flags = (paint.blend as u32) << 26 | covers << 31;
        self.quads.extend([
            [
                piece.texels.start.wrapping_sub(page_start) as u32,
                stride | shifts[0] << 16 | shifts[1] << 21 | flags,
                paint.frame.width | paint.frame.height << 16,
                paint.tint.to_bits(),
            ],
            [low(u), low(v), high(u), high(v)],
            slopes.map(low),
            slopes.map(high),
            [low(divisors[0]), high(divisors[0]), low(divisors[1]), high(divisors[1])],
        ]);
        if list.has_placed_quads {
            let pack = |[x, y]: [u16; 2]| u32::from(x) | u32::from(y) << 16;
            self.quads.push([pack(piece.clip.min), pack(piece.clip.max), 0, 0]);
        }

        piece.reach.each_bin(strip, |bin, _| {
            self.counts[bin] += 1;
            self.fullest = self.fullest.max(self.counts[bin]);
            self.entries += 1;
        });
        self.reaches.push(piece.reach);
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
        for (reach, quad) in self.reaches.iter().zip(1..) {
            reach.each_bin(strip, |bin, cells| {
                self.bins[self.counts[bin] as usize] = cells | quad;
                self.counts[bin] += 1;
            });
        }
    }
}

/// The strip's cells from `first` up to but not including `end`, as columns and rows.
#[derive(Clone, Copy, Debug)]
struct Reach {
    first: [u16; 2],
    end: [u16; 2],
}

impl Reach {
    /// Visits each bin that has some of the cells, with their bits for its entry.
    #[inline]
    fn each_bin(self, strip: &Strip, mut visit: impl FnMut(usize, u32)) {
        let along = |axis: usize| {
            let (first, end) = (usize::from(self.first[axis]), usize::from(self.end[axis]));
            let cells = BIN / usize::from(CELL[axis]);
            (first / cells..end.div_ceil(cells)).map(move |bin| {
                let (first, end) =
                    (first.saturating_sub(bin * cells), cells.min(end - bin * cells));
                (bin, ((1_u32 << end) - (1 << first)) << CELL_BITS[axis])
            })
        };
        for (row, rows) in along(1) {
            for (column, columns) in along(0) {
                visit(row * strip.bins[0] + column, rows | columns);
            }
        }
    }
}

/// A quad's part within a strip.
struct Piece {
    paint: u32,
    /// Widened to whole cells. The ramps hold all over it, so they alone tell what is covered.
    area: PixelBox,
    /// The pixels that it may touch.
    clip: PixelBox,
    reach: Reach,
    /// From its frame's first texel to its last, in the device's numbering.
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
        let first = numbering.starts[quad.paint as usize] + y * stride + x;
        let area = PixelBox {
            min: [0, 1].map(|axis| area.min[axis] / CELL[axis] * CELL[axis]),
            max: [0, 1].map(|axis| area.max[axis].next_multiple_of(CELL[axis])),
        };
        let cell = |[x, y]: [u16; 2]| [x / CELL[0], (y - strip.rows.start as u16) / CELL[1]];
        let ramps = Ramp::pair(quad.corners(), paint, area);
        Self {
            paint: quad.paint,
            area,
            clip: quad.pixels,
            reach: Reach { first: cell(area.min), end: cell(area.max) },
            texels: first..first + (height - 1) * stride + width,
            ramps,
            fixed: ramps[0].fixed(area).zip(ramps[1].fixed(area)).map(Into::into),
        }
    }
}
