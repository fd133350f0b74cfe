//! Saving the files that show a difference to a person.

use std::path::{Path, PathBuf};

use super::store::Golden;
use laige_compare::changed_regions;
use laige_compare::outcome::Evidence;
use laige_compare::pixels::Pictures;
use laige_compare::snapshot::dump;
use laige_core::error::Result;
use laige_core::io::output::Output;
use laige_core::limits::SIDE;
use laige_core::picture::Image;
use laige_frame::source::Source;
use laige_render::Renderer;

/// Of a scene with more pixels than this, the old picture is saved only where it differs. Three whole
/// pictures of each of many large maps would be a burden to upload and to fetch.
const LARGE: u64 = 2_048 * 2_048;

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
    let (mut pictures, mut dumps) = ([None, None], [None, None]);
    for (side, source) in sources.into_iter().enumerate() {
        let Some(source) = source else { continue };
        let mut cursor = source.cursor();
        let frame = cursor.seek(tick)?;
        // No browser opens a picture of more pixels than the largest view has.
        if source.run().can_render() && area(frame.view.size) <= area([SIDE; 2]) {
            pictures[side] = Some(Renderer::cpu().picture_of(frame)?);
        }
        // A whole map's dump is many times the size of its picture, and its own file says more.
        if source.hints().whole_map.is_none() {
            dumps[side] = Some(dump::of_visible(frame)?);
        }
    }
    let [expected, actual] = pictures.each_ref().map(Option::as_ref);
    let [expected_dump, actual_dump] = dumps.each_ref().map(Option::as_deref);
    let artifacts = Artifacts {
        tick: Some(tick),
        expected,
        actual,
        compared: None,
        expected_dump,
        actual_dump,
    };
    artifacts.save(&stem(folder, tick))
}

impl Artifacts<'_> {
    /// Writes `STEM.actual.png` and so on.
    pub(crate) fn save(&self, stem: &Path) -> Result<Evidence> {
        let picture = |kind, image: Option<&Image>| {
            image.map(|image| save_png(image, stem, kind)).transpose()
        };
        let dump = |suffix, bytes: Option<&[u8]>| {
            let path = stem.with_added_extension(suffix);
            bytes.map(|bytes| save_dump(bytes, &path).map(|()| path))
        };
        let mut saved = Evidence {
            tick: self.tick,
            size: self.expected.or(self.actual).map_or([0; 2], Image::size),
            actual: picture("actual", self.actual)?,
            expected_dump: dump("expected.json", self.expected_dump).transpose()?,
            actual_dump: dump("actual.json", self.actual_dump).transpose()?,
            ..Evidence::default()
        };
        let (Some(expected), Some(actual)) = (self.expected, self.actual) else {
            return Ok(Evidence { expected: picture("expected", self.expected)?, ..saved });
        };
        let pictures = self.compared.unwrap_or(Pictures::exact(expected, actual));
        (saved.size, saved.regions) = (pictures.size(), changed_regions(pictures));
        let is_large = self.tick.is_some() && area(saved.size) > LARGE;
        if is_large && expected.size() == actual.size() {
            saved.patch = picture("patch", patch(expected, &saved.regions).as_ref())?;
        }
        if saved.patch.is_none() {
            saved.expected = picture("expected", Some(expected))?;
        }
        if !is_large {
            saved.diff = picture("diff", Some(&pictures.marked()?))?;
        }
        Ok(saved)
    }
}

/// Writes `STEM.KIND.png`.
pub(crate) fn save_png(image: &Image, stem: &Path, kind: &str) -> Result<PathBuf> {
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

/// These regions of a picture, each below the last at the left edge. `None` unless that is smaller
/// than the picture itself.
fn patch(picture: &Image, regions: &[[u32; 4]]) -> Option<Image> {
    let width = regions.iter().map(|region| region[2]).max()?;
    let size = [width, regions.iter().map(|region| region[3]).sum()];
    if size[1] > SIDE || area(size) >= area(picture.size()) {
        return None;
    }
    let (stride, mut bytes) = (4 * picture.size()[0] as usize, Vec::new());
    for region in regions {
        let [x, y, columns, rows] = region.map(|pixels| pixels as usize);
        for row in y..y + rows {
            bytes.extend(&picture.as_rgba()[row * stride + 4 * x..][..4 * columns]);
            bytes.resize(bytes.len() + 4 * (width as usize - columns), 0);
        }
    }
    Image::from_rgba(size, &bytes)
}
