//! Loading the levels of a project one after another, without parsing it for each.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::element::Tree;
use super::{LoadOptions, load, read};
use crate::base::error::Result;
use crate::scene::SceneModel;

/// Loads as [`file`](super::file) does, and keeps the project of the last level.
#[derive(Default)]
pub(crate) struct Loader(Option<Project>);

struct Project {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    tree: Tree,
    /// Times are too coarse to show every edit, so a level that comes again is read again.
    served: HashSet<String>,
}

impl Loader {
    pub(crate) fn load(&mut self, path: &Path, options: &LoadOptions) -> Result<SceneModel> {
        let kept = self.0.take();
        let Some(level) = &options.level else { return super::file(path, options) };
        let stamp = path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let is_fresh = |kept: &Project| {
            kept.path == path && kept.stamp == stamp && !kept.served.contains(level)
        };
        let project = self.0.insert(match kept.filter(is_fresh) {
            Some(kept) => kept,
            None => Project { path: path.into(), stamp, tree: read(path)?, served: HashSet::new() },
        });
        project.served.insert(level.clone());
        load(&project.tree, options)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Loader").field(&self.0.as_ref().map(|project| &project.path)).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::trace::trace_files;

    #[test]
    fn a_project_is_read_once_for_its_levels_and_again_after_an_edit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.ldtk");
        let save = |width: u32| {
            let levels = ["A", "B", "C"].map(|name| {
                serde_json::json!({ "identifier": name, "pxWid": width, "pxHei": 1, "layerInstances": [] })
            });
            let project = serde_json::json!({ "defs": {}, "levels": levels });
            std::fs::write(&path, project.to_string()).unwrap();
        };
        let mut loader = Loader::default();
        let mut width_and_reads = |level: &str| {
            let options = LoadOptions::default().level(level);
            let (scene, files) = trace_files(|| loader.load(&path, &options));
            (scene.unwrap().view.size[0], files.len())
        };
        save(1);
        assert_eq!([width_and_reads("A"), width_and_reads("B")], [(1, 1), (1, 0)]);
        save(2);
        assert_eq!(width_and_reads("A"), (2, 1));
        save(30);
        assert_eq!([width_and_reads("B"), width_and_reads("C")], [(30, 1), (30, 0)]);
    }
}
