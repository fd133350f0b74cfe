//! A parsed XML or JSON file.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use laige_core::error::{Error, Problem, Result};
use laige_core::io::text_file::TextFile;
use laige_core::io::{json, xml};

use super::element::Element;
use super::format::GODOT;
use super::levels::Levels;

pub(crate) struct Document {
    tree: Tree,
    /// An LDtk project's levels are listed once, however many of them are loaded.
    levels: OnceLock<Result<Levels, Problem>>,
    summaries: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

enum Tree {
    Xml(xml::Document),
    Json(json::Document),
}

impl Document {
    /// The syntax is told from the text, whatever the file is called.
    pub(crate) fn parse(source: TextFile) -> Result<Self> {
        let text = source.text.trim_start();
        if text.starts_with("[gd_scene") || text.starts_with("[gd_resource") {
            return Err(Error::in_file(&source.path, format!("this is {GODOT}")));
        }
        // A merge conflict's marker also starts with `<`.
        if text.starts_with('<') && !text.starts_with("<<") {
            Ok(Self::of(Tree::Xml(xml::Document::parse(source)?)))
        } else {
            Self::parse_json(source)
        }
    }

    pub(crate) fn parse_json(source: TextFile) -> Result<Self> {
        Ok(Self::of(Tree::Json(json::Document::parse(source)?)))
    }

    fn of(tree: Tree) -> Self {
        Self { tree, levels: OnceLock::new(), summaries: Mutex::default() }
    }

    /// Returns `read(root)`, cached by its result type, since a hundred maps may name one tileset.
    pub(crate) fn summary<T: Any + Send + Sync>(&self, read: fn(Element<'_>) -> T) -> Arc<T> {
        let mut summaries = self.summaries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = summaries.iter().find_map(|summary| summary.clone().downcast().ok()) {
            return known;
        }
        let summary = Arc::new(read(self.root()));
        summaries.push(summary.clone());
        summary
    }

    pub(crate) fn root(&self) -> Element<'_> {
        match &self.tree {
            Tree::Xml(document) => Element::Xml(document.root()),
            Tree::Json(document) => Element::Json(document.root()),
        }
    }

    pub(crate) fn as_json(&self) -> Option<&json::Document> {
        match &self.tree {
            Tree::Xml(_) => None,
            Tree::Json(document) => Some(document),
        }
    }

    /// Its levels, if it is an LDtk project.
    pub(crate) fn levels(&self) -> Result<&Levels, Problem> {
        self.levels.get_or_init(|| Levels::read(self.root())).as_ref().map_err(Problem::clone)
    }
}
