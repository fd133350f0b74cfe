//! Reading a budgets file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::metric::Metric;
use crate::api::Scene;
use laige_core::error::{Problem, Result};
use laige_core::io::files;
use laige_core::io::json::Document;
use laige_core::io::json::decode::List;
use laige_core::io::json::record::{check_version, record};
use laige_core::io::json::scalars::{real, whole, words};
use laige_core::io::text_file::TextFile;
use laige_core::text::slashed;
use laige_import::LoadOptions;

/// A named limit on one metric of one scene.
#[derive(Clone, Debug)]
pub struct Budget {
    name: String,
    scene: PathBuf,
    options: LoadOptions,
    /// Where the scene is named.
    place: Problem,
    metric: Metric,
    max: f64,
}

impl Budget {
    /// Reads a budgets file, which has at least one. The error lists every mistake in it.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        read(&Document::parse(TextFile::read(path.as_ref())?)?)
    }

    /// Its name, which is unique in its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it limits.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The greatest value that keeps within it.
    pub fn max(&self) -> f64 {
        self.max
    }

    /// Loads the scene that it is about.
    pub fn load_scene(&self) -> Result<Scene> {
        // A wrong path is a mistake in the budgets file, so it is reported there.
        if let Err(why) = files::open(&self.scene) {
            let message = format!("cannot load {:?}: {why}", slashed(&self.scene));
            return Err(self.place.clone().saying(message).into());
        }
        Scene::load_with(&self.scene, &self.options)
    }
}

whole!(Version(u32), 1, 1);
real!(Max, 0.0, 1e15, "from 0 to 10^15");
words!(Metric {
    "quads" => Metric::Quads,
    "visible_quads" => Metric::VisibleQuads,
    "draw_calls" => Metric::DrawCalls,
    "overdraw" => Metric::Overdraw,
    "allocations" => Metric::Allocations,
    "declare_ms" => Metric::DeclareMs,
    "render_ms" => Metric::RenderMs,
});

record! {
    /// Limits on what scenes may cost.
    struct File {
        /// The version of this format.
        version: Version,
        /// The limits, in the order in which they are measured.
        budgets(required): List<'a, Entry<'a>>,
    }

    /// A limit on one metric of one scene.
    struct Entry {
        /// What the command line and the results call it.
        name(required): &'a str,
        /// The scene's path, from this file's folder.
        scene(required): &'a str,
        /// The level, if the scene is a project with several.
        level: &'a str,
        /// What is measured.
        metric(required): Metric,
        /// The greatest value that passes.
        max(required): Max,
    }
}

fn read(document: &Document) -> Result<Vec<Budget>> {
    check_version(document.root())?;
    let (mut budgets, mut names) = (Vec::new(), HashSet::new());
    if let Some(file) = document.root().decode::<File<'_>>()
        && let Some(entries) = file.budgets.as_ref()
    {
        if entries.is_empty() {
            file.budgets.report("there are no budgets, so nothing would be checked");
        }
        for entry in entries.iter().filter_map(|(_, entry)| entry) {
            match entry.name.get() {
                Some("") => entry.name.report("a name cannot be empty"),
                Some(name) if !names.insert(name) => {
                    entry.name.report(format!("another budget is named {name:?}"));
                }
                _ => budgets.extend(resolve(&entry, &document.source.path)),
            }
        }
    }
    document.verdict().map(|()| budgets)
}

fn resolve(entry: &Entry<'_>, file: &Path) -> Option<Budget> {
    let (node, scene) = entry.scene.placed()?;
    Some(Budget {
        name: entry.name.get()?.into(),
        scene: files::beside(file, scene),
        options: entry.level.get().into_iter().fold(LoadOptions::default(), LoadOptions::level),
        place: node.problem(""),
        metric: entry.metric.get()?,
        max: entry.max.get()?.0,
    })
}
