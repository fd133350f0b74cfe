//! Converting an editor's pixels to the world's cells, and to the view's pixels.

use glam::DVec2;
use laige_core::geometry::{PIXEL, Rotation, sub};
use laige_core::limits::COORDINATE;
use laige_engine::parallax::{Axes, Parallax};
use laige_frame::shape::Shape;
use laige_frame::view::Projection;
use laige_model::appearance::{Appearance, Placement};
use laige_model::sprite::{Height, Sprite};

/// The settings of the JSON scene that holds the map.
#[derive(Clone, Copy)]
pub(crate) struct HostScene {
    /// The scene's own size for a cell.
    pub(crate) tile: Option<DVec2>,
}

/// How a map's pixels lie in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MapTransform {
    pub(crate) projection: Projection,
    /// The editor's pixels across a cell.
    pub(crate) tile: DVec2,
    /// The editor's pixel at the world's origin.
    origin: DVec2,
    /// The view's pixels for one of the editor's.
    scale: DVec2,
}

impl MapTransform {
    pub(crate) fn new(
        projection: Projection,
        tile: DVec2,
        origin: DVec2,
        host: Option<HostScene>,
    ) -> Self {
        let scale = match host {
            Some(HostScene { tile: Some(own) }) => own / tile,
            _ => DVec2::ONE,
        };
        Self { projection, tile, origin, scale }
    }

    /// The point, in cells, that lands on one of the editor's pixels.
    pub(crate) fn cells(&self, pixel: DVec2) -> DVec2 {
        let along = (pixel - self.origin) / self.tile;
        match self.projection {
            Projection::Orthogonal => along,
            Projection::Isometric => DVec2::new(along.y + along.x, along.y - along.x),
        }
    }

    /// The inverse of [`cells`](Self::cells).
    pub(crate) fn pixel(&self, cells: DVec2) -> DVec2 {
        let along = match self.projection {
            Projection::Orthogonal => cells,
            Projection::Isometric => DVec2::new(cells.x - cells.y, cells.x + cells.y) / 2.0,
        };
        self.origin + along * self.tile
    }

    /// The position, in cells, that lands on one of the editor's pixels.
    pub(crate) fn position(&self, pixel: DVec2) -> Result<DVec2, &'static str> {
        let cells = self.cells(pixel);
        if cells.abs().max_element() <= COORDINATE.into() {
            Ok(cells)
        } else {
            Err("it lies past the limit of ±32,767 cells")
        }
    }

    /// A distance in the editor's pixels, as it is in the view's at zoom 1.
    pub(super) fn in_view_pixels(&self, pixels: DVec2) -> DVec2 {
        // Clamp, so that no zoom overflows. A visible quad's edges have a far lower limit.
        (pixels * self.scale).map(|v| v.clamp(-1e9, 1e9))
    }

    /// An upright rectangle, with its top left `corner` from the position.
    pub(crate) fn placement(&self, corner: DVec2, size: DVec2) -> Placement {
        let snap = |pixels| sub(self.in_view_pixels(pixels));
        Placement::Fixed(Shape::Upright { size: snap(size), corner: snap(corner) })
    }

    /// The parallax that moves a layer by `factor` times the distance from `center` to the view's
    /// centre, along the screen's axes.
    pub(crate) fn parallax(&self, factor: DVec2, center: DVec2) -> Parallax {
        let axes = match self.projection {
            Projection::Orthogonal => Axes::World,
            Projection::Isometric => Axes::Diagonals,
        };
        let factor = factor.map(|factor| factor.clamp((-COORDINATE).into(), COORDINATE.into()));
        Parallax { factor, axes, center: self.cells(center), ..Parallax::default() }
    }

    /// The subpixel to add to an image's position if its `edge` lies on an exact half pixel.
    ///
    /// The editors then cover the pixels to the right and below, and our renderers the others.
    pub(crate) fn tie_break(edge: DVec2) -> DVec2 {
        // Return early for whole edges, which nearly all are. `floor` is a function call on plain
        // x86-64.
        if edge.as_i64vec2().as_dvec2() == edge {
            return DVec2::ZERO;
        }
        // Include edges within a subpixel past the half, since snapping moves them onto it.
        let (step, past_half) = (1.0 / PIXEL as f64, edge - edge.floor() - 0.5);
        past_half.map(|past| if (-1e-9..step).contains(&past) { step } else { 0.0 })
    }

    /// A sprite that never moves.
    pub(crate) fn sprite(
        &self,
        name: String,
        appearance: Appearance,
        pixel: DVec2,
        placement: Placement,
        rotation: Rotation,
    ) -> Result<Sprite, &'static str> {
        Ok(Sprite {
            name,
            label: None,
            appearance,
            placement,
            position: self.position(pixel)?,
            parent: None,
            height: Height::Steps(0),
            rotation,
            path: None,
            life: 0..u32::MAX,
            scatter: None,
        })
    }
}
