//! PlaceInWorld what a layer holds in its level.

use glam::DVec2;
use laige_core::geometry::{PIXEL, Rotation};
use laige_model::appearance::{Appearance, Placement};
use laige_model::sprite::Sprite;

use crate::map::MapTransform;

/// From a layer's pixels to the level's.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub(super) transform: MapTransform,
    pub(super) offset: DVec2,
    /// Not 1 only for a layer that parallax shrinks.
    pub(super) scale: f64,
}

impl Space {
    pub(super) fn pixel(&self, point: DVec2) -> DVec2 {
        (point + self.offset) * self.scale
    }

    pub(super) fn placement(&self, corner: DVec2, size: DVec2) -> Placement {
        // Overlap scaled tiles slightly. Their edges are rounded separately, which could open a
        // seam.
        let overlap = if self.scale == 1.0 { 0.0 } else { 2.0 / PIXEL as f64 };
        self.transform.placement(corner * self.scale, size * self.scale + overlap)
    }

    /// A sprite that stands on `point`, and fills the box with this top left corner and size.
    pub(super) fn sprite(
        &self,
        name: String,
        appearance: Appearance,
        point: DVec2,
        [corner, size]: [DVec2; 2],
    ) -> Result<Sprite, &'static str> {
        let placement = self.placement(corner - point, size);
        self.transform.sprite(name, appearance, self.pixel(point), placement, Rotation::NONE)
    }
}
