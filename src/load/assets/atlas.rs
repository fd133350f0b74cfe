//! The JSON that TexturePacker and Aseprite export: hash or array, on one page or several.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::cut_sheet::CutSheet;
use super::image_ref::ImageRef;
use super::images::Images;
use super::tags::{Direction, NamedAnimation, Tag};
use crate::base::error::{Problem, Result};
use crate::base::texture::{Packing, TexelRect};
use crate::frame::style::Region;
use crate::io::files::beside;
use crate::io::json::Kind;
use crate::load::element::{Element, Scalar, about};

/// Milliseconds for a frame that has no duration: Aseprite's own default.
const DURATION: u32 = 100;

/// Reads the atlas that is named at `place`. `image` stands in for that of its first page.
pub(in crate::load) fn read(
    path: &Path,
    place: &Problem,
    image: Option<(PathBuf, Problem)>,
    images: &mut Images,
) -> Result<CutSheet, Problem> {
    // The pages of a multipack all name each other, so each is read once.
    let (mut files, mut met) = (Vec::new(), HashSet::from([images.files.store.identity(path)]));
    let mut waiting = VecDeque::from([(path.to_owned(), place.clone())]);
    while let Some((path, place)) = waiting.pop_front() {
        let file = images.files.named_document(&path, |why| place.saying(why))?;
        if let Some(meta) = file.root().child("meta")? {
            for node in meta.items("related_multi_packs")? {
                let other = beside(&path, &String::from_json(node).map_err(|w| node.problem(w))?);
                if met.insert(images.files.store.identity(&other)) {
                    waiting.push_back((other, node.problem("")));
                }
            }
        }
        files.push(file);
    }

    let mut atlas =
        Atlas { images, image, pages: Vec::new(), frames: Vec::new(), animations: vec![] };
    files.iter().try_for_each(|file| atlas.add_file(file.root()))?;
    let Atlas { pages, frames, mut animations, .. } = atlas;
    let (Some(&image), false) = (pages.first(), frames.is_empty()) else {
        return Err(files[0].root().problem("the atlas has no frame"));
    };
    let by_name: HashMap<&str, usize> =
        frames.iter().enumerate().rev().map(|(index, frame)| (&*frame.name, index)).collect();
    for list in files.iter().filter_map(|file| file.root().member("animations")) {
        for animation in list.members() {
            let mut steps = Vec::new();
            for node in animation.value.items() {
                let Some(&index) = node.as_str().and_then(|name| by_name.get(name)) else {
                    return Err(node.problem(format!("no frame named {}", node.text())));
                };
                steps.push((index as u64, frames[index].duration));
            }
            if !steps.is_empty() {
                animations.push(NamedAnimation::looping(animation.name.into(), steps));
            }
        }
    }
    let (regions, names) =
        frames.into_iter().zip(0..).map(|(frame, n)| (frame.region, (frame.name, n))).unzip();
    Ok(CutSheet { image, regions, names, animations })
}

struct Frame {
    name: String,
    region: Region,
    duration: u32,
}

struct Atlas<'b> {
    images: &'b mut Images,
    /// The sheet's own image, until the first page takes it.
    image: Option<(PathBuf, Problem)>,
    pages: Vec<ImageRef>,
    frames: Vec<Frame>,
    animations: Vec<NamedAnimation>,
}

impl Atlas<'_> {
    fn add_file(&mut self, root: Element<'_>) -> Result<(), Problem> {
        let (base, meta) = (self.frames.len(), root.child("meta")?);
        if root.has("textures") {
            root.list("textures")?.into_iter().try_for_each(|page| self.add_page(page, page))?;
        } else {
            self.add_page(root, meta.unwrap_or(root))?;
        }
        let Some(meta) = meta else { return Ok(()) };
        let tags = meta.list("frameTags")?.into_iter().map(tag).collect::<Result<Vec<_>, _>>()?;
        let durations: Vec<u32> = self.frames[base..].iter().map(|frame| frame.duration).collect();
        let animations = NamedAnimation::of_tags(&tags, &durations, base as u64);
        self.animations.extend(animations.map_err(|why| meta.problem_at("frameTags", why))?);
        Ok(())
    }

    /// `page` has the frames, and `meta` the image.
    fn add_page(&mut self, page: Element<'_>, meta: Element<'_>) -> Result<(), Problem> {
        let Some(frames) = page.member("frames") else {
            return Err(page.problem("this is not an Aseprite or TexturePacker JSON export"));
        };
        let (path, place) = match (self.image.take(), meta.path("image")?) {
            (Some(own), _) => own,
            (None, Some(path)) => (path, meta.problem_at("image", "")),
            (None, None) => return Err(meta.problem("it names no \"image\"; give the sheet one")),
        };
        let image = self.images.add(&path, None, || place.clone());
        let image = image.map_err(|why| place.saying(why))?;
        if let Some(size) = meta.child("size")?
            && let (claimed @ [w, h], [width, height]) = (sides(size)?, image.size)
            && claimed != image.size
        {
            let message = format!("the atlas is for {w}×{h}, but its image is {width}×{height}");
            return Err(size.problem(message));
        }
        self.pages.push(image);

        let entries: Vec<(String, Element<'_>)> = match frames.kind() {
            Kind::Object => (frames.members())
                .map(|member| Ok((member.name.into(), Element::object(member.value)?)))
                .collect::<Result<_, Problem>>()?,
            _ => (page.list("frames")?.into_iter())
                .map(|entry| Ok((entry.or("filename", String::new())?, entry)))
                .collect::<Result<_, Problem>>()?,
        };
        if let Some((_, entry)) = entries.iter().find(|(_, entry)| entry.has("triangles")) {
            self.images.unsupported.push(entry.problem_at("triangles", "packing by polygons"));
        }
        for (name, entry) in entries {
            let region = (self.region(entry, image))
                .map_err(|problem| about(format_args!("frame {name:?}"), problem))?;
            self.frames.push(Frame { name, region, duration: entry.or("duration", DURATION)? });
        }
        Ok(())
    }

    /// The texels of a frame, upright and untrimmed. A trimmed or rotated frame gets a texture of
    /// its own, though its UV still says where it lies in the page.
    fn region(&mut self, entry: Element<'_>, page: ImageRef) -> Result<Region, Problem> {
        let (stored, turned) = (entry.need_child("frame")?, entry.or("rotated", false)?);
        let (mut start, mut kept) = (corner(stored)?, sides(stored)?);
        let mut offset = [0; 2];
        if let Some(trim) = entry.child("spriteSourceSize")? {
            offset = corner(trim)?;
            // Aseprite's inner padding widens the stored frame alone, on every side.
            let inner = [trim.or("w", kept[0])?, trim.or("h", kept[1])?];
            let [x, y] = [0, 1].map(|axis| kept[axis].saturating_sub(inner[axis]));
            if x == y && x > 0 && x % 2 == 0 {
                (start, kept) = (start.map(|edge| edge.saturating_add(x / 2)), inner);
            }
        }
        let size = entry.child("sourceSize")?.map_or(Ok(kept), sides)?;

        let ([x, y], [w, h]) = (start, kept);
        let [width, height] = if turned { [h, w] } else { kept };
        let rect = TexelRect { x, y, width, height };
        if !rect.fits(page.size) {
            let [width, height] = page.size;
            return Err(stored.problem(format!("it lies outside its {width}×{height} image")));
        }
        if !(TexelRect { x: offset[0], y: offset[1], width: w, height: h }).fits(size) {
            return Err(entry.problem_at("sourceSize", "the trimmed frame lies outside this size"));
        }
        if let Some(region) = page.part(rect).filter(|_| !turned && kept == size) {
            return Ok(region);
        }
        let image = self.images.add_unpacked(page, Packing { rect, turned, offset }, size);
        let image = image.map_err(|why| entry.problem(why))?;
        Ok(Region { uv: rect.uv(page.size), ..image.whole() })
    }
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
