//! Declaring and sorting a scene's quads for one tick.

mod buffers;
mod image;
mod order;
mod repeated_tiles;
mod sprites;
mod tiles;

use glam::I64Vec2;

pub(crate) use buffers::{Prepared, Scratch};

use super::appearance::{Appearance, Placement};
use super::culling::{LayerIndex, Octagon};
use super::layer::{Content, Layer};
use super::model::SceneModel;
use super::tiles::Tiles;
use laige_core::error::{Error, Result};
use laige_core::geometry::Rotation;
use laige_core::limits;
use laige_core::text::thousands;
use laige_engine::key::Keying;
use laige_engine::quad_list::QuadList;
use laige_engine::{Fixed, Group};
use laige_frame::Frame;
use laige_frame::Setting;
use laige_frame::shape::Outline;
use laige_frame::style::{Owner, Style};
use laige_frame::view::{Space, View, Viewport};

/// Which of a scene's quads a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    All,
    /// Every visible quad, and few others.
    Visible,
}

/// Fills `frame` with the scene's quads, in order. If that fails, the frame stays as it was.
pub(crate) fn declare(
    scene: &SceneModel,
    prepared: &Prepared,
    wanted: Wanted,
    setting: Setting<'_>,
    scratch: &mut Scratch,
    frame: &mut Frame,
) -> Result<()> {
    let Setting { tick, viewport, .. } = setting;
    let of_screen = Viewport::of_screen(&View::of_screen(scene.view.size, scene.view.background));
    let layers = || {
        (scene.layers.iter().zip(0..)).map(|(layer, index)| LayerTick {
            scene,
            layer,
            index,
            tick,
            viewport: if layer.space == Space::Screen { &of_screen } else { &viewport },
            bounds: prepared.index.of_layer(index),
            wanted,
            phased_styles: prepared.phased_styles[index as usize],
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
    scratch.place_parents(scene, tick);
    frame.fill(setting, styles, instances, |list| {
        for layer in layers().filter(|layer| layer.layer.enabled) {
            layer.declare(list, scratch)?;
        }
        order::sort(scene, list);
        Ok(())
    })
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
    /// The transform of the layer's own space.
    viewport: &'a Viewport,
    /// Present if the layer's quads can be culled.
    bounds: Option<&'a LayerIndex>,
    wanted: Wanted,
    /// The most styles that copies with phases of their own add.
    phased_styles: usize,
    /// The layer's parallax.
    shift: I64Vec2,
}

impl LayerTick<'_> {
    fn size(&self) -> Result<Size> {
        let quads = match self.bounds {
            Some(index) => index.quads_at(self.layer, self.tick),
            None => self.layer.quads_at(self.tick),
        };
        Ok(match &self.layer.content {
            Content::Tiles(Tiles { kinds, cells, edited, .. }) => {
                Size { quads, styles: kinds.len(), instances: cells.len() + edited.len() }
            }
            Content::RepeatedTiles(tiles) => {
                let quads = self.max_repeated_tiles(tiles);
                Size { quads, styles: tiles.kinds.len(), instances: quads as usize }
            }
            Content::Sprites(sprites) => {
                let styles = sprites.len() + self.phased_styles;
                Size { quads, styles, instances: quads as usize }
            }
            Content::Image(image_layer) => {
                let (_, _, copies) = self.image_layer(image_layer)?;
                Size { quads: copies, styles: 1, instances: copies as usize }
            }
        })
    }

    fn declare(&self, list: &mut QuadList<Style>, scratch: &mut Scratch) -> Result<()> {
        match &self.layer.content {
            Content::Tiles(tiles) => self.declare_tiles(tiles, list, scratch),
            Content::RepeatedTiles(tiles) => self.declare_repeated_tiles(tiles, list, scratch),
            Content::Sprites(sprites) => self.declare_sprites(sprites, list, scratch),
            Content::Image(image_layer) => self.declare_image(image_layer, list)?,
        }
        Ok(())
    }

    /// The layer's index, and where a quad must stand before parallax to be visible. It is `None`
    /// if every quad is to be declared.
    fn window(&self) -> Option<(&LayerIndex, Octagon)> {
        let index = self.bounds.filter(|_| self.wanted == Wanted::Visible)?;
        let window = index.window(self.scene.view.projection, self.viewport, self.shift)?;
        Some((index, window))
    }

    fn keying(&self) -> Keying {
        let axis = self.layer.projection(&self.scene.view).depth_axis(Fixed::default());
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
            outline: Outline::in_space(self.layer.space, shape, rotation, self.viewport.zoom),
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
