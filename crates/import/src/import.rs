//! Handing an editor's file to the importer of its format.

use laige_core::error::{Problem, Result};

use super::document::Document;
use super::format::Format;
use super::map::{Import, Map};
use super::{ldtk, tiled};

pub(crate) const NO_LEVELS: &str = "a level was asked for, but only an LDtk project has levels";

/// Adds the sheets and layers of a Tiled map or world, or of one level of an LDtk project.
pub(crate) fn import_map(
    document: &Document,
    level: Option<&str>,
    mut import: Import<'_>,
) -> Result<Map> {
    let root = document.root();
    let refuse = |message: String| Err(Problem::new(message).in_file(root.file()));
    let map = match Format::of(root) {
        Format::TiledMap | Format::TiledWorld if level.is_some() => refuse(NO_LEVELS.into()),
        Format::TiledMap => tiled::import(root, &mut import),
        Format::TiledWorld => tiled::world::import(root, &mut import),
        Format::Ldtk => return import_level(document, level, import),
        Format::Asset(what) | Format::Unsupported(what) => refuse(format!("this is {what}")),
        Format::Other => refuse("this is neither a Tiled map nor an LDtk project".into()),
    };
    import.finish(map)
}

fn import_level(project: &Document, level: Option<&str>, mut import: Import<'_>) -> Result<Map> {
    let old = ldtk::old_project(project.root());
    if let Some(old) = &old {
        if !old.is_worth_trying {
            return Err(old.problem.clone().into());
        }
        import.warn(old.problem.clone());
    }
    let map = ldtk::import(project, level, &mut import);
    import.finish(map).map_err(|error| old.map_or(error, |old| old.problem.into()))
}
