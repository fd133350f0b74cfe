//! The XML of Starling and Sparrow, which Adobe Animate exports and HaxeFlixel reads too.
//!
//! A `SubTexture`'s `x`, `y`, `width` and `height` are as it lies in the page, even if it is
//! rotated. Its `frameX`, `frameY`, `frameWidth` and `frameHeight` are the upright, untrimmed frame,
//! counted from the trimmed part's top left.

use std::collections::{BTreeMap, HashMap};

use laige_core::error::Problem;
use laige_core::flip::Flip;
use laige_core::texture::TexelRect;

use super::builder::{AtlasBuilder, CLOCKWISE, MAX_FRAMES, PackedFrame, TOO_MANY_FRAMES};
use super::numbered::{NumberedName, without_separator};
use super::page::{PageEntry, PageImage, StatedSize};
use crate::assets::cut_sheet::Unapplied;
use crate::element::{Element, about};

pub(super) fn read(root: Element<'_>, atlas: &mut AtlasBuilder<'_>) -> Result<(), Problem> {
    let entries = root.list("SubTexture")?;
    if !matches!(root, Element::Xml(node) if node.name() == "TextureAtlas") && entries.is_empty() {
        return Err(root.problem("this XML is not a Starling or Sparrow atlas"));
    } else if entries.is_empty() && root.child("sprite")?.is_some() {
        let message = "this is TexturePacker's generic XML, which is not supported; export the \
                       atlas for Sparrow and Starling, or as JSON";
        return Err(root.problem(message));
    } else if let Some(entry) = entries.get(MAX_FRAMES) {
        return Err(entry.problem(TOO_MANY_FRAMES));
    }

    let mut size = None;
    if let (Some(width), Some(height)) = (root.get("width")?, root.get("height")?) {
        let place = root.problem_at("width", "");
        size = Some(StatedSize { size: [width, height], place, is_binding: false });
    }
    let (image, place) = (page_image(root), root.problem_at("imagePath", ""));
    atlas.add_page(&PageEntry { image, place, size, is_premultiplied: false })?;

    let (mut names, mut pivots) = (Vec::new(), HashMap::new());
    for entry in entries {
        let name: String = entry.need("name")?;
        let frame = frame(entry).map_err(|it| about(format_args!("frame {name:?}"), it))?;
        let number = atlas.add_frame(&name, frame, &|| entry.problem(""))?;
        // In Starling, a pivot also holds for the later frames of its animation.
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let [x, y] = ["pivotX", "pivotY"].map(|it| entry.get::<f64>(it).unwrap_or_default());
        if x.or(y).is_some() {
            pivots.insert(stem.to_owned(), [x, y].map(|it| it.unwrap_or(0.0) + 0.0));
        }
        if let Some([x, y]) = pivots.get(stem).filter(|&&pivot| pivot != [0.0; 2]) {
            let pivot = Unapplied::of_frame(number, &name, "pivot", format!("({x}, {y})"));
            atlas.sheet.unapplied.push(pivot);
        }
        names.push((name, number));
    }
    add_sequences(&names, atlas);
    // In Starling, the last of a repeated name wins.
    names.reverse();
    atlas.sheet.names = names;
    Ok(())
}

pub(super) fn page_image(root: Element<'_>) -> PageImage {
    let written = root.path("imagePath").unwrap_or_default();
    PageImage { list: root.file().into(), written, is_only_page: true }
}

fn frame(entry: Element<'_>) -> Result<PackedFrame, Problem> {
    let (x, y) = (entry.or("x", 0)?, entry.or("y", 0)?);
    let rect = TexelRect { x, y, width: entry.need("width")?, height: entry.need("height")? };
    let mut flip = if entry.or("rotated", false)? { CLOCKWISE } else { Flip::default() };
    let kept = flip.size(rect.size());

    let (mut offset, mut size) = ([0; 2], kept);
    let untrimmed = [entry.or("frameWidth", 0)?, entry.or("frameHeight", 0)?];
    if !untrimmed.contains(&0) {
        let corner: [i32; 2] = [entry.or("frameX", 0)?, entry.or("frameY", 0)?];
        (offset, size) = (corner.map(|edge| -i64::from(edge)), untrimmed);
    }
    // HaxeFlixel's own two attributes mirror the whole frame.
    for (axis, field, mirrored) in [(0, "flipX", &mut flip.x), (1, "flipY", &mut flip.y)] {
        if entry.or(field, false)? {
            *mirrored = !*mirrored;
            offset[axis] = i64::from(size[axis]) - i64::from(kept[axis]) - offset[axis];
        }
    }
    Ok(PackedFrame { rect, flip, offset, size })
}

/// Makes an animation of each set of names that differ only in the number at their end.
fn add_sequences(names: &[(String, u64)], atlas: &mut AtlasBuilder<'_>) {
    let (mut stems, mut sequences) = (Vec::new(), HashMap::<&str, BTreeMap<u32, u64>>::new());
    for (name, frame) in names {
        let Some((stem, number)) = stem_and_number(name) else { continue };
        let sequence = sequences.entry(stem).or_default();
        if sequence.is_empty() {
            stems.push(stem);
        }
        sequence.insert(number, *frame);
    }
    for stem in stems {
        atlas.add_sequence(without_separator(stem), sequences[stem].values().copied());
    }
}

/// Adobe Animate puts four digits right after a symbol's name, which may itself end in a digit:
/// `punch20007` is frame 7 of `punch2`. More digits that begin with a 0 are all the number's.
fn stem_and_number(name: &str) -> Option<(&str, u32)> {
    let NumberedName { stem, digits, .. } = NumberedName::of(name);
    let of_symbol = if digits.starts_with('0') { 0 } else { digits.len().saturating_sub(4) };
    Some((&name[..stem.len() + of_symbol], digits[of_symbol..].parse().ok()?))
}
