//! Going through a frame's quads, each with its style and its names at hand.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::I64Vec2;

use super::PlainFrame;
use super::id::{Item, QuadId};
use super::names::{CopyNumber, LayerName, SheetName, SpriteName};
use super::style::{Owner, Style};
use super::view::Space;
use laige_core::error::{Error, Result};
use laige_core::geometry::{Corners, PIXEL};
use laige_core::limits;
use laige_core::text::thousands;
use laige_engine::cells::cell_of;
use laige_engine::quad_list::Instance;

/// The limit on the visible quads' area, in square subpixels.
pub const MOST_AREA: u64 = limits::FRAME_PIXELS * (PIXEL * PIXEL) as u64;

#[derive(Clone, Copy)]
pub struct PlainQuad<'a> {
    pub frame: &'a PlainFrame,
    pub instance: &'a Instance,
    pub style: &'a Style,
}

impl<'a> PlainQuad<'a> {
    pub fn id(&self) -> QuadId {
        let in_cell = |cell: I64Vec2| (Item::Cell { cell, stack: 1 }, None);
        let (item, copy) = match self.style.owner {
            Owner::Tiles => in_cell(cell_of(self.instance.item).map(i64::from).into()),
            Owner::RepeatedTiles(first) => {
                in_cell(first + I64Vec2::from(cell_of(self.instance.item).map(i64::from)))
            }
            Owner::Image(copies) => in_cell(copies.copy(self.instance.item)),
            Owner::Sprite(index) => {
                let SpriteName { item, copy, .. } = &self.layer().sprites[index as usize];
                match *copy {
                    CopyNumber::Each => (item.clone(), Some(self.instance.item)),
                    CopyNumber::Fixed(copy) => (item.clone(), copy),
                }
            }
            Owner::Unnamed => (Item::None, None),
        };
        QuadId { layer: Some(self.layer().name.clone()), item, copy }
    }

    /// What an editor calls it, if it is an object or an entity.
    pub fn label(&self) -> Option<&'a Arc<str>> {
        match self.style.owner {
            Owner::Sprite(index) => self.layer().sprites[index as usize].label.as_ref(),
            _ => None,
        }
    }

    pub fn layer(&self) -> &'a LayerName {
        &self.frame.names.layers[self.style.layer as usize]
    }

    pub fn sheet(&self) -> &'a SheetName {
        &self.frame.names.sheets[self.style.sheet as usize]
    }

    pub fn atlas(&self) -> &'a str {
        &self.frame.names.atlases[self.style.group.atlas as usize]
    }

    /// Where its position lands on the screen, in subpixels.
    pub fn foot(&self) -> I64Vec2 {
        let (viewport, position) = (&self.frame.viewport, self.instance.position.wide());
        match self.style.outline.space() {
            Space::World => viewport.screen(position, self.instance.height),
            Space::Screen => viewport.pinned(position),
        }
    }

    /// Whether its bounding box overlaps the view.
    pub fn is_visible(&self) -> bool {
        self.corners().clipped(self.frame.viewport.extent).is_some()
    }

    #[inline(always)]
    pub fn corners(&self) -> Corners {
        self.style.corners(self.instance, &self.frame.viewport)
    }
}

impl PlainFrame {
    /// Every declared quad, in draw order.
    pub fn quads(
        &self,
    ) -> impl ExactSizeIterator<Item = PlainQuad<'_>> + DoubleEndedIterator + Clone {
        self.list.order().iter().map(|&index| self.quad(self.list.get(index).0))
    }

    /// Checks the limits on what is visible: the length of each quad's edges, and their area
    /// together.
    pub fn check(&self) -> Result<()> {
        if self.recorded.is_some() {
            // Each draw was checked against its own target as it was read.
            return Ok(());
        }
        self.for_each_visible(|_, _| {})
    }

    /// Visits the visible quads in draw order, and checks the limits on them.
    #[inline]
    pub fn for_each_visible(&self, mut visit: impl FnMut(PlainQuad<'_>, Corners)) -> Result<()> {
        let (mut area, mut fetched) = (0, [Instance::zeroed(); 128]);
        for indices in self.list.order().chunks(fetched.len()) {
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
        Ok(())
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
    pub(crate) fn quad<'a>(&'a self, instance: &'a Instance) -> PlainQuad<'a> {
        PlainQuad { frame: self, instance, style: &self.list.styles[instance.style as usize] }
    }
}
