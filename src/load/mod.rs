//! Reading files into a [`SceneModel`]. Every mistake is reported with its place in its file.
//!
//! - [`native`] reads the JSON scene format, and [`tiled`] and [`ldtk`] read editors' maps. Those
//!   two share [`map`]. [`import`] picks between them, and [`whole_map`] makes a scene of a map
//!   alone.
//! - All three fill a [`builder::Builder`], and get their files and images through [`assets`].
//!   A map that is used as an image is drawn by [`map_images`].
//! - [`detect()`] tells what a file is, and [`reach()`] what it depends on, without loading it.

mod assets;
mod builder;
mod detect;
mod document;
mod element;
mod format;
mod import;
mod ldtk;
mod levels;
mod map;
mod map_images;
mod native;
mod options;
mod reach;
mod recording;
#[cfg(test)]
mod tests;
mod tiled;
mod unique_names;
mod whole_map;

use std::path::Path;

use crate::base::error::Result;
use crate::io::files::has_extension;
use crate::io::text_file::TextFile;
use crate::scene::model::SceneModel;
pub(crate) use detect::{FileKind, detect};
use document::Document;
use format::Format;
pub use options::LoadOptions;
pub(crate) use reach::reach;
pub(crate) use recording::{is_recording, recording};

/// Loads a JSON scene, a Tiled map or world, or a level of an LDtk project, with its images.
pub(crate) fn file(path: &Path, options: &LoadOptions) -> Result<SceneModel> {
    load(&*options.read(path)?, options)
}

/// Loads each scene in a file in turn, and parses the file once.
pub(crate) fn each(
    path: &Path,
    options: &LoadOptions,
) -> Result<impl Iterator<Item = Result<SceneModel>> + use<>> {
    let document = options.read(path)?;
    let mut each = Vec::new();
    if options.level.is_none() && Format::of(document.root()) == Format::Ldtk {
        each.extend(document.levels()?.names().map(|name| options.clone().level(name)));
    }
    if each.is_empty() {
        each.push(options.clone());
    }
    Ok(each.into_iter().map(move |options| load(&document, &options)))
}

/// Loads JSON text as if it were the file at `path`.
pub(crate) fn json_text(text: &str, path: &Path) -> Result<SceneModel> {
    let document = Document::parse_json(TextFile::from_bytes(path, text.into())?)?;
    load(&document, &LoadOptions::default())
}

pub(crate) fn json_schema() -> String {
    native::schema()
}

fn load(document: &Document, options: &LoadOptions) -> Result<SceneModel> {
    let root = document.root();
    let is_named_as_map =
        ["tmx", "tmj", "world", "ldtk"].iter().any(|end| has_extension(root.file(), end));
    match (document.as_json(), Format::of(root)) {
        (Some(json), Format::Other) if !is_named_as_map => native::load(json, options),
        _ => whole_map::load(document, options),
    }
}
