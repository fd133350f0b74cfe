//! Comparing two images, two dumps or two timelines.
//!
//! Only the two files decide. But a file that is named like a golden is explained with the help of
//! the goldens beside it, as `verify` would explain it.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, ImageDecoder, ImageFormat};

use super::options::Comparison;
use crate::evidence::Exhibits;
use crate::rules::Check;
use crate::store::{self, Golden};
use laige_compare::finding::{Finding, Remark, Subject};
use laige_compare::outcome::Outcome;
use laige_compare::pixels::Pictures;
use laige_compare::snapshot::state::Snapshot;
use laige_compare::snapshot::timeline::Timeline;
use laige_compare::{Comparer, Side, Still};
use laige_core::error::{Error, Result};
use laige_core::io::codecs::check_size;
use laige_core::io::files::{self, has_extension};
use laige_core::io::store::Stream;
use laige_core::limits;
use laige_core::picture::Image;
use laige_core::text::slashed;

pub(super) const MARKED_NEEDS_IMAGES: &str =
    "a picture of the difference needs two images; for others, ask for a report";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Image,
    Dump,
    Timeline,
}

impl Kind {
    pub(super) fn by_name(path: &Path) -> Option<Self> {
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

    pub(super) fn of(path: &Path, bytes: &[u8]) -> Self {
        Self::by_name(path).unwrap_or(match bytes.trim_ascii_start() {
            [b'{', ..] => Self::Dump,
            text if text.starts_with(b"laige-scene timeline") => Self::Timeline,
            _ => Self::Image,
        })
    }
}

/// Two files that are being compared.
struct Files<'a> {
    options: &'a Comparison,
    paths: [&'a Path; 2],
    bytes: [Vec<u8>; 2],
    /// The start of the names of their evidence.
    stem: Option<&'a Path>,
}

/// `name` is what the pair's evidence is named after.
pub(super) fn compare(options: &Comparison, paths: [&Path; 2], name: &Path) -> Outcome {
    let mut outcome = Outcome::named(slashed(paths[1]));
    let stem = options.evidence.as_ref().map(|folder| folder.join(name));
    let read =
        |path| files::read(path, limits::IMAGE_BYTES).map_err(|why| Error::in_file(path, why));
    let compared = read(paths[0]).and_then(|expected| {
        Files { options, paths, bytes: [expected, read(paths[1])?], stem: stem.as_deref() }
            .compare(&mut outcome)
    });
    outcome.errors.extend(compared.err());
    outcome
}

impl Files<'_> {
    fn compare(&self, outcome: &mut Outcome) -> Result<()> {
        let [kind, other_kind] = [0, 1].map(|side| Kind::of(self.paths[side], &self.bytes[side]));
        if kind != other_kind {
            let message = format!("this is another kind of file than {}", slashed(self.paths[0]));
            return Err(Error::in_file(self.paths[1], message));
        }
        match kind {
            Kind::Image => self.images(outcome),
            _ if self.options.marked.is_some() => {
                Err(Error::in_file(self.paths[1], MARKED_NEEDS_IMAGES))
            }
            Kind::Dump => self.dumps(outcome),
            Kind::Timeline => {
                let timelines = self.parse(store::timeline)?;
                let check = self.options.check.unwrap_or_default();
                Comparer::new(sides(Some(&timelines)), check).conclude(outcome);
                Ok(())
            }
        }
    }

    fn images(&self, outcome: &mut Outcome) -> Result<()> {
        if self.bytes[0] != self.bytes[1]
            && let Some(side) = (0..2).find(|&side| is_animated(&self.bytes[side]))
        {
            let message =
                "this is an animation; render its ticks into a folder, and compare folders";
            return Err(Error::in_file(self.paths[side], message));
        }
        let [expected, actual] = &self.parse(store::picture)?;
        let masked = masked(expected, actual, &self.options.ignored_regions);
        let pictures = Pictures {
            expected,
            actual: masked.as_ref().unwrap_or(actual),
            tolerance: self.options.tolerance,
        };
        if let Some(file) = &self.options.marked {
            pictures.marked()?.save_png(file)?;
        }
        let pixels = pictures.difference();
        if pixels.is_none_or(|pixels| {
            pixels.count <= self.options.max_pixels && pixels.expected_size == pixels.actual_size
        }) {
            return Ok(());
        }

        let dumps = self
            .beside(Golden::Quads, |path, bytes| store::dump(path, bytes, &self.options.ignored));
        let timelines = self.beside(|_| Golden::Timeline, store::timeline);
        let stills = [(0, pictures.expected), (1, pictures.actual)].map(|(side, picture)| Still {
            frame: None,
            snapshot: dumps.as_ref().and_then(|dumps| dumps[side].first()),
            picture: Some(picture),
        });
        let mut comparer = Comparer::new(sides(timelines.as_ref()), Check::Quads);
        comparer.add_tick(stills, pixels, self.options.tolerance)?;
        comparer.conclude_ticks(outcome);
        // An image has no tick of its own.
        outcome.captures.iter_mut().for_each(|capture| capture.tick = None);
        self.save(
            Exhibits {
                expected: Some(expected),
                actual: Some(actual),
                compared: Some(pictures),
                ..Exhibits::default()
            },
            outcome,
        )
    }

    /// Frames are matched by tick.
    fn dumps(&self, outcome: &mut Outcome) -> Result<()> {
        let dumps = self.parse(|path, bytes| store::dump(path, bytes, &self.options.ignored))?;
        if dumps[0] == dumps[1] {
            return Ok(());
        }
        let mut by_tick = BTreeMap::<u32, [Vec<&Snapshot>; 2]>::new();
        for (side, snapshots) in dumps.iter().enumerate() {
            snapshots.iter().for_each(|snapshot| {
                by_tick.entry(snapshot.tick).or_default()[side].push(snapshot)
            });
        }
        let timelines = self.beside(|_| Golden::Timeline, store::timeline);
        let pictures = self.beside(Golden::Picture, store::picture).filter(|_| by_tick.len() == 1);
        let pixels =
            pictures.as_ref().and_then(|[old, new]| Pictures::exact(old, new).difference());

        let mut comparer = Comparer::new(sides(timelines.as_ref()), Check::Quads);
        for (tick, [old, new]) in by_tick {
            for repeat in 0..old.len().max(new.len()) {
                let snapshots = [old.get(repeat).copied(), new.get(repeat).copied()];
                if snapshots.contains(&None) {
                    let remark = Remark::OnlyInDump { is_first: snapshots[0].is_some() };
                    comparer.add_finding(tick, None, Finding::remark(Subject::Tick(tick), remark));
                    continue;
                }
                let picture = |side: usize| pictures.as_ref().map(|pictures| &pictures[side]);
                let stills = [0, 1].map(|side| Still {
                    frame: None,
                    snapshot: snapshots[side],
                    picture: picture(side),
                });
                comparer.add_tick(stills, pixels, 0)?;
            }
        }
        comparer.conclude_ticks(outcome);
        // The pictures only helped to explain, and have an outcome of their own.
        outcome.captures.iter_mut().for_each(|capture| capture.pixels = None);
        let [expected_dump, actual_dump] = self.bytes.each_ref().map(|bytes| Some(&bytes[..]));
        self.save(Exhibits { expected_dump, actual_dump, ..Exhibits::default() }, outcome)
    }

    /// Parses the two sides at once.
    fn parse<T: Send>(&self, parse: impl Fn(&Path, &[u8]) -> Result<T> + Sync) -> Result<[T; 2]> {
        let side = |side: usize| parse(self.paths[side], &self.bytes[side]);
        let (expected, actual) = rayon::join(|| side(0), || side(1));
        Ok([expected?, actual?])
    }

    /// Another golden of the same tick, if each file is named like a golden and has a sound one beside it.
    fn beside<T>(
        &self,
        golden: fn(u32) -> Golden,
        parse: impl Fn(&Path, &[u8]) -> Result<T>,
    ) -> Option<[T; 2]> {
        let [expected, actual] = self.paths.map(|path| {
            let (Golden::Picture(tick) | Golden::Quads(tick)) =
                Golden::named(path.file_name()?.to_str()?)?
            else {
                return None;
            };
            let path = path.with_file_name(golden(tick).file_name());
            parse(&path, &store::bytes(&path).ok()??).ok()
        });
        Some([expected?, actual?])
    }

    fn save(&self, exhibits: Exhibits<'_>, outcome: &mut Outcome) -> Result<()> {
        if let (Some(stem), true) = (self.stem, outcome.differs()) {
            outcome.evidence.push(exhibits.save(stem)?);
        }
        Ok(())
    }
}

fn sides(timelines: Option<&[Timeline; 2]>) -> [Side<'_>; 2] {
    [0, 1].map(|side| Side { source: None, timeline: timelines.map(|timelines| &timelines[side]) })
}

/// The actual image, with the expected one's pixels in these regions. `None` if there is no region.
fn masked(expected: &Image, actual: &Image, regions: &[[u32; 4]]) -> Option<Image> {
    if regions.is_empty() {
        return None;
    }
    let (mut bytes, stride) = (actual.as_rgba().to_vec(), actual.size()[0] as usize);
    for &[x, y, width, height] in regions {
        let shared = |axis: usize| expected.size()[axis].min(actual.size()[axis]);
        for row in y..y.saturating_add(height).min(shared(1)) {
            for column in x..x.saturating_add(width).min(shared(0)) {
                bytes.as_chunks_mut().0[row as usize * stride + column as usize] =
                    expected.pixel(column, row)?;
            }
        }
    }
    Image::from_rgba(actual.size(), &bytes)
}

/// Whether an image has more frames than the first, which is all that decoding it gives.
fn is_animated(bytes: &[u8]) -> bool {
    // Images are decoded from this type of reader too, so their decoders are compiled only once.
    let file: Box<dyn Stream> = Box::new(Cursor::new(bytes));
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
