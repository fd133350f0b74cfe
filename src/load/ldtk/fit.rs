//! Fitting a tile to a box: stretched, cropped, repeated or nine-sliced, one axis at a time.

use glam::DVec2;

use crate::base::limits::PIECES;
use crate::base::texture::TexelRect;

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
        // One more than the limit is enough to be refused.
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
    ("Crop", Fit::Cropped),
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
            let cropped = |scale: f64| {
                let kept = ((size / scale).round() as u32).clamp(1, texels);
                let skipped = (pivot.clamp(0.0, 1.0) * f64::from(texels - kept)) as u32;
                pinned(first + skipped, kept, size.min(f64::from(texels) * scale))
            };
            match self {
                Self::Inside => pinned(first, texels, f64::from(texels) * ratios.min_element()),
                Self::Stretch => pinned(first, texels, size),
                Self::Uncropped => pinned(first, texels, texels.into()),
                Self::Cover => cropped(ratios.max_element()),
                Self::Cropped => cropped(1.0),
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
