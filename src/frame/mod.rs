//! The frame: one tick's quads in draw order, with their textures and names.
//!
//! This is the middle of the library. A [`Source`](source::Source) fills frames through the
//! [`builder`]. Renderers, dumps, timelines and the comparer read them, and never learn whether a
//! scene, a map or anything else made one.

pub(crate) mod builder;
pub(crate) mod hints;
pub(crate) mod id;
pub(crate) mod names;
pub(crate) mod parts;
pub(crate) mod quad;
pub(crate) mod recorded;
pub(crate) mod shape;
pub(crate) mod source;
pub(crate) mod style;
pub(crate) mod surface;
pub(crate) mod view;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;

use crate::base::color::Color;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Corners, PIXEL};
use crate::base::limits;
use crate::base::text::thousands;
use crate::base::texture::Textures;
use crate::engine::quad_list::{Instance, QuadList};
use names::Names;
use quad::PlainQuad;
use recorded::RecordedTick;
use style::Style;
use view::{View, Viewport};

/// The limit on the visible quads' area, in square subpixels.
pub(crate) const MOST_AREA: u64 = limits::FRAME_PIXELS * (PIXEL * PIXEL) as u64;

/// One tick. The public [`Frame`](crate::Frame) wraps it.
///
/// A quad's corners on the screen are worked out when they are asked for, from its position, its
/// style and the viewport. So a quad stays 24 bytes, and sorting moves little memory.
#[derive(Debug)]
pub(crate) struct PlainFrame {
    pub(crate) tick: u32,
    pub(crate) view: View,
    pub(crate) viewport: Viewport,
    pub(crate) names: Arc<Names>,
    /// Each frame has its own list, so a source's textures may change from tick to tick.
    pub(crate) textures: Textures,
    /// A recording's tick is drawn from this. Its quads then only list the draws, one for one, and
    /// have no textures.
    pub(crate) recorded: Option<RecordedTick>,
    list: QuadList<Style>,
}

/// A frame with no pixels and no quads.
impl Default for PlainFrame {
    fn default() -> Self {
        let view = View::of_screen([0; 2], Color::BLACK);
        let (names, textures) = Default::default();
        let viewport = Viewport::of_screen(&view);
        Self { tick: 0, view, viewport, names, textures, recorded: None, list: QuadList::new() }
    }
}

impl PlainFrame {
    /// Every declared quad, in draw order.
    pub(crate) fn quads(
        &self,
    ) -> impl ExactSizeIterator<Item = PlainQuad<'_>> + DoubleEndedIterator + Clone {
        self.list.order().iter().map(|&index| self.quad(self.list.get(index).0))
    }

    /// Fails unless every sheet has an image.
    pub(crate) fn require_images(&self) -> Result<()> {
        let Some(sheet) = self.names.sheets.iter().find(|sheet| !sheet.has_image) else {
            return Ok(());
        };
        let message = format!(
            "sheet {:?} has no \"image\", so the scene simulates but cannot be rendered",
            sheet.name
        );
        Err(Error::in_file(&self.names.path, message))
    }

    /// Checks the limits on what is visible: the length of each quad's edges, and their area
    /// together.
    pub(crate) fn check(&self) -> Result<()> {
        if self.recorded.is_some() {
            // Each draw was checked against its own target as it was read.
            return Ok(());
        }
        self.for_each_visible(|_, _| {})
    }

    pub(crate) fn styles(&self) -> &[Style] {
        &self.list.styles
    }

    /// Visits the visible quads in draw order, and checks the limits on them.
    #[inline]
    pub(crate) fn for_each_visible(&self, visit: impl FnMut(PlainQuad<'_>, Corners)) -> Result<()> {
        self.for_each_visible_in(0..self.list.order().len(), visit).map(drop)
    }

    /// The same for a part of the draw order, whose visible area it gives, in square subpixels.
    /// Parts that pass alone may be past [`MOST_AREA`] together.
    #[inline]
    pub(crate) fn for_each_visible_in(
        &self,
        part: Range<usize>,
        mut visit: impl FnMut(PlainQuad<'_>, Corners),
    ) -> Result<u64> {
        let (mut area, mut fetched) = (0, [Instance::zeroed(); 128]);
        for indices in self.list.order()[part].chunks(fetched.len()) {
            // Sorted quads lie all over memory. A loop that only fetches waits for many at once.
            for (instance, &index) in fetched.iter_mut().zip(indices) {
                *instance = self.list.instances[index as usize];
            }
            for quad in fetched[..indices.len()].iter().map(|instance| self.quad(instance)) {
                let corners = quad.corners();
                let Some([min, max]) = corners.clipped(self.viewport.extent) else { continue };
                if let Some(limit) = corners.passed_limit() {
                    return Err(self.too_long(quad, limit));
                }
                area += (max - min).element_product() as u64;
                if area > MOST_AREA {
                    return Err(self.too_large());
                }
                visit(quad, corners);
            }
        }
        Ok(area)
    }

    #[cold]
    fn too_large(&self) -> Error {
        let limit = thousands(limits::FRAME_PIXELS);
        let message = format!("the visible quads cover more than the limit of {limit} pixels");
        Error::at_tick(&self.names.path, self.tick, message)
    }

    #[cold]
    fn too_long(&self, quad: PlainQuad<'_>, limit: i64) -> Error {
        let (id, limit) = (quad.id(), thousands(limit));
        let message = format!("an edge of {id} is past the limit of {limit} pixels");
        Error::at_tick(&self.names.path, self.tick, message)
    }

    #[inline]
    fn quad<'a>(&'a self, instance: &'a Instance) -> PlainQuad<'a> {
        PlainQuad { frame: self, instance, style: &self.list.styles[instance.style as usize] }
    }
}
