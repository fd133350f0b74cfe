//! Resolving a scene's `sheets`: each image, and the grid or the rectangles that cut it into
//! frames.

use std::collections::HashMap;

use laige_core::io::files;
use laige_core::io::json::Node;
use laige_core::io::json::decode::List;
use laige_core::limits::SHEET_SIDE;
use laige_core::text::{counted, thousands};
use laige_core::texture::TexelRect;
use laige_engine::{SheetLayout, Uv};
use laige_frame::style::Region;
use laige_model::sheet::{SheetFrames, SheetOrigin};

use super::model;
use super::resolver::Resolver;
use super::values::Texels;
use crate::assets::atlas;
use crate::assets::image_ref::ImageRef;

impl<'a> Resolver<'a> {
    pub(super) fn add_sheets(&mut self, file: &model::Scene<'a>) {
        let mut atlas_images = HashMap::new();
        let Some(sheets) = file.sheets.as_ref() else { return };
        for (member, sheet) in sheets.iter() {
            let index = sheet.and_then(|it| self.add_sheet(member.name, &it, &mut atlas_images));
            self.sheets.define(member.name, index);
        }
    }

    /// Adds a sheet, unless it is wrong. `atlas_images` has the first sheet of each atlas so far,
    /// and its image.
    fn add_sheet(
        &mut self,
        name: &'a str,
        sheet: &model::Sheet<'a>,
        atlas_images: &mut HashMap<&'a str, (&'a str, ImageRef)>,
    ) -> Option<u32> {
        if sheet.images.is_set() || sheet.color.is_set() {
            return self.add_whole_frames(name, sheet);
        }
        let imported = self.imported(sheet)?;
        let image = match &imported {
            Some(imported) => imported.image,
            None => self.image_of(sheet)?,
        };
        let atlas = sheet.atlas.get().unwrap_or(name);
        if let Some(image) = image {
            let (first, its_image) = *atlas_images.entry(atlas).or_insert((name, image));
            if its_image != image {
                sheet.image.report(format!(
                    "the sheets of atlas {atlas:?} must share one image, and {first:?} has another"
                ));
            }
        }
        Some(match imported {
            Some(imported) => self.add_imported(name, atlas, imported),
            None => self.builder.add_sheet(name, atlas, frames(sheet, image)?, image.is_some()),
        })
    }

    /// `Some(None)` if the sheet names no image, and `None` if a mistake has been reported.
    fn image_of(&mut self, sheet: &model::Sheet<'_>) -> Option<Option<ImageRef>> {
        if !sheet.image.is_set() {
            return Some(None);
        }
        let (node, written) = sheet.image.placed()?;
        let path = files::beside(&self.builder.scene.path, written);
        match self.builder.images.add(&path, None, || node.problem("")) {
            Ok(image) => Some(Some(image)),
            Err(why) => node.refuse(atlas::misplaced(&path).map_or(why, String::from)),
        }
    }

    /// Checks a frame that is used at `node`.
    pub(super) fn used_frame(&self, node: Node<'_>, sheet: u32, frame: u64) -> Option<u64> {
        let missing = self.missing_files.get(&sheet);
        if let Some(problem) = missing.and_then(|it| it.list_before(frame).or(it.page_of(frame))) {
            return node.refuse(format!("frame {frame} cannot be drawn: {problem}"));
        }
        let sheet = &self.builder.scene.sheets[sheet as usize];
        let (name, count) = (&sheet.name, sheet.frame_count());
        if frame >= count {
            let has = match count {
                1 if !matches!(sheet.origin, SheetOrigin::Cut) => "only frame 0".into(),
                1 => "only frame 0; is its \"frame\" size missing?".into(),
                _ => format!("{}, numbered 0 to {}", counted(count, "frame"), count - 1),
            };
            node.refuse(format!("frame {frame} is past the end of sheet {name:?}, which has {has}"))
        } else if sheet.get(frame).is_none() {
            node.refuse(format!("frame {frame} lies outside the texels of sheet {name:?}"))
        } else {
            Some(frame)
        }
    }
}

fn frames(sheet: &model::Sheet<'_>, image: Option<ImageRef>) -> Option<SheetFrames> {
    let written = sheet.size.get().map(|size| size.map(|side| side.0));
    if let (Some([w, h]), Some(ImageRef { size: [width, height], .. })) = (written, image)
        && [w, h] != [width, height]
    {
        sheet.size.report(format!("the size is {w}×{h}, but the image is {width}×{height}"));
    }
    let (texture, size) =
        (image.map(|image| image.texture), image.map(|image| image.size).or(written));
    let numbers = [
        sheet.spacing.is_wrong(),
        sheet.border.is_wrong(),
        sheet.columns.is_wrong(),
        sheet.rows.is_wrong(),
    ];
    if numbers.contains(&true) || sheet.size.is_wrong() || sheet.frame.is_wrong() {
        return None;
    }
    if !sheet.rects.is_set() {
        return grid(sheet, texture, size);
    }
    sheet.frame.excludes(&sheet.rects);
    sheet.spacing.excludes(&sheet.rects);
    sheet.border.excludes(&sheet.rects);
    sheet.columns.excludes(&sheet.rects);
    sheet.rows.excludes(&sheet.rects);
    let rects = sheet.rects.as_ref()?;
    let size =
        size.or_else(|| rects.node.refuse("\"rects\" needs the sheet's \"image\" or \"size\""))?;
    listed(rects, texture, size)
}

fn listed(
    rects: &List<'_, [Texels; 4]>,
    texture: Option<u32>,
    size: [u32; 2],
) -> Option<SheetFrames> {
    if rects.is_empty() {
        return rects.node.refuse("the sheet has no frame");
    }
    let regions = rects.node.items().zip(rects.all()?).map(|(node, rect)| {
        let [x, y, width, height] = rect.map(|texels| texels.0);
        if width == 0 || height == 0 {
            node.report("a frame is x, y, width and height, and neither side may be 0");
        }
        let rect = TexelRect { x, y, width, height };
        rect.fits(size).then(|| Region { texture, rect, uv: Uv::of(rect, size) })
    });
    Some(SheetFrames::List(regions.collect()))
}

fn grid(
    sheet: &model::Sheet<'_>,
    texture: Option<u32>,
    size: Option<[u32; 2]>,
) -> Option<SheetFrames> {
    let [spacing, border] =
        [&sheet.spacing, &sheet.border].map(|field| field.get().map_or(0, |texels| texels.0));
    let frame = match (sheet.frame.get(), size) {
        (Some(frame), _) => frame.pair().map(|side| side.0),
        (None, Some(size)) => size.map(|side| side.saturating_sub(2 * border)),
        (None, None) => {
            return sheet.node.refuse("a sheet needs an \"image\", a \"size\" or a \"frame\"");
        }
    };
    let [columns, rows] =
        [(0, &sheet.columns), (1, &sheet.rows)].map(|(axis, count)| match (count.get(), size) {
            (Some(count), _) => count.0,
            (None, Some(size)) => frames_along(size[axis], frame[axis], spacing, border),
            (None, None) => 1,
        });
    let layout = SheetLayout::new(frame, columns, rows).with_spacing(spacing).with_border(border);
    let Some(size @ [width, height]) = size.or_else(|| layout.tight_size()) else {
        let limit = thousands(SHEET_SIDE);
        return sheet
            .node
            .refuse(format!("a side of the sheet is past the limit of {limit} texels"));
    };
    if layout.frame_rect(0, size).is_err() {
        let ([w, h], node) = (frame, sheet.frame.node.unwrap_or(sheet.node));
        let within = if border > 0 { format!(" with a border of {border}") } else { String::new() };
        return node.refuse(format!(
            "the sheet has no frame: {w}×{h} does not fit in {width}×{height}{within}"
        ));
    }
    Some(SheetFrames::Grid { texture, size, layout })
}

/// The frames along one side of a sheet. If a whole number of them fills the space between both
/// borders, that is the count. Otherwise frames may reach into the far border.
fn frames_along(size: u32, frame: u32, spacing: u32, border: u32) -> u32 {
    let step = (frame + spacing).max(1);
    match (size + spacing).checked_sub(2 * border) {
        Some(inner) if inner > 0 && inner % step == 0 => inner / step,
        _ => (size + spacing).saturating_sub(border) / step,
    }
}
