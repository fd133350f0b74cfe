//! One quad of a frame, with its style and its names at hand.

use std::sync::Arc;

use glam::I64Vec2;

use super::PlainFrame;
use super::id::{Item, QuadId};
use super::names::{CopyNumber, LayerName, SheetName, SpriteName};
use super::style::{Owner, Style};
use crate::base::geometry::Corners;
use crate::engine::cells::cell_of;
use crate::engine::quad_list::Instance;

#[derive(Clone, Copy)]
pub(crate) struct PlainQuad<'a> {
    pub(crate) frame: &'a PlainFrame,
    pub(crate) instance: &'a Instance,
    pub(crate) style: &'a Style,
}

impl<'a> PlainQuad<'a> {
    pub(crate) fn id(&self) -> QuadId {
        let in_cell = |cell: I64Vec2| (Item::Cell { cell, stack: 1 }, None);
        let (item, copy) = match self.style.owner {
            Owner::Tiles => in_cell(cell_of(self.instance.item).map(i64::from).into()),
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
    pub(crate) fn label(&self) -> Option<&'a Arc<str>> {
        match self.style.owner {
            Owner::Sprite(index) => self.layer().sprites[index as usize].label.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn layer(&self) -> &'a LayerName {
        &self.frame.names.layers[self.style.layer as usize]
    }

    pub(crate) fn sheet(&self) -> &'a SheetName {
        &self.frame.names.sheets[self.style.sheet as usize]
    }

    pub(crate) fn atlas(&self) -> &'a str {
        &self.frame.names.atlases[self.style.group.atlas as usize]
    }

    /// Whether its bounding box overlaps the view.
    pub(crate) fn is_visible(&self) -> bool {
        self.corners().clipped(self.frame.viewport.extent).is_some()
    }

    #[inline(always)]
    pub(crate) fn corners(&self) -> Corners {
        self.style.corners(self.instance, &self.frame.viewport)
    }
}
