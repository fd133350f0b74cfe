//! The files of a folder of goldens: their names, and reading them when they may be damaged.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::io::codecs::{Decoder, LFS_POINTER, is_lfs_pointer};
use crate::io::files::{self, TRUNCATED};
use crate::io::text_file::TextFile;
use crate::picture::Image;
use crate::recording::hashed::StoredDraws;
use crate::snapshot::dump::read;
use crate::snapshot::state::Snapshot;
use crate::snapshot::timeline::Timeline;

/// One file of a scene's goldens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Golden {
    Picture(u32),
    Quads(u32),
    /// A recording's draws, with hashes in the place of texels.
    Draws,
    Timeline,
}

impl Golden {
    pub(super) fn file_name(self) -> String {
        match self {
            Self::Picture(tick) => format!("{tick:06}.png"),
            Self::Quads(tick) => format!("{tick:06}.json"),
            Self::Draws => "draws.jsonl.zst".into(),
            Self::Timeline => "timeline.txt".into(),
        }
    }

    /// The golden with exactly this file name. Any other file is not ours, and is never touched.
    pub(super) fn named(name: &str) -> Option<Self> {
        let tick = name.split('.').next()?.parse().unwrap_or_default();
        [Self::Picture(tick), Self::Quads(tick), Self::Draws, Self::Timeline]
            .into_iter()
            .find(|golden| golden.file_name() == name)
    }

    /// Whether a file of this golden's name also holds one, even damaged, that is not from a later
    /// release. Only such a file may be removed.
    pub(super) fn is_ours(self, path: &Path) -> bool {
        let bytes = match bytes(path) {
            Ok(Some(bytes)) if !bytes.is_empty() && check_marks(path, &bytes).is_ok() => bytes,
            found => return found.is_ok(),
        };
        let is_damaged =
            |error: Error, start: &[u8]| bytes.starts_with(start) && !error.is_from_newer_release();
        match self {
            Self::Picture(_) => bytes.starts_with(b"\x89PNG"),
            Self::Quads(_) => dump(path, &bytes, &[])
                .err()
                .is_none_or(|error| is_damaged(error, br#"{"version":1,"frames":["#)),
            Self::Draws => StoredDraws::open(path, &bytes)
                .err()
                .is_none_or(|error| is_damaged(error, b"\x28\xb5\x2f\xfd")),
            Self::Timeline => timeline(path, &bytes)
                .err()
                .is_none_or(|error| is_damaged(error, b"laige-scene timeline")),
        }
    }
}

/// The goldens that lie directly in a folder, in order. One that does not exist has none.
pub(super) fn list(folder: &Path) -> Result<Vec<(Golden, PathBuf)>> {
    let failed =
        |cause: io::Error| Error::in_file(folder, format!("cannot list the goldens: {cause}"));
    let entries = match std::fs::read_dir(folder) {
        Err(cause) if is_absence(&cause) => return Ok(Vec::new()),
        entries => entries.map_err(failed)?,
    };
    let mut goldens = Vec::new();
    for entry in entries {
        let entry = entry.map_err(failed)?;
        let golden = entry.file_name().to_str().and_then(Golden::named);
        goldens
            .extend(golden.filter(|_| !entry.path().is_dir()).map(|golden| (golden, entry.path())));
    }
    goldens.sort();
    Ok(goldens)
}

/// A golden's bytes, unless it does not exist.
pub(super) fn bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    match path.metadata() {
        Err(cause) if is_absence(&cause) => Ok(None),
        _ => files::read(path, limits::IMAGE_BYTES)
            .map(Some)
            .map_err(|why| Error::in_file(path, why)),
    }
}

fn is_absence(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

pub(super) fn picture(path: &Path, bytes: &[u8]) -> Result<Image> {
    // A decoder needs nothing after the last pixel, but a file without its end was cut.
    let is_png = bytes.iter().zip(b"\x89PNG\r\n\x1a\n").all(|(a, b)| a == b);
    if is_png && memchr::memmem::rfind(bytes, b"IEND\xae\x42\x60\x82").is_none() {
        return Err(Error::in_file(path, TRUNCATED));
    }
    if bytes.starts_with(b"\x89PNG\n")
        || bytes.starts_with(b"\x89PNG\r\n\x1a\r")
        || bytes.starts_with(b"\x89PNG\r\r")
    {
        return Err(Error::in_file(
            path,
            "its line ends were converted, as if it were text; mark *.png binary in .gitattributes",
        ));
    }
    if !is_png {
        check_marks(path, bytes)?;
    }
    Decoder::new(Cursor::new(bytes), path)
        .and_then(Image::decode)
        .map_err(|why| Error::in_file(path, why))
}

pub(super) fn dump(path: &Path, bytes: &[u8], ignored: &[String]) -> Result<Vec<Snapshot>> {
    let source = text(path, bytes)?;
    let [opened, closed] = ['{', '}'].map(|bracket| source.text.matches(bracket).count());
    let looks_cut = opened > closed || source.text.trim().is_empty();
    read::read(source, ignored).map_err(|error| {
        match looks_cut && error.problems()[0].field().is_none() {
            true => error.problems()[0].clone().saying(TRUNCATED).into(),
            false => error,
        }
    })
}

pub(super) fn timeline(path: &Path, bytes: &[u8]) -> Result<Timeline> {
    Ok(Timeline::parse(&text(path, bytes)?)?)
}

fn text(path: &Path, bytes: &[u8]) -> Result<TextFile> {
    check_marks(path, bytes)?;
    TextFile::from_bytes(path, bytes.to_vec())
}

/// Refuses what Git leaves in place of a file.
fn check_marks(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut lines = bytes.split(|byte| matches!(byte, b'\n' | b'\r'));
    if is_lfs_pointer(bytes) {
        Err(Error::in_file(path, LFS_POINTER))
    } else if lines.any(|line| line.starts_with(b"<<<<<<<") || line.starts_with(b">>>>>>>")) {
        Err(Error::in_file(
            path,
            "it holds a merge conflict; merge the scene, then accept it again",
        ))
    } else {
        Ok(())
    }
}
