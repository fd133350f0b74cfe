//! Saving the files that show a difference to a person.

use std::path::{Path, PathBuf};

use laige_compare::cause::Cause;
use laige_compare::changed_regions;
use laige_compare::outcome::{CloseUps, Evidence};
use laige_compare::overview::{MAX_SIDE, Overview, Parts, Sheets};
use laige_compare::pixels::Pictures;
use laige_compare::snapshot::dump;
use laige_core::error::Result;
use laige_core::io::output::Output;
use laige_core::picture::Image;
use laige_frame::source::Source;
use laige_render::Renderer;

use crate::config::Play;
use crate::folder_names::uploadable;
use crate::store::Golden;

/// The most pixels of a map that is saved whole. A larger one gets an [`Overview`].
const MAX_MAP_PIXELS: u64 = 2_048 * 2_048;
/// The same for any other picture of a tick. It holds a 4K screen.
const MAX_VIEW_PIXELS: u64 = 4_096 * 2_160;

/// What there is to show of one tick.
#[derive(Default)]
pub(crate) struct Artifacts<'a> {
    pub(crate) tick: Option<u32>,
    pub(crate) expected: Option<&'a Image>,
    pub(crate) actual: Option<&'a Image>,
    /// The pictures as they were compared, if that was not exactly.
    pub(crate) compared: Option<Pictures<'a>>,
    pub(crate) expected_dump: Option<&'a [u8]>,
    pub(crate) actual_dump: Option<&'a [u8]>,
}

/// The start of the names of one tick's files.
pub(crate) fn stem(folder: &Path, tick: u32) -> PathBuf {
    folder.join(format!("{tick:06}"))
}

/// Draws a tick of the old side and the new, as far as they are at hand, and saves it in a folder.
pub(crate) fn of_sources(
    sources: [Option<&dyn Source>; 2],
    tick: u32,
    folder: &Path,
) -> Result<Evidence> {
    of_causes(sources, tick, &[], folder)
}

/// The same, with causes that guide which places of a large map are shown up close.
pub(crate) fn of_causes(
    sources: [Option<&dyn Source>; 2],
    tick: u32,
    causes: &[Cause],
    folder: &Path,
) -> Result<Evidence> {
    let mut cursors = sources.map(|source| source.map(Source::cursor));
    let (mut frames, mut dumps) = ([None, None], [None, None]);
    for (side, (source, cursor)) in sources.iter().zip(&mut cursors).enumerate() {
        let (Some(source), Some(cursor)) = (source, cursor) else { continue };
        let frame = cursor.seek(tick)?;
        frames[side] = source.run().can_render().then_some(frame);
        // A whole map's dump is many times the size of its picture, and its own file says more.
        if source.hints().whole_map.is_none() {
            dumps[side] = Some(dump::of_visible(frame)?);
        }
    }
    let (tick, stem) = (Some(tick), stem(folder, tick));
    let [expected_dump, actual_dump] = dumps.each_ref().map(Option::as_deref);
    let artifacts = Artifacts { tick, expected_dump, actual_dump, ..Artifacts::default() };

    let can_crop = frames.iter().flatten().all(|frame| frame.instances().is_some());
    if can_crop && sources.into_iter().flatten().any(is_large) {
        let sides = frames.map(|frame| frame.map(Parts::of_frame));
        return artifacts.add_dumps(save_overview(sides, causes, &stem)?, &stem);
    }
    let [old, new] = frames.map(|frame| frame.map(|it| Renderer::cpu().picture_of(it)).transpose());
    let (old, new) = (old?, new?);
    Artifacts { expected: old.as_ref(), actual: new.as_ref(), ..artifacts }.save(&stem)
}

/// Whether a source's pictures are too large to be saved whole.
pub(crate) fn is_large(source: &dyn Source) -> bool {
    let is_map = source.hints().whole_map.is_some();
    exceeds(source.run().view.size, if is_map { MAX_MAP_PIXELS } else { MAX_VIEW_PIXELS })
}

fn exceeds(size: [u32; 2], max_pixels: u64) -> bool {
    area(size) > max_pixels || size[0].max(size[1]) > MAX_SIDE
}

impl Play {
    /// Saves the screen of the tick at which a wait or an expect failed, among the evidence in `folder`.
    pub fn save_screen(&self, screen: &Image, tick: u32, folder: &Path) -> Result<Evidence> {
        let folder = folder.join(uploadable(&self.case("", &[]).folder));
        Artifacts { actual: Some(screen), ..Artifacts::default() }.save(&stem(&folder, tick))
    }
}

impl Artifacts<'_> {
    /// Writes `STEM.actual.png` and so on.
    pub(crate) fn save(&self, stem: &Path) -> Result<Evidence> {
        let sides = [self.expected, self.actual];
        let is_large = sides.iter().flatten().any(|image| exceeds(image.size(), MAX_VIEW_PIXELS));
        // Images that were compared by name have no tick, and are always shown whole.
        let saved = if is_large && self.tick.is_some() {
            save_overview(sides.map(|image| image.map(Parts::of_image)), &[], stem)?
        } else {
            self.save_whole(stem)?
        };
        self.add_dumps(saved, stem)
    }

    fn save_whole(&self, stem: &Path) -> Result<Evidence> {
        let save =
            |kind, image: Option<&Image>| image.map(|it| save_png(it, stem, kind)).transpose();
        let mut saved = Evidence {
            size: self.expected.or(self.actual).map_or([0; 2], Image::size),
            actual: save("actual", self.actual)?,
            ..Evidence::default()
        };
        if self.expected == self.actual {
            saved.expected = saved.actual.clone();
            return Ok(saved);
        }
        saved.expected = save("expected", self.expected)?;
        if let (Some(expected), Some(actual)) = (self.expected, self.actual) {
            let pictures = self.compared.unwrap_or(Pictures::exact(expected, actual));
            (saved.size, saved.regions) = (pictures.size(), changed_regions(pictures));
            saved.diff = save("diff", Some(&pictures.mask()?))?;
        }
        Ok(saved)
    }

    fn add_dumps(&self, pictures: Evidence, stem: &Path) -> Result<Evidence> {
        let save = |suffix, bytes: Option<&[u8]>| {
            let path = stem.with_added_extension(suffix);
            bytes.map(|bytes| save_dump(bytes, &path).map(|()| path)).transpose()
        };
        Ok(Evidence {
            tick: self.tick,
            expected_dump: save("expected.json", self.expected_dump)?,
            actual_dump: save("actual.json", self.actual_dump)?,
            ..pictures
        })
    }
}

/// Saves the overviews and close-ups of the old side and the new.
fn save_overview(sides: [Option<Parts<'_>>; 2], causes: &[Cause], stem: &Path) -> Result<Evidence> {
    let Overview { size, scale, pictures: [old, new], marks, regions, close_ups } =
        Overview::of(sides, causes)?;
    let [small, close] = ["overview", "close"].map(|suffix| stem.with_added_extension(suffix));
    let save = |kind, image: Option<Image>| image.map(|it| save_png(&it, &small, kind)).transpose();
    let save_sheets = |Sheets { side, corners, has_all_changes, pictures: [old, new] }| {
        Result::<_>::Ok(CloseUps {
            side,
            has_all_changes,
            corners,
            expected: save_png(&old, &close, "expected")?,
            actual: save_png(&new, &close, "actual")?,
            diff: save_png(&Pictures::exact(&old, &new).mask()?, &close, "diff")?,
        })
    };
    Ok(Evidence {
        size,
        scale: Some(scale),
        expected: save("expected", old)?,
        actual: save("actual", new)?,
        diff: save("diff", marks)?,
        regions,
        close_ups: close_ups.map(save_sheets).transpose()?,
        ..Evidence::default()
    })
}

/// Writes `STEM.KIND.png`.
fn save_png(image: &Image, stem: &Path, kind: &str) -> Result<PathBuf> {
    let path = stem.with_added_extension(kind).with_added_extension("png");
    Output::picture(&path).write(|out| image.write_png(out))?;
    Ok(path)
}

fn save_dump(bytes: &[u8], path: &Path) -> Result<()> {
    let is_dump = |path: &Path| Golden::Quads(0).is_ours(path);
    Output::chosen(path, is_dump).write(|out| Ok(out.write_all(bytes)?))
}

pub(crate) fn area(size: [u32; 2]) -> u64 {
    size.map(u64::from).iter().product()
}

#[cfg(test)]
mod tests {
    use laige_import::LoadOptions;

    use super::*;

    #[test]
    fn copying_the_squares_that_repeat_gives_the_overview_of_the_whole_pictures() {
        let folder = tempfile::tempdir().unwrap();
        let texels = Vec::from_iter((0..4 * 64 * 32_u32).map(|at| (at * 7 / 3) as u8));
        Image::from_rgba([64, 32], &texels)
            .unwrap()
            .save_png(folder.path().join("tiles.png"))
            .unwrap();
        let sources = [(41, 3), (38, 5)].map(|(height, period): (u32, u32)| {
            let cells = Vec::from_iter((0..43 * height).map(|at| (at / period % 3).to_string()));
            let map = format!(
                r#"<map orientation="orthogonal" width="43" height="{height}" tilewidth="32" tileheight="32">
                <tileset firstgid="1" name="tiles" tilewidth="32" tileheight="32"><image source="tiles.png"/></tileset>
                <layer name="ground" width="43" height="{height}"><data encoding="csv">{}</data></layer></map>"#,
                cells.join(",")
            );
            let path = folder.path().join(format!("{height}.tmx"));
            std::fs::write(&path, map).unwrap();
            laige_import::load(&path, &LoadOptions::default()).unwrap()
        });
        let mut cursors = sources.each_ref().map(|source| source.cursor());
        let frames = cursors.each_mut().map(|cursor| cursor.seek(0).unwrap());
        let pictures = frames.map(|frame| Renderer::cpu().picture_of(frame).unwrap());
        let quick = Overview::of(frames.map(|it| Some(Parts::of_frame(it))), &[]).unwrap();
        let whole = Overview::of(pictures.each_ref().map(|it| Some(Parts::of_image(it))), &[]);
        assert!(quick.close_ups.is_some() && quick == whole.unwrap());
    }
}
