//! Layers that move with the camera.

use glam::{DVec2, I64Vec2};

use super::fixed::{WorldPos, world};
use super::key::LAYERS;

/// The directions that a parallax factor's x and y apply along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axes {
    #[default]
    World,
    /// x − y and x + y: across and down the screen, in an isometric view.
    Diagonals,
}

/// How a layer moves, in cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parallax {
    pub factor: DVec2,
    pub axes: Axes,
    pub center: DVec2,
    pub offset: DVec2,
    /// Cells a tick.
    pub velocity: DVec2,
}

impl Parallax {
    fn cells(&self, camera: WorldPos, tick: u32) -> DVec2 {
        let way = camera.cells() - self.center;
        let followed = match self.axes {
            Axes::World => self.factor * way,
            Axes::Diagonals => {
                let screen = self.factor * DVec2::new(way.x - way.y, way.x + way.y);
                DVec2::new(screen.y + screen.x, screen.y - screen.x) / 2.0
            }
        };
        followed + self.offset + self.velocity * f64::from(tick)
    }

    /// What is added to every position in the layer, in Q16.16.
    pub fn shift(&self, camera: WorldPos, tick: u32) -> I64Vec2 {
        // Clamp so that later sums cannot overflow. Only a layer set through the engine's API can
        // reach this bound.
        const FAR: I64Vec2 = I64Vec2::splat(1 << 62);
        world(self.cells(camera, tick)).clamp(-FAR, FAR)
    }
}

/// What a parallax layer shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParallaxSource {
    /// A picture, which the caller declares at [`ParallaxLayer::world_offset`].
    Image,
    /// A map, declared with [`TileMap::declare_under`](super::TileMap::declare_under).
    TileMap,
}

/// A layer that is moved by factor·(camera − center) + offset, on each axis.
///
/// ```
/// # use laige_engine::{ParallaxLayer, ParallaxSource, WorldPos};
///
/// let hills = ParallaxLayer::new(ParallaxSource::Image, ParallaxLayer::BACKGROUND)
///     .with_factor([0.25; 2])
///     .with_center([4.0, 4.0])
///     .with_offset([1.0, 2.0]);
/// assert_eq!(hills.world_offset(WorldPos::new(10.0, 6.0)), [2.5, 2.5]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParallaxLayer {
    /// What it shows.
    pub source: ParallaxSource,
    /// The layer field of its keys.
    pub depth_layer: i32,
    /// 0 is fixed in the world, and 1 travels with the camera.
    pub factor: [f64; 2],
    /// The camera position at which only `offset` moves it.
    pub center: [f64; 2],
    /// Cells.
    pub offset: [f64; 2],
    /// A disabled layer declares nothing.
    pub enabled: bool,
}

impl ParallaxLayer {
    /// The usual depth layer of a background.
    pub const BACKGROUND: i32 = -2;
    /// The usual depth layer of a midground.
    pub const MIDGROUND: i32 = -1;
    /// The usual depth layer of a foreground.
    pub const FOREGROUND: i32 = 1;

    /// An enabled layer that is fixed in the world.
    pub const fn new(source: ParallaxSource, depth_layer: i32) -> Self {
        let zero = [0.0; 2];
        Self { source, depth_layer, factor: zero, center: zero, offset: zero, enabled: true }
    }

    /// Sets how much of the camera's movement it follows.
    #[must_use]
    pub const fn with_factor(self, factor: [f64; 2]) -> Self {
        Self { factor, ..self }
    }

    /// Sets the camera position at which only the offset moves it.
    #[must_use]
    pub const fn with_center(self, center: [f64; 2]) -> Self {
        Self { center, ..self }
    }

    /// Sets the offset.
    #[must_use]
    pub const fn with_offset(self, offset: [f64; 2]) -> Self {
        Self { offset, ..self }
    }

    /// Turns it on or off.
    #[must_use]
    pub const fn with_enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// How far it is moved for this camera, in cells.
    pub fn world_offset(&self, camera: WorldPos) -> [f64; 2] {
        self.parallax().cells(camera, 0).into()
    }

    pub(crate) fn parallax(&self) -> Parallax {
        let [factor, center, offset] = [self.factor, self.center, self.offset].map(DVec2::from);
        Parallax { factor, center, offset, ..Parallax::default() }
    }
}

/// Why a layer was not set, in the order of the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParallaxError {
    /// The id is not below the table's capacity.
    #[error("the layer id is past the end of the table")]
    Id,
    /// The factor, centre or offset is infinite or NaN.
    #[error("the factor, centre and offset must be finite")]
    NotFinite,
    /// The depth layer is not in −512..=511.
    #[error("the depth layer must be from -512 to 511")]
    DepthLayer,
}

/// A table of parallax layers by id.
#[derive(Clone, Debug)]
pub struct ParallaxLayers {
    layers: Vec<Option<ParallaxLayer>>,
}

impl ParallaxLayers {
    /// A table for the ids below `capacity`, all unset. Only this allocates.
    pub fn new(capacity: u32) -> Self {
        Self { layers: vec![None; capacity as usize] }
    }

    /// Sets or replaces a layer.
    pub fn set(&mut self, id: u32, layer: ParallaxLayer) -> Result<(), ParallaxError> {
        let entry = self.layers.get_mut(id as usize).ok_or(ParallaxError::Id)?;
        if ![layer.factor, layer.center, layer.offset].as_flattened().iter().all(|v| v.is_finite())
        {
            return Err(ParallaxError::NotFinite);
        }
        if !LAYERS.contains(&layer.depth_layer) {
            return Err(ParallaxError::DepthLayer);
        }
        *entry = Some(layer);
        Ok(())
    }

    /// The layer with this id, if it is set.
    pub fn get(&self, id: u32) -> Option<&ParallaxLayer> {
        self.layers.get(id as usize)?.as_ref()
    }

    /// Unsets a layer, and returns what it was.
    pub fn remove(&mut self, id: u32) -> Option<ParallaxLayer> {
        self.layers.get_mut(id as usize)?.take()
    }
}
