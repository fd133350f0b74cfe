//! A project's tilesets. Only those that the level draws from are opened.

use std::collections::HashMap;

use super::{Definitions, Reader};
use crate::base::error::{Problem, Result};
use crate::base::limits::SIDE;
use crate::base::texture::TexelRect;
use crate::engine::SheetLayout;
use crate::load::assets::image_ref::ImageRef;
use crate::load::element::Element;
use crate::scene::look::Art;
use crate::scene::sheet::SheetFrames;

/// An image that quads are cut from.
#[derive(Clone, Copy)]
pub(super) struct Tileset {
    pub(super) image: ImageRef,
    /// Its sheet, whose frame numbers are LDtk's tile ids.
    sheet: u32,
    pub(super) layout: SheetLayout,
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
}

impl Reader<'_, '_, '_> {
    /// The tileset whose uid is in a field of `user`, unless it is the editor's own.
    pub(super) fn tileset(
        &mut self,
        user: Element<'_>,
        field: &str,
    ) -> Result<Option<Tileset>, Problem> {
        let uid = user.need(field)?;
        if let Some(&known) = self.tilesets.opened.get(&uid) {
            return Ok(known);
        }
        let tileset = self.open(self.tilesets.definitions.of(user, field)?, uid)?;
        self.tilesets.opened.insert(uid, tileset);
        Ok(tileset)
    }

    fn open(&mut self, definition: Element<'_>, uid: i32) -> Result<Option<Tileset>, Problem> {
        let name: String = definition.need("identifier")?;
        if definition.has("embedAtlas") {
            let note = format!(
                "tileset {name:?} is LDtk's built-in icons, which are editor marks and are not drawn"
            );
            self.import.builder.scene.warnings.push(Problem::new(note).in_file(definition.file()));
            return Ok(None);
        }
        let Some(path) = definition.path("relPath")? else {
            return Err(definition.problem(format!("tileset {name:?} has no image")));
        };
        let place = || definition.problem_at("relPath", "");
        let image = self.import.builder.images.add(&path, None, place);
        let image = image.map_err(|why| place().saying(why))?;

        let side = definition.within("tileGridSize", 1..=SIDE)?;
        let gap = |f| if definition.has(f) { definition.within(f, 0..=SIDE) } else { Ok(0) };
        let (padding, spacing) = (gap("padding")?, gap("spacing")?);
        // LDtk counts a last column or row that the image only partly holds.
        let [columns, rows] =
            image.size.map(|texels| texels.saturating_sub(2 * padding).div_ceil(side + spacing));
        let layout =
            SheetLayout::new([side; 2], columns, rows).with_spacing(spacing).with_border(padding);
        Ok(Some(self.add_tileset(&name, uid, image, layout)))
    }

    pub(super) fn add_tileset(
        &mut self,
        name: &str,
        uid: i32,
        image: ImageRef,
        layout: SheetLayout,
    ) -> Tileset {
        let name = self.import.sheet_names.claim(name, uid);
        let frames = SheetFrames::Grid { texture: Some(image.texture), size: image.size, layout };
        Tileset { image, sheet: self.import.builder.add_sheet(&name, &name, frames, true), layout }
    }

    /// A rectangle of a tileset: a tile's frame if it is one, and else a sheet of its own, such as
    /// `Props[16,0,32,48]`, so that no other edit renumbers it.
    pub(super) fn art(&mut self, tileset: Tileset, rect: TexelRect) -> Result<Art, String> {
        let Tileset { image, sheet, layout } = tileset;
        let TexelRect { x, y, width, height } = rect;
        let [column, row] = [(x, 0), (y, 1)].map(|(start, axis)| {
            u64::from(start.saturating_sub(layout.border) / (layout.frame[axis] + layout.spacing))
        });
        let frame = row * u64::from(layout.columns) + column;
        if layout.frame_rect(frame, image.size) == Ok(rect) {
            return Ok(Art::Still { sheet, frame });
        }
        if let Some(&sheet) = self.tilesets.parts.get(&(sheet, rect)) {
            return Ok(Art::Still { sheet, frame: 0 });
        }
        let atlas = self.import.builder.scene.sheets[sheet as usize].name.clone();
        let region = image.part(rect).ok_or_else(|| {
            let [full_width, full_height] = image.size;
            format!(
                "the tile is out of range: {width}×{height} texels at {x},{y} lie outside tileset \
                 {atlas:?}, which is {full_width}×{full_height}"
            )
        })?;
        let name = self.import.sheet_names.claim(&format!("{atlas}[{x},{y},{width},{height}]"), 2);
        let frames = SheetFrames::List(vec![Some(region)]);
        let part = self.import.builder.add_sheet(&name, &atlas, frames, true);
        self.tilesets.parts.insert((sheet, rect), part);
        Ok(Art::Still { sheet: part, frame: 0 })
    }

    /// One white texel, which the values of an IntGrid tint.
    pub(super) fn white(&mut self) -> Result<Art, String> {
        let sheet = match self.tilesets.white {
            Some(sheet) => sheet,
            None => {
                let image = self.import.builder.images.add_white(self.project.file())?;
                self.add_tileset("(colour)", 2, image, SheetLayout::new([1, 1], 1, 1)).sheet
            }
        };
        self.tilesets.white = Some(sheet);
        Ok(Art::Still { sheet, frame: 0 })
    }
}
