//! A project's tilesets. Only those that the level draws from are opened.

use std::collections::HashMap;

use laige_core::error::{Problem, Result};
use laige_core::limits::SIDE;
use laige_core::texture::TexelRect;
use laige_engine::SheetLayout;
use laige_model::appearance::Art;
use laige_model::sheet::SheetFrames;

use super::definitions::Definitions;
use crate::assets::image_ref::ImageRef;
use crate::element::Element;
use crate::map::Import;

/// An image that quads are cut from.
#[derive(Clone, Copy)]
pub(super) struct Tileset {
    pub(super) image: ImageRef,
    /// Its sheet, whose frame numbers are LDtk's tile ids.
    sheet: u32,
    pub(super) layout: SheetLayout,
}

impl Tileset {
    /// Adds an image to the scene as a sheet. `uid` tells it from another of the same name.
    pub(super) fn add(
        name: &str,
        uid: i32,
        image: ImageRef,
        layout: SheetLayout,
        import: &mut Import<'_>,
    ) -> Self {
        let name = import.sheet_names.claim(name, uid);
        let frames = SheetFrames::Grid { texture: Some(image.texture), size: image.size, layout };
        Self { image, sheet: import.builder.add_sheet(&name, &name, frames, true), layout }
    }
}

pub(super) struct Tilesets<'a> {
    definitions: Definitions<'a>,
    /// By uid. LDtk's own icons are `None`.
    opened: HashMap<i32, Option<Tileset>>,
    /// The sheets of rectangles that are not one tile, by their tileset's sheet.
    parts: HashMap<(u32, TexelRect), u32>,
    white: Option<u32>,
}

impl<'a> Tilesets<'a> {
    pub(super) fn new(definitions: Definitions<'a>) -> Self {
        Self { definitions, opened: HashMap::new(), parts: HashMap::new(), white: None }
    }

    /// The tileset whose uid is in a field of `user`, unless it is the editor's own.
    pub(super) fn of(
        &mut self,
        user: Element<'_>,
        field: &str,
        import: &mut Import<'_>,
    ) -> Result<Option<Tileset>, Problem> {
        let uid = user.need(field)?;
        if let Some(&known) = self.opened.get(&uid) {
            return Ok(known);
        }
        let tileset = Self::open(self.definitions.of(user, field)?, uid, import)?;
        self.opened.insert(uid, tileset);
        Ok(tileset)
    }

    fn open(
        definition: Element<'_>,
        uid: i32,
        import: &mut Import<'_>,
    ) -> Result<Option<Tileset>, Problem> {
        let name: String = definition.need("identifier")?;
        if definition.has("embedAtlas") {
            let note = format!(
                "tileset {name:?} is LDtk's built-in icons, which are editor marks and are not drawn"
            );
            import.builder.scene.warnings.push(Problem::new(note).in_file(definition.file()));
            return Ok(None);
        }
        let Some(path) = definition.path("relPath")? else {
            return Err(definition.problem(format!("tileset {name:?} has no image")));
        };
        let place = || definition.problem_at("relPath", "");
        let image = import.builder.images.add(&path, None, place);
        let image = image.map_err(|why| place().saying(why))?;

        let side = definition.within("tileGridSize", 1..=SIDE)?;
        let gap = |f| if definition.has(f) { definition.within(f, 0..=SIDE) } else { Ok(0) };
        let (padding, spacing) = (gap("padding")?, gap("spacing")?);
        // LDtk counts a last column or row that the image only partly holds.
        let [columns, rows] =
            image.size.map(|texels| texels.saturating_sub(2 * padding).div_ceil(side + spacing));
        let layout =
            SheetLayout::new([side; 2], columns, rows).with_spacing(spacing).with_border(padding);
        Ok(Some(Tileset::add(&name, uid, image, layout, import)))
    }

    /// The art for a rectangle of a tileset. One whole tile is a frame of the tileset's sheet. Any
    /// other rectangle gets a sheet of its own, such as `Props[16,0,32,48]`: a frame number would
    /// change whenever another such rectangle was added.
    pub(super) fn art(
        &mut self,
        tileset: Tileset,
        rect: TexelRect,
        import: &mut Import<'_>,
    ) -> Result<Art, String> {
        let Tileset { image, sheet, layout } = tileset;
        let TexelRect { x, y, width, height } = rect;
        let [column, row] = [(x, 0), (y, 1)].map(|(start, axis)| {
            u64::from(start.saturating_sub(layout.border) / (layout.frame[axis] + layout.spacing))
        });
        let frame = row * u64::from(layout.columns) + column;
        if layout.frame_rect(frame, image.size) == Ok(rect) {
            return Ok(Art::Still { sheet, frame });
        }
        if let Some(&sheet) = self.parts.get(&(sheet, rect)) {
            return Ok(Art::Still { sheet, frame: 0 });
        }
        let atlas = import.builder.scene.sheets[sheet as usize].name.clone();
        let region = image.part(rect).ok_or_else(|| {
            let [full_width, full_height] = image.size;
            format!(
                "the tile is out of range: {width}×{height} texels at {x},{y} lie outside tileset \
                 {atlas:?}, which is {full_width}×{full_height}"
            )
        })?;
        let name = import.sheet_names.claim(&format!("{atlas}[{x},{y},{width},{height}]"), 2);
        let frames = SheetFrames::List(vec![Some(region)]);
        let part = import.builder.add_sheet(&name, &atlas, frames, true);
        self.parts.insert((sheet, rect), part);
        Ok(Art::Still { sheet: part, frame: 0 })
    }

    /// One white texel, which the values of an IntGrid tint.
    pub(super) fn white(&mut self, import: &mut Import<'_>) -> Result<Art, String> {
        let sheet = match self.white {
            Some(sheet) => sheet,
            None => {
                let image = import.builder.images.add_white(&import.builder.scene.path)?;
                Tileset::add("(colour)", 2, image, SheetLayout::new([1, 1], 1, 1), import).sheet
            }
        };
        self.white = Some(sheet);
        Ok(Art::Still { sheet, frame: 0 })
    }
}
