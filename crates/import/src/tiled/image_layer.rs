//! Image layers: one image, which may repeat.

use glam::DVec2;
use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_core::flip::Flip;
use laige_frame::facts::Fact;
use laige_model::appearance::{Appearance, Art};
use laige_model::layer::{Content, ImageLayer};
use laige_model::sheet::SheetFrames;

use super::image;
use super::layers::TiledLayer;
use super::reader::Reader;
use crate::element::about;
use crate::map::MapTransform;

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
        let repeat = [source.element.or("repeatx", false)?, source.element.or("repeaty", false)?];
        // A whole map's picture may hold just one copy, and a game's camera can see the next.
        if source.is_drawn() && self.import.host.is_none() && repeat.contains(&true) {
            let axes =
                [["", "y"], ["x", "x and y"]][usize::from(repeat[0])][usize::from(repeat[1])];
            let value = format!("along {axes} from ({}, {})", source.offset.x, source.offset.y);
            let fact = Fact::new(format!("layer {}", source.path), "repeat", value);
            self.import.builder.scene.facts.push(fact);
        }
        Ok(Some(Content::Image(ImageLayer {
            appearance: Appearance { art, flip: Flip::default(), tint: Color::WHITE },
            placement: self.transform.placement(DVec2::ZERO, image.size.map(f64::from).into()),
            position: position.map_err(|why| source.element.problem(why))?,
            repeat,
        })))
    }
}
