//! One tileset: a sheet whose frame numbers are its tile ids.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use glam::DVec2;
use laige_core::error::{Problem, Result};
use laige_core::io::json::Kind;
use laige_core::limits::{COLLECTION_IDS, SIDE};
use laige_core::text::thousands;
use laige_core::texture::TexelRect;
use laige_engine::SheetLayout;
use laige_frame::facts::Fact;
use laige_frame::style::Region;
use laige_model::sheet::SheetFrames;

use super::{animation, image};
use crate::assets::image_ref::ImageRef;
use crate::builder::Builder;
use crate::element::{Element, Scalar};
use crate::map::Import;

/// How a tileset's tiles are placed.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) offset: DVec2,
    /// The point of an object's box that lies on its position, as fractions, if it is chosen.
    pub(super) alignment: Option<DVec2>,
    /// Whether a tile in a tile layer takes the size of the map's cells, not its own.
    pub(super) fills_cell: bool,
    pub(super) keeps_aspect: bool,
}

pub(super) struct Tileset {
    pub(super) sheet: u32,
    pub(super) style: Style,
    pub(super) tiles: Arc<TileSettings>,
    /// In a collection, why each broken tile has no image. It is an error only if that tile is
    /// drawn.
    pub(super) broken: BTreeMap<u32, Problem>,
}

/// What a tileset says of single tiles, which is the same for every map that names it.
#[derive(Default)]
pub(super) struct TileSettings {
    /// Each animated tile's frames: a tile id and its milliseconds.
    pub(super) animations: HashMap<u32, Vec<(u32, u32)>>,
    /// The classes of the tiles that have one.
    pub(super) classes: HashMap<u32, String>,
    /// Whether any tile gives its own rectangle.
    has_rectangles: bool,
}

impl TileSettings {
    pub(super) fn read(tileset: Element<'_>) -> Result<Arc<Self>, Problem> {
        let mut settings = Self::default();
        for (id, tile) in tiles(tileset)? {
            let frames = animation::frames(tile)?;
            if !frames.is_empty() {
                settings.animations.insert(id, frames);
            }
            settings.classes.extend(class_of(tile).map(|class| (id, class)));
            settings.has_rectangles |= tile.has("width");
        }
        Ok(Arc::new(settings))
    }
}

impl Tileset {
    /// `ids` counts the frames that collections of images have taken, gaps included. The sheet's
    /// name starts with `prefix`, and ends with `ordinal` if it is taken.
    pub(super) fn read(
        element: Element<'_>,
        settings: Arc<TileSettings>,
        prefix: &str,
        ordinal: usize,
        ids: &mut u64,
        import: &mut Import<'_>,
    ) -> Result<Self, Problem> {
        let style = style(element)?;
        let (written, mut broken) = (element.or("name", String::new())?, BTreeMap::new());
        let frames = match image::read(element, import.builder)? {
            Some(image) => {
                let layout = layout(element, image)?;
                if settings.has_rectangles {
                    check_rectangles(element, &written, image, layout, import.builder)?;
                }
                SheetFrames::Grid { texture: Some(image.texture), size: image.size, layout }
            }
            None => collection(&tiles(element)?, ids, &mut broken, import.builder)?,
        };

        let name = import.sheet_names.claim(&format!("{prefix}{written}"), ordinal);
        let sheet = import.builder.add_sheet(&name, &name, frames, true);
        Ok(Self { sheet, style, tiles: settings, broken })
    }
}

/// Notes the tiles of a tileset of one image whose own rectangles are off its grid.
fn check_rectangles(
    tileset: Element<'_>,
    name: &str,
    image: ImageRef,
    layout: SheetLayout,
    builder: &mut Builder,
) -> Result<(), Problem> {
    let (mut first, mut inputs) = (None, String::new());
    for (id, tile) in tiles(tileset)?.into_iter().filter(|(_, tile)| tile.has("width")) {
        // One rectangle outside the image is a mistake. Later ones are only guarded.
        let own = match part(tile, image) {
            Err(problem) if first.is_none() => return Err(problem),
            own => own.ok().map(|own| own.rect),
        };
        if layout.frame_rect(id.into(), image.size).ok() != own {
            let feature = format!("a rectangle off its tileset's grid, for tile {id},");
            first.get_or_insert_with(|| tile.problem(feature));
            let TexelRect { x, y, width, height } = own.unwrap_or(image.whole().rect);
            inputs += &format!("{id}={x},{y},{width},{height} ");
        }
    }
    if let Some(feature) = first {
        // The rectangles may show texels that no tile of the grid does.
        inputs += &format!("image={:032x}", builder.images.digest(image)?);
        builder.unsupported(feature, Fact::new(format!("sheet {name}"), "rectangles", inputs));
    }
    Ok(())
}

/// The class of a tile or an object. Only Tiled 1.9 writes it as `class`.
pub(super) fn class_of(element: Element<'_>) -> Option<String> {
    ["type", "class"].into_iter().find_map(|field| element.text(field).unwrap_or_default())
}

/// The tiles that have settings of their own, with their ids.
fn tiles(tileset: Element<'_>) -> Result<Vec<(u32, Element<'_>)>, Problem> {
    match tileset.member("tiles") {
        // Before Tiled 1.2, JSON kept them by id.
        Some(by_id) if by_id.kind() == Kind::Object => (by_id.members())
            .map(|member| {
                let id = u32::parse(member.name).map_err(|why| member.key.problem(why))?;
                Ok((id, Element::object(member.value)?))
            })
            .collect(),
        _ => (tileset.each("tile", "tiles")?.into_iter())
            .map(|tile| Ok((tile.need("id")?, tile)))
            .collect(),
    }
}

fn style(tileset: Element<'_>) -> Result<Style, Problem> {
    let at = |x, y| Some(DVec2::new(x, y));
    let alignments = [
        ("unspecified", None),
        ("topleft", at(0.0, 0.0)),
        ("top", at(0.5, 0.0)),
        ("topright", at(1.0, 0.0)),
        ("left", at(0.0, 0.5)),
        ("center", at(0.5, 0.5)),
        ("right", at(1.0, 0.5)),
        ("bottomleft", at(0.0, 1.0)),
        ("bottom", at(0.5, 1.0)),
        ("bottomright", at(1.0, 1.0)),
    ];
    let offset = tileset.child("tileoffset")?.map(|offset| offset.pair(["x", "y"], 0.0));
    let fill_modes = [("stretch", false), ("preserve-aspect-fit", true)];
    Ok(Style {
        offset: offset.transpose()?.unwrap_or_default(),
        alignment: tileset.word("objectalignment", &alignments)?,
        fills_cell: tileset.word("tilerendersize", &[("tile", false), ("grid", true)])?,
        keeps_aspect: tileset.word("fillmode", &fill_modes)?,
    })
}

/// The grid of a tileset that has one image. As in Tiled, the columns are counted from the image
/// and not read from the file, and the right and bottom margins may be missing.
fn layout(tileset: Element<'_>, image: ImageRef) -> Result<SheetLayout, Problem> {
    let frame = [tileset.within("tilewidth", 1..=SIDE)?, tileset.within("tileheight", 1..=SIDE)?];
    let gap = |field| if tileset.has(field) { tileset.within(field, 0..=SIDE) } else { Ok(0) };
    let (margin, spacing) = (gap("margin")?, gap("spacing")?);
    let [columns, rows] = [0, 1]
        .map(|axis| (image.size[axis] + spacing).saturating_sub(margin) / (frame[axis] + spacing));
    Ok(SheetLayout::new(frame, columns, rows).with_spacing(spacing).with_border(margin))
}

/// The frames of a tileset in which each tile has an image of its own.
fn collection(
    tiles: &[(u32, Element<'_>)],
    ids: &mut u64,
    broken: &mut BTreeMap<u32, Problem>,
    builder: &mut Builder,
) -> Result<SheetFrames, Problem> {
    let Some(&(last, tile)) = tiles.iter().max_by_key(|(id, _)| id) else {
        return Ok(SheetFrames::List(Vec::new()));
    };
    *ids += u64::from(last) + 1;
    if *ids > COLLECTION_IDS {
        let limit = thousands(COLLECTION_IDS);
        let message = format!("the map's collections of images are past the limit of {limit} ids");
        return Err(tile.problem_at("id", message));
    }
    let mut regions = vec![None; last as usize + 1];
    for &(id, tile) in tiles {
        let region = match image::read(tile, builder) {
            Ok(None) => continue,
            Ok(Some(image)) => part(tile, image),
            Err(problem) => Err(problem),
        };
        match region {
            Ok(region) => regions[id as usize] = Some(region),
            Err(problem) => _ = broken.insert(id, problem),
        }
    }
    Ok(SheetFrames::List(regions))
}

/// The rectangle of an image that a tile shows: all of it, by default.
fn part(tile: Element<'_>, image: ImageRef) -> Result<Region, Problem> {
    let (x, y) = (tile.or("x", 0)?, tile.or("y", 0)?);
    let [full_width, full_height] = image.size;
    let (width, height) = (tile.or("width", full_width)?, tile.or("height", full_height)?);
    image.part(TexelRect { x, y, width, height }).ok_or_else(|| {
        tile.problem(format!(
            "the tile's {width}×{height} texels at {x},{y} lie outside its image, which is \
             {full_width}×{full_height}"
        ))
    })
}
