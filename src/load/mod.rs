//! Reading files into a [`SceneModel`]. Every mistake is reported with its place in its file.

mod aseprite;
mod atlas;
mod builder;
mod clip;
mod element;
mod images;
mod ldtk;
mod loader;
mod map;
mod native;
mod options;
pub(crate) mod survey;
mod tiled;

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::io::files::has_extension;
use crate::io::json;
use crate::io::text_file::TextFile;
use crate::scene::SceneModel;
use element::Tree;
pub(crate) use loader::Loader;
pub use options::LoadOptions;
use survey::Format;

/// Loads a JSON scene, a Tiled map or a level of an LDtk project, with its images.
pub(crate) fn file(path: &Path, options: &LoadOptions) -> Result<SceneModel> {
    load(&read(path)?, options)
}

/// Loads each scene in a file in turn, and parses the file once.
pub(crate) fn each(
    path: &Path,
    options: &LoadOptions,
) -> Result<impl Iterator<Item = Result<SceneModel>> + use<>> {
    let tree = read(path)?;
    let mut each = Vec::new();
    if options.level.is_none() && Format::of(tree.root()) == Format::Ldtk {
        let names = ldtk::level_names(tree.root())?;
        each.extend(names.into_iter().map(|name| options.clone().level(name)));
    }
    if each.is_empty() {
        each.push(options.clone());
    }
    Ok(each.into_iter().map(move |options| load(&tree, &options)))
}

/// Loads JSON text as if it were the file at `path`.
pub(crate) fn json_text(text: &str, path: &Path) -> Result<SceneModel> {
    let document = json::Document::parse(TextFile::from_bytes(path, text.into())?)?;
    load(&Tree::Json(document), &LoadOptions::default())
}

pub(crate) fn json_schema() -> String {
    native::schema()
}

fn read(path: &Path) -> Result<Tree> {
    if aseprite::is_named(path) {
        let message = "this is an Aseprite file; name it as the \"image\" of a sheet in a scene";
        return Err(Error::in_file(path, message));
    }
    Tree::parse(TextFile::read(path)?)
}

fn load(tree: &Tree, options: &LoadOptions) -> Result<SceneModel> {
    let root = tree.root();
    let is_named_as_map = ["tmx", "tmj", "ldtk"].iter().any(|end| has_extension(root.file(), end));
    match (tree, Format::of(root)) {
        (Tree::Json(document), Format::Other) if !is_named_as_map => {
            native::load(document, options)
        }
        _ => map::load(root, options),
    }
}
