//! Reading files into a [`Scene`]. Every mistake is reported with its place in its file.

mod builder;
pub(crate) mod codecs;
pub(crate) mod files;
mod images;
pub(crate) mod json;
mod native;
pub(crate) mod source;
pub(crate) mod survey;

use std::path::Path;

use crate::error::Result;
use crate::scene::Scene;
use json::Document;
use source::Source;

/// How files are loaded.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    level: Option<String>,
}

impl LoadOptions {
    /// Picks a level of a project that has several.
    #[must_use]
    pub fn level(self, name: impl Into<String>) -> Self {
        Self { level: Some(name.into()) }
    }
}

impl Scene {
    /// Loads a scene file and its images. The error lists every problem that could be found.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Loads a scene file with options.
    pub fn load_with(path: impl AsRef<Path>, _options: &LoadOptions) -> Result<Self> {
        native::load(&Document::parse(Source::read(path.as_ref())?)?)
    }

    /// Loads a JSON scene as if it were the file at `path`, which need not exist: errors name it,
    /// and images are found from its folder.
    pub fn from_json(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        native::load(&Document::parse(Source::from_bytes(path.as_ref(), text.into())?)?)
    }

    /// A JSON Schema of the scene format, with descriptions, for editors to complete and check by.
    pub fn json_schema() -> String {
        native::schema()
    }
}
