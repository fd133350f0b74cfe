//! Cutting a fitted picture into quads, and the picture behind a level.

use glam::DVec2;
use laige_core::color::Color;
use laige_core::error::{Problem, Result};
use laige_core::flip::Flip;
use laige_core::io::files::beside;
use laige_core::limits::{PIECES, SIDE};
use laige_core::text::thousands;
use laige_core::texture::TexelRect;
use laige_engine::SheetLayout;
use laige_model::appearance::Appearance;
use laige_model::layer::Content;
use laige_model::sprite::Sprite;

use super::fit::Span;
use super::reader::Reader;
use super::space::Space;
use super::tilesets::Tileset;
use crate::element::Element;
use crate::map::{Visibility, empty_layer};

/// No layer of LDtk's own can have this name.
const BACKGROUND: &str = "(background)";

/// A picture that is ready to be cut into quads.
pub(super) struct Picture<'n> {
    pub(super) name: &'n str,
    pub(super) tileset: Tileset,
    /// Its position, and the point that its spans count from.
    pub(super) point: DVec2,
    pub(super) corner: DVec2,
    pub(super) spans: [Vec<Span>; 2],
    pub(super) opacity: f64,
}

impl Reader<'_, '_, '_> {
    /// Adds the level's background image, as a layer below depth 0.
    pub(super) fn add_background(&mut self, level: Element<'_>) -> Result<(), Problem> {
        let Some(written) = level.text("bgRelPath")? else { return Ok(()) };
        let filter = &mut self.import.filter;
        let is_drawn = filter.decide(filter.root(), [BACKGROUND; 2], true) == Visibility::Drawn;
        let mut layer = empty_layer(BACKGROUND.into(), -1, is_drawn);
        if is_drawn {
            // The path is from the project, even in a level's own file.
            let path = beside(self.project.file(), &written);
            let place = || level.problem_at("bgRelPath", "");
            let image = self.import.builder.images.add(&path, None, place);
            let image = image.map_err(|why| place().saying(why))?;
            let tileset =
                Tileset::add(BACKGROUND, 2, image, SheetLayout::new(image.size, 1, 1), self.import);
            let (name, point, spans) = ("image", DVec2::ZERO, self.background(level, image.size)?);
            let picture = Picture { name, tileset, point, corner: point, spans, opacity: 1.0 };
            let space = Space { transform: self.transform, offset: DVec2::ZERO, scale: 1.0 };
            layer.content =
                Content::Sprites(self.cut(&picture, space).map_err(|w| place().saying(w))?);
        }
        self.import.builder.scene.layers.push(layer);
        Ok(())
    }

    /// The spans of a background image of this size.
    fn background(&self, level: Element<'_>, image: [u32; 2]) -> Result<[Vec<Span>; 2], Problem> {
        if level.text("bgPos")?.is_some_and(|mode| mode.eq_ignore_ascii_case("Repeat")) {
            let pivot = level.pair(["bgPivotX", "bgPivotY"], 0.5)?;
            return Ok([0, 1].map(|axis| {
                let origin = (pivot[axis] * (self.size[axis] - f64::from(image[axis]))).floor();
                Span::repeated(0, image[axis], origin, [0.0, self.size[axis]])
            }));
        }
        let placed = level.need_child("__bgPos")?;
        let corner: [f64; 2] = placed.need("topLeftPx")?;
        let scale: [f64; 2] = placed.need("scale")?;
        let crop: [f64; 4] = placed.need("cropRect")?;
        // The crop may end within a texel. That texel is drawn whole, past the level's edge.
        Ok([0, 1].map(|axis| {
            const SLACK: f64 = 1e-6;
            let first = ((crop[axis] + SLACK) as u32).min(SIDE);
            let end = (crop[axis] + crop[axis + 2] - SLACK).ceil() as u32;
            let texels = end.saturating_sub(first);
            let start = corner[axis] - (crop[axis] - f64::from(first)) * scale[axis];
            vec![Span { first, texels, start, length: f64::from(texels) * scale[axis].max(0.0) }]
        }))
    }

    /// One sprite for each pair of spans: `NAME`, then `NAME#2` and so on, row by row.
    pub(super) fn cut(
        &mut self,
        picture: &Picture<'_>,
        space: Space,
    ) -> Result<Vec<Sprite>, String> {
        let [columns, rows] = &picture.spans;
        self.pieces +=
            (columns.len() as u64 * rows.len() as u64).max(columns.len().max(rows.len()) as u64);
        if self.pieces > PIECES {
            let limit = thousands(PIECES);
            return Err(format!("the level's pictures are past the limit of {limit} pieces"));
        }
        let tint = Color::from_fractions([1.0, 1.0, 1.0, picture.opacity]);
        let mut sprites = Vec::new();
        for (x, y) in rows.iter().flat_map(|y| columns.iter().map(move |x| (x, y))) {
            let rect = TexelRect { x: x.first, y: y.first, width: x.texels, height: y.texels };
            let appearance = Appearance {
                art: self.tilesets.art(picture.tileset, rect, self.import)?,
                flip: Flip::default(),
                tint,
            };
            let name = match sprites.len() {
                0 => picture.name.into(),
                before => format!("{}#{}", picture.name, before + 1),
            };
            let area =
                [picture.corner + DVec2::new(x.start, y.start), DVec2::new(x.length, y.length)];
            sprites.push(space.sprite(name, appearance, picture.point, area)?);
        }
        Ok(sprites)
    }
}
