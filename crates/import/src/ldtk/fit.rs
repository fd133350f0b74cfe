//! Fitting a tile to a box: stretched, cropped, repeated or nine-sliced, one axis at a time.

use glam::DVec2;
use laige_core::geometry::PIXEL;
use laige_core::limits::PIECES;
use laige_core::texture::TexelRect;

/// Along one axis: a run of texels, and the pixels that it is drawn over.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) first: u32,
    pub(super) texels: u32,
    pub(super) start: f64,
    pub(super) length: f64,
}

impl Span {
    /// Repeats a run of texels at its own size, with one copy starting at `origin`, and cuts the
    /// copies to `start..end`.
    pub(super) fn repeated(
        first: u32,
        texels: u32,
        origin: f64,
        [start, end]: [f64; 2],
    ) -> Vec<Self> {
        let (mut spans, mut at) = (Vec::new(), start);
        // Stop one past the limit, which is enough for the caller to refuse it.
        while texels > 0 && at < end && spans.len() as u64 <= PIECES {
            let skipped = ((at - origin).rem_euclid(texels.into()) as u32).min(texels - 1);
            let length = f64::from(texels - skipped).min(end - at);
            spans.push(Self {
                first: first + skipped,
                texels: length.ceil() as u32,
                start: at,
                length,
            });
            at += length;
        }
        spans
    }

    /// The part that lies within `start..end`, at the same scale. A quad shows whole texels, so a
    /// texel that is cut through is a span of its own.
    pub(super) fn cut_to(self, [start, end]: [f64; 2]) -> Vec<Self> {
        let (start, end) = (start.max(self.start), end.min(self.start + self.length));
        if start >= end {
            return Vec::new();
        }
        let scale = self.length / f64::from(self.texels);
        // In texels. What misses a texel's edge only by rounding is taken to lie on it.
        let [from, to] = [start, end].map(|pixel| {
            let texel = (pixel - self.start) / scale;
            if (texel - texel.round()).abs() < 1e-6 { texel.round() } else { texel }
        });
        let mut cuts = vec![from, from.ceil().min(to), to.floor().max(from), to];
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        // On whole subpixels, neighbours meet with no seam.
        let pixel =
            |texel: f64| ((self.start + texel * scale) * PIXEL as f64).round() / PIXEL as f64;
        let between = |pair: &[f64]| Self {
            first: self.first + pair[0] as u32,
            texels: (pair[1].ceil() - pair[0].floor()) as u32,
            start: pixel(pair[0]),
            length: pixel(pair[1]) - pixel(pair[0]),
        };
        cuts.windows(2).map(between).collect()
    }
}

/// LDtk's `tileRenderMode`.
#[derive(Clone, Copy)]
pub(super) enum Fit {
    Inside,
    Stretch,
    Cover,
    Repeat,
    Cropped,
    Uncropped,
    NineSlice,
}

pub(super) const FITS: [(&str, Fit); 8] = [
    ("FitInside", Fit::Inside),
    ("Stretch", Fit::Stretch),
    ("Cover", Fit::Cover),
    ("Repeat", Fit::Repeat),
    ("FullSizeCropped", Fit::Cropped),
    // Only early releases wrote this, and the editor opens it as `Cover`.
    ("Crop", Fit::Cover),
    ("FullSizeUncropped", Fit::Uncropped),
    ("NineSlice", Fit::NineSlice),
];

impl Fit {
    /// The spans of a tile in a box of this size whose top left is 0,0. `borders` are the near and
    /// far ones of each axis.
    pub(super) fn spans(
        self,
        tile: TexelRect,
        size: DVec2,
        pivot: DVec2,
        borders: [[u32; 2]; 2],
    ) -> [Vec<Span>; 2] {
        let ratios = size / DVec2::from(tile.size().map(f64::from));
        [0, 1].map(|axis| {
            let (first, texels) = ([tile.x, tile.y][axis], tile.size()[axis]);
            let (size, pivot) = (size[axis], pivot[axis]);
            let pinned = |first, texels, length: f64| {
                vec![Span { first, texels, start: pivot * (size - length), length }]
            };
            match self {
                Self::Inside => pinned(first, texels, f64::from(texels) * ratios.min_element()),
                Self::Stretch => pinned(first, texels, size),
                Self::Uncropped => pinned(first, texels, texels.into()),
                Self::Cover => {
                    let length = f64::from(texels) * ratios.max_element();
                    let start = pivot.clamp(0.0, 1.0) * (size - length);
                    Span { first, texels, start, length }.cut_to([0.0, size])
                }
                Self::Cropped => {
                    let kept = (size as u32).clamp(1, texels);
                    let skipped = (pivot.clamp(0.0, 1.0) * f64::from(texels - kept)) as u32;
                    pinned(first + skipped, kept, size.min(texels.into()))
                }
                Self::Repeat => Span::repeated(first, texels, 0.0, [0.0, size]),
                Self::NineSlice => {
                    let near = borders[axis][0].min(texels);
                    let far = borders[axis][1].min(texels - near);
                    let inner = [f64::from(near), size - f64::from(far)];
                    [
                        Span::repeated(first, near, 0.0, [0.0, inner[0]]),
                        Span::repeated(first + near, texels - near - far, inner[0], inner),
                        Span::repeated(first + texels - far, far, inner[1], [inner[1], size]),
                    ]
                    .concat()
                }
            }
        })
    }
}
