//! Where a grid's frames lie in their atlas.

use bytemuck::{Pod, Zeroable};
use laige_core::limits::SHEET_SIDE;
use laige_core::texture::TexelRect;

/// A frame's corners as fractions of its atlas; v = 0 is the top row.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Uv {
    /// The left edge.
    pub u0: f32,
    /// The top edge.
    pub v0: f32,
    /// The right edge.
    pub u1: f32,
    /// The bottom edge.
    pub v1: f32,
}

impl Uv {
    /// The whole atlas.
    pub const FULL: Self = Self { u0: 0.0, v0: 0.0, u1: 1.0, v1: 1.0 };

    /// `[u0, v0, u1, v1]`.
    pub fn to_array(self) -> [f32; 4] {
        [self.u0, self.v0, self.u1, self.v1]
    }
}

impl Uv {
    /// The UV of a rectangle in an atlas that it fits.
    pub fn of(rect: TexelRect, atlas: [u32; 2]) -> Self {
        let [width, height] = atlas.map(|side| side as f32);
        Self {
            u0: rect.x as f32 / width,
            v0: rect.y as f32 / height,
            u1: (rect.x + rect.width) as f32 / width,
            v1: (rect.y + rect.height) as f32 / height,
        }
    }
}

/// Why a frame has no UV, in the order of the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UvError {
    /// A frame side, the columns or the rows are 0.
    #[error("the layout has a frame side, columns or rows of 0")]
    ZeroExtent,
    /// An atlas side is not in 1..=2^24.
    #[error("an atlas side must be from 1 to 16,777,216 texels")]
    AtlasSize,
    /// The index is not below columns × rows.
    #[error("the frame index is past the layout's last frame")]
    FrameIndex,
    /// The frame reaches past the atlas.
    #[error("the frame does not fit in the atlas")]
    DoesNotFit,
}

/// A grid of frames, in texels. They run row by row from the top left.
///
/// Any values may be put here: each use checks them, and nothing overflows.
///
/// ```
/// # use laige_engine::SheetLayout;
///
/// let layout = SheetLayout::new([16, 16], 4, 4);
/// assert_eq!(layout.frame_uv(5, [128, 128])?.to_array(), [0.125, 0.125, 0.25, 0.25]);
/// # Ok::<(), laige_engine::UvError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SheetLayout {
    /// A frame's width and height.
    pub frame: [u32; 2],
    /// Frames in a row.
    pub columns: u32,
    /// Rows of frames.
    pub rows: u32,
    /// Texels between frames.
    pub spacing: u32,
    /// Texels around the sheet.
    pub border: u32,
}

impl SheetLayout {
    /// A grid with no spacing and no border.
    pub const fn new(frame: [u32; 2], columns: u32, rows: u32) -> Self {
        Self { frame, columns, rows, spacing: 0, border: 0 }
    }

    /// Sets the texels between frames.
    #[must_use]
    pub const fn with_spacing(self, spacing: u32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets the texels around the sheet.
    #[must_use]
    pub const fn with_border(self, border: u32) -> Self {
        Self { border, ..self }
    }

    /// Columns × rows.
    pub fn frame_count(&self) -> u64 {
        u64::from(self.columns) * u64::from(self.rows)
    }

    /// The size of the smallest sheet that holds the grid and its border, if both sides are
    /// within 2^24 and no extent is 0.
    pub fn tight_size(&self) -> Option<[u32; 2]> {
        if self.has_zero_extent() {
            return None;
        }
        let side = |count: u32, frame: u32| {
            let far_edge = self.start(u64::from(count) - 1, frame).saturating_add(frame);
            Some(far_edge.saturating_add(self.border)).filter(|&side| side <= SHEET_SIDE)
        };
        Some([side(self.columns, self.frame[0])?, side(self.rows, self.frame[1])?])
    }

    /// The UV of one frame in an atlas of this width and height. The far border need not fit.
    pub fn frame_uv(&self, index: u64, atlas: [u32; 2]) -> Result<Uv, UvError> {
        Ok(Uv::of(self.frame_rect(index, atlas)?, atlas))
    }

    pub fn frame_rect(&self, index: u64, atlas: [u32; 2]) -> Result<TexelRect, UvError> {
        if self.has_zero_extent() {
            return Err(UvError::ZeroExtent);
        }
        if !atlas.iter().all(|side| (1..=SHEET_SIDE).contains(side)) {
            return Err(UvError::AtlasSize);
        }
        if index >= self.frame_count() {
            return Err(UvError::FrameIndex);
        }
        Some(self.unchecked_rect(index)).filter(|rect| rect.fits(atlas)).ok_or(UvError::DoesNotFit)
    }

    /// Where a frame lies, for an index that [`Self::frame_rect`] has passed.
    pub(crate) fn unchecked_rect(&self, index: u64) -> TexelRect {
        let ([width, height], columns) = (self.frame, u64::from(self.columns));
        let (x, y) = (self.start(index % columns, width), self.start(index / columns, height));
        TexelRect { x, y, width, height }
    }

    pub(crate) fn has_zero_extent(&self) -> bool {
        self.frame.contains(&0) || self.columns == 0 || self.rows == 0
    }

    /// The first texel of a column or row. It saturates, far past any atlas.
    fn start(&self, ordinal: u64, frame: u32) -> u32 {
        let step = u64::from(frame) + u64::from(self.spacing);
        let start = ordinal.saturating_mul(step).saturating_add(self.border.into());
        start.try_into().unwrap_or(u32::MAX)
    }
}
