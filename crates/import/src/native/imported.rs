//! Sheets that another tool has cut into frames, and frames by name.

use laige_core::io::files;
use laige_core::io::json::Node;
use laige_core::io::json::decode::Either;
use laige_engine::animation::TimeUnit;
use laige_frame::facts::Fact;
use laige_model::appearance::SheetAnimation;
use laige_model::sheet::SheetFrames;

use super::appearance::SheetChoice;
use super::model;
use super::model::FrameId;
use super::names::Names;
use super::resolver::Resolver;
use crate::assets::cut_sheet::{CutSheet, MissingFiles};
use crate::assets::{aseprite, atlas};
use crate::unique_names::UniqueNames;

impl Resolver<'_> {
    /// The frames that a sheet's `data` or its Aseprite file brings. It is `Some(None)` for a plain
    /// image, and `None` if a mistake has been reported.
    pub(super) fn imported(&mut self, sheet: &model::Sheet<'_>) -> Option<Option<CutSheet>> {
        let beside = |(node, written)| (node, files::beside(&self.builder.scene.path, written));
        let (image, data) = (sheet.image.placed().map(beside), sheet.data.placed().map(beside));
        let gaps = [sheet.spacing.node, sheet.border.node];
        let cuts = [sheet.size.node, sheet.rects.node, sheet.columns.node, sheet.rows.node];
        let mut own_cuts = cuts.into_iter().chain(gaps).flatten();
        match (data, image) {
            (Some((node, data)), image) => {
                for field in own_cuts.chain(sheet.frame.node) {
                    field.report("the sheet's \"data\" says where its frames are; leave this out");
                }
                let image = image.map(|(node, path)| (path, node.problem("")));
                match atlas::read(&data, &node.problem(""), image, &mut self.builder.images) {
                    Ok(cut) => Some(Some(cut)),
                    Err(problem) => {
                        node.relay(problem);
                        None
                    }
                }
            }
            (None, _) if sheet.data.is_set() => None,
            (None, Some((node, path)))
                if aseprite::is_named(&path) && own_cuts.next().is_none() =>
            {
                let images = &mut self.builder.images;
                let first = match images.add(&path, None, || node.problem("")) {
                    Ok(first) => first,
                    Err(why) => return node.refuse(why),
                };
                // A smaller frame cuts the file's first picture into a grid, as for any image.
                let frame = sheet.frame.get().map(|frame| frame.pair().map(|side| side.0));
                if frame.is_some_and(|frame| frame != first.size) {
                    return Some(None);
                }
                match images.add_aseprite_sheet(&path, &node.problem("")) {
                    Ok(cut) => Some(Some(cut)),
                    Err(why) => node.refuse(why),
                }
            }
            (None, _) => Some(None),
        }
    }

    pub(super) fn add_imported(&mut self, name: &str, atlas: &str, cut: CutSheet) -> u32 {
        let sheet = self.builder.add_sheet(name, atlas, SheetFrames::List(cut.regions), true);
        self.builder.scene.sheets[sheet as usize].file = cut.file;
        self.missing_files.insert(sheet, cut.missing);
        for setting in cut.unapplied {
            let fact = Fact::new(format!("sheet {name}"), setting.name, setting.value);
            let frame = setting.frame.map(|frame| (sheet, frame));
            self.builder.scene.facts.push(Fact { frame, ..fact });
        }
        for (frame_name, frame) in cut.names {
            let names = self.frame_names.entry(sheet).or_insert_with(|| Names::new("frame"));
            names.define(frame_name, Some(frame));
        }
        let (unit, mut tags) =
            (TimeUnit::millisecond(self.builder.scene.tick_rate), UniqueNames::default());
        for (tag, ordinal) in cut.animations.into_iter().zip(1..) {
            let animation = tag.playback.map(|playback| SheetAnimation {
                sheet,
                tile: None,
                animation: playback.animation(unit),
            });
            self.sheet_animations
                .push((format!("{name}:{}", tags.claim(&tag.name, ordinal)), animation));
        }
        sheet
    }

    pub(super) fn has_frame_named(&self, sheet: SheetChoice, name: &str) -> bool {
        let SheetChoice::Sheet(sheet) = sheet else { return false };
        self.frame_names.get(&sheet).is_some_and(|names| names.get(name).is_some())
    }

    /// The number of a frame that is used at `node`.
    pub(super) fn frame(&self, node: Node<'_>, sheet: u32, frame: FrameId<'_>) -> Option<u64> {
        let missing = self.missing_files.get(&sheet);
        match (frame, self.frame_names.get(&sheet)) {
            (Either::Left(number), _) => self.used_frame(node, sheet, number.0),
            (Either::Right(name), Some(names)) if names.has(name) => {
                let frame = names.get(name)?;
                match missing.and_then(|missing| missing.page_of(frame)) {
                    Some(problem) => node.refuse(format!("{name:?} cannot be drawn: {problem}")),
                    None => Some(frame),
                }
            }
            (Either::Right(name), _) if name.trim().parse::<u64>().is_ok() => node.refuse(format!(
                "expected a whole number, found a number in quotes; write {}",
                name.trim()
            )),
            (Either::Right(name), Some(names)) => match missing.and_then(MissingFiles::list) {
                Some(problem) => node.refuse(format!("no frame named {name:?}, unless in a file that is missing: {problem}")),
                None => names.find((node, name)),
            },
            (Either::Right(name), None) => node.refuse(format!(
                "no frame named {name:?}: sheet {:?} has no \"data\", so its frames have only numbers",
                self.builder.scene.sheets[sheet as usize].name
            )),
        }
    }
}
