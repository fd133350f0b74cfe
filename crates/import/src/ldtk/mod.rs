//! LDtk projects, from 0.9 to 1.5. One level is one map.
//!
//! LDtk saves the tiles that its rules produce, so no rule is run here.

mod color;
mod definitions;
mod entities;
mod fit;
mod int_grid;
mod layers;
mod pictures;
mod reader;
mod space;
mod tiles;
mod tilesets;
mod version;

use glam::DVec2;
use laige_core::error::{Problem, Result};
use laige_core::limits::TILE_SIDE;
use laige_core::text::{counted, suggestion};
use laige_frame::facts::{Fact, PLACE};
use laige_frame::view::Projection;

use super::document::Document;
use super::element::about;
use super::levels::Level;
use super::map::{Import, Map, MapTransform, Visibility};
use super::unique_names::UniqueNames;
use color::color;
use definitions::Definitions;
use reader::Reader;
use tilesets::Tilesets;
pub(crate) use version::old_project;

/// The level with this name, or else the first.
fn pick<'a>(
    project: &'a Document,
    wanted: Option<&str>,
    import: &mut Import<'_>,
) -> Result<&'a Level, Problem> {
    const MAX_LISTED: usize = 12;
    let levels = project.levels()?;
    if let Some(level) = wanted.and_then(|name| levels.find(name)) {
        return Ok(level);
    }
    let of_file = |message: String| Problem::new(message).in_file(project.root().file());
    let has = format!("the project has {}", counted(levels.all.len() as u64, "level"));
    let Some(first) = levels.all.first() else { return Err(of_file(has)) };

    let mut listed: Vec<_> = levels.names().take(MAX_LISTED).map(|n| format!("{n:?}")).collect();
    if levels.all.len() > MAX_LISTED {
        listed.push("…".into());
    }
    let listed = listed.join(", ");
    if let Some(name) = wanted {
        let hint = suggestion(name, levels.names()).unwrap_or(format!("; {has}: {listed}"));
        return Err(of_file(format!("no level named {name:?}{hint}")));
    }
    if levels.all.len() > 1 {
        let option = if import.host.is_some() { "\"level\"" } else { "--level" };
        let note = format!("{has}, and this is the first; {option} picks one of {listed}");
        import.builder.scene.warnings.push(of_file(note));
    }
    Ok(first)
}

/// Adds the tilesets and layers of one level to the scene.
pub(crate) fn import(
    document: &Document,
    level: Option<&str>,
    import: &mut Import<'_>,
) -> Result<Map, Problem> {
    let (project, picked) = (document.root(), pick(document, level, import)?);
    let (name, element) = (&picked.name, picked.entry(project));
    let in_level = |problem| about(format_args!("level {name:?}"), problem);
    let own_file = match element.path("externalRelPath")? {
        Some(path) if !element.has("layerInstances") => {
            let place = |why| in_level(element.problem_at("externalRelPath", why));
            Some(import.builder.files().named_document(&path, place)?)
        }
        _ => None,
    };
    let level = own_file.as_deref().map_or(element, Document::root);
    if !level.has("layerInstances") {
        return Err(in_level(level.missing("layerInstances")));
    }

    let definitions = project.need_child("defs")?;
    let has_grid = project.has("defaultGridSize");
    let grid = if has_grid { project.within("defaultGridSize", 1..=TILE_SIDE)? } else { 16 };
    let transform = MapTransform::new(
        Projection::Orthogonal,
        DVec2::splat(grid.into()),
        DVec2::ZERO,
        import.host,
    );
    let [width, height] = ["pxWid", "pxHei"].map(|side| level.within(side, 1..=1 << 24));
    let mut reader = Reader {
        import,
        project,
        transform,
        size: DVec2::new(width?.into(), height?.into()),
        layers: Definitions::read(definitions, "layers", "layer")?,
        entities: Definitions::read(definitions, "entities", "entity")?,
        tilesets: Tilesets::new(Definitions::read(definitions, "tilesets", "tileset")?),
        pieces: 0,
        parallax: Vec::new(),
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
    if let (Some(place), None) = (&picked.place, reader.import.host) {
        reader.import.builder.scene.facts.push(Fact::new("world", PLACE, place));
    }
    Ok(Map {
        transform,
        canvas: [DVec2::ZERO, reader.size],
        bounds: [DVec2::ZERO, transform.cells(reader.size)],
        background,
        exports_background: true,
        clips_tiles: true,
        id: picked.iid.clone(),
        parallax: reader.parallax,
        groups: Vec::new(),
    })
}
