//! The list of an LDtk project's levels, and finding one by name in constant time.

use std::collections::HashMap;

use super::element::Element;
use super::unique_names::UniqueNames;
use laige_core::error::{Problem, Result};
use laige_core::io::json::Bookmark;

#[derive(Default)]
pub(crate) struct Levels {
    /// World by world, in the editor's order.
    pub(crate) all: Vec<Level>,
    /// Indices into `all`, by name.
    by_name: HashMap<String, usize>,
    /// The same, by `WORLD/LEVEL` and by iid.
    by_alias: HashMap<String, usize>,
}

pub(crate) struct Level {
    /// No two levels share it, even in different worlds.
    pub(crate) name: String,
    entry: Bookmark,
}

impl Levels {
    pub(crate) fn read(project: Element<'_>) -> Result<Self, Problem> {
        let (mut levels, mut names) = (Self::default(), UniqueNames::default());
        for world in [project].into_iter().chain(project.list("worlds")?) {
            let world_name = world.text("identifier")?;
            for node in world.items("levels")? {
                let (entry, index) = (Element::object(node)?, levels.all.len());
                let written: String = entry.need("identifier")?;
                let name = names.claim(&written, entry.or("uid", index as i32 + 1)?);
                let in_world = world_name.as_ref().map(|world| format!("{world}/{written}"));
                for alias in [in_world, entry.text("iid")?].into_iter().flatten() {
                    levels.by_alias.entry(alias).or_insert(index);
                }
                levels.by_name.insert(name.clone(), index);
                levels.all.push(Level { name, entry: node.bookmark() });
            }
        }
        Ok(levels)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|level| level.name.as_str())
    }

    /// The level with this name, `WORLD/LEVEL` or iid.
    pub(crate) fn find(&self, name: &str) -> Option<&Level> {
        let index = self.by_name.get(name).or(self.by_alias.get(name))?;
        Some(&self.all[*index])
    }
}

impl Level {
    /// Its entry in the project that it was listed from.
    pub(crate) fn entry<'a>(&self, project: Element<'a>) -> Element<'a> {
        match project {
            Element::Json(root) => Element::Json(root.at(self.entry)),
            Element::Xml(_) => unreachable!("only JSON has lists of levels"),
        }
    }
}
