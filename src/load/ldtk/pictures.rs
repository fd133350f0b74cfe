//! Pictures that are fitted to a box: an entity's tile, and a level's background.

use glam::DVec2;

use super::Reader;
use super::layers::Space;
use super::tilesets::Tileset;
use crate::base::color::Color;
use crate::base::error::{Problem, Result};
use crate::base::flip::Flip;
use crate::base::limits::{PIECES, SIDE};
use crate::base::text::thousands;
use crate::base::texture::TexelRect;
use crate::engine::SheetLayout;
use crate::io::files::beside;
use crate::load::element::Element;
use crate::load::map::{Visibility, empty_layer};
use crate::scene::layer::Content;
use crate::scene::look::Look;
use crate::scene::sprite::Sprite;

/// No layer of LDtk's own can have this name.
const BACKGROUND: &str = "(background)";

/// Along one axis: a run of texels, and the pixels that it is drawn over.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    texels: u32,
    start: f64,
    length: f64,
}

impl Span {
    /// These texels again and again from `origin`, at their own size, cut to `start..end`.
    fn repeated(first: u32, texels: u32, origin: f64, [start, end]: [f64; 2]) -> Vec<Self> {
        let (mut spans, mut at) = (Vec::new(), start);
        // One more than the limit is enough to be refused.
        while texels > 0 && at < end && spans.len() as u64 <= PIECES {
            let skipped = ((at - origin).rem_euclid(texels.into()) as u32).min(texels - 1);
            let length = f64::from(texels - skipped).min(end - at);
            spans.push(Self {
                first: first + skipped,
                texels: length.ceil() as u32,
                start: at,
                length,
            });
            at += length;
        }
        spans
    }
}

#[derive(Clone, Copy)]
enum Fit {
    Inside,
    Stretch,
    Cover,
    Repeat,
    Cropped,
    Uncropped,
    NineSlice,
}

const FITS: [(&str, Fit); 8] = [
    ("FitInside", Fit::Inside),
    ("Stretch", Fit::Stretch),
    ("Cover", Fit::Cover),
    ("Repeat", Fit::Repeat),
    ("FullSizeCropped", Fit::Cropped),
    ("Crop", Fit::Cropped),
    ("FullSizeUncropped", Fit::Uncropped),
    ("NineSlice", Fit::NineSlice),
];

impl Fit {
    /// The spans of a tile in a box of this size whose top left is 0,0. `borders` are the near and
    /// far ones of each axis.
    fn spans(
        self,
        tile: TexelRect,
        size: DVec2,
        pivot: DVec2,
        borders: [[u32; 2]; 2],
    ) -> [Vec<Span>; 2] {
        let ratios = size / DVec2::from(tile.size().map(f64::from));
        [0, 1].map(|axis| {
            let (first, texels) = ([tile.x, tile.y][axis], tile.size()[axis]);
            let (size, pivot) = (size[axis], pivot[axis]);
            let pinned = |first, texels, length: f64| {
                vec![Span { first, texels, start: pivot * (size - length), length }]
            };
            let cropped = |scale: f64| {
                let kept = ((size / scale).round() as u32).clamp(1, texels);
                let skipped = (pivot.clamp(0.0, 1.0) * f64::from(texels - kept)) as u32;
                pinned(first + skipped, kept, size.min(f64::from(texels) * scale))
            };
            match self {
                Self::Inside => pinned(first, texels, f64::from(texels) * ratios.min_element()),
                Self::Stretch => pinned(first, texels, size),
                Self::Uncropped => pinned(first, texels, texels.into()),
                Self::Cover => cropped(ratios.max_element()),
                Self::Cropped => cropped(1.0),
                Self::Repeat => Span::repeated(first, texels, 0.0, [0.0, size]),
                Self::NineSlice => {
                    let near = borders[axis][0].min(texels);
                    let far = borders[axis][1].min(texels - near);
                    let inner = [f64::from(near), size - f64::from(far)];
                    [
                        Span::repeated(first, near, 0.0, [0.0, inner[0]]),
                        Span::repeated(first + near, texels - near - far, inner[0], inner),
                        Span::repeated(first + texels - far, far, inner[1], [inner[1], size]),
                    ]
                    .concat()
                }
            }
        })
    }
}

/// A picture that is ready to be cut into quads.
struct Picture<'n> {
    name: &'n str,
    tileset: Tileset,
    /// Its position, and the point that its spans count from.
    point: DVec2,
    corner: DVec2,
    spans: [Vec<Span>; 2],
    opacity: f64,
}

impl Reader<'_, '_, '_> {
    /// An entity's sprites. One without a tile is an editor mark, and has none.
    pub(super) fn entity(
        &mut self,
        entity: Element<'_>,
        name: &str,
        space: Space,
    ) -> Result<Vec<Sprite>, Problem> {
        let Some(tile) = entity.child("__tile")? else { return Ok(Vec::new()) };
        let Some(tileset) = self.tileset(tile, "tilesetUid")? else { return Ok(Vec::new()) };
        let [x, y, width, height] = match tile.get("srcRect")? {
            Some(before_1_0) => before_1_0,
            None => [tile.need("x")?, tile.need("y")?, tile.need("w")?, tile.need("h")?],
        };
        let rect = TexelRect { x, y, width, height };
        if tileset.image.part(rect).is_none() {
            self.art(tileset, rect).map_err(|why| tile.problem(why))?;
        }

        let definition = self.entities.of(entity, "defUid")?;
        let fit = definition.word("tileRenderMode", &FITS)?;
        let [top, right, bottom, left] = match fit {
            Fit::NineSlice => definition.need("nineSliceBorders")?,
            _ => [0; 4],
        };
        let side =
            |field| if entity.has(field) { entity } else { definition }.within(field, 0..=1 << 24);
        let size = DVec2::new(side("width")?.into(), side("height")?.into());
        let pivot = DVec2::from(entity.or("__pivot", [0.0; 2])?);
        let point = DVec2::from(entity.need::<[f64; 2]>("px")?);
        let picture = Picture {
            name,
            tileset,
            point,
            corner: point - pivot * size,
            spans: fit.spans(rect, size, pivot, [[left, right], [top, bottom]]),
            opacity: definition.or("tileOpacity", 1.0)?,
        };
        self.cut(&picture, space).map_err(|why| entity.problem(why))
    }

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
                self.add_tileset(BACKGROUND, 2, image, SheetLayout::new(image.size, 1, 1));
            let (name, point, spans) = ("image", DVec2::ZERO, self.background(level, image.size)?);
            let picture = Picture { name, tileset, point, corner: point, spans, opacity: 1.0 };
            let space = Space { plane: self.plane, offset: DVec2::ZERO, scale: 1.0 };
            layer.content =
                Content::Sprites(self.cut(&picture, space).map_err(|w| place().saying(w))?);
        }
        self.import.builder.scene.layers.push(layer);
        Ok(())
    }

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
    fn cut(&mut self, picture: &Picture<'_>, space: Space) -> Result<Vec<Sprite>, String> {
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
            let look = Look { art: self.art(picture.tileset, rect)?, flip: Flip::default(), tint };
            let name = match sprites.len() {
                0 => picture.name.into(),
                before => format!("{}#{}", picture.name, before + 1),
            };
            let area =
                [picture.corner + DVec2::new(x.start, y.start), DVec2::new(x.length, y.length)];
            sprites.push(space.sprite(name, look, picture.point, area)?);
        }
        Ok(sprites)
    }
}
