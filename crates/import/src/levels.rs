//! The list of an LDtk project's levels, and finding one by name in constant time.

use std::collections::HashMap;

use laige_core::error::{Problem, Result};
use laige_core::io::json::{Bookmark, Node};

use super::element::Element;
use super::unique_names::UniqueNames;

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
    /// The editor's id for it.
    pub(crate) iid: Option<String>,
    /// Its place in its world, unless it is the first of a row or a column.
    pub(crate) place: Option<String>,
    entry: Bookmark,
}

impl Levels {
    pub(crate) fn read(project: Element<'_>) -> Result<Self, Problem> {
        let (mut levels, mut names) = (Self::default(), UniqueNames::default());
        for world in [project].into_iter().chain(project.list("worlds")?) {
            let world_name = world.text("identifier")?;
            let layout = world.member("worldLayout").and_then(Node::as_str).unwrap_or_default();
            let mut previous = None;
            for node in world.items("levels")? {
                let (entry, index) = (Element::object(node)?, levels.all.len());
                let written: String = entry.need("identifier")?;
                let (uid, iid) = (entry.or("uid", index as i32 + 1)?, entry.text("iid")?);
                let name = names.claim(&written, uid);
                let in_world = world_name.as_ref().map(|world| format!("{world}/{written}"));
                for alias in [in_world, iid.clone()].into_iter().flatten() {
                    levels.by_alias.entry(alias).or_insert(index);
                }
                levels.by_name.insert(name.clone(), index);
                let mut place = place(entry, layout, previous.replace(uid));
                if let (Some(place), Some(_), Some(iid)) =
                    (&mut place, &world_name, world.text("iid")?)
                {
                    *place += &format!(" in {iid}");
                }
                levels.all.push(Level { name, iid, place, entry: node.bookmark() });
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

/// Describes a level's place. In a row or a column, only the level before it tells that: its uid
/// is `previous`.
fn place(level: Element<'_>, layout: &str, previous: Option<i32>) -> Option<String> {
    let number = |field| level.member(field).and_then(Node::as_f64);
    match layout {
        "LinearHorizontal" => Some(format!("right of the level with uid {}", previous?)),
        "LinearVertical" => Some(format!("below the level with uid {}", previous?)),
        _ => {
            let at = format!("({}, {})", number("worldX")?, number("worldY")?);
            match number("worldDepth").filter(|&depth| depth != 0.0) {
                Some(depth) => Some(format!("{at} at depth {depth}")),
                None => Some(at),
            }
        }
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
