//! Declaring and sorting a scene's quads for one tick.

mod image;
mod order;
mod sprites;
mod tiles;

use glam::I64Vec2;

use super::appearance::{Appearance, Placement};
use super::culling::{LayerIndex, Octagon, SceneIndex};
use super::layer::{Content, Layer};
use super::model::SceneModel;
use super::tiles::Tiles;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rotation;
use crate::base::limits;
use crate::base::text::thousands;
use crate::engine::key::Keying;
use crate::engine::quad_list::QuadList;
use crate::engine::{Fixed, Group};
use crate::frame::PlainFrame;
use crate::frame::builder::Setting;
use crate::frame::shape::Outline;
use crate::frame::style::{Owner, Style};
use crate::frame::view::Viewport;

/// Buffers that are kept from tick to tick, so that declaring allocates nothing.
#[derive(Debug)]
pub(super) struct Buffers {
    /// Which of the frame's styles each kind of tile has, once a quad has needed it.
    styles: Vec<Option<u32>>,
}

impl Buffers {
    pub(super) fn new(scene: &SceneModel) -> Self {
        let kinds = scene.layers.iter().map(|layer| layer.tile_kinds().len());
        Self { styles: Vec::with_capacity(kinds.max().unwrap_or(0)) }
    }
}

/// Fills `frame` with the scene's quads, in order. If that fails, the frame stays as it was.
///
/// With a `culling` index, most of the quads that are not visible are left out.
pub(super) fn declare(
    scene: &SceneModel,
    culling: Option<&SceneIndex>,
    setting: Setting<'_>,
    buffers: &mut Buffers,
    frame: &mut PlainFrame,
) -> Result<()> {
    let Setting { tick, viewport, .. } = setting;
    let viewport = &viewport;
    let layers = || {
        (scene.layers.iter().zip(0..)).map(|(layer, index)| LayerTick {
            scene,
            layer,
            index,
            tick,
            viewport,
            culling: culling.and_then(|culling| culling.of_layer(index)),
            shift: layer.parallax.shift(viewport.camera, tick),
        })
    };

    // Everything is counted first, so that a frame past the limit allocates nothing.
    let (mut quads, mut styles, mut instances) = (0_u64, 0, 0);
    for layer in layers().filter(|layer| layer.layer.enabled) {
        let size = layer.size()?;
        quads = quads.saturating_add(size.quads);
        if quads > limits::QUADS {
            let (name, limit) = (&layer.layer.name, thousands(limits::QUADS));
            let message = format!("layer {name:?} takes the frame past the limit of {limit} quads");
            return Err(Error::at_tick(&scene.path, tick, message));
        }
        styles += size.styles;
        instances += size.instances;
    }
    let list = frame.begin(setting, styles, instances).list;

    for layer in layers().filter(|layer| layer.layer.enabled) {
        layer.declare(list, buffers)?;
    }
    order::sort(scene, list);
    Ok(())
}

/// What a layer adds to a frame, at most.
struct Size {
    /// Towards the limit of quads.
    quads: u64,
    styles: usize,
    instances: usize,
}

/// One layer at one tick.
struct LayerTick<'a> {
    scene: &'a SceneModel,
    layer: &'a Layer,
    index: u32,
    tick: u32,
    viewport: &'a Viewport,
    /// Present if the layer's quads may be culled.
    culling: Option<&'a LayerIndex>,
    /// The layer's parallax.
    shift: I64Vec2,
}

impl LayerTick<'_> {
    fn size(&self) -> Result<Size> {
        let quads = match self.culling {
            Some(index) => index.quads_at(self.layer, self.tick),
            None => self.layer.quads_at(self.tick),
        };
        Ok(match &self.layer.content {
            Content::Tiles(Tiles { kinds, cells, edited, .. }) => {
                Size { quads, styles: kinds.len(), instances: cells.len() + edited.len() }
            }
            Content::Sprites(sprites) => {
                Size { quads, styles: sprites.len(), instances: quads as usize }
            }
            Content::Image(image_layer) => {
                let (_, _, copies) = self.image_layer(image_layer)?;
                Size { quads: copies, styles: 1, instances: copies as usize }
            }
        })
    }

    fn declare(&self, list: &mut QuadList<Style>, buffers: &mut Buffers) -> Result<()> {
        match &self.layer.content {
            Content::Tiles(tiles) => self.declare_tiles(tiles, list, &mut buffers.styles),
            Content::Sprites(sprites) => self.declare_sprites(sprites, list),
            Content::Image(image_layer) => self.declare_image(image_layer, list)?,
        }
        Ok(())
    }

    /// The layer's index, and where a quad must stand before parallax to be visible. It is `None`
    /// if every quad is to be declared.
    fn window(&self) -> Option<(&LayerIndex, Octagon)> {
        let index = self.culling?;
        let window = index.window(self.scene.view.projection, self.viewport, self.shift)?;
        Some((index, window))
    }

    fn keying(&self) -> Keying {
        let axis = self.scene.view.projection.depth_axis(Fixed::default());
        Keying { math: self.scene.key_math, axis, layer: self.layer.depth }
    }

    fn style(
        &self,
        owner: Owner,
        appearance: Appearance,
        clock: u32,
        placement: &Placement,
        rotation: Rotation,
    ) -> Style {
        let (sheet, frame) = appearance.art.shown(&self.scene.animations, clock);
        let of_sheet = &self.scene.sheets[sheet as usize];
        let region = of_sheet.region(frame);
        let shape = placement.shape(region.rect.size(), appearance.flip);
        Style {
            outline: Outline::new(shape, rotation, self.viewport.zoom),
            owner,
            layer: self.index,
            sheet,
            frame,
            animation: appearance.art.animation(),
            region,
            flip: appearance.flip,
            tint: appearance.tint.times(self.layer.tint),
            group: Group::new(of_sheet.atlas, self.layer.material, self.layer.blend),
            shape,
            rotation,
        }
    }
}
