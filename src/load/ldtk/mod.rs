//! LDtk projects, from 0.9 to 1.5. One level is one map.
//!
//! LDtk saves the tiles that its rules produce, so no rule is run here.

mod layers;
mod pictures;
mod tilesets;

use std::collections::HashMap;

use glam::DVec2;

use super::element::{Element, Tree, about};
use super::map::{Import, Map, Plane, UniqueNames, Visibility};
use crate::base::color::Color;
use crate::base::error::{Problem, Result};
use crate::base::limits::TILE_SIDE;
use crate::base::text::{counted, suggestion};
use crate::frame::view::Projection;
use tilesets::Tilesets;

/// A level as the project lists it.
struct Listed<'a> {
    /// No two levels share it, even in different worlds.
    name: String,
    /// The other names that pick it: `WORLD/LEVEL`, and its iid.
    aliases: [Option<String>; 2],
    element: Element<'a>,
}

fn levels(project: Element<'_>) -> Result<Vec<Listed<'_>>, Problem> {
    let (mut levels, mut names) = (Vec::new(), UniqueNames::default());
    for world in [project].into_iter().chain(project.list("worlds")?) {
        let world_name = world.text("identifier")?;
        for element in world.list("levels")? {
            let name: String = element.need("identifier")?;
            let in_world = world_name.as_ref().map(|world| format!("{world}/{name}"));
            let name = names.claim(&name, element.or("uid", levels.len() as i32 + 1)?);
            levels.push(Listed { name, aliases: [in_world, element.text("iid")?], element });
        }
    }
    Ok(levels)
}

pub(super) fn level_names(project: Element<'_>) -> Result<Vec<String>, Problem> {
    Ok(levels(project)?.into_iter().map(|level| level.name).collect())
}

/// The level with this name, or else the first.
fn pick<'a>(
    project: Element<'a>,
    wanted: Option<&str>,
    import: &mut Import<'_>,
) -> Result<Listed<'a>, Problem> {
    const MOST_LISTED: usize = 12;
    let mut levels = levels(project)?;
    let of_file = |message: String| Problem::new(message).in_file(project.file());
    let mut listed: Vec<String> =
        levels.iter().take(MOST_LISTED).map(|level| format!("{:?}", level.name)).collect();
    listed.extend((levels.len() > MOST_LISTED).then(|| "…".into()));
    let has = format!("the project has {}", counted(levels.len() as u64, "level"));
    let listed = listed.join(", ");
    let index = match wanted {
        _ if levels.is_empty() => return Err(of_file(has)),
        None if levels.len() == 1 => 0,
        None => {
            let pick = if import.host.is_some() { "\"level\"" } else { "--level" };
            let note = format!("{has}, and this is the first; {pick} picks one of {listed}");
            import.builder.scene.warnings.push(of_file(note));
            0
        }
        Some(name) => (levels.iter().position(|level| level.name == name))
            .or_else(|| levels.iter().position(|l| l.aliases.iter().flatten().any(|a| a == name)))
            .ok_or_else(|| {
                let hint = suggestion(name, levels.iter().map(|level| level.name.as_str()));
                let hint = hint.unwrap_or_else(|| format!("; {has}: {listed}"));
                of_file(format!("no level named {name:?}{hint}"))
            })?,
    };
    Ok(levels.swap_remove(index))
}

/// One kind of a project's definitions, by uid.
struct Definitions<'a> {
    what: &'static str,
    by_uid: HashMap<i32, Element<'a>>,
}

impl<'a> Definitions<'a> {
    fn read(all: Element<'a>, list: &str, what: &'static str) -> Result<Self, Problem> {
        let entries = all.list(list)?.into_iter().map(|entry| Ok((entry.need("uid")?, entry)));
        Ok(Self { what, by_uid: entries.collect::<Result<_, Problem>>()? })
    }

    /// The definition whose uid is in a field of `user`.
    fn of(&self, user: Element<'_>, field: &str) -> Result<Element<'a>, Problem> {
        let uid = user.need(field)?;
        let unknown = || user.problem_at(field, format!("no {} has the uid {uid}", self.what));
        self.by_uid.get(&uid).copied().ok_or_else(unknown)
    }
}

/// A level while its layers are read.
struct Reader<'a, 'i, 'b> {
    import: &'i mut Import<'b>,
    project: Element<'a>,
    plane: Plane,
    /// The level's, in pixels.
    size: DVec2,
    layers: Definitions<'a>,
    entities: Definitions<'a>,
    tilesets: Tilesets<'a>,
    /// The quads that pictures have been cut into so far.
    pieces: u64,
}

pub(super) fn import(
    project: Element<'_>,
    level: Option<&str>,
    import: &mut Import<'_>,
) -> Result<Map, Problem> {
    let Listed { name, element, .. } = pick(project, level, import)?;
    let in_level = |problem| about(format_args!("level {name:?}"), problem);
    let own_file = match element.path("externalRelPath")? {
        Some(path) if !element.has("layerInstances") => {
            Some(Tree::named(&path, |why| in_level(element.problem_at("externalRelPath", why)))?)
        }
        _ => None,
    };
    let level = own_file.as_ref().map_or(element, Tree::root);
    if !level.has("layerInstances") {
        return Err(in_level(level.missing("layerInstances")));
    }

    let definitions = project.need_child("defs")?;
    let has_grid = project.has("defaultGridSize");
    let grid = if has_grid { project.within("defaultGridSize", 1..=TILE_SIDE)? } else { 16 };
    let plane =
        Plane::new(Projection::Orthogonal, DVec2::splat(grid.into()), DVec2::ZERO, import.host);
    let [width, height] = ["pxWid", "pxHei"].map(|side| level.within(side, 1..=1 << 24));
    let mut reader = Reader {
        import,
        project,
        plane,
        size: DVec2::new(width?.into(), height?.into()),
        layers: Definitions::read(definitions, "layers", "layer")?,
        entities: Definitions::read(definitions, "entities", "entity")?,
        tilesets: Tilesets::new(Definitions::read(definitions, "tilesets", "tileset")?),
        pieces: 0,
    };

    let has_background = reader.import.filter.root() == Visibility::Drawn;
    let added = reader.add_background(level).map_err(in_level);
    reader.import.keep(added);
    let mut names = UniqueNames::default();
    for instance in level.list("layerInstances")?.into_iter().rev() {
        let added = reader.add_layer(instance, &mut names).map_err(in_level);
        reader.import.keep(added);
        if reader.import.has_given_up() {
            break;
        }
    }
    let background = color(level, "__bgColor")?.filter(|_| has_background);
    Ok(Map { plane, canvas: [DVec2::ZERO, reader.size], background, groups: Vec::new() })
}

fn color(element: Element<'_>, field: &str) -> Result<Option<Color>, Problem> {
    let parse = |text: String| {
        Color::parse(&text).ok_or_else(|| element.problem_at(field, "a colour is #rrggbb"))
    };
    element.text(field)?.map(parse).transpose()
}
