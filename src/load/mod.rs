//! Reading files into a [`Scene`]. Every mistake is reported with its place in its file.

mod aseprite;
mod atlas;
mod builder;
mod clip;
mod element;
mod images;
mod inflate;
mod ldtk;
mod loader;
mod map;
mod native;
mod options;
pub(crate) mod survey;
mod tiled;
mod xml;

use std::path::Path;

use crate::error::{Error, Result};
use crate::read::files::has_extension;
use crate::read::json;
use crate::read::source::Source;
use crate::scene::Scene;
use element::Tree;
pub(crate) use loader::Loader;
pub use options::LoadOptions;
use survey::Format;

impl Scene {
    /// Loads a JSON scene, a Tiled map or the first level of an LDtk project, with its images. The
    /// error lists every problem that could be found.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Loads a file with options.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        load(&read(path.as_ref())?, options)
    }

    /// Loads each scene in a file in turn, and parses the file once: every level of an LDtk project
    /// unless the options pick one, and the one scene of any other file.
    pub fn load_each(
        path: &Path,
        options: &LoadOptions,
    ) -> Result<impl Iterator<Item = Result<Self>> + use<>> {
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

    /// Loads a JSON scene as if it were the file at `path`, which need not exist: errors name it,
    /// and images are found from its folder.
    pub fn from_json(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        let document = json::Document::parse(Source::from_bytes(path.as_ref(), text.into())?)?;
        load(&Tree::Json(document), &LoadOptions::default())
    }

    /// A JSON Schema of the scene format, with descriptions, for editors to complete and check by.
    pub fn json_schema() -> String {
        native::schema()
    }
}

fn read(path: &Path) -> Result<Tree> {
    if aseprite::is_named(path) {
        let message = "this is an Aseprite file; name it as the \"image\" of a sheet in a scene";
        return Err(Error::in_file(path, message));
    }
    Tree::parse(Source::read(path)?)
}

fn load(tree: &Tree, options: &LoadOptions) -> Result<Scene> {
    let root = tree.root();
    let is_named_as_map = ["tmx", "tmj", "ldtk"].iter().any(|end| has_extension(root.file(), end));
    match (tree, Format::of(root)) {
        (Tree::Json(document), Format::Other) if !is_named_as_map => {
            native::load(document, options)
        }
        _ => map::load(root, options),
    }
}
