//! From an editor's pixels to the world's cells.

use glam::DVec2;

use crate::base::geometry::{PIXEL, Rotation, sub};
use crate::base::limits::COORDINATE;
use crate::engine::parallax::{Axes, Parallax};
use crate::frame::shape::Shape;
use crate::frame::view::Projection;
use crate::scene::look::{Look, Placement};
use crate::scene::sprite::{Height, Sprite};

/// What a scene asks of the map within it.
#[derive(Clone, Copy)]
pub(in crate::load) struct Host {
    /// The scene's own size for a cell.
    pub(in crate::load) tile: Option<DVec2>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::load) struct Plane {
    pub(in crate::load) projection: Projection,
    /// The editor's pixels across a cell.
    pub(in crate::load) tile: DVec2,
    /// The editor's pixel at the world's origin.
    origin: DVec2,
    /// The view's pixels for one of the editor's.
    scale: DVec2,
}

impl Plane {
    pub(in crate::load) fn new(
        projection: Projection,
        tile: DVec2,
        origin: DVec2,
        host: Option<Host>,
    ) -> Self {
        let scale = host.and_then(|host| host.tile).map_or(DVec2::ONE, |own| own / tile);
        Self { projection, tile, origin, scale }
    }

    fn cells(&self, pixel: DVec2) -> DVec2 {
        let along = (pixel - self.origin) / self.tile;
        match self.projection {
            Projection::Orthogonal => along,
            Projection::Isometric => DVec2::new(along.y + along.x, along.y - along.x),
        }
    }

    /// The position that lands on a pixel.
    pub(in crate::load) fn position(&self, pixel: DVec2) -> Result<DVec2, &'static str> {
        Some(self.cells(pixel))
            .filter(|cells| cells.abs().max_element() <= COORDINATE.into())
            .ok_or("it lies past the limit of ±32,767 cells")
    }

    /// An upright rectangle, with its top left `corner` from the position.
    pub(in crate::load) fn placement(&self, corner: DVec2, size: DVec2) -> Placement {
        // Far past the limit on a visible quad's edges, and far from overflowing at any zoom.
        let snap = |pixels: DVec2| sub((pixels * self.scale).map(|v| v.clamp(-1e9, 1e9)));
        Placement::Fixed(Shape::Upright { size: snap(size), corner: snap(corner) })
    }

    /// Moves by `factor` times the way from `center` to the view's centre, along the screen's axes.
    pub(in crate::load) fn parallax(&self, factor: DVec2, center: DVec2) -> Parallax {
        let axes = match self.projection {
            Projection::Orthogonal => Axes::World,
            Projection::Isometric => Axes::Diagonals,
        };
        let factor = factor.map(|factor| factor.clamp((-COORDINATE).into(), COORDINATE.into()));
        Parallax { factor, axes, center: self.cells(center), ..Parallax::default() }
    }

    /// What to add to an image's position so that, with its `edge` on an exact half pixel, it covers
    /// the pixels to the right and below as it does in the editors. Our renderers pick the others.
    pub(in crate::load) fn tie_break(edge: DVec2) -> DVec2 {
        // An edge a hair past the half is snapped onto it, so it needs the same.
        let (step, past_half) = (1.0 / PIXEL as f64, edge - edge.floor() - 0.5);
        past_half.map(|past| if (-1e-9..step).contains(&past) { step } else { 0.0 })
    }

    /// A sprite that never moves.
    pub(in crate::load) fn sprite(
        &self,
        name: String,
        look: Look,
        pixel: DVec2,
        placement: Placement,
        turn: Rotation,
    ) -> Result<Sprite, &'static str> {
        Ok(Sprite {
            name,
            label: None,
            look,
            placement,
            position: self.position(pixel)?,
            height: Height::Steps(0),
            turn,
            path: None,
            life: 0..u32::MAX,
            scatter: None,
        })
    }
}
