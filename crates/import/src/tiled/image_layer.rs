//! Image layers: one image, which may repeat.

use glam::DVec2;

use super::image;
use super::layers::TiledLayer;
use super::reader::Reader;
use crate::element::about;
use crate::map::MapTransform;
use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_core::flip::Flip;
use laige_model::appearance::{Appearance, Art};
use laige_model::layer::{Content, ImageLayer};
use laige_model::sheet::SheetFrames;

impl Reader<'_, '_> {
    /// The layer's image, if it has one.
    pub(super) fn image_layer(
        &mut self,
        source: &TiledLayer<'_>,
    ) -> Result<Option<Content>, Problem> {
        let image = match image::read(source.element, self.import.builder) {
            Ok(Some(image)) => image,
            Ok(None) => return Ok(None),
            Err(problem) if source.is_drawn() => return Err(problem),
            Err(problem) => {
                self.import.warn_unneeded(about(source, problem));
                return Ok(None);
            }
        };
        let name = self.import.sheet_names.claim(&source.path, source.id);
        let frames = SheetFrames::List(vec![Some(image.whole())]);
        let sheet = self.import.builder.add_sheet(&name, &name, frames, true);
        let art = Art::Still { sheet, frame: 0 };
        let position =
            self.transform.position(source.offset + MapTransform::tie_break(source.offset));
        Ok(Some(Content::Image(ImageLayer {
            appearance: Appearance { art, flip: Flip::default(), tint: Color::WHITE },
            placement: self.transform.placement(DVec2::ZERO, image.size.map(f64::from).into()),
            position: position.map_err(|why| source.element.problem(why))?,
            repeat: [source.element.or("repeatx", false)?, source.element.or("repeaty", false)?],
        })))
    }
}
