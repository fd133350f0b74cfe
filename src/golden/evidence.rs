//! Files that show a difference to a person.

use std::path::{Path, PathBuf};

use super::pixels::Pictures;
use crate::base::error::Result;
use crate::io::output::replace;
use crate::picture::Image;

/// The files that were saved for one tick.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evidence {
    /// The tick, unless two bare images were compared.
    pub tick: Option<u32>,
    /// The width and height that hold both pictures.
    pub size: [u32; 2],
    /// The picture as it was, if it is stored.
    pub expected: Option<PathBuf>,
    /// The picture as it is.
    pub actual: Option<PathBuf>,
    /// The pixels that differ, marked.
    pub diff: Option<PathBuf>,
    /// The dump as it was, if it differs.
    pub expected_dump: Option<PathBuf>,
    /// The dump as it is.
    pub actual_dump: Option<PathBuf>,
}

/// What there is to show of one tick.
#[derive(Default)]
pub(super) struct Exhibits<'a> {
    pub(super) tick: Option<u32>,
    pub(super) expected: Option<&'a Image>,
    pub(super) actual: Option<&'a Image>,
    pub(super) tolerance: u8,
    pub(super) expected_dump: Option<&'a [u8]>,
    pub(super) actual_dump: Option<&'a [u8]>,
}

impl Exhibits<'_> {
    /// Writes `STEM.actual.png` and so on.
    pub(super) fn save(&self, stem: &Path) -> Result<Evidence> {
        let save = |suffix: &str, fill: &dyn Fn(&mut dyn std::io::Write) -> Result<()>| {
            let path = stem.with_added_extension(suffix);
            replace(&path, fill).map(|()| path)
        };
        let picture = |suffix, image: Option<&Image>| {
            image.map(|image| save(suffix, &|out| image.write_png(out))).transpose()
        };
        let dump = |suffix, bytes: Option<&[u8]>| {
            bytes.map(|bytes| save(suffix, &|out| Ok(out.write_all(bytes)?))).transpose()
        };
        let both = self.expected.zip(self.actual);
        let marked = both.map(|(expected, actual)| {
            Pictures { expected, actual, tolerance: self.tolerance }.marked()
        });
        Ok(Evidence {
            tick: self.tick,
            size: [0, 1].map(|axis| {
                self.expected
                    .iter()
                    .chain(&self.actual)
                    .map(|image| image.size()[axis])
                    .max()
                    .unwrap_or(0)
            }),
            expected: picture("expected.png", self.expected)?,
            actual: picture("actual.png", self.actual)?,
            diff: picture("diff.png", marked.transpose()?.as_ref())?,
            expected_dump: dump("expected.json", self.expected_dump)?,
            actual_dump: dump("actual.json", self.actual_dump)?,
        })
    }
}
