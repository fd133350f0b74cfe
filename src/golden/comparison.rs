//! Holding two files or folders against each other, with no scene.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, ImageDecoder, ImageFormat};
use walkdir::WalkDir;

use super::evidence::Exhibits;
use super::explain::{self, Labels};
use super::outcome::{Capture, Cause, CauseKind, Outcome};
use super::pixels::Pictures;
use super::store::{self, Golden};
use crate::base::error::{Error, Problem, Result};
use crate::base::limits;
use crate::base::text::{slashed, suggestion};
use crate::io::codecs::check_size;
use crate::io::files::{self, has_extension};
use crate::snapshot::dump::read::{DumpedFrame, FIELDS};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Image,
    Dump,
    Timeline,
}

impl Kind {
    fn by_name(path: &Path) -> Option<Self> {
        if ["png", "apng", "bmp", "gif", "tga", "webp", "jpg", "jpeg"]
            .iter()
            .any(|image| has_extension(path, image))
        {
            Some(Self::Image)
        } else if has_extension(path, "json") {
            Some(Self::Dump)
        } else {
            path.ends_with(Golden::Timeline.file_name()).then_some(Self::Timeline)
        }
    }

    fn of(path: &Path, bytes: &[u8]) -> Self {
        Self::by_name(path).unwrap_or(match bytes.trim_ascii_start() {
            [b'{', ..] => Self::Dump,
            text if text.starts_with(b"laige-scene timeline") => Self::Timeline,
            _ => Self::Image,
        })
    }
}

/// Compares two images, two dumps, two timelines, or two folders of them. By default it is exact.
///
/// ```
/// use laige_scene::Image;
/// use laige_scene::golden::Comparison;
///
/// # let folder = tempfile::tempdir()?;
/// let [ours, theirs] = ["ours.png", "theirs.png"].map(|name| folder.path().join(name));
/// Image::from_rgba([1, 1], &[9, 9, 9, 255]).unwrap().save_png(&ours)?;
/// Image::from_rgba([1, 1], &[9, 9, 8, 255]).unwrap().save_png(&theirs)?;
/// let outcomes = Comparison::default().compare(&ours, &theirs)?;
/// assert_eq!(outcomes[0].summary(), "1 pixel in 1×1 at (0, 0)");
/// assert!(Comparison::default().tolerance(1).compare(&ours, &theirs)?[0].passed());
/// # Ok::<(), laige_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    tolerance: u8,
    max_pixels: u64,
    ignored: Vec<String>,
    evidence: Option<PathBuf>,
    marked: Option<PathBuf>,
}

impl Comparison {
    /// Lets each channel differ by this many levels, as another engine's may.
    #[must_use]
    pub fn tolerance(self, levels: u8) -> Self {
        Self { tolerance: levels, ..self }
    }

    /// Lets this many pixels of each image differ.
    #[must_use]
    pub fn max_pixels(self, count: u64) -> Self {
        Self { max_pixels: count, ..self }
    }

    /// Leaves a field of the dumps out, such as `uv`.
    #[must_use]
    pub fn ignore(mut self, field: impl Into<String>) -> Self {
        self.ignored.push(field.into());
        self
    }

    /// Saves the pictures and dumps of what differs under this folder.
    #[must_use]
    pub fn save_evidence(self, folder: impl Into<PathBuf>) -> Self {
        Self { evidence: Some(folder.into()), ..self }
    }

    /// Saves a PNG with the pixels that differ marked. It is for two images only.
    #[must_use]
    pub fn save_marked(self, file: impl Into<PathBuf>) -> Self {
        Self { marked: Some(file.into()), ..self }
    }

    /// One outcome for each pair of files, by name. A file that only one folder has is a difference.
    pub fn compare(
        &self,
        expected: impl AsRef<Path>,
        actual: impl AsRef<Path>,
    ) -> Result<Vec<Outcome>> {
        let (expected, actual) = (expected.as_ref(), actual.as_ref());
        if let Some(field) = self.ignored.iter().find(|field| !FIELDS.contains(&field.as_str())) {
            let hint = suggestion(field, FIELDS)
                .unwrap_or_else(|| format!("; the fields are {}", FIELDS.join(", ")));
            return Err(
                Problem::new(format!("a dump has no field {field:?} to ignore{hint}")).into()
            );
        }
        match (expected.is_dir(), actual.is_dir()) {
            (false, false) => Ok(vec![self.pair(
                expected,
                actual,
                Path::new(actual.file_name().unwrap_or_default()),
            )]),
            (true, true) if self.marked.is_some() => {
                Err(Error::in_file(actual, MARKED_NEEDS_IMAGES))
            }
            (true, true) => self.folders(expected, actual),
            (true, false) => Err(Error::in_file(
                actual,
                format!("this is not a folder, as {} is", slashed(expected)),
            )),
            (false, true) => Err(Error::in_file(
                expected,
                format!("this is not a folder, as {} is", slashed(actual)),
            )),
        }
    }

    fn folders(&self, expected: &Path, actual: &Path) -> Result<Vec<Outcome>> {
        let (before, after) = (comparable_files(expected)?, comparable_files(actual)?);
        if before.is_empty() && after.is_empty() {
            return Err(Error::in_file(actual, "neither folder holds an image or a dump"));
        }
        let outcomes = before.union(&after).map(|name| {
            let (kind, only_in) = match (before.contains(name), after.contains(name)) {
                (true, true) => return self.pair(&expected.join(name), &actual.join(name), name),
                (true, false) => (CauseKind::Removed, expected),
                (false, _) => (CauseKind::Added, actual),
            };
            let cause = Cause::new(kind, slashed(name), format!("is only in {}", slashed(only_in)));
            Outcome { causes: vec![cause], ..Outcome::named(slashed(&actual.join(name))) }
        });
        Ok(outcomes.collect())
    }

    fn pair(&self, expected: &Path, actual: &Path, name: &Path) -> Outcome {
        let mut outcome = Outcome::named(slashed(actual));
        let stem = self.evidence.as_ref().map(|folder| folder.join(name));
        let compared = self.files([expected, actual], stem.as_deref(), &mut outcome);
        outcome.errors.extend(compared.err());
        outcome
    }

    fn files(&self, paths: [&Path; 2], stem: Option<&Path>, outcome: &mut Outcome) -> Result<()> {
        let read =
            |path| files::read(path, limits::IMAGE_BYTES).map_err(|why| Error::in_file(path, why));
        let bytes = [read(paths[0])?, read(paths[1])?];
        let kind = Kind::of(paths[0], &bytes[0]);
        if kind != Kind::of(paths[1], &bytes[1]) {
            return Err(Error::in_file(
                paths[1],
                format!("this is another kind of file than {}", slashed(paths[0])),
            ));
        }
        if self.marked.is_some() && kind != Kind::Image {
            return Err(Error::in_file(paths[1], MARKED_NEEDS_IMAGES));
        }
        let mut exhibits = Exhibits { tolerance: self.tolerance, ..Exhibits::default() };
        let images;
        match kind {
            Kind::Image => {
                if let Some(side) =
                    (0..2).find(|&side| is_animated(&bytes[side])).filter(|_| bytes[0] != bytes[1])
                {
                    let message =
                        "this is an animation; render its ticks into a folder, and compare folders";
                    return Err(Error::in_file(paths[side], message));
                }
                images = both(|side| store::picture(paths[side], &bytes[side]))?;
                let pictures = Pictures {
                    expected: &images[0],
                    actual: &images[1],
                    tolerance: self.tolerance,
                };
                let counts = pictures.difference().filter(|pixels| {
                    pixels.count > self.max_pixels || pixels.expected_size != pixels.actual_size
                });
                outcome.captures.extend(counts.map(|pixels| Capture {
                    tick: None,
                    pixels: Some(pixels),
                    causes: Vec::new(),
                }));
                if let Some(file) = &self.marked {
                    pictures.marked()?.save_png(file)?;
                }
                (exhibits.expected, exhibits.actual) = (Some(&images[0]), Some(&images[1]));
            }
            Kind::Dump => {
                let [expected, actual] =
                    both(|side| store::dump(paths[side], &bytes[side], &self.ignored))?;
                dumps(&expected, &actual, outcome);
                (exhibits.expected_dump, exhibits.actual_dump) =
                    (Some(&bytes[0][..]), Some(&bytes[1][..]));
            }
            Kind::Timeline => {
                let [expected, actual] = both(|side| store::timeline(paths[side], &bytes[side]))?;
                Labels::between(&expected, &actual, None)?.conclude(outcome);
            }
        }
        if let (Some(stem), true) = (stem, outcome.differs()) {
            outcome.evidence.push(exhibits.save(stem)?);
        }
        Ok(())
    }
}

const MARKED_NEEDS_IMAGES: &str =
    "a picture of the difference needs two images; for others, ask for a report";

/// Whether an image has more frames than the first, which is all that decoding it gives.
fn is_animated(bytes: &[u8]) -> bool {
    let file = Cursor::new(bytes);
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => {
            PngDecoder::new(file).and_then(|png| png.is_apng()).unwrap_or(false)
        }
        Ok(ImageFormat::Gif) => GifDecoder::new(file).is_ok_and(|gif| {
            check_size(gif.dimensions().into()).is_ok() && gif.into_frames().nth(1).is_some()
        }),
        Ok(ImageFormat::WebP) => WebPDecoder::new(file).is_ok_and(|webp| webp.has_animation()),
        _ => false,
    }
}

/// Reads the two sides at once.
fn both<T: Send>(read: impl Fn(usize) -> Result<T> + Sync) -> Result<[T; 2]> {
    let (expected, actual) = rayon::join(|| read(0), || read(1));
    Ok([expected?, actual?])
}

/// Frames are matched by tick.
fn dumps(expected: &[DumpedFrame], actual: &[DumpedFrame], outcome: &mut Outcome) {
    let [before, after] = [expected, actual].map(|frames| {
        let mut frames: Vec<&DumpedFrame> = frames.iter().collect();
        frames.sort_by_key(|frame| frame.tick);
        frames
    });
    let (mut before, mut after) = (before.into_iter().peekable(), after.into_iter().peekable());
    while let Some(tick) =
        [before.peek(), after.peek()].into_iter().flatten().map(|frame| frame.tick).min()
    {
        let only = |kind, side| {
            vec![Cause::new(kind, format!("tick {tick}"), format!("is only in the {side} dump"))]
        };
        let causes = match (
            before.next_if(|frame| frame.tick == tick),
            after.next_if(|frame| frame.tick == tick),
        ) {
            (Some(expected), Some(actual)) if expected == actual => continue,
            (Some(expected), Some(actual)) => explain::dumps(expected, actual),
            (Some(_), None) => only(CauseKind::Removed, "first"),
            (None, _) => only(CauseKind::Added, "second"),
        };
        outcome.captures.push(Capture { tick: Some(tick), pixels: None, causes });
    }
    outcome.gather_causes(Vec::new());
}

fn comparable_files(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut names = BTreeSet::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && Kind::by_name(entry.path()).is_some() => {
                names.extend(entry.path().strip_prefix(folder).map(PathBuf::from));
            }
            Err(cause) if cause.loop_ancestor().is_none() => {
                return Err(Error::in_file(folder, format!("cannot list it: {cause}")));
            }
            _ => {}
        }
    }
    Ok(names)
}
