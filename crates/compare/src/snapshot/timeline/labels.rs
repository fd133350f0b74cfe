//! Listing a source's layers, art and facts for its timeline.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use laige_engine::Uv;
use laige_frame::Frame;
use laige_frame::facts::Fact;
use laige_frame::source::Source;
use laige_frame::style::Region;

use super::model::{FrameEntry, FrameOrigin, LayerEntry, SheetEntry, label};

pub(super) fn layers(source: &dyn Source) -> Vec<LayerEntry> {
    let of_map = source.hints().whole_map.iter().flat_map(|map| &map.parallax);
    let parallax: HashMap<&str, _> = of_map.map(|(name, value)| (name.as_str(), *value)).collect();
    let entries = source.run().names.layers.iter().map(|layer| LayerEntry {
        name: layer.name.clone(),
        is_hidden: layer.is_hidden,
        parallax: parallax.get(&*layer.name).copied(),
        plane: None,
    });
    entries.collect()
}

/// The facts that a timeline of this version holds. `shows` tells whether a frame of a sheet does.
pub(super) fn facts(
    source: &dyn Source,
    version: u8,
    shows: impl Fn(&(u32, u64)) -> bool,
) -> Vec<Fact> {
    if version < 3 {
        return Vec::new();
    }
    let counted = source.hints().facts.iter().filter(|fact| fact.frame.as_ref().is_none_or(&shows));
    let mut facts: Vec<Fact> = counted.map(|fact| Fact { frame: None, ..fact.clone() }).collect();
    facts.sort();
    facts.dedup();
    facts
}

/// The sheets of some frames, which are given by sheet and number, with their hashes and regions.
pub(super) fn sheets(
    frame: &Frame,
    art: impl IntoIterator<Item = ((u32, u64), (u64, Region))>,
) -> BTreeMap<Arc<str>, SheetEntry> {
    let (mut sheets, mut first_textures) = (BTreeMap::new(), HashMap::new());
    for ((sheet, number), (hash, Region { texture, rect, uv })) in art {
        let Some(texture) = texture else { continue };
        let (names, size) =
            (&frame.names().sheets[sheet as usize], frame.textures()[texture as usize].size());
        let entry = sheets.entry(names.name.clone()).or_insert_with(|| SheetEntry {
            size: Some(size),
            file: names.file.clone(),
            ..SheetEntry::default()
        });
        if *first_textures.entry(sheet).or_insert(texture) != texture {
            entry.size = None;
        }
        let files = &frame.names().texture_files;
        let file = files.get(texture as usize).cloned().flatten();
        // A trimmed or rotated frame fills a texture of its own, which comes after its page's.
        let is_unpacked = rect.size() == size && uv != Uv::FULL;
        let page = if is_unpacked { files.iter().position(|other| *other == file) } else { None };
        let page = &frame.textures()[page.unwrap_or(texture as usize)];
        let origin = FrameOrigin {
            file,
            size: rect.size(),
            is_whole_image: rect.size() == size && !is_unpacked,
            page: names.file.is_some().then(|| page.clone()),
        };
        entry.frames.insert(number, FrameEntry { art: label(hash), origin: Some(origin) });
    }
    sheets
}
