//! Saving the files that show a difference to a person.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::limits::SIDE;
use crate::compare::outcome::Evidence;
use crate::compare::pixels::Pictures;
use crate::frame::source::Source;
use crate::io::output::replace;
use crate::picture::Image;
use crate::render::Renderer;
use crate::snapshot::dump;

/// What there is to show of one tick.
#[derive(Default)]
pub(super) struct Exhibits<'a> {
    pub(super) tick: Option<u32>,
    pub(super) expected: Option<&'a Image>,
    pub(super) actual: Option<&'a Image>,
    /// The pictures as they were compared, if that was not exactly.
    pub(super) compared: Option<Pictures<'a>>,
    pub(super) expected_dump: Option<&'a [u8]>,
    pub(super) actual_dump: Option<&'a [u8]>,
}

/// The start of the names of one tick's files.
pub(super) fn stem(folder: &Path, tick: u32) -> PathBuf {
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
        let pixels: u64 = frame.view.size.map(u64::from).iter().product();
        if source.run().can_render() && pixels <= u64::from(SIDE).pow(2) {
            pictures[side] = Some(Renderer::cpu().picture_of(frame)?);
        }
        // A whole map's dump is many times the size of its picture, and its own file says more.
        if source.hints().whole_map.is_none() {
            dumps[side] = Some(dump::of_visible(frame)?);
        }
    }
    let [expected, actual] = pictures.each_ref().map(Option::as_ref);
    let [expected_dump, actual_dump] = dumps.each_ref().map(Option::as_deref);
    let exhibits =
        Exhibits { tick: Some(tick), expected, actual, compared: None, expected_dump, actual_dump };
    exhibits.save(&stem(folder, tick))
}

impl Exhibits<'_> {
    /// Writes `STEM.actual.png` and so on.
    pub(super) fn save(&self, stem: &Path) -> Result<Evidence> {
        let save = |suffix: &str, fill: &dyn Fn(&mut dyn Write) -> Result<()>| {
            let path = stem.with_added_extension(suffix);
            replace(&path, fill).map(|()| path)
        };
        let picture = |suffix, image: Option<&Image>| {
            image.map(|image| save(suffix, &|out| image.write_png(out))).transpose()
        };
        let dump = |suffix, bytes: Option<&[u8]>| {
            bytes.map(|bytes| save(suffix, &|out| Ok(out.write_all(bytes)?))).transpose()
        };
        let both = self
            .expected
            .zip(self.actual)
            .map(|(expected, actual)| Pictures::exact(expected, actual));
        let marked = self.compared.or(both).map(|pictures| pictures.marked()).transpose()?;
        let size = match both {
            Some(pictures) => pictures.size(),
            None => self.expected.or(self.actual).map_or([0; 2], Image::size),
        };
        Ok(Evidence {
            tick: self.tick,
            size,
            expected: picture("expected.png", self.expected)?,
            actual: picture("actual.png", self.actual)?,
            diff: picture("diff.png", marked.as_ref())?,
            expected_dump: dump("expected.json", self.expected_dump)?,
            actual_dump: dump("actual.json", self.actual_dump)?,
        })
    }
}
