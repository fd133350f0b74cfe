//! One quad of a frame, with its style and its names at hand.

use std::sync::Arc;

use glam::I64Vec2;
use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_engine::cells::cell_of;
use laige_engine::quad_list::Instance;

use crate::id::{Item, QuadId};
use crate::look_through::ListedDraw;
use crate::names::{CopyNumber, LayerName, Names, SheetName, SpriteName};
use crate::style::{Owner, Style};
use crate::view::{Space, Viewport};

#[derive(Clone, Copy)]
pub struct Quad<'a> {
    pub(crate) names: &'a Names,
    pub(crate) viewport: &'a Viewport,
    pub instance: &'a Instance,
    pub style: &'a Style,
    /// For a placed quad: its draw, and how that reaches the screen.
    pub listed: Option<&'a ListedDraw>,
}

impl<'a> Quad<'a> {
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
        &self.names.layers[self.style.layer as usize]
    }

    pub fn sheet(&self) -> &'a SheetName {
        &self.names.sheets[self.style.sheet as usize]
    }

    pub fn atlas(&self) -> &'a str {
        &self.names.atlases[self.style.group.atlas as usize]
    }

    /// Where its position lands on the screen, in subpixels.
    pub fn foot(&self) -> I64Vec2 {
        let (viewport, position) = (self.viewport, self.instance.position.wide());
        match self.style.outline.space() {
            Space::World => viewport.screen(position, self.instance.height),
            Space::Screen => viewport.pinned(position),
        }
    }

    /// The pixels of the view that it may touch.
    pub fn pixels(&self) -> Option<PixelRect> {
        if let Some(listed) = self.listed {
            return listed.pixels;
        }
        let view = PixelRect::of_size((self.viewport.extent / PIXEL).as_uvec2().into());
        let [min, max] = self.corners().bounds();
        view.within(min / PIXEL, (max + PIXEL - 1) / PIXEL)
    }

    /// Whether its bounding box overlaps the view.
    pub fn is_visible(&self) -> bool {
        self.corners().clipped(self.viewport.extent).is_some()
    }

    /// Whether it is visible, and its edges are within their limits. In a frame that has passed its
    /// checks, only a placed quad can be past them, when the target that it is in is stretched.
    pub fn is_drawable(&self) -> bool {
        self.is_visible() && self.corners().passed_limit().is_none()
    }

    #[inline(always)]
    pub fn corners(&self) -> Corners {
        self.style.corners(self.instance, self.viewport)
    }
}
