//! Declaring an image layer: its one quad, or as many copies as fill the view.

use glam::I64Vec2;

use super::LayerTick;
use crate::layer::ImageLayer;
use laige_core::error::{Error, Result};
use laige_core::geometry::{PIXEL, Rotation};
use laige_engine::WorldPos;
use laige_engine::fixed::world;
use laige_engine::quad_list::{Instance, QuadList};
use laige_frame::shape::Shape;
use laige_frame::style::{Copies, Owner, Style};

impl LayerTick<'_> {
    pub(super) fn declare_image(
        &self,
        image_layer: &ImageLayer,
        list: &mut QuadList<Style>,
    ) -> Result<()> {
        let (style, position, copies) = self.image_layer(image_layer)?;
        let (style, key) = (list.add_style(style), self.keying().key(position, 0));
        let copy = |item| Instance { position, key, height: 0, style, item };
        list.instances.extend((0..copies as u32).map(copy));
        Ok(())
    }

    /// An image layer's style, its position, and the number of its copies.
    pub(super) fn image_layer(&self, image_layer: &ImageLayer) -> Result<(Style, WorldPos, u64)> {
        let position = WorldPos::saturating(world(image_layer.position) + self.shift);
        let single = Owner::Image(Copies { first: I64Vec2::ZERO, columns: 1 });
        let mut style = self.style(
            single,
            image_layer.appearance,
            self.tick,
            &image_layer.placement,
            Rotation::NONE,
        );
        let (Shape::Upright { size, corner }, true) =
            (style.shape, image_layer.repeat.contains(&true))
        else {
            return Ok((style, position, 1));
        };
        let zoom = i128::from(self.viewport.zoom);
        if i128::from(size.min_element()) * zoom < PIXEL.into() {
            let name = &self.layer.name;
            let message = format!(
                "a copy of layer {name:?} is below the limit of one subpixel (1/256 pixel) each way"
            );
            return Err(Error::at_tick(&self.scene.path, self.tick, message));
        }

        let foot = self.viewport.screen(position.wide(), 0);
        let [(x, columns), (y, rows)] = [0, 1].map(|axis| {
            // Copy i starts at foot + R((corner + i·size)·zoom/256). This is the first copy that
            // starts at or past `edge`.
            let first_from = |edge: i64| {
                let distance = i128::from(edge - foot[axis]) * 256 - 128;
                -(i128::from(corner[axis]) * zoom - distance)
                    .div_euclid(i128::from(size[axis]) * zoom)
            };
            let (mut first, mut end) = (first_from(1) - 1, first_from(self.viewport.extent[axis]));
            if !image_layer.repeat[axis] {
                (first, end) = (first.max(0), end.min(1));
            }
            (first as i64, (end - first).max(0) as u32)
        });
        style.owner = Owner::Image(Copies { first: I64Vec2::new(x, y), columns });
        Ok((style, position, u64::from(columns) * u64::from(rows)))
    }
}
