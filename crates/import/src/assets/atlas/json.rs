//! The JSON that TexturePacker and Aseprite export: hash or array, on one page or several.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use laige_core::error::{Problem, Result};
use laige_core::flip::Flip;
use laige_core::io::file_error::FileError;
use laige_core::io::files::beside;
use laige_core::io::json::{Kind, Node};
use laige_core::texture::TexelRect;
use xxhash_rust::xxh3::xxh3_64;

use super::builder::{AtlasBuilder, CLOCKWISE, DURATION, PackedFrame};
use super::exported_tags;
use super::page::{PageEntry, PageImage, StatedSize};
use crate::assets::cut_sheet::Unapplied;
use crate::assets::files::{Failure, Files};
use crate::assets::tags::{Direction, NamedAnimation, Tag};
use crate::document::Document;
use crate::element::{Element, Scalar, about, spelt};

/// One file of an atlas.
enum List {
    Found(Arc<Document>),
    Missing(Problem),
    Damaged(Problem),
}

/// The fields of a frame that an engine applies and a scene does not: its pivot, its nine-patch
/// borders and its polygon.
const UNAPPLIED: [&str; 6] =
    ["pivot", "anchor", "borders", "scale9Borders", "vertices", "triangles"];

/// TexturePacker writes this for every frame whose pivot was never moved.
const DEFAULT_PIVOT: &str = "{x: 0.5, y: 0.5}";

pub(super) fn read(first: &Arc<Document>, atlas: &mut AtlasBuilder<'_>) -> Result<(), Problem> {
    let mut reader = Reader { atlas, durations: Vec::new() };
    let mut documents = Vec::new();
    for list in lists(first, &reader.atlas.images.files, &mut Vec::new()) {
        match list {
            List::Found(document) => {
                reader.add_list(document.root())?;
                documents.push(document);
            }
            List::Missing(problem) => reader.atlas.add_missing_list(problem),
            List::Damaged(problem) => return Err(problem),
        }
    }
    reader.add_animations(&documents);
    Ok(())
}

/// A file and the others of its multipack, in the order that their frames are numbered in. Every
/// path that names one is added to `paths`.
fn lists(first: &Arc<Document>, files: &Files, paths: &mut Vec<PathBuf>) -> Vec<List> {
    // The files of a multipack all name each other, so skip those that have been read.
    let mut met = HashSet::from([files.identity(first.root().file())]);
    let (mut waiting, mut lists) = (VecDeque::from([List::Found(first.clone())]), Vec::new());
    while let Some(list) = waiting.pop_front() {
        if let List::Found(document) = &list {
            let related = related_packs(document.root()).unwrap_or_else(|problem| {
                waiting.push_back(List::Damaged(problem));
                Vec::new()
            });
            for (node, path) in related {
                if met.insert(files.identity(&path)) {
                    waiting.push_back(match files.document(&path) {
                        Ok(other) => List::Found(other),
                        Err(Failure::Content(error)) => List::Damaged(error.problems()[0].clone()),
                        Err(Failure::File(error)) => {
                            let problem = node.problem(files.unreadable(&path, &error));
                            match error {
                                FileError::NotFound(_) => List::Missing(problem),
                                _ => List::Damaged(problem),
                            }
                        }
                    });
                }
                paths.push(path);
            }
        }
        lists.push(list);
    }
    lists
}

fn related_packs(root: Element<'_>) -> Result<Vec<(Node<'_>, PathBuf)>, Problem> {
    let Some(meta) = root.child("meta")? else { return Ok(Vec::new()) };
    let mut related = Vec::new();
    for node in meta.items("related_multi_packs")? {
        let written = String::from_json(node).map_err(|why| node.problem(why))?;
        related.push((node, beside(root.file(), &written)));
    }
    Ok(related)
}

/// The two objects that describe a page. In Phaser's multipack they are the same.
struct JsonPage<'a> {
    /// It has the `frames`.
    content: Element<'a>,
    /// It has the `image` and the `size`.
    meta: Element<'a>,
}

fn pages(root: Element<'_>) -> Result<Vec<JsonPage<'_>>, Problem> {
    if root.has("textures") {
        let pages = root.list("textures")?.into_iter();
        return Ok(pages.map(|page| JsonPage { content: page, meta: page }).collect());
    }
    Ok(vec![JsonPage { content: root, meta: root.child("meta")?.unwrap_or(root) }])
}

fn page_image(meta: Element<'_>, pages: usize) -> PageImage {
    let written = meta.path("image").unwrap_or_default();
    PageImage { list: meta.file().into(), written, is_only_page: pages == 1 }
}

struct Reader<'a, 'i> {
    atlas: &'a mut AtlasBuilder<'i>,
    /// By frame number.
    durations: Vec<u32>,
}

impl Reader<'_, '_> {
    fn add_list(&mut self, root: Element<'_>) -> Result<(), Problem> {
        let (base, pages) = (self.durations.len(), pages(root)?);
        for page in &pages {
            self.add_page(page, pages.len())?;
        }
        match root.child("meta")? {
            Some(meta) => self.add_tags(root, meta, base),
            None => Ok(()),
        }
    }

    fn add_page(&mut self, page: &JsonPage<'_>, pages: usize) -> Result<(), Problem> {
        let JsonPage { content, meta } = *page;
        let Some(frames) = content.member("frames") else {
            return Err(content.problem("this is not an Aseprite or TexturePacker JSON export"));
        };
        let size = match meta.child("size")? {
            Some(size) => {
                Some(StatedSize { size: sides(size)?, place: size.problem(""), is_binding: true })
            }
            None => None,
        };
        let (image, place) = (page_image(meta, pages), meta.problem_at("image", ""));
        self.atlas.add_page(&PageEntry { image, place, size, is_premultiplied: false })?;

        let entries: Vec<(String, Element<'_>)> = match frames.kind() {
            Kind::Object => (frames.members())
                .map(|member| Ok((member.name.into(), Element::object(member.value)?)))
                .collect::<Result<_, Problem>>()?,
            _ => (content.list("frames")?.into_iter())
                .map(|entry| Ok((entry.or("filename", String::new())?, entry)))
                .collect::<Result<_, Problem>>()?,
        };
        if let Some((_, entry)) = entries.iter().find(|(_, entry)| entry.has("triangles")) {
            let feature = entry.problem_at("triangles", "packing by polygons");
            self.atlas.images.unsupported.push(feature);
        }
        self.atlas.sheet.unapplied.extend(page_settings(meta));
        let is_aseprites = is_from_aseprite(meta);
        for (name, entry) in entries {
            let frame = frame(entry, is_aseprites)
                .map_err(|problem| about(format_args!("frame {name:?}"), problem))?;
            let number = self.atlas.add_frame(&name, frame, &|| entry.problem_at("frame", ""))?;
            for field in UNAPPLIED {
                let Some(value) = entry.member(field).map(spelt) else { continue };
                if field != "pivot" || value != DEFAULT_PIVOT {
                    self.atlas
                        .sheet
                        .unapplied
                        .push(Unapplied::of_frame(number, &name, field, value));
                }
            }
            self.atlas.sheet.names.push((name, number));
            self.durations.push(entry.or("duration", DURATION)?);
        }
        Ok(())
    }

    /// Adds Aseprite's tags, which are of the frames from number `base` on.
    fn add_tags(
        &mut self,
        root: Element<'_>,
        meta: Element<'_>,
        base: usize,
    ) -> Result<(), Problem> {
        let tags = meta.list("frameTags")?.into_iter().map(tag).collect::<Result<Vec<_>, _>>()?;
        if tags.is_empty() {
            return Ok(());
        }
        let names: Vec<&str> = self.atlas.sheet.names[base..].iter().map(|it| &*it.0).collect();
        let (frames, guesses) = exported_tags::place(&tags, &names, is_from_aseprite(meta));

        let place = meta.problem_at("frameTags", "");
        let durations = &self.durations[base..];
        let animations = NamedAnimation::of_tags(&tags, frames, durations, base as u64, &place);
        self.atlas.sheet.animations.extend(animations.map_err(|why| place.clone().saying(why))?);
        if !guesses.is_empty() {
            // A game may play other frames than are guessed here, so all of them are guarded.
            let lists = [meta.member("frameTags"), root.member("frames")];
            let mut inputs = Vec::from_iter(lists.into_iter().flatten().map(spelt)).join(" ");
            if let Some(page) = self.atlas.sheet.image {
                inputs += &format!(" {:032x}", self.atlas.images.digest(page)?);
            }
            let digest = format!("{:016x}", xxh3_64(inputs.as_bytes()));
            self.atlas.sheet.unapplied.push(Unapplied::of_sheet("guessed tags", digest));
        }
        self.atlas.images.warnings.extend(guesses.into_iter().map(|it| place.clone().saying(it)));
        Ok(())
    }

    /// Adds TexturePacker's `animations`, which name frames on any page.
    fn add_animations(&mut self, documents: &[Arc<Document>]) {
        let sheet = &mut self.atlas.sheet;
        let by_name: HashMap<&str, u64> =
            sheet.names.iter().rev().map(|(name, number)| (&**name, *number)).collect();
        for table in documents.iter().filter_map(|document| document.root().member("animations")) {
            let place = table.problem("");
            for animation in table.members() {
                let step = |node: Node<'_>| match node.as_str().and_then(|it| by_name.get(it)) {
                    Some(&number) => Ok((number, self.durations[number as usize])),
                    None => Err(format!(
                        "animation {:?} has a frame {}, which the atlas does not",
                        animation.name,
                        node.text()
                    )),
                };
                let name = animation.name.into();
                match animation.value.items().map(step).collect::<Result<Vec<_>, _>>() {
                    Ok(steps) if steps.is_empty() => {}
                    Ok(steps) => sheet.animations.push(NamedAnimation::looping(name, steps)),
                    Err(why) => {
                        let playback = Err(place.clone().saying(why));
                        sheet.animations.push(NamedAnimation { name, playback });
                    }
                }
            }
        }
    }
}

/// A page's scale, and Aseprite's slices that have a pivot or a nine-patch centre.
fn page_settings(meta: Element<'_>) -> Vec<Unapplied> {
    // Most tools write the scale in quotes.
    let scale = meta.member("scale").and_then(|it| f64::read(it.as_str().unwrap_or(it.text())));
    let scale = scale.filter(|&scale| scale != 1.0);
    let mut settings = Vec::from_iter(scale.map(|it| Unapplied::of_sheet("scale", it.to_string())));
    for slice in meta.member("slices").into_iter().flat_map(Node::items) {
        let Some(keys) = slice.get("keys") else { continue };
        if keys.items().any(|key| key.get("pivot").or(key.get("center")).is_some()) {
            let name = slice.get("name").and_then(Node::as_str).unwrap_or_default();
            settings.push(Unapplied::of_sheet(format!("slice {name}"), spelt(keys)));
        }
    }
    settings
}

/// Whether an export names Aseprite as its program, or the fork LibreSprite.
fn is_from_aseprite(meta: Element<'_>) -> bool {
    let app = meta.member("app").and_then(Node::as_str).unwrap_or_default().to_lowercase();
    app.contains("aseprite") || app.contains("libresprite")
}

fn frame(entry: Element<'_>, is_aseprites: bool) -> Result<PackedFrame, Problem> {
    let stored = entry.need_child("frame")?;
    let flip = if entry.or("rotated", false)? { CLOCKWISE } else { Flip::default() };
    let (mut start, mut kept) = (corner(stored)?, sides(stored)?);
    let mut offset = [0.0; 2];
    if let Some(trim) = entry.child("spriteSourceSize")? {
        offset = [trim.need("x")?, trim.need("y")?];
        // Aseprite's inner padding widens the stored frame alone, on every side.
        let inner = [trim.or("w", kept[0])?, trim.or("h", kept[1])?];
        let [x, y] = [0, 1].map(|axis| kept[axis].saturating_sub(inner[axis]));
        if x == y && x > 0 && x % 2 == 0 {
            (start, kept) = (start.map(|edge| edge.saturating_add(x / 2)), inner);
        }
    }
    let size = entry.child("sourceSize")?.map_or(Ok(kept), sides)?;
    let ([x, y], [width, height]) = (start, flip.size(kept));
    let rect = TexelRect { x, y, width, height };

    // Cropping leaves an offset behind, which engines ignore in a frame that is not trimmed.
    let is_cropped = entry.member("trimmed").is_some_and(|trimmed| trimmed.text() == "false");
    // Aseprite's Split Grid gives each whole cell its place on the canvas as an offset.
    let is_grid_cell = is_aseprites && kept == size;
    if is_cropped || is_grid_cell {
        return Ok(PackedFrame { rect, flip, offset: [0; 2], size: kept });
    }
    if offset.iter().any(|part: &f64| part.fract() != 0.0) {
        return Err(entry.problem_at("spriteSourceSize", "its x and y must be whole numbers"));
    }
    let frame = PackedFrame { rect, flip, offset: offset.map(|part| part as i64), size };
    if frame.overflows() {
        return Err(entry.problem_at("sourceSize", "the trimmed frame lies outside this size"));
    }
    Ok(frame)
}

fn corner(rect: Element<'_>) -> Result<[u32; 2], Problem> {
    Ok([rect.need("x")?, rect.need("y")?])
}

fn sides(rect: Element<'_>) -> Result<[u32; 2], Problem> {
    Ok([rect.need("w")?, rect.need("h")?])
}

fn tag(written: Element<'_>) -> Result<Tag, Problem> {
    let directions = [
        ("forward", Direction { reverse: false, ping_pong: false }),
        ("reverse", Direction { reverse: true, ping_pong: false }),
        ("pingpong", Direction { reverse: false, ping_pong: true }),
        ("pingpong_reverse", Direction { reverse: true, ping_pong: true }),
    ];
    // Aseprite writes this number in quotes.
    let passes = written.member("repeat").map(|count| {
        u32::parse(count.as_str().unwrap_or(count.text())).map_err(|why| count.problem(why))
    });
    Ok(Tag {
        name: written.need("name")?,
        first: written.need::<u32>("from")? as usize,
        last: written.need::<u32>("to")? as usize,
        direction: written.word("direction", &directions)?,
        passes: passes.transpose()?.unwrap_or(0).try_into().unwrap_or(u16::MAX),
    })
}
