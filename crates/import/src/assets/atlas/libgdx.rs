//! The text atlases of libGDX and Spine.
//!
//! A file is a run of blocks: a name on a line of its own, and then lines of `field: value, value`.
//! A page's block comes first or after an empty line, and those of its regions follow. The layout of
//! libGDX before 1.9.13 has `xy`, `size`, `orig` and `offset` where the later one has `bounds` and
//! `offsets`, and as in libGDX, a file may mix them.
//!
//! A region's size is that of its upright texels, its rotation is counter-clockwise, and its offset
//! counts from the bottom left.

use std::collections::HashMap;

use laige_core::error::Problem;
use laige_core::flip::Flip;
use laige_core::io::files::beside;
use laige_core::io::text_file::{CONFLICT, TextFile};
use laige_core::texture::TexelRect;

use super::builder::{
    AtlasBuilder, CLOCKWISE, COUNTER_CLOCKWISE, MAX_FRAMES, MAX_PAGES, PackedFrame,
    TOO_MANY_FRAMES, UPSIDE_DOWN,
};
use super::page::{PageEntry, PageImage, StatedSize};
use crate::assets::cut_sheet::Unapplied;
use crate::element::Scalar;

/// The fields that decide a frame's texels.
const FIELDS: [&str; 9] =
    ["bounds", "index", "offset", "offsets", "orig", "pma", "rotate", "size", "xy"];

/// The fields that libGDX applies and a scene does not, each with its default: a nine-patch's two,
/// and then a page's. Any other field is ignored.
const UNAPPLIED: [(&str, &str); 6] = [
    ("split", ""),
    ("pad", ""),
    ("filter", "nearest, nearest"),
    ("format", "rgba8888"),
    ("repeat", "none"),
    ("scale", "1"),
];

pub(super) fn read(source: &TextFile, atlas: &mut AtlasBuilder<'_>) -> Result<(), Problem> {
    let blocks = blocks(source)?;
    let pages = blocks.iter().filter(|block| !block.is_region()).count();
    if source.text.trim().is_empty() {
        return Err(Problem::new("the file is empty").in_file(&source.path));
    } else if pages == blocks.len() {
        let message = "this is not an atlas: it is not JSON or XML, and lists no libGDX region";
        return Err(Problem::new(message).in_file(&source.path));
    } else if pages > MAX_PAGES {
        let message = "the atlas is past the limit of 4,096 pages";
        return Err(Problem::new(message).in_file(&source.path));
    } else if blocks[0].is_region() {
        return Err(
            blocks[0].problem("this region is on no page; the name of an image comes first")
        );
    }

    let mut regions = Vec::new();
    for block in &blocks {
        if block.is_region() {
            let frame = atlas.add_frame(block.name, block.frame()?, &|| block.problem(""))?;
            let index = block.values::<i32, 1>("index")?.map(|[index]| index);
            let index = index.filter(|&it| it != -1);
            for (field, value) in block.unapplied() {
                let name = index.map_or(block.name.into(), |it| format!("{}_{it}", block.name));
                atlas.sheet.unapplied.push(Unapplied::of_frame(frame, &name, field, value));
            }
            regions.push(Region { name: block.name, index, frame });
        } else if block.follows_gap {
            atlas.add_page(&block.page(pages)?)?;
            let settings =
                block.unapplied().map(|(field, value)| Unapplied::of_sheet(field, value));
            atlas.sheet.unapplied.extend(settings);
        } else {
            let message = "this region has no \"bounds\" or \"xy\"; a page follows an empty line";
            return Err(block.problem(message));
        }
    }
    add_names(regions, atlas);
    Ok(())
}

struct Region<'a> {
    name: &'a str,
    /// The packer takes it off the end of a file's name: `walk_3.png` is `walk`, with index 3.
    index: Option<i32>,
    frame: u64,
}

/// Names the frames, and makes an animation of each name that has indexes.
fn add_names(mut regions: Vec<Region<'_>>, atlas: &mut AtlasBuilder<'_>) {
    // In this order, a bare name means what libGDX's `findRegion` gives, and an animation is what
    // `findRegions` does.
    regions.sort_by_key(|region| region.index.unwrap_or(i32::MAX));
    let names = &mut atlas.sheet.names;
    names.extend(regions.iter().map(|region| (region.name.into(), region.frame)));

    let (mut animated, mut sequences) = (Vec::new(), HashMap::<&str, Vec<u64>>::new());
    for Region { name, index, frame } in regions {
        if let Some(index) = index {
            names.push((format!("{name}_{index}"), frame));
            sequences.entry(name).or_insert_with(|| {
                animated.push(name);
                Vec::new()
            });
        }
        if let Some(frames) = sequences.get_mut(name) {
            frames.push(frame);
        }
    }
    for name in animated {
        atlas.add_sequence(name, sequences[name].iter().copied());
    }
}

/// A page or a region. Its texts are slices of the source, so each knows its own place.
struct Block<'a> {
    source: &'a TextFile,
    name: &'a str,
    /// Whether it comes first, or after an empty line.
    follows_gap: bool,
    /// Those of [`FIELDS`] and [`UNAPPLIED`] that it has, each with all that follows its colon.
    fields: Vec<(&'a str, &'a str)>,
}

fn blocks(source: &TextFile) -> Result<Vec<Block<'_>>, Problem> {
    let (mut blocks, mut follows_gap) = (Vec::<Block<'_>>::new(), true);
    let mut lines = source.text.lines().flat_map(|line| line.split('\r')).peekable();
    while let Some(line) = lines.next() {
        let text = line.trim();
        if text.is_empty() {
            follows_gap = true;
        } else if text.starts_with("<<<<<<<") {
            return Err(problem_in(source, text, CONFLICT));
        } else if let Some((key, values)) = field(line, lines.peek().copied()) {
            // The fields before the first page are a header, which libGDX ignores too.
            let Some(block) = blocks.last_mut() else { continue };
            if !FIELDS.contains(&key) {
                if UNAPPLIED.iter().any(|&(field, _)| field == key) && block.field(key).is_none() {
                    block.fields.push((key, values));
                }
                continue;
            } else if block.field(key).is_some() {
                let message = format!("{:?} already has {key:?}; is a name missing?", block.name);
                return Err(problem_in(source, key, message));
            }
            block.fields.push((key, values));
        } else if blocks.len() == MAX_FRAMES + MAX_PAGES {
            return Err(problem_in(source, text, TOO_MANY_FRAMES));
        } else {
            blocks.push(Block { source, name: text, follows_gap, fields: Vec::new() });
            follows_gap = false;
        }
    }
    Ok(blocks)
}

/// The key and the values on a line, unless it is a name.
fn field<'a>(line: &'a str, next: Option<&str>) -> Option<(&'a str, &'a str)> {
    let (key, values) = line.split_once(':')?;
    let key = key.trim();
    // A name may hold a colon in the old layout, where only its fields are indented. So may a path.
    let is_indented = |line: &str| line.starts_with([' ', '\t']) && line.contains(':');
    let heads_fields = !is_indented(line) && next.is_some_and(is_indented);
    let is_path = values.starts_with(['/', '\\']);
    if (heads_fields || is_path) && !FIELDS.contains(&key) {
        return None;
    }
    Some((key, values.trim()))
}

/// A problem with a slice of the source's text.
fn problem_in(source: &TextFile, part: &str, message: impl Into<String>) -> Problem {
    let start = part.as_ptr().addr() - source.text.as_ptr().addr();
    source.problem(start..start + part.len(), message)
}

impl Block<'_> {
    fn is_region(&self) -> bool {
        self.field("bounds").is_some() || self.field("xy").is_some()
    }

    fn image(&self, pages: usize) -> PageImage {
        let list = self.source.path.clone();
        PageImage { written: Some(beside(&list, self.name)), list, is_only_page: pages == 1 }
    }

    fn page(&self, pages: usize) -> Result<PageEntry, Problem> {
        // Some tools write a size of 0 where they do not know it.
        let size = self.values("size")?.filter(|size| !size.contains(&0));
        let place = self.problem_at("size", "");
        Ok(PageEntry {
            image: self.image(pages),
            place: self.problem(""),
            size: size.map(|size| StatedSize { size, place, is_binding: false }),
            is_premultiplied: self.values("pma")? == Some([true]),
        })
    }

    fn frame(&self) -> Result<PackedFrame, Problem> {
        let ([x, y], kept) =
            match (self.values("bounds")?, self.values("xy")?, self.values("size")?) {
                (Some([x, y, width, height]), ..) => ([x, y], [width, height]),
                (None, Some(corner), Some(size)) => (corner, size),
                _ => return Err(self.problem("this region has no \"size\"")),
            };
        let ([left, bottom], mut size) = match self.values::<i32, 4>("offsets")? {
            Some([left, bottom, width, height]) => {
                let (Ok(width), Ok(height)) = (width.try_into(), height.try_into()) else {
                    return Err(self.problem_at("offsets", "a size cannot be negative"));
                };
                ([left, bottom], [width, height])
            }
            None => {
                (self.values("offset")?.unwrap_or([0; 2]), self.values("orig")?.unwrap_or(kept))
            }
        };
        if size == [0; 2] {
            size = kept;
        }
        let top = i64::from(size[1]) - i64::from(kept[1]) - i64::from(bottom);
        let flip = self.rotation()?;
        let [width, height] = flip.size(kept);
        let rect = TexelRect { x, y, width, height };
        Ok(PackedFrame { rect, flip, offset: [left.into(), top], size })
    }

    /// Its fields among [`UNAPPLIED`] that do not have their defaults.
    fn unapplied(&self) -> impl Iterator<Item = (&'static str, String)> {
        UNAPPLIED.into_iter().filter_map(|(field, default)| {
            let values = self.field(field)?.split(',').map(|value| match f64::read(value) {
                Some(number) => number.to_string(),
                None => value.trim().to_lowercase(),
            });
            let value = Vec::from_iter(values).join(", ");
            (value != default).then_some((field, value))
        })
    }

    fn rotation(&self) -> Result<Flip, Problem> {
        match &*self.field("rotate").unwrap_or("0").to_ascii_lowercase() {
            "false" | "0" => Ok(Flip::default()),
            "true" | "90" => Ok(COUNTER_CLOCKWISE),
            "180" => Ok(UPSIDE_DOWN),
            "270" => Ok(CLOCKWISE),
            _ => Err(self.problem_at("rotate", "expected true, false, 0, 90, 180 or 270")),
        }
    }

    fn field(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == key).map(|field| field.1)
    }

    /// The values of a field, if it is there.
    fn values<T: Scalar, const N: usize>(&self, key: &str) -> Result<Option<[T; N]>, Problem> {
        let Some(text) = self.field(key) else { return Ok(None) };
        let mut values = Vec::new();
        for value in text.split(',').take(N + 1) {
            values.push(T::parse(value.trim()).map_err(|why| self.problem_at(key, why))?);
        }
        let expected = if N == 1 { "one value".into() } else { format!("{N} values, with commas") };
        let values = values.try_into();
        values.map(Some).map_err(|_| self.problem_at(key, format!("expected {expected}")))
    }

    fn problem(&self, message: &str) -> Problem {
        problem_in(self.source, self.name, message)
    }

    /// A problem with a field's values, or with the block if it has no such field.
    fn problem_at(&self, key: &str, message: impl Into<String>) -> Problem {
        problem_in(self.source, self.field(key).unwrap_or(self.name), message).in_field(key.into())
    }
}
