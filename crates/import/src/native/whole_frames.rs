//! Sheets whose frames are not cut from an image: a list of `images`, or one `color`.

use laige_core::io::files;
use laige_core::limits::SIDE;
use laige_core::text::thousands;
use laige_frame::style::Region;
use laige_model::sheet::{SheetFrames, SheetOrigin};

use super::model;
use super::resolver::Resolver;

impl Resolver<'_> {
    /// Adds a sheet that has `images` or a `color`, unless it is wrong.
    pub(super) fn add_whole_frames(&mut self, name: &str, sheet: &model::Sheet<'_>) -> Option<u32> {
        sheet.color.excludes(&sheet.images);
        let (regions, origin) = if sheet.images.is_set() {
            self.listed_images(sheet)
        } else {
            self.solid_color(sheet)
        }?;
        let (atlas, frames) = (sheet.atlas.get().unwrap_or(name), SheetFrames::List(regions));
        let index = self.builder.add_sheet(name, atlas, frames, true);
        self.builder.scene.sheets[index as usize].origin = origin;
        Some(index)
    }

    fn listed_images(
        &mut self,
        sheet: &model::Sheet<'_>,
    ) -> Option<(Vec<Option<Region>>, SheetOrigin)> {
        sheet.image.excludes(&sheet.images);
        sheet.data.excludes(&sheet.images);
        let why = "each of the sheet's \"images\" is one whole frame; leave this out";
        sheet.size.report(why);
        refuse_cuts(sheet, why);

        let list = sheet.images.as_ref()?;
        if list.is_empty() {
            return list.node.refuse("the sheet has no frame; list one file for each");
        }
        let (mut regions, mut paths) = (Vec::new(), Vec::new());
        for (node, written) in list.iter() {
            let Some(written) = written else { continue };
            let path = files::beside(&self.builder.scene.path, written);
            match self.builder.images.add(&path, None, || node.problem("")) {
                Ok(image) => regions.push(Some(image.whole())),
                Err(why) => node.report(why),
            }
            paths.push(written.replace('\\', "/"));
        }
        (regions.len() == list.len()).then_some((regions, SheetOrigin::Images(paths)))
    }

    fn solid_color(
        &mut self,
        sheet: &model::Sheet<'_>,
    ) -> Option<(Vec<Option<Region>>, SheetOrigin)> {
        if sheet.image.is_set() || sheet.data.is_set() {
            let other = if sheet.image.is_set() { "image" } else { "data" };
            return sheet.color.node?.refuse(format!(
                "\"color\" and {other:?} cannot be used together; to colour an image, give what \
                 shows it a \"tint\""
            ));
        }
        refuse_cuts(
            sheet,
            "a \"color\" is one frame, as large as the sheet's \"size\"; leave this out",
        );
        if !sheet.size.is_set() {
            sheet.color.report("\"color\" needs the sheet's \"size\", such as \"size\": [16, 16]");
        }
        let (color, (node, size)) = (sheet.color.get()?, sheet.size.placed()?);
        let size = size.map(|side| side.0);
        if size.iter().any(|&side| side > SIDE) {
            return node.refuse(format!(
                "a side is past the limit of {} pixels; give what shows it a \"scale\"",
                thousands(SIDE)
            ));
        }
        match self.builder.images.add_solid(color, size, &self.builder.scene.path) {
            Ok(image) => Some((vec![Some(image.whole())], SheetOrigin::Color(color))),
            Err(why) => node.refuse(why),
        }
    }
}

/// Reports each field that would cut the sheet into frames.
fn refuse_cuts(sheet: &model::Sheet<'_>, why: &str) {
    let grid = [sheet.frame.node, sheet.spacing.node, sheet.border.node];
    let counts = [sheet.columns.node, sheet.rows.node, sheet.rects.node];
    for node in grid.into_iter().chain(counts).flatten() {
        node.report(why);
    }
}
